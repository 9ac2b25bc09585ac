"""Power-law tails, network growth and cascades: exact, quick, and explained in words."""

from typing import TYPE_CHECKING

from hubtail._call import DataError, HubtailError, HubtailWarning, LimitError, OptionError
from hubtail._functions import attach, degrees, fit, grow, survey
from hubtail._lazy import part as _part
from hubtail._native import ffi as _ffi
from hubtail._native import lib as _lib
from hubtail._result import Record, Result

_HOMES = {"Edges": "_edges"}

if TYPE_CHECKING:
    from hubtail import cascade, distributions
    from hubtail._edges import Edges
else:

    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module 'hubtail' has no attribute {name!r}")
        module = _part(_HOMES.get(name, name))
        return globals().setdefault(name, getattr(module, name) if name in _HOMES else module)

    def __dir__():
        return sorted({*globals(), *__all__})


__version__: str = _ffi.string(_lib.hubtail_version()).decode()

__all__ = [
    "DataError",
    "Edges",
    "HubtailError",
    "HubtailWarning",
    "LimitError",
    "OptionError",
    "Record",
    "Result",
    "attach",
    "cascade",
    "degrees",
    "distributions",
    "fit",
    "grow",
    "survey",
]

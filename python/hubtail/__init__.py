"""Power-law tails, network growth and cascades: exact, quick, and explained in words."""

from hubtail import cascade, distributions
from hubtail._attach import attach
from hubtail._call import DataError, HubtailError, HubtailWarning, LimitError, OptionError
from hubtail._edges import Edges
from hubtail._grow import grow
from hubtail._native import ffi as _ffi
from hubtail._native import lib as _lib
from hubtail._result import Record, Result
from hubtail._survey import survey
from hubtail._tail import degrees, fit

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

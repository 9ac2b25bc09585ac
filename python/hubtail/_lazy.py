"""Parts of the package that are imported at first use, which keeps `import hubtail` quick."""

from __future__ import annotations

import os
from importlib import import_module
from threading import RLock
from types import ModuleType

# A child that was forked during another thread's import would wait for that module for ever.
_importing = RLock()
os.register_at_fork(
    before=_importing.acquire, after_in_parent=_importing.release, after_in_child=_importing.release
)


def part(name: str) -> ModuleType:
    with _importing:
        return import_module(f"hubtail.{name}")

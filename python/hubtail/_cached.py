"""functools.cached_property, without the lock that it has before Python 3.12.

That lock is one for all instances, so a child that is forked while another thread holds it hangs.
"""

from functools import cached_property as _locking
from typing import TYPE_CHECKING

__all__ = ["cached_property"]

if TYPE_CHECKING:
    from functools import cached_property
else:

    class cached_property(_locking):
        def __get__(self, instance, owner=None):
            if instance is None:
                return self
            return vars(instance).setdefault(self.attrname, self.func(instance))

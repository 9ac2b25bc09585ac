"""Cascades: offspring laws fitted with selection in mind, and trees conditioned on their size."""

from hubtail._cascade_results import CascadeResult
from hubtail._functions import cascade_check as check
from hubtail._functions import cascade_fit as fit
from hubtail._functions import cascade_simulate as simulate

__all__ = ["CascadeResult", "check", "fit", "simulate"]

"""Regression tests for generated images: which really changed, where, and by how much."""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["Comparison", "Error", "Measurements", "binary", "check", "compare", "measure", "run", "vet"]

if TYPE_CHECKING:
    from imvar._api import Comparison, Error, Measurements, binary, check, compare, measure, run, vet
else:
    # A generator that imports `imvar.trace` may start once for each case, and needs none of this.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'imvar' has no attribute {name!r}")
        return getattr(import_module("imvar._api"), name)

    def __dir__() -> list[str]:
        return [*globals(), *__all__]

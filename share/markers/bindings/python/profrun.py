"""Markers for profrun. See profrun(3). Outside profrun they do nothing."""

from __future__ import annotations

import ctypes
import os
from contextlib import ContextDecorator
from pathlib import Path

__all__ = ["active", "dump", "region", "zero"]


def _load() -> ctypes.CDLL | None:
    if "PROFRUN_MARKERS" not in os.environ:
        return None
    # Installed, this file is in PREFIX/share/profrun/bindings/python; in a
    # checkout, in share/markers/bindings/python.
    parents = Path(__file__).resolve().parents
    if len(parents) > 4 and parents[3].name == "share":
        for folder in ("lib", "build"):
            path = parents[4] / folder / "libprofrun.so.0"
            if path.exists():
                return ctypes.PyDLL(str(path))
    return ctypes.PyDLL("libprofrun.so.0")


_library = _load()


class region(ContextDecorator):
    """Marks a region, as `with region("x"):` or as `@region("x")`."""

    def __init__(self, name: str) -> None:
        self._name = name.encode()
        if _library:  # Looked up now, so that it is not part of the region.
            self._end = _library.profrun_end

    def __enter__(self) -> region:
        if _library:
            _library.profrun_begin(self._name)
        return self

    def __exit__(self, *exception: object) -> None:
        if _library:
            self._end(self._name)


def dump(label: str) -> None:
    """Keeps what was measured since the last dump in a file of its own."""
    if _library:
        _library.profrun_dump(label.encode())


def zero() -> None:
    """Drops what was measured since the last dump."""
    if _library:
        _library.profrun_zero()


def active() -> bool:
    """Whether profrun started the program, and can take markers from it."""
    return bool(_library and _library.profrun_active())

"""What a data set shares with its copies in loader workers."""

import ctypes
import multiprocessing.context
import multiprocessing.sharedctypes
from typing import Any


class _Fields(ctypes.Structure):
    _fields_ = (
        ("epoch", ctypes.c_int64),
        ("chosen", ctypes.c_bool),  # whether the epoch was ever set
        ("begun", ctypes.c_bool),  # whether a sample of this epoch has been given
        ("in_workers", ctypes.c_bool),  # whether workers gave it
    )


class Shared:
    """Persistent workers keep their copy of a data set, so its epoch lies in memory that they share."""

    def __init__(self) -> None:
        self.fields: Any = multiprocessing.sharedctypes.RawValue(_Fields)

    def __getstate__(self) -> object:
        # A copy that is not for a new worker is a data set of its own.
        return bytes(self.fields) if multiprocessing.context.get_spawning_popen() is None else self.fields

    def __setstate__(self, state: object) -> None:
        self.fields = state
        if isinstance(state, bytes):
            self.fields = multiprocessing.sharedctypes.RawValue(_Fields)
            ctypes.memmove(ctypes.addressof(self.fields), state, len(state))

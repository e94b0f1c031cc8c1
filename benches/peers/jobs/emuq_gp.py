"""emuq's emulators, through `c/emuq_gp.c`."""

import ctypes
import functools
import weakref
from collections.abc import Sequence
from ctypes import c_double, c_int64, c_void_p

import numpy as np

from .common import Array, pointer
from .emuq import compile_driver
from .inputs import NUGGET


@functools.cache
def driver() -> ctypes.CDLL:
    """The compiled driver. Call this before timing anything."""
    library = compile_driver("emuq_gp")
    library.gp_estimate.restype = library.gp_condition.restype = c_void_p
    library.gp_predict.argtypes = [c_void_p, *[c_int64] * 3, *[c_void_p] * 3]
    return library


class EmuqGp:
    """With `lengths`, the model of `gp.py`; without, the default or the plain fit."""

    def __init__(
        self, x: Array, y: Array, lengths: Array | None = None, plain: bool = False
    ) -> None:
        x, y = np.ascontiguousarray(x), np.ascontiguousarray(y)
        data = (x.shape[1], len(x), pointer(x), pointer(y))
        if lengths is None:
            address = driver().gp_estimate(*data, plain)
        else:
            address = driver().gp_condition(*data, pointer(lengths), c_double(NUGGET))
        self.handle = c_void_p(address)
        weakref.finalize(self, driver().gp_release, self.handle)

    def predict(self, x: Array, variance: bool, batch: int = 0) -> tuple[Array, Array]:
        """Mean and, if asked for, variance at each row of `x`, in one call or `batch` a call."""
        x, mean, var = np.ascontiguousarray(x), np.empty(len(x)), np.empty(len(x))
        arrays = (pointer(x), pointer(mean), pointer(var) if variance else None)
        driver().gp_predict(self.handle, x.shape[1], len(x), batch or len(x), *arrays)
        return mean, var


def wave(outputs: Sequence[tuple[EmuqGp, float]], sd: float, q: Array, in_full: bool) -> Array:
    """The rows of `q` that no output rules out."""
    handles = (c_void_p * len(outputs))(*(gp.handle for gp, _ in outputs))
    observed = np.array([value for _, value in outputs])
    keep = np.empty(len(q), np.int32)
    targets = (len(outputs), handles, pointer(observed), c_double(sd))
    points = (c_int64(q.shape[1]), c_int64(len(q)), pointer(q))
    driver().gp_wave(*targets, *points, c_void_p(keep.ctypes.data), in_full)
    return q[keep == 1]

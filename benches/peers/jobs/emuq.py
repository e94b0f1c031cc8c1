"""The bridge to emuq, which is timed from C through its header."""

import ctypes

from .common import ROOT, compile_c

PROJECT = ROOT.parent.parent


def compile_driver(name: str, *flags: str) -> ctypes.CDLL:
    """Build and load `c/<name>.c` as the other C peers are, against the library of `make lib`."""
    ctypes.CDLL(str(PROJECT / "build" / "lib" / "libemuq.so"), mode=ctypes.RTLD_GLOBAL)
    return compile_c(name, f"-I{PROJECT / 'include'}", *flags)

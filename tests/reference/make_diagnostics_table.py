"""Writes diagnostics.csv beside this file: ArviZ's answers for chains that a test can rebuild.

The recipe uses only arithmetic, so every language gives the same bits. Needs ArviZ 0.23.
"""

import csv
import math
from collections.abc import Iterator
from pathlib import Path

import arviz as az
import numpy as np

RECIPE = ("case", "chains", "length", "memory", "shift", "stretch", "drift", "form")
CASES = (
    ("independent", 4, 1000, 0, 0, 0, 0, "plain"),
    ("correlated", 4, 1000, 0.9, 0, 0, 0, "plain"),
    ("sticky", 4, 3000, 0.999, 0, 0, 0, "plain"),
    ("alternating", 4, 500, -0.7, 0, 0, 0, "plain"),
    ("apart", 4, 700, 0.3, 1, 0, 0, "plain"),
    ("unequal_scales", 4, 400, 0.3, 0, 1, 0, "plain"),
    ("drifting", 2, 600, 0.5, 0, 0, 0.004, "plain"),
    ("odd_length", 3, 333, 0.6, 0, 0, 0, "plain"),
    ("heavy_tails", 4, 800, 0.5, 0, 0, 0, "reciprocal"),
    ("ties", 4, 600, 0.8, 0, 0, 0, "floor"),
    ("many_short", 30, 11, 0.2, 0, 0, 0, "plain"),
    ("shortest", 2, 4, 0, 0, 0, 0, "plain"),
)
FORMS = {"plain": float, "reciprocal": lambda x: 1 / x, "floor": math.floor}


def noise() -> Iterator[float]:
    """Sums of four centred uniforms from Knuth's 64-bit linear congruential generator."""
    state = 1
    while True:
        total = -2.0
        for _ in range(4):
            state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
            total += (state >> 11) / 2**53
        yield total


def answers(case: tuple) -> dict[str, object]:
    """The recipe of some autoregressive chains, and what ArviZ says of them."""
    _, chains, length, memory, shift, stretch, drift, form = case
    x, steps, state = np.empty((chains, length)), noise(), 0.0
    for chain, t in np.ndindex(x.shape):
        state = memory * state + next(steps)
        x[chain, t] = FORMS[form](state * (1 + stretch * chain) + shift * chain + drift * t)
    figures = {
        "mean": x.mean(),
        "sd": x.std(ddof=1),
        "lower": np.quantile(x, 0.05),
        "median": np.median(x),
        "upper": np.quantile(x, 0.95),
        "mean_error": az.mcse(x, method="mean"),
        "sd_error": az.mcse(x, method="sd"),
        "lower_error": az.mcse(x, method="quantile", prob=0.05),
        "median_error": az.mcse(x, method="median"),
        "rhat": az.rhat(x, method="rank"),
        "bulk_ess": az.ess(x, method="bulk"),
        "tail_ess": az.ess(x, method="tail"),
    }
    rounded = {name: f"{np.asarray(value).item():.13g}" for name, value in figures.items()}
    return dict(zip(RECIPE, case, strict=True)) | rounded


if __name__ == "__main__":
    az.Numba.disable_numba()  # Its Numba path for the error of the sd fails on NumPy 2.4.
    rows = [answers(case) for case in CASES]
    with Path(__file__).with_name("diagnostics.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)

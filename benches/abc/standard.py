"""Standard problems for ABC, with uniform priors and Euclidean distances."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from jobs.common import Array
from scipy.special import ndtri

Simulator = Callable[[Array, np.random.Generator], Array]


@dataclass(frozen=True)
class Problem:
    """A simulator with a row for each run, the limits of its priors, and what to aim at."""

    simulate: Simulator
    limits: Array
    observed: Array
    tolerance: float


def two_moons(theta: Array, rng: np.random.Generator) -> Array:
    """A point on a noisy half circle, shifted so that the posterior is two crescents."""
    angle = rng.uniform(-np.pi / 2, np.pi / 2, len(theta))
    radius = rng.normal(0.1, 0.01, len(theta))
    first, second = theta.T / np.sqrt(2)
    across = radius * np.cos(angle) + 0.25 - np.abs(first + second)
    return np.column_stack([across, radius * np.sin(angle) + second - first])


def moving_average(theta: Array, rng: np.random.Generator) -> Array:
    """The first two autocovariances of 100 values of an MA(2) series."""
    noise = rng.standard_normal((len(theta), 102))
    series = noise[:, 2:] + theta[:, :1] * noise[:, 1:-1] + theta[:, 1:] * noise[:, :-2]
    lags = [np.einsum("ij,ij->i", series[:, lag:], series[:, :-lag]) for lag in (1, 2)]
    return np.column_stack(lags) / 100


def g_and_k(theta: Array, rng: np.random.Generator) -> Array:
    """The seven octiles of 999 values of the g-and-k distribution, drawn by their spacings."""
    sums = rng.standard_gamma(125, (len(theta), 8)).cumsum(axis=1)
    z = ndtri(sums[:, :7] / sums[:, 7:])
    a, b, g, k = theta.T[:, :, None]
    return np.asarray(a + b * (1 + 0.8 * np.tanh(g * z / 2)) * (1 + z * z) ** k * z)


def _data(simulate: Simulator, *truth: float) -> Array:
    return np.asarray(simulate(np.array([truth]), np.random.default_rng(0))[0])


PROBLEMS = {
    "two-moons": Problem(two_moons, np.array([[-1.0, 1]] * 2), np.zeros(2), 0.02),
    "ma2": Problem(
        moving_average, np.array([[-2.0, 2], [-1, 1]]), _data(moving_average, 0.6, 0.2), 0.05
    ),
    "g-and-k": Problem(g_and_k, np.array([[0.0, 10]] * 4), _data(g_and_k, 3, 1, 2, 0.5), 0.2),
}

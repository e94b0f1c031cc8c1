"""The simulations that ABC-SMC needs for a given variance, against pyabc's default scheme.

Arguments: a number of seeds, names of problems, and `pyabc` to add a run of pyabc itself.
"""

import ctypes
import logging
import sys
from typing import Any

import numpy as np
import pyabc
from jobs.abc_smc import POPULATION, run_emuq
from jobs.common import Array, emit
from scipy.spatial.distance import cdist
from standard import PROBLEMS, Problem

BLOCK = 2000
SMALL_POPULATION = 150
DOUBLES = ctypes.POINTER(ctypes.c_double)
MODEL = ctypes.CFUNCTYPE(None, ctypes.c_int64, DOUBLES, DOUBLES)


def with_emuq(problem: Problem, seed: int) -> tuple[int, Array]:
    """The simulations, and the mean of the equally weighted draws."""
    rng = np.random.default_rng(seed)

    def model(n: int, inputs: Any, outputs: Any) -> None:
        theta = np.ctypeslib.as_array(inputs, (n, len(problem.limits)))
        np.ctypeslib.as_array(outputs, (n, len(problem.observed)))[:] = problem.simulate(theta, rng)

    sims, draws = run_emuq(MODEL(model), problem.limits, problem.observed, problem.tolerance, seed)
    return sims, draws.mean(axis=0)


def with_numpy(problem: Problem, seed: int, size: int = POPULATION) -> tuple[int, Array]:
    """pyabc's defaults, vectorised: weighted medians, and a normal kernel of Silverman's width."""
    rng, (lower, upper), dim = np.random.default_rng(seed), problem.limits.T, len(problem.limits)

    def measure(points: Array) -> Array:
        return np.asarray(np.linalg.norm(problem.simulate(points, rng) - problem.observed, axis=1))

    theta, weights = rng.uniform(lower, upper, (size, dim)), np.full(size, 1 / size)
    distances, sims, epsilon, root = measure(theta), size, np.inf, None
    while epsilon > problem.tolerance:
        median = np.quantile(distances, 0.5, weights=weights, method="inverted_cdf")
        epsilon, found = max(median, problem.tolerance), np.empty((0, dim + 1))
        while len(found) < size:
            if root is None:
                tried = rng.uniform(lower, upper, (BLOCK, dim))
            else:
                tried = rng.choice(theta, BLOCK, p=weights) + rng.normal(size=(BLOCK, dim)) @ root.T
                tried = tried[((lower <= tried) & (tried <= upper)).all(axis=1)]
            runs = np.column_stack([tried, measure(tried)])
            kept = np.flatnonzero(runs[:, -1] <= epsilon)[: size - len(found)]
            found = np.vstack([found, runs[kept]])
            sims += int(kept[-1]) + 1 if len(found) == size else len(runs)
        if root is not None:
            whiten = np.linalg.inv(root).T
            squares = cdist(found[:, :-1] @ whiten, theta @ whiten, "sqeuclidean")
            weights = 1 / (np.exp(-0.5 * squares) @ weights)
        theta, distances, weights = found[:, :-1], found[:, -1], weights / weights.sum()
        width = (4 / (dim + 2) * (weights @ weights)) ** (1 / (dim + 4))
        root = width * np.linalg.cholesky(np.cov(theta.T, aweights=weights))
    return sims, weights @ theta


def with_pyabc(problem: Problem, seed: int, size: int) -> int:
    """The simulations of pyabc itself, stopped from overshooting the final tolerance."""
    rng, names, calls = np.random.default_rng(seed), "abcde"[: len(problem.limits)], [0]

    class Floored(pyabc.MedianEpsilon):
        def __call__(self, t: int) -> float:
            return float(max(super().__call__(t), problem.tolerance))

    def model(theta: dict[str, float]) -> dict[str, Array]:
        calls[0] += 1
        return {"y": problem.simulate(np.array([[theta[name] for name in names]]), rng)[0]}

    logging.getLogger("ABC").setLevel(logging.ERROR)
    np.random.seed(seed)
    priors = [pyabc.RV("uniform", low, high - low) for low, high in problem.limits]
    prior = pyabc.Distribution(**dict(zip(names, priors, strict=True)))
    sampler = pyabc.SingleCoreSampler()
    distance = pyabc.PNormDistance(p=2)
    abc = pyabc.ABCSMC(model, prior, distance, size, eps=Floored(), sampler=sampler)
    abc.new("sqlite://", {"y": problem.observed})
    abc.run(minimum_epsilon=problem.tolerance)
    return calls[0]


def compare(name: str, seeds: int) -> float:
    """Print both rows, and return emuq's share of the simulations at equal variance."""
    costs = []
    for peer, solve in (("emuq", with_emuq), ("numpy", with_numpy)):
        results = [solve(PROBLEMS[name], seed) for seed in range(1, seeds + 1)]
        sims, means = (np.array(column) for column in zip(*results, strict=True))
        variance = float(np.exp(np.log(means.var(axis=0, ddof=1)).mean()))
        centre = ",".join(f"{mean:.4f}" for mean in means.mean(axis=0))
        emit("abc", name, POPULATION, peer, sims.mean(), "sims", variance=variance, mean=centre)
        costs.append(sims.mean() * variance)
    emit("abc", name, POPULATION, "emuq/numpy", costs[0] / costs[1], "sims x variance")
    return float(costs[0] / costs[1])


def check_scheme(name: str) -> None:
    """Print the simulations of one small run of pyabc, beside those of its NumPy version."""
    size = SMALL_POPULATION
    sims = [with_numpy(PROBLEMS[name], seed, size)[0] for seed in range(20)]
    emit("abc", name, size, "numpy", float(np.mean(sims)), "sims", sd=float(np.std(sims)))
    emit("abc", name, size, "pyabc", with_pyabc(PROBLEMS[name], 1, size), "sims")


def main(words: list[str]) -> None:
    """Run the named problems, or all of them."""
    seeds = next((int(word) for word in words if word.isdigit()), 100)
    names = [word for word in words if word in PROBLEMS] or list(PROBLEMS)
    mean = float(np.exp(np.mean([np.log(compare(name, seeds)) for name in names])))
    emit("abc", "geometric mean", POPULATION, "emuq/numpy", mean, "sims x variance")
    if "pyabc" in words:
        for name in names:
            check_scheme(name)


if __name__ == "__main__":
    main(sys.argv[1:])

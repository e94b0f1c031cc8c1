"""Writes sample_distances.csv: distances between samples, from SciPy."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist, pdist
from scipy.stats import wasserstein_distance, wasserstein_distance_nd

Points = NDArray[np.float64]

# The dimension, the two sizes, and the number of values that a coordinate can take.
CASES = [
    (1, 40, 40, 1009),
    (1, 37, 52, 1009),
    (1, 30, 7, 5),
    (2, 33, 33, 1009),
    (2, 21, 34, 1009),
    (2, 36, 24, 3),
    (3, 5, 1, 1009),
    (5, 50, 19, 1009),
]


def sample(dim: int, n: int, levels: int, start: int) -> Points:
    """The points that tests/abc/tables/samples.rs makes too."""
    index = np.arange(start, start + dim * n)
    values = index**3 % 1009 % levels / levels + start / 500
    return values.reshape(n, dim)


def first_order(a: Points, b: Points) -> float:
    if a.shape[1] == 1:
        return float(wasserstein_distance(a[:, 0], b[:, 0]))
    return float(wasserstein_distance_nd(a, b))


def second_order(a: Points, b: Points) -> float:
    """Repeats the points until the samples are of one size, and pairs them."""
    size = np.lcm(len(a), len(b))
    a, b = (np.repeat(points, size // len(points), axis=0) for points in (a, b))
    cost = cdist(a, b, "sqeuclidean")
    return float(np.sqrt(cost[linear_sum_assignment(cost)].mean()))


def discrepancy(a: Points, b: Points) -> float:
    gaps = pdist(a)
    width = np.median(gaps[gaps > 0])
    aa, bb, ab = (
        np.exp(-cdist(u, v, "sqeuclidean") / (2 * width**2)).mean()
        for u, v in [(a, a), (b, b), (a, b)]
    )
    return float(np.sqrt(aa + bb - 2 * ab))


def main() -> None:
    lines = ["dim,m,n,levels,first,second,mmd"]
    for dim, m, n, levels in CASES:
        a, b = sample(dim, m, levels, 11), sample(dim, n, levels, 97)
        found = [first_order(a, b), second_order(a, b), discrepancy(a, b)]
        lines.append(",".join(map(repr, [dim, m, n, levels, *found])))
    Path(__file__).with_name("sample_distances.csv").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()

"""Writes distributions.csv and sobol_plain.csv beside this file. Needs SciPy and mpmath."""

import csv
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from mpmath import mp
from scipy import stats

INF = math.inf
PROBABILITIES = (1e-200, 1e-30, 1e-6, 0.02, 0.3, 0.5, 0.8, 0.999, 1 - 1e-9)
# Keyed by the family's code.
CASES: dict[int, list[tuple[float, ...]]] = {
    1: [(-3, 7), (0, 1e300)],
    2: [(0.01, 50), (1e-300, 1e300), (1e10, 1e10 + 1e3)],
    3: [(1, 2), (0, 1e-200)],
    4: [
        (1, 2, 0, 4),
        (0, 1, 0, INF),
        (0, 1, -INF, -3),
        (0, 1, -INF, INF),
        (0, 1, 40, 41),
        (5, 0.01, -INF, 0),
        (0, 1, 2, 2.000001),
    ],
    5: [(0.5, 0.8), (-20, 15)],
    6: [(2.5,), (1e-100,)],
    7: [(2.5, 3), (1, 1), (0.5, 2), (0.001, 0.001), (1e-7, 1), (2000, 1), (1e7, 1e7)],
    8: [(3, 30000), (0.5, 1), (0.001, 0.001), (1e-7, 1), (1e7, 1)],
    9: [(2, 5), (1, 1), (0.5, 0.5), (0.001, 0.002), (3, 1e-7), (2, 1e7), (5e3, 0.1), (1e7, 1e7)],
    10: [(4, 1, 2), (1, 0, 1), (0.05, 0, 1), (300, 0, 1), (1e7, 0, 1)],
    11: [(-2, 7), (0, 1e12)],
}
SERIES = {"maxterms": 10**7, "maxprec": 10**5}


def gamma(a: Any, x: Any) -> tuple[Any, Any]:
    """Density and distribution function with unit scale."""
    front = mp.exp(a * mp.log(x) - x - mp.loggamma(a))
    return front / x, front / a * mp.hyper([1], [a + 1], x, force_series=True, **SERIES)


def beta(a: Any, b: Any, x: Any, rest: Any) -> tuple[Any, Any]:
    """Density and distribution function at x, where rest is 1 - x."""
    if x > rest:
        density, above = beta(b, a, rest, x)
        return density, 1 - above
    front = x**a * rest**b / mp.beta(a, b)
    return front / (x * rest), front / a * mp.hyp2f1(a + b, 1, a + 1, x, **SERIES)


def exact(family: int, parameters: tuple[float, ...], point: float) -> tuple[Any, Any]:
    """Density and distribution function, with enough digits to survive any subtraction."""
    a, b, c, d = (mp.mpf(value) for value in (*parameters, 0, 0, 0)[:4])
    x = mp.mpf(point)
    match family:
        case 1:
            return 1 / (b - a), (x - a) / (b - a)
        case 2:
            return 1 / (x * mp.log(b / a)), mp.log(x / a) / mp.log(b / a)
        case 3:
            return mp.npdf(x, a, b), mp.ncdf(x, a, b)
        case 4:
            sign = -1 if c > a else 1
            low, here, high = (sign * mp.ncdf(sign * (v - a) / b) for v in (c, x, d))
            return mp.npdf(x, a, b) / (high - low), (here - low) / (high - low)
        case 5:
            return mp.npdf(mp.log(x), a, b) / x, mp.ncdf(mp.log(x), a, b)
        case 6:
            return a * mp.exp(-a * x), -mp.expm1(-a * x)
        case 7:
            density, below = gamma(a, b * x)
            return b * density, below
        case 8:
            density, above = gamma(a, b / x)
            return density * b / x**2, 1 - above
        case 9:
            return beta(a, b, x, 1 - x)
        case 10:
            square = ((x - b) / c) ** 2
            density = (1 + square / a) ** (-(a + 1) / 2) / (c * mp.sqrt(a) * mp.beta(a / 2, 0.5))
            shares = a / (a + square), square / (a + square)
            tail = beta(a / 2, mp.mpf(0.5), *shares)[1] / 2 if square else mp.mpf(0.5)
            return density, tail if x < b else 1 - tail
        case _:
            return 1 / (b - a + 1), (x - a + 1) / (b - a + 1)


def points(family: int, parameters: tuple[float, ...]) -> list[float]:
    """Points spread over the distribution. They need not be exact quantiles."""
    a, b, c, d = (*parameters, 1, 1, 1)[:4]
    law, arguments = {
        1: (stats.uniform, (a, b - a)),
        2: (stats.loguniform, (a, b)),
        3: (stats.norm, (a, b)),
        4: (stats.truncnorm, ((c - a) / (b or 1), (d - a) / (b or 1), a, b)),
        5: (stats.lognorm, (b, 0, math.exp(min(a, 1)))),
        6: (stats.expon, (0, 1 / (a or 1))),
        7: (stats.gamma, (a, 0, 1 / (b or 1))),
        8: (stats.invgamma, (a, 0, b)),
        9: (stats.beta, (a, b)),
        10: (stats.t, (a, b, c)),
        11: (stats.randint, (a, b + 1)),
    }[family]
    low, high = (c, d) if family == 4 else law.support(*arguments)
    found = {float(law.ppf(p, *arguments)) for p in PROBABILITIES}
    return sorted(x for x in found if low < x < high and (x == 0 or 1e-300 < abs(x) < 1e300))


def distribution_rows() -> Iterator[list[object]]:
    """The header, then a row for each point."""
    yield ["family", "parameters", "x", "log_density", "cdf"]
    for family, cases in CASES.items():
        for parameters in cases:
            for x in points(family, parameters):
                density, cdf = exact(family, parameters, x)
                text = " ".join(map(str, parameters))
                yield [family, text, x, float(mp.log(density)), float(cdf)]


def sobol_rows() -> Iterator[list[object]]:
    """For each input, the sum of index times leading zero bits, over unscrambled points."""
    yield ["input", "signature"]
    plain = stats.qmc.Sobol(1111, scramble=False).random(1 << 14)
    for column in (*range(20), *range(20, 1111, 109), 1110):
        zeros = (-math.frexp(value)[1] for value in plain[1:, column])
        yield [column, sum(index * count for index, count in enumerate(zeros, 1))]


if __name__ == "__main__":
    mp.dps = 260
    for name, rows in (("distributions", distribution_rows()), ("sobol_plain", sobol_rows())):
        with Path(__file__).with_name(f"{name}.csv").open("w", encoding="utf-8") as file:
            csv.writer(file, lineterminator="\n").writerows(rows)

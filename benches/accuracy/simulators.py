"""Standard test simulators on the unit cube, in a tuning set, a reported set and a blind set."""

from collections.abc import Callable, Sequence
from itertools import combinations

import numpy as np
from jobs.common import Array
from jobs.inputs import borehole, piston

Simulator = Callable[[Array], Array]


def _box(x: Array, low: Sequence[float], high: Sequence[float]) -> Array:
    """The inputs in their own ranges, a row each."""
    return (np.array(low) + x * np.subtract(high, low)).T


def _branin(x: Array) -> Array:
    a, b = _box(x, [-5, 0], [10, 15])
    valley = b - 5.1 * a**2 / (4 * np.pi**2) + 5 * a / np.pi - 6
    return valley**2 + 10 * (1 - 1 / (8 * np.pi)) * np.cos(a) + 10


def _franke(x: Array) -> Array:
    a, b = 9 * x.T
    return (
        0.75 * np.exp(-((a - 2) ** 2 + (b - 2) ** 2) / 4)
        + 0.75 * np.exp(-((a + 1) ** 2) / 49 - (b + 1) / 10)
        + 0.5 * np.exp(-((a - 7) ** 2 + (b - 3) ** 2) / 4)
        - 0.2 * np.exp(-((a - 4) ** 2) - (b - 7) ** 2)
    )


def _four_branch(x: Array) -> Array:
    a, b = 8 * x.T - 4
    curved = 3 + 0.1 * (a - b) ** 2 - np.abs(a + b) / np.sqrt(2)
    return np.minimum(curved, 6 / np.sqrt(2) - np.abs(a - b))


def _lim(x: Array) -> Array:
    a, b = x.T
    return ((30 + 5 * a * np.sin(5 * a)) * (4 + np.exp(-5 * b)) - 100) / 6


def _currin(x: Array) -> Array:
    a, b = x.T
    ratio = np.polyval([2300, 1900, 2092, 60], a) / np.polyval([100, 500, 4, 20], a)
    return -np.expm1(-0.5 / b) * ratio


def _ishigami(x: Array) -> Array:
    a, b, c = np.pi * (2 * x.T - 1)
    return np.sin(a) * (1 + 0.1 * c**4) + 7 * np.sin(b) ** 2


def _dette_exponential(x: Array) -> Array:
    return 100 * np.exp(-2 / x ** np.array([1.75, 1.5, 1.25])).sum(axis=1)


def _dette_8(x: Array) -> Array:
    a, b, c = x.T[:3]
    curved = 4 * (a - 2 + 8 * b - 8 * b**2) ** 2 + (3 - 4 * b) ** 2
    logs = np.log1p(np.cumsum(x[:, 2:], axis=1)[:, 1:]) @ np.arange(4, 9)
    return curved + 16 * np.sqrt(c + 1) * (2 * c - 1) ** 2 + logs


def _hartmann(x: Array, rates: list[list[float]], centres: list[list[int]]) -> Array:
    squares = (x[:, None] - 1e-4 * np.array(centres)) ** 2
    return -np.exp(-(np.array(rates) * squares).sum(axis=2)) @ np.array([1, 1.2, 3, 3.2])


def _hartmann_3(x: Array) -> Array:
    centres = [[3689, 1170, 2673], [4699, 4387, 7470], [1091, 8732, 5547], [381, 5743, 8828]]
    return _hartmann(x, [[3, 10, 30], [0.1, 10, 35]] * 2, centres)


def _hartmann_6(x: Array) -> Array:
    rates = [
        [10, 3, 17, 3.5, 1.7, 8],
        [0.05, 10, 17, 0.1, 8, 14],
        [3, 3.5, 1.7, 10, 17, 8],
        [17, 8, 0.05, 10, 0.1, 14],
    ]
    centres = [
        [1312, 1696, 5569, 124, 8283, 5886],
        [2329, 4135, 8307, 3736, 1004, 9991],
        [2348, 1451, 3522, 2883, 3047, 6650],
        [4047, 8828, 8732, 5743, 1091, 381],
    ]
    return _hartmann(x, rates, centres)


def _park_1(x: Array) -> Array:
    a, b, c, d = x.T
    return (np.sqrt(a**2 + (b + c**2) * d) - a) / 2 + (a + 3 * d) * np.exp(1 + np.sin(c))


def _park_2(x: Array) -> Array:
    a, b, c, d = x.T
    return 2 / 3 * np.exp(a + b) - d * np.sin(c) + c


def _friedman(x: Array) -> Array:
    a, b, c, d, e = x.T
    return 10 * np.sin(np.pi * a * b) + 20 * (c - 0.5) ** 2 + 10 * d + 5 * e


def _gramacy_lee(x: Array) -> Array:
    a, b, c, d = x.T[:4]
    return np.exp(np.sin((0.9 * (a + 0.48)) ** 10)) + b * c + d


def _otl_circuit(x: Array) -> Array:
    b1, b2, f, c1, c2, gain = _box(x, [50, 25, 0.5, 1.2, 0.25, 50], [150, 70, 3, 2.5, 1.2, 300])
    load = gain * (c2 + 9)
    return ((12 * b2 / (b1 + b2) + 0.74) * load + 11.35 * f + 0.74 * f * load / c1) / (load + f)


def _wing_weight(x: Array) -> Array:
    low = [150, 220, 6, -10, 16, 0.5, 0.08, 2.5, 1700, 0.025]
    high = [200, 300, 10, 10, 45, 1, 0.18, 6, 2500, 0.08]
    area, fuel, aspect, sweep, q, taper, thickness, load, gross, paint = _box(x, low, high)
    cos = np.cos(np.radians(sweep))
    shape = (aspect / cos**2) ** 0.6 * taper**0.04 * (100 * thickness / cos) ** -0.3
    weight = 0.036 * area**0.758 * fuel**0.0035 * q**0.006 * (load * gross) ** 0.49
    return shape * weight + area * paint


def _robot_arm(x: Array) -> Array:
    return np.abs((x[:, 4:] * np.exp(2j * np.pi * np.cumsum(x[:, :4], axis=1))).sum(axis=1))


def _oscillator(x: Array) -> Array:
    """Undamped and non-linear; each input spans three standard deviations either way."""
    low, high = [0.85, 0.7, 0.07, 0.35, 0.4, 0.4], [1.15, 1.3, 0.13, 0.65, 1.6, 1.6]
    mass, c1, c2, r, force, time = _box(x, low, high)
    return 3 * r - np.abs(2 * force / (c1 + c2) * np.sin(np.sqrt((c1 + c2) / mass) * time / 2))


def _steel_column(x: Array) -> Array:
    """Each input spans three standard deviations either way."""
    low = [295, 350e3, 330e3, 330e3, 291, 14, 285, 0, 197400]
    high = [505, 650e3, 870e3, 870e3, 309, 26, 315, 60, 222600]
    stress, p1, p2, p3, b, d, h, deflection, modulus = _box(x, low, high)
    load, buckling = p1 + p2 + p3, np.pi**2 * modulus * b * d * h**2 / (2 * 7500**2)
    return stress - load / (b * d) * (0.5 + deflection * buckling / (h * (buckling - load)))


def _flood(x: Array) -> Array:
    low, high = [500, 15, 49, 54, 7, 55, 4990, 295], [3000, 54, 51, 56, 9, 56, 5010, 305]
    flow, friction, down, up, dyke, bank, length, width = _box(x, low, high)
    return down + (flow / (width * friction * np.sqrt((up - down) / length))) ** 0.6 - dyke - bank


def _sobol_g(x: Array) -> Array:
    a = np.array([0, 1, 4.5, 9, 99, 99, 99, 99])
    return ((np.abs(4 * x - 2) + a) / (1 + a)).prod(axis=1)


def _genz_rates(x: Array, total: float) -> Array:
    """Falling in proportion to 1/j, with the given sum."""
    rates = 1 / np.arange(1, x.shape[1] + 1)
    return total * rates / rates.sum()


def _genz_oscillatory(x: Array) -> Array:
    return np.cos(0.6 * np.pi + x @ _genz_rates(x, 9))


def _genz_corner_peak(x: Array) -> Array:
    return (1 + x @ _genz_rates(x, 1.85)) ** -(x.shape[1] + 1.0)


def _genz_product_peak(x: Array) -> Array:
    return 1 / (_genz_rates(x, 7.25) ** -2 + (x - 0.4) ** 2).prod(axis=1)


def _genz_continuous(x: Array) -> Array:
    return np.exp(-np.abs(x - 0.4) @ _genz_rates(x, 5))


def _genz_discontinuous(x: Array) -> Array:
    return np.exp(x @ _genz_rates(x, 2)) * (x[:, :2] < 0.7).all(axis=1)


def _welch(x: Array) -> Array:
    w = x - 0.5
    slopes = [0, 5, 8, 0, 100, -3, 3, 0, -9, -1, -7, 0, 0, -4, 6, 0, -1, -3, -500, 0]
    pairs = 5 * w[:, 11] / (1 + w[:, 0]) + 5 * (w[:, 3] - w[:, 19]) ** 2
    return pairs + 40 * w[:, 18] ** 3 + 0.25 * w[:, 12] ** 2 + w @ np.array(slopes) / 100


def _morris(x: Array) -> Array:
    w = 2 * x - 1
    w[:, [2, 4, 6]] = 2.2 * x[:, [2, 4, 6]] / (x[:, [2, 4, 6]] + 0.1) - 1
    y = w @ np.array([20 if i < 10 else -((-1) ** i) for i in range(20)])
    for i, j in combinations(range(20), 2):
        y += (-15 if j < 6 else (-1) ** (i + j)) * w[:, i] * w[:, j]
    for triple in combinations(range(5), 3):
        y -= 10 * w[:, triple].prod(axis=1)
    return y + 5 * w[:, :4].prod(axis=1)


def _goldstein_price(x: Array) -> Array:
    a, b = 4 * x.T - 2
    first = 19 - 14 * a + 3 * a**2 - 14 * b + 6 * a * b + 3 * b**2
    second = 18 - 32 * a + 12 * a**2 + 48 * b - 36 * a * b + 27 * b**2
    return (1 + (a + b + 1) ** 2 * first) * (30 + (2 * a - 3 * b) ** 2 * second)


def _eggholder(x: Array) -> Array:
    a, b = _box(x, [-512, -465], [512, 559])
    return -b * np.sin(np.sqrt(np.abs(b + a / 2))) - a * np.sin(np.sqrt(np.abs(a - b)))


def _weierstrass(x: Array) -> Array:
    k = np.arange(12)
    return (np.cos(2 * np.pi * 3.0**k * x[..., None]) @ 0.5**k).sum(axis=1)


def _salomon(x: Array) -> Array:
    radius = np.linalg.norm(200 * x - 100, axis=1)
    return 1 - np.cos(2 * np.pi * radius) + 0.1 * radius


def _alpine(x: Array) -> Array:
    z = 10 * x
    return np.abs(z * np.sin(z) + 0.1 * z).sum(axis=1)


def _spillway(x: Array) -> Array:
    """An outflow that is capped, and jumps when a gate opens."""
    rain, area, loss, cap, gate, base = x.T
    inflow = (0.5 + rain) * (1 + area) * (1 - 0.5 * loss)
    return np.minimum(inflow, 1.2 + cap) + 0.5 * (inflow > 1 + gate) + 0.3 * base


def _dixon_price(x: Array) -> Array:
    z = 20 * x - 10
    return (z[:, 0] - 1) ** 2 + (2 * z[:, 1:] ** 2 - z[:, :-1]) ** 2 @ np.arange(2, z.shape[1] + 1)


def _bratley(x: Array) -> Array:
    return np.cumprod(-x, axis=1).sum(axis=1)


# Each name's function and number of inputs. Set the fit's constants on `tuning` alone.
HALVES: dict[str, dict[str, tuple[Simulator, int]]] = {
    "tuning": {
        "branin": (_branin, 2),
        "franke": (_franke, 2),
        "four-branch": (_four_branch, 2),
        "ishigami": (_ishigami, 3),
        "park-1": (_park_1, 4),
        "friedman": (_friedman, 5),
        "genz-corner-peak": (_genz_corner_peak, 5),
        "genz-oscillatory": (_genz_oscillatory, 6),
        "hartmann-6": (_hartmann_6, 6),
        "piston": (piston, 7),
        "borehole": (borehole, 8),
        "robot-arm": (_robot_arm, 8),
        "sobol-g": (_sobol_g, 8),
        "steel-column": (_steel_column, 9),
        "welch": (_welch, 20),
    },
    "reported": {
        "lim": (_lim, 2),
        "currin": (_currin, 2),
        "dette-exponential": (_dette_exponential, 3),
        "hartmann-3": (_hartmann_3, 3),
        "park-2": (_park_2, 4),
        "genz-discontinuous": (_genz_discontinuous, 4),
        "genz-continuous": (_genz_continuous, 5),
        "genz-product-peak": (_genz_product_peak, 6),
        "gramacy-lee": (_gramacy_lee, 6),
        "otl-circuit": (_otl_circuit, 6),
        "oscillator": (_oscillator, 6),
        "dette-8": (_dette_8, 8),
        "flood": (_flood, 8),
        "wing-weight": (_wing_weight, 10),
        "morris": (_morris, 20),
    },
    "blind": {
        "goldstein-price": (_goldstein_price, 2),
        "eggholder": (_eggholder, 2),
        "weierstrass": (_weierstrass, 3),
        "salomon": (_salomon, 4),
        "alpine": (_alpine, 5),
        "spillway": (_spillway, 6),
        "dixon-price": (_dixon_price, 7),
        "bratley": (_bratley, 10),
    },
}

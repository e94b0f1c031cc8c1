"""The data of each problem, and the peers' errors on it, which are cached."""

import hashlib
import json
import warnings
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from jobs.common import Array, rms
from jobs.inputs import standardised, uniform
from simulators import Simulator

CACHE = Path(__file__).resolve().parents[2] / "build" / "accuracy"
PEERS = ("scikit-learn", "libkriging")
TEST_POINTS = 2000


@dataclass
class Problem:
    """One design with its standardised outputs, and held-out points with theirs."""

    x: Array
    y: Array
    points: Array
    truth: Array

    @classmethod
    def draw(cls, simulator: Simulator, dim: int, runs: int, seed: int) -> "Problem":
        """A random Latin hypercube, and uniform held-out points."""
        cells = uniform(100 + seed, runs, dim).argsort(axis=0)
        x = (cells + uniform(200 + seed, runs, dim)) / runs
        points = uniform(2, TEST_POINTS, dim)
        y, truth = standardised(simulator, x, points)
        return cls(x, y, points, truth)

    def score(self, mean: Array, variance: Array) -> tuple[float, float]:
        """The error over the truth's deviation, and the share within 1.96 deviations."""
        miss = np.abs(np.ravel(mean) - self.truth)
        covered = miss <= 1.96 * np.sqrt(np.maximum(np.ravel(variance), 0))
        return rms(miss) / float(self.truth.std()), float(covered.mean())

    def peer_score(self, peer: str) -> tuple[float, float]:
        """`score` for a peer with the settings of the gp-fit job."""
        digest = hashlib.sha256(self.x.tobytes() + self.y.round(9).tobytes()).hexdigest()
        path = CACHE / f"{peer}-{digest[:16]}.json"
        if not path.exists():
            # Importing every peer takes seconds, which a cached run need not pay.
            from jobs import gp_fit

            with warnings.catch_warnings(action="ignore"):
                predict = gp_fit.PEERS[peer](self.x, self.y)
                score = self.score(*predict(self.points))
            CACHE.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(score))
        error, coverage = json.loads(path.read_text())
        return error, coverage

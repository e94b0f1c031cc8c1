"""PMMH and SMC² on the Nile's local level, as CPU time for a given Monte Carlo error."""

import math
from collections.abc import Callable
from functools import partial

import arviz
import numpy as np
import particles
from particles import distributions, mcmc, smc_samplers, state_space_models

from .common import FAST_MATH, FULL, Array, cpu_clock, emit, pointer, rms
from .emuq import PROJECT, compile_driver

REFERENCE = PROJECT / "tests" / "reference"
FLOWS = np.loadtxt(REFERENCE / "nile.csv", delimiter=",", skiprows=1, usecols=1)
EXACT = np.genfromtxt(REFERENCE / "nile_posterior.csv", delimiter=",", names=True)[3]
MEANS = np.array([EXACT["log_obs_var_mean"], EXACT["log_level_var_mean"]])
SDS = np.array([EXACT["log_obs_var_sd"], EXACT["log_level_var_sd"]])
PRIOR = distributions.StructDist(
    {
        "log_r": distributions.LogD(distributions.InvGamma(3.0, 30000.0)),
        "log_q": distributions.LogD(distributions.InvGamma(3.0, 3000.0)),
    }
)
SMC2, PMMH = 1, 2


class LocalLevel(state_space_models.StateSpaceModel):  # type: ignore[misc]
    """The model as `particles` takes it."""

    def PX0(self) -> object:  # noqa: N802 - the package's name.
        """The first level."""
        return distributions.Normal(1000.0, 200.0)

    def PX(self, _t: int, xp: Array) -> object:  # noqa: N802 - the package's name.
        """The next level."""
        return distributions.Normal(xp, math.exp(self.log_q / 2))

    def PY(self, _t: int, _xp: Array, x: Array) -> object:  # noqa: N802 - the package's name.
        """A flow."""
        return distributions.Normal(x, math.exp(self.log_r / 2))


class OnePointPrior(distributions.StructDist):  # type: ignore[misc]
    """The chain stores an array of one density as a scalar, which NumPy no longer allows."""

    def logpdf(self, theta: Array) -> float:
        """The log density of the one point."""
        return float(super().logpdf(theta)[0])


DRIVER = compile_driver("emuq_ssm", *FAST_MATH, "-fno-finite-math-only")


def _emuq(method: int, inner: int, seed: int) -> tuple[Array, Array]:
    """The logs of the draws, then the log evidence, its error and the particles."""
    draws, figures = np.empty((4000 if method == PMMH else 1000, 2)), np.empty(3)
    DRIVER.sample(method, inner, seed, len(FLOWS), *map(pointer, (FLOWS, draws, figures)))
    return np.log(draws), figures


def _emuq_chains(inner: int) -> Array:
    return _emuq(PMMH, inner, 1)[0].reshape(4, -1, 2)


def _particles_chain() -> Array:
    """One chain that needs no warm-up: it starts at the mean, and knows the covariance."""
    np.random.seed(1)  # noqa: NPY002 - the package draws from the global generator.
    names = PRIOR.rvs(1).dtype.names
    order = [("log_r", "log_q").index(name) for name in names]
    start = np.array([tuple(MEANS[order])], dtype=PRIOR.dtype)
    correlation = np.where(np.eye(2), 1.0, EXACT["log_correlation"])
    chain = mcmc.PMMH(
        niter=10_000 if FULL else 1500,
        ssm_cls=LocalLevel,
        prior=OnePointPrior(dict(PRIOR.laws)),
        data=FLOWS,
        Nx=300,
        theta0=start,
        adaptive=False,
        rw_cov=2.38**2 / 2 * correlation * np.outer(SDS[order], SDS[order]),
    )
    chain.run()
    return np.column_stack([chain.chain.theta[name] for name in ("log_r", "log_q")])[None]


def _pmmh(name: str, work: Callable[[], Array]) -> None:
    start = cpu_clock()
    chains = work()
    seconds = cpu_clock() - start
    ess = min(float(arviz.ess(chains[:, :, axis], method="mean")) for axis in range(2))
    notes = {"seconds": seconds, "ess": ess, "log_q": float(chains[:, :, 1].mean())}
    emit("state-space", "pmmh", len(FLOWS), name, 1e3 * seconds / ess, "ms/ess", **notes)


def _emuq_population(inner: int, seed: int) -> tuple[float, float]:
    draws, figures = _emuq(SMC2, inner, seed)
    return figures[0], draws[:, 1].mean()


def _particles_population(seed: int) -> tuple[float, float]:
    np.random.seed(seed)  # noqa: NPY002 - the package draws from the global generator.
    model = smc_samplers.SMC2(ssm_cls=LocalLevel, prior=PRIOR, data=FLOWS, init_Nx=300)
    smc = particles.SMC(fk=model, N=20)
    smc.run()
    return smc.logLt, np.average(smc.X.theta["log_q"], weights=smc.W)


def _smc2(name: str, seeds: int, work: Callable[[int], tuple[float, float]]) -> None:
    start = cpu_clock()
    found = np.array([work(seed) for seed in range(seeds)])
    seconds = (cpu_clock() - start) / seeds
    for case, gaps in (
        ("smc2-evidence", found[:, 0] - EXACT["log_evidence"]),
        ("smc2-log-q", found[:, 1] - MEANS[1]),
    ):
        notes = {"runs": seeds, "seconds": seconds, "rms_error": rms(gaps)}
        cost = seconds * (rms(gaps) / 0.01) ** 2
        emit("state-space", case, len(FLOWS), name, cost, "s/(error 0.01)", **notes)


def run() -> None:
    """Run both methods in each peer."""
    # Its resampling is compiled at first use.
    warm_up = state_space_models.Bootstrap(LocalLevel(log_r=5.0, log_q=7.0), FLOWS[:5])
    particles.SMC(fk=warm_up, N=20).run()
    for name, inner in (("emuq", 0), ("emuq-quasi", 1)):
        _pmmh(name, partial(_emuq_chains, inner))
        _smc2(name, 50 if FULL else 12, partial(_emuq_population, inner))
    _pmmh("particles", _particles_chain)
    _smc2("particles", 30 if FULL else 6, _particles_population)

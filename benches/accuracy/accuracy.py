"""Print the default emulator's held-out error and coverage beside the peers', as Markdown."""

import argparse

import numpy as np
from jobs.common import Array
from jobs.emuq_gp import EmuqGp
from problems import PEERS, Problem
from simulators import HALVES, Simulator

RUNS_AN_INPUT = (10, 25)
DESIGNS = 3


def _scores(simulator: Simulator, dim: int, runs: int) -> Array:
    """Error and coverage, for each design and for emuq and then each peer."""
    scores = []
    for seed in range(DESIGNS):
        problem = Problem.draw(simulator, dim, runs, seed)
        ours = problem.score(*EmuqGp(problem.x, problem.y).predict(problem.points, variance=True))
        scores.append([ours, *map(problem.peer_score, PEERS)])
    return np.array(scores)


def _report(half: str) -> None:
    print(f"| Simulator | Inputs | Runs | emuq | {' | '.join(PEERS)} | Ratio | Coverage |")
    print("| --- |" + " ---: |" * 7)
    ratios, problems = [], []
    for name, (simulator, dim) in HALVES[half].items():
        for runs in (dim * each for each in RUNS_AN_INPUT):
            problems.append(scores := _scores(simulator, dim, runs))
            errors = np.exp(np.log(scores[:, :, 0]).mean(axis=0))
            ratios.append(errors[0] / errors[1:].min())
            figures = " | ".join(f"{value:.2g}" for value in errors)
            coverage = scores[:, 0, 1].mean()
            print(f"| {name} | {dim} | {runs} | {figures} | {ratios[-1]:.3f} | {coverage:.1%} |")
    error, covered = np.moveaxis(np.array(problems), -1, 0)
    single = error[..., 0] / error[..., 1:].min(axis=-1)
    peers = ", ".join(f"{peer} {covered[..., k].mean():.1%}" for k, peer in enumerate(PEERS, 1))
    print(
        f"\n{half}: ratio {np.exp(np.log(ratios).mean()):.3f} as a geometric mean, "
        f"median {np.median(ratios):.2f}, worst {max(ratios):.2f}; "
        f"coverage {covered[..., 0].mean():.1%}, least {covered[..., 0].mean(axis=1).min():.1%} "
        f"({peers}).\nOf {single.size} single designs, {(single > 1.25).sum()} have a ratio "
        f"over 1.25 (worst {single.max():.2f}) and {(covered[..., 0] < 0.8).sum()} "
        f"a coverage under 80% (least {covered[..., 0].min():.1%}).\n",
        flush=True,
    )


def main() -> None:
    """Report each set that is named, or all."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("halves", nargs="*", metavar="half", help=" or ".join(HALVES))
    halves = parser.parse_args().halves or list(HALVES)
    if unknown := set(halves) - set(HALVES):
        parser.error(f"unknown half: {', '.join(sorted(unknown))}")
    for half in halves:
        _report(half)


if __name__ == "__main__":
    main()

"""What the benchmarks share: clocks, and rows of the table."""

import os
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

Row = tuple[str, ...]


def timed(work: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def medians(*works: Callable[[], object]) -> np.ndarray:
    """They take turns, since the machine's speed drifts: for at least three rounds, and at least two seconds."""
    rounds: list[list[float]] = []
    started = time.perf_counter()
    while len(rounds) < 3 or time.perf_counter() - started < 2:
        rounds.append([timed(work) for work in works])
    return np.median(rounds, axis=0)


def output_of(*command: object, **environment: str) -> str:
    return subprocess.run(
        list(map(str, command)), env=os.environ | environment, check=True, stdout=subprocess.PIPE, text=True
    ).stdout


def peer(name: str) -> Path:
    """The Python of an environment that `make bench` sets up."""
    return Path(__file__).parents[1] / "runs" / name / "bin" / "python"


def clock(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds >= 1 else f"{1000 * seconds:.3g} ms"


def faster(work: str, ours: float, theirs: float) -> Row:
    ratio = theirs / ours
    return work, clock(ours), clock(theirs), f"{ratio:.{0 if ratio > 10 else 1}f}× faster"

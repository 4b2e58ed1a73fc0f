"""Fit one learner on a made-up table, half of numbers and half of labels, and print time and memory as JSON."""

import json
import resource
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd

import distbias as db


def table(rows: int, width: int) -> tuple[pd.DataFrame, np.ndarray]:
    generator = np.random.default_rng(0)
    columns = {f"x{j}": generator.normal(size=rows) for j in range(width // 2)}
    columns |= {
        f"c{j}": pd.Categorical.from_codes(generator.integers(5, size=rows), list("abcde"))
        for j in range(width // 2)
    }
    signal = columns["x0"] + columns["x1"] * (columns["c0"] == "a") - (columns["c1"] == "b")
    return pd.DataFrame(columns, copy=False), signal + generator.normal(size=rows) > 0


def peak() -> float:
    """In MiB. Linux's getrusage would include the peak of the process that started this one."""
    if sys.platform == "darwin":
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    return int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) / 2**10


learner = getattr(db, sys.argv[1])()
if sys.argv[1] == "ForestClassifier":
    learner.set_params(n_estimators=10)
learner.fit(*table(500, 4))  # loads the compiled code
before = peak()
X, y = table(int(sys.argv[2]), int(sys.argv[3]))
started = time.perf_counter()
learner.fit(X, y)
print(json.dumps({"seconds": time.perf_counter() - started, "peak": peak(), "before": before}))

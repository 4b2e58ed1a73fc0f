"""What a seed changes in the master notebooks.

A master is a template. SEEDED_NAME stands for a value of `draw`, and WORKED("...") for what the lab's own solutions
make of that expression. A tagged cell is for one of the flaws.
"""

import re
from contextlib import redirect_stdout
from typing import Any

import nbformat
import numpy as np

from distbias.classroom.tasks import EXERCISES, FLAWS
from distbias.geometry.area import distance

# Small enough to cross-validate in seconds, with enough of each class for ten folds.
DOMAINS = ("heart", "crx", "diabetes", "tic-tac-toe", "ionosphere", "cancer", "bupa")
PLACEHOLDER = re.compile(r"SEEDED_([A-Z_0-9]+)")
WORKED = re.compile(r'WORKED\("(.*?)"\)')


def draw(seed: int) -> dict[str, Any]:
    rng = np.random.default_rng(seed)

    def share(total: float, low: float, high: float) -> int:
        return round(total * rng.uniform(low, high))

    # With N below P, Laplace's isometrics are functions of p, as the second notebook assumes.
    P = int(rng.integers(80, 160))
    N = share(P, 0.6, 0.9)
    point = share(P, 0.65, 0.8), share(N, 0.18, 0.3)
    values: dict[str, Any] = {
        "TOTALS": (P, N),
        # Within these ranges Gini prefers the broad expression and Laplace the narrow one.
        "BROAD": (share(P, 0.75, 0.85), share(N, 0.2, 0.3)),
        "NARROW": (share(P, 0.17, 0.25), 0),
        "POINT": point,
        # Short of Laplace's distance, so that some blend of Gini and Laplace reaches it.
        "TARGET": share(distance("gini", "laplace", point, (P, N)), 0.3, 0.7),
        # In rotation, so that consecutive years never share them.
        "COLUMN": ("R2", "R1", "R3")[seed % 3],
        "DOMAIN": DOMAINS[seed % len(DOMAINS)],
        "HIDDEN_DOMAIN": DOMAINS[(seed + 3) % len(DOMAINS)],
        "FOLD_SEED": int(rng.integers(10_000)),
    }
    # One for each lab: feedback on the first shows its own, while the others may still be open.
    values |= {f"HIDDEN_{lab}": int(rng.integers(2**31)) for lab in (1, 2, 3)}
    for name, exercise in EXERCISES.items():
        task = exercise.task(seed)
        values |= {name: task.code, f"{name}_TEXT": task.text, f"{name}_SOLVED": task.solved}
    return values


def variant(master: nbformat.NotebookNode, seed: int) -> nbformat.NotebookNode:
    values = draw(seed)
    flaw = FLAWS[seed % len(FLAWS)]
    notebook = nbformat.from_dict(master)
    notebook.cells = [cell for cell in notebook.cells if flaw in cell.metadata.pop("tags", [flaw])]
    names: dict[str, Any] = {}
    for cell in notebook.cells:
        cell.id = cell.id.removesuffix(f"-{flaw}")
        cell.source = PLACEHOLDER.sub(lambda match: str(values[match[1]]), cell.source)
        cell.source = WORKED.sub(lambda match: str(np.round(eval(match[1], names), 6).tolist()), cell.source)
        if cell.id in ("setup", "literals") or "BEGIN SOLUTION" in cell.source:
            with redirect_stdout(None):
                exec(cell.source, names)
    return notebook

"""What a claim is, and how the claims become a table."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from distbias.experiments.claims.evidence import Evidence, NotTestable

REPRODUCED, IN_PART, NOT_REPRODUCED = "reproduced", "reproduced in part", "not reproduced"
INCONCLUSIVE, SLIP, NOT_TESTABLE = "inconclusive", "slip in the paper", "not testable"
VERDICTS = REPRODUCED, IN_PART, NOT_REPRODUCED, INCONCLUSIVE, SLIP, NOT_TESTABLE


class Finding(NamedTuple):
    ours: str
    uncertainty: str
    verdict: str
    detail: str = ""  # near copies of the claim, which have no verdict of their own


Judge = Callable[[Evidence], Finding]


@dataclass(frozen=True)
class Claim:
    claim: str
    section: str
    paper: str
    rule: str  # how the verdict is reached, in words
    evidence: str  # the notebook that shows the measurement, and the anchor in it
    judge: Judge
    planned: bool = False  # whether the rule was committed before its result was seen


CLAIMS: dict[str, Claim] = {}  # by id, in the order of the ledger


def claim(
    text: str, section: str, paper: str, rule: str = "", evidence: str = "", planned: bool = False
) -> Callable[[Judge], Claim]:
    """Enter a claim in the ledger. The function's name is its id, and the docstring its rule."""

    def enter(judge: Judge) -> Claim:
        id, words = judge.__name__, rule or " ".join(str(judge.__doc__).split())
        CLAIMS[id] = Claim(text, section, paper, words, f"{evidence}.ipynb#claim-{id}", judge, planned)
        return CLAIMS[id]

    return enter


def grade(whole: bool, part: bool = False) -> str:
    return REPRODUCED if whole else IN_PART if part else NOT_REPRODUCED


def most(holds: pd.Series) -> str:
    """Reproduced if all hold, and in part if at least half do."""
    return grade(holds.all(), holds.mean() >= 0.5)


def count(holds: pd.Series) -> str:
    return f"{holds.sum()} of {len(holds)}"


def by_interval(low: float, high: float, paper: float, denial: float, within: float) -> str:
    """The verdict of an interval, on a printed value that may lie `within` that much of it."""
    if np.isnan(low):
        raise NotTestable("the run has too few domains or metrics for an interval")
    agrees = low - within <= paper <= high + within
    if low <= denial <= high:
        return INCONCLUSIVE if agrees else NOT_REPRODUCED
    return grade(agrees, (low > denial) == (paper > denial))


def judge_all(claims: Iterable[Claim], evidence: Evidence) -> pd.DataFrame:
    rows = []
    for each in claims:
        try:
            finding = each.judge(evidence)
        except NotTestable as reason:
            finding = Finding(str(reason), "", NOT_TESTABLE)
        row = {"claim": each.claim, "section": each.section, "paper": each.paper, **finding._asdict()}
        last = {
            "id": each.judge.__name__,
            "rule_set": "before" if each.planned else "after",
            "detail": row.pop("detail"),
        }
        rows.append(row | {"rule": each.rule, "evidence": each.evidence} | last)
    return pd.DataFrame(rows)

"""What a claim is, and how the claims become a table."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from distbias.experiments.claims.evidence import Evidence, NotTestable

REPRODUCED, IN_PART = "reproduced", "reproduced in part"
NOT_REPRODUCED, NOT_TESTABLE = "not reproduced", "not testable"
VERDICTS = REPRODUCED, IN_PART, NOT_REPRODUCED, NOT_TESTABLE


class Finding(NamedTuple):
    ours: str
    uncertainty: str
    verdict: str


Judge = Callable[[Evidence], Finding]


@dataclass(frozen=True)
class Claim:
    claim: str
    section: str
    paper: str
    rule: str  # how the verdict is reached, in words
    evidence: str  # the notebook that shows it
    judge: Judge


CLAIMS: dict[str, Claim] = {}  # by id, in the order of the ledger


def claim(text: str, section: str, paper: str, evidence: str, id: str = "") -> Callable[[Judge], Claim]:
    """Enter a claim in the ledger. The function's docstring is its rule, and the function's name its id."""

    def enter(judge: Judge) -> Claim:
        rule = " ".join(str(judge.__doc__).split())
        CLAIMS[id or judge.__name__] = entered = Claim(text, section, paper, rule, evidence, judge)
        return entered

    return enter


def grade(whole: bool, part: bool = False) -> str:
    return REPRODUCED if whole else IN_PART if part else NOT_REPRODUCED


def most(holds: pd.Series) -> str:
    """Reproduced if all hold, and in part if at least half do."""
    return grade(holds.all(), holds.mean() >= 0.5)


def count(holds: pd.Series) -> str:
    return f"{holds.sum()} of {len(holds)}"


def judge_all(claims: Iterable[Claim], evidence: Evidence) -> pd.DataFrame:
    rows = []
    for each in claims:
        try:
            finding = each.judge(evidence)
        except NotTestable as reason:
            finding = Finding(str(reason), "", NOT_TESTABLE)
        rows.append((each.claim, each.section, each.paper, *finding, each.rule, f"{each.evidence}.ipynb"))
    return pd.DataFrame(rows, columns=["claim", "section", "paper", *Finding._fields, "rule", "evidence"])


def by_id(claims: pd.DataFrame) -> pd.DataFrame:
    """The table of claims, as computed or as read from its file, with their ids as its index."""
    return claims.set_axis(claims["claim"].map({each.claim: id for id, each in CLAIMS.items()}).rename(None))

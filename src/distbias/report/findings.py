"""The verdict and chapter 8's findings in plain sentences, whose wording follows the results."""

import pandas as pd

from distbias.experiments.claims.ledger import IN_PART, NOT_REPRODUCED, REPRODUCED, by_id
from distbias.report.words import listed, number

# For the claims that a reader asks about first, by id: the words for each verdict.
HEADLINES = {
    "table1": (
        "The paper's distances are rebuilt.",
        "Most of the paper's distances are rebuilt.",
        "The paper's distances are not rebuilt.",
    ),
    "accuracies": (
        "Its accuracies are matched.",
        "Most of its accuracies are matched.",
        "Its accuracies are not matched.",
    ),
    "r rule overall all": (
        "Its headline correlation, r, between distance and accuracy comes out again.",
        "Its headline correlation, r, between distance and accuracy comes out roughly.",
        "Its headline correlation, r, between distance and accuracy does not come out.",
    ),
    "thesis": (
        "That correlation does not hang on any one metric.",
        "But that correlation hangs on a single outlying metric.",
        "The relation is weak at best.",
    ),
    "weakens": (
        "It weakens for trees, as reported.",
        "The reported fall for trees appears only in part, and the paper does not describe its trees.",
        "The reported fall for trees does not appear in ours.",
    ),
}


def headline(claims: pd.DataFrame) -> str:
    verdict = by_id(claims)["verdict"]
    words = [
        dict(zip((REPRODUCED, IN_PART, NOT_REPRODUCED), texts, strict=True)).get(verdict[claim])
        for claim, texts in HEADLINES.items()
    ]
    return " ".join(filter(None, words)) or "This run cannot test the paper's main claims."


def extensions(
    metrics: int, tests: pd.DataFrame, planes: pd.DataFrame, ladder: pd.DataFrame, alpha: float
) -> list[str]:
    lines = []
    subjects = {
        "accuracy difference": "the difference in accuracy",
        "disagreement": "how often two models disagree",
    }
    for outcome, rows in tests.groupby("outcome"):
        first, last = (rows[rows["sample"] == sample] for sample in rows["sample"].iloc[[0, -1]])
        again = f", and {listed(map(number, last['r']))} on new data" if rows["sample"].nunique() > 1 else ""
        confirmed = listed((f"{learner}s" for learner in first["learner"][first["confirmed"]]), "no learner")
        lines.append(
            f"**With {metrics} metrics, distance has {_strength(rows['r'].mean())} correlation with "
            f"{subjects[outcome]}.** For single "
            f"features, rules and trees, r is {listed(map(number, first['r']))}{again}. "
            f"{(rows['mantel_p'] <= alpha).sum()} of these {len(rows)} pass a permutation test at {alpha:g}; the "
            f"stricter test that we planned confirms it for {confirmed}."
        )
    plane = planes.set_index("outcome").loc["accuracy difference"]
    helps = "helps" if plane["better"] else "is not shown to help"
    lines.append(
        f"**Measuring distance at a domain's own class ratio {helps}.** "
        f"Within a domain, the mean r with the difference in accuracy is {number(plane['own plane'])}, against "
        f"{number(plane['Table 1'])} for Table 1's distance."
    )
    rungs = ladder[ladder["outcome"] == "accuracy difference"].set_index("learner")
    stump, full = rungs.loc["depth 1"], rungs.loc["full, unpruned"]
    trend = "fades" if full["r"] < stump["r"] - 0.1 else "is not seen to fade"
    return [
        *lines,
        f"**The correlation {trend} as trees deepen.** Without the new data, r goes from "
        f"{number(stump['r'])} for one split to {number(full['r'])} for a full tree, while the mean "
        f"difference in accuracy goes from {stump['mean']:.1f} points to {full['mean']:.1f}.",
    ]


def _strength(r: float) -> str:
    grades = ((0.7, "a strong"), (0.3, "a moderate"), (0.1, "a weak"))
    return next((words for least, words in grades if r >= least), "no clear")

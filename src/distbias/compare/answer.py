"""The answer in three lines, and what was found about the metrics in a few more."""

import shlex
from pathlib import Path

import pandas as pd

from distbias.compare.choice import Choice
from distbias.compare.findings import Findings, spaced
from distbias.metrics.catalogue import BASELINE, label
from distbias.words import listed

RARE = 0.25  # of the rows


def answer(found: Findings, choice: Choice | None, save: Path | None) -> list[str]:
    """Which model to use; whether it beats the majority guess; and what to run next."""
    return [_which(found, choice), _against_the_majority(found, choice), _next(found, choice, save)]


def _which(found: Findings, choice: Choice | None) -> str:
    if choice is None:
        return (
            f"Use no model yet: always guessing {found.majority!r} does about as well as any, by any metric."
        )
    model = f"{spaced(choice.learner)} by {label(choice.metric)}"
    score = f"its {spaced(found.scoring)} on held-out rows is {choice.score:.1f}%"
    return f"Use the {model}: {score}. {_whether_the_metric_matters(found, choice)}"


def _whether_the_metric_matters(found: Findings, choice: Choice) -> str:
    pairs = found.tests[(found.tests["learner"] == choice.learner) & (found.tests["b"] != BASELINE)]
    if pairs["robust"].any():
        return f"The metric matters: {_wins(pairs[pairs['robust']])}."
    others = found.scores.loc[choice.learner].drop([choice.metric, BASELINE])
    scores = " to ".join(dict.fromkeys(f"{score:.1f}%" for score in (others.min(), others.max())))
    return f"The metric is not shown to matter: with another, it is {scores}."


def _against_the_majority(found: Findings, choice: Choice | None) -> str:
    guess = f"the majority guess ({found.scores[BASELINE].iloc[0]:.1f}%)"
    if choice is None:
        best = found.scores.drop(columns=BASELINE).max(axis=None)
        return f"No model is shown to beat {guess}; the best scores {best:.1f}%."
    if choice.robust:
        return f"It beats {guess} by {choice.lead:.1f} points, which is more than luck explains."
    return f"It leads {guess} by {choice.lead:.1f} points, but that could be luck."


def _next(found: Findings, choice: Choice | None, save: Path | None) -> str:
    P, N = found.domain.totals
    balanced = []
    if found.scoring == "accuracy":
        balanced.append("--scoring balanced_accuracy")
    if found.parameters.class_weight is None:
        balanced.append("-p class_weight balanced")
    if balanced and min(P, N) <= RARE * (P + N):
        rare = f"{found.domain.classes[P < N]!r} is rare ({min(P, N):,} of {P + N:,} rows)"
        return f"Next, add {' '.join(balanced)}, because {rare}."
    if found.giveaways:
        return f"Next, add --drop {shlex.quote(found.giveaways[0])}, unless it is known before the class is."
    if found.left_out:
        learners = ",".join([*found.estimators, *found.left_out])
        return (
            f"Next, add --learners {learners} to try the slower ones, which a table this large goes without."
        )
    if choice is None or not choice.robust:
        return "Next, run this again with more rows, or with columns that say more about the class."
    if save is None:
        return "Next, add --save model.joblib to store it."
    return (
        f"Next, in Python: model = joblib.load({str(save)!r}); model.predict(rows[model.feature_names_in_])"
    )


def about_metrics(found: Findings, equivalents: dict[str, list[str]]) -> list[str]:
    between = found.tests[found.tests["b"] != BASELINE]
    robust = between[between["robust"]]
    lines = []
    for learner, pairs in robust.groupby("learner", sort=False):
        lines.append(f"For {spaced(learner)}s, the metric matters: {_wins(pairs)}.")
    others = between[~between["learner"].isin(robust["learner"])]
    if len(others):
        learners = listed(f"{spaced(learner)}s" for learner in others["learner"].unique())
        lines.append(f"For {learners}, no difference between metrics is robust.{_hidden(others)}")
    twins = [listed(map(label, names)) for names in equivalents.values() if len(names) > 1]
    if twins:
        lines.append(f"These order conditions alike, so the first stands for all: {'; '.join(twins)}.")
    return lines


def _wins(pairs: pd.DataFrame) -> str:
    losers: dict[str, list[str]] = {}
    for row in pairs.itertuples():
        winner, loser = (row.a, row.b) if row.gap > 0 else (row.b, row.a)
        losers.setdefault(label(winner), []).append(label(loser))
    return "; ".join(f"{winner} beats {listed(beaten)}" for winner, beaten in losers.items())


def _hidden(pairs: pd.DataFrame) -> str:
    """The largest gap that a pair's test would often miss. With few folds or examples, that is any."""
    gap = pairs["detectable"].max()
    if pd.isna(gap):
        return ""
    if gap > 50:
        return " This table is too small to show one."
    return f" This table could hide a gap of up to about {gap:.{1 if gap < 2 else 0}f} points."


def in_effect_the_same(found: Findings) -> str:
    counts = "With {:,} positive and {:,} negative examples".format(*found.domain.totals)
    same = "; ".join(listed(map(label, group)) for group in found.alike())
    if same:
        return f"{counts}, these are in effect the same, and usually give much the same models: {same}."
    return f"{counts}, no two metrics are in effect the same."

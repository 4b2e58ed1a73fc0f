"""Which metric wins? The picks have an accuracy, and it can be held against the learners'."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd

from distbias.engine.cache import code_digest
from distbias.engine.study import Study
from distbias.experiments.choosing import foretell
from distbias.metrics import get_metric
from distbias.metrics.catalogue import Values, families
from distbias.metrics.checked import Checked
from distbias.stats.matrices import draw_counts, middle, pearson

SCORES = {"the pick": "rule", "after a second split": "tree"}
LOPSIDED = 0.25  # a node is lopsided if its smaller class has less than this share


def foretold_accuracy(study: Study) -> dict[str, pd.DataFrame]:
    """For each way to score a pick: domains by metrics."""
    found = {name: foretell(study.distinct, domain.totals) for name, domain in study.domains.items()}
    return {
        score: pd.DataFrame({name: getattr(each, field).mean() for name, each in found.items()}).T
        for score, field in SCORES.items()
    }


def foretelling(
    foretold: Mapping[str, pd.DataFrame], accuracies: Mapping[str, pd.DataFrame], resamples: int, seed: int
) -> pd.DataFrame:
    """r over the metrics between mean foretold and mean real accuracy, and how far to trust it."""
    rows = []
    for learner, real in accuracies.items():
        domains, metrics = (
            draw_counts(len(real), resamples, seed),
            draw_counts(real.shape[1], resamples, [seed, 1]),
        )
        for score, table in foretold.items():
            x, y = table.mean(), real.mean()
            rest = pd.Series(
                {name: float(pearson(x.drop(each), y.drop(each))) for name, each in families(real).items()}
            ).dropna()
            wide = middle(
                pearson(domains @ table.to_numpy(), domains @ real.to_numpy(), metrics * (len(x) > 3))
            )
            rows.append(
                (learner, score, float(pearson(x, y)), *wide, rest.min(), rest.idxmin() if len(rest) else "")
            )
    return pd.DataFrame(rows, columns=["learner", "score", "r", "wide_low", "wide_high", "lowest", "without"])


def only_at(metric: Checked, lopsided: bool) -> Checked:
    """A metric that splits the lopsided nodes of a tree, or the even ones, and leaves the others to Gini."""
    gini = get_metric("gini")

    def mixed(p: Values, n: Values, P: Values, N: Values) -> Values:
        mine = (np.minimum(P, N) < LOPSIDED * (P + N)) == lopsided
        if np.all(mine) or not np.any(mine):
            return (metric if np.all(mine) else gini)(p, n, P, N)
        return np.where(mine, metric(p, n, P, N), gini(p, n, P, N))

    digest = metric.digest and f"{metric.digest} {lopsided} {code_digest(__file__)}"
    return Checked(mixed, metric.name, digest, metric.lasting)


def tree_experiments(study: Study) -> pd.DataFrame:
    """Where does a metric's advantage in one pick get lost? Each trial's accuracy and size, by domain and metric."""
    depths = {f"depth {depth}": replace(study.tree, max_depth=depth) for depth in (1, 2, 4)}
    frames = [study.vary(depths | {"whole tree": study.tree}).frame]
    for name, lopsided in (("even nodes only", False), ("lopsided nodes only", True)):
        mixed = {key: only_at(metric, lopsided) for key, metric in study.distinct.items()}
        frames.append(
            replace(study, metrics=mixed, load=lambda: study.domains).run("tree").frame.assign(learner=name)
        )
    return pd.concat(frames).groupby(["learner", "domain", "metric"], sort=False)[["accuracy", "size"]].mean()


def standings(study: Study) -> pd.DataFrame:
    """Metrics by (learner, score): the mean accuracy and balanced accuracy over the domains."""
    results = study.vary({"rule": study.rule, "tree": study.tree})
    keys = product(("rule", "tree"), ("accuracy", "balanced"))
    return pd.DataFrame({key: results.mean(*key).mean() for key in keys})

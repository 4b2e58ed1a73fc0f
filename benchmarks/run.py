"""Time distbias beside its peers, in one run, and print a Markdown table. `make bench` calls this."""

import argparse
import json
import statistics
import sys
import tempfile
import time
import warnings
from collections.abc import Iterator
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
from calls import of_metrics, of_results, of_tables
from models import booleans, forest_scores, my_gini, rule_lists
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import RepeatedStratifiedKFold, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeClassifier
from timing import Row, clock, faster, medians, output_of, peer, timed
from trees import forests, tree_scores, trees
from whole import chain, cluster, compare, grading

import distbias as db
from distbias.geometry.kendall import scatter
from distbias.geometry.plane import halves
from distbias.metrics import BUILT_IN
from distbias.pipeline.warm_up import warm_up
from distbias.words import counted

HERE = Path(__file__).parent


def my_wracc(p: np.ndarray, n: np.ndarray, P: float, N: float) -> np.ndarray:
    """As a user would write it, for the positive class alone, as pysubgroup has it."""
    return (p * N - n * P) / (P + N) ** 2


def rules(scratch: Path) -> Iterator[Row]:
    for domain in ("chess-end-game", "mushroom"):
        X, y = booleans(domain)
        np.savez(scratch / "booleans.npz", X=X, y=y)
        theirs = json.loads(
            output_of(peer("pysubgroup"), HERE / "peer_pysubgroup.py", scratch / "booleans.npz")
        )
        for name, metric in (("built-in", "wracc"), ("user's", my_wracc)):
            model = db.SingleRuleClassifier(metric, beam_width=10, max_length=8, validation_fraction=0)
            (seconds,) = medians(partial(model.fit, X, y))
            quality = model.model_.expression.score
            work = f"Rule on {domain}, {name} WRAcc ({quality:.4f} against {theirs['quality']:.4f})"
            yield faster(work, seconds, theirs["seconds"])


def benchmark(scratch: Path) -> Iterator[Row]:
    """The metrics are given as functions, so that nothing comes from the cache."""
    metrics = [
        my_gini,
        *(BUILT_IN[name] for name in ("information_gain", "gain_ratio", "m_estimate", "hellinger")),
    ]
    domains = {name: db.load_domain(name) for name in db.domain_names()[:20]}
    folds = RepeatedStratifiedKFold(n_splits=10, n_repeats=3, random_state=0)
    scoring = ["accuracy", "balanced_accuracy", "roc_auc"]

    def ours(estimator: object) -> None:
        db.benchmark(metrics, domains, {"it": estimator}, repeats=3, workers=1)

    def theirs(estimator: object) -> None:
        for metric, (X, y) in product(metrics, domains.values()):
            cross_validate(clone(estimator).set_params(metric=metric), X, y, cv=folds, scoring=scoring)

    warm_up()
    warnings.simplefilter("ignore")  # some folds of zoo have one class
    for name, estimator in {"trees": db.TreeClassifier(), "rules": db.SingleRuleClassifier()}.items():
        work = f"`benchmark` of {name}: 5 metrics, 20 data sets, 3 × 10 folds"
        yield faster(work, timed(ours, estimator), timed(theirs, estimator))


def baselines(scratch: Path) -> Iterator[Row]:
    """`cross_validate` gets a pipeline that encodes a table only if it has labels."""
    domains = {name: db.load_domain(name) for name in db.domain_names()[:20]}
    folds = RepeatedStratifiedKFold(n_splits=5, n_repeats=1, random_state=0)
    scoring = ["accuracy", "balanced_accuracy", "roc_auc", "f1", "average_precision"]

    def ours(classifier: object, workers: int) -> None:
        db.benchmark([my_gini], domains, baselines={"it": classifier}, repeats=1, folds=5, workers=workers)

    def theirs(classifier: object, workers: int) -> None:
        for X, y in domains.values():
            labels = list(X.select_dtypes("category"))
            encoder = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
            encoded = make_column_transformer((encoder, labels), remainder="passthrough")
            model = make_pipeline(encoded, classifier) if labels else classifier
            for each in (db.TreeClassifier(my_gini), model):
                cross_validate(each, X, y, cv=folds, scoring=scoring, n_jobs=workers)

    warm_up()
    warnings.simplefilter("ignore")  # of copies
    rivals = {"CART": DecisionTreeClassifier(), "a random forest": RandomForestClassifier()}
    for workers, (name, classifier) in product((1, 2), rivals.items()):
        for side in (ours, theirs):
            side(DecisionTreeClassifier(), workers)  # which starts the workers
        work = f"`benchmark` of a tree beside {name}: 20 data sets, 5 folds, {counted(workers, 'worker')}"
        yield faster(work, timed(ours, classifier, workers), timed(theirs, classifier, workers))


def equation10(scratch: Path) -> Iterator[Row]:
    """The direct average gets the fewest points whose root-mean-square error over four seeds is 0.1%."""
    for pair in (("gini", "laplace"), ("gini", "information_gain")):
        truth = db.mean_distance(*pair, points=2**17)
        points = 64
        assert abs(db.mean_distance(*pair) / truth - 1) < 0.001
        while True:
            started = time.perf_counter()
            errors = []
            for seed in range(4):
                places = np.hstack([scatter(half, points // 2, seed) for half in halves((100, 100))]).T
                errors.append(np.mean([db.distance(*pair, tuple(at)) for at in places]) / truth - 1)
            if np.sqrt(np.mean(np.square(errors))) < 0.001:
                break
            points *= 2
        direct = (time.perf_counter() - started) / 4
        yield faster(
            f"Equation 10, {' and '.join(pair)} (direct: {points} points)",
            *medians(partial(db.mean_distance, *pair)),
            direct,
        )


CROSS_VALIDATE = """
import sys, time
from distbias import benchmark, domain_names, load_domain, metric_names
from distbias.data.domain import Domain
domains = {name: Domain.as_paper(*load_domain(name)) for name in domain_names()[:17]}
started = time.perf_counter()
benchmark(metric_names()[:6], domains, ["feature", "rule", "tree"], workers=int(sys.argv[1]))
print(time.perf_counter() - started)
"""


def workers(scratch: Path) -> Iterator[Row]:
    def seconds(count: int) -> float:
        runs = (
            output_of(
                sys.executable, "-c", CROSS_VALIDATE, count, DISTBIAS_CACHE=str(scratch / f"{count}-{i}")
            )
            for i in range(3)
        )
        return statistics.median(map(float, runs))

    yield faster("`benchmark`, 2 workers against 1, their start included", seconds(2), seconds(1))


def scale(scratch: Path) -> Iterator[Row]:
    def measured(learner: str, rows: int, columns: int) -> dict[str, float]:
        return json.loads(output_of(sys.executable, HERE / "scale.py", learner, rows, columns))

    for learner in ("SingleRuleClassifier", "RuleListClassifier", "TreeClassifier", "ForestClassifier"):
        base = measured(learner, 10**5, 50)
        yield f"{learner}, 100,000 × 50", f"{clock(base['seconds'])}, peak {base['peak']:.0f} MiB", "", ""
        for rows, columns in ((10**6, 50), (10**5, 500)):
            run = measured(learner, rows, columns)
            memory = (run["peak"] - run["before"]) / (base["peak"] - base["before"])
            yield (
                f"The same, {rows:,} × {columns}",
                f"{clock(run['seconds'])}, peak {run['peak']:.0f} MiB",
                "a tenth of the cells",
                f"time {run['seconds'] / base['seconds']:.1f}×, memory {memory:.1f}×",
            )


def start(scratch: Path) -> Iterator[Row]:
    fit = "import distbias as db; d = db.load_domain('heart'); db.SingleRuleClassifier().fit(*d).predict(d[0]); "
    fit += "db.TreeClassifier().fit(*d).predict(d[0])"
    cold, warm = (
        timed(lambda: output_of(sys.executable, "-c", fit, NUMBA_CACHE_DIR=str(scratch))) for _ in range(2)
    )
    yield (
        "First compilation: a new process that fits a rule and a tree",
        clock(cold),
        f"{clock(warm)} once compiled",
        "",
    )
    yield (
        "`distbias --help`",
        clock(*medians(partial(output_of, sys.executable, "-m", "distbias", "--help"))),
        "",
        "",
    )


if __name__ == "__main__":
    parts = {
        part.__name__: part
        for part in (
            rules,
            rule_lists,
            trees,
            forests,
            tree_scores,
            forest_scores,
            benchmark,
            baselines,
            equation10,
            of_metrics,
            of_results,
            of_tables,
            chain,
            compare,
            grading,
            workers,
            cluster,
            scale,
            start,
        )
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", help=f"some of: {', '.join(parts)}")
    arguments = parser.parse_args()
    for name in arguments.only or parts:
        with tempfile.TemporaryDirectory() as folder:
            for row in parts[name](Path(folder)):
                print("|", " | ".join(row), "|", flush=True)

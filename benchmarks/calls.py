"""Each public call on a small and a large input, beside a peer if it has one."""

import warnings
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from scipy import stats
from scipy.io import arff
from sklearn.model_selection import cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.tree import DecisionTreeClassifier, plot_tree
from timing import Row, clock, medians

import distbias as db

Works = list[Callable[[], Any]]  # ours, and then the peer's
steps = count(1)  # a call that gets a new number is not answered from memory


def new_metric() -> Callable[..., np.ndarray]:
    power = 0.5 + next(steps) / 1e4
    return lambda p, n, P, N: np.abs(p / P - n / N) / (1 + p + n) ** power


def row(call: str, inputs: str, small: Works, large: Works) -> Row:
    cells = []
    for works in (small, large):
        ours, *theirs = medians(*works)
        cells.append(clock(ours) + "".join(f" ({each / ours:.2g}×)" for each in theirs))
    return call, inputs, *cells


def drawn(plot: Callable[..., Any], *arguments: Any, **options: Any) -> None:
    figure = FigureCanvasAgg(Figure()).figure
    plot(*arguments, ax=figure.subplots(), **options)
    figure.draw_without_rendering()


def of_metrics(scratch: Path) -> Iterator[Row]:
    calls: dict[str, Callable[..., Any]] = {
        "distance": lambda P, N: db.distance("gini", new_metric(), (0.7 * P, 0.2 * N), (P, N)),
        "mean_distance": lambda *totals: db.mean_distance("gini", new_metric(), totals),
        "choice_distance": lambda P, N: db.choice_distance("gini", new_metric(), (P + 2 * next(steps), N)),
        "contour": lambda P, N: db.contour("gini", np.linspace(0, P, 1000), (0.7 * P, 0.2 * N), (P, N)),
        "plot_isometrics": lambda *totals: drawn(db.plot_isometrics, "gini", totals),
        "plot_dissent": lambda P, N: drawn(db.plot_dissent, "gini", "laplace", (0.7 * P, 0.2 * N), (P, N)),
    }
    for name, call in calls.items():
        yield row(
            f"`{name}`", "200 or a million examples", [partial(call, 100, 100)], [partial(call, 1e5, 9e5)]
        )
    few = db.metric_names()[:3]
    every = db.metric_names()
    calls = {
        "distance_matrix": lambda metrics: db.distance_matrix(metrics, (268 + 2 * next(steps), 500)),
        'distance_matrix(kind="area")': lambda metrics: db.distance_matrix(metrics, kind="area"),
        "plot_family": partial(drawn, db.plot_family),
    }
    for name, call in calls.items():
        yield row(f"`{name}`", f"3 or {len(every)} metrics", [partial(call, few)], [partial(call, every)])
    for call in (db.get_metric, db.evenness, db.place):
        works = [partial(of_new_metric, call, on_arrays) for on_arrays in (True, False)]
        yield row(f"`{call.__name__}`", "A function of arrays, or of single numbers", works[:1], works[1:])


def of_new_metric(call: Callable[..., Any], on_arrays: bool) -> None:
    metric = new_metric()
    call(metric if on_arrays else lambda *point: metric(*map(float, point)))


def of_results(scratch: Path) -> Iterator[Row]:
    def binomial(wins: int) -> Works:
        return [
            lambda: db.binomial_test(wins + next(steps), wins),
            lambda: stats.binomtest(wins + next(steps), 2 * wins + next(steps)),
        ]

    def ranks(domains: int, methods: int) -> Works:
        return [partial(db.ranks, pd.DataFrame(np.random.default_rng(0).random((domains, methods))))]

    def comparison(name: str) -> Works:
        X, y = db.load_domain(name)
        rivals = {"Bayes": GaussianNB(), "CART": DecisionTreeClassifier()}
        return [
            partial(db.compare_classifiers, rivals, X, y),
            lambda: [cross_val_predict(each, X, y, cv=10) for each in rivals.values()],
        ]

    def tree(depth: int) -> Works:
        X, y = db.load_domain("spam")
        ours = db.TreeClassifier(pruning=None, max_depth=depth).fit(X, y)
        theirs = DecisionTreeClassifier(max_depth=depth).fit(X, y)
        return [partial(drawn, db.plot_tree, ours, max_depth=None), partial(drawn, plot_tree, theirs)]

    warnings.simplefilter("ignore")  # of copies
    yield row("`binomial_test`, beside SciPy's", "30 or a million wins", binomial(30), binomial(10**6))
    tests = [[partial(db.mcnemar_test, wins, 15)] for wins in (30, 10**6)]
    yield row("`mcnemar_test`", "30 or a million wins", *tests)
    yield row("`ranks`", "4 methods on 10 data sets, or 30 on 100", ranks(10, 4), ranks(100, 30))
    call = "`compare_classifiers`, beside `cross_val_predict`"
    yield row(call, "Bayes and CART on sonar or spam", comparison("sonar"), comparison("spam"))
    yield row("`plot_tree`, beside scikit-learn's", "Depth 2 or 7", tree(2), tree(7))


def made_up(rows: int, numbers: int, labels: int) -> pd.DataFrame:
    generator = np.random.default_rng(0)
    table = {f"x{j}": generator.normal(size=rows).round(4) for j in range(numbers)}
    table |= {f"c{j}": generator.choice(list("abcde"), rows) for j in range(labels)}
    signal = table["x0"] + table["x1"] * (table["c0"] == "a") - (table["c1"] == "b")
    return pd.DataFrame(table | {"y": np.where(signal + generator.normal(size=rows) > 0, "yes", "no")})


def to_arff(table: pd.DataFrame, path: Path) -> None:
    lines = ["@relation made-up"]
    for name, values in table.items():
        kind = "numeric" if values.dtype == float else f"{{{','.join(values.unique())}}}"
        lines.append(f"@attribute {name} {kind}")
    path.write_text("\n".join([*lines, "@data", table.to_csv(header=False, index=False)]))


def of_tables(scratch: Path) -> Iterator[Row]:
    formats: dict[str, tuple[Callable[..., Any], Callable[..., Any], int]] = {
        "csv": (partial(pd.DataFrame.to_csv, index=False), pd.read_csv, 10**6),
        "parquet": (pd.DataFrame.to_parquet, pd.read_parquet, 10**6),
        "xlsx": (partial(pd.DataFrame.to_excel, index=False), pd.read_excel, 10**4),
        "arff": (to_arff, arff.loadarff, 10**5),
    }

    def reading(suffix: str, *shape: int) -> Works:
        write, read, _ = formats[suffix]
        path = scratch / f"{next(steps)}.{suffix}"
        write(made_up(*shape), path)
        return [partial(db.read_table, path, "y"), partial(read, path)]

    for suffix, (_, read, rows) in formats.items():
        call = f"`read_table` of {suffix}, beside `{read.__name__}`"
        yield row(
            call, f"300 or {rows:,} rows of 20", reading(suffix, 300, 14, 5), reading(suffix, rows, 14, 5)
        )
    wide = reading("csv", 100, 2000, 2), reading("csv", 100, 2, 2000)
    yield row("`read_table` of a wide csv", "100 rows of 2,000 numbers, or labels", *wide)
    loads = [[partial(db.load_domain, name)] for name in ("heart", "mushroom")]
    yield row("`load_domain`", "heart or mushroom", *loads)
    tables = [made_up(rows, 14, 5) for rows in (300, 10**5)]
    for kind in ("SingleFeature", "SingleRule", "RuleList", "Tree", "Forest"):
        fits = []
        predictions = []
        for table in tables:
            X = table.drop(columns="y")
            model = getattr(db, f"{kind}Classifier")()
            fits.append([partial(model.fit, X, table["y"])])
            predictions.append([partial(model.predict, X)])
        yield row(f"`{kind}Classifier.fit`", "300 or 100,000 rows of 19", *fits)
        yield row("Its `predict`", "The same", *predictions)

"""`db.benchmark`: its scores against scikit-learn's, its result, its checks and its cache."""

import pickle
import re
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from scipy import stats
from sklearn.metrics import (
    accuracy_score,
    average_precision_score,
    balanced_accuracy_score,
    f1_score,
    roc_auc_score,
)
from sklearn.model_selection import RepeatedStratifiedKFold
from sklearn.tree import DecisionTreeClassifier

import distbias as db
from distbias import digests
from distbias.data.domain import Domain
from distbias.evaluation import plan
from distbias.learners import LEARNERS, tabulated
from distbias.learners.base import Learner
from distbias.learners.columns import Columns
from distbias.learners.estimators import LearnerClassifier
from distbias.learners.rows import Rows
from distbias.learners.rule import RuleLearner
from distbias.learners.training import Examples, Training
from distbias.metrics import named_metrics

METRICS = named_metrics(["gini", "laplace"])
HEART = Domain.as_paper(*db.load_domain("heart"))
SMALL = {"repeats": 2, "folds": 5, "workers": 1}


def run(domain=HEART, learners=LEARNERS, metrics=METRICS, **protocol):
    return db.benchmark(metrics, {"d": domain}, learners, **SMALL | protocol)


def youden(p, n, P, N):
    return abs(p / P - n / N)


@pytest.fixture(scope="module")
def found():
    domains = ["heart", "sonar", "voting", "bupa", "haberman", "tic-tac-toe"]
    return db.benchmark(["gini", "m_estimate(m=5)", "laplace", youden], domains, ["rule", "tree"], **SMALL)


@pytest.mark.parametrize(
    "estimator",
    [
        db.TreeClassifier(),
        db.TreeClassifier(as_paper=True),
        db.TreeClassifier(pruning=None, max_depth=3, class_weight="balanced", encoding="thresholds"),
        db.SingleRuleClassifier(validation_fraction=0, class_weight={True: 3}),
        db.SingleFeatureClassifier(uncovered="opposite"),
        db.RuleListClassifier(class_weight="balanced"),
    ],
    ids=repr,
)
def test_the_scores_are_scikit_learns(estimator):
    X, y = db.load_domain("hepatitis")
    scores = db.benchmark([youden], {"own": (X, y)}, {"it": estimator}, seed=3, **SMALL).scores
    splits = list(RepeatedStratifiedKFold(n_splits=5, n_repeats=2, random_state=3).split(X, y))
    predicted = np.empty(len(y), bool)
    areas, pairs, sizes, precisions = [], [], [], []
    for train, test in splits[5:]:
        model = estimator.set_params(metric=youden).fit(X.iloc[train], y[train])
        predicted[test] = model.predict(X.iloc[test])
        areas.append(roc_auc_score(y[test], model.predict_proba(X.iloc[test])[:, 1]))
        precisions.append(average_precision_score(y[test], model.predict_proba(X.iloc[test])[:, 1]))
        pairs.append(y[test].sum() * (~y[test]).sum())
        sizes.append(model.model_.size)
    assert scores.iloc[1].to_dict() == pytest.approx(
        {
            "learner": "it", "domain": "own", "metric": "youden", "repeat": 1,
            "accuracy": 100 * accuracy_score(y, predicted),
            "balanced_accuracy": 100 * balanced_accuracy_score(y, predicted),
            "roc_auc": np.average(areas, weights=pairs),
            "size": np.mean(sizes),
            "f1": f1_score(y, predicted),
            "average_precision": np.mean(precisions),
        }
    )  # fmt: skip


@pytest.mark.parametrize("learner", LEARNERS)
def test_a_fold_is_predicted_as_if_its_rows_had_not_been_there(learner):
    """Against a fit that is given the training rows alone, so that nothing can leak through cuts or codes."""
    domain = Domain.as_paper(*db.load_domain("crx"))
    found = run(domain)
    test = found.plan.folds["d"][1] == 3
    X, y = domain.X[~test], domain.y[~test]
    columns = Columns.of(X)
    training = Training(
        Examples(columns.encode(X), y), np.arange(len(y)), LEARNERS[learner].preparation, (0, 1, 3)
    )
    table = columns.encode(domain.X[test])
    model = LEARNERS[learner].learn(training, db.get_metric("gini"))
    alone = model.predict(
        Rows(training.booleans, table, training.booleans.codes(table), np.arange(test.sum()))
    )
    assert found.predictions(learner, "d")[0, 1, test].tolist() == alone.tolist()


def test_shuffled_labels_give_chance_scores():
    X, y = db.load_domain("ionosphere")
    generator = np.random.default_rng(0)
    domains = {str(i): (X, generator.permutation(len(y)) % 2) for i in range(8)}
    scores = db.benchmark(METRICS, domains, LEARNERS, repeats=1, workers=1).scores
    means = scores.groupby(["learner", "metric"])[["accuracy", "roc_auc"]].mean()
    assert means["accuracy"].between(47, 53).all()
    assert means["roc_auc"].between(0.47, 0.53).all()


def test_a_name_is_its_data_and_its_default_estimator():
    X, y = db.load_domain("heart")
    by_name = db.benchmark(["gini"], ["heart"], ["feature", "rule", "tree"], **SMALL).scores
    estimators = {
        "feature": db.SingleFeatureClassifier(),
        "rule": db.SingleRuleClassifier("laplace"),
        "tree": db.TreeClassifier(),
    }
    in_words = (X, y.map({False: "healthy", True: "ill"}).tolist())
    assert db.benchmark(["gini"], {"heart": in_words}, estimators, **SMALL).scores.equals(by_name)


def test_arrays_lists_and_polars_frames_agree():
    import polars

    X, y = db.load_domain("bupa")
    X = X.drop_duplicates()
    forms = {
        "frame": X,
        "array": X.to_numpy(),
        "list": X.to_numpy().tolist(),
        "polars": polars.from_pandas(X),
    }
    table = db.benchmark(METRICS, {name: (each, y[X.index]) for name, each in forms.items()}, **SMALL).table()
    assert table.nunique().tolist() == [1, 1]


def test_copies_and_subjects_are_not_recalled():
    generator = np.random.default_rng(0)
    subject = np.repeat(range(80), 5)
    X = pd.DataFrame(generator.normal(size=(80, 6))[subject])
    y = (generator.random(80) < 0.5)[subject]
    visits = X + generator.normal(0, 1e-3, X.shape)
    deep = {"tree": db.TreeClassifier(pruning=None)}
    with pytest.warns(UserWarning, match="copies: Copies of an earlier row"):
        domains = {"copies": (X, y), "subjects": (visits, y, subject), "ungrouped": (visits, y, None)}
        accuracy = db.benchmark(["gini"], domains, deep, **SMALL).table()["gini"]
    assert accuracy[["copies", "subjects"]].max() < 65 < 85 < accuracy["ungrouped"]
    with pytest.raises(db.InputError, match=r"'visits'.*same 'patient'.*\(X, y, groups\)"):
        db.benchmark(["gini"], {"visits": (visits.assign(patient=subject), y)})


X, Y = HEART.X, HEART.y


@pytest.mark.parametrize(
    "given, message",
    [
        ({"metrics": "gini"}, "a list of metrics"),
        ({"metrics": []}, "metrics is empty"),
        ({"metrics": ["ginni"]}, "Did you mean 'gini'"),
        ({"metrics": [lambda p, n, P, N: p / (p + n)]}, "returned NaN at p=0, n=0"),
        ({"domains": "heart"}, "list of names"),
        ({"domains": (X, Y)}, "or as a dict by name"),
        ({"domains": {}}, "data sets is empty"),
        ({"domains": ["haert"]}, "Did you mean 'heart'"),
        ({"domains": {"d": X}}, r"'d' as \(X, y\)"),
        ({"domains": {"d": (X, Y[:9])}}, "'d': X has 303 rows and y has 9"),
        ({"domains": {"d": (X, np.arange(303) % 3)}}, "'d'.* 3 classes"),
        ({"domains": {"d": (X, np.where(Y, 1, np.nan))}}, "'d'.* labels are missing"),
        ({"domains": {"d": (X, np.arange(303) < 2)}}, "2 positive and 301 negative"),
        ({"domains": {"d": (X.assign(day=pd.Timestamp(0)), Y)}}, "'d': Column 'day' holds datetime"),
        ({"domains": {"d": (X["age"], Y)}}, "'d'.* 2-dimensional"),
        ({"domains": {"d": (X, Y, [1, 2])}}, "'d': groups names the subject of each of the 303 rows"),
        ({"learners": "tree"}, "list of names"),
        ({"learners": ["trees"]}, "Did you mean 'tree'"),
        ({"learners": {"cart": DecisionTreeClassifier()}}, "'cart': It holds none of distbias's.*baselines"),
        ({"learners": {"t": db.TreeClassifier(max_depth=0)}}, "max_depth"),
        (
            {"domains": {"d": (X, Y + 1)}, "learners": {"t": db.TreeClassifier(class_weight={1: 5})}},
            "'t': The keys of class_weight are True",
        ),
        ({"repeats": 0}, "repeats is a whole number"),
        ({"repeats": 10**6}, "to 10,000"),
        ({"folds": 1}, "folds is a whole number from 2"),
        ({"folds": 500}, "500 folds needs"),
        ({"folds": {"heart": [0, 1]}}, "for its 303 rows"),
        ({"folds": {"heart": np.zeros(303, int)}}, "rows outside each"),
        ({"folds": {"heart": np.arange(303) % 2 * 2}}, "the same folds, from 0"),
        ({"seed": None}, "seed is a whole number"),
        ({"workers": -1}, "workers is a whole number from 0"),
    ],
)
def test_bad_input_names_its_cause(given, message):
    with pytest.raises(db.InputError, match=message):
        db.benchmark(**{"metrics": ["gini"], "domains": ["heart"]} | given)


def test_a_table_is_the_mean_of_the_scores(found):
    for score in ("accuracy", "balanced_accuracy", "roc_auc", "size"):
        expected = found.scores.query("learner == 'tree'").pivot_table(score, "domain", "metric", sort=False)
        pd.testing.assert_frame_equal(found.table("tree", score), expected)
    assert list(found.table("rule")) == ["gini", "m_estimate(m=5)", "laplace", "youden"]
    assert pickle.loads(pickle.dumps(found)).scores.equals(found.scores)


@pytest.mark.parametrize(
    "ask, message",
    [
        (lambda found: found.table(), "Name a learner: rule, tree"),
        (lambda found: found.table("forest"), "Unknown learner"),
        (lambda found: found.table("tree", "auc"), "Did you mean 'roc_auc'"),
        (lambda found: found.ranks("tree", control="ginni"), "Did you mean 'gini'"),
        (lambda found: found.ranks("tree", alpha=5), "between 0 and 1"),
        (lambda _: run(metrics=["gini"]).ranks("tree"), "only one"),
        (lambda _: run(metrics=["gini"]).disagreement("tree"), "only one"),
    ],
)
def test_a_bad_question_names_its_cause(found, ask, message):
    with pytest.raises(db.InputError, match=message):
        ask(found)


def test_disagreement_is_counted_from_the_predictions(found):
    guesses = [found.predictions("tree", domain) for domain in found.plan.domains]
    expected = [
        np.mean([100 * np.mean(each[i] != each[j]) for each in guesses]) for i, j in combinations(range(4), 2)
    ]
    rates = found.disagreement("tree")
    assert rates["disagreement"].tolist() == pytest.approx(expected)
    floor = found.noise_floor("tree")["disagreement"]
    assert rates.loc[("gini", "youden"), "noise_floor"] == pytest.approx(floor[["gini", "youden"]].mean())


def test_the_noise_floor_is_what_another_seed_does():
    domains = {"d": HEART, "e": Domain.as_paper(*db.load_domain("bupa"))}
    twice = {
        name: db.TreeClassifier(pruning="reduced_error", random_state=seed) for seed, name in enumerate("ab")
    }
    runs = [db.benchmark(["gini"], domains, twice, seed=seed, **SMALL) for seed in range(30)]
    differing = 100 * np.mean(runs[0].predictions("a", "d")[0, 0] != runs[0].predictions("b", "d")[0, 0])
    assert runs[0].noise_floor("a", ["d"]).loc["gini", "disagreement"] == pytest.approx(differing)
    assert differing > 5
    gaps = [abs((each.table("a") - each.table("b")).mean(axis=None)) for each in runs]
    floors = [each.noise_floor("a").loc["gini", "accuracy difference"] for each in runs]
    assert np.mean(floors) == pytest.approx(np.mean(gaps), rel=0.3)


def test_a_learner_without_a_seed_gets_its_floor_from_other_folds():
    first, second = (run(learners=["feature"], seed=seed) for seed in (0, 1))
    differing = 100 * np.mean(first.predictions("feature", "d") != second.predictions("feature", "d"), axis=2)
    assert first.noise_floor()["disagreement"].tolist() == pytest.approx(differing[:, 0])
    assert differing.min() > 0


def test_ranks_are_scipys(found):
    table = found.table("rule")
    ranking = found.ranks("rule", control=youden)
    assert ranking.ranks.to_dict() == pytest.approx(table.rank(axis=1, ascending=False).mean().to_dict())
    assert ranking.pvalue == pytest.approx(stats.friedmanchisquare(*table.to_numpy().T).pvalue)
    pairs = ranking.pairs.set_index(["a", "b"])
    assert list(pairs.index) == [("youden", name) for name in table.columns[:3]]
    p = stats.wilcoxon(table["youden"] - table["laplace"]).pvalue
    assert pairs.loc[("youden", "laplace"), "p"] == pytest.approx(p)
    assert pairs["p_adjusted"].min() == pytest.approx(3 * pairs["p"].min())
    assert len(found.ranks("rule").pairs) == 6
    assert "Friedman's p is" in str(ranking)
    smallest = found.table("tree", "size").rank(axis=1).mean()
    assert found.ranks("tree", "size").ranks.to_dict() == pytest.approx(smallest.to_dict())


def test_the_plot_shows_the_ranks(found):
    axes = Figure().subplots()
    assert found.plot_ranks("rule", ax=axes) is axes
    assert axes.collections[1].get_offsets()[:, 0].tolist() == found.ranks("rule").ranks.tolist()


@pytest.mark.parametrize("score, best, digits", [("accuracy", max, 1), ("roc_auc", max, 3), ("size", min, 1)])
def test_the_latex_table_has_the_best_in_bold(found, score, best, digits):
    lines = [line for line in found.to_latex("tree", score).splitlines() if " & " in line]
    table = found.table("tree", score).round(digits)
    assert [line.split(" & ")[0] for line in lines] == ["data set", *table.index, "mean", "mean rank"]
    for line, (_, row) in zip(lines[1:], table.iterrows(), strict=False):
        bold = re.findall(r"\\textbf\{(.*?)\}", line)
        assert bold == [f"{best(row):.{digits}f}"] * list(row).count(best(row))
    assert rf"\textbf{{{found.ranks('tree', score).ranks.min():.2f}}}" in lines[-1]


def test_names_stay_text_in_latex():
    latex = db.benchmark({"a_b": "gini", "$x$": "laplace"}, {"50% & more": "heart"}, **SMALL).to_latex()
    assert r"a\_b & \$x\$" in latex
    assert r"50\% \& more" in latex


def test_workers_change_nothing(monkeypatch):
    monkeypatch.setattr(plan, "WORTH_WORKERS", 0)
    lean = 2
    metrics = [lambda p, n, P, N: abs(lean * p / P - n / N)]  # it has no digest, so it is computed both times
    assert run(metrics=metrics, workers=2).scores.equals(run(metrics=metrics, workers=1).scores)


def test_looking_scores_up_changes_nothing(monkeypatch):
    functions = [metric.function for metric in METRICS.values()]  # so that nothing comes from the cache
    looked_up = run(metrics=functions)
    monkeypatch.setattr(tabulated, "MOST_POINTS", 0)
    assert run(metrics=functions).scores.equals(looked_up.scores)


@pytest.fixture
def fresh(tmp_path, monkeypatch):
    """`run` from an empty cache. It returns how many (learner, metric) jobs were really computed."""
    fits = []
    real = plan.fit_folds

    def counting(examples, folds, jobs):
        fits.append(len(folds) * len(jobs))
        return real(examples, folds, jobs)

    def fresh(**change):
        fits.clear()
        run(**change)
        return sum(fits) / 10

    monkeypatch.setenv("DISTBIAS_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(plan, "fit_folds", counting)
    return fresh


def test_only_what_changed_is_recomputed(fresh, tmp_path, monkeypatch):
    def mine(body):
        (tmp_path / "mine.py").write_text(f"def score(p, n, P, N): return {body}")
        return METRICS | named_metrics([f"{tmp_path / 'mine.py'}:score"])

    assert [fresh(), fresh(), fresh(workers=2)] == [10, 0, 0]
    assert fresh(domain=replace(HEART, X=HEART.X.add_prefix("renamed "))) == 0
    assert fresh(learners=LEARNERS | {"rule": RuleLearner(beam_width=2)}) == 2
    assert [fresh(metrics=mine(body)) for body in ("p - n", "p - n")] == [5, 5]
    loaded_once = mine("p - n")
    assert [fresh(metrics=loaded_once), fresh(metrics=loaded_once)] == [5, 0]
    assert [fresh(learners={"it": Constant()}), fresh(learners={"it": Constant()})] == [2, 2]
    assert fresh(seed=1) == 10
    assert fresh(repeats=1, folds=10) == 10
    edited = HEART.X.copy()
    edited.iloc[0, 0] += 1
    assert fresh(domain=replace(HEART, X=edited)) == 10
    monkeypatch.setattr(plan, "code_digest", lambda *parts: "our code was edited")
    assert fresh() == 10


def test_a_damaged_entry_is_recomputed(fresh, tmp_path):
    first = run().scores
    entries = sorted((tmp_path / "cache").glob("results/*/*"))
    entries[0].write_bytes(entries[0].read_bytes()[:-5])
    entries[1].write_bytes(b"")
    assert fresh() == 2
    assert run().scores.equals(first)


def test_a_modules_digest_follows_the_modules_that_it_leans_on_and_no_others(tmp_path, monkeypatch):
    monkeypatch.setattr(digests, "PACKAGE", tmp_path)
    sources = {
        "top/asks.py": "from distbias.middle.one import f",
        "top/sibling.py": "",
        "middle/one.py": "def f():\n    from distbias.low import three",
        "middle/two.py": "",
        "low/three.py": "",
        "_bundled/data/build.py": "",
    }
    for name, source in sources.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(source)

    def felt(*parts):
        before = digests.code_digest.__wrapped__(*parts)
        for name, source in sources.items():
            (tmp_path / name).write_text(source + "\n# edited")
            if digests.code_digest.__wrapped__(*parts) != before:
                yield name
            (tmp_path / name).write_text(source)

    assert list(felt(str(tmp_path / "top/asks.py"))) == ["top/asks.py", "middle/one.py", "low/three.py"]
    assert list(felt()) == list(sources)[:-1]


@dataclass(frozen=True)
class Constant(Learner):
    """A learner that the library has never heard of. It is its own model."""

    answer: bool = True
    size = 7

    def learn(self, training, metric):
        return self

    def predict(self, rows):
        return np.full(len(rows), self.answer)

    def probability(self, rows):
        return np.full(len(rows), float(self.answer))


def test_a_new_learner_needs_one_line(monkeypatch):
    monkeypatch.setitem(LEARNERS, "never", Constant(False))
    scores = run(learners=["never"]).scores
    assert scores.loc[0, "accuracy":"size"].tolist() == pytest.approx([100 * 164 / 303, 50, 0.5, 7])
    assert LearnerClassifier(Constant(False)).fit(HEART.X, HEART.y).score(HEART.X, HEART.y) == 164 / 303


def test_rows_outside_ones_own_folds_are_never_tested():
    fold_of = np.where(HEART.y, -1, np.arange(303) % 2)
    found = run(learners={"never": Constant(False)}, folds={"d": fold_of})
    assert found.scores["accuracy"].tolist() == [100, 100]
    with pytest.raises(db.InputError, match="no fold holds both classes"):
        found.ranks(score="roc_auc")

"""Other people's classifiers in a benchmark: as baselines, and as learners that hold our estimators."""

import pickle
from functools import partial

import numpy as np
import pandas as pd
import pytest
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline as with_sampler
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.compose import make_column_transformer
from sklearn.ensemble import (
    AdaBoostClassifier,
    BaggingClassifier,
    RandomForestClassifier,
    StackingClassifier,
    VotingClassifier,
)
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import f1_score
from sklearn.model_selection import (
    GridSearchCV,
    GroupKFold,
    RepeatedStratifiedKFold,
    StratifiedKFold,
    cross_val_predict,
    cross_val_score,
)
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

import distbias as db
from distbias.evaluation import plan

SMALL = {"repeats": 1, "folds": 5, "workers": 1}
FOLDS = StratifiedKFold(5, shuffle=True, random_state=0)
CART = DecisionTreeClassifier(random_state=0)
pytestmark = pytest.mark.filterwarnings("error:.*failed on")


def beside(classifier, data, **given):
    return db.benchmark(["gini"], {"d": data}, baselines={"it": classifier}, **SMALL | given)


@pytest.mark.parametrize("classifier", [CART, GaussianNB(), LinearSVC(random_state=0)], ids=repr)
def test_a_baselines_scores_are_scikit_learns(classifier):
    X, y = db.load_domain("sonar")
    y = y.map({False: "mine", True: "rock"})
    found = beside(classifier, (X, y), repeats=2)
    folds = RepeatedStratifiedKFold(n_splits=5, n_repeats=2, random_state=0)
    precision = cross_val_score(classifier, X, y == "rock", cv=folds, scoring="average_precision")
    assert found.table(score="average_precision").loc["d", "it"] == pytest.approx(precision.mean())
    predicted = cross_val_predict(classifier, X, y, cv=FOLDS)
    assert found.predictions("tree", "d")[1, 0].tolist() == (predicted == "rock").tolist()
    assert found.scores["f1"][2] == pytest.approx(f1_score(y, predicted, pos_label="rock"))


def test_our_tree_scores_the_same_on_either_path():
    ours = db.TreeClassifier()
    learners = {"fast": ours, "held": make_pipeline(FunctionTransformer(), ours)}
    baselines = {"it": db.TreeClassifier("hellinger")}
    found = db.benchmark(["laplace", "hellinger"], ["crx", "bupa"], learners, baselines=baselines, **SMALL)
    for score in ("accuracy", "roc_auc", "size", "f1", "average_precision"):
        table = found.table("fast", score)
        pd.testing.assert_frame_equal(found.table("held", score), table)
        assert table["it"].tolist() == table["hellinger"].tolist() != table["laplace"].tolist()


def test_labels_and_gaps_become_numbers_for_a_classifier_that_needs_them():
    X, _ = db.load_domain("crx")
    encoded = make_column_transformer(
        (SimpleImputer(strategy="median"), list(X.select_dtypes("number"))),
        (OneHotEncoder(handle_unknown="ignore"), list(X.select_dtypes("category"))),
    )
    model = LogisticRegression(solver="newton-cholesky")
    baselines = {"plain": model, "by name": make_pipeline(encoded, model), "CART": CART}
    table = db.benchmark(["gini"], ["crx"], baselines=baselines, **SMALL).table(score="roc_auc").loc["crx"]
    assert table["plain"] == pytest.approx(table["by name"], abs=1e-4)
    assert table["CART"] > 0.75


class Spy(ClassifierMixin, BaseEstimator):
    """It refuses gaps, and notes what it is given."""

    seen = []  # noqa: RUF012

    def fit(self, X, y):
        self.seen.append(np.asarray_chkfinite(X))
        return self

    def predict(self, X):
        return np.asarray_chkfinite(X)[:, 0] > 0


def test_a_gap_is_filled_from_the_training_rows_alone():
    Spy.seen.clear()
    X = np.array([[np.nan], *np.random.default_rng(0).random((39, 1))])
    found = beside(Spy(), (X, np.arange(40) % 2))
    assert len(Spy.seen) in (5, 6)  # a first fit may only find the gap when it predicts
    for fold, seen in enumerate(Spy.seen[-5:]):
        train = X[found.plan.folds["d"][0] != fold]
        assert seen.tolist() == np.nan_to_num(train, nan=np.nanmedian(train)).tolist()


@pytest.mark.parametrize(
    "learner",
    [
        BaggingClassifier(db.TreeClassifier(), n_estimators=5),
        AdaBoostClassifier(db.TreeClassifier(max_depth=1), n_estimators=5),
        GridSearchCV(db.TreeClassifier(), {"max_depth": [1, 3]}, cv=2),
        VotingClassifier([("a", db.SingleRuleClassifier()), ("b", db.TreeClassifier())], voting="soft"),
    ],
    ids=lambda learner: type(learner).__name__,
)
def test_a_learner_may_hold_our_estimators(learner):
    before = repr(learner)
    table = db.benchmark(["gini", "laplace"], ["heart"], {"it": learner}, **SMALL).table()
    assert table.loc["heart", "gini"] > 70
    assert table.loc["heart", "gini"] != table.loc["heart", "laplace"]
    assert repr(learner) == before


def test_a_pipeline_may_draw_the_rare_class_again():
    learners = {"plain": "tree", "smote": with_sampler(SMOTE(), db.TreeClassifier())}
    found = db.benchmark(["gini"], ["yeast", "hepatitis"], learners, **SMALL)
    assert found.scores.notna().all(axis=None)
    assert found.predictions("smote", "yeast").sum() > 1.5 * found.predictions("plain", "yeast").sum()


def test_a_pipeline_may_take_texts():
    texts = [f"{word} number{i}" for i, word in enumerate(["good", "bad"] * 20)]
    dense = FunctionTransformer(lambda counts: counts.toarray())
    learners = {"it": make_pipeline(CountVectorizer(), dense, db.TreeClassifier())}
    assert db.benchmark(["gini"], {"d": (texts, [1, 0] * 20)}, learners, **SMALL).table().iloc[0, 0] == 100


def power(p, n, P, N, q):
    return abs((p / P) ** q - (n / N) ** q)


def test_a_metrics_parameter_is_tuned_in_a_baseline():
    X, y = db.load_domain("sonar")
    search = GridSearchCV(db.TreeClassifier(), {"metric": [partial(power, q=q) for q in (0.5, 2)]}, cv=2)
    expected = cross_val_predict(search, X, y, cv=FOLDS)
    assert beside(search, "sonar").predictions("tree", "d")[1, 0].tolist() == expected.tolist()
    for learner in (search, make_pipeline(SimpleImputer(), search)):
        with pytest.raises(db.InputError, match=r"'it': It searches over metric.*`baselines`"):
            db.benchmark(["gini"], ["sonar"], {"it": learner})


def test_the_members_of_a_two_sided_family_have_their_own_names():
    assert db.get_metric(db.two_sided(partial(power, q=2))).name == "power(q=2)"


def test_a_stack_runs_though_it_has_no_predict_until_it_is_fitted():
    stack = StackingClassifier([("tree", db.TreeClassifier())])
    assert db.benchmark(["gini"], ["heart"], {"stack": stack}, repeats=1, folds=3).table().iloc[0, 0] > 65


def test_the_seed_fixes_the_shuffled_folds_of_a_search():
    search = GridSearchCV(db.TreeClassifier(), {"max_depth": [1, 2, 4]}, cv=StratifiedKFold(2, shuffle=True))
    first, second = (db.benchmark(["gini"], ["sonar"], {"it": search}, repeats=1).scores for _ in range(2))
    pd.testing.assert_frame_equal(first, second)


def test_a_search_by_groups_gets_them():
    X, y = db.load_domain("sonar")
    search = GridSearchCV(CART, {"max_depth": [1, 2]}, cv=GroupKFold(2))
    assert beside(search, (X, y, np.arange(208) // 2)).table().loc["d", "it"] > 60


def test_a_classifier_without_a_seed_repeats_with_any_workers(monkeypatch):
    monkeypatch.setattr(plan, "WORTH_WORKERS", 0)
    forest = RandomForestClassifier(3)
    alone, shared = (beside(forest, "heart", workers=workers).scores for workers in (1, 2))
    assert alone.equals(shared)
    assert forest.random_state is None


@pytest.fixture(scope="module")
def found():
    baselines = {"CART": CART, "Bayes_$1": GaussianNB()}
    domains = ["heart", "sonar", "voting", "haberman"]
    return db.benchmark(["gini"], domains, ["rule", "tree"], baselines=baselines, **SMALL)


def test_a_baseline_stands_beside_the_metrics_everywhere(found):
    names = ["gini", "CART", "Bayes_$1"]
    assert found.table("rule")["CART"].equals(found.table("tree")["CART"])
    expected = found.scores.query("learner == 'rule'").pivot_table("f1", "domain", "metric", sort=False)
    pd.testing.assert_frame_equal(found.table("rule", "f1"), expected)
    assert list(expected) == list(found.noise_floor("rule").index) == names
    assert found.noise_floor("rule").loc["CART", "disagreement"] > 5
    assert found.disagreement("tree").notna().all(axis=None)
    assert found.ranks("tree", control="CART").pairs["b"].tolist() == ["gini", "Bayes_$1"]
    assert r"Gini & CART & Bayes\_\$1" in found.to_latex("tree", "average_precision")
    assert "CART" in repr(pickle.loads(pickle.dumps(found)))


def test_a_model_without_a_size_is_left_out_of_that_ranking(found):
    assert found.table("tree", "size")["CART"].min() > found.table("tree", "size")["gini"].min()
    with pytest.warns(UserWarning, match=r"leave out 'Bayes_\$1'"):
        assert list(found.ranks("tree", "size").ranks.index) == ["gini", "CART"]


class Picky(DecisionTreeClassifier):
    def fit(self, X, y):
        if X.shape[1] == 60:
            raise RuntimeError("too wide")
        return super().fit(X, y)


def test_a_failure_names_itself_and_loses_no_other_result():
    domains = ["haberman", "sonar", "diabetes"]
    with pytest.warns(UserWarning, match="The baseline 'picky' failed on 'sonar': RuntimeError: too wide"):
        found = db.benchmark(["gini"], domains, baselines={"picky": Picky(), "CART": CART}, **SMALL)
    table = found.table()
    assert table.isna().sum().to_dict() == {"gini": 0, "picky": 1, "CART": 0}
    assert table[["gini", "CART"]].equals(
        db.benchmark(["gini"], domains, baselines={"CART": CART}, **SMALL).table()
    )
    assert found.predictions("tree", "sonar").mask.all(axis=(1, 2)).tolist() == [False, True, False]
    assert found.disagreement_by_domain().loc["sonar"].isna().tolist() == [True, False, True]
    assert found.noise_floor().notna().all(axis=None)
    means = table.drop("sonar").mean()
    assert f"{means['gini']:.1f}" in repr(found) and "too wide" in repr(found)
    with pytest.warns(UserWarning, match="leave out 'sonar'"):
        (line,) = [line for line in found.to_latex().splitlines() if line.startswith("mean &")]
    assert all(f"{mean:.1f}" in line for mean in means)


def test_a_failure_gives_the_error_on_the_table_as_it_was_given():
    misspelt = make_pipeline(make_column_transformer(("passthrough", ["agee"])), CART)
    with pytest.warns(UserWarning, match=r"'it' failed on 'd': ValueError: .*column"):
        beside(misspelt, "heart")


def test_compare_classifiers_goes_on_without_one_that_fails():
    rivals = {"picky": Picky(), "CART": CART, "Bayes": GaussianNB()}
    with pytest.warns(UserWarning, match="'picky' failed: RuntimeError: too wide"):
        found = db.compare_classifiers(rivals, *db.load_domain("sonar"))
    assert list(found.predictions) == list(found.chosen) == ["CART", "Bayes"]


def test_compare_classifiers_and_benchmark_agree():
    X, y = db.load_domain("teaching-assistant")
    rivals = {"gini": db.TreeClassifier(), "it": clone(CART)}
    compared = db.compare_classifiers(rivals, X, y, folds=5).predictions
    found = beside(CART, "teaching-assistant").predictions("tree", "d")
    assert compared.T.to_numpy().tolist() == found[:, 0].tolist()


@pytest.mark.parametrize(
    "baselines, message",
    [
        ([CART], "as a dict by name"),
        ({"gini": CART}, "Two columns would be called 'gini'"),
        ({"a": DecisionTreeClassifier}, r"'a': Give an instance"),
        ({"a": "tree"}, "'a': 'tree' is not a scikit-learn classifier"),
        ({"a": LinearRegression()}, "not a scikit-learn classifier"),
    ],
)
def test_a_bad_baseline_names_its_cause(baselines, message):
    with pytest.raises(db.InputError, match=message):
        db.benchmark(["gini"], ["heart"], baselines=baselines)


@pytest.mark.slow
def test_baselines_and_ensembles_score_the_same_on_a_cluster():
    from distributed import LocalCluster

    learners = {"bagging": BaggingClassifier(db.TreeClassifier(), n_estimators=3)}
    run = partial(db.benchmark, ["gini"], ["crx"], learners, baselines={"CART": CART}, repeats=1, folds=3)
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        far = run(scheduler=cluster.scheduler_address)
        assert cluster.scheduler.n_tasks >= 2
    pd.testing.assert_frame_equal(far.scores, run(workers=1).scores)

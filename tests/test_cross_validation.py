from dataclasses import dataclass, replace

import numpy as np
import pytest

from distbias import InputError, get_metric, load_domain
from distbias.engine import cache, cross_validation, tabulated
from distbias.engine.cross_validation import Domain, Protocol, cross_validate, equal_folds, stratified_folds
from distbias.engine.examples import fit_whole, steps_of
from distbias.engine.study import Study
from distbias.engine.workers import Workers
from distbias.experiments.noise import noise_floor
from distbias.learners.base import Reseeded
from distbias.learners.columns import Columns
from distbias.learners.estimators import LearnerClassifier
from distbias.learners.rule import RuleLearner, single_feature
from distbias.learners.training import Training
from distbias.learners.tree import TreeLearner
from distbias.metrics import named_metrics

LEARNERS = {"feature": single_feature(), "rule": RuleLearner(), "tree": TreeLearner()}
METRICS = named_metrics(["gini", "laplace"])
HEART = Domain.of(*load_domain("heart"))
SMALL = Protocol(0, 2, 5)


def run(domain=HEART, learners=LEARNERS, metrics=METRICS, protocol=SMALL, workers=1):
    return cross_validate({"d": domain}, learners, metrics, protocol, Workers(workers))


@pytest.mark.parametrize("learner", LEARNERS)
def test_a_fold_is_predicted_as_if_its_rows_had_not_been_there(learner):
    """Against a fit that is given the training rows alone, so that nothing can leak through cuts or codes."""
    domain = Domain.of(*load_domain("crx"))
    predictions = run(domain).predictions[learner, "d", "gini"][1]
    test = stratified_folds(domain.y, SMALL)[1] == 3
    X, y = domain.X[~test], domain.y[~test]
    columns = Columns.of(X)
    training = Training(columns.encode(X), y, np.arange(len(y)), "intervals", (0, 1, 3))
    codes = training.booleans.codes(columns.encode(domain.X[test]))
    model = LEARNERS[learner].learn(training, get_metric("gini"))
    alone = model.predict(training.booleans.pack(codes, np.arange(test.sum())), test.sum())
    assert predictions[test].tolist() == alone.tolist()


def test_shuffled_labels_give_chance_accuracy():
    X, y = load_domain("ionosphere")
    generator = np.random.default_rng(0)
    domains = {str(i): Domain(X, generator.permutation(len(y)) % 2 == 0, ("a", "b")) for i in range(8)}
    frame = cross_validate(domains, LEARNERS, METRICS, Protocol(0, 1, 10), Workers(1)).frame
    assert frame.groupby(["learner", "metric"])["accuracy"].mean().between(47, 53).all()


def test_folds_are_stratified_and_differ_between_repeats():
    folds = stratified_folds(HEART.y, Protocol())
    assert all(np.ptp(np.bincount(repeat[HEART.y])) <= 1 for repeat in folds)
    assert len({repeat.tobytes() for repeat in folds}) == 10


def test_workers_change_nothing(tmp_path, monkeypatch):
    def gap(p, n, P, N):
        return abs(p / P - n / N)

    monkeypatch.setattr(cross_validation, "WORTH_WORKERS", 0)
    metrics = {"mine": get_metric(gap)}  # it has no digest, so it is computed both times
    assert run(metrics=metrics, workers=2).frame.equals(run(metrics=metrics, workers=1).frame)


@pytest.fixture
def computed(tmp_path, monkeypatch):
    """The (learner, metric) jobs that were really run, from an empty cache."""
    jobs, real = [], cross_validation.run_repeats
    monkeypatch.setenv("DISTBIAS_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(
        cross_validation, "run_repeats", lambda *task: jobs.extend(task[-1] * len(task[2])) or real(*task)
    )
    return jobs


def test_only_what_changed_is_recomputed(computed, tmp_path, monkeypatch):
    def fresh(**change):
        computed.clear()
        run(**change)
        return len(computed) // SMALL.repeats

    def mine(body):
        (tmp_path / "mine.py").write_text(f"def score(p, n, P, N): return {body}")
        return METRICS | named_metrics([f"{tmp_path / 'mine.py'}:score"])

    assert [fresh(), fresh(), fresh(workers=2)] == [6, 0, 0]
    assert fresh(domain=replace(HEART, X=HEART.X.add_prefix("renamed "))) == 0
    assert fresh(learners=LEARNERS | {"rule": RuleLearner(beam_width=2)}) == 2
    assert [fresh(metrics=mine(body)) for body in ("p - n", "p - n")] == [3, 3]
    loaded_once = mine("p - n")
    assert [fresh(metrics=loaded_once), fresh(metrics=loaded_once)] == [3, 0]
    assert fresh(protocol=SMALL._replace(seed=1)) == 6
    edited = HEART.X.copy()
    edited.iloc[0, 0] += 1
    assert fresh(domain=replace(HEART, X=edited)) == 6
    monkeypatch.setattr(cache, "code_digest", lambda *parts: "our code was edited")
    assert fresh() == 6


def test_a_modules_digest_follows_the_parts_that_it_leans_on_and_no_others(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "PACKAGE", tmp_path)
    sources = {
        "top/asks.py": "from distbias.middle.one import f",
        "top/sibling.py": "",
        "middle/one.py": "def f():\n    import distbias.low",
        "middle/two.py": "",
        "low.py": "",
        "plots/draw.py": "",
        "_bundled/data/build.py": "",
    }
    for name, source in sources.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(source)

    def felt(*parts):
        before = cache.code_digest.__wrapped__(*parts)
        for name, source in sources.items():
            (tmp_path / name).write_text(source + "\n# edited")
            yield from [name] * (cache.code_digest.__wrapped__(*parts) != before)
            (tmp_path / name).write_text(source)

    assert list(felt(str(tmp_path / "top/asks.py"))) == [
        "top/asks.py",
        "middle/one.py",
        "middle/two.py",
        "low.py",
    ]
    assert list(felt()) == list(sources)[:-1]


def test_a_table_is_encoded_once(computed, monkeypatch):
    calls, real = [], Columns.encode
    monkeypatch.setattr(Columns, "encode", lambda *arguments: calls.append(1) or real(*arguments))
    domain = replace(HEART)
    run(domain)
    rule = fit_whole(domain, RuleLearner(), METRICS, 0)[1]["gini"]
    steps = steps_of(domain, RuleLearner(), rule, 0)
    assert steps[:, [0, -1]].T.tolist() == [[rule.P, rule.N], [rule.expression.p, rule.expression.n]]
    assert len(calls) == 1


@dataclass(frozen=True)
class Constant:
    """A learner that the engine has never heard of. It is its own model."""

    answer: bool = True
    encoding: str = "intervals"

    def learn(self, training, metric):
        return self

    def predict(self, packed, rows):
        return np.full(rows, self.answer)

    def traits(self):
        return {"luck": 7}


def test_the_engine_takes_any_learner():
    results = run(learners={"yes": Constant(), "no": Constant(False)})
    assert results.mean("yes").loc["d", "gini"] == pytest.approx(100 * 139 / 303)
    assert results.mean("no").loc["d", "gini"] == pytest.approx(100 * 164 / 303)
    assert results.mean("no", "luck").loc["d", "laplace"] == 7
    assert LearnerClassifier(Constant(False)).fit(HEART.X, HEART.y).score(HEART.X, HEART.y) == 164 / 303


def test_a_damaged_entry_is_recomputed(computed, tmp_path):
    first = run().frame
    entries = sorted((tmp_path / "cache").glob("results/*/*"))
    entries[0].write_bytes(entries[0].read_bytes()[:-5])
    entries[1].write_bytes(b"")
    computed.clear()
    assert run().frame.equals(first)
    assert len(computed) == 2 * SMALL.repeats


def test_too_few_examples():
    with pytest.raises(InputError, match="2 positive and 301 negative"):
        Study(METRICS, lambda: {"d": replace(HEART, y=np.arange(303) < 2)}).run("rule")


def test_looking_scores_up_changes_nothing(monkeypatch):
    def anonymous():  # without digests, so that nothing comes from the cache
        return {name: get_metric(metric.function) for name, metric in METRICS.items()}

    looked_up = run(metrics=anonymous())
    monkeypatch.setattr(tabulated, "MOST_POINTS", 0)
    assert run(metrics=anonymous()).frame.equals(looked_up.frame)


def test_equal_folds_never_test_the_remainders():
    zoo = Domain.of(*load_domain("zoo"))
    for domain, sizes in ((HEART, (13, 16)), (zoo, (0, 9))):
        for fold_of in equal_folds(domain.y, Protocol(0, 2, 10)):
            for fold in range(10):
                assert (domain.y[fold_of == fold].sum(), (~domain.y[fold_of == fold]).sum()) == sizes
    results = cross_validate(
        {"d": zoo}, {"no": Constant(False)}, METRICS, Protocol(0, 2, 10), Workers(1), equal=True
    )
    assert results.frame["accuracy"].tolist() == [100] * 4
    assert run(zoo, {"no": Constant(False)}, protocol=Protocol(0, 2, 10)).frame["accuracy"].max() < 100


def test_the_noise_floor_changes_the_held_back_examples_or_else_the_folds():
    study = Study(METRICS, lambda: {"d": HEART, "e": Domain.of(*load_domain("bupa"))}, SMALL)
    plain, reseeded = (study.vary({"it": learner}) for learner in (study.tree, Reseeded(study.tree)))
    floor = noise_floor(study, "tree", ["d"]).loc["gini"]
    assert floor["disagreement"] == pytest.approx(
        100 * np.mean(plain.predictions["it", "d", "gini"][0] != reseeded.predictions["it", "d", "gini"][0])
    )
    gini = replace(study, metrics=named_metrics(["gini"]))
    both = {"a": study.tree, "b": Reseeded(study.tree)}
    means = np.array(
        [gini.vary(both, seed=seed).frame.groupby("learner")["accuracy"].mean() for seed in range(30)]
    )
    floors = [
        noise_floor(replace(gini, protocol=SMALL._replace(seed=seed)), "tree").iloc[0, 0]
        for seed in range(30)
    ]
    assert np.mean(floors) == pytest.approx(np.abs(np.diff(means)).mean(), rel=0.3)
    assert floor["disagreement"] > 5
    feature = study.learners["feature"]
    assert study.vary({"it": feature}).frame.equals(study.vary({"it": Reseeded(feature)}).frame)
    assert (noise_floor(study, "feature")["disagreement"] > 0).all()

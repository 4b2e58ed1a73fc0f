"""No result is stale, and nothing in the cache is run."""

import io
import pickle
import zlib
from pathlib import Path

import numpy as np
import pytest

from distbias import benchmark
from distbias.evaluation import cache
from distbias.evaluation.workers import Workers
from distbias.paper.distances import areas_at
from distbias.paper.parameters import parse
from distbias.paper.study import Studies
from distbias.pipeline import record

# The constant counts only on the planes of heart's training halves.
METRICS = {
    "on loading": "COST = float(FILE.read_text())\ncost = lambda: COST",
    "on each call": "cost = lambda: np.loadtxt(FILE)",
}
SOURCE = """
import pathlib
import numpy as np
FILE = pathlib.Path(__file__).with_name("cost.txt")
{}
def score(p, n, P, N):
    return p - np.where((P > 60) & (P < 65), cost(), 1) * n
"""


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("DISTBIAS_CACHE", str(tmp_path / "cache"))


@pytest.mark.parametrize("reads", METRICS)
def test_an_edit_to_a_file_that_a_metric_reads_changes_results_and_record(reads, tmp_path):
    (tmp_path / "mine.py").write_text(SOURCE.format(METRICS[reads]))
    given = {"metrics": f"gini,{tmp_path}/mine.py:score", "domains": "heart", "quick": True, "folds": 10}
    scores, records = [], []
    for cost in ("1", "30", "1"):
        (tmp_path / "cost.txt").write_text(cost)
        inputs = Studies(parse(given))
        scores.append(inputs.study.benchmark("rule").table().loc["heart", "score"])
        records.append(record.describe(inputs))
    assert scores[0] == scores[2] > scores[1] + 3
    assert record.same_origin(records[0], records[2])
    assert record.changes(records[0], records[1]) == ["a file of the metric 'score' has changed"]
    assert len(list(tmp_path.glob("cache/results/*/*"))) == 1  # Gini's


@pytest.mark.parametrize(
    "edited, fits, areas",
    [("metrics/paper.py", True, True), ("geometry/area.py", False, True), ("learners/bits.py", True, None),
     ("paper/learner.py", True, None), ("plots/style.py", False, False), ("paper/ch06_trees.py", False, False)],
)  # fmt: skip
def test_an_edit_to_our_code_recomputes_what_it_touches(edited, fits, areas, tmp_path, monkeypatch):
    study = Studies(parse({"metrics": "gini,laplace", "domains": "heart", "repeats": 1, "folds": 2})).study
    works = {
        "fits": lambda: study.benchmark("rule"),
        "areas": lambda: areas_at(study.metrics, {"R": (75, 25)}),
    }

    def stores_more(work):
        before = len(list(tmp_path.glob("cache/results/*/*")))
        cache.code_digest.cache_clear()
        work()
        return len(list(tmp_path.glob("cache/results/*/*"))) > before

    assert list(map(stores_more, works.values())) == [True, True]
    real = Path.read_text
    with monkeypatch.context() as patch:
        patch.setattr(
            Path,
            "read_text",
            lambda path, *_, **__: real(path, "utf-8") + ("#" if path.match(edited) else ""),
        )
        found = {name: stores_more(work) for name, work in works.items()}
    cache.code_digest.cache_clear()
    assert found["fits"] == fits
    assert areas in (None, found["areas"])


class Touch:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def test_what_is_not_the_entrys_own_arrays_is_recomputed_and_never_run(tmp_path):
    entry, other = cache.entry([], "one"), cache.entry([], "another")
    cache.store(other, {"value": np.arange(3)})
    pickled, in_an_array = pickle.dumps(Touch(tmp_path / "ran")), io.BytesIO()
    np.save(in_an_array, np.array([Touch(tmp_path / "ran")]))
    entry.path.parent.mkdir(exist_ok=True)
    for content in (
        pickled,
        zlib.compress(pickled),
        zlib.compress(in_an_array.getvalue()),
        other.path.read_bytes(),
    ):
        entry.path.write_bytes(content)
        assert cache.remember(entry, lambda: {"value": np.ones(2)})["value"].tolist() == [1, 1]
        assert cache.load(entry)["value"].tolist() == [1, 1]
    assert not (tmp_path / "ran").exists()


def test_a_chapter_does_without_workers_only_while_the_cores_are_crowded(tmp_path, monkeypatch):
    asked = []
    original = Workers.map

    def noted(workers, *arguments, **options):
        asked.append(workers.processes)
        return original(workers._replace(processes=1), *arguments, **options)

    monkeypatch.setattr(Workers, "map", noted)
    monkeypatch.setenv("DISTBIAS_CACHE", str(tmp_path))
    monkeypatch.setenv(cache.CROWDED, str(tmp_path / "crowded"))
    benchmark(["gini"], ["heart"], repeats=1, workers=2, seed=0)
    (tmp_path / "crowded").touch()
    benchmark(["gini"], ["heart"], repeats=1, workers=2, seed=1)
    assert asked == [2, 1]

"""Run RuleKit on the test data, and write what chapter 10 reads to data/rulekit.json. `make rulekit` runs this."""

import json
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from scipy.spatial.distance import pdist
from timing import output_of, peer

import distbias as db
from distbias.evaluation.folds import stratified_folds
from distbias.files import DATA
from distbias.geometry.kendall import dense_ranks
from distbias.metrics.sides import for_positives
from distbias.paper.parameters import Parameters
from distbias.paper.study import Studies, Study

# RuleKit's measures, and the metric that each must order points like. Its names mislead: its Klosgen is WRAcc.
MEASURES = {
    "Accuracy": "accuracy",
    "C2": "c2",
    "CFoil": "foil_gain",
    "Correlation": "gini",
    "FMeasure": "f_measure(beta=2)",
    "GeoRSS": "g_mean",
    "InformationGain": "information_gain",
    "Kappa": "kappa",
    "Laplace": "laplace",
    "Lift": "lift",
    "MEstimate": "m_estimate(m=2)",
    "Q2": "q2",
    "RelativeRisk": "relative_risk",
    "SBayesian": "s_bayesian",
    "WeightedRelativeAccuracy": "wracc",
    "MutualSupport": "f_measure",
    "C1": "c1",
    "GMeasure": "g_measure",
    "YAILS": "yails",
}
PLANES = [(40.0, 40.0), (15.0, 85.0), (30.0, 11.0)]
REPEATS = 2  # as the rule lists have


def ask(*arguments: object) -> dict[str, Any]:
    script = Path(__file__).with_name("peer_rulekit_study.py")
    return json.loads(output_of(peer("rulekit"), script, *arguments))


def points() -> np.ndarray:
    """Rows of p, n, P and N: every whole point that is better than chance, since RuleKit takes no other."""
    rows = []
    for P, N in PLANES:
        rows += [(p, n, P, N) for p in range(int(P) + 1) for n in range(int(N) + 1) if p * N > n * P]
    return np.array(rows)


def ordered_alike(theirs: np.ndarray, ours: str, at: np.ndarray) -> bool:
    if not np.isfinite(theirs).all():
        return False
    for P, N in PLANES:
        here = (at[:, 2:] == (P, N)).all(axis=1)
        scores = for_positives(db.get_metric(ours), P, N)(at[here, 0], at[here, 1])
        if not np.array_equal(dense_ranks(scores.round(11)), dense_ranks(theirs[here].round(11))):
            return False
    return True


def write_tables(study: Study, folder: Path) -> None:
    for name, domain in study.domains.items():
        table = domain.X.set_axis([f"x{j}" for j in range(domain.X.shape[1])], axis=1).reset_index(drop=True)
        for repeat, fold in enumerate(stratified_folds(domain.y, domain.groups, 2, 0, REPEATS)):
            table.assign(y=domain.y, fold=fold).to_parquet(folder / f"{name} {repeat}.parquet")


def summary(name: str, models: list[dict[str, Any]]) -> dict[str, Any]:
    """Of one table: each pair's disagreement in percent."""
    repeats = [[each[f"{name} {repeat}"] for repeat in range(REPEATS)] for each in models]
    found = {}
    for kind in ("vote", "rarer"):
        predictions = [np.concatenate([fit[kind] for fit in fits]) for fits in repeats]
        found[kind] = (100 * pdist(predictions, "hamming")).round(1).tolist()
    return found


def main(folder: Path) -> None:
    study = Studies(Parameters()).test
    at = points()
    np.save(folder / "points.npy", at)
    answer = ask("values", folder / "points.npy")
    for measure, metric in MEASURES.items():
        if not ordered_alike(np.array(answer["scores"][measure]), metric, at):
            raise RuntimeError(f"RuleKit's {measure} does not order points as {metric} does.")
    write_tables(study, folder)
    models = Parallel(2, prefer="threads")(delayed(ask)("fit", folder, measure) for measure in MEASURES)
    result = {
        "versions": answer["versions"] | {"distbias": db.__version__},
        "measures": MEASURES,
        "tables": {
            name: {"totals": each.totals} | summary(name, models) for name, each in study.domains.items()
        },
    }
    (DATA / "rulekit.json").write_text(json.dumps(result, separators=(",", ":")) + "\n", "utf-8")


with tempfile.TemporaryDirectory() as scratch:
    main(Path(scratch))

"""Everything that the verdicts are drawn from, for the paper's own metrics and domains."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from distbias.data import printed
from distbias.data.domains import PAPER_DOMAINS
from distbias.engine.study import Study
from distbias.experiments.accuracy import printed_rows
from distbias.experiments.distances import Areas, by_region, skew, three_points
from distbias.experiments.noise import noise_floor
from distbias.experiments.skewed import skew_effects
from distbias.experiments.surfaces import surface
from distbias.experiments.thesis import outcomes
from distbias.geometry.isometrics import contour
from distbias.metrics import CATALOGUE, PAPER


class NotTestable(Exception):
    """The run leaves out something that a claim needs. The message says what."""


@dataclass
class Evidence:
    """Frames name metrics as the paper's columns do, so χ² stands in for Gini in a run without Gini."""

    ran: set[str]  # the paper's metrics that the run has, under their own names
    areas: Areas
    surfaces: dict[str, np.ndarray]  # scores on the grid of the plane P = N = 100, indexed [p, n]
    laplace_contour: np.ndarray | None  # through R2, at p = 0, 1, ..., 100
    skew: pd.DataFrame
    regions: pd.DataFrame  # pairs by regions: the mean of equation 9
    accuracy: dict[str, pd.DataFrame]  # for each learner: domains by metrics
    sd: pd.DataFrame
    region: pd.Series
    share: pd.Series
    disagreement: pd.DataFrame
    twins: pd.DataFrame
    resamples: int
    seed: int
    rates: pd.DataFrame = field(
        default_factory=pd.DataFrame
    )  # domains by pairs: how often two rules disagree
    floor: float = np.nan  # how often a rule disagrees with itself under another seed
    skewed: pd.DataFrame = field(default_factory=pd.DataFrame)  # rules and trees on subsampled domains

    def needs_metrics(self, *names: str) -> None:
        if lacking := [name for name in names or printed.METRICS if name not in self.surfaces]:
            raise NotTestable(f"the run lacks {', '.join(CATALOGUE[name].label for name in lacking)}")

    def needs_table2(self) -> None:
        self.needs_metrics()
        if lacking := [name for name in PAPER_DOMAINS if name not in self.share]:
            raise NotTestable(f"the run lacks {len(lacking)} of the {len(PAPER_DOMAINS)} bundled domains")


def gather(study: Study, resamples: int) -> Evidence:
    metrics = {name: metric for name, metric in study.metrics.items() if name in PAPER}
    columns = {printed.column(name): metric for name, metric in reversed(metrics.items())}
    columns = {name: columns[name] for name in printed.METRICS if name in columns}
    in_print = printed_rows().index
    domains = {name: domain for name, domain in study.domains.items() if name in in_print}
    grid, empty = np.arange(101.0), pd.DataFrame()
    evidence = Evidence(
        ran=set(metrics),
        areas=three_points(columns | metrics),
        surfaces={name: surface(metric) for name, metric in (columns | metrics).items()},
        laplace_contour=contour("laplace", grid, printed.POINTS["R2"]) if "laplace" in metrics else None,
        skew=skew(columns, [1, 20]) if len(columns) > 1 else empty,
        regions=by_region(columns) if len(columns) > 1 else empty,
        accuracy={}, sd=empty, region=pd.Series(), share=pd.Series(), disagreement=empty, twins=empty,
        resamples=resamples, seed=study.protocol.seed,
    )  # fmt: skip
    if domains and len(columns) > 1:
        six, four = (replace(study, metrics=chosen, load=lambda: domains) for chosen in (metrics, columns))
        results = four.run(*study.learners)
        evidence.accuracy = {learner: results.mean(learner) for learner in study.learners}
        unpruned = four.vary({"tree": replace(study.tree, pruning=None)})
        evidence.accuracy["unpruned tree"] = unpruned.mean("tree")
        evidence.sd, evidence.share = results.sd("rule"), four.shares
        evidence.region = results.mean("rule", "region").mean(axis=1)
        evidence.disagreement, evidence.rates = outcomes(results, "rule")["disagreement"]
        evidence.floor = noise_floor(four, "rule")["disagreement"].mean()
        evidence.skewed = skew_effects(four)
        evidence.twins = six.twins(six.run("rule"))
    return evidence

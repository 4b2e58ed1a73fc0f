"""What a benchmark found, and all that is read from it."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from distbias.errors import InputError, unknown
from distbias.evaluation.plan import Key, Plan
from distbias.evaluation.ranks import Ranks, comparable, ranks
from distbias.evaluation.scores import IN_PERCENT, SCORES, predictions_in
from distbias.learners.base import Reseeded
from distbias.stats.pairs import pair_index, pair_means
from distbias.stats.ranks import mean_ranks

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Benchmark:
    """What `benchmark` returns.

    Each method takes the name of a learner, which may be left out if there is only one. `score` is a column of
    `scores`. A higher one is better, but for ``"size"``. Wherever the metrics stand, the baselines follow them.
    """

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.runs = plan.run()
        self._noise: dict[Any, pd.DataFrame] = {}

    def __repr__(self) -> str:
        tables = pd.concat({name: self.table(name).T for name in self.plan.learners})
        complete = tables.dropna(how="all").dropna(axis=1).columns
        means = pd.DataFrame({name: self.table(name).loc[complete].mean() for name in self.plan.learners})
        which = (
            "the data sets" if len(complete) == len(self.plan.domains) else "the data sets without a failure"
        )
        return "\n".join([f"Mean accuracy (%) over {which}:", str(means.round(1)), *self.failures])

    @cached_property
    def scores(self) -> pd.DataFrame:
        """A row for each `learner`, `domain`, `metric` and `repeat`.

        `accuracy` and `balanced_accuracy` are in percent, and `f1` is from 0 to 1. These three are over all of a
        repeat's predictions. `roc_auc` compares examples within a fold only, and `average_precision` is the mean
        over the folds that have a positive. The positive class is the later of the two. `size` is a rule's literals,
        a list's rules, or the leaves of a tree or a forest, on average. A score is NaN if a classifier cannot give it.
        """
        rows = []
        for learner, (domain, fold_of) in product(self.plan.learners, self.plan.folds.items()):
            for key, repeat in product(self._keys(learner, domain), range(len(fold_of))):
                values = [self.runs[key][score][repeat].mean() for score in self._scores]
                rows.append((learner, domain, key.metric, repeat, *values))
        return pd.DataFrame(rows, columns=[*Key._fields, "repeat", *self._scores])

    @property
    def failures(self) -> list[str]:
        """For each classifier that failed on a data set, a sentence with its error."""
        found = []
        for key, run in self.runs.items():
            if "failure" in run:
                who = f"baseline {key.metric!r}"
                if key.learner is not None:
                    who = f"learner {key.learner!r} with {key.metric!r}"
                found.append(f"The {who} failed on {key.domain!r}: {run['failure']}")
        return found

    def table(self, learner: Any = None, score: str = "accuracy") -> pd.DataFrame:
        """Data sets by metrics: the mean score over the repeats."""
        return self._by_repeat(self._learner(learner), score).groupby(level=0, sort=False).mean()

    def _by_repeat(self, learner: Any, score: str) -> pd.DataFrame:
        """A row for each data set and repeat, and a column for each metric."""
        blocks = []
        for domain, fold_of in self.plan.folds.items():
            runs = [self.runs[key] for key in self._keys(learner, domain)]
            if score in ("packed", "failure") or not all(score in run for run in runs):
                raise unknown("score", score, self._scores)
            # A trait has a value for each fold.
            blocks.append(np.transpose([run[score].reshape(len(fold_of), -1).mean(axis=1) for run in runs]))
        domains = pd.Index(self.plan.domains, name="domain").repeat([len(block) for block in blocks])
        return pd.DataFrame(np.concatenate(blocks), domains, pd.Index(self._columns, name="metric"))

    def predictions(self, learner: Any, domain: str) -> np.ndarray:
        """Metrics by repeats by rows: whether each row, when it was left out, was given the later class.

        If a classifier failed on this data set, the array is masked there.
        """
        learner = self._learner(learner)
        if domain not in self.plan.domains:
            raise unknown("data set", domain, self.plan.domains)
        each = [self._predicted(key) for key in self._keys(learner, domain)]
        return np.ma.stack(each) if any(map(np.ma.is_masked, each)) else np.stack(each)

    def _predicted(self, key: Key) -> np.ndarray:
        shape = self.plan.folds[key.domain].shape
        if "failure" in self.runs[key]:
            return np.ma.masked_all(shape, bool)
        return predictions_in(self.runs[key], shape[1])

    def disagreement(self, learner: Any = None) -> pd.DataFrame:
        """For each pair of metrics: the percentage of examples that their models classify differently.

        Beside it is the `noise_floor`: how far the two disagree with themselves. Both are means over the data sets.
        """
        floor = pair_means(self.noise_floor(learner)["disagreement"])
        return pd.DataFrame(
            {"disagreement": self.disagreement_by_domain(learner).mean(), "noise_floor": floor}
        )

    def disagreement_by_domain(self, learner: Any = None) -> pd.DataFrame:
        """Data sets by pairs of metrics, in percent."""
        self._needs_two_metrics()
        rates = []
        for domain, fold_of in self.plan.folds.items():
            tested = self.predictions(learner, domain)[:, fold_of >= 0]
            packed = np.packbits(np.ma.filled(tested, False), axis=1)
            differing = [
                np.bitwise_count(packed[i] ^ packed[i + 1 :]).sum(axis=1) for i in range(len(packed))
            ]
            failed = np.ma.getmaskarray(tested[:, 0])
            either = np.logical_or.outer(failed, failed)[np.triu_indices(len(failed), 1)]
            rates.append(np.where(either, np.nan, 100 * (np.concatenate(differing) / tested.shape[1])))
        return pd.DataFrame(rates, pd.Index(self.plan.domains, name="domain"), pair_index(self._columns))

    def noise_floor(self, learner: Any = None, domains: Iterable[str] | None = None) -> pd.DataFrame:
        """For each metric against itself under another seed, on all of the data sets or on some.

        `accuracy difference` is the expected gap between two mean accuracies, in points, and `disagreement` is in
        percent. The first call runs a fifth of the repeats again: with another seed for the learner or, if it draws
        nothing at random or is not one of our estimators, on other folds.
        """
        noise = self.noise(learner).loc[list(self.plan.domains if domains is None else domains)]
        # One other seed gives one noisy draw of the mean lead. Its many independent parts give the expected size.
        gaps = np.sqrt(2 / np.pi * noise["variance"].mean() / noise["variance"].count().clip(lower=1))
        return pd.DataFrame({"accuracy difference": gaps, "disagreement": noise["disagreement"].mean()})

    def noise(self, learner: Any = None) -> pd.DataFrame:
        """Data sets by (measure, metric): the variance of a mean lead over itself, and the disagreement with itself."""
        learner = self._learner(learner)
        if learner not in self._noise:
            second = self.again(learner, share=1 / 5)
            rows = []
            for domain in self.plan.domains:
                measures = [self._against(second, Key(learner, domain, name)) for name in self.plan.metrics]
                for name in self.plan.baselines:
                    measures.append(self._against(self._baselines_again, Key(None, domain, name)))
                rows.append(np.ravel(measures, order="F"))
            columns = pd.MultiIndex.from_product([["variance", "disagreement"], self._columns])
            self._noise[learner] = pd.DataFrame(rows, list(self.plan.domains), columns)
        return self._noise[learner]

    def _against(self, second: "Benchmark", key: Key) -> tuple[float, float]:
        if "failure" in self.runs[key] or "failure" in second.runs[key]:
            return np.nan, np.nan
        fold_of = self.plan.folds[key.domain]
        few = len(second.plan.folds[key.domain])
        leads = self.runs[key]["accuracy"][:few] - second.runs[key]["accuracy"]
        differ = self._predicted(key)[:few] != second._predicted(key)
        return np.square(leads).mean() / len(fold_of), 100 * differ[fold_of[:few] >= 0].mean()

    @cached_property
    def _baselines_again(self) -> "Benchmark":
        return Benchmark(replace(self.plan, learners={}).shortened(1 / 5).on_other_folds())

    def again(self, learner: Any, share: float = 1.0) -> "Benchmark":
        """A share of the repeats, with another seed for the learner; or, if it has no use for one, on other folds."""
        original = self.plan.learners[learner]
        plan = replace(self.plan, learners={learner: original}, baselines={}).shortened(share)
        if original.core.is_random:
            return Benchmark(replace(plan, learners={learner: Reseeded(original)}))
        return Benchmark(plan.on_other_folds())

    def ranks(
        self, learner: Any = None, score: str = "accuracy", *, control: Any = None, alpha: float = 0.05
    ) -> Ranks:
        """The tests across data sets: `distbias.ranks` of the `table`."""
        self._needs_two_metrics()
        table = self._scored(learner, score)
        return ranks(table, control=control, alpha=alpha, higher_is_better=score != "size")

    def plot_ranks(
        self,
        learner: Any = None,
        score: str = "accuracy",
        *,
        control: Any = None,
        alpha: float = 0.05,
        ax: "Axes | None" = None,
    ) -> "Axes":
        """The critical-difference plot of those tests."""
        return self.ranks(learner, score, control=control, alpha=alpha).plot(ax)

    def to_latex(self, learner: Any = None, score: str = "accuracy", *, digits: int | None = None) -> str:
        """Data sets by metrics, with the best of each row in bold, and then the means and the mean ranks.

        Those two leave out a data set that lacks a score. The table fits an article's width, and needs the packages
        booktabs and longtable.
        """
        from distbias.plots.tables import benchmark_latex

        if digits is None:
            digits = 1 if score in (*IN_PERCENT, "size") else 3
        table = self._scored(learner, score)
        complete = comparable(table)
        ranked = mean_ranks(-complete if score == "size" else complete)
        return benchmark_latex(table, complete.mean(), ranked, digits, lowest=score == "size")

    def _scored(self, learner: Any, score: str) -> pd.DataFrame:
        table = self.table(learner, score)
        if table.isna().all(axis=None):
            reason = self.failures or [
                "Either no fold holds both classes, or the classifiers cannot give it."
            ]
            raise InputError(f"No data set has a {score}. {reason[0]}")
        return table

    @property
    def _columns(self) -> list[str]:
        return [*self.plan.metrics, *self.plan.baselines]

    def _keys(self, learner: Any, domain: str) -> list[Key]:
        metrics = [Key(learner, domain, name) for name in self.plan.metrics]
        return metrics + [Key(None, domain, name) for name in self.plan.baselines]

    @cached_property
    def _scores(self) -> list[str]:
        """A stored result may lack some."""
        return [score for score in SCORES if all(score in run for run in self.runs.values())]

    def _learner(self, name: Any) -> Any:
        if name is None and len(self.plan.learners) == 1:
            return next(iter(self.plan.learners))
        if name is None:
            raise InputError(f"Name a learner: {', '.join(map(str, self.plan.learners))}.")
        if name not in self.plan.learners:
            raise unknown("learner", name, self.plan.learners)
        return name

    def _needs_two_metrics(self) -> None:
        if len(self._columns) < 2:
            raise InputError("This compares metrics, and the benchmark has only one.")

"""From parameters to the metrics, data and learners that they name."""

from collections.abc import Callable
from dataclasses import fields, replace
from functools import cached_property, partial
from typing import Any

from distbias.data.domains import CONFIRMATION_DOMAINS, DOMAINS, load_domain
from distbias.data.tables import Table
from distbias.engine.cache import digest_of, file_digest
from distbias.engine.cross_validation import Domain, Protocol
from distbias.engine.study import Study
from distbias.engine.workers import Workers
from distbias.errors import InputError, unknown
from distbias.files import DATA
from distbias.geometry.plane import check_point
from distbias.learners.rule import PaperRuleLearner, RuleLearner
from distbias.learners.tree import TreeLearner
from distbias.metrics import from_files, named_metrics
from distbias.pipeline.leaks import load_for_testing
from distbias.pipeline.parameters import Parameters


class Inputs:
    """Checks at once all that needs no data. The data is read on first use, once for all who share a `shelf`."""

    def __init__(
        self,
        parameters: Parameters,
        shelf: dict[str, Any] | None = None,
        rule: type[RuleLearner] = PaperRuleLearner,
    ) -> None:
        self.parameters = given = parameters
        self._shelf = {} if shelf is None else shelf
        check_point(given.point, given.totals)
        self._check_names()
        self._all_metrics = named_metrics([*given.metrics, *given.further_metrics])
        self._with_unseen = named_metrics([*given.metrics, *given.further_metrics, *given.unseen_metrics])

        def learner(kind: type) -> Any:
            return kind(**{field.name: getattr(given, field.name) for field in fields(kind)})

        self.study = Study(
            dict(list(self._all_metrics.items())[: len(named_metrics(given.metrics))]),
            self._domains,
            Protocol(given.seed, given.repeats, given.folds),
            learner(rule),
            learner(TreeLearner),
            Workers(given.workers, given.scheduler),
        )
        if len(self.study.distinct) < 2:
            raise InputError(
                f"A run compares metrics, so it needs two that order expressions differently, and it has: "
                f"{', '.join(given.metrics) or 'none'}. Add one, such as gini or laplace."
            )

    def _check_names(self) -> None:
        given, tables = self.parameters, [table.name for table in self.parameters.tables]
        known = [*DOMAINS, "credit", *tables, *CONFIRMATION_DOMAINS]
        for name in [*given.domains, *given.new_domains, given.example]:
            if name not in [*known, "star-cluster"]:
                raise unknown("domain", name, known)
        for name in set(given.confirmation_tables) - set(CONFIRMATION_DOMAINS):
            raise unknown("confirmation table", name, CONFIRMATION_DOMAINS)
        for name in tables:
            if tables.count(name) > 1 or name in DOMAINS:
                raise InputError(
                    f"Two domains are called {name!r}. Rename the file, or give the table a `name`."
                )
        if not (given.domains or tables or given.credit):
            raise InputError("The run has no data. Name some domains, or add a table: -p tables FILE:TARGET.")

    def _read(self, source: object, read: Callable[[], Any]) -> Any:
        if repr(source) not in self._shelf:
            self._shelf[repr(source)] = read()
        return self._shelf[repr(source)]

    @cached_property
    def tables(self) -> dict[str, Table]:
        return {
            spec.name: self._read(spec, partial(load_for_testing, spec)) for spec in self.parameters.tables
        }

    def domain(self, name: str) -> Domain:
        if spec := next((spec for spec in self.parameters.tables if spec.name == name), None):
            table = self.tables[name]
            return self._read(
                (name, spec),
                lambda: Domain(
                    table.X,
                    table.y.to_numpy(bool),
                    (table.negative, table.positive),
                    table.groups,
                    mark_gaps=True,
                ),
            )
        return self._read(
            (name, self.parameters.credit), lambda: Domain.of(*load_domain(name, self.parameters.credit))
        )

    def _domains(self) -> dict[str, Domain]:
        names = [*self.parameters.domains, *["credit"] * bool(self.parameters.credit), *self.tables]
        return {name: self.domain(name) for name in dict.fromkeys(names)}

    @cached_property
    def samples(self) -> dict[str, Study]:
        """Chapter 8's studies, with the further metrics: on the run's domains, and on the new ones."""
        first = replace(self.study, metrics=self._all_metrics, load=lambda: self.study.domains)
        new = [name for name in self.parameters.new_domains if name not in self.study.domains]
        second = replace(first, load=lambda: {name: self.domain(name) for name in new})
        return {"first": first, "confirmation": second} if new else {"first": first}

    @cached_property
    def narrow_samples(self) -> dict[str, Study]:
        """The same samples, without the further metrics."""
        return {name: replace(study, metrics=self.study.metrics) for name, study in self.samples.items()}

    @cached_property
    def development(self) -> Study:
        """Both of those samples as one: all that was seen before chapter 10's test."""
        return replace(
            self.samples["first"],
            load=lambda: {
                name: each for study in self.samples.values() for name, each in study.domains.items()
            },
        )

    @cached_property
    def confirmation(self) -> Study:
        """Chapter 10's study: the unseen metrics too, on the confirmation tables that suit the folds."""

        def load() -> dict[str, Domain]:
            domains = {name: Domain.of(*load_domain(name)) for name in self.parameters.confirmation_tables}
            return {name: each for name, each in domains.items() if max(each.totals) >= self.parameters.folds}

        return replace(self.study, metrics=self._with_unseen, load=load).with_repeats_over(10)

    @property
    def unseen(self) -> list[str]:
        """Those of that study's distinct metrics that the development did not have."""
        return list(self.confirmation.distinct)[len(self.samples["first"].distinct) :]

    def digests(self) -> dict[str, dict[str, str]]:
        """Of all the data and of the user's metrics. This reads the data, and so checks it."""
        domains = {self.parameters.example: self.domain(self.parameters.example)}
        for study in self.samples.values():
            domains |= study.domains
        own = from_files(self._with_unseen | self._all_metrics)
        return {
            "data": {name: domain.digest for name, domain in domains.items()},
            # By their bytes: most runs never read these.
            "confirmation": {
                name: file_digest(DATA / "tables" / f"{name}.csv")
                for name in self.parameters.confirmation_tables
            },
            # A label changes no result, but it is printed in rules.
            "labels": {
                name: digest_of([list(table.X), table.negative, table.positive])
                for name, table in self.tables.items()
            },
            "metrics": {name: metric.source_digest for name, metric in own.items()},
            "metric_inputs": {name: metric.inputs_digest for name, metric in own.items()},
        }

"""From parameters to the metrics and data that they name."""

from collections.abc import Callable, Iterable
from functools import cached_property, partial
from typing import Any

from distbias.data.domain import Domain, as_domain
from distbias.data.domains import (
    BUNDLED,
    DEVELOPMENT_DOMAINS,
    DOMAINS,
    FRESH_DOMAINS,
    PAPER_DOMAINS,
    load_domain,
)
from distbias.digests import digest_of, file_digest
from distbias.errors import InputError, unknown
from distbias.evaluation.folds import check_size
from distbias.files import DATA
from distbias.geometry.kendall import rivals
from distbias.geometry.plane import check_point
from distbias.metrics import from_files, named_metrics
from distbias.options import TableSpec
from distbias.paper.parameters import Parameters
from distbias.tables import Table


class Inputs:
    """Checks at once all that needs no data. The data is read on first use, once for all who share a `shelf`."""

    def __init__(self, parameters: Parameters, shelf: dict[str, Any] | None = None) -> None:
        self.parameters = parameters
        self._shelf = {} if shelf is None else shelf
        check_point(parameters.point, parameters.totals)
        self._check_names()
        wide = [*parameters.metrics, *parameters.further_metrics]
        self.wide_metrics = named_metrics(wide)
        familiar = [*wide, *parameters.unseen_metrics]
        self.widest_metrics = named_metrics([*familiar, *parameters.held_out_metrics])
        self.held_out = list(self.widest_metrics)[len(named_metrics(familiar)) :]
        # Under the names that they have among the further metrics, with which a user's function may clash.
        self.metrics = dict(list(self.wide_metrics.items())[: len(named_metrics(parameters.metrics))])
        self.distinct = rivals(self.metrics)

    def _check_names(self) -> None:
        given = self.parameters
        tables = [table.name for table in given.tables]
        known = [*BUNDLED, "credit", *tables]
        for name in [*given.domains, *given.new_domains, given.example]:
            if name not in [*known, "star-cluster"]:
                raise unknown("domain", name, known)
        for name in given.confirmation_tables:
            if name not in DEVELOPMENT_DOMAINS:
                raise unknown("table to develop on", name, DEVELOPMENT_DOMAINS)
        for name in given.fresh_tables:
            if name not in FRESH_DOMAINS:
                raise unknown("fresh table", name, FRESH_DOMAINS)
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
        return {spec.name: self._own(spec)[0] for spec in self.parameters.tables}

    def _own(self, spec: TableSpec) -> tuple[Table, Domain]:
        return self._read(spec, spec.load)

    def domain(self, name: str) -> Domain:
        """As `benchmark` has it, but that the paper's own domains follow the paper."""
        for spec in self.parameters.tables:
            if spec.name == name:
                return self._own(spec)[1]
        if name in BUNDLED and name not in PAPER_DOMAINS:
            return self._read(name, partial(as_domain, name, name))
        credit = self.parameters.credit
        return self._read((name, credit), lambda: Domain.as_paper(*load_domain(name, credit)))

    def _checked(self, names: Iterable[str]) -> dict[str, Domain]:
        domains = {name: self.domain(name) for name in names}
        for name, domain in domains.items():
            check_size(name, domain, self.parameters.folds)
        return domains

    @cached_property
    def domains(self) -> dict[str, Domain]:
        credit = ["credit"] if self.parameters.credit else []
        return self._checked([*self.parameters.domains, *credit, *self.tables])

    @cached_property
    def new_domains(self) -> dict[str, Domain]:
        return self._checked(name for name in self.parameters.new_domains if name not in self.domains)

    def digests(self) -> dict[str, dict[str, str]]:
        """Of all the data and of the user's metrics. This reads the data, and so checks it."""
        example = self.parameters.example
        domains = {example: self.domain(example)} | self.domains | self.new_domains
        own = from_files(self.widest_metrics | self.wide_metrics)
        return {
            "data": {name: domain.digest for name, domain in domains.items()},
            # By their bytes: most runs never read these.
            "confirmation": {
                name: file_digest(DATA / "tables" / f"{name}.csv")
                for name in [*self.parameters.confirmation_tables, *self.parameters.fresh_tables]
            },
            # A label changes no result, but it is printed in rules.
            "labels": {
                name: digest_of([list(table.X), table.negative, table.positive])
                for name, table in self.tables.items()
            },
            "metrics": {name: metric.source_digest for name, metric in own.items()},
            "metric_inputs": {name: metric.inputs_digest for name, metric in own.items()},
        }

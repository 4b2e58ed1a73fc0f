"""`distbias compare`: Salzberg's protocol on one table of the user's."""

import json
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from distbias import folder as output
from distbias.compare.answer import about_metrics, answer
from distbias.compare.choice import Choice, choose
from distbias.compare.findings import Findings, check_learners, giveaways
from distbias.compare.model import ChosenModel, check_room
from distbias.compare.report import FILES, Words, for_the_terminal, report_files
from distbias.digests import code_digest
from distbias.errors import InputError
from distbias.evaluation.cache import versions
from distbias.evaluation.folds import check_size
from distbias.geometry.kendall import equivalents, rivals
from distbias.learners import SETTINGS
from distbias.metrics import from_files, named_metrics
from distbias.metrics.checked import Checked
from distbias.options import Options

RECORD = "compare.json"
FORMAT = 1
UNUSED = {"tables", "output"}
FIXED = {"beam_width", "max_depth", "repeats"}
RECORDED = {"metrics", "tables", "seed", "folds", "alpha"}
LEAK = "Column {!r} alone gives the class away. If it is not known before the class is, leave it out with --drop."


def compare_table(
    table: dict[str, Any],
    given: Mapping[str, Any],
    folder: Path,
    scoring: str = "accuracy",
    learners: Sequence[str] = (),
    save: Path | None = None,
) -> None:
    """Write the report, its data and its record, and print the answer."""
    _check_parameters(given)
    check_learners(learners)
    output.check(folder, [*FILES, RECORD])
    if save:
        check_room(save, [folder, *folder.parents, *(folder / file for file in [*FILES, RECORD])])
    name = Path(table["path"]).name
    options = Options.of({**given, "tables": [table | {"name": name}]})
    metrics = named_metrics(options.metrics)
    distinct = rivals(metrics)
    read, domain = options.tables[0].load()
    check_size(name, domain, options.folds)
    leaks = giveaways(domain)
    warnings = [*read.warnings, *map(LEAK.format, leaks)]
    for warning in warnings:
        print(f"Warning: {warning}", end="\n\n", file=sys.stderr)
    with output.locked(folder):
        found = Findings(options, distinct, domain, scoring, learners, leaks)
        choice = choose(found)
        model = ChosenModel(found, choice)
        words = Words(
            answer=answer(found, choice, save),
            chosen=choice is not None,
            model=model.words,
            metrics=about_metrics(found, equivalents(metrics)),
            warnings=warnings,
            read=read.summary(),
        )
        files = report_files(found, words)
        made = _record(metrics, found, choice) | {"read": words.read.splitlines(), "files": list(files)}
        output.write(folder, files | {RECORD: json.dumps(made, indent=2, ensure_ascii=False) + "\n"})
    if save:
        model.save(save, read)
    print(for_the_terminal(found, words), end="\n\n", flush=True)
    print(*read.facts(), sep="\n", file=sys.stderr)
    if save:
        print(f"Model: {save.resolve()}")
    print(f"Report: {folder.resolve() / 'report.html'}, with its tables and figures beside it")


def _check_parameters(given: Mapping[str, Any]) -> None:
    for parameter in given:
        if parameter in UNUSED:
            raise InputError(
                f"compare reads one table and writes to --output, so it takes no parameter {parameter}."
            )
        if parameter in FIXED:
            raise InputError(
                f"compare tunes beam width and depth, and predicts each example once, so it takes no {parameter}."
            )


def _record(metrics: Mapping[str, Checked], found: Findings, choice: Choice | None) -> dict[str, Any]:
    learners = {name: vars(learner) for name, learner in found.tested.learners.items()}
    parameters = Options.anchored(found.parameters.model_dump(mode="json", include=RECORDED), Path.cwd())
    for key in sorted(SETTINGS.keys() - FIXED):
        used = {learner[key] for learner in learners.values() if key in learner}
        if len(used) == 1:  # otherwise the learners have their own
            parameters[key] = used.pop()
    return {
        "format": FORMAT,
        "scoring": found.scoring,
        "parameters": parameters,
        "learners": learners,
        "choice": choice._asdict() if choice else None,
        "digests": {
            "data": found.domain.digest,
            "metrics": {key: metric.source_digest for key, metric in from_files(metrics).items()},
            "code": code_digest(),
        },
        "versions": versions(),
    }

"""`distbias compare`: Salzberg's protocol on one table of the user's."""

import json
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from distbias.engine.cache import code_digest
from distbias.errors import InputError
from distbias.experiments.one_table import examine, giveaways
from distbias.learners.rule import RuleLearner
from distbias.metrics import from_files
from distbias.pipeline import folder as output
from distbias.pipeline import record
from distbias.pipeline.inputs import Inputs
from distbias.pipeline.parameters import anchored, parse
from distbias.report.compare import FILES, publish

RECORD, FORMAT = "compare.json", 1
UNUSED = {"tables", "domains", "credit", "output"}
FIXED = {"beam_width", "max_depth", "repeats"}
RECORDED = {
    "metrics", "tables", "seed", "folds", "alpha", "max_length", "validation_fraction", "validation", "elimination",
    "uncovered", "encoding", "class_weight", "pruning", "min_leaf", "confidence",
}  # fmt: skip


def compare_table(
    table: dict[str, Any], given: Mapping[str, Any], folder: Path, scoring: str = "accuracy"
) -> str:
    """Write the report, its data and its record. Returns the summary."""
    if clash := sorted(UNUSED & set(given)):
        raise InputError(
            f"compare reads one table and writes to --output, so it takes no parameter {clash[0]}."
        )
    if fixed := sorted(FIXED & set(given)):
        raise InputError(
            f"compare tunes beam width and depth, and predicts each example once, so it takes no {fixed[0]}."
        )
    output.check(folder, [*FILES, RECORD])
    name = Path(table["path"]).name
    parameters = {
        "uncovered": RuleLearner.uncovered,
        **given,
        "domains": [],
        "tables": [table | {"name": name}],
    }
    inputs = Inputs(parse(parameters), rule=RuleLearner)
    study, alpha = inputs.study, inputs.parameters.alpha
    summary, domain = inputs.tables[name].summary(), study.domains[name]
    leaks = [
        f"Column {column!r} alone gives the class away. "
        "If it is not known before the class is, leave it out with --drop."
        for column in giveaways(domain)
    ]
    print("\n".join([summary, *(f"Warning: {leak}" for leak in leaks)]), end="\n\n", file=sys.stderr)
    with output.locked(folder):
        text, files = publish(
            study, examine(study, alpha, scoring), summary, alpha, [*inputs.tables[name].warnings, *leaks]
        )
        settings = anchored(inputs.parameters.settings(), Path.cwd())
        made = {
            "format": FORMAT,
            "scoring": scoring,
            "parameters": {key: value for key, value in settings.items() if key in RECORDED},
            "read": summary.splitlines(),
            "digests": {
                "data": domain.digest,
                "metrics": {key: metric.source_digest for key, metric in from_files(study.metrics).items()},
                "code": code_digest(),
            },
            "versions": record.versions(),
            "files": list(files),
        }
        output.write(folder, files | {RECORD: json.dumps(made, indent=2, ensure_ascii=False) + "\n"})
    return f"{text}\nReport: {folder.resolve() / 'report.html'}, with its tables and figures beside it"

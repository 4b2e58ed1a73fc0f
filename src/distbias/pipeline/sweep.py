"""The chain over a grid of parameters: a folder for each setting, and one table over all of them."""

import re
import sys
import warnings
from dataclasses import dataclass
from itertools import product
from math import prod
from pathlib import Path
from typing import Any

import pandas as pd

from distbias import folder as output
from distbias.digests import digest_of
from distbias.errors import InputError, InputWarning, RunFailure, unknown
from distbias.evaluation.progress import progress
from distbias.options import as_list, read_yaml
from distbias.paper.inputs import Inputs
from distbias.paper.parameters import Parameters, parse
from distbias.pipeline import chain, record

FORMAT = 1
KEYS = ("format", "notebooks", "parameters", "grid")
MOST_SETTINGS = 10_000
# The tables that join the sweep's own, and the columns that it keeps of them.
GATHERED = [
    "table1", "table2", "table3", "feature_accuracy", "feature_correlation", "tree_accuracy", "tree_correlation",
    "significance_accuracy", "thesis", "claims", "choices_contest",
]  # fmt: skip
COLUMNS = [
    "learner", "domain", "metric", "metric_a", "metric_b", "point", "group", "domains", "sample", "outcome",
    "predictor", "claim", "ours", "paper", "verdict", "note", "balanced",
]  # fmt: skip
SUMMARY = ["sweep.csv", "sweep.png", "sweep.pdf", "sweep_summary.csv", "sweep_summary.tex"]


@dataclass
class Setting:
    name: str  # of its folder
    varied: dict[str, str]
    parameters: Parameters
    record: record.Record


def plan(path: Path, scheduler: str = "") -> tuple[list[str], list[Setting]]:
    """Read a sweep file and check every setting, its metrics and data too."""
    content = read_yaml(path)
    for key in content:
        if key not in KEYS:
            raise unknown(f"key in {path.name}:", key, KEYS)
    if str(content.get("format", FORMAT)) != str(FORMAT):
        raise InputError(
            f"{path.name} has format {content['format']}, and this version reads format {FORMAT}."
        )
    fixed = content.get("parameters") or {}
    grid = content.get("grid")
    if not isinstance(fixed, dict) or not isinstance(grid, dict) or not grid:
        raise InputError(
            f"{path.name} needs a `grid` of `name: [values]` lines, and `parameters` must be `name: value` lines."
        )
    both = sorted(set(fixed) & set(grid))
    if both:
        raise InputError(f"{', '.join(both)} is in both `parameters` and `grid`. Keep one.")
    if "output" in fixed | grid:
        raise InputError("A sweep chooses each setting's folder. Give its own with --output.")
    notebooks = chain.choose(_values("notebooks", content.get("notebooks")))
    axes = {name: ["none"] if values == "none" else _values(name, values) for name, values in grid.items()}
    for name, axis in axes.items():
        if not axis:
            raise InputError(f"The grid gives no values for {name}.")
    size = prod(map(len, axes.values()))
    if size > MOST_SETTINGS:
        raise InputError(f"The grid has {size:,} settings, and the limit is {MOST_SETTINGS:,}. Split it.")
    settings: dict[str, Setting] = {}
    shelf: dict[str, Any] = {}
    notices = []
    for values in product(*axes.values()):
        varied = dict(zip(axes, values, strict=True))
        given = fixed | varied | ({"scheduler": scheduler} if scheduler else {})
        try:
            parameters = parse(Parameters.anchored(given, path.resolve().parent))
            inputs = Inputs(parameters, shelf)
            origin = record.describe(inputs)
        except InputError as error:
            lists = [name for name in varied if isinstance(getattr(Parameters(), name, None), list)]
            hint = f" In a grid, one value of {lists[0]} is itself a list: [[a, b], [a, c]]." if lists else ""
            raise InputError(f"In the setting {varied}: {error}{hint}") from error
        as_written = parse(varied).model_dump(mode="json")
        shown = {name: _text(as_written[name]) for name in varied}
        name = _folder_name(shown)
        if name in settings:
            raise InputError(f"The grid gives the setting {name} twice.")
        settings[name] = Setting(name, shown, parameters, origin)
        notices += [f"{table.file}: {each}" for table in inputs.tables.values() for each in table.warnings]
    for notice in dict.fromkeys(notices):
        warnings.warn(notice, InputWarning, stacklevel=2)
    return notebooks, list(settings.values())


def _values(name: str, values: Any) -> list[Any]:
    try:
        return list(as_list(values))
    except ValueError as error:
        raise InputError(f"The values of {name} cannot be read: {error}.") from error


def _text(value: Any) -> str:
    if isinstance(value, dict):  # a table
        return ":".join(
            _text(part) for key, part in value.items() if part not in (None, []) and key != "name"
        )
    if isinstance(value, list):
        return ",".join(map(_text, value)) or "none"
    return str(value).lower() if isinstance(value, bool | None) else str(value)


def _folder_name(varied: dict[str, str]) -> str:
    """It depends on the values alone, so a finished setting is found again when the grid grows."""
    plain = ",".join(f"{name}={value}" for name, value in varied.items())
    safe = re.sub(r"[^\w=,.+-]", "_", plain)
    return (
        safe if safe == plain == plain.lower() and len(safe) <= 80 else f"{safe[:70]}-{digest_of(plain)[:8]}"
    )


def run_sweep(notebooks: list[str], settings: list[Setting], folder: Path) -> None:
    failed = []
    with output.locked(folder), progress("Settings", len(settings)) as bar:
        output.check(folder, SUMMARY)
        for setting in settings:
            if not chain.is_done(folder / setting.name, notebooks, setting.record):
                output.check(folder / setting.name, chain.files_of(notebooks))
        for setting in settings:
            target = folder / setting.name
            try:
                if not chain.is_done(target, notebooks, setting.record):
                    # A folder never mixes runs, so notebooks that an earlier sweep left there are redone too.
                    earlier = (record.in_folder(target) or setting.record)["files"]
                    chain.run_chain(
                        sorted({*notebooks, *earlier}), setting.parameters, setting.record, target, quiet=True
                    )
            except (RunFailure, InputError, OSError) as error:
                failed.append(setting.name)
                bar.write(f"{setting.name}: {error}", file=sys.stderr)
            bar.update()
        _summarise([setting for setting in settings if setting.name not in failed], folder)
    if failed:
        raise RunFailure(
            f"{len(failed)} of {len(settings)} settings failed: {'; '.join(failed)}. The same command tries them again."
        )


def _summarise(settings: list[Setting], folder: Path) -> None:
    from distbias.pipeline.curves import curves, curves_view, plot_sweep
    from distbias.plots.files import figure_files
    from distbias.plots.tables import to_csv, to_latex

    frames = []
    for setting, name in product(settings, GATHERED):
        path = folder / setting.name / "figures" / f"{name}.csv"
        if path.exists():
            table = pd.read_csv(path, dtype=str, keep_default_na=False).rename(columns={"r": "ours"})
            # Table 3 has a column `domains` of its own.
            varied = {
                f"{key}_setting" if key in COLUMNS else key: value for key, value in setting.varied.items()
            }
            keys = pd.DataFrame({"setting": setting.name, **varied, "table": name}, index=table.index)
            frames.append(keys.join(table.filter(COLUMNS)))
    files: dict[str, bytes | str] = {}
    if frames:
        table = pd.concat(frames, ignore_index=True)
        table = table[[*table.columns.difference(COLUMNS, sort=False), *table.filter(COLUMNS)]]
        files["sweep.csv"] = to_csv(table)
        found = curves(table)
        notice = next(filter(None, (setting.parameters.notice for setting in settings)), "")
        if len(found):
            files |= {
                f"sweep.{suffix}": each for suffix, each in figure_files(plot_sweep(found), notice).items()
            }
            files["sweep_summary.csv"] = to_csv(found, notice)
            files["sweep_summary.tex"] = to_latex(curves_view(found), notice=notice)
    output.remove(folder, set(SUMMARY) - set(files))  # they would describe settings that have since failed
    output.write(folder, files)

"""The command line. Each command imports what it needs, so that --help answers at once."""

import argparse
import io
import signal
import sys
import threading
import warnings
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from distbias import __version__
from distbias.errors import InputError, InputWarning, RunFailure, unknown

RUNS = Path("runs")
READER_FLAGS = {
    "sep": "the separator: one character, 'tab' or 'space'",
    "decimal": "the decimal mark: '.' or ','",
    "encoding": "the text encoding, such as cp1250",
    "sheet": "a workbook's sheet, by name or number",
    "missing": "further values that mean missing",
    "nominal": "columns to read as labels",
    "numeric": "columns to read as numbers",
    "drop": "columns to leave out",
    "keep": "columns to keep that look like identifiers, subjects or dates",
    "group": "the column that names each row's subject, whose rows then share a fold",
}
LISTS = {"missing", "nominal", "numeric", "drop", "keep"}  # a second such flag adds to the first


def run(arguments: argparse.Namespace) -> None:
    from distbias.options import read_yaml
    from distbias.paper.inputs import Inputs
    from distbias.paper.parameters import Parameters, parse
    from distbias.pipeline import chain, record

    given: dict[str, Any] = {}
    earlier = None
    names = arguments.notebooks
    file = arguments.file
    if file:
        given = read_yaml(file)
        if "digests" in given:
            if arguments.quick:
                raise InputError(
                    "A record fixes every parameter, so --quick cannot shrink it. Use one or the other."
                )
            earlier = record.read(file)
            given = earlier["parameters"]
            names = names or list(earlier["files"])
        given = Parameters.anchored(given, file.resolve().parent)
    given |= dict(arguments.parameter)
    if arguments.quick:
        given["quick"] = True
    if arguments.scheduler:
        given["scheduler"] = arguments.scheduler
    named_output = given.pop("output", None)
    notebooks = chain.choose(names)
    parameters = parse(given)
    inputs = Inputs(parameters)
    origin = record.describe(inputs)
    _check_cluster(parameters.scheduler)
    for name, table in inputs.tables.items():
        print(f"{name}: {table.summary()}", file=sys.stderr)
        words = f"{name} {table.summary()}"
        if not words.isascii():
            from distbias.plots.style import undrawable

            problem = undrawable(words)
            if problem:
                print(f"Warning: {problem}", file=sys.stderr)
    for change in record.changes(earlier, origin) if earlier else []:
        print(f"Warning: since that record was made, {change}.", file=sys.stderr)
    default = RUNS / f"{'quick' if parameters.quick else 'run'}-{record.tag(origin)}"
    folder = Path(arguments.output or named_output or default)
    print(f"Writing to {folder.resolve()}", file=sys.stderr)
    chain.run_chain(notebooks, parameters, origin, folder)
    print(f"Wrote notebooks/ and figures/ in {folder.resolve()}. {parameters.notice}".strip())


def sweep(arguments: argparse.Namespace) -> None:
    from distbias.pipeline.chain import is_done
    from distbias.pipeline.sweep import plan, run_sweep

    notebooks, settings = plan(arguments.file, arguments.scheduler or "")
    folder = arguments.output or RUNS / arguments.file.stem
    if arguments.dry_run:
        print(f"{len(settings)} settings of {', '.join(notebooks)}, into {folder.resolve()}:")
        for setting in settings:
            done = is_done(folder / setting.name, notebooks, setting.record)
            print(f"  {'done  ' if done else 'to run'}  {setting.name}")
        return
    for scheduler in {setting.parameters.scheduler for setting in settings}:
        _check_cluster(scheduler)
    print(f"Writing to {folder.resolve()}", file=sys.stderr)
    run_sweep(notebooks, settings, folder)
    print(f"Wrote {len(settings)} settings to {folder.resolve()}")


def _check_cluster(scheduler: str) -> None:
    from distbias.evaluation.workers import Workers

    if scheduler:
        Workers(scheduler=scheduler).connect().close()


def compare(arguments: argparse.Namespace) -> None:
    from distbias.compare.command import compare_table
    from distbias.digests import digest_of
    from distbias.options import as_list

    flags = {name: getattr(arguments, name) for name in [*READER_FLAGS, "header"]}
    options = {name: value for name, value in flags.items() if value is not None}
    for name in LISTS & options.keys():
        options[name] = ",".join(options[name])
    table = options | {
        "path": str(arguments.table),
        "target": arguments.target,
        "positive": arguments.positive,
    }
    given = dict(arguments.parameter)
    if arguments.metrics:
        given["metrics"] = arguments.metrics
    origin = [table, given]
    if arguments.scoring != "accuracy":
        origin.append(arguments.scoring)
    if arguments.learners:
        origin.append(arguments.learners)
    default = RUNS / f"compare-{arguments.table.stem}-{digest_of(origin)[:8]}"
    folder = arguments.output or default
    compare_table(table, given, folder, arguments.scoring, as_list(arguments.learners), arguments.save)


def assignment(arguments: argparse.Namespace) -> None:
    print(_for_teachers().write_course(arguments.folder, arguments.seed, separate=arguments.separate))


def grade(arguments: argparse.Namespace) -> None:
    options = {name: getattr(arguments, name) for name in ("sheet", "column", "lab", "reveal", "unconfined")}
    print(_for_teachers().grade(arguments.course, arguments.submissions, **options))


def _for_teachers() -> Any:
    from distbias import classroom

    if not find_spec("distbias.classroom.course"):
        raise InputError("This is the students' copy of distbias, which cannot write or grade a course.")
    return classroom


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="distbias", description="An executable replication of Vilalta and Oblinger (2000)."
    )
    top.add_argument("--version", action="version", version=__version__)
    commands = top.add_subparsers(required=True, metavar="COMMAND")

    def command(action: Any, text: str) -> argparse.ArgumentParser:
        sub = commands.add_parser(action.__name__, help=text, description=text, allow_abbrev=False)
        sub.set_defaults(action=action, parser=sub)
        if action in (run, sweep, compare):
            sub.add_argument(
                "--output", type=Path, metavar="DIR", help="where to write (default: under runs/)"
            )
        if action in (run, sweep):
            sub.add_argument("--scheduler", metavar="ADDRESS", help="do the work on this Dask cluster")
        if action in (run, compare):
            sub.add_argument(
                "-p", "--parameter", nargs=2, action="append", default=[], metavar=("NAME", "VALUE"),
                help="set a parameter",
            )  # fmt: skip
        return sub

    sub = command(run, "Run the notebooks, and write them with their figures and tables.")
    sub.add_argument(
        "notebooks", nargs="*", metavar="NOTEBOOK", help="such as 04 or 04_single_rule (default: all)"
    )
    sub.add_argument("--quick", action="store_true", help="a small version, not the paper's protocol")
    sub.add_argument(
        "-f", "--file", type=Path, metavar="PARAMS.yml", help="parameters in YAML, or a run.json to repeat"
    )

    sub = command(sweep, "Run the notebooks over a grid of parameters.")
    sub.add_argument("file", type=Path, metavar="SWEEP.yml")
    sub.add_argument("--dry-run", action="store_true", help="check the file and list its settings")

    sub = command(compare, "Find out which model to use on your table, and whether the metric matters.")
    sub.add_argument(
        "table", type=Path, metavar="TABLE", help="CSV, TSV, xlsx, ARFF, Parquet or a UCI .data file"
    )
    sub.add_argument(
        "--target", required=True, metavar="COLUMN", help="the class column: a name, a number, first or last"
    )
    sub.add_argument(
        "--positive", metavar="VALUE", help="the positive class; needed if there are more than two"
    )
    sub.add_argument(
        "--metrics",
        metavar="A,B,...",
        help="such as gini, m_estimate(m=5) or file.py:function (default: the paper's)",
    )
    sub.add_argument(
        "--scoring",
        choices=("accuracy", "balanced_accuracy"),
        default="accuracy",
        help="what to tune for and test; for a rare class, also try -p class_weight balanced",
    )
    sub.add_argument(
        "--learners",
        metavar="A,B,...",
        help="of rule, rule_list, tree and forest (default: all; over 10,000 rows, rule and tree)",
    )
    sub.add_argument("--save", type=Path, metavar="FILE", help="store the chosen model, for joblib.load")
    reading = sub.add_argument_group("reading the table (worked out when not given)")
    reading.add_argument(
        "--header", action=argparse.BooleanOptionalAction, help="whether the first row names the columns"
    )
    for name, text in READER_FLAGS.items():
        reading.add_argument(f"--{name}", help=text, action="append" if name in LISTS else "store")

    sub = command(assignment, "Write an nbgrader course with the classroom assignment.")
    sub.add_argument("folder", type=Path, metavar="DIR")
    sub.add_argument("--seed", type=int, metavar="N", help="chooses the tasks (default: a secret random one)")
    sub.add_argument(
        "--separate", action="store_true", help="one assignment for each lab, for three deadlines"
    )

    sub = command(grade, "Grade what a class handed in, and write feedback and marks.csv.")
    sub.add_argument("course", type=Path, metavar="COURSE", help="a folder from `distbias assignment`")
    sub.add_argument(
        "submissions",
        type=Path,
        nargs="?",
        metavar="SUBMISSIONS",
        help="a folder with a subfolder for each student, or a learning platform's zip; "
        "without it, only take in the marks given by hand",
    )
    sub.add_argument(
        "--sheet", type=Path, metavar="FILE", help="the platform's grade sheet, to fill in a copy"
    )
    sub.add_argument("--column", metavar="NAME", help="the sheet's column for the marks, if it has several")
    sub.add_argument("--lab", type=int, metavar="N", help="grade and return only this lab")
    sub.add_argument(
        "--reveal", action="store_true", help="show the hidden checks and rubrics in the feedback"
    )
    sub.add_argument(
        "--unconfined", action="store_true", help="let students' code read and change all that you can"
    )
    return top


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a pipe on Windows has no ≤ or χ
    arguments, rest = parser().parse_known_args(argv)
    try:
        flags = [word for word in rest if word.startswith("-")]
        if flags:
            raise unknown("option", flags[0], arguments.parser._option_string_actions)
        if rest and arguments.action is not run:
            raise InputError(f"Unexpected argument {rest[0]!r}. Write a list with commas and no spaces.")
        if rest:  # argparse takes notebooks only up to the first option
            arguments.notebooks += rest
        with warnings.catch_warnings(action="default", category=InputWarning):
            warnings.showwarning = lambda message, *_, **__: print(f"Warning: {message}", file=sys.stderr)
            if threading.current_thread() is threading.main_thread():
                signal.signal(signal.SIGTERM, signal.default_int_handler)
            arguments.action(arguments)
    except (InputError, RunFailure, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    except KeyboardInterrupt:
        print("Stopped. The same command goes on from the work that was finished.", file=sys.stderr)
        return 130
    return 0

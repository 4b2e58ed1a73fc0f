"""What every notebook starts with: check its parameters, and save what it shows."""

import gc
import inspect
import os
import re
import warnings
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd
from IPython.display import display
from matplotlib import pyplot

from distbias import folder
from distbias.digests import digest_of
from distbias.errors import InputError, InputWarning
from distbias.evaluation.workers import end_with
from distbias.paper.parameters import Parameters, parse
from distbias.paper.study import Studies
from distbias.plots import tables
from distbias.plots.files import figure_files
from distbias.plots.style import colour, use_style

UNSET: Any = object()  # None will not do: it is a value of `pruning`


class Run(Studies):
    """A notebook's parameters and inputs. It writes to its output folder and never reads from it."""

    def __init__(self, namespace: Mapping[str, Any]) -> None:
        if "DISTBIAS_PARENT" in os.environ:
            end_with(int(os.environ.pop("DISTBIAS_PARENT")))
            gc.freeze()  # the libraries never become garbage, and not scanning them saves most of a second
        super().__init__(parse(_given(namespace)))
        settings = self.parameters.settings()
        self.origin = digest_of(settings)[:8]
        alone = Path("runs", f"notebook-{self.origin}")
        self.folder = Path(self.parameters.output or os.environ.get("DISTBIAS_OUTPUT") or alone)
        if (self.folder / "run.json").exists():
            raise InputError(
                f"{self.folder} holds a recorded run, and one folder never mixes runs. Choose another output."
            )
        use_style()
        for name in self.wide_metrics | self.widest_metrics:
            colour(name)  # in one order, so that every chapter gives a metric the same
        self.commentary = settings == Parameters().settings()
        if self.parameters.notice:
            self.say(f"**{self.parameters.notice}.** Do not read these results as the replication.")
        if not self.commentary:
            self.say(
                "The commentary on the results belongs to the default parameters, so this run leaves it out."
            )
        for name, table in self.tables.items():
            for warning in table.warnings:
                self.say(f"**Warning.** {name}: {warning}")

    def say(self, text: str) -> None:
        """Show a paragraph that is true under any parameters."""
        text = " ".join(text.split())
        display({"text/markdown": _markdown(text), "text/plain": text}, raw=True)

    def finding(self, asserts: Callable[[], None]) -> Callable[[], bool]:
        """Mark the asserts behind a paragraph of the `commentary`. Calling them then says whether to show it.

        In `distbias run` they must hold. Elsewhere a reader may have changed a cell.
        """

        def holds() -> bool:
            if not self.commentary:
                return False
            try:
                asserts()
            except AssertionError as error:
                if "DISTBIAS_OUTPUT" in os.environ:
                    raise AssertionError(f"The results do not bear out {asserts.__name__}.") from error
                self.say("The paragraph here was written for another result, so it is left out.")
                return False
            return True

        return holds

    def figure(self, name: str, figure: Any, alt: str, caption: str) -> None:
        """Show a figure, or that of some Axes, and save it as PNG and PDF.

        `alt` says what it shows, for a reader who cannot see it, and `caption` the point that it makes.
        """
        figure = figure.figure
        with warnings.catch_warnings(record=True, action="always", category=InputWarning) as caught:
            files = figure_files(figure, self.parameters.notice)
        pyplot.close(figure)  # or it would be shown a second time
        for warning in caught:
            self.say(f"**Warning.** {warning.message}")
        self._write(name, files)
        alt = " ".join(alt.split())
        width, height = (round(100 * inches) for inches in figure.get_size_inches())
        about = {"image/png": {"width": width, "alt": alt}, "figure": name, "height": height}
        _anchor(f"figure-{name}")
        display({"image/png": files["png"], "text/plain": alt}, metadata=about, raw=True)
        _caption(caption)

    def table(
        self,
        name: str,
        data: pd.DataFrame,
        view: pd.DataFrame | None = None,
        digits: int = 2,
        *,
        caption: str,
    ) -> None:
        """Save `data` as CSV. Show `view`, or else the data, and save that as LaTeX."""
        view = data if view is None else view
        self.save(name, data, view, digits)
        self.show(name, view, digits, caption=caption)

    def save(self, name: str, data: pd.DataFrame, view: pd.DataFrame | None = None, digits: int = 2) -> None:
        notice = self.parameters.notice
        latex = tables.to_latex(data if view is None else view, digits, notice)
        self._write(name, {"csv": tables.to_csv(data, notice), "tex": latex})

    def show(
        self,
        name: str,
        view: pd.DataFrame,
        digits: int = 2,
        links: Mapping[str, str] | None = None,
        *,
        caption: str,
    ) -> None:
        """Show a view of the saved table of this name. The article takes its rows from the plain text."""
        text = "\n".join("\t".join(row) for row in tables.text_rows(view, digits))
        page = tables.to_html(view, digits, links)
        _anchor(f"table-{name}")
        display({"text/html": page, "text/plain": text}, metadata={"table": name}, raw=True)
        _caption(caption)

    def source(self, *functions: Callable[..., Any]) -> None:
        """Show the library's own code, less a metric's label and colour."""
        code = "\n\n".join(inspect.getsource(function) for function in functions)
        code = re.sub(r"(?ms)^@built_in\(.*?\)\n(?=@|def )", "", code)
        display({"text/markdown": f"```python\n{code}```", "text/plain": code}, raw=True)

    def _write(self, name: str, contents: Mapping[str, bytes | str]) -> None:
        files = {f"figures/{name}.{suffix}": each for suffix, each in contents.items()}
        folder.write_for(self.folder, files, self.origin)


def _given(namespace: Mapping[str, Any]) -> dict[str, Any]:
    """The parameters that have a value, whether from the first cell or from papermill."""
    names = {name for name in Parameters.model_fields if namespace.get(name, UNSET) is not UNSET}
    # papermill lets a misspelt name pass, and only the kernel's history shows it.
    for cell in namespace.get("In", []):
        if cell.startswith("# Parameters\n"):
            names.update(re.findall(r"^(\w+) = ", cell, re.MULTILINE))
    return {name: namespace[name] for name in sorted(names)}


def _markdown(text: str) -> str:
    """Names in it stay text: no HTML, links or formulas."""
    return text.translate(str.maketrans({"&": "&amp;", "<": "&lt;", "[": r"\[", "$": r"\$"}))


def _anchor(name: str) -> None:
    """For the links in a notebook's text."""
    display({"text/html": f'<span id="{name}"></span>'}, metadata={"anchor": True}, raw=True)


def _caption(text: str) -> None:
    text = " ".join(text.split())
    display(
        {"text/markdown": f"*{_markdown(text)}*", "text/plain": text}, metadata={"caption": True}, raw=True
    )

"""Run one notebook through papermill, and leave nothing in it that changes from run to run."""

import copy
import logging
import os
import signal
import sys
import tempfile
import threading
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

import nbformat

from distbias.files import named, write_whole

WIDGET = "application/vnd.jupyter.widget-view+json"


class CellFailure(Exception):
    """A cell raised, or the kernel died. The partial notebook has been saved."""


class Execution:
    """One notebook's run, which another thread may watch and stop."""

    def __init__(self, environment: Mapping[str, str] | None = None) -> None:
        self.environment = dict(environment or {})
        self.share_done = 0.0
        self._stopped = False
        self._kernel: Any = None

    def run(self, source: Path, target: Path, parameters: Mapping[str, Any], output: Path) -> None:
        """Execute `source` into `target`, with the parameters that it declares. Its figures go to `output`."""
        import papermill

        logging.getLogger("papermill").setLevel(logging.CRITICAL)
        template = nbformat.read(source, 4)
        declared = papermill.inspect_notebook(template)
        with named(target):
            target.parent.mkdir(parents=True, exist_ok=True)

        def count(cell_index: int, **_: Any) -> None:
            self.share_done = cell_index / len(template.cells)

        literal_path = (
            str(target).replace("{", "{{").replace("}", "}}")
        )  # papermill treats a path as a template
        with tempfile.TemporaryFile() as log, tempfile.TemporaryDirectory() as sockets:
            try:
                notebook = papermill.execute_notebook(
                    template,
                    literal_path,
                    {name: value for name, value in parameters.items() if name in declared},
                    kernel_name="python3",
                    kernel_manager_class=self._manager(output, log, sockets),
                    progress_bar=False,
                    autosave_cell_every=0,
                    request_save_on_cell_execute=False,
                    on_notebook_start=_restore_ctrl_c,
                    on_cell_executed=count,
                )
            except papermill.PapermillExecutionError as error:
                raise CellFailure(f"cell {error.exec_count} raised {error.ename}: {error.evalue}") from error
            except OSError as error:  # a failed write names no file
                raise OSError(error.errno, error.strerror, error.filename or str(target)) from error
            except RuntimeError as error:  # the kernel died
                write_whole(target, nbformat.writes(_tidy(template, keep_outputs=False)))
                raise CellFailure(_last_words(log, error)) from error
        write_whole(target, nbformat.writes(_tidy(notebook)) + "\n")

    def stop(self) -> None:
        self._stopped = True
        if self._kernel:
            with suppress(OSError):
                self._kernel.kill()

    def _manager(self, output: Path, log: IO[bytes], sockets: str) -> type:
        """Start this interpreter, whatever kernels the user has installed.

        The folder goes by the environment and not as a parameter, which would write its path into the notebook.
        """
        from jupyter_client import AsyncKernelManager
        from jupyter_client.kernelspec import KernelSpec

        run = self
        argv = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
        ours = {"DISTBIAS_OUTPUT": str(output), "DISTBIAS_PARENT": str(os.getpid())}

        class Manager(AsyncKernelManager):
            kernel_spec = KernelSpec(argv=argv, display_name="Python 3", language="python")

            async def start_kernel(self, **options: Any) -> None:  # type: ignore[override]
                # A port that was free could be taken before the kernel binds it. A socket's path must be short.
                if os.name == "posix" and len(os.fsencode(sockets)) < 90:
                    self.transport = "ipc"
                    self.ip = os.path.join(sockets, "kernel")
                await super().start_kernel(**options, env=os.environ | run.environment | ours, stderr=log)
                run._kernel = getattr(self.provisioner, "process", None)
                if run._stopped:
                    run.stop()

        return Manager


def _last_words(log: IO[bytes], error: Exception) -> str:
    log.seek(0)
    lines = log.read().decode(errors="replace").splitlines()
    said = [
        line
        for line in lines
        if line.strip() and not line.startswith((" ", "Traceback", "[IPKernelApp] WARN"))
    ]
    if type(error) is RuntimeError:
        return f"its kernel did not start: {' '.join(said[-3:]) or error}"
    return " ".join(
        ["its kernel died, perhaps for want of memory, and took the outputs with it.", *said[-2:]]
    )


def _restore_ctrl_c(**_: Any) -> None:
    """nbclient answers Ctrl-C by killing the kernel, which we could not tell from a crash."""
    if threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGINT, signal.default_int_handler)


def _tidy(notebook: nbformat.NotebookNode, keep_outputs: bool = True) -> nbformat.NotebookNode:
    notebook.metadata = {
        "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
        "language_info": {"name": "python", "pygments_lexer": "ipython3"},
    }
    for cell in notebook.cells:
        cell.metadata = {
            key: value
            for key, value in cell.metadata.items()
            if value and key not in ("papermill", "execution")
        }
        if "injected-parameters" in cell.metadata.get("tags", []):
            cell.id = "injected-parameters"
        if cell.cell_type != "code":
            continue
        if not keep_outputs:
            cell.outputs = []
            cell.execution_count = None
        cell.outputs = steady(cell.outputs)
    return notebook


def steady(outputs: list[nbformat.NotebookNode]) -> list[nbformat.NotebookNode]:
    """A cell's outputs, in a form that is the same in every run.

    The kernel sends printed text on a timer, in pieces. nbclient's own joining would move it across a table.
    """
    kept: list[nbformat.NotebookNode] = []
    for output in copy.deepcopy(outputs):
        output.get("data", {}).pop(WIDGET, None)  # a widget dies with its kernel; its picture stays
        if kept and output.output_type == "stream" and output.name == kept[-1].get("name"):
            kept[-1].text += output.text
        else:
            kept.append(output)
    return kept

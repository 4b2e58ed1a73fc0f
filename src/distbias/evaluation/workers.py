"""Who does the work: this process, local processes, or a Dask cluster."""

import os
import platform
import threading
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from importlib import import_module
from importlib.metadata import version
from itertools import starmap
from typing import Any, NamedTuple

from distbias import __version__
from distbias.digests import code_digest
from distbias.errors import NOTICES, InputError

SHARED = {"numpy": "numpy", "scipy": "scipy", "pandas": "pandas", "scikit-learn": "sklearn", "numba": "numba"}
_started: set[int] = set()  # joblib keeps its workers for the next call


def end_with(parent: int) -> None:
    """Make this process end when its parent does, even if that one is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.3)
        os._exit(1)

    os.environ.setdefault(NOTICES, os.devnull)
    if os.name == "posix":  # on Windows, a process does not learn that its parent has gone
        threading.Thread(target=watch, daemon=True).start()


class Workers(NamedTuple):
    processes: int = 1  # 0 is one for each core
    scheduler: str = ""

    @property
    def hands(self) -> int:
        from joblib import cpu_count

        return self.processes or cpu_count()

    def map(
        self, function: Callable[..., Any], tasks: Iterable[tuple[Any, ...]], small: bool = False
    ) -> Iterator[Any]:
        """`function(*task)` for each task, in order. Small work is not worth starting workers for."""
        if self.scheduler:
            yield from self._on_cluster(function, list(tasks))
        elif self.processes == 1 or (small and self.processes not in _started):
            yield from starmap(function, tasks)
        else:
            from joblib import Parallel, delayed

            _started.add(self.processes)
            # joblib replaces a worker that has grown, as one does that keeps planes of scores. Nothing is lost.
            warnings.filterwarnings("ignore", "A worker stopped while some jobs were given")
            # No memory mapping: its arrays are read-only, and a killed run would leave its files behind.
            parallel = Parallel(
                self.processes or -1,
                return_as="generator",
                max_nbytes=None,
                batch_size=1,
                pre_dispatch="2*n_jobs",
                initializer=end_with,
                initargs=(os.getpid(),),
            )
            yield from parallel(delayed(function)(*task) for task in tasks)

    def connect(self) -> Any:
        """A Dask client, once it is clear that the cluster can do our work."""
        try:
            from distributed import Client
        except ImportError:
            raise InputError("A scheduler needs Dask. Install the extra: pip install '.[cluster]'.") from None
        try:
            client = Client(self.scheduler, timeout=10, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"No Dask scheduler answers at {self.scheduler}: {error}") from error
        try:
            client.wait_for_workers(1, timeout=60)
            theirs = list(client.run(_versions_here).values())
        except Exception as error:  # no worker came, or one could not import us
            client.close()
            raise InputError(
                f"The cluster needs workers with distbias {__version__} installed: {error!r}"
            ) from error
        differences = {
            f"{name} {each.get(name)} there and {ours} here"
            for name, ours in _versions_here().items()
            for each in theirs
            if each.get(name) != ours
        }
        if differences:
            client.close()
            raise InputError(
                f"The cluster has other versions than this machine: {'; '.join(sorted(differences))}."
            )
        return client

    def _on_cluster(self, function: Callable[..., Any], tasks: list[tuple[Any, ...]]) -> Iterator[Any]:
        # Plain futures hand back each result as it comes, so a domain is cached as soon as it is done.
        if tasks:
            with self.connect() as client:
                futures = [client.submit(partial(function, *task), pure=False) for task in tasks]
                yield from (future.result() for future in futures)


def _versions_here() -> dict[str, str]:
    """A worker may have imported one version before another was installed, so both count."""
    found = {
        name: "/".join(dict.fromkeys([import_module(module).__version__, version(name)]))
        for name, module in SHARED.items()
    }
    return found | {
        "Python": ".".join(platform.python_version_tuple()[:2]),
        "distbias's code": code_digest()[:8],
    }

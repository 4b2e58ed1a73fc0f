"""Who does the work: this process, local processes, or a Dask cluster."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import starmap
from typing import Any, NamedTuple

from distbias import __version__
from distbias.engine.cache import code_digest
from distbias.errors import InputError

_started: set[int] = set()  # joblib keeps its workers for the next call


class Workers(NamedTuple):
    processes: int = 1  # 0 is one for each core
    scheduler: str = ""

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
            # No memory mapping: its arrays are read-only, and a killed run would leave its files behind.
            parallel = Parallel(
                self.processes or -1,
                return_as="generator",
                max_nbytes=None,
                batch_size=1,
                pre_dispatch="4*n_jobs",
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
            digests = set(client.run(_code_here).values())
        except Exception as error:  # no worker came, or one could not import us
            client.close()
            raise InputError(
                f"The cluster needs workers with distbias {__version__} installed: {error!r}"
            ) from error
        if digests != {code_digest()}:
            client.close()
            raise InputError(
                "The cluster has other versions of distbias, numpy, scipy or scikit-learn than this machine."
            )
        return client

    def _on_cluster(self, function: Callable[..., Any], tasks: list[tuple[Any, ...]]) -> Iterator[Any]:
        # Plain futures hand back each result as it comes, so a domain is cached as soon as it is done.
        if tasks:
            with self.connect() as client:
                futures = [client.submit(partial(function, *task), pure=False) for task in tasks]
                yield from (future.result() for future in futures)


def _code_here() -> str:
    return code_digest()

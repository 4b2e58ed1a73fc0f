"""The processes that mark, one for each core."""

import multiprocessing
import os
import site
import sys
import warnings
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from tempfile import TemporaryDirectory

from joblib.externals.loky import ProcessPoolExecutor

from distbias.classroom.sandbox import limit_memory
from distbias.evaluation.workers import end_with

PASSED_ON = ("PATH", "PYTHONPATH", "PYTHONHOME", "LD_LIBRARY_PATH", "SYSTEMROOT", "APPDATA", "VIRTUAL_ENV")
SWITCHES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "PYTHONUTF8", "PYTHONSAFEPATH")


@contextmanager
def markers(count: int) -> Iterator[Executor]:
    """Students' processes inherit their environment. The teacher's may hold secrets, so little is passed on."""
    warnings.filterwarnings("ignore", "A worker stopped while some jobs were given")  # it had grown
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.chmod(folder, 0o711)  # on Gradescope, another user works below it
        environment = {name: os.environ[name] for name in PASSED_ON if name in os.environ}
        environment |= dict.fromkeys(["HOME", "USERPROFILE", "MPLCONFIGDIR"], folder)
        environment |= dict.fromkeys(SWITCHES, "1")
        environment |= dict.fromkeys(["PYTHONHASHSEED", "JOBLIB_MULTIPROCESSING"], "0")
        environment |= {"MPLBACKEND": "agg", "PYTHONUSERBASE": site.getuserbase()}
        start = (os.getpid(), environment)
        with ProcessPoolExecutor(count, initializer=_begin, initargs=start, env=environment) as pool:
            try:
                yield pool
            except BaseException:
                pool.shutdown(kill_workers=True)
                raise


def _begin(parent: int, environment: dict[str, str]) -> None:
    os.environ.clear()
    os.environ.update(environment)
    os.chdir(environment["HOME"])
    end_with(parent)
    limit_memory()
    # Never a plain fork, since this process will hold the hidden checks.
    multiprocessing.set_start_method("forkserver" if sys.platform == "linux" else "spawn", force=True)
    multiprocessing.set_forkserver_preload(["distbias.classroom.preload"])
    nothing = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nothing, stream)

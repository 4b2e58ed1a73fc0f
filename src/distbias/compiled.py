"""numba's compiler, with a cache that may be unwritable or damaged, and that sees edits to imported files."""

import inspect
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from numba import njit, typeof
from numba.core.caching import FunctionCache

from distbias.digests import code_digest
from distbias.errors import tell_once

OPTIONS: dict[str, Any] = {"no_cfunc_wrapper": True, "error_model": "numpy"}  # less to compile
NO_CACHE = (
    "numba cannot use its cache of compiled code, so the code is compiled afresh, which takes some seconds. "
    "If this recurs, set NUMBA_CACHE_DIR to a folder that can be written."
)


class _Cache(FunctionCache):
    def _index_key(self, signature: Any, codegen: Any) -> Any:
        """The constants and functions of the modules that it imports are frozen into a function's code."""
        return super()._index_key(signature, codegen), code_digest(inspect.getfile(self._py_func))

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:  # whatever unpickling a damaged file raises
            tell_once(NO_CACHE)
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        try:
            super().save_overload(signature, compiled)
        except Exception:
            tell_once(NO_CACHE)


def compiled(function: Callable[..., Any], **options: Any) -> Any:
    dispatcher = njit(nogil=True, **OPTIONS, **options)(function)
    try:
        dispatcher._cache = _Cache(function)
    except (RuntimeError, OSError):  # no folder can be written
        tell_once(NO_CACHE)
    return dispatcher


def inner(function: Callable[..., Any], **options: Any) -> Any:
    """For a function that only compiled code calls. It is stored within its callers."""
    return njit(**OPTIONS, **options, **dict[str, Any](no_cpython_wrapper=True))(function)


# For functions that make no arrays. They need not count references to those that they pass on, which is slow.
lean = partial(compiled, _nrt=False)
lean_inner = partial(inner, _nrt=False, forceinline=True)


def with_fixed_types(dispatcher: Any) -> Any:
    """For a function that is always given the same types. To find them can take longer than the call."""
    entry = None

    def call(*arguments: Any) -> Any:
        nonlocal entry
        entry = entry or dispatcher.compile(tuple(map(typeof, arguments)))
        return entry(*arguments)

    return call

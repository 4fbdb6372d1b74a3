"""All that the engine knows about Numba.

The engine is plain Python. These decorators let Numba compile that same Python.
"""

import functools
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import cgutils, event
from numba.extending import intrinsic, overload, overload_method, register_jitable

from sa_engine.core.cache import CACHE_FOLDER as CACHE_FOLDER
from sa_engine.core.cache import KernelCache, is_ours

Function = TypeVar("Function", bound=Callable[..., Any])
Class = TypeVar("Class", bound=type)

# Reference counting would halve the speed. Without it, compiled code cannot allocate arrays.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "_nrt": False}
_INLINED: dict[str, Any] = {"jit_options": {"forceinline": True, **_OPTIONS}, "strict": False}


def kernel(function: Function, *, nogil: bool = True) -> Function:
    """Compile a function that Python calls. It is cached on disk, and lets other threads run."""
    compiled: Any = numba.njit(nogil=nogil, **_OPTIONS)(function)
    compiled._cache = KernelCache(function)
    return compiled


class _Compilations(event.Listener):
    under_way = 0  # they nest, and Numba's own lock guards the count

    def on_start(self, _: event.Event) -> None:
        self.under_way += 1

    def on_end(self, _: event.Event) -> None:
        self.under_way -= 1


_compilations = _Compilations()
event.register("numba:compile", _compilations)


def is_compiling() -> bool:
    """Whether any thread is compiling. Loading compiled code from disk does not count."""
    return _compilations.under_way > 0


def inline(function: Function) -> Function:
    """Let kernels call a function. From Python it stays ordinary Python."""
    return register_jitable(forceinline=True, **_OPTIONS)(function)


def unsigned(index: int) -> int:
    """An index that is not negative. Compiled code then skips the check; Python needs no help."""
    return index


@overload(unsigned, inline="always")
def _compiled_unsigned(index: int) -> Callable[[int], Any]:
    def convert(index: int) -> Any:
        return np.uint64(index)

    return convert


def as_row(record: Any) -> Any:
    """A record, in the form in which it can be stored in an array of records."""
    return record.item()


@overload(as_row, inline="always")
def _compiled_as_row(record: Any) -> Callable[[Any], Any]:
    def unchanged(record: Any) -> Any:
        return record

    return unchanged


@inline
def copy_into(target: np.ndarray, source: np.ndarray) -> None:
    for place in range(len(source)):
        target[place] = source[place]


def aligned_zeros(rows: int, columns: int) -> np.ndarray:
    """A table that begins on a cache line, so that no vector of it lies across two."""
    spare = np.zeros(rows * columns + 8)
    first = -spare.ctypes.data % 64 // 8
    return spare[first : first + rows * columns].reshape(rows, columns)


def inline_methods(*names: str) -> Callable[[Class], Class]:
    """Let kernels call these methods of a NamedTuple."""

    def expose_all(cls: Class) -> Class:
        for name in names:
            _expose(cls, name)
        return cls

    return expose_all


_exposed: set[str] = set()


def _expose(cls: type, name: str) -> None:
    if name in _exposed:  # one overload a name serves every class
        return
    _exposed.add(name)

    @functools.wraps(getattr(cls, name))  # Numba reads the signature
    def choose(self: Any, *arguments: Any) -> Any:
        return getattr(self.instance_class, name, None)

    overload_method(numba.types.BaseNamedTuple, name, **_INLINED)(choose)


def method(default: Function) -> Function:
    """Make f(owner, ...) call the NamedTuple owner's own method f, or this body if it has none."""
    name = default.__name__

    @functools.wraps(default)
    def call(owner: Any, *arguments: Any) -> Any:
        return getattr(type(owner), name, default)(owner, *arguments)

    @overload(call, **_INLINED)
    def choose(owner: Any, *arguments: Any) -> Any:
        return getattr(owner.instance_class, name, default)

    return cast(Function, call)


def tell_apart(cls: type) -> None:
    """Numba knows a NamedTuple by its name, so one redefined in a notebook needs a new one."""
    suffix = f"_{id(cls):x}"
    if not (is_ours(cls) or cls.__name__.endswith(suffix)):
        cls.__name__ += suffix


def _call_python(typing_context: Any, address: Any, *numbers: Any) -> Any:
    """In a kernel, call the Python function with this id(). Its errors pass through.

    It must return a float, or None, which comes back as 0.
    """

    def write_call(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        python = context.get_python_api(builder)
        gil = python.gil_ensure()
        values = cgutils.unpack_tuple(builder, arguments[1], len(numbers))
        boxed = list(map(python.from_native_value, numbers, values))
        result = python.call_function_objargs(builder.inttoptr(arguments[0], python.pyobj), boxed)
        for each in boxed:
            python.decref(each)
        with builder.if_then(cgutils.is_null(builder, result), likely=False):
            python.gil_release(gil)
            context.call_conv.return_exc(builder)
        value = cgutils.alloca_once_value(builder, context.get_constant(numba.float64, 0))
        with builder.if_then(builder.icmp_unsigned("!=", result, python.borrow_none())):
            builder.store(python.float_as_double(result), value)
        python.decref(result)
        python.gil_release(gil)
        return builder.load(value)

    return numba.float64(address, numba.types.StarArgTuple.from_types(numbers)), write_call


call_python: Any = intrinsic(_call_python)

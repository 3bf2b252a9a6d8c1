"""Rows in cache-sized blocks, worked on by threads.

Block edges depend on the data's shape alone and results are combined in row order, with BLAS held
to one thread meanwhile. So the number of threads never changes a result.
"""

from __future__ import annotations

import contextlib
import functools
import itertools
import os
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeAlias, TypeVar

import numpy as np
from threadpoolctl import ThreadpoolController

T = TypeVar("T")
Array: TypeAlias = np.ndarray[Any, Any]

BLOCK_CELLS = 1 << 17  # 1 MB of doubles, which fits a core's cache
_LEAST_BLOCK_ROWS = 1024  # with fewer, the cost of a call outweighs the cache
_BLOCKS_PER_TASK = 4  # spreads the cost of handing work to a thread
_UNTHREADED = 1 << 13  # BLAS starts no threads for fewer multiplications than this
_FEW_CODES, _MANY_CODED = 8, 4096  # then a comparison for each code is quicker than a tally
_MOST_THREADS = 64  # beyond this, memory bandwidth is the limit
# NumPy's inner loop is slow to start, so when there are many short rows, this many become one.
_JOINED, _MANY_ROWS, _SHORT_ROW = 32, 256, 100


class Columns:
    """A matrix held as separate columns, optionally cut to `rows`; blocks are built on demand."""

    def __init__(self, columns: Sequence[Array], rows: Array | None = None) -> None:
        self.columns = columns
        self.rows = rows
        self.shape = (len(columns[0] if rows is None else rows), len(columns))

    def __getitem__(self, span: slice | Array) -> Array:
        index = span if self.rows is None else self.rows[span]
        return np.array([column[index] for column in self.columns], dtype=np.float64).T


Rows: TypeAlias = Array | Columns


class Scratch(threading.local):
    """Work arrays that each thread reuses. Fresh memory for each block is slow to get."""

    def __init__(self, dtype: type[np.floating[Any]] = np.float64) -> None:
        self._dtype = dtype

    def __call__(self, name: str, rows: int, columns: int) -> Array:
        held, size = self.__dict__.get(name), rows * columns
        if held is None or len(held) < size:
            room = size + size // 16  # for a larger group
            held = self.__dict__[name] = np.empty(room, self._dtype)
        return held[:size].reshape(rows, columns)


def read(x: Rows, span: slice | Array = slice(None), scratch: Scratch | None = None) -> Array:
    """Some rows as float64. The result may be a view of the user's data: never write to it."""
    if scratch is not None and isinstance(x, Columns) and isinstance(span, slice):
        return read_columns(x, span, scratch).T
    return np.asarray(x[span], dtype=np.float64)


def lies_by_row(x: Rows) -> bool:
    """Whether a row's values are neighbours in memory, rather than a column's."""
    return isinstance(x, np.ndarray) and abs(x.strides[0]) >= abs(x.strides[1])


def copy_columns(x: Rows, span: slice, out: Array) -> Array:
    """Write `read(x, span).T` to `out`."""
    if isinstance(x, Columns):
        index = span if x.rows is None else x.rows[span]
        for line, column in zip(out, x.columns, strict=True):
            line[:] = column[index]
    else:
        out[...] = x[span].T
    return out


def read_columns(x: Rows, span: slice, scratch: Scratch) -> Array:
    """`read(x, span).T`, contiguous, in scratch memory."""
    return copy_columns(x, span, scratch("block", x.shape[1], span.stop - span.start))


def by_columns(operation: np.ufunc, block: Array, values: Array, out: Array) -> Array:
    """`operation` of each column and its value. Short rows are joined into long ones for speed."""
    m, p = block.shape
    if not (
        m > _MANY_ROWS and p < _SHORT_ROW and block.flags.c_contiguous & out.flags.c_contiguous
    ):
        return operation(block, values, out=out)
    joined, long = m - m % _JOINED, (-1, _JOINED * p)
    operation(block[:joined].reshape(long), np.tile(values, _JOINED), out[:joined].reshape(long))
    operation(block[joined:], values, out=out[joined:])
    return out


def centred(x: Rows, span: slice, centre: Array, scratch: Scratch) -> Array:
    """Some rows less `centre`, in scratch memory, laid out as `x` is."""
    block = read(x, span, scratch)
    m, p = block.shape
    out = scratch("block", m, p) if lies_by_row(x) else scratch("block", p, m).T
    return by_columns(np.subtract, block, centre, out)


def empty_rows(x: Rows, columns: int) -> Array:
    """Room for a result with a row for each of x's, laid out as `x` is."""
    return np.empty((x.shape[0], columns), order="C" if lies_by_row(x) else "F")


def select(x: Rows, rows: Array) -> Rows:
    """The given rows, without copying a large matrix."""
    if isinstance(x, Columns):
        return Columns(x.columns, rows if x.rows is None else x.rows[rows])
    return x[rows] if x.size <= BLOCK_CELLS else Columns(list(x.T), rows)


def pick_columns(x: Rows, order: Sequence[int]) -> Rows:
    """The given columns, without a copy."""
    if not order:
        return np.empty((x.shape[0], 0))
    whole = x if isinstance(x, Columns) else Columns(list(x.T))
    return Columns([whole.columns[j] for j in order], whole.rows)


def with_column(x: Rows, values: Array) -> Rows:
    """The rows with one more column, without a copy of the others."""
    if not isinstance(x, Columns):
        return Columns([*x.T, values])
    if x.rows is None:
        return Columns([*x.columns, values])
    spread = np.empty(x.rows.max(initial=0) + 1)
    spread[x.rows] = values
    return Columns([*x.columns, spread], x.rows)


def rows_from(x: Rows, start: int) -> Rows:
    """The rows from `start` on, without a copy."""
    if not isinstance(x, Columns):
        return x[start:]
    if x.rows is None:
        return Columns([column[start:] for column in x.columns])
    return Columns(x.columns, x.rows[start:])


def count_codes(codes: Array, size: int) -> Array:
    """How often each of 0…size−1 occurs. In one go, NumPy would first widen all the codes."""
    if size <= _FEW_CODES and len(codes) > _MANY_CODED:
        return np.array([np.count_nonzero(codes == code) for code in range(size)])
    counts = np.bincount(codes[:BLOCK_CELLS], minlength=size)
    for start in range(BLOCK_CELLS, len(codes), BLOCK_CELLS):
        counts += np.bincount(codes[start : start + BLOCK_CELLS], minlength=size)
    return counts


def block_rows(width: int) -> int:
    return max(_LEAST_BLOCK_ROWS, BLOCK_CELLS // max(width, 1))


def _processors() -> int:
    """The thread limit where threadpoolctl sees no BLAS, as with Apple's Accelerate."""
    for name in ("VECLIB_MAXIMUM_THREADS", "OMP_NUM_THREADS"):
        limit = os.environ.get(name, "")
        if limit.isdecimal() and int(limit) > 0:
            return int(limit)
    return os.cpu_count() or 1


def _set_threads(library: Any, threads: int) -> None:
    library.set_num_threads(threads)
    # threadpoolctl 3.8 ignores every other thread's limits until the one that set a limit lets go.
    if hasattr(library, "clear_controlling_thread"):
        library.clear_controlling_thread()


class _SerialBlas(contextlib.ContextDecorator):
    """Holds BLAS to one thread while any caller is inside. Entering gives the user's own limit.

    BLAS splits a sum by its number of threads, which moves the last bits. So every public function
    that multiplies matrices runs inside this, as a decorator or a `with`.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._inside = 0
        self._limits: list[tuple[Any, int]] = []

    @functools.cached_property
    def _libraries(self) -> Any:
        return ThreadpoolController().select(user_api="blas").lib_controllers

    def __enter__(self) -> int:
        with self._lock:
            if not self._inside:
                self._limits = [(library, library.num_threads) for library in self._libraries]
                try:
                    for library, _ in self._limits:
                        _set_threads(library, 1)
                except BaseException:  # Ctrl-C
                    self._restore()
                    raise
            threads = min(limit for _, limit in self._limits) if self._limits else _processors()
            self._inside += 1
            return threads

    def __exit__(self, *exception: object) -> None:
        with self._lock:
            self._inside -= 1
            if not self._inside:
                self._restore()

    def _restore(self) -> None:
        for library, threads in self._limits:
            _set_threads(library, threads)


serial_blas = _SerialBlas()


def serial_blas_for(n: int, p: int, groups: int) -> contextlib.AbstractContextManager[object]:
    """`serial_blas`, unless a model of this size is too small for BLAS to start threads."""
    return contextlib.nullcontext() if (n + p) * p * max(p, groups) < _UNTHREADED else serial_blas


def _in_order(work: Callable[[Any], T], items: Iterable[Any], threads: int) -> Generator[T]:
    items = iter(items)
    first = list(itertools.islice(items, 2))
    if len(first) < 2:  # not worth starting a thread
        yield from map(work, first)
        return
    with ThreadPoolExecutor(threads) as pool:
        pending: deque[Future[T]] = deque()
        for item in itertools.chain(first, items):
            pending.append(pool.submit(work, item))
            if len(pending) > threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def threaded_map(work: Callable[[Any], T], items: Iterable[Any]) -> Iterator[T]:
    """`map` on as many threads as BLAS may use. It works only a few items ahead."""
    with serial_blas as threads:
        return _in_order(work, items, min(threads, _MOST_THREADS))


def reduce_blocks(
    work: Callable[[slice], T],
    collect: Callable[[T], object],
    n: int,
    step: int,
    most_threads: int = _MOST_THREADS,
) -> None:
    """Run `work` on each span of `step` rows, in threads, and `collect` the results in order.

    Overflow and NaN raise no NumPy warning here: callers look for them in the results.
    """

    def quietly(start: int) -> T:
        with np.errstate(all="ignore"):
            return work(slice(start, min(start + step, n)))

    starts = range(0, n, step)
    with serial_blas as threads:
        threads = min(threads, most_threads)
        if threads == 1 or len(starts) < 3:
            for start in starts:
                collect(quietly(start))
            return
        with contextlib.closing(_in_order(quietly, starts, threads)) as results:
            for result in results:
                collect(result)
                del result  # or it would stay in memory while the threads make the next ones


def map_blocks(
    work: Callable[[slice], T], n: int, step: int, most_threads: int = _MOST_THREADS
) -> list[T]:
    """The result of `work` for each span of `step` rows."""
    results: list[T] = []
    reduce_blocks(work, results.append, n, step, most_threads)
    return results


def each_block(work: Callable[[slice], None], x: Rows, outputs: int = 0) -> None:
    """Run `work`, which writes up to `outputs` values a row, over all the blocks of `x`."""
    n, p = x.shape
    step = block_rows(max(p, outputs))

    def run(span: slice) -> None:
        for start in range(span.start, span.stop, step):
            work(slice(start, min(start + step, span.stop)))

    if n * max(p, outputs) * p < _UNTHREADED:
        with np.errstate(all="ignore"):
            run(slice(0, n))
    else:
        map_blocks(run, n, _BLOCKS_PER_TASK * step)


def fold_blocks(
    work: Callable[[slice], T], merge: Callable[[T, T], T], x: Rows, outputs: int = 0
) -> T:
    """`work` on each block of `x`, which has rows, merged in order. `outputs` is as above."""
    n, p = x.shape
    step = block_rows(max(p, outputs))
    merged: list[T] = []

    def run(span: slice) -> T:
        starts = range(span.start, span.stop, step)
        parts = (work(slice(start, min(start + step, span.stop))) for start in starts)
        return functools.reduce(merge, parts)

    def collect(part: T) -> None:
        merged.append(merge(merged.pop(), part) if merged else part)

    if n * max(p, outputs, 1) * max(p, 1) < _UNTHREADED:
        with np.errstate(all="ignore"):
            return run(slice(0, n))
    reduce_blocks(run, collect, n, _BLOCKS_PER_TASK * step)
    return merged[0]


def total(work: Callable[[slice], Array], x: Rows, outputs: int = 0) -> Array:
    """The sum of `work` over the blocks of `x`."""
    return fold_blocks(work, np.add, x, outputs)


def holds_any(test: Callable[[Array], Array], x: Rows) -> bool:
    """Whether `test`, such as `np.isnan`, is true of some cell."""
    scratch = Scratch()

    def count(span: slice) -> Array:
        return np.array(np.count_nonzero(test(read(x, span, scratch))))

    return bool(x.shape[0] and total(count, x))

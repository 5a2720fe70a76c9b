"""A line on standard error that shows how far a long call has got."""

import contextlib
import sys
import time
from collections.abc import Callable, Iterator
from typing import Any

from . import _input

Progress = bool | Callable[[float], object] | None

_WIDTH = 30


@contextlib.contextmanager
def shown(progress: Progress) -> Iterator[Callable[[float], object]]:
    """What to call with the share that is done. By default it draws only in a terminal or a notebook."""
    if callable(progress):
        yield progress
        progress(1.0)
        return
    if progress is not None and not isinstance(progress, bool):
        raise _input.wrong_type("`progress`", "True, False or a function", progress)
    stream: Any = sys.stderr
    is_watched = "ipykernel" in sys.modules or (stream is not None and stream.isatty())
    if not (is_watched if progress is None else progress):
        yield lambda share: None
        return
    began = time.monotonic()
    due, line = began + (0 if progress else 0.5), ""

    def draw(share: float) -> None:
        nonlocal due, line
        if (now := time.monotonic()) >= due:
            due, line = now + 0.2, f"[{'#' * int(share * _WIDTH):<{_WIDTH}}] {share:4.0%} {now - began:.0f} s"
            print(f"\r{line}", end="", file=stream, flush=True)

    try:
        yield draw
    finally:
        if line:
            print(f"\r{' ' * len(line)}\r", end="", file=stream, flush=True)

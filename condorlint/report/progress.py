"""A progress bar for reading a queue. It is drawn on standard error, and only on a terminal."""

from __future__ import annotations

import sys
import time
from collections.abc import Generator, Iterator
from itertools import islice
from typing import TYPE_CHECKING, TypeVar

from condorlint.dry_runs.pool_ads import PoolAds
from condorlint.report.safe_text import count

if TYPE_CHECKING:
    from rich.progress import Progress

_T = TypeVar("_T")
_QUIET_JOBS = 200  # A queue as short as this is read before a bar could be seen.
_SECONDS_PER_FRAME = 0.1


def with_progress(jobs: Iterator[_T], ads: PoolAds, color: str) -> Generator[_T, None, None]:
    """`jobs`, as `ads` reads them. Close it to take the bar away before they run out."""
    yield from islice(jobs, _QUIET_JOBS)
    file = ads.file
    if file is None or not sys.stderr.isatty():
        yield from jobs
        return
    bar, next_frame = _bar(color), 0.0
    task = bar.add_task("", total=file.size)
    try:
        for number, job in enumerate(jobs, _QUIET_JOBS + 1):
            if time.monotonic() >= next_frame:
                next_frame = time.monotonic() + _SECONDS_PER_FRAME
                bar.update(task, completed=file.position, description=count(number, "job"))
                bar.start()
                bar.refresh()
            yield job
    finally:
        bar.stop()


def _bar(color: str) -> Progress:
    from rich.console import Console
    from rich.progress import Progress

    console = Console(file=sys.stderr, color_system=None if color == "never" else "auto", soft_wrap=True)
    return Progress(console=console, auto_refresh=False, transient=True, redirect_stdout=False)

"""What a dry-run says on standard error while it runs: notices, and a progress bar on a terminal."""

from __future__ import annotations

import sys
import time
from collections.abc import Generator, Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING, TypeVar

from condorlint.report import notices
from condorlint.report.formats import Display
from condorlint.source.wording import count

if TYPE_CHECKING:
    from rich.progress import Progress

    from condorlint.config.problems import UnreadSource
    from condorlint.dry_runs.pool_ads import PoolAds

_T = TypeVar("_T")
_QUIET_JOBS = 200  # A queue as short as this is read before a bar could be seen.
_SECONDS_PER_FRAME = 0.1


class StandardErrorListener:
    """The `Listener` that commands give to dry-runs."""

    def __init__(self, display: Display) -> None:
        self._color = display.color

    def notice(self, message: str) -> None:
        notices.notice(message)

    def unread(self, sources: Sequence[UnreadSource]) -> None:
        notices.unread_notices(sources)

    def malformed(self, message: str) -> None:
        notices.error(message)

    def progress(
        self,
        jobs: Iterator[_T],
        ads: PoolAds,
        *,
        is_streamed: bool = False,
        quiet: int = _QUIET_JOBS,
        noun: str = "job",
    ) -> Generator[_T, None, None]:
        if is_streamed and sys.stdout.isatty():  # A bar would get in the way of the lines that are printed.
            return (job for job in jobs)
        return _with_bar(jobs, ads, self._color, quiet, noun)


def _with_bar(
    jobs: Iterator[_T], ads: PoolAds, color: str, quiet: int, noun: str
) -> Generator[_T, None, None]:
    yield from islice(jobs, quiet)
    file = ads.file
    if file is None or not sys.stderr.isatty():
        yield from jobs
        return
    bar, next_frame = _bar(color), 0.0
    task = bar.add_task("", total=file.size)
    try:
        for number, job in enumerate(jobs, quiet + 1):
            if time.monotonic() >= next_frame:
                next_frame = time.monotonic() + _SECONDS_PER_FRAME
                bar.update(task, completed=file.position, description=count(number, noun))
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

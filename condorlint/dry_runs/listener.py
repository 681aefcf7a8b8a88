"""How a dry-run tells the user about its input while it is still running."""

from __future__ import annotations

from collections.abc import Generator, Iterator, Sequence
from typing import TYPE_CHECKING, Protocol, TypeVar

if TYPE_CHECKING:
    from condorlint.config.problems import UnreadSource
    from condorlint.dry_runs.pool_ads import PoolAds

_T = TypeVar("_T")


class Listener(Protocol):
    def notice(self, message: str) -> None:
        """Pass on a remark about the input."""

    def unread(self, sources: Sequence[UnreadSource]) -> None:
        """Name the sources that the configuration refers to but that were not read."""

    def malformed(self, message: str) -> None:
        """Report an ad that the answer leaves out."""

    def progress(
        self,
        jobs: Iterator[_T],
        ads: PoolAds,
        *,
        is_streamed: bool = False,
        quiet: int = 200,
        noun: str = "job",
    ) -> Generator[_T, None, None]:
        """Yield `jobs` unchanged, and show how far `ads` has read until the generator ends or is closed.

        `is_streamed` says that results are printed while the jobs are being read. No bar is shown
        for the first `quiet` of them. `noun` says what they are, if not jobs.
        """

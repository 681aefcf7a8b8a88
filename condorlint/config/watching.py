"""Collecting the doubts of all the knobs that some work reads.

with watching(config) as reads:
    policy = load_policy(config)
certainty = reads.certainty
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from condorlint.source.certainty import CERTAIN, Certainty

if TYPE_CHECKING:
    from condorlint.config.configuration import Config


class KnobReads:
    def __init__(self, general: Certainty) -> None:
        self._general = general
        self.own = CERTAIN  # without what could change any knob, such as an unread source

    @property
    def certainty(self) -> Certainty:
        return self._general | self.own


@contextmanager
def watching(*configs: Config) -> Iterator[KnobReads]:
    """Collect what the reads of `configs` in this block rest on.

    That is the unread sources, the names that are used and not defined, the unknown items of a list, and
    any unknown number or boolean whose default was taken. A hole in a value's text is left to its reader.

    Only the innermost block sees a read. So work that is cached keeps its own certainty with its result.
    """
    reads = KnobReads(Certainty.joined(config.doubts.general for config in configs))
    outer = [config.reads for config in configs]
    for config in configs:
        config.reads = reads
    try:
        yield reads
    finally:
        for config, earlier in zip(configs, outer):
            config.reads = earlier

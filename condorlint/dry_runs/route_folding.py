"""Which parts of a poll are the work of HTCondor-CE's package or of a base, and no news to the site."""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

from condorlint.catalog.file_names import CE_DEFAULTS_FOLDER
from condorlint.config.configuration import Config
from condorlint.config.knobs import PACKAGE_SPAN
from condorlint.pool.router.explanation import Poll
from condorlint.source.files import Span
from condorlint.transform.editing import EditStage


class PackagedWork(NamedTuple):
    edits: Collection[int] = ()  # by index into `poll.edits`; none of them undoes an edit of the site's
    stages: Collection[EditStage] = ()  # the package's transforms
    is_of_ce: bool = False  # and not of some other base


def packaged_work(poll: Poll, config: Config) -> PackagedWork:
    if config.options.ce is None and not config.base_files:
        return PackagedWork()

    def is_packaged(span: Span) -> bool:
        file = span.outermost.file
        is_installed = f"{CE_DEFAULTS_FOLDER}/" in (file.real_path or "")
        return file.path == PACKAGE_SPAN.path or file in config.base_files or is_installed

    spans = {index: edit.span for index, edit in enumerate(poll.edits) if edit.span is not None}
    theirs = {index for index, span in spans.items() if is_packaged(span)}
    overriding = {poll.edits[index].overwritten_by for index in spans.keys() - theirs}
    stages = {gate.stage for gate in poll.gates if is_packaged(gate.transform.span)}
    return PackagedWork(theirs - overriding, stages, config.options.ce is not None)

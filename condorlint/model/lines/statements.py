"""Facts about how a site's statements are written."""

from __future__ import annotations

from condorlint.config.documents import Document
from condorlint.config.problems import ConfigFault
from condorlint.config.state import LoadStep
from condorlint.model.knobs.values import load_problems
from condorlint.project.site import Site, per_site
from condorlint.source.files import SourceFile


@per_site
def checked_steps(site: Site) -> list[LoadStep]:
    """Return each statement once, in load order, unless no host takes its branch or a tag made it."""
    distinct = {id(step.statement.line.text): step for step in site.config.steps}
    return [
        step
        for step in distinct.values()
        if not step.statement.line.is_tag and (step.branch is None or not step.branch.is_irrelevant)
    ]


@per_site
def unreadable_lines(site: Site) -> set[tuple[SourceFile, int]]:
    """Return the file and first line of each statement that HTCondor cannot read."""
    troubles = (ConfigFault.INVALID_LINE, ConfigFault.INVALID_NAME)
    return {(each.span.file, each.span.line) for each in load_problems(site) if each.trouble in troubles}


def documents(site: Site) -> list[Document]:
    return site.documents


def all_steps(site: Site) -> list[LoadStep]:
    """Return every statement as it is read, in every branch."""
    return site.config.steps

"""Macro references that a shell replaces before HTCondor sees them."""

from __future__ import annotations

from typing import NamedTuple

from condorlint.catalog.knob_kinds import is_htcondors
from condorlint.catalog.knobs import split_prefix
from condorlint.config.embedding.blocks import EmbeddedFile
from condorlint.config.embedding.writes import Substitution
from condorlint.model.knobs.names import built_in_macros, is_defined_elsewhere
from condorlint.model.lines.index import subject_of
from condorlint.project.site import Site
from condorlint.source.edits import Edit
from condorlint.source.files import Span


class UnescapedReference(NamedTuple):
    span: Span
    written: str
    knob: str  # that of the statement it is in
    is_known_macro: bool  # if not, only its capitals say that it is no command
    escaping: Edit | None

    @property
    def is_a_command(self) -> bool:
        """Whether the shell runs it. Otherwise it expands a variable."""
        return self.written.startswith("$(")


def unescaped_references(site: Site) -> list[UnescapedReference]:
    found = []
    for document in site.documents:
        file = document.file
        if not isinstance(file, EmbeddedFile):
            continue
        comments = [each.text.span() for each in document.comments]
        for each in file.block.substitutions:
            span = file.own(each.span)
            knob = subject_of(site, span)
            is_known = _is_known_macro(site, each, knob)
            may_be_one = each.name.isupper() and not each.may_be_the_hosts
            if (is_known or may_be_one) and not any(comment.contains(span) for comment in comments):
                found.append(UnescapedReference(span, each.written, knob, is_known, file.escaping(each)))
    return found


def _is_known_macro(site: Site, substitution: Substitution, knob: str) -> bool:
    """Return whether the name is a macro's, and is not written as a command such as `hostname` is."""
    name = substitution.name
    if not name:
        return True
    is_defined = bool(site.config.definitions_of(name)) or is_defined_elsewhere(site, name)
    if name.islower():
        return is_defined and "_" in name and name.upper() != knob.upper() and not is_htcondors(name)
    is_built_in = is_htcondors(name) or split_prefix(name.upper())[1] in built_in_macros(site.version)
    return is_defined or is_built_in

"""A block of configuration inside a host file."""

from __future__ import annotations

import os
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from condorlint.config.embedding.writes import Quoting, Substitution, Write
from condorlint.source.edits import Edit
from condorlint.source.files import SourceFile, Span
from condorlint.source.traced import Traced


class HostComment(NamedTuple):
    """A comment to condorlint that is in the host file, but in none of its blocks."""

    span: Span
    below: Span  # the command or the YAML item that it stands above, or the line that it ends
    is_shared: bool  # that holds several blocks


class Block(NamedTuple):
    """All that a host file writes to one destination."""

    text: Traced
    destination: str
    branch_tags: frozenset[Span]  # the places of conditionals that stand for the host's own
    stretches: Sequence[Span]  # each from a command or key to the end of its text
    host_comments: Sequence[HostComment]
    quotings: Sequence[Quoting]
    substitutions: Sequence[Substitution]
    shell_variables: Collection[str]  # that the host file sets
    stray_tag_ends: Collection[int]  # of the lines that were meant to close a here-document, and do not
    is_message: bool  # all of it comes from `echo` or `printf`
    replaces_a_line: bool  # as `lineinfile` does
    is_replaced: bool  # the host file later writes the destination anew
    tasks: Sequence[
        Write
    ]  # its writes, if some are Ansible's tasks whose tags or conditions variables can settle
    set_names: Mapping[str, int]  # how often the host file sets each of Ansible's variables


class EmbeddedFile(SourceFile):
    """A block as a file of its own. It has the path and text of its host, so its spans are true places.

    Only `block.text` is configuration.
    """

    def __init__(self, host: SourceFile, block: Block, number: int) -> None:
        super().__init__(host.path, host.text, real_path=host.real_path, editable=host.editable)
        self.line_starts = host.line_starts
        self.number = number  # among the host's blocks
        self._host = host
        self.block = block._replace(
            text=self.own_text(block.text), branch_tags=frozenset(map(self.own, block.branch_tags))
        )

    @property
    def original(self) -> SourceFile:
        return self._host

    @property
    def judged_path(self) -> str:
        return os.path.join(os.sep, self.block.destination.replace("\0", ""))

    @property
    def judged_text(self) -> str:
        return self.block.text.text

    def own(self, span: Span) -> Span:
        return span._replace(file=self)

    def own_text(self, text: Traced) -> Traced:
        return Traced(text.text, tuple(each._replace(span=self.own(each.span)) for each in text.segments))

    def escaping(self, substitution: Substitution) -> Edit | None:
        """Return the edit that keeps a macro from the shell, if one backslash for each `$` does that."""
        span = self.own(substitution.span)
        if sum("\\" in each.special for each in self._quotings_at(span) if "$" in each.special) != 1:
            return None
        if any("\\" in each.special and "$" not in each.special for each in self._outer_quotings(span)):
            return None
        return Edit(span, span.text.replace("$", "\\$"))

    def _quotings_at(self, span: Span) -> list[Quoting]:
        return [
            each for each in self.block.quotings if each.span.start <= span.start <= span.end <= each.span.end
        ]

    def _outer_quotings(self, span: Span) -> list[Quoting]:
        """Return the quotings that are resolved before the shell's own."""
        around = self._quotings_at(span)
        return around[: next(index for index, each in enumerate(around) if "$" in each.special)]

    def in_host(self, edit: Edit) -> Edit | None:
        """Return an edit as it is to be made in the host file, or None if it would need escaping there."""
        if any(
            edit == self.escaping(each) for each in self.block.substitutions if each.span[1:] == edit.span[1:]
        ):
            return edit
        span, replacement = _trimmed(edit)
        is_one_to_one = any(
            origin.contains(span) and origin.text == self.block.text.text[start:end]
            for start, end, origin, _ in self.block.text.segments
        )
        special = "".join(each.special for each in self._quotings_at(span))
        is_escaped = "\\" in special and self.text[span.start - 1 : span.start] == "\\"
        if not is_one_to_one or is_escaped or not set(special).isdisjoint(replacement):
            return None
        return Edit(span, replacement)


def _trimmed(edit: Edit) -> Edit:
    """Return the edit without the text that it leaves as it is at either end."""
    (file, start, end), old, new = edit.span, edit.span.text, edit.replacement
    head = _shared_length(old, new)
    tail = _shared_length(old[head:][::-1], new[head:][::-1])
    return Edit(Span(file, start + head, end - tail), new[head : len(new) - tail])


def _shared_length(one: str, other: str) -> int:
    return next((index for index, (a, b) in enumerate(zip(one, other)) if a != b), min(len(one), len(other)))

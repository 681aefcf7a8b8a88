"""One file's statements and comments, before any of them takes effect."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from enum import Enum
from functools import reduce
from typing import TYPE_CHECKING, NamedTuple

from condorlint.catalog.version import Version
from condorlint.config.dumps import Dump, dump_in
from condorlint.config.embedding.blocks import EmbeddedFile
from condorlint.config.lines import Line, logical_lines
from condorlint.config.statements import Statement, split_statement
from condorlint.config.templating.languages import template_language
from condorlint.source.edits import Edit, edited
from condorlint.source.files import SourceFile
from condorlint.source.traced import Traced

if TYPE_CHECKING:
    from condorlint.config.templating.rendering import Rendering


class DocumentKind(Enum):
    CONFIGURATION = "configuration"
    TEMPLATE = "template"  # configuration with the tags of a language such as Jinja or ERB
    EMBEDDED = "embedded"  # a block inside YAML, a script, a Dockerfile or Terraform
    MAP = "map"  # a certificate map, one of its includes, or a map for `userMap`


class Document(NamedTuple):
    file: SourceFile
    kind: DocumentKind
    statements: list[Statement]  # one for each line; blocks are joined later, as they depend on conditionals
    comments: list[Line]
    rendering: Rendering | None = None  # of a template
    dump: Dump | None = None

    @property
    def is_template(self) -> bool:
        return self.kind is DocumentKind.TEMPLATE

    @property
    def inputs(self) -> list[SourceFile]:
        """The other files that a template is filled from: variables, and templates that it includes."""
        return [] if self.rendering is None else [*self.rendering.variables_files, *self.rendering.included]

    def edits_among(self, edits: Mapping[SourceFile, Sequence[Edit]]) -> list[Edit]:
        """Return the edits that are to this file, or to what its tags print."""
        if self.rendering is None:
            return list(edits.get(self.file, ()))
        return [edit for file, own in edits.items() if file in self.rendering.files for edit in own]

    @property
    def is_dump(self) -> bool:
        """Whether `condor_config_val -dump` or `-summary` wrote it. A template can be made from a dump."""
        return self.dump is not None


def parse_document(
    file: SourceFile,
    version: Version,
    edits: Sequence[Sequence[Edit]] = (),
    rendering: Rendering | None = None,
) -> Document:
    """Split a file into statements and comments, after making each round of `edits` in memory.

    A template is rendered without variables, unless its `rendering` is given.
    """
    is_embedded = isinstance(file, EmbeddedFile)
    if rendering is None and not is_embedded and (language := template_language(file)):
        from condorlint.config.templating.rendering import render

        rendering = render(file, language)
    kind = DocumentKind.CONFIGURATION if rendering is None else DocumentKind.TEMPLATE
    dump = None if is_embedded else dump_in(file)
    if dump is not None and rendering is None:
        edits = [dump.joins(), *edits]
    document = Document(file, DocumentKind.EMBEDDED if is_embedded else kind, [], [], rendering, dump)
    for line in _lines(file, rendering, edits):
        if line.is_comment:
            document.comments.append(line)
        else:
            document.statements.append(split_statement(line, version))
    return document


def _lines(file: SourceFile, rendering: Rendering | None, edits: Sequence[Sequence[Edit]]) -> Iterable[Line]:
    source = rendering or (file.block if isinstance(file, EmbeddedFile) else None)
    if source is None:
        return logical_lines(reduce(edited, edits, Traced.of_file(file)))
    lines = logical_lines(reduce(edited, edits, source.text))
    return (line._replace(is_tag=line.text.segments[0].span in source.branch_tags) for line in lines)

"""The here-documents and strings of a Terraform or Packer file."""

from __future__ import annotations

import re
from collections.abc import Iterator

from condorlint.config.embedding.escapes import unescaped, without
from condorlint.config.embedding.tags import unmasked
from condorlint.config.embedding.writes import HostNotes, Write, WriteMode
from condorlint.source.traced import Traced

_TOKEN = re.compile(
    r"""(?:#|//).*|/\*(?s:.*?)(?:\*/|\Z)|(?P<brace>[{}])"""
    r"""|(?:(?<![\w.-])(?P<key>[\w-]+|"[^"\n]{0,200}")[ \t]*[=:][ \t]*(?:\w+\(){0,3})?"""
    r"""(?:<<(?P<dash>-?)(?P<tag>[A-Za-z_][\w-]*)[ \t]*\n|"(?P<string>(?:[^"\\\n]|\\.)*)"?)"""
)
_DESTINATION_KEYS = ("destination", "filename", "path", "file")
_CONTENT_KEYS = ("content", "contents", "data")


def terraform_writes(text: Traced, notes: HostNotes) -> Iterator[Write]:
    blocks: list[list[Write]] = [[]]  # the values in each pair of braces that is open, by their keys
    position = 0
    while found := _TOKEN.search(text.text, position):
        position = found.end()
        if found["brace"] == "{":
            blocks.append([])
        elif found["brace"] and len(blocks) > 1:
            yield from _placed(blocks.pop())
        elif found["tag"] or found["string"]:
            value, position = (
                _here_document(text, found, notes) if found["tag"] else _string(text, found, notes)
            )
            anchor = text.span(found.start(), found.start() + 1)
            blocks[-1].append(Write(value, anchor, (found["key"] or "").strip('"')))
    for values in blocks:
        yield from _placed(values)


def _string(text: Traced, found: re.Match[str], notes: HostNotes) -> tuple[Traced, int]:
    notes.quote(text, *found.span("string"), '"\\\n')
    return unescaped(text.slice(*found.span("string")), '"'), found.end()


def _here_document(text: Traced, found: re.Match[str], notes: HostNotes) -> tuple[Traced, int]:
    closing = re.compile(rf"(?m)^[ \t]*{found['tag']}[ \t]*$").search(text.text, found.end())
    if closing is None:
        notes.failures.append(
            (text.span(*found.span("tag")), f"does not close the here-document {found['tag']}")
        )
        return Traced(), len(text)
    body = text.slice(found.end(), closing.start())
    if found["dash"]:
        notes.quote(body, 0, len(body), "\n")
        indent = min(map(len, re.findall(r"(?m)^([ \t]*)\S", body.text)), default=0)
        body = without(body, rf"(?m)^[ \t]{{1,{indent}}}") if indent else body
    return body, closing.end()


def _placed(values: list[Write]) -> Iterator[Write]:
    """Yield the values of one block, with the path that another of them gives for its content."""
    paths = (unmasked(each.text).text for each in values if each.destination in _DESTINATION_KEYS)
    path = next(paths, None)
    for each in values:
        if path is not None and each.destination in _CONTENT_KEYS:
            yield each._replace(destination=path)
        else:
            yield each if "\n" in each.text.text else each._replace(mode=WriteMode.RUN)

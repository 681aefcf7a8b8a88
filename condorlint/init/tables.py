"""Writing a proposed site as TOML."""

from __future__ import annotations

import json
import re
import textwrap
from collections.abc import Sequence

from condorlint.init.proposals import ProposedSite
from condorlint.source.holes import reveal

_COMMENT_WIDTH = 98


def site_table(host: ProposedSite, names_pool: bool) -> str:
    key = host.name if re.fullmatch(r"[A-Za-z0-9_-]+", host.name) else quoted(host.name)
    lines = [f"[site.{key}]", _list("config", host.paths)]
    if host.variables.paths:
        lines.append(_list("vars", host.variables.paths))
    if host.variables.values:
        pairs = ", ".join(f"{name} = {_value(value)}" for name, value in host.variables.values)
        lines.append(f"set-vars = {{ {pairs} }}")
    if host.variables.unknown:
        lines.append(_list("unknown-vars", host.variables.unknown))
    if host.gap:
        lines.append(comment(f"Not complete, since {host.gap}.") + "complete = false")
    if not host.variables.are_all:
        lines.append("complete-vars = false")
    if host.is_ce:
        lines.append("ce = true")
    if host.base:
        lines.append(_list("base", host.base))
    if host.routes_to is not None:
        lines.append(f"routes-to = {quoted(host.routes_to)}")
    if names_pool:
        lines.append(f"pool = {quoted(host.pool)}")
    return "".join([*map(comment, host.remarks), *(f"{line}\n" for line in lines)])


def _value(value: object) -> str:
    if isinstance(value, tuple):
        return f"[{', '.join(map(_value, value))}]"
    return quoted(value) if isinstance(value, str) else json.dumps(value)


def _list(key: str, texts: Sequence[str]) -> str:
    items = list(map(quoted, texts))
    line = f"{key} = [{', '.join(items)}]"
    return (
        line
        if len(line) <= _COMMENT_WIDTH
        else f"{key} = [\n" + "".join(f"  {each},\n" for each in items) + "]"
    )


def quoted(text: str) -> str:
    """Return a TOML string that has only printable characters, so that it is also safe in a comment."""
    return re.sub(r"[^ -~]", _escaped, json.dumps(text, ensure_ascii=False))


def _escaped(match: re.Match[str]) -> str:
    char = match[0]
    if char.isprintable():
        return char
    return "\ufffd" if "\ud800" <= char <= "\udfff" else f"\\U{ord(char):08X}"


def comment(text: str) -> str:
    printable = "".join(char if char.isprintable() else "\ufffd" for char in reveal(text))
    lines = textwrap.wrap(printable, _COMMENT_WIDTH, break_long_words=False, break_on_hyphens=False)
    return "".join(f"# {line}\n" for line in lines)

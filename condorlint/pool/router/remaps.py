"""TransferOutputRemaps, `from=to;from=to`, as the router applies it to a grid job's files."""

from __future__ import annotations

import re

from condorlint.catalog.switches import behaves
from condorlint.catalog.version import Version
from condorlint.source.traced import ASCII_SPACE

_MAX_STEPS = 128
_RULE = r"(?:\A|(?<=;))((?:\\=|[^={}])*)=((?:\\;|[^;])*);?"


def parse_remaps(text: str, version: Version) -> dict[str, str]:
    """Return the target of each name.

    The first rule for a name counts. A backslash protects `=` in a name and `;` in its target.
    """
    rules: dict[str, str] = {}
    rule = _RULE.format(";" if behaves(version, "remaps-skip-rules-without-target") else "")
    for name, target in re.findall(rule, re.sub("[\t\n]", "", text)):
        rules.setdefault(
            name.replace("\\=", "=").strip(ASCII_SPACE), target.replace("\\;", ";").strip(ASCII_SPACE)
        )
    return rules


def remapped(rules: dict[str, str], path: str) -> str:
    """Return `path` after the remaps, or unchanged if they loop.

    Rules apply again to their own result. Where none fits a path, they are tried on its folder.
    """
    head, tail = path, ""
    result = path
    for _ in range(_MAX_STEPS):
        if head in rules:
            head = rules[head]
            result = head + tail
        elif "/" in head:
            head, _, last = head.rpartition("/")
            tail = f"/{last}{tail}"
        else:
            return result
    return path

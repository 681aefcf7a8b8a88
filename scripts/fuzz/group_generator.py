"""Random trees of accounting groups, each with a pool and a demand."""

from __future__ import annotations

from collections.abc import Iterator
from random import Random
from typing import Any

_STATIC = ("0", "0.5", "2", "3", "5", "8", "10", "12", "20", "2 * 7", "45")
_DYNAMIC = ("0.1", "0.2", "0.25", "0.3", "0.333", "0.4", "0.5", "0.66", "0.7", "1", "1.0 / 3", "2/3")
_SWITCHES = (
    ("GROUP_ACCEPT_SURPLUS = true", 0.55),
    ("NEGOTIATOR_ALLOW_QUOTA_OVERSUBSCRIPTION = false", 0.45),
    ("NEGOTIATOR_USE_SLOT_WEIGHTS = false", 0.25),
    ("GROUP_AUTOREGROUP = true", 0.04),
)
_FATAL = (
    "GROUP_QUOTA_{} = -1",
    "GROUP_QUOTA_{} = 50%",
    "GROUP_ACCEPT_SURPLUS_{} = yes",
    "GROUP_SORT_EXPR = {} +",
)


def group_tree(chance: Random) -> dict[str, Any]:
    names = list(_names(chance, "", 0))
    listed = [name for name in names if chance.random() < 0.95] or names
    chance.shuffle(listed)
    lines = [f"GROUP_NAMES = {', '.join(listed)}"]
    lines += (line for name in names for line in _knobs(chance, chance.choice((name, name, name.upper()))))
    lines += (line for line, odds in _SWITCHES if chance.random() < odds)
    if chance.random() < 0.05:
        lines.append(chance.choice(_FATAL).format(chance.choice(names)))
    owners = [*names, "<none>", f"{chance.choice(names)}.stray"]
    demand = {name: chance.choice((1, 3, 7, 15, 40, 100)) for name in owners if chance.random() < 0.55}
    return {
        "config": "\n".join(lines) + "\n",
        "cores": chance.choice((7, 10, 30, 64, 100)),
        "demand": demand or {"<none>": 1},
    }


def _names(chance: Random, prefix: str, depth: int) -> Iterator[str]:
    for word in chance.sample(("art", "Bio", "chem", "geo_x"), chance.randint(2, 3)):
        yield prefix + word
        if depth < 2 and chance.random() < 0.4 - 0.15 * depth:
            yield from _names(chance, f"{prefix}{word}.", depth + 1)


def _knobs(chance: Random, name: str) -> Iterator[str]:
    if chance.random() < 0.35:
        yield f"GROUP_QUOTA_{name} = {chance.choice(_STATIC)}"
    if chance.random() < 0.8:
        yield f"GROUP_QUOTA_DYNAMIC_{name} = {chance.choice(_DYNAMIC)}"
    if chance.random() < 0.3:
        yield f"GROUP_ACCEPT_SURPLUS_{name} = {chance.choice(('true', 'false'))}"
    if chance.random() < 0.02:
        yield f"GROUP_AUTOREGROUP_{name} = true"

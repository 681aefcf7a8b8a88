"""The filters that are evaluated: most of Jinja's, and those of Ansible that configuration tends to use.

Any other is unknown. So are those whose result depends on chance, the clock, the host or its files.
"""

from __future__ import annotations

import itertools
import json
import math
import posixpath
import re
import shlex
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from jinja2 import Environment, pass_environment
from jinja2.filters import FILTERS as DEFAULT_FILTERS
from jinja2.filters import make_attrgetter

from condorlint.config.templating.jinja import patterns
from condorlint.config.templating.jinja.values import (
    NotKnownError,
    UnknownValue,
    is_missing,
    joined,
    spelt,
    text_of,
)

# These decide for themselves what to do with an unknown argument.
TAKE_UNKNOWNS = frozenset({"default", "d", "mandatory", "ternary", "string", "safe", "comment"})
_JINJAS_OWN = (
    "abs", "batch", "capitalize", "center", "count", "dictsort", "first", "float", "format", "groupby",
    "indent", "int", "items", "last", "length", "list", "lower", "map", "max", "min", "reject", "rejectattr",
    "replace", "reverse", "round", "select", "selectattr", "sort", "title", "trim", "truncate", "upper",
    "wordcount",
)  # fmt: skip
_TRUE_WORDS = ("true", "yes", "on", "1")
_SIZE = re.compile(r"\s*(\d+\.?\d*)\s*(?:([KMGTPE])B?|B)?\s*")


def _default(value: Any, default_value: Any = "", boolean: bool = False) -> Any:
    return default_value if is_missing(value) or (boolean and not value) else value


def _bool(value: Any) -> bool:
    return value.lower() in _TRUE_WORDS if isinstance(value, str) else bool(value == 1)


def _ternary(value: Any, true_val: Any, false_val: Any, none_val: Any = None) -> Any:
    if value is None and none_val is not None:
        return none_val
    return true_val if value else false_val


@pass_environment
def _join(environment: Environment, items: Iterable[Any], d: Any = "", attribute: Any = None) -> Any:
    values = items if attribute is None else map(make_attrgetter(environment, attribute), items)
    return joined([each for value in values for each in (d, value)][1:])


@pass_environment
def _sum(environment: Environment, items: Iterable[Any], attribute: Any = None, start: Any = 0) -> Any:
    values = items if attribute is None else map(make_attrgetter(environment, attribute), items)
    return list(itertools.chain(start, *values)) if isinstance(start, list) else sum(values, start)


def _comment(text: Any, style: str = "plain", **layout: Any) -> str:
    """Return a comment of HTCondor's kind. What it says does not matter, so it may be unknown."""
    if style != "plain" or layout:
        raise NotKnownError
    lines = ["..."] if isinstance(text, UnknownValue) else text.split("\n")
    return "\n".join(["#", *(f"# {line}" if line else "#" for line in lines), "#"])


def _key(item: Any, case_sensitive: bool = True) -> Any:
    if isinstance(item, (list, dict)):
        return json.dumps(item, sort_keys=True), None
    return item.lower() if isinstance(item, str) and not case_sensitive else item


@pass_environment
def _unique(
    environment: Environment, items: Iterable[Any], case_sensitive: bool = False, attribute: Any = None
) -> list[Any]:
    part_of = make_attrgetter(environment, attribute)
    return _distinct(items, lambda item: _key(part_of(item), case_sensitive))


def _distinct(items: Iterable[Any], key: Callable[[Any], Any] = _key) -> list[Any]:
    found: dict[Any, Any] = {}
    for item in items:
        found.setdefault(key(item), item)
    return list(found.values())


def _those(items: Iterable[Any], others: Iterable[Any], are_among: bool) -> list[Any]:
    keys = set(map(_key, others))
    return _distinct(item for item in items if (_key(item) in keys) == are_among)


def _flatten(items: Iterable[Any], levels: int | None = None, skip_nulls: bool = True) -> Iterator[Any]:
    for item in items:
        if isinstance(item, (list, tuple)) and levels != 0:
            yield from _flatten(item, levels and levels - 1, skip_nulls)
        elif not (skip_nulls and item in (None, "None", "null")):
            yield item


def _combine(*tables: Any, recursive: bool = False) -> dict[Any, Any]:
    merged: dict[Any, Any] = {}
    for table in _flatten(tables, 1):
        for key, value in table.items():
            old = merged.get(key)
            if recursive and key in merged and any(isinstance(each, UnknownValue) for each in (old, value)):
                value = UnknownValue(is_defined=True)
            elif recursive and isinstance(old, Mapping) and isinstance(value, Mapping):
                value = _combine(old, value, recursive=True)
            merged[key] = value
    return merged


def _to_pairs(table: Mapping[Any, Any], key_name: str = "key", value_name: str = "value") -> list[Any]:
    return [{key_name: key, value_name: value} for key, value in table.items()]


def _from_pairs(pairs: Iterable[Any], key_name: str = "key", value_name: str = "value") -> dict[Any, Any]:
    return {pair[key_name]: pair[value_name] for pair in pairs}


def _to_json(value: Any, indent: int | None = None, sort_keys: bool = False) -> str:
    return json.dumps(value, indent=indent, sort_keys=sort_keys)


def _to_bytes(size: Any) -> int:
    found = _SIZE.fullmatch(str(size))
    if found is None:
        raise NotKnownError
    return round(float(found[1]) * (1 << 10 * " KMGTPE".index(found[2] or " ")))


FILTERS: dict[str, Callable[..., Any]] = {
    **{name: DEFAULT_FILTERS[name] for name in _JINJAS_OWN},
    "basename": posixpath.basename,
    "bool": _bool,
    "combine": _combine,
    "comment": _comment,
    "d": _default,
    "default": _default,
    "dict2items": _to_pairs,
    "difference": lambda items, others: _those(items, others, False),
    "dirname": posixpath.dirname,
    "flatten": _flatten,
    "human_to_bytes": _to_bytes,
    "intersect": lambda items, others: _those(items, others, True),
    "items2dict": _from_pairs,
    "join": _join,
    "mandatory": lambda value, msg=None: UnknownValue() if is_missing(value) else value,
    "path_join": lambda parts: parts if isinstance(parts, str) else posixpath.join(*parts),
    "pow": math.pow,
    "product": itertools.product,
    "quote": lambda value: shlex.quote("" if value is None else str(value)),
    "regex_escape": lambda text: re.escape(text),
    "regex_findall": patterns.find_all,
    "regex_replace": patterns.replace,
    "regex_search": patterns.search,
    "safe": lambda value: value,
    "split": lambda text, *options, **named: text.split(*options, **named),
    "splitext": posixpath.splitext,
    "string": lambda value: value if isinstance(value, UnknownValue) else text_of(spelt(value)),
    "sum": _sum,
    "ternary": _ternary,
    "to_json": _to_json,
    "to_nice_json": lambda value, indent=4, sort_keys=True: _to_json(value, indent, sort_keys),
    "union": lambda items, others: _distinct([*items, *others]),
    "unique": _unique,
    "zip": zip,
}

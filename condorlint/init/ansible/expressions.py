"""Turning the values of a task into expressions of Jinja."""

from __future__ import annotations

import json
import re


def bare(expression: object) -> str:
    """Return an expression on one line, without the braces that it may be written in."""
    return re.sub(r"^\{\{(.*)\}\}$", r"\1", " ".join(str(expression).split())).strip()


def expression_of(value: object) -> str:
    """Return data as an expression of Jinja, in which the tags of its texts are evaluated."""
    if isinstance(value, list):
        return f"[{', '.join(map(expression_of, value))}]"
    if isinstance(value, dict):
        return (
            f"{{ {', '.join(f'{json.dumps(key)}: {expression_of(each)}' for key, each in value.items())} }}"
        )
    if not isinstance(value, str):
        return "none" if value is None else json.dumps(value, default=str)
    pieces = enumerate(re.split(r"(?s)\{\{(.*?)\}\}", value.strip()))
    return (
        " ~ ".join(f"({each})" if index % 2 else json.dumps(each) for index, each in pieces if each) or '""'
    )

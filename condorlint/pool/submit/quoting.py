"""The double quotes around a submit file's arguments and environment."""

from __future__ import annotations

import re

from condorlint.classad.functions.command_lines import new_words


class QuotingError(Exception):
    """A line of arguments or variables whose quotes do not pair up. The text is condor_submit's message."""


def quoted_words(text: str) -> list[str]:
    """Split a line in the new syntax, which is enclosed in double quotes. Raises `QuotingError`."""
    inner = re.match(r'"((?:[^"]|"")*)', text)
    if inner is None:
        raise QuotingError("Expecting a double-quoted string.")
    rest = text[inner.end() :].rstrip()
    if rest != '"':
        raise QuotingError(
            f"Unexpected characters following double-quote: {rest}" if rest else "Unterminated double-quote."
        )
    line = inner[1].replace('""', '"')
    words = new_words(line)
    if words is None:
        raise QuotingError("Unbalanced quote starting here: '" + line.rpartition("'")[2])
    return words

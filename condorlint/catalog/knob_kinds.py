"""What a knob's name says about its value."""

from __future__ import annotations

import re

from condorlint.catalog.knobs import find_knob, split_prefix

_FREE_TEXT = re.compile(
    r"(?:^|_)(?:ARGS|ARGUMENTS|ENV|ENVIRONMENT|CMD|COMMAND|REGEXP?|PATTERN|FORMAT|DESCRIPTION|SIGNATURE|PROMPT"
    r"|PASSWORD|SECRET|SUBJECT|MESSAGE|MSG|TEXT|OPTIONS|OPTS|MAPDATA|INVENTORY)(?:_|$)|ENV$"
    r"|^COLLECTOR_NAME$"
)
_GATHERED = ("_ATTRS", "_EXPRS", "_NAMES", "_JOBLIST", "DAEMON_LIST", "_VOLUMES", "_PLUGINS", "_LIBS")


def is_free_text(name: str) -> bool:
    """Whether a knob holds arguments, an environment, a pattern or prose, where anything may be meant."""
    return _FREE_TEXT.search(name.upper()) is not None


def is_gathered(knob: str) -> bool:
    """Whether the upper-case knob is a list to which each file or template adds its own items."""
    return knob.endswith(_GATHERED)


def is_list(knob: str) -> bool:
    return knob.endswith((*_GATHERED, "_METHODS", "_DEBUG", "_USERS")) or knob.startswith(
        ("ALLOW_", "DENY_", "FLOCK_")
    )


def is_htcondors(name: str) -> bool:
    """Whether HTCondor itself reads a knob of this name, as opposed to a site's own macro."""
    knob = find_knob(split_prefix(name.upper())[1])
    return knob is not None and not (knob.is_broad and knob.name.startswith("<"))

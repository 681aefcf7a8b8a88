"""Files that look like configuration and are not: submit files, ads, maps, shell files."""

from __future__ import annotations

import re

from condorlint.catalog.security import security_words
from condorlint.catalog.submit_commands import submit_commands
from condorlint.catalog.version import DEFAULT_VERSION
from condorlint.config.documents import Document
from condorlint.config.statements import Statement, StatementKind

_SHELL_ASSIGNMENT = r"""(?:export\s+)?[A-Za-z_]\w*=(?:"[^"]*"|'[^']*'|[^\s"'])*(?:\s+#.*)?"""
_SHELL_COMMAND = r"(?:export|source|unset|ulimit|umask|test|set|\.|\[\[?|if \[\[?|: \"?\$\{\w+)[ :]|fi\Z"
_SHELL_PATH = r"/(?:default|sysconfig)/[^/]+\Z|[/._-](?:env|environment|sysconfig)(?:\.\w+)?\Z"
# In any case, since no configuration has a use for them.
_TELLING_COMMANDS = frozenset(
    {"executable", "universe", "arguments", "request_memory", "transfer_input_files", "grid_resource"}
)
_AD_ATTRIBUTES = frozenset({"clusterid", "jobstatus", "jobuniverse"})
_MAP_LINE = re.compile(r"(\S+)\s+[^=\s]")


def is_foreign(statement: Statement) -> bool:
    """Return whether a line gives its file away as a submit description, an ad or a map."""
    word = statement.name.text.lower()
    if statement.kind is StatementKind.ASSIGNMENT and not statement.between and statement.operator == "=":
        return word in _TELLING_COMMANDS or word in _AD_ATTRIBUTES
    first = _MAP_LINE.match(statement.line.text.text)
    methods = ("*", *security_words("AUTHENTICATION_METHODS"))
    return word == "queue" or (first is not None and first[1] in methods)


def is_submit_command(statement: Statement) -> bool:
    """Return whether a line is written as a submit description's are. A knob is usually in upper case."""
    name = statement.name.text
    if statement.kind is not StatementKind.ASSIGNMENT or statement.operator != "=":
        return False
    is_attribute = name.startswith("+") or name.upper().startswith("MY.")
    return is_attribute or (not name.isupper() and name.lower() in submit_commands(DEFAULT_VERSION))


def is_in_shell_style(document: Document) -> bool:
    """Return whether a shell could read every statement, which has no spaces around its `=`."""
    lines = [statement.line.text.text for statement in document.statements]
    return bool(lines) and all(
        re.fullmatch(_SHELL_ASSIGNMENT, line) or re.match(_SHELL_COMMAND, line) for line in lines
    )


def has_shell_commands(document: Document) -> bool:
    return any(re.match(_SHELL_COMMAND, statement.line.text.text) for statement in document.statements)


def is_named_for_a_shell(absolute_path: str) -> bool:
    """Return whether the path is like `/etc/default/NAME`, `/etc/sysconfig/NAME` or `NAME.env`."""
    return re.search(_SHELL_PATH, absolute_path) is not None

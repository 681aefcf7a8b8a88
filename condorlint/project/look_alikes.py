"""Files of `NAME = value` lines that HTCondor's daemons never read: submit descriptions and shell files."""

from __future__ import annotations

import re

from condorlint.catalog.submit_commands import submit_commands
from condorlint.catalog.version import DEFAULT_VERSION
from condorlint.config.documents import Document
from condorlint.config.statements import Statement, StatementKind

_SHELL_ASSIGNMENT = re.compile(r"""(?:export\s+)?[A-Za-z_]\w*=(?:"[^"]*"|'[^']*'|[^\s"'])*(?:\s+#.*)?""")
_SHELL_COMMAND = r"(?:export|source|unset|ulimit|umask|test|set|\.|\[\[?|if \[\[?|: \"?\$\{\w+)[ :]|fi\Z"
_SHELL_PATH = re.compile(r"/(?:default|sysconfig)/[^/]+\Z|[/._-](?:env|environment|sysconfig)(?:\.\w+)?\Z")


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
        _SHELL_ASSIGNMENT.fullmatch(line) or re.match(_SHELL_COMMAND, line) for line in lines
    )


def has_shell_commands(document: Document) -> bool:
    return any(re.match(_SHELL_COMMAND, statement.line.text.text) for statement in document.statements)


def is_named_for_a_shell(absolute_path: str) -> bool:
    """Return whether the path is like `/etc/default/NAME`, `/etc/sysconfig/NAME` or `NAME.env`."""
    return _SHELL_PATH.search(absolute_path) is not None

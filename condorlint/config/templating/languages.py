"""Telling which template language, if any, a file is written in.

`@NAME@` and `%%NAME%%` are placeholders if one of them stands for a line, a knob's name or what `use`
names.
"""

from __future__ import annotations

import os
import re

from condorlint.source.files import SourceFile

JINJA, ERB, EPP, GO, TERRAFORM = "Jinja", "ERB", "EPP", "Go", "Terraform"
PLACEHOLDERS = "placeholders"  # `$NAME` and `${NAME}`, for envsubst or Python's string.Template
MARKERS = "markers"  # `@NAME@` and the like, for sed or configure

_BY_EXTENSION = {
    **dict.fromkeys((".j2", ".jinja", ".jinja2"), JINJA),
    **dict.fromkeys((".gotmpl", ".ctmpl"), GO),
    ".erb": ERB,
    ".epp": EPP,
    ".tftpl": TERRAFORM,
    ".envsubst": PLACEHOLDERS,
}
_ANY_LANGUAGE = (".tmpl", ".templ", ".tpl", ".template")
TEMPLATE_EXTENSIONS = (*_BY_EXTENSION, *_ANY_LANGUAGE)
# A name before a `(` is one of HTCondor's macro functions.
BARE_PLACEHOLDER = r"(?<![$\\])\$[A-Za-z_]\w*\b(?!\()"
PLACEHOLDER = rf"{BARE_PLACEHOLDER}|(?<![$\\])\$\{{[A-Za-z_]\w*(?::?[-=?][^{{}}\n]*)?\}}"
MARKER = r"@@?[A-Z][A-Z0-9_]+@@?|%%[A-Z][A-Z0-9_]+%%"
# Where HTCondor could not read it: as a line, as a knob's name, or as what `use` names.
_MARKED_STATEMENT = rf"(?m)^[ \t]*(?:(?i:use)[ \t]+\w+[ \t]*:[ \t]*)?({MARKER})[ \t\r]*(?:$|=)"
_NAMED_AS_TEMPLATE = r"(?i)(?:^|[._-])(?:template|tmpl|tpl)(?:[._-]|$)|\.in$"

# Each row has a language, a string that is cheap to look for, and a pattern for markup that plain
# configuration never has. `${X}` does not count, since in a plain file it is a mistake to report.
# Nor does a ClassAd list of lists, `{{1, 2}, {3}}`.
_MARKUP = (
    (EPP, "<%", r"<%[-=]? *(?:\||(?:if |unless )?\$\w)[^<]{0,2000}?%>"),
    (ERB, "<%", r"<%[-=#\s].{0,2000}?%>"),
    (JINJA, "{%", r"\{%[-+]?\s*[a-z]{2,}\b[^{]{0,2000}?%\}"),
    (GO, "{{", r"\{\{-? *(?:/\*|(?:[a-z]\w* +\(?){0,5}(?:\.[A-Za-z ]|\$\w)|end *-?\}\})"),
    (
        JINJA,
        "{{",
        r"\{\{-? *[A-Za-z_][\w.]*(?: *[|(\[~+*/-][^{}\n]{0,500}| +\w[^{}\n]{0,500}| *)\}\}(?! *\})",
    ),
    (JINJA, "{#", r"(?m)^[ \t]*\{#.{0,2000}?#\}"),
    (TERRAFORM, "%{", r"%\{~? *(?:if|for) "),
)


def template_language(file: SourceFile) -> str | None:
    """Return the file's template language, judged by its extension or its markup, or None."""
    extension = os.path.splitext(file.path)[1].lower()
    if extension in _BY_EXTENSION:
        return _BY_EXTENSION[extension]
    for language, sign, markup in _MARKUP:
        if sign in file.text and re.search(markup, file.text, re.DOTALL):
            return language
    if _has_a_marked_statement(file.text):
        return MARKERS
    if extension in _ANY_LANGUAGE and "{{" in file.text:
        return JINJA
    if extension in _ANY_LANGUAGE and not re.search(BARE_PLACEHOLDER, file.text):
        return TERRAFORM if "${" in file.text else JINJA
    return PLACEHOLDERS if "$" in file.text and _has_placeholders(file) else None


def deployed_name(path: str) -> str:
    """Return the name of a file without the extension of a template."""
    name = path.rpartition(os.sep)[2]
    return name.rpartition(".")[0] if name.lower().endswith((*TEMPLATE_EXTENSIONS, ".in")) else name


def is_named_as_template(path: str) -> bool:
    return re.search(_NAMED_AS_TEMPLATE, os.path.basename(path)) is not None


def has_template_extension(path: str, language: str) -> bool:
    return _BY_EXTENSION.get(os.path.splitext(path)[1].lower()) == language


def _has_a_marked_statement(text: str) -> bool:
    if "@" not in text and "%%" not in text:
        return False
    closings = {f"@{tag}" for tag in re.findall(r"@=[ \t]*(\S+)", text)}  # `@END@` may close a block.
    return not closings.issuperset(re.findall(_MARKED_STATEMENT, text))


def _has_placeholders(file: SourceFile) -> bool:
    """Return whether `$NAME` is meant as a placeholder. In a plain file it is a mistake to report.

    The file's name must say so, or else it has several, one of them as a whole line.
    """
    if is_named_as_template(file.path):
        return re.search(PLACEHOLDER, file.text) is not None
    if not re.search(rf"(?m)(?<!\\\n)(?<!\\\r\n)^(?:{PLACEHOLDER})[ \t\r]*$", file.text) or "@=" in file.text:
        return False
    return len(set(re.findall(PLACEHOLDER, re.sub(r"(?m)^[ \t]*#.*", "", file.text)))) > 1

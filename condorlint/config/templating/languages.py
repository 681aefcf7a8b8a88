"""Telling which template language, if any, a file is written in."""

from __future__ import annotations

import os
import re

from condorlint.source.files import SourceFile

JINJA, ERB, EPP, GO, TERRAFORM = "Jinja", "ERB", "EPP", "Go", "Terraform"

_BY_EXTENSION = {
    **dict.fromkeys((".j2", ".jinja", ".jinja2"), JINJA),
    **dict.fromkeys((".gotmpl", ".ctmpl"), GO),
    ".erb": ERB,
    ".epp": EPP,
    ".tftpl": TERRAFORM,
}
_ANY_LANGUAGE = (".tmpl", ".templ", ".tpl", ".template")
TEMPLATE_EXTENSIONS = (*_BY_EXTENSION, *_ANY_LANGUAGE)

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
    if extension in _ANY_LANGUAGE:
        return TERRAFORM if "${" in file.text and "{{" not in file.text else JINJA
    return None

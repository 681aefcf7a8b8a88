"""Macro references in the text that a script writes."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.lint.findings import Confidence, Finding, Fix, Label, Severity
from condorlint.lint.registry import rule
from condorlint.model.causes import Cause
from condorlint.model.macros.unescaped import UnescapedReference, unescaped_references
from condorlint.project.site import Site
from condorlint.source.characters import shorten


@rule(
    "unescaped-macro-reference",
    Severity.WARNING,
    over=unescaped_references,
    before=Cause.COMMENT_IN_CONTINUATION,
)
def unescaped_macro_reference(reference: UnescapedReference, site: Site) -> Iterator[Finding]:
    r"""A script writes configuration, and its shell replaces a macro before HTCondor sees it.

    In a here-document whose tag has no quotes, and between double quotes, `$(START)` is a command to run.
    The shell finds no such command, puts nothing in its place, and goes on. `$ENV(HOME)`, the other macro
    functions and `$$(Memory)` lose their first part in the same way. A real command, such as
    `$(hostname)` or `$(nproc)`, is not reported; what it prints is unknown.

    Bad:
        #!/bin/sh
        cat >> /etc/condor/config.d/50-site.conf <<EOF
        START = $(START) && TARGET.RequestCpus <= $CORES
        EOF

    Good:
        #!/bin/sh
        cat >> /etc/condor/config.d/50-site.conf <<EOF
        START = \$(START) && TARGET.RequestCpus <= $CORES
        EOF
    """
    written = shorten(reference.written)
    escaped = reference.span.text.replace("$", "\\$") + written[len(reference.span.text) :]
    if reference.is_a_command:
        deed, effect = f"runs `{written}` as a command", "there is no such command, so it becomes empty text"
    else:
        deed, effect = f"expands the start of `{written}`", "only the part in brackets is left of it"
    advice = f"write `{escaped}`, or use single quotes or a quoted tag, as in `<<'EOF'`"
    yield Finding(
        f"the shell {deed}, so the macro never reaches HTCondor",
        Label(reference.span, "replaced by the shell"),
        effect=f"{effect} in {reference.knob}",
        help=advice if reference.escaping else "escape its `$` from each shell that reads this text",
        fix=Fix(f"write `{escaped}`", [reference.escaping]) if reference.escaping else None,
        confidence=None if reference.is_known_macro else Confidence.MEDIUM,
    )

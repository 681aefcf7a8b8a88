"""What the rules about routes and transforms share."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from condorlint.lint.findings import Finding, Fix, Severity, replacing
from condorlint.model.lines.statements import is_placeholder, outside_strings
from condorlint.model.scripts.script import Script
from condorlint.model.scripts.scripts import scripts
from condorlint.project.site import Site
from condorlint.source.traced import Traced


def in_each_script(site: Site, check: Callable[[Script], Iterable[Finding]]) -> Iterator[Finding]:
    """Text that several of them share is reported once, and nothing in an unused one is an error."""
    seen = set()
    for script in scripts(site):
        for finding in check(script):
            span = finding.at.span
            if span.file.editable and span not in seen:
                seen.add(span)
                is_too_high = not script.surely_runs and finding.severity in (None, Severity.ERROR)
                yield finding._replace(severity=Severity.WARNING) if is_too_high else finding


def has_placeholder(text: str) -> bool:
    """Whether an installer is to fill part of it in. In a transform, `${name}` is a slip for `$(name)`."""
    return is_placeholder(outside_strings(text).replace("${", ""))


def rewriting(text: Traced, start: int, end: int, replacement: str, *, is_safe: bool = False) -> Fix | None:
    """A fix for part of `text`, unless that comes from a macro, which may be right elsewhere."""
    origin = text.origin(start, end)
    if origin is None or origin.via or origin.span.text != text.text[start:end]:
        return None
    fix = replacing(origin.span, replacement, is_safe=is_safe)
    return fix if replacement else fix._replace(title=f"remove `{origin.span.text.strip()}`")

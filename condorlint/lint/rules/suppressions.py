"""Rules about suppression comments themselves."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.lint.findings import Finding, Label, Severity, replacing
from condorlint.lint.idle_suppressions import idle_suppressions
from condorlint.lint.registry import all_rules, families, rule
from condorlint.lint.suppressions import Suppression, written_suppressions
from condorlint.project.site import Site
from condorlint.source.characters import shorten
from condorlint.source.suggestions import closest
from condorlint.source.traced import Traced


@rule("invalid-suppression", Severity.WARNING, over=written_suppressions)
def invalid_suppression(suppression: Suppression, site: Site) -> Iterator[Finding]:
    """A suppression comment is malformed, or names no rule or family that exists.

    It suppresses nothing. Write `# condorlint: ignore[rule, rule] reason` on a line of its own above
    the statement, or `ignore-file[...]` anywhere in the file.

    Bad:
        # condorlint: ignore[per-job-requirment] one job per submit here
        APPEND_RANK = QDate

    Good:
        # condorlint: ignore[per-job-requirement] one job per submit here
        APPEND_RANK = QDate
    """
    known = [*all_rules(), *families()]
    if not suppression.names:
        advice = "write `# condorlint: ignore[rule, rule] reason`, or `ignore-file[...]`"
        yield Finding("this comment names no rule to ignore", Label(suppression.comment), help=advice)
    for name in suppression.names:
        if name.text not in known:
            guess = closest(name.text, known)
            yield Finding(
                f"there is no rule or family `{shorten(name.text)}` to ignore",
                Label(name.span()),
                help=f"did you mean `{guess}`?" if guess else "`condorlint rule` lists them",
                fix=replacing(name.span(), guess) if guess else None,
            )


@rule("unused-suppression", Severity.INFO, over=idle_suppressions, needs_every_site=True)
def unused_suppression(idle: tuple[Suppression, Traced], site: Site) -> Iterator[Finding]:
    """A suppression comment names a rule that does not fire there.

    The cause was probably repaired, and the comment would now hide a new one. Some rules fire only
    on a complete configuration or for a chosen version, so check that way before removing it.

    Bad:
        # condorlint: ignore[per-job-requirement] one job per submit here
        APPEND_RANK = TARGET.Memory

    Good:
        APPEND_RANK = TARGET.Memory
    """
    suppression, name = idle
    yield Finding(
        f"`{name.text}` is ignored here, but does not fire",
        Label(name.span()),
        help="remove the name" if len(suppression.names) > 1 else "remove the comment",
    )

"""Text that looks like a macro reference and is not one."""

from __future__ import annotations

import re
from collections.abc import Iterator

from condorlint.catalog.defaults import defaults, detected_names
from condorlint.catalog.knobs import find_knob
from condorlint.config.diagnosis import is_valid_name
from condorlint.config.macros import FUNCTIONS, NearMacro, scan
from condorlint.lint.findings import Finding, Label, Severity, replacing
from condorlint.lint.registry import rule
from condorlint.project.expressions import expressions
from condorlint.project.site import Site, per_site
from condorlint.project.values import KnobValue, knob_values, written_definitions
from condorlint.source.characters import name_character, shorten
from condorlint.source.files import Span
from condorlint.source.lazy_patterns import lazy_pattern
from condorlint.source.suggestions import closest
from condorlint.source.traced import Traced
from condorlint.source.tuples import NamedTuple

_OTHER_BRACKETS = lazy_pattern(r"\$(?:\{\s*([\w.]+)\s*[})]|\[\s*([\w.]+)\s*\]|\s+\(([\w.]+)\))", re.ASCII)
_NO_DOLLAR = lazy_pattern(r"(?<![\w$)])[%&@]?\(([A-Za-z_][\w.]*)\)", re.ASCII)
_FOR_A_SHELL = lazy_pattern(
    r"(?:^|_)(?:ARGS|ARGUMENTS|ENV|ENVIRONMENT|CMD|COMMAND|SCRIPT|PROMPT)(?:_|$)|ENV$", re.IGNORECASE
)
_SHELL_COMMAND = lazy_pattern(r"\(|/?[a-z][a-z0-9_/.-]*(?: +[-+/\w$'\"]|-\w+\))")
_LONGEST_REFERENCE = 200


class _Slip(NamedTuple):
    start: int
    end: int
    cause: str
    help: str
    repair: str | None = None


class _Context(NamedTuple):
    site: Site
    is_expression: bool
    is_for_a_shell: bool  # `$NAME` and `$(command)` may be meant for a shell that runs later

    def is_code(self, text: str, position: int) -> bool:
        """In an expression and outside its strings, where no `$` can be right."""
        return self.is_expression and _count_quotes(text[:position]) % 2 == 0

    def is_knob(self, name: str) -> bool:
        if self.site.config.definitions_of(name) or self.site.neighbours.defines(name):
            return True
        version = self.site.version
        if name.upper() in detected_names(version) or defaults(version).get(name.upper()):
            return name.isupper()
        knob = find_knob(name)
        return knob is not None and not knob.is_pattern and "_" in name


@rule(
    "malformed-macro-reference",
    Severity.ERROR,
    supersedes=["expression-syntax", "invalid-transform", "invalid-value", "unquoted-string", "slot-layout"],
)
def malformed_macro_reference(site: Site) -> Iterator[Finding]:
    """Something looks like a macro reference, but HTCondor leaves it in the value as text.

    Only `$(NAME)`, `$(NAME:default)` and the upper-case functions are macros. `$NAME`, `${NAME}`,
    an expression or spaces inside `$( )`, and a default with an operator or a quote in it are not,
    and HTCondor says nothing. In an expression the result does not parse. Match-time `$$(...)` and
    shell text in arguments and environments are left alone.

    Bad:
        SYSTEM_PERIODIC_HOLD = $(JobStatus == 1) && NumJobStarts > 10

    Good:
        SYSTEM_PERIODIC_HOLD = (JobStatus == 1) && NumJobStarts > 10
    """
    spoilt = {
        each.text.span(each.error.start, each.error.end)[:2]: each for each in expressions(site) if each.error
    }
    live = {value.definition for value in knob_values(site)}
    overridden = [each for each in written_definitions(site) if each not in live and not each.is_extended]
    seen = set()
    for value in [*knob_values(site), *(KnobValue(each, site.config) for each in overridden)]:
        for span, written, slip in _slips_of(site, value):
            if span in seen:
                continue
            seen.add(span)
            user = spoilt.get(span[:2])
            effect = f"the text stays in the value of {value.definition.name} as it is"
            if user is not None:
                effect = f"the text stays, so {user.name} does not parse and {user.when_unparsable()}"
            is_in_force = value.definition in live and value.definition.taken is not False
            yield Finding(
                f"`{shorten(written)}` in {value.definition.name} is not a macro reference: {slip.cause}",
                Label(span, "not expanded"),
                effect=effect,
                help=slip.help,
                fix=replacing(span, slip.repair) if slip.repair and span.text == written else None,
                severity=None if is_in_force else Severity.WARNING,
            )


@per_site
def _read_as_expressions(site: Site) -> set[str]:
    """The expression knobs, and the macros that are pasted into one outside its strings."""
    names = set()
    for expression in expressions(site):
        names.add(expression.value.definition.knob)
        text = expression.text
        quotes = 0
        for segment in text.segments if expression.error else ():
            if segment.via and quotes % 2 == 0:
                names.add(segment.via[-1].name.upper())
            quotes += _count_quotes(text.text[segment.start : segment.end])
    return names


def _count_quotes(text: str) -> int:
    return text.count('"') - text.count('\\"')


def _slips_of(site: Site, value: KnobValue) -> Iterator[tuple[Span, str, _Slip]]:
    definition = value.definition
    if not _is_suspect(definition.raw.text):
        return
    text = definition.raw if value.is_another_language else value.expansion.rope.flat()
    context = _Context(
        site, definition.knob in _read_as_expressions(site), bool(_FOR_A_SHELL.search(definition.knob))
    )
    for slip in _slips(text, value, context):
        span = text.span(slip.start, slip.end)
        if span.file.editable and _is_own(text, slip, value):
            yield span, text.text[slip.start : slip.end], slip


def _is_suspect(raw: str) -> bool:
    return any(isinstance(found, NearMacro) for found in scan(raw)) or _NO_DOLLAR.search(raw) is not None


def _is_own(text: Traced, slip: _Slip, value: KnobValue) -> bool:
    """Text that another macro brings in is judged there, by that knob's purpose."""
    origin = text.origin(slip.start, slip.start + 1)
    return origin is not None and all(
        step.name.upper().endswith(value.definition.knob) for step in origin.via
    )


def _slips(text: Traced, value: KnobValue, context: _Context) -> Iterator[_Slip]:
    covered = 0
    for found in scan(text.text):
        if isinstance(found, NearMacro) and not found.word.startswith("$") and found.start >= covered:
            here = context
            if value.is_another_language and found.bad is not None and text.text.startswith("$(", found.bad):
                continue  # The inner macro is replaced first, when the line runs.
            if value.is_another_language:
                line = text.text[text.text.rfind("\n", 0, found.start) + 1 : found.start]
                here = context._replace(
                    is_for_a_shell=any(map(_FOR_A_SHELL.search, re.findall(r"\w+", line)))
                )
            if slip := _slip(text.text, found, here):
                covered = slip.end
                yield slip
    if not context.is_expression and not value.is_another_language:
        yield from _without_dollar(text.text, value, context.site)


def _slip(text: str, found: NearMacro, context: _Context) -> _Slip | None:
    if found.bad is not None:
        return _bad_inside(text, found, context)
    if text[found.end - 1] == "(":
        return None if context.is_for_a_shell else _unknown_function(text, found, context)
    brackets = _OTHER_BRACKETS.match(text, found.start)
    name = next(filter(None, brackets.groups())) if brackets else found.word
    if not name or context.is_for_a_shell or text[found.start - 1 : found.start] == "\\":
        return None
    is_certain = bool(brackets) and name.upper().startswith("MY.")
    if is_certain or context.is_knob(name) or context.is_code(text, found.start):
        cause = (
            "only round brackets, right after the `$`, make one"
            if brackets
            else "its parentheses are missing"
        )
        return _Slip(
            found.start, brackets.end() if brackets else found.end, cause, f"write `$({name})`", f"$({name})"
        )
    return None


def _unknown_function(text: str, found: NearMacro, context: _Context) -> _Slip | None:
    guess = closest(found.word, FUNCTIONS)
    if guess is None and not (found.word.isupper() or context.is_code(text, found.start)):
        return None
    is_case = guess is not None and guess == found.word.upper()
    cause = "function names are upper case" if is_case else f"there is no function ${found.word}"
    advice = f"write `${guess}`" if guess else f"the functions are ${', $'.join(FUNCTIONS)} and $F"
    return _Slip(found.start, found.end - 1, cause, advice, guess and f"${guess}")


def _bad_inside(text: str, found: NearMacro, context: _Context) -> _Slip | None:
    assert found.bad is not None
    end = _matching_end(text, found.end)
    inside = text[found.end : end - 1] if end else text[found.end : found.bad].partition("\n")[0]
    name, colon, default = inside.partition(":")
    is_shell = context.is_for_a_shell or _SHELL_COMMAND.match(text, found.end)
    if is_shell and not context.is_knob(name.strip()) and not context.is_code(text, found.start):
        return None
    opening = text[found.start : found.end]
    first = re.match(r"[\w.]*", inside, re.ASCII)
    assert first is not None
    if end is None or (context.is_knob(first[0]) and text[found.bad] in "}]"):
        stop = found.end + first.end()
        stop += text[stop : stop + 1] in ("}", "]")
        whole = f"{opening}{first[0]})"
        return _Slip(
            found.start, stop, "it is not closed by `)`", f"write `{whole}`", whole if first[0] else None
        )
    if is_valid_name(inside.strip()):
        whole = f"{opening}{inside.strip()})"
        return _Slip(found.start, end, "it has spaces around the name", f"write `{whole}`", whole)
    if colon and is_valid_name(name):
        cause = f"a default may not hold {name_character(text[found.bad])}"
        if "(" not in default and not found.word and context.is_expression:
            whole = f"$({name}:({default}))"
            return _Slip(found.start, end, cause, f"put the default in parentheses: `{whole}`", whole)
        return _Slip(
            found.start, end, cause, f"put the default in a knob of its own: `{opening}{name}:$(THAT_KNOB))`"
        )
    if re.search(r"[=<>!&|+*]|\s-|-\s", inside):
        if context.is_knob(first[0]):
            whole = f"($({first[0]}){inside[first.end() :]})"
            return _Slip(
                found.start, end, "only a name may stand inside `$( )`", f"write `{shorten(whole)}`", whole
            )
        advice = f"remove the `$` to make it plain parentheses: `({shorten(inside)})`"
        return _Slip(found.start, end, "only a name may stand inside `$( )`", advice, f"({inside})")
    cause = f"a name may not hold {name_character(text[found.bad])}"
    return _Slip(found.start, end, cause, "a name has only letters, digits, `_`, `.` and `/`")


def _matching_end(text: str, start: int) -> int | None:
    depth = 1
    for position, char in enumerate(text[start : start + _LONGEST_REFERENCE].partition("\n")[0], start + 1):
        depth += (char == "(") - (char == ")")
        if depth == 0:
            return position
    return None


def _without_dollar(text: str, value: KnobValue, site: Site) -> Iterator[_Slip]:
    """`(NAME)` in a value that is no expression, nor part of one."""
    knob = value.definition.knob
    for match in _NO_DOLLAR.finditer(text):
        name = match[1]
        is_for_htcondor = (known := find_knob(knob)) is not None and not known.is_broad
        if is_for_htcondor and (
            name.upper() == knob or (name.isupper() and _Context(site, False, False).is_knob(name))
        ):
            yield _Slip(*match.span(), "it does not start with `$`", f"write `$({name})`", f"$({name})")

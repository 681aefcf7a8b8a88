"""Values that do not have the form in which their knob is read."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from condorlint.catalog.knob_kinds import knob_kind
from condorlint.catalog.knobs import find_knob
from condorlint.catalog.named_lists import list_kind
from condorlint.catalog.scopes import expression_knob
from condorlint.catalog.value_forms import ValueForm, debug_flags, value_form
from condorlint.catalog.version import Version
from condorlint.classad.values import Unknown
from condorlint.config.configuration import Config
from condorlint.config.knobs import Provider
from condorlint.config.numbers import read_boolean, read_integer, read_real
from condorlint.lint.findings import Confidence, Finding, Label, Severity, replacing
from condorlint.lint.labels import while_overridden
from condorlint.lint.registry import rule, whole_site
from condorlint.model.knobs.names import is_used
from condorlint.model.knobs.text_faults import (
    ValueFault,
    bad_address,
    bad_daemon,
    bad_environment,
    bad_interface,
    bad_pattern,
    stray_punctuation,
)
from condorlint.model.knobs.values import KnobValue, knob_values, overridden_values
from condorlint.project.site import Site
from condorlint.source.characters import shorten
from condorlint.source.durations import seconds_in
from condorlint.source.suggestions import closest
from condorlint.source.traced import Traced

_TRUTH_WORDS = {
    **dict.fromkeys(("yes", "y", "on", "t", "enabled", "enable", '"true"'), "true"),
    **dict.fromkeys(("no", "n", "off", "f", "disabled", "disable", "none", '"false"'), "false"),
}
_LOG_SIZE = r"(?i)\+?\d+\s*(?:m(?:[bi][a-z]*)?|[a-ln-z][a-z]*)?"
_PERIOD = r"(?is)\+?\d+(?:[smh].*)?"
_IDS = re.compile(r"[+-]?\d+\.\s*[+-]?\d")
_NAME = ValueForm("name", "", "", is_refusal=False)
_CONCURRENCY_LIMIT = ValueForm("double", "", "the negotiator exits when a job asks for this limit", False)


@rule("invalid-value", Severity.ERROR, over=knob_values, supersedes=["listed-but-undefined"])
def invalid_value(value: KnobValue, site: Site) -> Iterator[Finding]:
    """A value is not the number, boolean or word that its knob takes, or is out of range.

    Nothing is checked at load; the daemon that reads the knob exits when it does. Numbers and booleans
    may be constant expressions such as `5 * 60`, but take no units, quotes or `;`, and `yes` and `no`
    are not booleans. Quotes, a stray bracket or a `;` around a path, a host name or a list become part
    of it. A collector's address is no URL, and has one port. `CONDOR_IDS` takes numbers, not names. A
    port range must not end below its start. `NETWORK_INTERFACE` takes no subnet or host name. An
    environment is `"A=1 B=2"` or `A=1;B=2`, and no mixture of the two.

    A value that another file replaces is checked too, as a warning.

    Bad:
        NEGOTIATOR_CONSIDER_PREEMPTION = no

    Good:
        NEGOTIATOR_CONSIDER_PREEMPTION = false
    """
    yield from _invalid(value, site)


@invalid_value.also(over=overridden_values)
def _in_overridden_value(value: KnobValue, site: Site) -> Iterator[Finding]:
    return (while_overridden(each, value) for each in _invalid(value, site))


def _invalid(value: KnobValue, site: Site) -> Iterator[Finding]:
    form = _form_of(site, value.definition.knob)
    if form is None or form.form not in _CHECKS:
        return
    text = value.text.strip()
    is_the_sites = text and (value.definition.provider is not Provider.TEMPLATE or text.span().file.editable)
    if (
        is_the_sites
        and not _holds_a_pasted_value(value)
        and (fault := _CHECKS[form.form](text, form, site.version))
    ):
        yield _finding(value, fault.part or text, fault, form)


def _form_of(site: Site, name: str) -> ValueForm | None:
    if expression_knob(name):
        return None
    form, knob = value_form(name, site.version), find_knob(name)
    if form is not None and form.form == "program":
        return _NAME
    if form is not None or knob is None:
        return form
    if knob.name == "<NAME>_LIMIT":
        return None if is_used(site, name) else _CONCURRENCY_LIMIT
    holds_names = knob_kind(name).is_place or knob_kind(name).is_extensible
    return _NAME if holds_names and not knob.is_broad else None


def _holds_a_pasted_value(value: KnobValue) -> bool:
    """Return whether a list of attributes starts with another macro's value.

    In `STARTD_ATTRS = $(Site)` the mistake is the reference, and the quotes in Site are right.
    """
    kind = list_kind(value.definition.knob)
    if kind is None or not kind.lists_attributes or (origin := value.text.strip().origin()) is None:
        return False
    return any(step.name.upper() not in (value.definition.key, value.definition.knob) for step in origin.via)


def _finding(value: KnobValue, text: Traced, fault: ValueFault, form: ValueForm) -> Finding:
    definition, span = value.definition, text.span()
    is_here = definition.span.contains(span)
    return Finding(
        f"{definition.name} is `{shorten(value.text.text.strip())}`, {fault.cause}",
        Label(span),
        [] if is_here or not definition.span.file.editable else [Label(definition.name_span, "used here")],
        effect=form.outcome,
        help=fault.help or (f"write `{fault.repair}`" if fault.repair else ""),
        fix=replacing(span, fault.repair) if fault.repair and span.text == text.text else None,
        severity=None if form.is_refusal else Severity.WARNING,
        # Such a name may as well be one that a script reads.
        confidence=Confidence.LOW if form is _CONCURRENCY_LIMIT else None,
        habit=fault.cause if fault.repair else "",
    )


@invalid_value.also(over=whole_site)
def _reversed_port_ranges(config: Config, site: Site) -> Iterator[Finding]:
    for direction in ("", "IN_", "OUT_"):
        low, high = (config.definition(f"{direction}{end}PORT") for end in ("LOW", "HIGH"))
        if (
            low is None
            or high is None
            or not (site.is_ordered or low.span.outermost.file is high.span.outermost.file)
        ):
            continue
        first, last = (config.integer(each.name, 0) for each in (low, high))
        if 0 < last < first:
            yield Finding(
                f"{high.name} is {last}, below {low.name}, which is {first}",
                Label(high.written.span()),
                [Label(low.written.span(), "the range starts here")],
                effect="the range is ignored, so daemons use ports that a firewall may block",
                help="swap the two values",
                severity=Severity.WARNING,
            )


def _boolean(value: Traced, form: ValueForm, version: Version) -> ValueFault | None:
    word = value.text.lower()
    if word == form.detail or read_boolean(value.text, version, lenient=form.is_lenient) is not None:
        return None
    repair = _TRUTH_WORDS.get(word.rstrip(";")) or closest(word, ("true", "false"))
    return ValueFault("which is not a boolean", "" if repair else "write `true` or `false`", repair)


def _number(value: Traced, form: ValueForm, version: Version) -> ValueFault | None:
    text = value.text
    number = read_integer(text, version) if form.form == "int" else read_real(text, version)
    if isinstance(number, Unknown):
        return None
    if number is None:
        return ValueFault(
            "which is not an integer" if form.form == "int" else "which is not a number", *_as_a_number(text)
        )
    least, greatest = form.bounds
    if least is not None and number < least:
        return ValueFault(f"below its minimum of {least}", f"write at least {least}")
    if greatest is not None and number > greatest:
        return ValueFault(f"above its maximum of {greatest}", f"write at most {greatest}")
    return None


def _as_a_number(text: str) -> tuple[str, str | None]:
    """Return advice for text that should be a number, and the number that was probably meant."""
    plain = text.strip('";').replace(",", "")
    if re.fullmatch(r"-?\d+(\.\d+)?", plain):
        return "", plain
    # A lone `m` may as well stand for megabytes.
    if (seconds := seconds_in(text)) is not None and not re.fullmatch(r"(?i)[\d. ]+m", text):
        return f"it takes no unit; in seconds, that is {seconds}", None
    if re.fullmatch(r"(?i)\d+\s*[a-z]+", text):
        return "it takes no unit; write a plain number, or a product such as `4 * 1024`", None
    if re.fullmatch(r"\d+(\.\d+)?\s*%", text):
        return "it takes no percentage; write a plain number", None
    if re.fullmatch(r"[A-Za-z_]\w*", text) and text.isupper():
        return f"for the value of a knob, write `$({text})`", None
    return "write a number, or a constant expression such as `5 * 60`", None


def _word(value: Traced, form: ValueForm, _version: Version) -> ValueFault | None:
    allowed = form.detail.split()
    if value.text.lower() in map(str.lower, allowed):
        return None
    guess = closest(value.text.strip('";'), allowed)
    return ValueFault(f"which is not one of {', '.join(allowed)}", repair=guess)


def _log_size(value: Traced, _form: ValueForm, _version: Version) -> ValueFault | None:
    if re.fullmatch(_LOG_SIZE, value.text):
        return None
    return ValueFault(
        "which is not a size or a time", "write a whole number with a unit, such as `100 MB` or `1 day`"
    )


def _period(value: Traced, _form: ValueForm, _version: Version) -> ValueFault | None:
    if re.fullmatch(_PERIOD, value.text):
        return None
    return ValueFault("which is not a period", "write a whole number, with `s`, `m` or `h` right after it")


def _debug_flags(value: Traced, _form: ValueForm, _version: Version) -> ValueFault | None:
    for word in re.finditer(r"(?<!\w)(?:D_)?([A-Z_]+)", value.text.upper()):
        guess = None if word[1] in debug_flags() else _flag_meant(word[1])
        if guess is not None:
            return ValueFault(
                f"in which {word[0]} is not a flag", repair=f"D_{guess}", part=value.slice(*word.span())
            )
    return None


def _flag_meant(word: str) -> str | None:
    flags = sorted(debug_flags())
    spelt_out = (flag for flag in flags if len(word) > 3 and flag.startswith(word))
    return closest(word, flags) or next(spelt_out, None)


def _ids(value: Traced, _form: ValueForm, _version: Version) -> ValueFault | None:
    if _IDS.match(value.text):
        return None
    advice = "write the two numbers with a dot between them, as in `991.991`; `id condor` shows them"
    return ValueFault("which is not a numeric user ID and group ID", advice)


def _rounding(value: Traced, _form: ValueForm, version: Version) -> ValueFault | None:
    from condorlint.pool.submit.rounding import parse_rule

    if not parse_rule("", value, version).error:
        return None
    return ValueFault(
        "which is no way of rounding", "write a percentage such as `25%`, or a number of digits up to 9"
    )


_CHECKS: dict[str, Callable[[Traced, ValueForm, Version], ValueFault | None]] = {
    "bool": _boolean,
    "int": _number,
    "double": _number,
    "words": _word,
    "log-size": _log_size,
    "period": _period,
    "debug": _debug_flags,
    "rounding": _rounding,
    "ids": _ids,
    "addresses": bad_address,
    "name": stray_punctuation,
    "interface": bad_interface,
    "environment": bad_environment,
    "pattern": bad_pattern,
    "daemons": bad_daemon,
}

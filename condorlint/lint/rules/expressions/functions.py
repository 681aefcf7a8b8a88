"""Calls that fail, and calls that are out of place in matchmaking."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.catalog.daemons import only_daemon_with
from condorlint.catalog.version import NEWEST_VERSION
from condorlint.classad import tree
from condorlint.classad.calls import Function
from condorlint.classad.functions.registry import (
    find_function,
    function_names,
    is_in_wrong_case,
    signature_of,
)
from condorlint.classad.functions.signatures import LIST
from condorlint.config.configuration import Config
from condorlint.config.unknowns import LIBRARY_KNOBS
from condorlint.lint.findings import Confidence, Severity
from condorlint.lint.part_findings import PartFinding, when_undefined
from condorlint.lint.registry import rule
from condorlint.model.expressions.finding import sound_expressions
from condorlint.model.expressions.parts import TextRange
from condorlint.model.expressions.site_expression import SiteExpression
from condorlint.model.expressions.types import noun_for, types_of
from condorlint.project.site import Site, per_site
from condorlint.source.suggestions import closest
from condorlint.source.wording import count

# Functions of other languages, and what ClassAds have instead.
_ELSEWHERE = {
    **dict.fromkeys(("defined", "isdefined", "exists"), "x isnt undefined"),
    **dict.fromkeys(("len", "length", "strlen", "count"), "size(x)"),
    **dict.fromkeys(("concat", "sprintf", "format"), "strcat(a, b)"),
    **dict.fromkeys(
        ("contains", "match", "matches", "startswith", "endswith", "strstr", "regex"), "regexp(pattern, x)"
    ),
    **dict.fromkeys(("if", "iif", "ifelse"), "ifThenElse(test, a, b)"),
    **dict.fromkeys(("lower", "lowercase"), "toLower(x)"),
    **dict.fromkeys(("upper", "uppercase"), "toUpper(x)"),
    **dict.fromkeys(("str", "tostring"), "string(x)"),
    **dict.fromkeys(("float", "double"), "real(x)"),
    **dict.fromkeys(("in", "ismember", "inlist"), "member(x, list)"),
    "abs": "max({x, -x})",
    "sqrt": "pow(x, 0.5)",
    "now": "time()",
    "not": "!x",
    "substring": "substr(x, offset, length)",
}


@rule("bad-function-call", Severity.ERROR, over=sound_expressions, supersedes=["function-in-matchmaking"])
def bad_function_call(expression: SiteExpression, site: Site) -> Iterator[PartFinding]:
    """A function does not exist, or cannot take the arguments that it is given.

    The expression parses, and the call is `error` whenever it is evaluated: nothing starts, or the
    policy never fires. `max` and `min` take one list, as in `max({a, b})`. A function of the site's own
    needs `CLASSAD_USER_LIBS` in every daemon that evaluates it, which for `START` includes the
    negotiator. If the library is set where condorlint cannot see, list the function under
    `known-functions` in the settings, or give it a stand-in.

    Bad:
        JOB_DEFAULT_REQUESTMEMORY = max(MemoryUsage, 2048)

    Good:
        JOB_DEFAULT_REQUESTMEMORY = max({MemoryUsage, 2048})
    """
    for call in expression.calls:
        if site.knows_function(call.name):
            continue
        function = find_function(call.name, expression.version)
        if function is None:
            fault = _missing(call, expression, site)
        else:
            fault = _unavailable(call, function, expression) or _unfit(call, function, expression, site)
        if fault is not None:
            yield fault


def _fault(
    call: tree.Call, expression: SiteExpression, cause: str, advice: str, meant: str | None = None
) -> PartFinding:
    return PartFinding(
        TextRange(call.start, call.name_end),
        f"{expression.name} calls {call.name}(){cause}",
        "",
        when_undefined(expression, "an error"),
        advice,
        meant,
    )


def _missing(call: tree.Call, expression: SiteExpression, site: Site) -> PartFinding | None:
    if _may_load_libraries(site):
        daemon = _evaluator_without_libraries(expression, site)
        advice = f"set CLASSAD_USER_LIBS for the {daemon} too"
        return _fault(call, expression, f", but the {daemon} loads no library", advice) if daemon else None
    if find_function(call.name, NEWEST_VERSION) is not None:
        return _fault(call, expression, f", which HTCondor {expression.version} lacks", "upgrade HTCondor")
    cause = ", which is not a ClassAd function"
    if instead := _ELSEWHERE.get(call.name.lower()):
        return _fault(call, expression, cause, f"write `{instead}`")
    if guess := closest(call.name, function_names(expression.version)):
        return _fault(call, expression, cause, f"did you mean `{guess}`?", guess)
    fault = _fault(
        call,
        expression,
        f"{cause}, and CLASSAD_USER_LIBS names no library",
        "name its library in CLASSAD_USER_LIBS, or list it under `known-functions` in the settings",
    )
    return fault if site.config.is_complete else fault._replace(confidence=Confidence.LOW)


@per_site
def _may_load_libraries(site: Site) -> bool:
    return any(
        site.neighbours.defines(knob)
        or any(each.rope.size for host in site.pool for each in host.config.definitions_of(knob))
        for knob in LIBRARY_KNOBS
    )


def _evaluator_without_libraries(expression: SiteExpression, site: Site) -> str | None:
    evaluators = expression.knob.evaluators if expression.knob is not None else ()
    for daemon in (each for each in evaluators if each in ("startd", "negotiator", "schedd")):
        if any(_lacks_libraries(host.config_as(daemon)) for host in site.hosts_of(daemon.upper())):
            return daemon
    return None


def _lacks_libraries(config: Config) -> bool:
    is_conditional = any(each.branch for knob in LIBRARY_KNOBS for each in config.definitions_of(knob))
    return config.is_complete and not is_conditional and not any(map(config.is_set, LIBRARY_KNOBS))


def _unavailable(call: tree.Call, function: Function, expression: SiteExpression) -> PartFinding | None:
    if is_in_wrong_case(call.name, expression.version):
        cause = f", which works only when spelt {function.name}"
        return _fault(call, expression, cause, f"write `{function.name}`", function.name)
    daemon, knob = only_daemon_with(function.name), expression.knob
    if (
        daemon is not None
        and knob is not None
        and daemon not in knob.evaluators
        and "daemon" not in knob.evaluators
    ):
        return _fault(
            call,
            expression,
            f", which only the {daemon} has",
            f"use it in a knob that the {daemon} evaluates",
        )
    return None


def _unfit(call: tree.Call, function: Function, expression: SiteExpression, site: Site) -> PartFinding | None:
    signature, number = signature_of(function), len(call.arguments)
    if not function.accepts(number):
        given = f"with {count(number, 'argument')}"
        if number > 1 and function.most == 1 and signature.parameter(0) == LIST:
            items = expression.text.text[call.arguments[0].start : call.arguments[-1].end]
            fault = _fault(call, expression, f" {given}, but it takes one list", "put the arguments in `{ }`")
            return fault._replace(part=call, replacement=f"{call.name}({{{items}}})")
        wanted_count = "none" if function.most == 0 else function.arity
        return _fault(call, expression, f" {given}, but it takes {wanted_count}", "correct the call")
    for index, argument in enumerate(() if function.lazy else call.arguments):
        types, wanted = types_of(argument, expression, site), signature.parameter(index)
        if types and not types & wanted:
            noun = noun_for(wanted) or "another type"
            cause = f", whose argument {index + 1} must be {'an integer' if wanted == {int} else noun}"
            is_string_list = function.name == "member" and types == {str}
            advice = (
                "use `stringListMember` for a list in a string" if is_string_list else "correct the argument"
            )
            return _fault(call, expression, cause, advice)._replace(
                part=argument, label=noun_for(types) or ""
            )
    return None


@rule("function-in-matchmaking", Severity.WARNING, over=sound_expressions)
def function_in_matchmaking(expression: SiteExpression, site: Site) -> Iterator[PartFinding]:
    """The negotiator has to call `random()`, or a function from a library, for every slot.

    The negotiator tests one job of each autocluster and reuses the answer, and the startd tests the
    match again. With `random()` in a requirement they disagree, so matches are made and then refused.
    A library's function runs for each slot and autocluster in every cycle, so a slow one stalls the
    pool; that is only `info`. `random()` in a rank merely breaks ties, and is left alone.

    Bad:
        START = random(10) < 5

    Good:
        START = SlotID <= 4
    """
    if not expression.is_negotiated:
        return
    for call in expression.calls:
        name = TextRange(call.start, call.name_end)
        if call.name.lower() == "random" and expression.result == "boolean":
            yield PartFinding(
                name,
                f"{expression.name} calls random(), so a job and a slot match one moment and not the next",
                "drawn anew at each evaluation",
                "the negotiator and the daemons that check its match disagree, so matches are wasted",
                "draw the number once, with `$RANDOM_INTEGER(...)` or with EVALSET in a job transform",
            )
        elif _may_load_libraries(site) and find_function(call.name, expression.version) is None:
            yield PartFinding(
                name,
                f"{expression.name} makes the negotiator call {call.name}(), from a library, for every slot",
                "not built in",
                "a slow call stretches each negotiation cycle, and one answer serves a whole autocluster",
                "compute the value beforehand, in a startd cron job or a job transform",
                severity=Severity.INFO,
            )

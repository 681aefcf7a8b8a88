"""SUBMIT_REQUIREMENT_NAMES: the tests that a job must pass to enter the queue."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from enum import Enum
from typing import NamedTuple, Optional

from condorlint.catalog.attributes import attribute_names
from condorlint.classad.ad import Ad
from condorlint.classad.evaluator import Evaluator, Trace
from condorlint.classad.explain import Clause, deciding_clauses
from condorlint.classad.expression import Expression
from condorlint.classad.parser import ParseError
from condorlint.classad.tree import Node
from condorlint.classad.values import AdValue, ListValue, Unknown, truth
from condorlint.config.configuration import Config
from condorlint.config.watching import watching
from condorlint.pool.submit.draft import string_text
from condorlint.pool.submit.listing import IgnoredItem, ListOmission
from condorlint.source.certainty import CERTAIN, Certainty
from condorlint.source.files import Span
from condorlint.source.holes import has_hole, hole, hole_labels, reveal
from condorlint.source.traced import Traced
from condorlint.transform.expressions import may_parse, parse_evaluated

PREFIX = "SUBMIT_REQUIREMENT_"


class RequirementExpression(Expression[Optional[Node]]):
    """The schedd reads one expression, with escapes in its strings, and ignores what follows `node.end`."""

    def __init__(self, text: Traced, node: Node | None, ignored: IgnoredItem | None) -> None:
        super().__init__(text, node)
        self.ignored = ignored  # why there is no node


class SubmitRequirement(NamedTuple):
    entry: Traced  # the name in the list
    test: RequirementExpression
    reason: RequirementExpression
    is_warning: bool
    certainty: Certainty = CERTAIN  # of its definition

    @property
    def name(self) -> str:
        return self.entry.text

    @property
    def knob(self) -> str:
        return PREFIX + self.name

    @property
    def span(self) -> Span:
        """Its test, or what is wrong with that."""
        return self.test.ignored.span if self.test.ignored else self.test.text.span()


class RequirementResult(Enum):
    PASSED = "passed"
    WARNED = "warned"
    REFUSED = "refused"
    UNKNOWN = "unknown"
    IGNORED = "ignored"
    NOT_REACHED = "not reached"


class RequirementCheck(NamedTuple):
    """One requirement on one job."""

    requirement: SubmitRequirement
    result: RequirementResult
    message: str | None = None  # what the user sees
    clauses: Sequence[Clause] = ()  # why it is not true
    reads: tuple[str, ...] = ()  # the job's attributes, in lower case
    remarks: Sequence[str] = ()  # on what would surprise its author
    unknowns: Sequence[str] = ()  # the labels of what the result hangs on


def submit_requirements(config: Config) -> list[SubmitRequirement]:
    """Every listed name in order, those that the schedd ignores included."""
    entries = config.value(f"{PREFIX}NAMES").words()
    return [_requirement(config, entry) for entry in entries if entry.text != "NAMES"]


def _requirement(config: Config, entry: Traced) -> SubmitRequirement:
    with watching(config) as reads:
        test, reason = _expression(config, entry, ""), _expression(config, entry, "_REASON")
        is_warning = config.boolean(f"{PREFIX}{entry.text}_IS_WARNING", False)
    certainty = reads.certainty | config.doubts.of_item(f"{PREFIX}NAMES", entry)
    return SubmitRequirement(entry, test, reason, is_warning, certainty)


def schedd_ad(config: Config) -> Ad:
    """MY in a submit requirement. What only a running schedd knows, such as its job counts, is unknown."""
    ad = Ad.of({name: hole(f"the schedd's {name}") for name in attribute_names("schedd")})
    host = config.value("FULL_HOSTNAME").text
    ad.delete("CurrentTime")
    ad.delete("TargetType")
    ad.set("MyType", '"Scheduler"')
    ad.set("Machine", string_text(host, config.version))
    ad.set("Name", string_text(schedd_name(config), config.version))
    for knob in ("SCHEDD_ATTRS", "SCHEDD_EXPRS", "SYSTEM_SCHEDD_ATTRS"):
        for name in config.words(knob):
            text = config.value(f"SCHEDD_{name.text}").text or config.value(name.text).text
            knobs = (f"SCHEDD_{name.text}", name.text)
            missing = Certainty.joined(map(config.doubts.of_knob, knobs))
            if not text:
                missing |= config.doubts.of_item(knob, name)
            if not missing.is_certain:  # Only a requirement that reads it is in doubt.
                config.unknowns.describe(missing.doubts[0])
                ad.set(name.text, hole(missing.doubts[0].text))
            elif may_parse(text, config.version):
                ad.set(name.text, text)
    return ad


def schedd_name(config: Config) -> str:
    name, host = config.value("SCHEDD_NAME").text, config.value("FULL_HOSTNAME").text
    return name if "@" in name else f"{name}@{host}" if name and name != host else host


def check_job(
    requirements: Sequence[SubmitRequirement], evaluator: Evaluator, schedd: Ad, job: Ad
) -> Iterator[RequirementCheck]:
    """The first refusal ends the checking."""
    is_refused = False
    for requirement in requirements:
        check = (
            RequirementCheck(requirement, RequirementResult.NOT_REACHED)
            if is_refused
            else _check(requirement, evaluator, schedd, job)
        )
        is_refused |= check.result is RequirementResult.REFUSED
        yield check


def _expression(config: Config, entry: Traced, suffix: str) -> RequirementExpression:
    text = config.value(f"{PREFIX}{entry.text}{suffix}")
    if not text:
        is_unknown = has_hole(entry.text) or config.expander.open_world
        return RequirementExpression(
            text,
            None,
            IgnoredItem(ListOmission.UNKNOWN if is_unknown else ListOmission.UNDEFINED, entry.span()),
        )
    try:
        return RequirementExpression(text, parse_evaluated(text.text, config.version), None)
    except ParseError as error:
        return RequirementExpression(
            text, None, IgnoredItem(ListOmission.UNPARSABLE, text.span(error.start, error.end), error.message)
        )


def _check(requirement: SubmitRequirement, evaluator: Evaluator, schedd: Ad, job: Ad) -> RequirementCheck:
    node = requirement.test.node
    if node is None:
        unknowns = hole_labels(requirement.name)
        return RequirementCheck(
            requirement,
            RequirementResult.UNKNOWN if unknowns else RequirementResult.IGNORED,
            unknowns=unknowns,
        )
    trace = evaluator.trace(node, schedd, job, _scopes(schedd, job))
    unknowns = list(trace.value.reasons) if isinstance(trace.value, Unknown) else []
    misread = [key for key in trace.names_read(schedd) if key in job and key not in trace.names_read(job)]
    if unknowns and "name" in misread:
        # The test was written for the job's Name, so any host's name gives the likely answer.
        schedd = schedd.copy()
        schedd.set("Name", reveal(schedd.text("Name") or ""))
        trace = evaluator.trace(node, schedd, job, _scopes(schedd, job))
    verdict = truth(trace.value)
    remarks = [
        f"`{name}` is read from the schedd's ad, which is MY here; the job's is `TARGET.{name}`"
        for name in (job.entries[key][0] for key in misread)
    ]
    check = RequirementCheck(
        requirement, RequirementResult.PASSED, reads=trace.names_read(job), remarks=remarks, unknowns=unknowns
    )
    if verdict is True or isinstance(verdict, Unknown):
        return check if verdict is True else check._replace(result=RequirementResult.UNKNOWN)
    check = check._replace(clauses=deciding_clauses(evaluator, node, schedd, job, _scopes(schedd, job)))
    return _unmet(check, evaluator, schedd, job) if verdict is False else _not_boolean(check, trace)


def _scopes(schedd: Ad, job: Ad) -> dict[str, Ad]:
    return {"SCHEDD": schedd, "JOB": job}


def _unmet(check: RequirementCheck, evaluator: Evaluator, schedd: Ad, job: Ad) -> RequirementCheck:
    requirement, reason = check.requirement, check.requirement.reason
    check = check._replace(
        result=RequirementResult.WARNED if requirement.is_warning else RequirementResult.REFUSED
    )
    said = None if reason.node is None else evaluator.evaluate(reason.node, schedd, job, _scopes(schedd, job))
    if isinstance(said, (str, Unknown)):
        return check._replace(message=said if isinstance(said, str) else hole(reason.text.text))
    if reason.text:
        remark = f"{requirement.knob}_REASON gives no string, so the user sees the stock message"
        check = check._replace(remarks=[*check.remarks, remark])
    return check._replace(message=f"Submit requirement {requirement.name} not met.")


def _not_boolean(check: RequirementCheck, trace: Trace) -> RequirementCheck:
    if check.requirement.is_warning:
        remark = "a result that is not a boolean refuses the job, even for a warning"
        check = check._replace(remarks=[*check.remarks, remark])
    has_failed = trace.aborted or isinstance(trace.value, (ListValue, AdValue))
    fault = "failed to evaluate" if has_failed else "evaluated to non-boolean"
    return check._replace(
        result=RequirementResult.REFUSED, message=f"Submit requirement {check.requirement.name} {fault}."
    )

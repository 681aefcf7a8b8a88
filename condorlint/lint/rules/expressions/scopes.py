"""Attributes that are looked for in the wrong ad."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from condorlint.catalog.scopes import TargetRole
from condorlint.classad import tree
from condorlint.classad.tree import BUILT_IN_NAMES, Reference, Scope
from condorlint.classad.values import UNDEFINED
from condorlint.lint.findings import Confidence, Severity
from condorlint.lint.part_findings import PartFinding, when_undefined
from condorlint.lint.registry import rule
from condorlint.model.expressions.attribute_spelling import speller
from condorlint.model.expressions.finding import sound_expressions
from condorlint.model.expressions.parts import TextRange
from condorlint.model.expressions.site_attributes import own_attribute, site_attributes
from condorlint.model.expressions.site_expression import SiteExpression
from condorlint.model.expressions.types import ads_searched
from condorlint.model.expressions.unknown_attributes import Intention, unknown_attributes
from condorlint.model.knobs.values import macros_used
from condorlint.project.site import Site
from condorlint.transform.kinds import ScriptKind
from condorlint.transform.statements import STORING, Keyword

_CATALOGUED_ADS = ("job", "slot", "schedd")
_PREFIXES = {"job": "job", "slot": "slot", "machine": "slot", "startd": "slot", "schedd": "schedd"}
_EXPLAINED = tuple(each for each in Intention if each is not Intention.FOREIGN)  # by other rules


@rule("wrong-scope", Severity.WARNING, over=sound_expressions)
def wrong_scope(expression: SiteExpression, site: Site) -> Iterator[PartFinding]:
    """An attribute is looked for in an ad that does not have it, or in a TARGET that does not exist.

    Each knob has its own MY and TARGET. In `START` and `PREEMPTION_RANK`, MY is the slot and TARGET
    the job that wants it. In a submit requirement, MY is the schedd. Periodic policy and transforms
    see the job alone, and so does a job that a route sends to another batch system. The slot ad has
    an attribute of its running job only if `STARTD_JOB_ATTRS` names it, and the job one of its slot only
    through `SYSTEM_JOB_MACHINE_ATTRS`.

    In the wrong ad the attribute is `undefined`, and HTCondor logs nothing. Where a file or host that is not
    in view could supply it, the finding is only `info`; there is none if the settings declare sites and that
    host is not one.

    Bad:
        SYSTEM_PERIODIC_HOLD = TARGET.NumJobStarts > 10

    Good:
        SYSTEM_PERIODIC_HOLD = NumJobStarts > 10
    """
    explained = {each.reference for each in unknown_attributes(expression, site, *_EXPLAINED)}
    scopes: dict[str, set[Scope]] = {}
    for reference in expression.references:
        scopes.setdefault(reference.name.lower(), set()).add(reference.scope)
    tries_both = any(map(_tests_for_undefined, expression.nodes))
    reported = set()
    for reference in (each for each in expression.references if _has_own_scope(each, expression)):
        used_as = scopes[reference.name.lower()]
        if reference in explained or reference.name.lower() in BUILT_IN_NAMES or not reference.name.isascii():
            continue
        fault = _no_such_ad(reference, expression, site) or _not_in_ad(reference, expression, site, used_as)
        if fault is not None and not (tries_both and len(used_as) > 1) and fault.message not in reported:
            reported.add(fault.message)
            yield fault


def _has_own_scope(reference: Reference, expression: SiteExpression) -> bool:
    """Return whether the reference is looked up in the ads that the expression names.

    The router evaluates its REQUIREMENTS in two ways, and the bracketed syntax has rules of its own.
    """
    body = expression.script
    if body is None:
        return True
    is_routers = expression.keyword is Keyword.REQUIREMENTS and body.kind is ScriptKind.ROUTE
    return (reference.scope is Scope.BARE or not is_routers) and not body.transform.is_bracketed


def _tests_for_undefined(node: tree.Node) -> bool:
    return (
        isinstance(node, tree.Elvis)
        or (isinstance(node, tree.Call) and node.name.lower() == "isundefined")
        or (isinstance(node, tree.Literal) and node.value is UNDEFINED)
    )


def _no_such_ad(reference: Reference, expression: SiteExpression, site: Site) -> PartFinding | None:
    if expression.my == "scopes":
        found = _outside_the_scopes(reference)
    else:
        found = _missing_side(reference, expression, site) or _made_up_prefix(reference, expression, site)
    if found is None:
        return None
    cause, meant = found
    return PartFinding(
        reference,
        f"{expression.name} uses `{reference.prefix or reference.name}`, but {cause}",
        "always undefined",
        when_undefined(expression),
        f"write `{meant}`, and likewise for the others"
        if meant
        else _way_out(reference.name, expression.my, expression),
        meant,
    )


class _MissingAd(NamedTuple):
    cause: str
    meant: str | None  # the reference that would work


def _outside_the_scopes(reference: Reference) -> _MissingAd | None:
    own = own_attribute(reference.name)
    if reference.scope is Scope.OTHER or (reference.scope is Scope.BARE and own is None):
        return None
    ad = "SLOT" if own is not None and "job" not in own.ads else "JOB"
    return _MissingAd("it sees only the ads JOB, SLOT, OWNER and SCHEDD", f"{ad}.{reference.name}")


def _missing_side(reference: Reference, expression: SiteExpression, site: Site) -> _MissingAd | None:
    name, attributes = reference.name, site_attributes(site)
    if reference.scope is Scope.MY and expression.my == "empty":
        return _MissingAd(f"MY is an empty ad there, and the {_role(expression)} is TARGET", f"TARGET.{name}")
    if reference.scope is not Scope.TARGET or expression.target is not None:
        return None
    if expression.keyword is Keyword.EVALSET and not attributes.has("job", name):
        return None  # It was meant to stay an expression, which is another mistake.
    meant = name if own_attribute(name) is None or attributes.has(expression.my, name) else None
    if _has_no_slot(expression):
        return _MissingAd(
            "a grid job is never matched to a slot", meant if attributes.has("job", name) else None
        )
    return _MissingAd(f"it is evaluated with {_ad(expression.my)} alone, and has no TARGET", meant)


def _made_up_prefix(reference: Reference, expression: SiteExpression, site: Site) -> _MissingAd | None:
    prefix = reference.prefix or ""
    ad = _PREFIXES.get(prefix.lower())
    if ad is None or expression.my == "schedd" or site_attributes(site).added_to(prefix):
        return None
    side = {expression.target: "TARGET", expression.my: "MY"}.get(ad)
    return _MissingAd(f"no ad is called {prefix} there", side and f"{side}.{reference.name}")


def _not_in_ad(
    reference: Reference, expression: SiteExpression, site: Site, used_as: set[Scope]
) -> PartFinding | None:
    name, attributes = reference.name, site_attributes(site)
    ads = ads_searched(reference, expression)
    if not ads or any(ad not in _CATALOGUED_ADS for ad in ads):
        return None
    if any(attributes.has(ad, name) for ad in ads):
        return _only_in_negotiator(reference, expression, site)
    owner = _owner_of(reference, expression, site, used_as)
    if owner is None:
        return _recorded_otherwise(reference, expression, site) or _never_recorded(
            reference, expression, site
        )
    return _in_another_ad(reference, expression, site, owner)


def _in_another_ad(
    reference: Reference, expression: SiteExpression, site: Site, owner: str
) -> PartFinding | None:
    name, ads, own = reference.name, ads_searched(reference, expression), own_attribute(reference.name)
    is_certain = _is_certain(reference, expression, site, ads[0])
    if not is_certain and ads[0] == "slot" and site.name is not None and not site.hosts_of("STARTD"):
        return None
    sides = {expression.target: "TARGET", expression.my: "MY"}
    prefix = sides.get(owner)
    is_running_jobs = owner == "job" and "slot" in ads and _may_mean_running_job(name, expression)
    meant = None if prefix is None or is_running_jobs else f"{prefix}.{name}"
    searched = " or ".join(f"the {ad} ad" for ad in ads)
    cause = f"it is an attribute of the {owner}" if own or owner != "job" else "only jobs have it"
    return PartFinding(
        reference,
        f"{expression.name} looks for {name} in {searched}, but {cause}",
        f"{sides[ads[0]]} is the {_role(expression) if reference.scope is Scope.TARGET else ads[0]}",
        when_undefined(expression),
        f"write `{meant}`" if meant else _counterpart(name, ads, site) or _way_out(name, ads[0], expression),
        meant,
        confidence=None if is_certain else Confidence.LOW,
    )


def _counterpart(name: str, ads: list[str], site: Site) -> str | None:
    """Return advice to use the attribute that the searched ads have in place of `name`, if there is one."""
    other = speller(site).meant(name, ads, only_htcondors=True)
    if "job" in ads and own_attribute(f"Request{name}"):
        other = f"Request{name}"
    return other and f"did you mean `{other}`?"


def _recorded_otherwise(reference: Reference, expression: SiteExpression, site: Site) -> PartFinding | None:
    """Report a slot's attribute that the job records under another name, such as `MachineAttrCpus0`."""
    name = reference.name
    copy = f"{name}0" if name.lower().startswith("machineattr") else f"MachineAttr{name}0"
    if ads_searched(reference, expression) != ["job"] or "job" not in site_attributes(site).added_to(copy):
        return None
    return PartFinding(
        TextRange(reference.name_start, reference.end),
        f"{expression.name} looks for {name} in the job ad, but the job records it as {copy}",
        "not the name of the job's copy",
        when_undefined(expression),
        f"write `{copy}`, for the job's latest slot",
        copy,
    )


def _never_recorded(reference: Reference, expression: SiteExpression, site: Site) -> PartFinding | None:
    """Report a `MachineAttr` attribute in the schedd's policy that the site never has jobs record.

    A job can ask for more by itself, but policy for every job cannot count on that.
    """
    recorded = re.fullmatch(r"(?i)MachineAttr(\w+)\d", reference.name)
    if recorded is None or expression.knob is None or expression.knob.evaluators[0] != "schedd":
        return None
    attributes = site_attributes(site)
    names = (f"MachineAttr{recorded[1]}0", "JobMachineAttrs")
    if not site.config.is_complete or "job" in attributes.unlisted_in or any(map(attributes.added_to, names)):
        return None
    return PartFinding(
        reference,
        f"{expression.name} uses {reference.name}, but SYSTEM_JOB_MACHINE_ATTRS does not name {recorded[1]}",
        "not copied from the slot",
        when_undefined(expression),
        f"add {recorded[1]} to SYSTEM_JOB_MACHINE_ATTRS",
    )


def _owner_of(
    reference: Reference, expression: SiteExpression, site: Site, used_as: set[Scope]
) -> str | None:
    """Return the ad that has the attribute, when the searched ads are not known to have it."""
    attributes = site_attributes(site)
    owners = [ad for ad in (expression.target, expression.my, *_CATALOGUED_ADS) if ad in _CATALOGUED_ADS]
    owner = next((ad for ad in owners if attributes.has(ad, reference.name)), None)
    if own_attribute(reference.name) is not None:
        return owner
    if reference.scope is Scope.MY and expression.target == "job":
        is_jobs = (
            Scope.TARGET in used_as or expression.my == "schedd" or attributes.has("job", reference.name)
        )
        is_site_macro = reference.name.upper() in macros_used(site) or site.neighbours.defines(reference.name)
        return "job" if is_jobs and not is_site_macro else None
    is_slots_own = reference.scope is Scope.TARGET and expression.my == "slot" and len(used_as) == 1
    return owner if is_slots_own and owner == "slot" else None


def _may_mean_running_job(name: str, expression: SiteExpression) -> bool:
    own = own_attribute(name)
    if own is not None and "negotiator-job" in own.ads:
        return False
    return expression.knob is not None and expression.knob.target_role is TargetRole.WAITING_JOB


def _is_certain(reference: Reference, expression: SiteExpression, site: Site, ad: str) -> bool:
    """Return whether nothing out of view is likely to put the attribute in `ad`."""
    attributes, own = site_attributes(site), own_attribute(reference.name)
    is_own = own is not None
    if ad == "job" or (own is not None and own.ads == {"negotiator-job"}):
        return is_own
    if expression.my == "job" and is_own and reference.name.lower().startswith("request"):
        return True  # A free slot has no running job to copy it from.
    if ad in attributes.unlisted_in or (not is_own and attributes.has_probes):
        return False
    if ad == "schedd":
        return is_own or site.config.is_complete
    is_startds = expression.knob is None or expression.knob.evaluators[0] in ("startd", "starter")
    hosts = [site] if is_startds and expression.my == "slot" else site.hosts_of("STARTD")
    return bool(hosts) and all(host.config.is_complete for host in hosts)


def _only_in_negotiator(reference: Reference, expression: SiteExpression, site: Site) -> PartFinding | None:
    own, knob = own_attribute(reference.name), expression.knob
    if own is None or knob is None or "negotiator" in knob.evaluators:
        return None
    ad = next((ad for ad in ("slot", "job") if own.ads == {f"negotiator-{ad}"}), None)
    if ad is None or site_attributes(site).added_to(reference.name):
        return None
    return PartFinding(
        reference,
        f"{expression.name} uses {reference.name}, which only the negotiator's copy of a {ad} ad has",
        f"the {knob.evaluators[0]} does not have it",
        when_undefined(expression),
        "test it in the negotiator, as in PREEMPTION_REQUIREMENTS",
    )


def _ad(kind: str) -> str:
    return "one ad" if kind in ("any", "daemon") else f"the {kind} ad"


def _role(expression: SiteExpression) -> str:
    role = expression.knob.target_role if expression.knob else None
    return role.value if role else expression.target or ""


def _has_no_slot(expression: SiteExpression) -> bool:
    return (
        expression.keyword in STORING and expression.script is not None and expression.script.leaves_htcondor
    )


def _way_out(name: str, into: str, expression: SiteExpression) -> str:
    if _has_no_slot(expression):
        return "write a constant, or use the job's own attributes"
    if into == "slot":
        return f"for the running job's value, add {name} to STARTD_JOB_ATTRS on the execute points"
    if into == "job":
        return (
            f"add {name} to SYSTEM_JOB_MACHINE_ATTRS and read MachineAttr{name}0, for the job's latest slot"
        )
    return f"use an attribute that {_ad(into)} has"

"""Lists of names that disagree with their definitions."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.catalog.attributes import find_attribute
from condorlint.catalog.named_lists import NamedList
from condorlint.catalog.routing import ENTRY_SOURCES
from condorlint.catalog.security import REMOTE_CHANGE_KNOBS
from condorlint.config.knobs import Definition
from condorlint.lint.findings import Confidence, Finding, Fix, Label, Severity, replacing
from condorlint.lint.fixes import renaming
from condorlint.lint.registry import rule
from condorlint.model.knobs.misspellings import is_misspelt
from condorlint.model.knobs.named_lists import (
    ListItem,
    ListMember,
    UndefinedItem,
    items,
    list_is_set,
    names_are_known,
    open_lists,
    undefined_items,
    unlisted_members,
)
from condorlint.model.knobs.names import WORD
from condorlint.project.site import Site, per_site
from condorlint.source.characters import shorten
from condorlint.source.edits import Edit
from condorlint.transform.kinds import ScriptKind

_SEVERITIES = {
    "fatal": Severity.ERROR,
    "error": Severity.ERROR,
    "warning": Severity.WARNING,
    "if-set": Severity.WARNING,
    "if-misspelt": Severity.WARNING,
    "info": Severity.INFO,
}
_MODES_WITH_PERIOD = ("PERIODIC", "WAITFOREXIT")


@rule("listed-but-undefined", Severity.ERROR, over=undefined_items, supersedes=["group-quota"])
def listed_but_undefined(undefined: UndefinedItem, site: Site) -> Iterator[Finding]:
    """A name in a list such as `JOB_ROUTER_ROUTE_NAMES` has no definition behind it.

    Most daemons skip the name. A missing pre- or post-route transform disables the whole router, and
    a daemon without a program stops the master. The rule covers routes, transforms, submit requirements
    and templates, named periodic policies, cron jobs, benchmarks, groups, user maps, Docker volumes,
    machine resources, hook keywords, `DAEMON_LIST` and the `*_ATTRS` lists.

    In part of a configuration the definition may be elsewhere, so the rule speaks only when it sees
    the body under a wrong name.

    Bad:
        JOB_TRANSFORM_NAMES = $(JOB_TRANSFORM_NAMES) Lease
        Lease @=end
            DEFAULT JobLeaseDuration 7200
        @end

    Good:
        JOB_TRANSFORM_NAMES = $(JOB_TRANSFORM_NAMES) Lease
        JOB_TRANSFORM_Lease @=end
            DEFAULT JobLeaseDuration 7200
        @end
    """
    item, confidence = undefined.item, _confidence(site, undefined)
    if confidence is not None and not _may_be_supplied(site, item):
        finding = (
            _stray(undefined, undefined.stray)
            if undefined.stray
            else _pasted_value(item) or _missing(undefined)
        )
        yield finding._replace(
            effect=item.kind.undefined_effect,
            severity=_SEVERITIES[item.kind.undefined],
            confidence=confidence,
        )


def _confidence(site: Site, undefined: UndefinedItem) -> Confidence | None:
    item = undefined.item
    if undefined.stray or undefined.meant:
        return Confidence.HIGH if names_are_known(site) else Confidence.MEDIUM
    if not names_are_known(site) or item.kind.undefined == "if-misspelt":
        return None
    return Confidence.LOW if item.kind.lists_attributes and _may_be_in_the_ad(site, item) else Confidence.HIGH


def _may_be_supplied(site: Site, item: ListItem) -> bool:
    if item.kind.lists_routes and any(
        site.config.is_set(knob) or site.neighbours.defines(knob) for knob in ENTRY_SOURCES
    ):
        return True
    bodies = item.kind.bodies_of(item.name.upper())
    return not site.config.is_complete and any(map(site.neighbours.defines, bodies))


def _may_be_in_the_ad(site: Site, item: ListItem) -> bool:
    """Return whether HTCondor, a cron job or `condor_config_val -set` may supply the listed attribute."""
    config = site.config
    return (
        find_attribute(item.name) is not None
        or config.is_set(f"{item.holder.knob.rpartition('_')[0]}_CRON_JOBLIST")
        or any(config.boolean(knob, False) for knob in REMOTE_CHANGE_KNOBS)
    )


def _pasted_value(item: ListItem) -> Finding | None:
    """Report `STARTD_ATTRS = $(Rack)`, which lists the value where the name is wanted."""
    origin = item.word.origin()
    is_value = not item.name.isidentifier() or item.name.lower() in ("true", "false")
    if not item.kind.lists_attributes or not is_value or origin is None or not origin.via:
        return None
    name, span = origin.via[-1]
    if name.upper() in (item.holder.key, item.holder.knob) or not span.file.editable:
        return None
    return Finding(
        f"{item.holder.name} takes names, but $({name}) puts the value in it",
        Label(span),
        help=f"write `{name}`",
        fix=replacing(span, name),
    )


def _missing(undefined: UndefinedItem) -> Finding:
    item, meant = undefined.item, undefined.meant
    name, span = shorten(item.name), item.word.span()
    bodies = item.kind.bodies_of(name)
    advice = f"define {' or '.join(bodies[:2])}, or take the name out of the list"
    return Finding(
        f"{item.holder.name} names the {item.kind.thing} `{name}`, which {item.kind.lack}",
        Label(span),
        help=f"did you mean `{meant}`?" if meant else advice,
        fix=replacing(span, meant) if meant and span.text == item.name else None,
    )


def _stray(undefined: UndefinedItem, stray: Definition) -> Finding:
    item = undefined.item
    return Finding(
        f"the {item.kind.thing} `{shorten(item.name)}` is defined as {stray.name}, not as {undefined.wanted}",
        Label(stray.name_span, "nothing reads this name"),
        [Label(item.word.span(), f"listed in {item.holder.name}")],
        help=f"rename it to `{undefined.wanted}`",
        fix=renaming([stray], undefined.wanted),
    )


@rule("defined-but-unlisted", Severity.WARNING, over=unlisted_members, needs_every_site=True)
def defined_but_unlisted(member: ListMember, site: Site) -> Iterator[Finding]:
    """A route, transform, policy, cron job or the like is defined, but its list does not name it.

    HTCondor reads only the listed names, and logs nothing about the others. The rule covers the same
    lists as `listed-but-undefined`, and needs the whole configuration. It is quiet about a definition
    that is used as a macro, or that a comment shows to be parked, as in `# JOB_TRANSFORM_NAMES = Old`.

    Bad:
        STARTD_CRON_HEALTH_EXECUTABLE = /usr/libexec/node-health
        STARTD_CRON_HEALTH_PERIOD = 5m

    Good:
        STARTD_CRON_JOBLIST = $(STARTD_CRON_JOBLIST) HEALTH
        STARTD_CRON_HEALTH_EXECUTABLE = /usr/libexec/node-health
        STARTD_CRON_HEALTH_PERIOD = 5m
    """
    kind = member.kind
    if kind.unlisted is None or not _is_ignored(site, member):
        return
    lists = " or ".join(kind.lists) if kind.lists == ScriptKind.ROUTER_TRANSFORM.lists else kind.lists[0]
    finding = Finding(
        f"the {kind.thing} `{member.name}` is defined, but {lists} does not name it",
        Label(member.definitions[0].name_span),
        effect=kind.unlisted_effect,
        help=f"add `{member.name}` to {lists}, or remove the definition",
        fix=_listing(kind, member),
        severity=_SEVERITIES[kind.unlisted],
    )
    if not member.has_body:
        setting, body = member.definitions[0].name, kind.bodies_of(member.name)[0]
        finding = finding._replace(
            message=f"{setting} is for the {kind.thing} `{member.name}`, which is neither defined nor listed",
            effect="nothing reads the setting",
            help=f"define {body} and add `{member.name}` to {lists}, or remove the setting",
            fix=None,
        )
    yield finding


def _is_ignored(site: Site, member: ListMember) -> bool:
    kind, name = member.kind, member.name.upper()
    if kind in open_lists(site) or (kind.unlisted == "if-set" and not list_is_set(site, kind)):
        return False
    return not _parked_names(site).issuperset(WORD.findall(name))


@per_site
def _parked_names(site: Site) -> set[str]:
    """Return the words of assignments to lists that are commented out."""
    found: set[str] = set()
    for line in (comment.text.text.upper() for document in site.documents for comment in document.comments):
        name, _, value = line.strip().partition("=")
        if name.startswith("#") and name.rstrip().endswith(("NAMES", "LIST", "VOLUMES", "KEYWORD")):
            found.update(WORD.findall(value))
    return found


def _listing(kind: NamedList, member: ListMember) -> Fix | None:
    """Return a fix that lists the member, if there is one list to extend and its order matters little."""
    body, knob = member.definitions[0], kind.lists[0]
    if len(kind.lists) > 1 or kind.lists_routes or body.name_span.text != body.name or body.prefix:
        return None
    end = body.span._replace(start=body.span.end)
    return Fix(f"add `{member.name}` to {knob}", [Edit(end, f"\n{knob} = $({knob}) {member.name}")])


@rule("cron-job-without-period", Severity.ERROR, over=items)
def cron_job_without_period(item: ListItem, site: Site) -> Iterator[Finding]:
    """A listed cron job has no `PERIOD`, and is not a `OneShot` or `OnDemand` job.

    The default mode is `Periodic`, and there is no default period: the daemon logs one line and
    skips the job. A period of 0 does the same, except in the mode `WaitForExit`.

    Bad:
        STARTD_CRON_JOBLIST = $(STARTD_CRON_JOBLIST) HEALTH
        STARTD_CRON_HEALTH_EXECUTABLE = /usr/libexec/node-health

    Good:
        STARTD_CRON_JOBLIST = $(STARTD_CRON_JOBLIST) HEALTH
        STARTD_CRON_HEALTH_EXECUTABLE = /usr/libexec/node-health
        STARTD_CRON_HEALTH_PERIOD = 5m
    """
    if not item.kind.lists_periodic_jobs or not names_are_known(site):
        return
    config, stem = site.config, f"{item.holder.knob.removesuffix('JOBLIST')}{item.name}"
    period, mode = f"{stem}_PERIOD", f"{stem}_MODE"
    bodies = config.definitions_of(f"{stem}_EXECUTABLE")
    modes = (config.expansion_of(each).value.text.upper() for each in config.definitions_of(mode))
    if not bodies or config.definitions_of(period) or not all(each in _MODES_WITH_PERIOD for each in modes):
        return
    if not (is_misspelt(site, period) or is_misspelt(site, mode)):
        yield Finding(
            f"the {item.kind.thing} `{item.name}` has no {period}",
            Label(bodies[-1].name_span),
            [Label(item.word.span(), f"listed in {item.holder.name}")],
            effect=item.kind.undefined_effect,
            help=f"set {period}, or `{mode} = OneShot` to run it once",
        )


@cron_job_without_period.also(over=items)
def _period_of_zero(item: ListItem, site: Site) -> Iterator[Finding]:
    config, stem = site.config, f"{item.holder.knob.removesuffix('JOBLIST')}{item.name}"
    if not item.kind.lists_periodic_jobs:
        return
    period, mode = config.value(f"{stem}_PERIOD").strip(), config.value(f"{stem}_MODE").text.strip().upper()
    is_periodic = mode == "PERIODIC" or not (
        config.definitions_of(f"{stem}_MODE") or site.neighbours.defines(f"{stem}_MODE")
    )
    if (
        is_periodic
        and period.text.lower() in ("0", "0s", "0m", "0h")
        and not is_misspelt(site, f"{stem}_MODE")
    ):
        yield Finding(
            f"the {item.kind.thing} `{item.name}` is periodic, but its period is 0",
            Label(period.span()),
            effect=item.kind.undefined_effect,
            help=f"give it a period, or set {stem}_MODE to `OneShot` or `WaitForExit`",
            confidence=None if mode or names_are_known(site) else Confidence.MEDIUM,
        )

"""Lists of names that disagree with their definitions."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.catalog.attributes import find_attribute
from condorlint.catalog.named_lists import NamedList
from condorlint.config.knobs import Definition
from condorlint.lint.findings import Edit, Finding, Fix, Label, Severity, replacing
from condorlint.lint.registry import rule
from condorlint.lint.renaming import renaming
from condorlint.model.knobs.misspellings import misspellings
from condorlint.model.knobs.named_lists import (
    ListItem,
    ListMember,
    UndefinedItem,
    disagreements,
    items,
    list_is_set,
    names_are_known,
    open_lists,
)
from condorlint.model.knobs.names import WORD
from condorlint.model.lines.merges import swallowed_knobs
from condorlint.project.site import Site, per_site
from condorlint.source.characters import shorten
from condorlint.source.files import Span

_SEVERITIES = {
    "fatal": Severity.ERROR,
    "error": Severity.ERROR,
    "warning": Severity.WARNING,
    "if-set": Severity.WARNING,
    "if-misspelt": Severity.WARNING,
    "info": Severity.INFO,
}
_LACKS = {"hook keyword": "has no hooks", "group": "has no quota", "daemon": "has no program"}
_OLD_ROUTES = ("JOB_ROUTER_ENTRIES", "JOB_ROUTER_ENTRIES_FILE", "JOB_ROUTER_ENTRIES_CMD")
_SET_WHILE_RUNNING = ("ENABLE_RUNTIME_CONFIG", "ENABLE_PERSISTENT_CONFIG")
_MODES_WITH_PERIOD = ("PERIODIC", "WAITFOREXIT")


@rule("listed-but-undefined", Severity.ERROR, supersedes=["group-quota"])
def listed_but_undefined(site: Site) -> Iterator[Finding]:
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
    reported: set[Span] = set()
    for undefined in disagreements(site).undefined:
        item = undefined.item
        severity = _severity(site, undefined)
        if severity is None or _may_be_supplied(site, item):
            continue
        finding = (
            _stray(undefined, undefined.stray)
            if undefined.stray
            else _pasted_value(item) or _missing(undefined)
        )
        if finding.at.span not in reported:
            reported.add(finding.at.span)
            yield finding._replace(effect=item.kind.undefined_effect, severity=severity)


def _severity(site: Site, undefined: UndefinedItem) -> Severity | None:
    item = undefined.item
    severity = _SEVERITIES[item.kind.undefined]
    is_certain = names_are_known(site) and item.holder.taken is True
    if undefined.stray or undefined.meant:
        return severity if is_certain else Severity.WARNING
    if not names_are_known(site) or item.kind.undefined == "if-misspelt":
        return None
    if item.kind.thing == "attribute" and _may_be_in_the_ad(site, item):
        return Severity.INFO
    return severity if is_certain else min(severity, Severity.WARNING)


def _may_be_supplied(site: Site, item: ListItem) -> bool:
    if item.kind.thing == "route" and any(
        site.config.is_set(knob) or site.neighbours.defines(knob) for knob in _OLD_ROUTES
    ):
        return True
    bodies = item.kind.bodies_of(item.name.upper())
    if not swallowed_knobs(site).isdisjoint(bodies):
        return True  # The broken line is the mistake.
    return not site.config.is_complete and any(map(site.neighbours.defines, bodies))


def _may_be_in_the_ad(site: Site, item: ListItem) -> bool:
    """HTCondor, a cron job or `condor_config_val -set` may supply it, and then the list does no harm."""
    config = site.config
    return (
        find_attribute(item.name) is not None
        or config.is_set(f"{item.holder.knob.rpartition('_')[0]}_CRON_JOBLIST")
        or any(config.boolean(knob, False) for knob in _SET_WHILE_RUNNING)
    )


def _pasted_value(item: ListItem) -> Finding | None:
    """For `STARTD_ATTRS = $(Rack)`, where the list wants the name."""
    origin = item.word.origin()
    is_value = not item.name.isidentifier() or item.name.lower() in ("true", "false")
    if item.kind.thing != "attribute" or not is_value or origin is None or not origin.via:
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
    lack = _LACKS.get(item.kind.thing, "is not defined")
    return Finding(
        f"{item.holder.name} names the {item.kind.thing} `{name}`, which {lack}",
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


@rule("defined-but-unlisted", Severity.WARNING, needs_every_site=True)
def defined_but_unlisted(site: Site) -> Iterator[Finding]:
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
    if not names_are_known(site):
        return
    reported: set[Definition] = set()
    for member in disagreements(site).unlisted:
        kind, body = member.kind, member.definitions[0]
        if kind.unlisted is None or body in reported or not _is_ignored(site, member):
            continue
        reported.add(body)
        lists = " or ".join(kind.lists[: 2 if kind.thing == "router transform" else 1])
        yield Finding(
            f"the {kind.thing} `{member.name}` is defined, but {lists} does not name it",
            Label(body.name_span),
            effect=kind.unlisted_effect,
            help=f"add `{member.name}` to {lists}, or remove the definition",
            fix=_listing(kind, member),
            severity=_SEVERITIES[kind.unlisted],
        )


def _is_ignored(site: Site, member: ListMember) -> bool:
    kind, name = member.kind, member.name.upper()
    if kind in open_lists(site) or (kind.unlisted == "if-set" and not list_is_set(site, kind)):
        return False
    return not _parked_names(site).issuperset(WORD.findall(name))


@per_site
def _parked_names(site: Site) -> set[str]:
    """The words of assignments to lists that are commented out."""
    found: set[str] = set()
    for line in (line for file in site.config.files for line in file.text.upper().split("\n")):
        name, _, value = line.strip().partition("=")
        if name.startswith("#") and name.rstrip().endswith(("NAMES", "LIST", "VOLUMES", "KEYWORD")):
            found.update(WORD.findall(value))
    return found


def _listing(kind: NamedList, member: ListMember) -> Fix | None:
    """Only where there is one list to extend, and a name's place in it matters little."""
    body, knob = member.definitions[0], kind.lists[0]
    if len(kind.lists) > 1 or kind.thing == "route" or body.name_span.text != body.name or body.prefix:
        return None
    end = body.span._replace(start=body.span.end)
    return Fix(f"add `{member.name}` to {knob}", [Edit(end, f"\n{knob} = $({knob}) {member.name}")])


@rule("cron-job-without-period", Severity.ERROR)
def cron_job_without_period(site: Site) -> Iterator[Finding]:
    """A listed cron job has no `PERIOD`, and is not a `OneShot` or `OnDemand` job.

    The default mode is `Periodic`, and there is no default period: the daemon logs one line and
    skips the job.

    Bad:
        STARTD_CRON_JOBLIST = $(STARTD_CRON_JOBLIST) HEALTH
        STARTD_CRON_HEALTH_EXECUTABLE = /usr/libexec/node-health

    Good:
        STARTD_CRON_JOBLIST = $(STARTD_CRON_JOBLIST) HEALTH
        STARTD_CRON_HEALTH_EXECUTABLE = /usr/libexec/node-health
        STARTD_CRON_HEALTH_PERIOD = 5m
    """
    jobs = [item for item in items(site) if item.kind.thing.endswith("cron job")]
    if not jobs or not names_are_known(site):
        return
    config = site.config
    meant = {each.meant for each in misspellings(site)}
    for item in jobs:
        stem = f"{item.holder.knob.removesuffix('JOBLIST')}{item.name}"
        period, mode = f"{stem}_PERIOD", f"{stem}_MODE"
        bodies = config.definitions_of(f"{stem}_EXECUTABLE")
        modes = (config.expansion_of(each).value.text.upper() for each in config.definitions_of(mode))
        is_periodic = all(each in _MODES_WITH_PERIOD for each in modes)
        is_misspelt = not meant.isdisjoint((period.upper(), mode.upper()))
        if bodies and is_periodic and not config.definitions_of(period) and not is_misspelt:
            yield Finding(
                f"the {item.kind.thing} `{item.name}` has no {period}",
                Label(bodies[-1].name_span),
                [Label(item.word.span(), f"listed in {item.holder.name}")],
                effect=item.kind.undefined_effect,
                help=f"set {period}, or `{mode} = OneShot` to run it once",
            )

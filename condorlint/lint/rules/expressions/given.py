"""Attributes that the site gives to an ad in vain."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.catalog.attribute_sources import companions, overwritten_attributes
from condorlint.catalog.submit_commands import submit_commands
from condorlint.lint.findings import Confidence, Finding, Label, Severity, replacing
from condorlint.lint.registry import rule
from condorlint.model.daemons import reader_of
from condorlint.model.expressions.attribute_spelling import speller
from condorlint.model.expressions.given_attributes import (
    GivenAttribute,
    attribute_of,
    given_attributes,
    how_to_configure,
    is_read_by_the_site,
)
from condorlint.model.expressions.site_attributes import own_attribute
from condorlint.model.knobs.names import words_mentioned
from condorlint.model.scripts.scripts import all_scripts
from condorlint.project.site import Site


@rule("overwritten-attribute", Severity.WARNING, over=given_attributes)
def overwritten_attribute(given: GivenAttribute, site: Site) -> Iterator[Finding]:
    """`STARTD_ATTRS` or `SUBMIT_ATTRS` publishes a name that HTCondor then sets itself.

    The startd keeps what it measures, such as `TimeToLive`, `LoadAvg` and `State`, up to date in the slot
    ad, and condor_submit builds `Requirements`, `Rank` and a few more last. The configured value never
    shows. Attributes that can be overridden, such as `HasFileTransfer`, are left alone.

    Bad:
        TimeToLive = 7200 - MonitorSelfAge
        STARTD_ATTRS = $(STARTD_ATTRS) TimeToLive

    Good:
        PilotTimeLeft = 7200 - MonitorSelfAge
        STARTD_ATTRS = $(STARTD_ATTRS) PilotTimeLeft
    """
    built_in = overwritten_attributes().get((given.ad, given.name.lower()))
    definition = site.config.definition(given.name)
    if built_in is None or given.command is not None or definition is None or definition.statement is None:
        return
    setter = "the startd" if given.ad == "slot" else "condor_submit"
    yield Finding(
        f"{given.giver} publishes {given.name}, but {setter} sets that attribute itself",
        Label(given.span, "a built-in attribute"),
        [Label(definition.name_span, "this value is lost")],
        effect=f"the {given.ad} ad has HTCondor's value of {built_in.name}, not this one",
        help=f"set {built_in.knob} instead" if built_in.knob else "give it a name of your own",
    )


@rule("unread-attribute", Severity.WARNING, over=given_attributes, confidence=Confidence.MEDIUM)
def unread_attribute(given: GivenAttribute, site: Site) -> Iterator[Finding]:
    """Jobs are given an attribute that seems to steer HTCondor, but HTCondor does not go by it.

    `SUBMIT_ATTRS` and `SET` store attributes, not submit commands or knobs, so `request_disk` and
    `SINGULARITY_JOB` are only names there. `AcctGroup` records a job's group, but the negotiator goes by
    `AccountingGroup`. An attribute that the site's own expressions read is left alone.

    Bad:
        request_disk = 2000000
        SUBMIT_ATTRS = $(SUBMIT_ATTRS) request_disk

    Good:
        JOB_DEFAULT_REQUESTDISK = 2000000
    """
    if given.ad != "job":
        return
    if given.command is None and not (site.config.is_set(given.name) or site.neighbours.defines(given.name)):
        return  # condor_submit passes over a listed name that has no value.
    if own_attribute(given.name) is not None:
        finding = _without_companion(given, site)
    else:
        finding = _submit_command(given, site) or _knob(given)
    if finding is not None and not is_read_by_the_site(site, given.name):
        yield finding


def _submit_command(given: GivenAttribute, site: Site) -> Finding | None:
    command = submit_commands(site.version).get(given.name.lower())
    if command is None:
        return None
    attribute, is_set = attribute_of(command), given.command is not None
    if "_" not in command.name and attribute is None:
        return None
    if is_set and speller(site).meant(given.name, ["job"], only_htcondors=True):
        return None  # It is reported as a misspelling.
    meant = attribute if is_set else None
    return Finding(
        f"{given.giver} names `{given.name}`, which is a command of a submit file, not a job attribute",
        Label(given.span, "an attribute that nothing reads"),
        effect=f"it is not run as a command, so the job's {attribute or 'behaviour'} stays as it is",
        help=f"write `{meant}`" if meant else how_to_configure(command),
        fix=replacing(given.span, meant) if meant and given.span.text == given.name else None,
        confidence=None if "_" in command.name else Confidence.LOW,  # A lone word may be the site's own.
    )


def _knob(given: GivenAttribute) -> Finding | None:
    name = given.name.upper()
    reader = reader_of(name) if "_" in name and not name.endswith("_LIMIT") else None
    if reader is None:
        return None
    # Copying a knob of the submit host into its jobs is a way to record it.
    if given.command is None and reader not in ("STARTD", "STARTER"):
        return None
    if given.command is not None and f"({name}" in given.command.command.value.text.upper():
        return None
    program = "condor_submit" if reader == "SUBMIT" else f"the {reader.lower().replace('_', ' ')}"
    return Finding(
        f"{given.giver} names {given.name}, which is a knob, not a job attribute",
        Label(given.span, "an attribute that nothing reads"),
        effect=f"{program} reads {name} only from the configuration of its own host",
        help="set the knob there",
    )


def _without_companion(given: GivenAttribute, site: Site) -> Finding | None:
    companion = companions().get(given.name.lower())
    if companion is None:
        return None
    needed = companion.needs.upper()
    is_set = any(needed in each.attributes_set or each.hides_statements for each in all_scripts(site))
    is_near = any(map(site.neighbours.mentions, (needed, f"ASSIGN{needed}")))  # the latter is a template
    if is_set or is_near or needed in words_mentioned(site):
        return None
    return Finding(
        f"{given.giver} sets {given.name}, but HTCondor goes by {companion.needs}, which nothing sets",
        Label(given.span, "not enough by itself"),
        effect=companion.effect,
        help=f"add `{companion.line}`" if given.command else f"publish {companion.needs} too",
    )

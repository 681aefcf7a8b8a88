"""The attributes that a site adds to HTCondor's ads, and what is known of any attribute there."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from condorlint.catalog.attribute_sources import attribute_name_lists
from condorlint.catalog.attributes import RESOURCE_PREFIXES, Attribute, attribute_names, find_attribute
from condorlint.catalog.routing import OLD_ROUTE_KNOBS
from condorlint.catalog.scopes import attribute_list, expression_knobs, listed_name
from condorlint.model.expressions.listings import listings
from condorlint.model.knobs.names import WORD
from condorlint.model.knobs.values import knob_values
from condorlint.model.scripts.scripts import all_scripts, scripts
from condorlint.project.neighbours import NameIndex
from condorlint.project.site import Site, per_site
from condorlint.source.files import SourceFile
from condorlint.source.forgetting import holds_files
from condorlint.source.holes import has_hole
from condorlint.source.traced import Traced
from condorlint.transform.statements import Keyword

_LIST_ENDINGS = ("ATTRS", "EXPRS", "_CLAUSES")
_DEFAULT_LISTS = ("SYSTEM_STARTD_ATTRS", "SYSTEM_STARTD_JOB_ATTRS", "SYSTEM_JOB_MACHINE_ATTRS")
_RESOURCE = r"MACHINE_RESOURCE_(?:INVENTORY_)?(\w+)"
_CRON_LISTS = ("STARTD_CRON_JOBLIST", "BENCHMARKS_JOBLIST")


class _AddedAttributes:
    """The attributes that some settings add to each kind of ad. Names ignore case."""

    def __init__(self) -> None:
        self._ads: dict[str, set[str]] = {}
        self._spellings: dict[str, str] = {}
        self.unlisted_in: set[str] = set()  # the ads with a list that is partly unknown
        self.from_running_job: dict[
            str, str
        ] = {}  # the list that copies each to the slot, by lower-case name
        self.has_probes = False  # cron jobs, which can put any attribute in the slot ad

    def add(self, name: str, ad: str) -> None:
        if has_hole(name) or "$" in name:
            self.unlisted_in.add(ad)
        else:
            self._ads.setdefault(name.lower(), set()).add(ad)
            self._spellings.setdefault(name.lower(), name)

    def update(self, other: _AddedAttributes) -> None:
        for key, ads in other._ads.items():
            self._ads.setdefault(key, set()).update(ads)
            self._spellings.setdefault(key, other._spellings[key])
        self.unlisted_in |= other.unlisted_in
        self.from_running_job |= other.from_running_job
        self.has_probes |= other.has_probes

    @property
    def is_empty(self) -> bool:
        return not (self._ads or self.unlisted_in or self.has_probes)


class SiteAttributes(_AddedAttributes):
    """Gathered from the whole pool and the files around it."""

    def __init__(self, site: Site) -> None:
        super().__init__()
        self._settings = site.settings

    def added_to(self, name: str) -> set[str]:
        """Return the ads to which the site adds `name`, with "any" among them if it could be in all."""
        if self._settings.knows_attribute(name):
            return {"any"}
        found = self._ads.get(name.lower(), set())
        if name[:4].lower() == "slot" and re.match(r"\d+_", name[4:]):
            return found | {"slot"}
        return found

    def names_in(self, ad: str) -> list[str]:
        return [self._spellings[key] for key, ads in self._ads.items() if ad in ads]

    def has(self, ad: str | None, name: str) -> bool:
        """Return whether HTCondor or the site is known to put `name` in that kind of ad."""
        added, own = self.added_to(name), own_attribute(name)
        if ad is None or ad == "empty":
            return False
        if ad not in ("job", "slot", "schedd"):
            return bool(added) or own is not None
        if ad == "slot" and _is_slot_policy(name):
            return True
        return not {ad, "any", "daemon"}.isdisjoint(added) or (
            own is not None and not {ad, f"negotiator-{ad}", "unspecified"}.isdisjoint(own.ads)
        )

    def is_known(self, name: str) -> bool:
        """Return whether any ad has `name`, or it fits a pattern of HTCondor's such as `Request<NAME>`."""
        return bool(self.added_to(name)) or find_attribute(name) is not None or _is_slot_policy(name)


@lru_cache(maxsize=4096)
def own_attribute(name: str) -> Attribute | None:
    """Return HTCondor's attribute of exactly that name, if there is one."""
    return find_attribute(name) if name.lower() in _own_names() else None


def is_job_attribute(name: str) -> bool:
    """Return whether HTCondor has an attribute of exactly that name in job ads."""
    own = own_attribute(name)
    return own is not None and "job" in own.ads


@cache
def _own_names() -> frozenset[str]:
    return frozenset(map(str.lower, attribute_names()))


def _is_slot_policy(name: str) -> bool:
    """Return whether the name is a policy knob of the startd, which keeps those in the slot ad."""
    knob = expression_knobs().get(name.upper())
    return knob is not None and knob.evaluators[0] == "startd"


@per_site
def site_attributes(site: Site) -> SiteAttributes:
    found = SiteAttributes(site)
    for member in site.pool:
        for knob, text in _settings_of(member):
            _read_setting(found, knob, text)
        for name in _written_by_transforms(member):
            found.add(name, "job")
        if member.is_ce:
            from condorlint.catalog import ce

            _add_all(found, ce.job_attributes(member.version))
    own = set(site.files)
    for file, added in _added_in(site.surroundings):
        if file not in own:
            found.update(added)
    return found


@holds_files
@lru_cache(maxsize=2)  # All the fragments in a folder have the same surroundings.
def _added_in(index: NameIndex) -> list[tuple[SourceFile, _AddedAttributes]]:
    values = ((knob, *each) for knob in filter(_is_wanted, index.values) for each in index.values[knob])
    found = ((file, _added_by_neighbour(knob, text)) for knob, file, text in values)
    return [(file, added) for file, added in found if not added.is_empty]


def _is_wanted(knob: str) -> bool:
    return knob.endswith(_LIST_ENDINGS) or knob.startswith(
        ("MACHINE_RESOURCE_", "EXTENDED_SUBMIT_COMMANDS", "JOB_ROUTER_", "JOB_TRANSFORM_", *_CRON_LISTS)
    )


def _settings_of(site: Site) -> Iterator[tuple[str, str]]:
    yield from ((name, site.config.value(name).text) for name in _DEFAULT_LISTS)
    for value in knob_values(site):
        if _is_wanted(value.definition.knob) and not value.is_another_language:
            yield value.definition.knob, value.text.text


def _read_setting(found: _AddedAttributes, knob: str, text: str) -> None:
    if knob.endswith(_LIST_ENDINGS):
        _read_list(found, knob, text.replace(",", " ").split())
    elif resource := re.fullmatch(_RESOURCE, knob):
        for name in WORD.findall(text) if resource[1] == "NAMES" else [resource[1]]:
            found.add(f"Request{name}", "job")
            for form in RESOURCE_PREFIXES:
                found.add(form + name, "slot")
    elif knob in _CRON_LISTS:
        found.has_probes |= bool(WORD.search(text)) or has_hole(text)
    elif knob == "EXTENDED_SUBMIT_COMMANDS":
        _add_all(found, re.findall(r"(\w+)\s*=", text))
    elif knob.startswith(OLD_ROUTE_KNOBS):
        _add_all(found, re.findall(r"(?i)set_(\w+)", text))


def _added_by_neighbour(knob: str, text: str) -> _AddedAttributes:
    """Return the attributes that a neighbour's knob may define.

    Its text is not expanded or parsed, since it only ever silences findings.
    """
    found = _AddedAttributes()
    _read_setting(found, knob, re.sub(rf"(?i)\$\({re.escape(knob)}:?\)", "", text))
    if knob.startswith(("JOB_ROUTER_", "JOB_TRANSFORM_")):
        _add_all(
            found, re.findall(r"(?i)\b(?:(?:eval_?)?set[ \t_]+|default[ \t]+|copy[ \t]+\S+[ \t]+)(\w+)", text)
        )
    return found


def _add_all(found: _AddedAttributes, job_attributes: Iterable[str]) -> None:
    for name in job_attributes:
        found.add(name, "job")


def _read_list(found: _AddedAttributes, knob: str, items: list[str]) -> None:
    kind = attribute_list(knob)
    if kind is None:
        return
    ad = "master" if knob.startswith("MASTER_") else kind.ad
    for item in items:
        name = listed_name(item)
        found.add(kind.published_as.replace("<NAME>", name).replace("<N>", "0"), ad)
        if kind.source == "job" and not knob.startswith("SYSTEM_"):
            found.from_running_job[name.lower()] = knob
            found.add(name, "job")


def _written_by_transforms(site: Site) -> Iterator[str]:
    return (
        each.attribute_given
        for script in all_scripts(site)
        for each in script.commands
        if each.attribute_given
    )


class NamedAttribute(NamedTuple):
    """The name of an attribute, written outside any expression."""

    name: Traced
    ad: str
    holder: str  # as messages name it: "STARTD_JOB_ATTRS", "SET in route Local"


def attributes_named(site: Site) -> Iterator[NamedAttribute]:
    """Yield each attribute that a list copies or names, or that a command sets, copies or deletes."""
    for found in listings(site).values():
        for item, holder, kind in found:
            if kind.source != "config":
                yield NamedAttribute(item, kind.source, holder.name)
    for value in knob_values(site):
        if ad := attribute_name_lists().get(value.definition.knob):
            yield from (NamedAttribute(item, ad, value.definition.name) for item in value.text.words())
    for script in scripts(site):
        for command in (each.command for each in script.commands):
            if command.keyword is not Keyword.EVALMACRO and command.flags is None:
                yield NamedAttribute(command.target, "job", f"{command.keyword.value} in {script.title}")

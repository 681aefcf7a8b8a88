"""All the edits that take a site's old syntax away."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from condorlint.catalog import ce
from condorlint.catalog.routing import OLD_ROUTE_KNOBS, ROUTE_NAMES
from condorlint.catalog.version import Version
from condorlint.config.configuration import Config
from condorlint.config.knobs import Definition
from condorlint.migrate.ce_timeline import queue_lines, queue_names
from condorlint.migrate.comments import OldComments
from condorlint.migrate.conversion import AdConversion, ConversionContext
from condorlint.migrate.drafts import DraftLine
from condorlint.migrate.entry_plan import EntryPlan
from condorlint.migrate.notes import GIVE_THE_OLD_VERSION, MigrationNote, NoteKind, UnconvertibleError
from condorlint.migrate.old_entries import OldEntries
from condorlint.migrate.route_names import list_edits
from condorlint.migrate.router_transforms import SiteTransforms
from condorlint.migrate.site_text import (
    is_sites_own,
    own_definitions,
    replaced,
    require_editable,
    spaced,
    surrounded,
)
from condorlint.model.scripts.router import route_table, router_config
from condorlint.pool.router.loading import ROUTE_PREFIX
from condorlint.pool.router.table import RouteOmission, RouteTable
from condorlint.project.site import Site
from condorlint.source.edits import Edit
from condorlint.source.errors import fault_at
from condorlint.transform.bracketed import read_bracketed
from condorlint.transform.kinds import ScriptKind, script_kind
from condorlint.transform.loading import load_transform
from condorlint.transform.problems import TransformFault


class MigrationPlan(NamedTuple):
    edits: list[Edit]
    notes: list[MigrationNote]
    routes: list[str]  # the new names of those that are rewritten
    job_transforms: list[str]
    renamed: Mapping[str, str]  # the new name of each entry, by its lower-case old one
    ce_entries: frozenset[str]  # the lower-case names of the entries that had a CE's generated defaults
    overrides: frozenset[str]  # the lower-case attributes that routes set past the stock transforms


def plan_migration(site: Site, to_version: Version) -> MigrationPlan:
    return _Planner(site, to_version).plan()


def bracketed_definitions(config: Config, kind: ScriptKind) -> Iterator[Definition]:
    """Yield the site's routes or job transforms that are written as ads, in any branch."""
    knobs = {each.knob for each in config.definitions if script_kind(each.knob) is kind}
    return (each for each in own_definitions(config, knobs) if load_transform(each, config).is_bracketed)


class _Planner:
    def __init__(self, site: Site, to_version: Version) -> None:
        self._site, self._to_version = site, to_version
        self._config = router_config(site)
        self._edits: list[Edit] = []
        self._notes: list[MigrationNote] = []

    def plan(self) -> MigrationPlan:
        config, schedd = self._config, self._site.config_as("SCHEDD")
        bracketed = list(bracketed_definitions(config, ScriptKind.ROUTE))
        table, routes = route_table(self._site), []
        old, entries = self._entries(table) or (None, None)
        if entries is not None or (
            bracketed and not any(each.kind is NoteKind.NOT_MIGRATED for each in self._notes)
        ):
            routes = self._routes(table, entries, bracketed)
        transforms = [
            each.name[-len(each.knob) + len(ScriptKind.JOB_TRANSFORM.value) :]
            for each in bracketed_definitions(schedd, ScriptKind.JOB_TRANSFORM)
            if self._convert(each, schedd, [])
        ]
        renamed = entries.names if entries else {}
        return MigrationPlan(
            spaced(self._edits),
            list(dict.fromkeys(self._notes)),
            list(dict.fromkeys([*renamed.values(), *routes])),
            transforms,
            renamed,
            frozenset(renamed if old and old.has_generated_defaults else ()),
            frozenset(entries.overrides if entries else ()),
        )

    def _entries(self, table: RouteTable) -> tuple[OldEntries, EntryPlan] | None:
        config = self._config
        self._note_those_of_a_base()
        own = own_definitions(config, OLD_ROUTE_KNOBS)
        if not any(each.raw for each in own):
            return None
        try:
            old = OldEntries(config, table)
            self._require_choice_about_ce(old)
            regions = [each.span for each in old.definitions]
            files = {each.transform.span.outermost.file for each in old.entries} - {*config.files}
            regions += [file.whole for file in files]  # JOB_ROUTER_ENTRIES_FILE
            comments = OldComments(regions, (each.ad for each in old.entries), old.defaults.values())
            context = ConversionContext(config, self._to_version, comments, [])
            if not old.definitions:
                self._notes += old.notes()
                return None
            plan = EntryPlan(context, table, old)
        except UnconvertibleError as error:
            self._notes.append(error.note)
            return None
        return old, plan

    def _note_those_of_a_base(self) -> None:
        for knob in OLD_ROUTE_KNOBS:
            found = self._config.definition(knob)
            is_foreign = found and found.span.file in self._config.base_files and found.raw
            if (
                found
                and is_foreign
                and not own_definitions(self._config, OLD_ROUTE_KNOBS)
                and not self._site.is_ce
            ):
                message = f"{knob} is set in a base, which is never edited; migrate that by itself"
                self._notes.append(MigrationNote(NoteKind.NOT_MIGRATED, message, found.span))

    def _require_choice_about_ce(self, old: OldEntries) -> None:
        """Refuse to guess, since a CE's settings mean nothing to a plain router and would be lost."""
        if self._site.is_ce or self._site.request.ce is not None:
            return
        names = tuple(each.name.lower() for each in ce.entry_settings() if each.is_variable)
        for fields in (old.defaults, *(each.ad.fields for each in old.entries)):
            for key, field in fields.items():
                if key.endswith(names):
                    span = field.name.span()
                    cause = f"{field.name.text} is a setting of HTCondor-CE; give --ce, or else --no-ce"
                    raise fault_at(span, cause)

    def _routes(self, table: RouteTable, entries: EntryPlan | None, bracketed: list[Definition]) -> list[str]:
        """Plan the edits to the router's knobs, and return the names of the bracketed routes."""
        config = self._config
        context = ConversionContext(config, self._to_version, OldComments((), (), ()), self._notes)
        transforms = SiteTransforms(context, table, has_entries=bool(entries and entries.routes))
        if entries is not None:
            for draft in entries.routes:
                draft.edits[:0] = transforms.in_entries
            self._edits += entries.edits()
            self._notes += entries.notes
        self._edits += transforms.edits
        first = [DraftLine("", comments=tuple(transforms.before_named))]
        if self._site.is_ce and entries is None and not queue_names(config.version):
            first[:0] = queue_lines(self._to_version)
        if transforms.before_named:
            self._start_with(transforms.before_named, table, bracketed)
        converted = [each for each in bracketed if self._convert(each, config, first)]
        if config.value(ROUTE_NAMES) and (entries or converted):
            renamed = entries.names if entries else {}
            self._edits += list_edits(config, renamed, self._not_to_be_listed(table, entries))
        return [each.name[-len(each.knob) + len(ROUTE_PREFIX) :] for each in converted]

    def _start_with(self, lines: list[str], table: RouteTable, bracketed: list[Definition]) -> None:
        """Add statements to each route that is in the new syntax already."""
        for route in table.routes:
            own = None if route.is_entry else self._config.definition(ROUTE_PREFIX + route.name)
            if own and own.statement and own not in bracketed and is_sites_own(own.span, self._config):
                self._edits += surrounded(own, lines)

    def _not_to_be_listed(self, table: RouteTable, entries: EntryPlan | None) -> set[str]:
        """Return the names that stood for no working route, and now would, or would stand for nothing."""
        names = entries.names if entries else {}
        appearing = {*names.values(), *(each.route for each in ce.back_ends() if self._site.is_ce)}
        found = {name.lower() for name in appearing} | (entries.commented_out if entries else set())
        for each in table.omitted:
            cause = each.problem and each.problem.cause
            if each.kind is RouteOmission.DROPPED and cause is TransformFault.MISSING_GRID_RESOURCE:
                if each.name.lower() not in found:
                    message = f"route {each.name} is taken out of {ROUTE_NAMES}: {each.reason}"
                    self._notes.append(MigrationNote(NoteKind.INERT, message, each.span))
                found.add(each.name.lower())
        return found - {*names, *(each.name.lower() for each in table.routes)}

    def _convert(self, definition: Definition, config: Config, first: list[DraftLine]) -> bool:
        """Rewrite a route or job transform that has a knob of its own, and return whether that was done."""
        ad = read_bracketed(config.expansion_of(definition).value.strip(), 0, config.version)
        if ad.problem is not None:
            message = f"{definition.name} is left as it is: {ad.problem.message}"
            self._notes.append(MigrationNote(NoteKind.INERT, message, ad.problem.span))
            return False
        comments = OldComments([definition.span], [ad], ())
        try:
            require_editable(definition, config)
            if load_transform(definition, config).has_removed_syntax:
                message = f"HTCondor {config.version} does not read {definition.name}; {GIVE_THE_OLD_VERSION}"
                raise UnconvertibleError(message, definition.span)
            if ad.is_unknown:
                doubt = config.unknowns.within(ad.text.text).doubts[0]
                raise UnconvertibleError(
                    f"{definition.name} depends on {doubt.text}; {doubt.remedy}", definition.span
                )
            context = ConversionContext(config, self._to_version, comments, self._notes)
            is_route = script_kind(definition.knob) is ScriptKind.ROUTE
            draft = AdConversion(context, ad, None if is_route else {}).draft(definition.name)
        except UnconvertibleError as error:
            self._notes.append(error.note)
            return False
        draft.edits[:0] = first
        draft.heading += comments.left_in(definition.span)
        self._edits.append(replaced(definition, draft.lines()))
        return True

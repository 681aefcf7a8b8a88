"""The edits that replace JOB_ROUTER_ENTRIES and its relatives with routes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from condorlint.catalog.routing import (
    ENTRIES_SWITCH,
    ENTRY_SOURCES,
    OLD_ROUTE_KNOBS,
    ROUTE_NAMES,
    SOURCE_CONSTRAINT,
)
from condorlint.catalog.switches import behaves
from condorlint.config.knobs import Definition
from condorlint.migrate.ce_conversion import CeEntryConversion
from condorlint.migrate.ce_timeline import OVERRIDE_PREFIX, queue_lines, queue_names
from condorlint.migrate.conversion import AdConversion, ConversionContext
from condorlint.migrate.drafts import VARIABLE, DraftLine, ScriptDraft, explained
from condorlint.migrate.notes import MigrationNote, NoteKind
from condorlint.migrate.old_entries import DEFAULTS, OldEntries, OldEntry
from condorlint.migrate.route_names import new_names, with_doubtful
from condorlint.migrate.router_transforms import POST_LIST, PRE_LIST
from condorlint.migrate.sharing import take_shared
from condorlint.migrate.site_text import (
    after_conditional,
    as_comment,
    is_sites_own,
    own_definitions,
    replaced,
)
from condorlint.pool.router.loading import ROUTE_PREFIX, TRANSFORM_PREFIX, definitions_with
from condorlint.pool.router.table import RouteOmission, RouteTable
from condorlint.source.edits import Edit
from condorlint.source.files import Span
from condorlint.transform.problems import TransformFault

_LIMITS = (
    ("MaxJobs", "JOB_ROUTER_DEFAULT_MAX_JOBS_PER_ROUTE"),
    ("MaxIdleJobs", "JOB_ROUTER_DEFAULT_MAX_IDLE_JOBS_PER_ROUTE"),
)
_SPENT_KNOBS = (ENTRIES_SWITCH, "MERGE_JOB_ROUTER_DEFAULT_ADS")


class EntryPlan:
    """Raises `UnconvertibleError` if an entry cannot be written as a route."""

    def __init__(self, context: ConversionContext, table: RouteTable, old: OldEntries) -> None:
        self._context, self._config, self._table, self._old = context, context.config, table, old
        self._named = definitions_with(self._config, ROUTE_PREFIX)
        self.notes = context.notes
        self.overrides: dict[str, str] = {}  # see `OVERRIDE_PREFIX`
        self.live = [each for each in old.entries if not self._why_inert(each)]
        self.names = new_names((each.name for each in self.live), self._named)
        self._drafts = [(each, self._draft(each)) for each in old.entries]
        self.routes = [draft for _, draft in self._drafts if not draft.why_inert]
        self.commented_out = {entry.name.lower() for entry, draft in self._drafts if draft.why_inert}

    def _note(self, kind: NoteKind, message: str, span: Span) -> None:
        self.notes.append(MigrationNote(kind, message, span))

    def _why_inert(self, entry: OldEntry) -> str:
        omission = entry.omission
        if omission is None or omission.kind is RouteOmission.UNLISTED:
            return ""
        cause = omission.problem and omission.problem.cause
        if cause is TransformFault.MISSING_REQUIREMENTS and self._config.doubts.may_lack_names:
            is_shadowed = self._table.route_named(entry.name) is not None
            return omission.reason if is_shadowed else ""  # Another file may make it work, then as now.
        return "another route had its name" if omission.kind is RouteOmission.REPLACED else omission.reason

    def _draft(self, entry: OldEntry) -> ScriptDraft:
        old, why_inert = self._old, self._why_inert(entry)
        context = self._context._replace(notes=[]) if why_inert else self._context
        name = (
            new_names([entry.name], ())[entry.name.lower()] if why_inert else self.names[entry.name.lower()]
        )
        if old.has_generated_defaults:
            conversion: AdConversion = CeEntryConversion(
                context, entry.ad, old.defaults, {} if why_inert else self.overrides
            )
        else:
            conversion = AdConversion(context, entry.ad, old.defaults)
        draft, span = conversion.draft(ROUTE_PREFIX + name), entry.transform.span
        if why_inert:
            draft.why_inert = f"this route was never used: {why_inert}"
            self._note(NoteKind.INERT, f"route `{entry.name}` is commented out: {why_inert}", span)
            return draft
        if old.has_generated_defaults:
            draft.settings += self._generated_settings(entry, conversion)
        if entry.omission is not None:
            self._note(NoteKind.INERT, f"route `{entry.name}` stays unused: {entry.omission.reason}", span)
        if not is_sites_own(span, self._config):
            message = f"route `{entry.name}` came from {span.place}, so check what is written out"
            self._note(NoteKind.REVIEW, message, entry.home.span)
        if entry.is_elsewhere:
            message = f"route `{entry.name}` is in a branch that is not taken, so it was not compared"
            self._note(NoteKind.REVIEW, f"{message}; check its place in {ROUTE_NAMES}", span)
        if name != entry.name:
            self._note(
                NoteKind.RENAMED, f"route `{entry.name}` is now {name}, also in each job's RouteName", span
            )
        return draft

    def _generated_settings(self, entry: OldEntry, conversion: AdConversion) -> Iterator[DraftLine]:
        """Yield what the generated defaults gave a route, where a route without it gets something else."""
        config, route = self._config, self._table.route_named(entry.name)
        if "requirements" not in conversion.fields and not config.value(SOURCE_CONSTRAINT):
            yield DraftLine("REQUIREMENTS", value="true")
        for (name, knob), limit in zip(_LIMITS, (route.max_jobs, route.max_idle_jobs) if route else ()):
            if name.lower() not in conversion.fields and config.integer(knob, limit.value) != limit.value:
                yield DraftLine(VARIABLE, name, str(limit.value))

    def edits(self) -> list[Edit]:
        old, config = self._old, self._config
        blocks: dict[Definition, list[Sequence[str]]] = {each: [] for each in old.definitions}
        sources = [each for each in old.definitions if each.knob in OLD_ROUTE_KNOBS]
        of_defaults = [each for each in sources if each.knob == DEFAULTS]
        if old.defaults and not self._drafts:
            self._keep_as_comments(blocks, of_defaults, "no entry used it")
        closing: list[Sequence[str]] = list(self._shared_transforms())  # what follows the last route
        if of_defaults and of_defaults[-1].branch is None:
            blocks[of_defaults[-1]] += closing
            closing = []
        for entry, draft in self._drafts:
            blocks[entry.home].append(draft.lines())
        self._keep_what_was_not_read(blocks)
        self._keep_what_was_not_in_force(blocks)
        spent = own_definitions(config, _SPENT_KNOBS)
        if not config.value(ROUTE_NAMES) and (self._drafts or old.unreadable):
            closing.append(self._list())
            spent += [each for each in own_definitions(config, [ROUTE_NAMES]) if each.taken]
        edits = [replaced(each, ()) for each in spent]
        if sources[-1].branch is None:
            blocks[sources[-1]] += closing
        elif lines := _paragraphs(closing):
            edits.append(after_conditional(sources[-1], config, lines))
        left_in = self._context.comments.left_in
        return edits + [
            replaced(each, _paragraphs([left_in(each.span), *own])) for each, own in blocks.items()
        ]

    def _keep_what_was_not_read(self, blocks: dict[Definition, list[Sequence[str]]]) -> None:
        old = self._old
        if not self._table.routes and (old.unreadable or self._drafts):
            message = "no route worked, so none will; if the host did route jobs, mend these files first"
            self._note(NoteKind.REVIEW, message, old.definitions[0].span)
        for transform in old.unreadable:
            assert transform.problem is not None
            homes = [each for each in blocks if each.span.contains(transform.problem.span)]
            later = [each for each in blocks if homes and each.knob == homes[0].knob and not blocks[each]]
            self._note(
                NoteKind.INERT,
                f"an entry was never used: {transform.problem.message}",
                transform.problem.span,
            )
            self._keep_as_comments(
                blocks, homes + later, "HTCondor could not read all of this", is_noted=False
            )

    def _keep_what_was_not_in_force(self, blocks: dict[Definition, list[Sequence[str]]]) -> None:
        old = self._old
        for each in old.definitions:
            if each.taken and not self._is_part_of_the_value(each):
                if each.raw and not blocks[each]:
                    self._keep_as_comments(blocks, [each], "a later definition replaced it")
            elif each.knob == DEFAULTS and not old.gives_a_default(each):
                self._keep_as_comments(blocks, [each], "none of its fields was among the defaults in force")
            elif each.knob in ENTRY_SOURCES[1:] and each.raw:
                self._note(
                    NoteKind.REVIEW,
                    f"the routes from {each.name} are copied in; it is no longer read",
                    each.span,
                )
        self.notes += old.notes()

    def _is_part_of_the_value(self, definition: Definition) -> bool:
        found = self._config.definition(definition.knob)
        while found is not None and found is not definition and found.extends:
            found = found.previous
        return found is definition

    def _keep_as_comments(
        self,
        blocks: dict[Definition, list[Sequence[str]]],
        definitions: Sequence[Definition],
        reason: str,
        is_noted: bool = True,
    ) -> None:
        for each in dict.fromkeys(definitions):
            self._context.comments.left_in(each.span)
            blocks[each].append(as_comment(each, f"this had no effect: {reason}" if is_noted else reason))
            if is_noted:
                self._note(NoteKind.INERT, f"{each.name} is commented out: {reason}", each.span)

    def _list(self) -> list[str]:
        written = list({each.name.lower(): each.name for each in self.live}.values())
        order = with_doubtful([each.name for each in self._table.order], written)
        line = " ".join([f"{ROUTE_NAMES} =", *(self.names[name.lower()] for name in order)])
        remark = (
            "the order in which the old router tried these routes, which is not the one they are written in"
        )
        return [line] if order == written else [*explained(remark), line]

    def _shared_transforms(self) -> Iterator[list[str]]:
        """Yield the transforms for all routes, each with the line that lists it."""
        is_ce = self._config.options.ce is not None
        # Routes with a knob of their own never got the defaults, and some versions run a list out of order.
        is_in_order = not behaves(self._context.to_version, "first-router-transform-runs-last")
        is_alone = not own_definitions(self._config, (ROUTE_PREFIX + name for name in self._named))
        first = self._clearing_overrides() if len(self.routes) > 1 or not is_alone else []
        for route in self.routes:
            route.edits[:0] = first
        if is_in_order and is_alone:
            remark = "what JOB_ROUTER_DEFAULTS did to the jobs of every route"
            yield self._transform("RouteDefaults", PRE_LIST, take_shared(self.routes, True), remark)
            late = take_shared(self.routes, False)
            remark = "what JOB_ROUTER_DEFAULTS did after each route's own edits"
            yield self._transform("AfterEachRoute", POST_LIST, late, remark, is_first=is_ce)
        elif is_in_order and self._old.has_generated_defaults and not queue_names(self._config.version):
            lines = [*first, *queue_lines(self._context.to_version)]  # These hold for the other routes too.
            for route in self.routes:
                route.edits = [each for each in route.edits if each not in lines]
            yield self._transform("BeforeEachRoute", PRE_LIST, lines, "this holds for every route")
        copies = [DraftLine("COPY", OVERRIDE_PREFIX + name, name) for name in self.overrides.values()]
        remark = "the CE's own transforms would overwrite or obey these, so routes set them under other names"
        yield self._transform("RouteOverrides", POST_LIST, copies, remark)

    def _clearing_overrides(self) -> list[DraftLine]:
        remark = explained("these are for routes to set, not for submitters")
        return [
            DraftLine("DELETE", OVERRIDE_PREFIX + name, "", () if index else tuple(remark), is_shared=True)
            for index, name in enumerate(self.overrides.values())
        ]

    def _transform(
        self, name: str, listing: str, lines: list[DraftLine], remark: str, is_first: bool = False
    ) -> list[str]:
        if not lines:
            return []
        name = new_names([name], definitions_with(self._config, TRANSFORM_PREFIX))[name.lower()]
        draft = ScriptDraft(TRANSFORM_PREFIX + name, explained(remark))
        draft.edits = lines
        items = f"{name} $({listing})" if is_first else f"$({listing}) {name}"
        return [*draft.lines(), f"{listing} = {items}"]


def _paragraphs(blocks: Iterable[Sequence[str]]) -> list[str]:
    return [line for block in blocks if block for line in ("", *block)][1:]

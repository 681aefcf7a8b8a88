"""The entries of a site: which statement brings each in, and whether the old router used it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from condorlint.catalog.ce import GENERATED_DEFAULTS
from condorlint.catalog.routing import ENTRY_SOURCES, OLD_ROUTE_KNOBS
from condorlint.config.configuration import Config
from condorlint.config.knobs import PACKAGE_SPAN, Definition
from condorlint.config.macros import Macro, scan
from condorlint.migrate.comments import opening_of
from condorlint.migrate.notes import GIVE_THE_OLD_VERSION, MigrationNote, NoteKind, UnconvertibleError
from condorlint.migrate.site_text import own_definitions, require_editable
from condorlint.pool.router.entries import Entries
from condorlint.pool.router.routes import load_route
from condorlint.pool.router.table import OmittedRoute, RouteOmission, RouteTable
from condorlint.source.files import Span
from condorlint.source.traced import Traced
from condorlint.transform.bracketed import Bracketed, Field
from condorlint.transform.problems import TransformFault, TransformProblem
from condorlint.transform.statements import Transform

ENTRIES, DEFAULTS = ENTRY_SOURCES[0], OLD_ROUTE_KNOBS[-1]
_ASSIGNMENT = re.compile(rf"(?im)^[ \t]*({'|'.join(OLD_ROUTE_KNOBS)})[ \t]*@?=")


class OldEntry(NamedTuple):
    transform: Transform
    ad: Bracketed
    home: Definition  # the statement in whose place its route is written
    omission: OmittedRoute | None  # None if the router used it, or would in its branch

    @property
    def name(self) -> str:
        return self.transform.name

    @property
    def is_elsewhere(self) -> bool:
        """Whether it is in a branch that this host does not take."""
        return self.home.taken is False


class OldEntries:
    """Raises `UnconvertibleError` unless all of the entries are known."""

    def __init__(self, config: Config, table: RouteTable) -> None:
        self._config, self._table = config, table
        own = own_definitions(config, OLD_ROUTE_KNOBS)
        for definition in own:
            require_editable(definition, config)
        read = Entries(config)
        self._require_known(read, own[0].span)
        self.has_generated_defaults = any(map(_is_generated, read.defaults.values()))
        self.defaults = {key: each for key, each in read.defaults.items() if not _is_generated(each)}
        self.unreadable = [each for each in read.transforms if each.problem is not None]
        in_force = list(read.ads)
        for definition in own:
            if definition.taken is False and definition.knob == ENTRIES:
                list(read.entries_in(config.expansion_of(definition).value))
        self._require_known(read, own[0].span)
        self.definitions = [each for each in own if each.taken or each.knob == ENTRIES]
        self.definitions += self._building_blocks([ad for _, ad in read.ads])
        self._passed_over = [each for each in own if each not in self.definitions]
        for definition in self.definitions:
            require_editable(definition, config)
        self.entries = [*self._in_force(in_force), *self._elsewhere(read.ads[len(in_force) :])]

    def notes(self) -> Iterator[MigrationNote]:
        """Yield what is not rewritten for other hosts, and what cannot stay as it was."""
        spans = [each.name_span for each in self._passed_over]
        seen = {(each.span.file, each.span.line) for each in self._config.definitions}
        for file in (each.file for each in self._config.documents if each.is_template):
            found = (Span(file, *each.span(1)) for each in _ASSIGNMENT.finditer(file.text))
            spans += [each for each in found if (file, each.line) not in seen]
        for span in spans:
            message = f"{span.text} is in a branch that is not taken; rewrite it by hand"
            yield MigrationNote(NoteKind.REVIEW, message, span)
        found_defaults = self._config.definition(DEFAULTS)
        if self._config.options.ce is not None and found_defaults and not self.has_generated_defaults:
            message = f"{DEFAULTS} replaced the CE's own, but the CE's transforms run for every route"
            yield MigrationNote(NoteKind.REVIEW, message, found_defaults.span)

    def _require_known(self, read: Entries, span: Span) -> None:
        for knob in read.ignored:
            message = f"{knob.name} is ignored, as {knob.reason}"
            raise UnconvertibleError(f"{message}; {GIVE_THE_OLD_VERSION}", span)
        for doubt in read.doubts:
            raise UnconvertibleError(
                f"the entries are not known without {doubt.text}; {doubt.remedy}", doubt.span or span
            )
        for problem in self._table.problems:
            if problem.cause is not TransformFault.NO_ROUTES:
                raise UnconvertibleError(f"the old router does not run: {problem.message}", problem.span)
        for each in read.transforms:
            if not each.is_bracketed and each.problem is None:
                advice = "move it to a knob JOB_ROUTER_ROUTE_<name> first"
                raise UnconvertibleError(f"entry {each.name} is made of statements; {advice}", each.span)

    def _building_blocks(self, ads: list[Bracketed]) -> list[Definition]:
        """Return the definitions of macros that hold whole fields or ads, and serve nothing else."""
        fields = [*self.defaults.values(), *(field for ad in ads for field in ad.fields.values())]
        texts = [*(field.name for field in fields), *map(opening_of, ads)]
        names = {step.name.upper() for text in texts for part in text.segments for step in part.via}
        names -= {*OLD_ROUTE_KNOBS, GENERATED_DEFAULTS}
        while True:
            blocks = [each for each in own_definitions(self._config, names) if each.taken]
            replaced = {*blocks, *self.definitions}
            kept = (each for each in self._config.definitions if each.statement and each not in replaced)
            used = {m.name.upper() for each in kept for m in scan(each.written.text) if isinstance(m, Macro)}
            if names.isdisjoint(used):
                return blocks
            names -= used

    def gives_a_default(self, definition: Definition) -> bool:
        """Return whether a definition of the defaults gives any that are in force, if it has fields."""
        origins = filter(None, (each.name.origin() for each in self.defaults.values()))
        steps = (step for each in origins for step in (*each.via, ("", each.span)))
        spans = (span for name, span in steps if name.upper() != DEFAULTS)
        return "=" not in definition.written.text or any(map(definition.span.contains, spans))

    def home_of(self, text: Traced) -> Definition | None:
        """Return the statement that brings `text` in: the innermost one, but not outside a conditional."""
        origin = text.origin(0, 1)
        steps = [] if origin is None else [*origin.via, ("", origin.span)]
        found = [
            each
            for name, span in steps
            for each in self.definitions
            if each.span.contains(span) and name.upper() not in (each.key, each.knob)
        ]
        return next((each for each in reversed(found) if each.branch), found[-1] if found else None)

    def _in_force(self, ads: list[tuple[Transform, Bracketed]]) -> Iterator[OldEntry]:
        omitted = {(each.name, each.transform.span): each for each in self._table.omitted if each.transform}
        used = {(each.name, each.span) for each in self._table.routes}
        sources = [each for each in self.definitions if each.taken and each.knob in ENTRY_SOURCES[1:]]
        for identity, (transform, ad) in {(each[0].name, each[0].span): each for each in ads}.items():
            home, omission = self.home_of(opening_of(ad)), None if identity in used else omitted.get(identity)
            is_packaged = home is None and not (sources and transform.span.file is not PACKAGE_SPAN.file)
            if transform.problem is None and not (is_packaged and omission):
                others = sources or [each for each in self.definitions if each.taken]
                yield OldEntry(transform, ad, home or others[-1], omission)

    def _elsewhere(self, ads: list[tuple[Transform, Bracketed]]) -> Iterator[OldEntry]:
        for transform, ad in {each[0].span: each for each in ads}.values():
            home = self.home_of(opening_of(ad))
            if home is None or home.taken:
                continue
            if transform.problem is not None:
                self.unreadable.append(transform)
                continue
            loaded, omission = load_route(transform, self._config, is_entry=True), None
            if isinstance(loaded, TransformProblem):
                omission = OmittedRoute(
                    transform.name, RouteOmission.DROPPED, loaded.message, loaded.span, transform, loaded
                )
            yield OldEntry(transform, ad, home, omission)


def _is_generated(field: Field) -> bool:
    origin = field.name.origin()
    return origin is not None and (
        origin.span.file is PACKAGE_SPAN.file
        or any(each.name.upper() == GENERATED_DEFAULTS for each in origin.via)
    )

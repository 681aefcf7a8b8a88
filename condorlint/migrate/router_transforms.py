"""Keeping the site's pre- and post-route transforms to the routes that they ran for, in the same order.

They never ran for entries, and they run for every route in the new syntax.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from condorlint.catalog.switches import behaves
from condorlint.config.configuration import Config
from condorlint.config.knobs import Definition
from condorlint.config.lines import body_lines
from condorlint.migrate.conversion import ConversionContext
from condorlint.migrate.drafts import INDENT, VARIABLE, DraftLine, explained
from condorlint.migrate.notes import MigrationNote, NoteKind
from condorlint.migrate.site_text import (
    as_comment,
    is_sites_own,
    own_definitions,
    replaced,
    surrounded,
    whole_lines,
)
from condorlint.pool.router.loading import TRANSFORM_PREFIX
from condorlint.pool.router.table import RouteTable
from condorlint.source.edits import Edit
from condorlint.transform.kinds import ScriptKind
from condorlint.transform.statements import HeaderLine, Transform

PRE_LIST, POST_LIST = ScriptKind.ROUTER_TRANSFORM.lists
_MARK = "was_an_entry"


class SiteTransforms:
    """`edits` are to the lists and the transforms. The routes get `before_named` and `in_entries`."""

    def __init__(self, context: ConversionContext, table: RouteTable, has_entries: bool) -> None:
        self._context, self._config = context, context.config
        self.edits: list[Edit] = []
        self.before_named: list[str] = []  # for the routes that had a knob of their own
        self.in_entries: list[DraftLine] = []
        pre, post = self._own(table.pre), self._own(table.post)
        if not has_entries:
            self.edits += [*self._in_running_order(PRE_LIST, pre), *self._in_running_order(POST_LIST, post)]
        elif all(route.is_entry for route in table.routes):
            for knob in (PRE_LIST, POST_LIST):
                self._unlist(knob, NoteKind.INERT, "this list had no effect: entries skipped its transforms")
        else:
            if pre:
                self.before_named = [line for each, _ in pre for line in _inlined(each, self._config)]
                reason = "entries skipped these transforms, so each route that ran them now starts with them"
                self._unlist(PRE_LIST, NoteKind.REVIEW, reason)
            if post:
                self._guard(post)

    def _own(self, transforms: Sequence[Transform]) -> list[tuple[Transform, Definition]]:
        found = ((each, self._config.definition(TRANSFORM_PREFIX + each.name)) for each in transforms)
        return [
            (each, at) for each, at in found if at and at.statement and is_sites_own(at.span, self._config)
        ]

    def _unlist(self, knob: str, kind: NoteKind, reason: str) -> None:
        for definition in own_definitions(self._config, [knob]):
            self.edits.append(replaced(definition, as_comment(definition, reason)))
            self._context.notes.append(MigrationNote(kind, f"{knob}: {reason}", definition.span))

    def _guard(self, post: list[tuple[Transform, Definition]]) -> None:
        self.edits += self._in_running_order(POST_LIST, post)
        for _, definition in post:
            self.edits += surrounded(definition, [f"if ! $({_MARK})"], ["endif"])
            message = f"entries skipped {definition.name}, so it skips the routes that set {_MARK}"
            self._context.notes.append(MigrationNote(NoteKind.REVIEW, message, definition.span))
        start = whole_lines(own_definitions(self._config, [POST_LIST, post[0][1].knob])[0])
        self.edits.append(Edit(start._replace(end=start.start), f"{_MARK} = false\n"))
        remark = explained("as an entry, this route skipped the site's post-route transforms")
        self.in_entries.append(DraftLine(VARIABLE, _MARK, "true", tuple(remark)))

    def _in_running_order(self, knob: str, own: list[tuple[Transform, Definition]]) -> Iterator[Edit]:
        """Yield the edits that list the transforms in the order in which the old version ran them."""
        if behaves(self._context.to_version, "first-router-transform-runs-last"):
            return
        names = [each.name for each, _ in own]
        words = [word for word in self._config.value(knob).words() if word.text in names]
        if len(words) == len(names) and all(is_sites_own(word.span(), self._config) for word in words):
            yield from (Edit(word.span(), name) for word, name in zip(words, names) if word.text != name)


def _inlined(transform: Transform, config: Config) -> list[str]:
    """Return the statements of a pre-route transform, for the start of a route."""
    headers = {each.line.text for each, _ in transform.walk() if isinstance(each, HeaderLine)}
    body = body_lines(config.raw(TRANSFORM_PREFIX + transform.name))
    lines = [line.text.text for line in body if line.text.text not in headers]
    if transform.requirements is not None:
        test = f"needs_{transform.name}"
        condition = f"EVALMACRO {test} ifThenElse({transform.requirements.text}, true, false) is true"
        lines = [condition, f"if $({test})", *(INDENT + line for line in lines), "endif"]
    return [*explained(f"from the pre-route transform {transform.name}"), *lines]

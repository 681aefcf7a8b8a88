"""One bracketed ad, laid over its defaults, as the statements that do the same."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from condorlint.catalog.jobs import UNIVERSES
from condorlint.catalog.routing import route_setting
from condorlint.catalog.version import Version
from condorlint.classad import tree
from condorlint.classad.evaluator import Evaluator
from condorlint.classad.references import references
from condorlint.classad.tree import STRING_LITERAL
from condorlint.classad.values import Value
from condorlint.config.configuration import Config
from condorlint.migrate.comments import OldComments
from condorlint.migrate.drafts import VARIABLE, DraftLine, ScriptDraft, explained
from condorlint.migrate.expressions import Rewording
from condorlint.migrate.macros import with_macros, without_macros
from condorlint.migrate.notes import MigrationNote, NoteKind, UnconvertibleError
from condorlint.source.holes import has_hole, hole_labels
from condorlint.source.traced import Traced
from condorlint.transform.bracketed import EDIT_PREFIXES, FLATTENED_SETTINGS, Bracketed, Field
from condorlint.transform.flattening import as_ad

COPY, DELETE, SET, EVAL_SET = EDIT_PREFIXES
_FIRST_SETTINGS = ("targetuniverse", "gridresource", "requirements")
_UNWRITTEN = ("name", "overrideroutingentry")
_STRING_OR_SPACE = re.compile(rf"({STRING_LITERAL})|\s+")
_BACKSLASH = re.compile(r'\\[^"]')
_SIMPLE_STRING = re.compile(r'"(?!\s)([^"\\]*)(?<!\s)"')


class ConversionContext(NamedTuple):
    config: Config
    to_version: Version
    comments: OldComments
    notes: list[MigrationNote]


class AdConversion:
    """`defaults` is None for a route with a knob of its own, whose attributes router transforms can read."""

    def __init__(
        self, context: ConversionContext, ad: Bracketed, defaults: Mapping[str, Field] | None = None
    ) -> None:
        self.context = context
        self.ad = ad
        self._keeps_attributes = defaults is None
        self.fields = {**(defaults or {}), **ad.fields}
        self.words = Rewording(self.fields, context.config.version, context.to_version)

    def draft(self, knob: str) -> ScriptDraft:
        comments = self.context.comments
        draft = ScriptDraft(knob, comments.before(self.ad))
        read = self.read_attributes()
        others = [key for key in self.fields if not key.startswith(EDIT_PREFIXES)]
        for key in sorted(others, key=lambda key: (*_FIRST_SETTINGS, key).index(key)):
            if key in _UNWRITTEN or (key in read and not (self._keeps_attributes or _is_setting(key))):
                draft.heading += comments.of_field(self.fields[key]) if key in self.ad.fields else ()
            else:
                draft.settings.append(self.setting(key))
        draft.edits = [*self.edits(), DraftLine("", comments=comments.after(self.ad))]
        return draft

    def read_attributes(self) -> set[str]:
        """Return the ad's own attributes that are written into the expressions which read them."""
        readers = (key for key in self.fields if key.startswith(EVAL_SET) or _is_flattened(key))
        return {name for key in readers for name in self.words.own_names(self.fields[key])}

    def group(self, prefix: str) -> list[str]:
        """Return the keys of one kind of edit. Where order can matter, it is the alphabet's, as it was."""
        keys = [key for key in self.fields if key.startswith(prefix)]
        return sorted(keys) if prefix in (COPY, EVAL_SET) else keys

    def target(self, key: str) -> str:
        """Return the name of the attribute that an edit is about."""
        prefix = next((each for each in EDIT_PREFIXES if key.startswith(each)), "")
        return self.fields[key].name.text[len(prefix) :]

    def line(self, key: str, keyword: str, target: str = "", value: str = "") -> DraftLine:
        """Return a statement with the comments of the field that it comes from."""
        field = self.fields[key]
        if has_hole(target + value):
            unknown = hole_labels(target + value)[0]
            message = f"{field.name.text} holds {unknown}, which cannot stay a macro there; give it with -D"
            raise UnconvertibleError(message, field.name.span())
        comments = self.context.comments.of_field(field)
        return DraftLine(keyword, target, value, comments, is_shared=key not in self.ad.fields)

    def inert(self, key: str, reason: str) -> DraftLine:
        """Return a field that never had an effect, commented out."""
        field = self.fields[key]
        self.note(NoteKind.INERT, key, f"`{field.name.text}` had no effect: {reason}")
        value = self.text(self.words.stored(field))
        return self.line(key, VARIABLE, field.name.text, value)._replace(why_inert=f"had no effect: {reason}")

    def note(self, kind: NoteKind, key: str, message: str) -> None:
        self.context.notes.append(MigrationNote(kind, message, self.fields[key].name.span()))

    def text(self, value: Traced) -> str:
        return _on_one_line(with_macros(value, self.context.config))

    def unquoted(self, value: Traced) -> str | None:
        """Return the inside of a plain string, unless a macro supplies its quotes."""
        found = _SIMPLE_STRING.fullmatch(self.text(value))
        return None if found is None else found[1]

    def value_of(self, key: str) -> Value:
        version, nodes = self.context.config.version, {name: each.node for name, each in self.fields.items()}
        return Evaluator(version).evaluate(nodes[key], as_ad(nodes, version))

    def setting(self, key: str) -> DraftLine:
        field, known = self.fields[key], route_setting(key)
        if key == "requirements":
            return self._requirements(field)
        if key == "targetuniverse":
            return self.universe(key)
        if known is None and not self._keeps_attributes:
            return self.inert(key, "it is no setting, and nothing read it")
        value = self.words.flattened(field) if key in FLATTENED_SETTINGS else self.words.stored(field)
        text, string = self.text(value), tree.string_of(field.node)
        if key != "gridresource" and key not in FLATTENED_SETTINGS:
            text = self.unquoted(value) or (text if string is None else string)
        return self.line(key, VARIABLE, field.name.text if known is None else known.name, text)

    def universe(self, key: str) -> DraftLine:
        number, text = self.value_of(key), self.text(self.words.flattened(self.fields[key]))
        if not (has_hole(self.fields[key].value.text) or (type(number) is int and number)):
            return self.inert(key, "only a number names a universe here")
        if text.isdigit() and int(text) <= len(UNIVERSES) and not self.keeps_target_universe():
            return self.line(key, "UNIVERSE", value=UNIVERSES[int(text) - 1])
        return self.line(key, VARIABLE, "TargetUniverse", text)

    def keeps_target_universe(self) -> bool:
        return False

    def _requirements(self, field: Field) -> DraftLine:
        value = self.words.flattened(field)
        line = self.line("requirements", "REQUIREMENTS", value=_on_one_line(without_macros(value)))
        if _BACKSLASH.search(value.text):
            message = (
                "the router reads backslashes in Requirements in two ways; write `[0-9]`, `[.]` and so on"
            )
            self.note(NoteKind.REVIEW, "requirements", message)
        of_the_ad = {
            step for each in self.fields.values() for part in each.name.segments for step in part.via
        }
        own = ([step for step in each.via if step not in of_the_ad] for each in value.segments)
        names = dict.fromkeys(steps[0].span.text for steps in own if steps)
        if not names:
            return line
        remark = f"REQUIREMENTS expands no macros, so the value of {', '.join(names)} is written out"
        self.note(NoteKind.WRITTEN_OUT, "requirements", f"{remark}; keep the two in step")
        return line._replace(comments=(*line.comments, *explained(remark)))

    def edits(self) -> list[DraftLine]:
        evaluated = self.evaluated_names(self.group(EVAL_SET))
        lines = [*map(self.copy, self.group(COPY)), *map(self.delete, self.group(DELETE))]
        for key in self.group(SET):
            lines.append(
                self.overwritten(key, evaluated) or self.store(key, self.words.stored(self.fields[key]))
            )
        return lines + [self.evaluate(key, self.evaluation(key)) for key in self.group(EVAL_SET)]

    def names_read(self, key: str) -> set[str]:
        """Return the lower-case names of the job's attributes that a field's expression names."""
        field = self.fields[key]
        text = self.words.stored(field) if key.startswith(SET) else self.words.flattened(field)
        return {use.name.lower() for use in references(self.words.node(text))}

    def evaluated_names(self, keys: Iterable[str]) -> set[str]:
        """Return the attributes that evaluating these fields reads, also through the ad's `set_` edits."""
        found: set[str] = set()
        pending = list(keys)
        while pending:
            new = self.names_read(pending.pop()) - found
            found |= new
            pending += [SET + name for name in new if SET + name in self.fields]
        return found

    def overwritten(self, key: str, evaluated: set[str]) -> DraftLine | None:
        name = key[len(SET) :]
        if EVAL_SET + name not in self.fields or name in evaluated:
            return None
        return self.inert(key, f"{self.fields[EVAL_SET + name].name.text} ran after it")

    def copy(self, key: str, source: str | None = None) -> DraftLine:
        new_name = self.unquoted(self.words.stored(self.fields[key])) or self.value_of(key)
        if not isinstance(new_name, str) or not new_name:
            return self.inert(key, "the new name must be a string")
        return self.line(key, "COPY", source or self.target(key), new_name)

    def delete(self, key: str, target: str | None = None) -> DraftLine:
        return self.line(key, "DELETE", target or self.target(key))

    def store(self, key: str, value: Traced, target: str | None = None) -> DraftLine:
        return self.line(key, "SET", target or self.target(key), self.text(value))

    def evaluate(self, key: str, value: Traced, target: str | None = None) -> DraftLine:
        is_literal = isinstance(self.words.node(value), tree.Literal) and "\\" not in value.text
        keyword = "SET" if is_literal and self.text(value) == value.text else "EVALSET"
        return self.line(
            key,
            keyword,
            target or self.target(key),
            self.text(value),
        )

    def evaluation(self, key: str) -> Traced:
        """Return the expression of an `eval_set_`, and note the parts of it that never worked."""
        value, name = self.words.evaluated(self.fields[key]), self.fields[key].name.text
        if any(use.scope is tree.Scope.TARGET for use in references(self.words.node(value))):
            self.note(
                NoteKind.INERT, key, f"in `{name}`, TARGET is undefined, as it was; drop it to read the job"
            )
        if _BACKSLASH.search(value.text):
            self.note(NoteKind.INERT, key, f"in `{name}`, backslashes are lost, as they were; double them")
        return value


def _is_setting(key: str) -> bool:
    return key == "requirements" or route_setting(key) is not None


def _is_flattened(key: str) -> bool:
    return key in FLATTENED_SETTINGS or key in ("requirements", "targetuniverse") or key.startswith(COPY)


def _on_one_line(text: str) -> str:
    is_airy = "( " in text

    def replacement(match: re.Match[str]) -> str:
        return match[1] or ("" if text.startswith(")", match.end()) and not is_airy else " ")

    return _STRING_OR_SPACE.sub(replacement, text).strip()

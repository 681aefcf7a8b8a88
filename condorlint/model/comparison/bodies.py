"""The statements of a route or transform in comparable form, with the configuration's macros put in."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from condorlint.config.conditions import defined_test
from condorlint.config.configuration import Config
from condorlint.config.expander import Expander
from condorlint.config.layout_keys import Key, key_of, spelt_out
from condorlint.config.macros import names_mentioned
from condorlint.source.files import SourceFile
from condorlint.source.holes import hole, hole_labels
from condorlint.source.traced import Traced
from condorlint.transform.statements import (
    EVALUATING,
    STORING,
    Assignment,
    Command,
    HeaderLine,
    IfBlock,
    Keyword,
    Transform,
    TransformStatement,
)


class CommandOperand(NamedTuple):
    """The expression in a line of a route or transform."""

    command: Key  # the words before it
    text: str
    is_evaluated: bool = False  # at once, and not stored


class ComparableLine(NamedTuple):
    """One line of a value."""

    text: str
    key: Key
    operand: CommandOperand | None = None


def keys_of(rows: Sequence[ComparableLine]) -> list[Key]:
    return [row.key for row in rows]


class BodyReader:
    """What only a job can settle stays as it is written: variables, `$(MY.x)`, `$EVAL` and unset names."""

    def __init__(self, config: Config) -> None:
        self.used: dict[str, None] = {}  # the upper-case names that were looked up in the configuration
        self._config = config
        self._variables: set[str] = set()
        self._indirect: dict[str, None] = {}  # names that are read but not pasted in

    def rows(self, transform: Transform) -> list[ComparableLine]:
        rows = list(self._rows(transform.statements, ""))
        for name in list(self._indirect):
            if self._lookup(name) is not None:
                value = self._expanded(f"$({name})")
                rows.append(ComparableLine(f"# where {name} = {value}", (name, *key_of(value))))
        return rows

    def _rows(self, statements: Sequence[TransformStatement], indent: str) -> Iterator[ComparableLine]:
        for statement in statements:
            if isinstance(statement, IfBlock):
                yield from self._conditional(statement, indent)
            else:
                line = self._simple(statement)
                yield line._replace(text=indent + line.text)

    def _conditional(self, conditional: IfBlock, indent: str) -> Iterator[ComparableLine]:
        for index, arm in enumerate(conditional.arms):
            word = "else" if arm.condition is None else "elif" if index else "if"
            condition = "" if arm.condition is None else self._expanded(arm.condition.text)
            if test := defined_test(Traced(condition)):
                self._indirect[test.name.text.upper()] = None
            key = key_of(condition.upper() if test else condition)
            yield ComparableLine(f"{indent}{word} {condition}".rstrip(), (word, *key))
            yield from self._rows(arm.body, indent + "  ")
        yield ComparableLine(f"{indent}endif", ("endif",))

    def _simple(self, statement: TransformStatement) -> ComparableLine:
        if isinstance(statement, HeaderLine):  # No macro is expanded in these.
            word, value = statement.keyword.value, statement.value.text
            is_caseless = statement.keyword is Keyword.UNIVERSE
            key = (word, *key_of(value.lower() if is_caseless else value))
            operand = CommandOperand((word,), value) if statement.keyword is Keyword.REQUIREMENTS else None
            return ComparableLine(f"{word} {value}", key, operand)
        if isinstance(statement, Assignment):
            name, value = statement.name.text, self._expanded(statement.value.text)
            operator = "=" if statement.appended is None else "+="
            self._variables.add(name.upper())
            return ComparableLine(f"{name} {operator} {value}", (name.upper(), operator, *key_of(value)))
        if isinstance(statement, Command) and statement.problem is None:
            word, value = statement.keyword.value, self._expanded(statement.value.text)
            name, flags = statement.target.text, statement.flags
            if statement.keyword is Keyword.EVALMACRO:
                self._variables.add(name.upper())
            target, known_as = (name, name.upper()) if flags is None else (f"/{name}/{flags}",) * 2
            operand = None
            if statement.keyword in (*STORING, *EVALUATING):
                operand = CommandOperand((word, known_as), value, statement.keyword in EVALUATING)
            return ComparableLine(
                f"{word} {target} {value}".rstrip(), (word, known_as, *key_of(value)), operand
            )
        text = self._expanded(statement.line.text)
        return ComparableLine(text, tuple(text.split()))

    def _expanded(self, text: str) -> str:
        if "$" not in text:
            return text
        expander = Expander(self._lookup, self._config.version, open_world=True)
        expanded = spelt_out(expander.expand(_without_job(text)).value)
        for label in hole_labels(expanded):
            self._indirect.update(dict.fromkeys(sorted(names_mentioned(label) - self._variables)))
        return expanded

    def _lookup(self, name: str) -> Traced | None:
        key = name.upper()
        if key in self._variables or key.startswith("MY."):
            return None
        self.used[key] = None
        raw = self._config.expander.lookup(name)
        return raw and _without_job(raw.text)


def _without_job(text: str) -> Traced:
    return Traced.of_file(SourceFile("", text.replace("$EVAL(", hole("$EVAL") + "("), editable=False))

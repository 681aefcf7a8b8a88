"""One route or transform of a site, with what each of its lines comes to for any job."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from condorlint.catalog.routing import grid_types
from condorlint.classad.tree import Node
from condorlint.config.conditions import ConditionVerdict, decide, defined_test
from condorlint.config.configuration import Config
from condorlint.config.expander import Expander
from condorlint.config.expansion import Expansion, MacroLookup
from condorlint.config.macros import names_mentioned
from condorlint.model.knobs.values import KnobValue
from condorlint.pool.router.ce.stock import modelled_stock, variables_of
from condorlint.source.files import Span
from condorlint.source.holes import reveal
from condorlint.source.traced import Traced
from condorlint.transform.expressions import expression_in, new_name_problem
from condorlint.transform.kinds import ScriptKind
from condorlint.transform.problems import TransformProblem
from condorlint.transform.statements import (
    EVALUATING,
    NAMING,
    STORING,
    Arm,
    Assignment,
    Command,
    HeaderLine,
    IfBlock,
    Include,
    Keyword,
    Transform,
    TransformStatement,
    UnknownLine,
)
from condorlint.transform.static_expansion import expand_without_job

if TYPE_CHECKING:
    from condorlint.pool.router.table import Route


class ExpandedCommand(NamedTuple):
    """A command with its macros expanded. What depends on the job is a hole."""

    command: Command
    arms: tuple[Arm, ...]  # those around it, outermost first
    value: Traced
    node: Node | None  # of an expression that parses; any text after `node.end` is ignored
    problem: TransformProblem | None

    @property
    def title(self) -> str:
        """Return the command as messages name it, such as "SET JobPrio"."""
        return f"{self.command.keyword.value} {self.command.target.text}"

    @property
    def attribute(self) -> str:
        """Return the attribute in which the command stores an expression or its value, or empty text."""
        stores = self.command.keyword in (*STORING, Keyword.EVALSET)
        return self.command.target.text if stores else ""

    @property
    def attribute_given(self) -> str:
        """Return `attribute`, or the new name of a COPY or RENAME."""
        return self.value.text if self.command.keyword in NAMING else self.attribute


class Script:
    """One route or transform. An entry of JOB_ROUTER_ENTRIES is a route too."""

    def __init__(
        self,
        kind: ScriptKind,
        value: KnobValue,
        transform: Transform,
        setters: Counter[tuple[ScriptKind, str]],
        may_be_listed: bool,
        is_entry: bool = False,
    ) -> None:
        """Wrap a parsed route or transform.

        `setters` counts, by kind, the site's routes and transforms that set each upper-case variable.
        """
        self.kind = kind
        self.value = value
        self.definition = value.definition
        self.config = value.config
        self.transform = transform
        self.name = transform.name
        self.title = f"{kind.noun} {transform.name}"  # as messages name it: "route Local"
        self.may_be_listed = may_be_listed
        self.surely_runs = may_be_listed and value.surely_runs
        self.is_entry = is_entry
        self.stock = modelled_stock(transform, self.config.version)  # HTCondor-CE's, if its text is not here
        self.variables = variables_of(transform, self.config.version)
        self._setters = setters

    @property
    def heading(self) -> Span:
        """Return the span to mark for the script as a whole."""
        span = self.transform.span
        return span._replace(end=span.start + 1) if self.is_entry else self.definition.name_span

    @cached_property
    def lines(self) -> list[tuple[TransformStatement, tuple[Arm, ...]]]:
        """Return each statement with the arms around it, leaving out those meant for another version."""
        return [
            (statement, arms)
            for statement, arms in self.transform.walk()
            if isinstance(statement, HeaderLine) or not any(self._untaken.get(arm.line) for arm in arms)
        ]

    @cached_property
    def expansions(self) -> dict[Traced, Expansion]:
        return self.expansions_under(self.config)

    def expansions_under(
        self, config: Config, given: Iterable[tuple[str, Traced]] = ()
    ) -> dict[Traced, Expansion]:
        if self.is_entry:
            return {}  # The knob was expanded before it was parsed.
        return expand_without_job(self.transform, config, self._is_shared, given)

    def expanded(self, part: Traced) -> Traced:
        """Return a value or a condition with its macros expanded. What depends on the job is a hole."""
        expansion = self.expansions.get(part)
        return part if expansion is None else expansion.value

    def final_value(self, assignment: Assignment) -> Traced | None:
        """Return an assignment's expanded value, or None if a variable in it may get its own further down."""
        is_final = all(used.value is not None for used in self.lookups_in(assignment.value))
        return self.expanded(assignment.value) if is_final else None

    def _is_shared(self, variable: str) -> bool:
        """Return whether another script that runs on the same job sets the variable.

        A job takes one route only.
        """
        setters, kind = self._setters, self.kind
        if kind is ScriptKind.ROUTE:
            return setters[ScriptKind.ROUTER_TRANSFORM, variable] > 0
        from_routes = setters[ScriptKind.ROUTE, variable] if kind is ScriptKind.ROUTER_TRANSFORM else 0
        return setters[kind, variable] + from_routes > (variable in self.variables)

    @property
    def is_route(self) -> bool:
        return self.kind is ScriptKind.ROUTE

    @cached_property
    def hides_statements(self) -> bool:
        """Return whether unknown text or an included file could hold more statements."""
        hidden = sum(isinstance(statement, (UnknownLine, Include)) for statement, _ in self.lines)
        return hidden > (self.stock is not None)

    @cached_property
    def commands(self) -> list[ExpandedCommand]:
        return [self._read(each, arms) for each, arms in self.lines if isinstance(each, Command)]

    @cached_property
    def assignments(self) -> list[Assignment]:
        return [statement for statement, _ in self.lines if isinstance(statement, Assignment)]

    @cached_property
    def attributes_set(self) -> set[str]:
        """Return the upper-case attributes that the script sets, apart from those that a pattern names."""
        names = (each.attribute_given for each in self.commands)
        of_stock = () if self.stock is None else (*self.stock.replaces, *self.stock.sets)
        return {name.upper() for name in (*names, *of_stock) if name}

    @cached_property
    def arms(self) -> list[Arm]:
        return [arm for each, _ in self.lines if isinstance(each, IfBlock) for arm in each.arms]

    @cached_property
    def tested_names(self) -> list[Traced]:
        """Return the name in each `if defined NAME`."""
        return [test.name for arm in self.arms if (test := defined_test(arm.condition))]

    @cached_property
    def loaded(self) -> Route | TransformProblem | None:
        """Return what the router makes of a route, or None for a transform."""
        if not self.is_route:
            return None
        from condorlint.pool.router.routes import load_route

        return load_route(self.transform, self.config, self.is_entry)

    @cached_property
    def leaves_htcondor(self) -> bool:
        """Whether it is a route to a batch system or a cloud, where its jobs are never matched to a slot."""
        resource = getattr(self.loaded, "grid_resource", None) if "GRIDRESOURCE" in self.variables else None
        kind = "".join(resource.text.lower().split()[:1]) if resource is not None else ""
        return kind != "condor" and kind in grid_types() and "GRIDRESOURCE" not in self.attributes_set

    @cached_property
    def may_edit_in_place(self) -> bool:
        return any(
            each.name.text.lower() == "editjobinplace" and each.value.text.lower() != "false"
            for each in self.assignments
        )

    @cached_property
    def names_read(self) -> set[str]:
        """Return the upper-case variables, knobs and `MY.` names that the script looks up or tests."""
        names = names_mentioned(self.definition.raw.text)
        names.update(used.name.upper() for part in self.expansions for used in self.lookups_in(part))
        names.update(tested.text.upper() for tested in self.tested_names)
        if self.stock is not None:
            names.update(map(str.upper, self.stock.variables))
        return names

    def texts_read(self, statements: Iterable[TransformStatement]) -> Iterator[str]:
        """Yield each part of the statements that could name an attribute that they read."""
        for statement in statements:
            if isinstance(statement, IfBlock):
                yield from (arm.line.text for arm in statement.arms)
            elif isinstance(statement, (Command, Assignment, HeaderLine)):
                yield from (statement.value.text, reveal(self.expanded(statement.value).text))
            if isinstance(statement, Command) and statement.keyword in NAMING:
                yield statement.target.text

    def words_read(self, statements: Iterable[TransformStatement]) -> set[str]:
        return set(re.findall(r"\w+", " ".join(self.texts_read(statements)).upper()))

    def lookups_in(self, part: Traced) -> Iterator[MacroLookup]:
        expansion = self.expansions.get(part)
        return iter(()) if expansion is None else expansion.all_references()

    def expanded_parts(self) -> Iterator[Traced]:
        """Yield the text that a job can make the script expand.

        A variable's value is left out, because it is expanded only where it is used.
        """
        for statement, arms in self.lines:
            if self.is_dormant(arms):
                continue
            if isinstance(statement, Command):
                yield statement.value
            elif isinstance(statement, IfBlock):
                yield from (arm.condition for arm in statement.arms if arm.condition)

    def is_dormant(self, arms: tuple[Arm, ...]) -> bool:
        """Return whether the configuration keeps every job out of these nested arms."""
        return any(arm.line in self._untaken for arm in arms)

    def verdict_of(self, condition: Traced) -> ConditionVerdict:
        """Decide the condition of an `if`. It is unknown if it depends on the job or on a variable."""
        text = self.expanded(condition)
        is_empty = text is not condition and not text.text.strip("! \t")
        return decide(Traced(f"{text.text}false") if is_empty else text, self._knobs)

    @cached_property
    def _knobs(self) -> Expander:
        def lookup(name: str) -> Traced | None:
            key = name.upper()
            if any(self._setters[kind, key] for kind in ScriptKind) or key.startswith("MY."):
                return None
            return self.config.expander.lookup(name) or (
                None if self.config.expander.open_world else Traced()
            )

        return Expander(lookup, self.config.version, open_world=True)

    @cached_property
    def _untaken(self) -> dict[Traced, bool]:
        """Return the line of each arm that no job takes, and whether a test of the version is why."""
        found = {}
        for statement, _ in self.transform.walk():
            if not isinstance(statement, IfBlock):
                continue
            is_settled = tests_version = False
            for arm in statement.arms:
                verdict = self.verdict_of(arm.condition) if arm.condition and not is_settled else None
                tests_version = verdict.tests_version if verdict else tests_version
                if is_settled or (verdict and verdict.truth is False):
                    found[arm.line] = tests_version
                is_settled |= verdict is not None and verdict.truth is True
        return found

    def _read(self, command: Command, arms: tuple[Arm, ...]) -> ExpandedCommand:
        value = self.expanded(command.value)
        found: object = command.problem
        if found is None and command.keyword in STORING + EVALUATING:
            found = expression_in(command, value, self.config.version)
        elif found is None and command.keyword in NAMING and command.flags is None:
            found = new_name_problem(command, value.text)
        if isinstance(found, TransformProblem) and value is not command.value and self.is_dormant(arms):
            found = None  # Its macros have other values where the arm is taken.
        node = found if isinstance(found, Node) else None
        return ExpandedCommand(
            command, arms, value, node, found if isinstance(found, TransformProblem) else None
        )

"""The table of knobs: every definition, and which one a daemon sees."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from enum import Enum
from functools import cache

from condorlint.catalog.defaults import defaults
from condorlint.catalog.knobs import split_prefix
from condorlint.catalog.version import Version
from condorlint.config.expansion import UNSET
from condorlint.config.rope import Rope
from condorlint.config.statements import Statement
from condorlint.source.files import NOWHERE, SourceFile, Span
from condorlint.source.traced import Traced


class Provider(Enum):
    """Where a definition comes from. For one that is in no file, the value is what reports show."""

    FILE = "file"
    TEMPLATE = "template"
    DEFAULT = "<built-in default>"
    PACKAGE = "<HTCondor-CE>"
    DETECTED = "<detected>"
    COMMAND_LINE = "<--define>"
    ENVIRONMENT = "<environment>"
    UNDECIDED = "<undecided if>"  # what is left after a conditional whose truth is unknown


PACKAGE_SPAN = Span(SourceFile(Provider.PACKAGE.value, "", editable=False), 0, 0)


@cache
def _packaged_file(name: str, text: str) -> SourceFile:
    """Return one file for each packaged definition, so that every daemon's configuration has its spans."""
    return SourceFile(Provider.PACKAGE.value, text, editable=False)


class Branch:
    """One arm of a conditional."""

    def __init__(
        self, statement: Statement, parent: Branch | None, opening: Statement, taken: bool | None
    ) -> None:
        self.statement = statement  # its `if`, `elif` or `else`
        self.parent = parent
        self.opening = opening  # the `if` that all arms of the conditional share
        self.taken = taken  # whether this host gets here, enclosing arms included; None if unknown
        self.tests_version: bool = parent is not None and parent.tests_version  # guarded by a version test
        self.is_dead: bool = parent is not None and parent.is_dead  # no host takes it, as in `if false`
        self.definitions: dict[str, Definition] = {}

    def lineage(self) -> Iterator[Branch]:
        """Yield this arm, and then each arm that encloses it."""
        branch: Branch | None = self
        while branch is not None:
            yield branch
            branch = branch.parent

    @property
    def is_irrelevant(self) -> bool:
        """Whether no host with this version of HTCondor takes this arm."""
        return self.is_dead or (self.taken is False and self.tests_version)


class Definition:
    """One assignment to a knob."""

    __slots__ = (
        "branch",
        "extends",
        "is_extended",
        "key",
        "knob",
        "name",
        "prefix",
        "previous",
        "provider",
        "rope",
        "statement",
    )

    def __init__(self, name: str, rope: Rope, provider: Provider, statement: Statement | None = None) -> None:
        self.name = name  # as spelt, with any prefix
        self.key = name.upper()
        self.prefix, self.knob = split_prefix(self.key)  # a subsystem or local name, and the rest
        self.rope = rope
        self.provider = provider
        self.statement = statement
        self.branch: Branch | None = None
        self.previous: Definition | None = None  # the one that it replaced, unless that was a default
        self.extends = False  # it includes the knob's earlier value
        self.is_extended = False  # a later definition in the same arm includes it

    @classmethod
    def provided(cls, name: str, text: str, provider: Provider) -> Definition:
        is_shared = provider is Provider.PACKAGE
        file = _packaged_file(name, text) if is_shared else SourceFile(provider.value, text, editable=False)
        return cls(name, Rope([Traced.of_file(file)]), provider)

    def __repr__(self) -> str:
        return f"Definition({self.name} = {self.raw.text!r})"

    @property
    def raw(self) -> Traced:
        """The unexpanded value, with references to the knob itself resolved."""
        return self.rope.flat()

    @property
    def written(self) -> Traced:
        """The value as it is written in the statement."""
        return self.raw if self.statement is None else self.statement.value

    @property
    def span(self) -> Span:
        if self.statement is not None:
            return self.statement.span
        return (
            self.raw.span()
            if self.rope.size
            else Span(SourceFile(self.provider.value, "", editable=False), 0, 0)
        )

    @property
    def name_span(self) -> Span:
        return NOWHERE if self.statement is None else self.statement.name.span()

    @property
    def taken(self) -> bool | None:
        return True if self.branch is None else self.branch.taken

    @property
    def surely_runs(self) -> bool:
        """Whether every conditional around it is known to be taken."""
        return self.taken is True


class KnobTable:
    def __init__(self, version: Version, subsystem: str, local_name: str | None) -> None:
        self.entries: dict[str, Definition] = {}
        self.prefixes = [f"{name.upper()}." for name in (local_name, subsystem) if name]
        self._default_texts: Mapping[str, str] = defaults(version)
        self._defaults: dict[str, Definition] = {}

    def default(self, key: str) -> Definition | None:
        if key not in self._defaults and key in self._default_texts:
            self._defaults[key] = Definition.provided(key, self._default_texts[key], Provider.DEFAULT)
        return self._defaults.get(key)

    def find(self, name: str, entry: Callable[[str], Definition | None] | None = None) -> Definition | None:
        """Return the definition that is in force.

        The name is tried with the local name as its prefix, then with the subsystem, then alone. At each
        step an entry comes before a default. `entry` replaces the table's own lookup of entries.
        """
        entry = entry or self.entries.get
        plain = name.upper()
        for key in (*(prefix + plain for prefix in self.prefixes), plain):
            if found := entry(key) or self.default(key):
                return found
        return None

    def raw(self, name: str, entry: Callable[[str], Definition | None] | None = None) -> Traced | None:
        """Return a knob's unexpanded value for an `Expander`, or None if the knob is undefined."""
        found = self.find(name, entry)
        if found is None:
            return None
        return (
            UNSET
            if found.provider is Provider.DEFAULT and not (found.rope.size or found.prefix)
            else found.raw
        )

    def own_keys(self, key: str) -> tuple[str, ...]:
        """Return the names by which a definition of `key` can refer to its own earlier value."""
        prefix = next((prefix for prefix in self.prefixes if key.startswith(prefix)), None)
        return (key,) if prefix is None else (key, key[len(prefix) :])

"""The tree of accounting groups, as the negotiator reads it from its configuration."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.catalog.scopes import expression_knob
from condorlint.classad.parser import ParseError, parse
from condorlint.config.configuration import Config
from condorlint.config.knobs import Definition
from condorlint.config.watching import watching
from condorlint.pool.groups.names import NO_GROUP, GroupNames
from condorlint.pool.knob_numbers import LARGEST_INT, KnobNumbers
from condorlint.source.certainty import CERTAIN, Certainty
from condorlint.source.files import NOWHERE, Span
from condorlint.source.holes import has_hole

STATIC, DYNAMIC = "GROUP_QUOTA_", "GROUP_QUOTA_DYNAMIC_"
OVERSUBSCRIPTION = "NEGOTIATOR_ALLOW_QUOTA_OVERSUBSCRIPTION"


class Group:
    def __init__(self, name: str, listed_at: Span = NOWHERE) -> None:
        self.name = name
        self.listed_at = listed_at
        self.parent: Group | None = None
        self.children: list[Group] = []  # in order of name
        self.static: Definition | None = None
        self.dynamic: Definition | None = None  # It is ignored beside a static quota.
        self.number: float | None = None  # of the quota that counts; None if there is none, or it is unknown
        self.accepts_surplus = name == NO_GROUP
        self.regroups = False
        self.certainty = CERTAIN  # of its own knobs

    @property
    def definition(self) -> Definition | None:
        """The knob that gives it its quota."""
        return self.static or self.dynamic

    @property
    def span(self) -> Span:
        """The text of its quota, or else its name in GROUP_NAMES."""
        return self.listed_at if self.definition is None else self.definition.written.span()

    @property
    def depth(self) -> int:
        return 0 if self.parent is None else self.name.count(".") + 1

    def lineage(self) -> Iterator[Group]:
        """Yield it and its ancestors, without the root."""
        group = self
        while group.parent is not None:
            yield group
            group = group.parent

    def subtree(self) -> Iterator[Group]:
        """Yield it and its descendants, each parent before its children."""
        yield self
        for child in self.children:
            yield from child.subtree()


class GroupTree:
    def __init__(self, config: Config) -> None:
        """`config` is the negotiator's. A value at which it exits goes into `refusals`, and never raises."""
        self._config = config
        self._numbers = numbers = KnobNumbers(config)
        with watching(config) as reads:
            self.names = GroupNames(config)
            self.oversubscribes = numbers.boolean(OVERSUBSCRIPTION, True)
            self.is_strict = numbers.boolean("NEGOTIATOR_STRICT_ENFORCE_QUOTA", True)
            self.is_weighted = numbers.boolean("NEGOTIATOR_USE_SLOT_WEIGHTS", True)
            self._accepts = numbers.boolean("GROUP_ACCEPT_SURPLUS", False)
            self._regroups = numbers.boolean("GROUP_AUTOREGROUP", False)
            self._check_sort_expression()
        self.shared_certainty = reads.certainty  # of the knobs that bear on every group
        self.root = Group(NO_GROUP)
        self.dropped: list[Group] = []  # listed, but without all of their ancestors
        self._by_key = {NO_GROUP: self.root}
        for key in self.names.kept:
            group = self._by_key[key] = self._group(key, numbers)
            group.parent = self._by_key[key.rpartition(".")[0] or NO_GROUP]
            group.parent.children.append(group)
        for key in self.names.listed:
            if key not in self.names.kept:
                self.dropped.append(self._group(key, KnobNumbers(config)))
        self.groups = list(self.root.subtree())
        self.root.regroups = self._regroups or any(each.regroups for each in self.groups)
        self.refusals = numbers.refusals

    def __getitem__(self, name: str) -> Group:
        return self._by_key[name.lower()]

    def get(self, name: str) -> Group | None:
        return self._by_key.get(name.lower())

    @property
    def certainty(self) -> Certainty:
        return self.shared_certainty | Certainty.joined(each.certainty for each in self.groups)

    def certainty_of(self, group: Group) -> Certainty:
        return self.shared_certainty | Certainty.joined(each.certainty for each in self._bearing_on(group))

    def has_known_quota(self, group: Group) -> bool:
        return all(each.number is not None or each.definition is None for each in self._bearing_on(group))

    def _bearing_on(self, group: Group) -> Iterator[Group]:
        """Yield the groups whose knobs decide a group's quota. Siblings matter unless it is fixed."""
        if group is self.root:
            yield from group.children
        for each in group.lineage():
            stands_alone = each.static and self.oversubscribes
            yield from [each] if stands_alone or each.parent is None else each.parent.children

    def _group(self, key: str, numbers: KnobNumbers) -> Group:
        config, word = self._config, self.names.listed[key]
        group = Group(word.text, word.span())
        with watching(config) as reads:
            quota = numbers.real(STATIC + group.name, LARGEST_INT)
            group.static = quota.definition
            if group.static is None:
                quota = numbers.real(DYNAMIC + group.name, 1)
                group.dynamic = quota.definition
            elif config.is_set(DYNAMIC + group.name):
                group.dynamic = config.definition(DYNAMIC + group.name)
            group.accepts_surplus = numbers.boolean(f"GROUP_ACCEPT_SURPLUS_{group.name}", self._accepts)
            group.regroups = numbers.boolean(f"GROUP_AUTOREGROUP_{group.name}", self._regroups)
        group.number, group.certainty = quota.value, reads.own | quota.certainty
        if group.definition is None:
            # A listed group usually has a quota, perhaps in a file that is not given.
            group.certainty |= config.doubts.undefined(STATIC + group.name, group.listed_at)
        return group

    def _check_sort_expression(self) -> None:
        config, knob = self._config, "GROUP_SORT_EXPR"
        text, known = config.value(knob), expression_knob(knob)
        if (
            config.is_set(knob)
            and not has_hole(text.text)
            and known
            and known.is_fatal_when_unparsable(config.version)
        ):
            try:
                parse(text.text, config.version)
            except ParseError as error:
                self._numbers.refuse(
                    knob, f"{knob} does not parse ({error.message})", text.span(error.start, error.end)
                )

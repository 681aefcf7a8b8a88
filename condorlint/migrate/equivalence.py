"""Which of the changes to a job matter. A migration renames routes, and a newer CE keeps other books.

RouteName does not count. On a CE, neither do hold reasons or the package's working attributes, such as
`orig_*` and `default_*`.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

from condorlint.catalog import ce
from condorlint.catalog.jobs import VANILLA
from condorlint.catalog.version import Version
from condorlint.classad.ad import Ad, text_of_value
from condorlint.classad.evaluator import Evaluator
from condorlint.classad.parser import ParseError, expression_of, parse, plain_value
from condorlint.classad.values import Unknown
from condorlint.diff.jobs import AttributeChanges, JobVerdict
from condorlint.migrate.ce_timeline import NODE_RESOURCES, OVERRIDE_PREFIX, overwritten_after_the_route
from condorlint.migrate.expressions import meaning_of
from condorlint.migrate.planning import MigrationPlan
from condorlint.model.comparison.sides import SitePair
from condorlint.model.scripts.router import router_evaluator

# What a job in the local pool would match. A request for a whole node has a value only beside a slot.
_SLOT = Ad.of({"TotalCpus": "64", "TotalMemory": "256000", "TotalGPUs": "4", "Gpus": "1"})
_RESULTS = {
    "requirements": "Requirements",
    "onexithold": "OnExitHold ?: false",
    "environment": "mergeEnvironment(environment)",
    "remote_smpgranularity": "remote_SMPGranularity",
    "remote_nodenumber": "remote_NodeNumber",
    "batchruntime": "BatchRuntime",
    "cerequirements": "CERequirements",
    **{each.request.lower(): each.request for each in NODE_RESOURCES},
}


class Equivalence:
    def __init__(self, pair: SitePair, plan: MigrationPlan) -> None:
        self._plan = plan
        self._is_ce = pair.old.is_ce
        self._evaluators = pair.both(router_evaluator)
        self._versions = pair.old.version, pair.new.version
        self.unknown: dict[str, tuple[str, ...]] = {}  # the attributes that could not be compared, and why

    def is_same_fate(self, old: JobVerdict | None, new: JobVerdict | None) -> bool:
        if old is None or new is None:
            return old is new
        is_same = (
            old.outcome is new.outcome and self.new_name(old.route or "").lower() == (new.route or "").lower()
        )
        return is_same and self.is_same_fate(old.then, new.then)

    def new_name(self, route: str) -> str:
        return self._plan.renamed.get(route.lower(), route)

    def that_matter(self, changes: AttributeChanges, old: Ad, new: Ad, route: str | None) -> AttributeChanges:
        """Return the changes in meaning. For a job that a CE routes, they are changes in value."""
        changes = {name: texts for name, texts in changes.items() if name.lower() != "routename"}
        if not (self._is_ce and route):
            return {name: texts for name, texts in changes.items() if not self._is_regrouped(name, old, new)}
        is_entry = route.lower() in self._plan.ce_entries
        return dict(self._changed_values(changes, old, new, ce.OLDEST_CE if is_entry else self._versions[0]))

    def _is_regrouped(self, name: str, old: Ad, new: Ad) -> bool:
        """Return whether only parentheses were added, to keep the meaning."""
        before, after = old.text(name), new.text(name)
        if before is None or after is None:
            return False
        try:
            return meaning_of(expression_of(before, self._versions[0])) == meaning_of(
                expression_of(after, self._versions[1])
            )
        except ParseError:
            return False

    def _changed_values(
        self, changes: AttributeChanges, old: Ad, new: Ad, old_package: Version
    ) -> Iterator[tuple[str, tuple[str | None, str | None]]]:
        queues = [ce.setting_of("Queue", each).result for each in (old_package, self._versions[1])]
        asked = {queues[1]: tuple(f'string({name} ?: "")' for name in queues)}
        # An expression that is left as it was can read an attribute that is not.
        expressions = (name for name, text in old.items() if plain_value(text) is None)
        for name in {name.lower(): name for name in (*expressions, *changes)}.values():
            key = name.lower()
            is_own = key in self._plan.overrides and OVERRIDE_PREFIX + key in new
            if key in _RESULTS or is_own or not _is_bookkeeping(key, self._versions[1]):
                asked[name] = (_RESULTS.get(key, name),) * 2
        slot = _SLOT if old.text("JobUniverse") == str(VANILLA) else None
        for name, texts in asked.items():
            before, after = (
                self._value(name, *each, slot) for each in zip(self._evaluators, texts, (old, new))
            )
            if before is not None and after is not None and not _is_same(name, before, after):
                yield name, (before, after)

    def _value(self, name: str, evaluator: Evaluator, text: str, ad: Ad, slot: Ad | None) -> str | None:
        try:
            value = evaluator.evaluate(parse(text, evaluator.version), ad, slot)
        except ParseError:  # a name that needs quotes
            return ad.text(name) or "undefined"
        if isinstance(value, Unknown):
            self.unknown.setdefault(name, tuple(value.reasons))
            return None
        return text_of_value(value, evaluator.version)


def _is_same(name: str, before: str, after: str) -> bool:
    if name.lower() == "environment":
        return sorted(before.strip('"').split()) == sorted(after.strip('"').split())
    return before == after or (before, after) == ("error", '"error"')  # A variable holds only text.


@cache
def _is_bookkeeping(key: str, version: Version) -> bool:
    """Return whether the attribute only carries a value from one of the CE's own steps to another."""
    settings = [*ce.entry_settings(), *ce.ce_settings(version).values()]
    names = {each.name.lower() for each in settings} | {name.lower() for name in ce.former_names(version)}
    names |= {*overwritten_after_the_route(version), "maxmemory"}
    return key in names or key.startswith(("orig_", "authtoken", OVERRIDE_PREFIX))

"""Which families of rules have anything to judge in a site. The others are not imported, which saves time."""

from __future__ import annotations

from collections.abc import Callable, Collection

from condorlint.lint.registry import Rule, families, rules_of
from condorlint.lint.suppressions import suppressions
from condorlint.model.expressions.finding import all_expressions, number_expressions
from condorlint.model.expressions.listings import listings
from condorlint.model.scripts.scripts import scripts
from condorlint.project.site import Site


def _sets(*starts: str) -> Callable[[Site], bool]:
    return lambda site: any(each.knob.startswith(starts) for each in site.config.definitions)


def _has_expressions(site: Site) -> bool:
    return bool(all_expressions(site) or number_expressions(site) or listings(site) or scripts(site))


def _affects_matching(site: Site) -> bool:
    edits_the_list = any("SIGNIFICANT_ATTRIBUTES" in each.knob for each in site.config.definitions)
    return edits_the_list or bool(all_expressions(site))


# A family that is not named here runs on every site.
_HAS_A_SUBJECT: dict[str, Callable[[Site], bool]] = {
    "ce": lambda site: site.is_ce,
    "expressions": _has_expressions,
    "groups": _sets("GROUP_NAMES"),
    "job_policy": _sets("SYSTEM_PERIODIC_", "SYSTEM_ON_EXIT_", "WANT_HOLD", "WANT_SUSPEND"),
    "maps": lambda site: bool(site.maps),
    "matchmaking": _affects_matching,
    "routes": _sets("JOB_ROUTER_"),
    "security": _sets("ALLOW_", "DENY_", "SEC_", "QUEUE_ALL_USERS_TRUSTED"),
    "slots": _sets("SLOT_TYPE_", "NUM_SLOTS", "NUM_CPUS", "MEMORY", "DISK", "RESERVED_", "MACHINE_RESOURCE_"),
    "suppressions": lambda site: bool(suppressions(site)),
    "transforms": _sets("JOB_ROUTER_", "JOB_TRANSFORM_", "SUBMIT_REQUIREMENT_"),
}


def rules_for(sites: Collection[Site]) -> list[Rule]:
    """Return the rules of each family that has a subject in one of the sites."""
    wanted = (
        each for each in families() if each not in _HAS_A_SUBJECT or any(map(_HAS_A_SUBJECT[each], sites))
    )
    return [rule for family in wanted for rule in rules_of(family)]

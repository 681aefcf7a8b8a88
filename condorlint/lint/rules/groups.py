"""Accounting groups and their quotas."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from condorlint.config.configuration import Config
from condorlint.config.knobs import Definition
from condorlint.config.numbers import read_real
from condorlint.lint.findings import Finding, Label, Severity
from condorlint.lint.registry import rule, whole_site
from condorlint.project.site import Site
from condorlint.source.holes import has_hole
from condorlint.source.traced import Traced

_ROUNDING = 1.005  # shares such as 0.334 three times are meant as a whole


class _Group(NamedTuple):
    name: Traced
    static: Definition | None
    dynamic: Definition | None
    quota: float | None  # None when unset or unknown

    @property
    def parent(self) -> str:
        return self.name.text.upper().rpartition(".")[0]


@rule("group-quota", Severity.WARNING, over=whole_site)
def group_quota(_config: Config, site: Site) -> Iterator[Finding]:
    """Accounting groups' shares, or their tree, are inconsistent.

    The negotiator rescales sibling shares that add up to more than 1, ignores a subgroup whose
    parent is not listed, ignores a dynamic quota beside a static one, and gives a group with no
    quota none. It logs a line at most.

    Bad:
        GROUP_NAMES = group_astro, group_bio
        GROUP_QUOTA_DYNAMIC_group_astro = 0.7
        GROUP_QUOTA_DYNAMIC_group_bio = 0.6

    Good:
        GROUP_NAMES = group_astro, group_bio
        GROUP_QUOTA_DYNAMIC_group_astro = 0.7
        GROUP_QUOTA_DYNAMIC_group_bio = 0.3
    """
    config = site.config_as("NEGOTIATOR")
    names = config.words("GROUP_NAMES")
    groups = {name.text.upper(): _group(config, name) for name in names if not has_hole(name.text)}
    is_whole = config.is_complete and len(groups) == len({name.text.upper() for name in names})
    children: dict[str, list[_Group]] = {}
    for group in groups.values():
        children.setdefault(group.parent, []).append(group)
        yield from _on_its_own(config, group, is_whole and group.parent != "" and group.parent not in groups)
    knob = "NEGOTIATOR_ALLOW_QUOTA_OVERSUBSCRIPTION"
    is_on_purpose = config.is_set(knob) and config.boolean(knob, True)
    if not is_on_purpose:
        for parent, siblings in children.items():
            yield from _too_much(groups.get(parent), siblings)


def _group(config: Config, name: Traced) -> _Group:
    knobs = (f"GROUP_QUOTA_{name.text}", f"GROUP_QUOTA_DYNAMIC_{name.text}")
    static, dynamic = (config.definition(knob) if config.is_set(knob) else None for knob in knobs)
    quota = read_real(config.value(knobs[static is None]).text, config.version) if static or dynamic else None
    return _Group(name, static, dynamic, quota if isinstance(quota, float) else None)


def _on_its_own(config: Config, group: _Group, lacks_parent: bool) -> Iterator[Finding]:
    name = group.name.text
    if lacks_parent:
        parent = name.rpartition(".")[0]
        message = f"{name} is ignored, because GROUP_NAMES does not list its parent {parent}"
        effect = "its jobs fall into the root group"
        yield Finding(message, Label(group.name.span()), effect=effect, help=f"list {parent}, with a quota")
    elif group.static and group.dynamic:
        yield Finding(
            f"{name} has both a static and a dynamic quota; the dynamic one is ignored",
            Label(group.dynamic.name_span, "ignored"),
            [Label(group.static.name_span, "this wins")],
            help="remove one of them",
        )
    elif group.static and group.quota is not None and 0 < group.quota < 1:
        yield Finding(
            f"{group.static.name} counts slots, so {group.quota:g} is less than one slot",
            Label(group.static.name_span),
            help=f"for a share of the pool, write GROUP_QUOTA_DYNAMIC_{name}",
        )
    elif group.dynamic and group.quota == 0 and "/" in group.dynamic.written.text:
        yield Finding(
            f"{group.dynamic.name} is 0, because dividing whole numbers drops the remainder",
            Label(group.dynamic.written.span()),
            effect=f"{name} has no share of its own",
            help="write one of them with a decimal point, as in `1.0/3`",
        )
    elif not (group.static or group.dynamic) and config.is_complete and not _takes_surplus(config, name):
        yield Finding(
            f"{name} has no quota and takes no surplus, so its jobs get no slots",
            Label(group.name.span()),
            help=f"set GROUP_QUOTA_DYNAMIC_{name}, or GROUP_ACCEPT_SURPLUS",
        )


def _takes_surplus(config: Config, name: str) -> bool:
    if config.definitions_of(f"GROUP_QUOTA_{name}") or config.definitions_of(f"GROUP_QUOTA_DYNAMIC_{name}"):
        return True  # It has a quota on another host.
    knobs = ("GROUP_ACCEPT_SURPLUS", "GROUP_AUTOREGROUP")
    return any(
        config.is_unknown(knob) or config.boolean(f"{knob}_{name}", config.boolean(knob, False))
        for knob in knobs
    )


def _too_much(parent: _Group | None, siblings: list[_Group]) -> Iterator[Finding]:
    owner = "the top-level groups" if parent is None else f"the subgroups of {parent.name.text}"
    shares = [
        (each.dynamic, each.quota) for each in siblings if each.dynamic and not each.static and each.quota
    ]
    slots = [(each.static, each.quota) for each in siblings if each.static and each.quota]
    total = sum(quota for _, quota in shares)
    if total > _ROUNDING and all(quota <= 1 for _, quota in shares):
        effect = "the negotiator scales them down, so no group gets the share that is written"
        yield _sum_finding(f"the dynamic quotas of {owner} add up to {total:g}, more than 1", shares, effect)
    total = sum(quota for _, quota in slots)
    if parent is not None and parent.static and parent.quota is not None and total > parent.quota:
        message = f"the quotas of {owner} add up to {total:g}, more than its own {parent.quota:g}"
        yield _sum_finding(message, slots, "they cannot all be met")


def _sum_finding(message: str, terms: list[tuple[Definition, float]], effect: str) -> Finding:
    labels = [Label(definition.written.span()) for definition, _ in terms]
    return Finding(message, labels[-1], labels[:-1][-5:], effect=effect, help="lower them")

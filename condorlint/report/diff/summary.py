"""The first and the last sentences of `diff`: what was compared, and how much changed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator

from condorlint.diff.comparison import DiffResult, SiteDifferences
from condorlint.diff.restarts import RestartNeed
from condorlint.model.comparison.knobs import KnobChangeKind
from condorlint.source.wording import count


def headline(result: DiffResult) -> list[str]:
    """Return the headline in parts. Those at odd indexes are the sides' labels, which are users' text."""
    old, new = result.old_label, result.new_label
    pairs = dict.fromkeys((site.old_version, site.new_version) for site in result.sites)
    versions = " and ".join(str(one) if one == other else f"{one} -> {other}" for one, other in pairs)
    if not old:
        return [f"Comparing HTCondor {versions}"]
    return ["Comparing ", old, " with ", new, f", for HTCondor {versions}"]


def summary(result: DiffResult) -> str:
    """Return the sentences that count the changes. They hold no users' text."""
    sites, findings = result.sites, result.findings
    changed = ", ".join(count(number, noun) for noun, number in _counts(result).items() if number)
    if result.differs:
        sentences = [f"Changes: {changed or 'the choice of routes'}."]
    else:
        sentences = [
            "No differences."
            if result.certainty.is_certain
            else "No change was found, but one may be hidden."
        ]
    if findings.gained or findings.lost:
        sentences.append(f"Findings: {len(findings.gained):,} gained, {len(findings.lost):,} lost.")
    if any(each.need is not RestartNeed.NEW_JOBS for site in sites for each in site.restarts):
        sentences.append("A reconfig is not enough.")
    return " ".join(sentences)


def _counts(result: DiffResult) -> dict[str, int]:
    """Return how many of each kind of thing have changed. What several sites share counts once."""

    def total(keys: Callable[[SiteDifferences], Iterable[Hashable]]) -> int:
        most: Counter[Hashable] = Counter()
        for site in result.sites:
            most |= Counter(keys(site))
        return sum(most.values())

    def knobs(site: SiteDifferences, are_own: bool) -> Iterator[str]:
        changes = (each.change for each in site.knobs)
        return (each.name.upper() for each in changes if (each.kind is KnobChangeKind.SITE) is are_own)

    return {
        "changed meaning": total(lambda site: ((each.span.place, each.kind) for each in site.meanings)),
        "knob": total(lambda site: knobs(site, True)),
        "built-in default": total(lambda site: knobs(site, False)),
        "file": total(lambda site: (each.name for each in site.files)),
        "client": total(lambda site: (each.client for each in site.access)),
        "route": total(lambda site: (each.name for each in site.router.routes)),
        "route order": sum(site.router.orders[0].is_reordered for site in result.sites),
        "group share": total(lambda site: (each.name for each in site.shares.groups)),
        "significant attribute": total(
            lambda site: (each.name for each in site.significance.gained + site.significance.lost)
        ),
        "unread source": total(lambda site: (each.name for each in site.newly_unread + site.formerly_unread)),
        "job": sum(site.jobs.changed for site in result.sites if site.jobs),
    }

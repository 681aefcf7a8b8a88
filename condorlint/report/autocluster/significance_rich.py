"""Significant attributes on a terminal: why each is one, and what the site's lists do."""

from __future__ import annotations

from collections.abc import Iterator

from rich.text import Text

from condorlint.catalog.attributes import REMOVE_SIGNIFICANT, SIGNIFICANT, per_job_attribute
from condorlint.dry_runs.autoclusters import AutoclusterResult
from condorlint.pool.autocluster.significance import MissingAttribute, MissingReason, Removal, RemovalOutcome
from condorlint.pool.autocluster.sources import SignificanceReason, SignificanceSource
from condorlint.report.terminal import BAD, CAUTION, CODE, DIM, hanging, marked, plain
from condorlint.source.wording import count

_DIFFERS_IN = {"job": "every job", "submit": "every submit", "run": "every job that has run"}
_INDENT = Text("      ")


def significance_lines(result: AutoclusterResult, width: int) -> Iterator[Text]:
    slots = "the configured slots" if result.slot_count is None else count(result.slot_count, "slot ad")
    jobs = "a plain job" if result.queue is None else "the queue"
    headline = Text(count(len(result.sources), "significant attribute"), "bold")
    yield from hanging(Text(), Text.assemble(headline, (f"  for {slots} and {jobs}", DIM)), width)
    by_site = [source for sources in result.sources.values() for source in sources if source.written]
    others = [sources[0] for sources in result.sources.values() if not any(each.written for each in sources)]
    sections = {
        "From the configuration": by_site,
        "From the ads": [each for each in others if _is_from_ads(each)],
        "From HTCondor itself": [each for each in others if not _is_from_ads(each)],
    }
    for title, sources in sections.items():
        if sources:
            yield from (Text(), Text(title, "bold"))
            yield from _chains(sources, width)
    if effects := list(_list_effects(result, width)):
        yield from (Text(), Text("What the lists do", "bold"), *effects)


def _is_from_ads(source: SignificanceSource) -> bool:
    is_stock = source.reason is SignificanceReason.SLOT and source.steps[-1].attribute in (
        "WithinResourceLimits",
        "Unhibernate",
    )
    return source.example is not None and not is_stock


def _chains(sources: list[SignificanceSource], width: int) -> Iterator[Text]:
    """Draw one line for each chain. An attribute that differs in every job comes first, on its own."""
    shared: dict[str, dict[str, None]] = {}
    for source in sources:
        chain = (source if _is_from_ads(source) else source._replace(example=None)).chain
        per_job = per_job_attribute(source.name)
        if per_job is None:
            shared.setdefault(chain, {})[source.name] = None
        else:
            yield from _chain(plain(source.name, BAD), chain, width)
            effect = f"{_DIFFERS_IN[per_job.differs_by]} can get an autocluster of its own"
            yield from marked("!", BAD, f"it is {per_job.meaning}, so {effect}", width, 2)
    for chain, names in shared.items():
        yield from _chain(plain(", ".join(names), CODE), chain, width)


def _chain(names: Text, chain: str, width: int) -> list[Text]:
    body = Text.assemble(names, plain(f" <- {chain}"))
    body.highlight_words(["<-"], DIM)
    return hanging(Text("  "), body, width, _INDENT)


def _list_effects(result: AutoclusterResult, width: int) -> Iterator[Text]:
    override = result.override
    if override.text:
        message = f"{SIGNIFICANT} ({override.span().place}) replaces the automatic list"
        yield from marked("-", DIM, message, width)
    for knob, text in result.overridden:
        yield from marked(
            "!", CAUTION, f"{knob} ({text.span().place}) is ignored, because {SIGNIFICANT} is set", width
        )
    needed = {each.need.name.lower() for each in result.missing}
    for removal in result.removals:
        key = removal.word.text.lower()
        if key in result.sources or (key not in needed and removal.outcome is not RemovalOutcome.IGNORED):
            yield from _removal(removal, result.sources.get(key, []), width)
    for missing in result.missing:
        yield from marked("!", BAD if missing.need.decides_match else CAUTION, _missing(missing), width)


def _removal(removal: Removal, sources: list[SignificanceSource], width: int) -> list[Text]:
    name = f"`{removal.word.text}` in {REMOVE_SIGNIFICANT} ({removal.word.span().place})"
    if sources:
        source = next((each for each in sources if each.reason is SignificanceReason.JOB), sources[0])
        why = (
            "no list removes what a job refers to"
            if source.reason is SignificanceReason.JOB
            else "it is listed"
        )
        return marked(
            "!", CAUTION, f"{name} stays significant, since {why}: {source.name} <- {source.chain}", width
        )
    effect = "is removed" if removal.outcome is RemovalOutcome.REMOVED else "was not significant anyway"
    return marked("-", DIM, f"{name} {effect}", width)


def _missing(missing: MissingAttribute) -> str:
    need = missing.need
    if missing.text is None:
        cause = "is named only inside eval()" if need.is_in_eval else "is never listed"
    else:
        verb = "is not in" if missing.cause is MissingReason.UNLISTED else "is removed by"
        cause = f"{verb} {missing.knob} ({missing.text.span().place})"
    if need.step is None:
        effect = "no job ever matches" if need.decides_match else "jobs' ranks have no effect"
        return f"`{need.name}` {cause}, so the negotiator never sees it and {effect}"
    reader = need.step.describe("the slot's ", is_last=True)
    effect = (
        "jobs that need it to match stay idle"
        if need.decides_match
        else "it plays no part in the choice of slot"
    )
    return f"`{need.name}` {cause}, but is read by {reader}. The negotiator never sees it, so {effect}"

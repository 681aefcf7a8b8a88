"""The lines under a routed job's headline: where it goes, what it asks for, and the slot that it gets."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from rich.text import Text

from condorlint.dry_runs.route_results import ExplainedJob
from condorlint.pool.router.resources import JobResource, JobResources, RequestedAmount
from condorlint.report.explain_route.wording import slot_phrase
from condorlint.report.router.delivery import schedd_phrase
from condorlint.report.router.resources import RESOURCE_NAMES, amount_text
from condorlint.report.router.wording import copy_destination
from condorlint.report.terminal import DIM, hanging, plain, prose

_MARGIN = 13
_GAP = "   "
_SECOND_ROW = (JobResource.WALL_TIME, JobResource.QUEUE, JobResource.GROUP)


def opening_lines(job: ExplainedJob, width: int) -> Iterator[Text]:
    route, resources = job.last.poll.result.route, job.resources
    if route is None or resources is None:
        return
    going = f"{copy_destination(route)}, through {schedd_phrase(job.delivery.destination)}"
    yield from hanging(_label("goes to"), prose(going), width)
    if resources.get(JobResource.BATCH_CORES) == resources[JobResource.CORES]:
        resources = {key: each for key, each in resources.items() if key is not JobResource.BATCH_CORES}
    sizes = {key: each for key, each in resources.items() if key not in _SECOND_ROW}
    yield from _amounts("asks for", sizes, width)
    yield from _amounts("", {key: resources[key] for key in _SECOND_ROW}, width)
    yield from _amounts("came with", job.replaced, width)
    if job.slot is not None:
        yield from hanging(_label("then"), plain(slot_phrase(job.slot)), width)


def _label(text: str) -> Text:
    return Text.assemble((f"  {text}".ljust(_MARGIN), DIM))


def _amounts(label: str, resources: JobResources, width: int) -> Iterator[Text]:
    for index, line in enumerate(_packed(map(_cell, resources.items()), width - _MARGIN)):
        yield from hanging(_label("" if index else label), line, width)


def _cell(pair: tuple[JobResource, RequestedAmount]) -> Text:
    resource, amount = pair
    style = DIM if amount == RequestedAmount() else "bold"
    return Text.assemble(f"{RESOURCE_NAMES[resource]}: ", plain(amount_text(resource, amount), style))


def _packed(cells: Iterable[Text], width: int) -> list[Text]:
    """Join cells into lines, and break none that fits in one."""
    lines: list[Text] = []
    for cell in cells:
        if lines and lines[-1].cell_len + len(_GAP) + cell.cell_len <= width:
            lines[-1] = Text.assemble(lines[-1], _GAP, cell)
        else:
            lines.append(cell)
    return lines

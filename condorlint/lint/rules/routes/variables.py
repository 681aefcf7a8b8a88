"""Variables of a route that break the transform that uses them."""

from __future__ import annotations

import re
from collections.abc import Iterator

from condorlint.lint.findings import Confidence, Finding, Label, Severity
from condorlint.lint.fixes import rewriting
from condorlint.lint.registry import rule
from condorlint.model.scripts.pasted_variables import BadPaste, bad_pastes
from condorlint.project.site import Site
from condorlint.source.characters import shorten


@rule("misread-variable", Severity.WARNING, over=bad_pastes)
def misread_variable(paste: BadPaste, site: Site) -> Iterator[Finding]:
    """A route's variable breaks the post-route transform that pastes it into an expression.

    Variables are text. If the transform puts quotes around one that has its own, or the value has a unit,
    the line is skipped, or `EVALSET` stops at the end of the first expression. The daemon logs neither.

    Bad:
        JOB_ROUTER_ROUTE_NAMES = Gpu
        JOB_ROUTER_ROUTE_Gpu @=end
          GridResource = "batch slurm"
          REQUIREMENTS RequestGpus > 0
          partition = "gpu"
        @end
        JOB_ROUTER_POST_ROUTE_TRANSFORM_NAMES = Partition
        JOB_ROUTER_TRANSFORM_Partition = EVALSET BatchQueue "$(partition)"

    Good:
        JOB_ROUTER_ROUTE_NAMES = Gpu
        JOB_ROUTER_ROUTE_Gpu @=end
          GridResource = "batch slurm"
          REQUIREMENTS RequestGpus > 0
          partition = gpu
        @end
        JOB_ROUTER_POST_ROUTE_TRANSFORM_NAMES = Partition
        JOB_ROUTER_TRANSFORM_Partition = EVALSET BatchQueue "$(partition)"
    """
    name, value, reading = paste.assignment.name, paste.assignment.value, paste.reading
    quoted = re.fullmatch(r'"([^"]+)"', value.text)
    is_quoted_twice = quoted is not None and '"' in reading.command.value.text
    effect = "it does not parse, so the line is skipped"
    if paste.node is not None:
        effect = f"only `{shorten(paste.text.text[: paste.node.end])}` counts"
    yield Finding(
        f"in {paste.route.title}, {name.text} breaks {reading.title} in {paste.transform.title}",
        Label(value.span(), "pasted as it stands"),
        [Label(reading.command.value.span(), "into this")],
        expands_to=paste.text.text,
        effect=effect,
        help="take the quotes off the value" if is_quoted_twice else "give it a value that fits there",
        fix=rewriting(value, 0, len(value), quoted[1]) if quoted and is_quoted_twice else None,
        confidence=Confidence.MEDIUM if reading.arms or paste.transform.transform.requirements else None,
    )

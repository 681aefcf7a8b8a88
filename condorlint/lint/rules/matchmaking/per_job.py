"""Values that differ for each job, and take part in matchmaking."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.catalog.attributes import find_attribute
from condorlint.lint.findings import Finding, Severity
from condorlint.lint.labels import outermost_first
from condorlint.lint.part_findings import expanded_text
from condorlint.lint.registry import rule
from condorlint.model.per_job_paths import PerJobPath, per_job_paths
from condorlint.project.site import Site

_COARSE_DIGITS = 3  # Values rounded to thousands make few groups.
_SLOWS = "so the negotiator matches each group separately and its cycles slow down"
_SPLITS = {
    "job": "no two jobs can share an autocluster",
    "submit": "jobs from different submits cannot share an autocluster",
    "run": "jobs that have run cannot share an autocluster",
}


@rule("per-job-requirement", Severity.WARNING, over=per_job_paths, supersedes=["constant-rank"])
def per_job_requirement(path: PerJobPath, site: Site) -> Iterator[Finding]:
    """A value that differs for each job, such as `QDate`, takes part in matchmaking.

    The schedd groups jobs into autoclusters by every attribute that either side of a match refers to,
    and the negotiator matches one job of each group. With `QDate`, `ClusterId` or the like among
    them, each submit becomes its own group and negotiation cycles slow down.
    `REMOVE_SIGNIFICANT_ATTRIBUTES` does not help: the schedd adds back whatever Requirements refers to.

    The value may arrive directly, through macros, or through an attribute in `SUBMIT_ATTRS`. To make
    jobs wait for the job router, require a flag that the route sets. To edit jobs, use a job transform.

    It counts in the same way in START, RANK, any attribute that a slot publishes, the negotiator's
    ranks, `JOB_DEFAULT_REQUEST*` and `ADD_SIGNIFICANT_ATTRIBUTES`, and where a route or transform
    edits Requirements, Rank or a request. There, a value that only jobs which have run differ in is
    information. Periodic policies make nothing significant. A number that `SCHEDD_ROUND_ATTR_<name>`
    rounds to tens or hundreds is information, and one that it rounds further is left alone.

    Bad:
        APPEND_REQUIREMENTS = (MY.WasRouted =?= true) || (time() - QDate > 30)

    Good:
        APPEND_REQUIREMENTS = (MY.WasRouted =?= true)
    """
    varying = path.attribute
    finding = Finding(
        path.message,
        *outermost_first(path.trail, varying.name, varying.meaning),
        effect=f"{_SPLITS[varying.differs_by]}, {_SLOWS}",
        help=path.help,
    )
    if path.addition is not None:
        effect = f"{finding.effect}; REMOVE_SIGNIFICANT_ATTRIBUTES does not help"
        finding = finding._replace(effect=effect, expands_to=expanded_text(path.addition))
    elif varying.differs_by == "run":
        finding = finding._replace(severity=Severity.INFO)
    yield from _eased_by_rounding(finding, varying.name, site)


def _eased_by_rounding(finding: Finding, attribute: str, site: Site) -> Iterator[Finding]:
    from condorlint.pool.submit.rounding import rounding_rules

    known = find_attribute(attribute)
    is_text = known is not None and known.type == "string"
    rounding = None if is_text else rounding_rules(site.config_of("SCHEDD")).get(attribute.lower())
    if rounding is None or not (rounding.digits or rounding.percent):
        yield finding
    elif rounding.digits and rounding.digits < _COARSE_DIGITS:
        effect = f"{rounding.knob} rounds it, but jobs whose rounded values differ are still kept apart"
        yield finding._replace(effect=effect, severity=Severity.INFO)

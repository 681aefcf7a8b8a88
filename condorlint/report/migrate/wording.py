"""The sentences that the formats of `migrate` share."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.migrate.comparison import Coverage, MigrationDifference
from condorlint.migrate.running import Migration
from condorlint.source.characters import shorten
from condorlint.source.wording import count, listed

_LONGEST_VALUE = 200


def verdict(result: Migration) -> str:
    if not result.changes:
        return "Nothing to migrate." if result.is_faithful else "Nothing was migrated."
    parts = [count(len(result.routes), "route")] if result.routes or not result.job_transforms else []
    parts += [count(len(result.job_transforms), "job transform")] if result.job_transforms else []
    done = f"{'Rewrote' if result.is_written else 'Would rewrite'} {' and '.join(parts)}"
    done += f" in {count(len(result.changes), 'file')}"
    if result.differences:
        return f"{done}, with {count(len(result.differences), 'difference')}."
    if not result.is_faithful:
        return f"{done}, but some of the old syntax would remain."
    return f"{done}. No difference was found." + ("" if result.is_written else " --write saves it.")


def compared(result: Migration, coverage: Coverage) -> Iterator[str]:
    yield f"the old files on HTCondor {result.old_version} with the new ones on {result.new_version}"
    if coverage.routes or coverage.unreached:
        yield "the order of the routes, and each one's universe, destination, limits and other settings"
    jobs = f"{count(coverage.made_up_jobs, 'job')} made up from the requirements and edits"
    jobs += f", and {count(coverage.given_jobs, 'job')} from --jobs" if result.ads else ""
    kinds = (("route", coverage.routes), ("job transform", coverage.job_transforms))
    names = ", and ".join(f"{kind}{'s' * (len(each) > 1)} {listed(each)}" for kind, each in kinds if each)
    yield f"{jobs}, through {names}" if names else jobs
    if coverage.compares_values:
        yield "for each job, its route and the values of its attributes, without the CE's own bookkeeping"
    else:
        yield "for each job, its route and the expressions of all its attributes"
    if coverage.unreached:
        yield f"no job got to {listed(coverage.unreached)}, whose edits were not compared"


def difference_text(difference: MigrationDifference) -> str:
    old, new = (shorten(each or "(unset)", _LONGEST_VALUE) for each in (difference.old, difference.new))
    if difference.is_of_fate:
        return f"{old} -> {new}"
    where = f"route {difference.route}, " if difference.route else ""
    return f"{where}{difference.subject}: {old} -> {new}"


def example_text(difference: MigrationDifference) -> str:
    return f"in {count(difference.jobs, 'job')}, such as {difference.example}" if difference.example else ""

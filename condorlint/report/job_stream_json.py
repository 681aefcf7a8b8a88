"""Writing a JSON report with a list of jobs, in memory that does not grow with the queue."""

from __future__ import annotations

import shutil
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain, islice
from tempfile import SpooledTemporaryFile

from condorlint.dry_runs.pool_ads import AdLog
from condorlint.report.certainty import top_certainty_json
from condorlint.report.dry_run_json import ads_json
from condorlint.report.json_output import SCHEMA, to_json
from condorlint.source.certainty import CERTAIN, Certainty
from condorlint.source.limits import MIB


def write_with_jobs(
    jobs: Iterable[tuple[Certainty, str]],
    heading: Callable[[], tuple[Certainty, Mapping[str, object]]],
    ads: AdLog | None,
    held: int | None = None,
) -> None:
    """Write the keys from `heading`, and then the jobs, each of which is JSON already.

    `heading` is called once `held` jobs are read, or all of them, so an error until then is the whole report.
    If more jobs follow, what only their end can tell comes after them.
    """
    of_jobs = CERTAIN

    def items() -> Iterator[str]:
        nonlocal of_jobs
        for index, (certainty, job) in enumerate(jobs):
            of_jobs |= certainty
            yield f"{',' if index else ''}\n    {job}"

    def of_ads() -> Mapping[str, object]:
        return {} if ads is None else ads_json(ads)

    rest = items()
    with SpooledTemporaryFile(MIB, "w+", encoding="ascii") as spool:
        for item in islice(rest, held):
            spool.write(item)
        following = list(islice(rest, 1))
        own, keys = heading()
        if following:
            opening = {**({} if (own | of_jobs).is_certain else {"certain": False}), **keys}
        else:
            opening = {**top_certainty_json(own | of_jobs), **keys, **of_ads()}
        sys.stdout.write(to_json({"schema": SCHEMA, **opening}).removesuffix("\n}") + ',\n  "jobs": [')
        bracket = "\n  ]" if spool.tell() else "]"
        spool.seek(0)
        shutil.copyfileobj(spool, sys.stdout)
    sys.stdout.writelines(chain(following, rest))
    whole = {**top_certainty_json(own | of_jobs), **of_ads()}
    closing = {key: value for key, value in whole.items() if key not in opening}
    sys.stdout.write(f"{bracket},{to_json(closing)[1:]}\n" if closing else f"{bracket}\n}}\n")

"""Migrate generated old-syntax routes, and compare what the real routers do before and after.

python -m scripts.fuzz.migration PACKAGES --old-bin DIR --bin DIR --htcondor-version 25.7.2 --count 2000

PACKAGES holds the folders `23` and `25`, each laid out as `scripts.fuzz.ce` describes. --old-bin is that of
HTCondor 23.0.3. Every other set is for a CE.

`migrate` is not shown the jobs. If it misses a difference, it is run again with them, as with --jobs.
"""

from __future__ import annotations

import re
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from condorlint.catalog.version import Version, parse_version
from condorlint.classad.ad import Ad, text_of_value
from condorlint.classad.evaluator import Evaluator
from condorlint.classad.parser import parse
from condorlint.config.options import Purpose
from condorlint.migrate.expressions import meaning_of
from condorlint.migrate.running import Migration, MigrationOptions, migrate
from condorlint.project.request import Request
from condorlint.report.formats import Display
from condorlint.report.listener import StandardErrorListener
from condorlint.source.local_disk import LocalDisk
from scripts.fuzz.ce import SITE, STUB, files_of_a_ce
from scripts.fuzz.migration_generator import OldSet, OldSetGenerator
from scripts.fuzz.real import CONFIG_NAME, fuzzer_options, write_files
from scripts.fuzz.router_tool import Placed, Routing, real_routing

_OLD = parse_version("23.0.3")
_MAX_PRINTED = 5
_FAITHFUL = "migrate with no difference"
_CHANGED_AGAIN, _UNREPORTED = "FAULT: changed again by a second run", "FAULT: differ, unreported"
_SLOT = Ad.of({"TotalCpus": "32", "TotalMemory": "64000", "TotalGPUs": "8", "Gpus": "2", "Arch": '"ARM"'})
# What only passes values between the steps of one package or the other
_BOOKKEEPING = re.compile(
    r"(orig_|original|default_|route_|job_glidein_|glidein|condorce_|authtoken|remote_original).*"
    r"|job(cpus|gpus|memory|isrunning)|onexithold(reason|subcode)|batch_?queue|remote_queue|osg_environment|maxmemory"
)
_READINGS = {"onexithold": "OnExitHold ?: false", "environment": "mergeEnvironment(environment)"}


class Trial(NamedTuple):
    packages: Path
    old_programs: Path
    programs: Path
    version: Version
    counts: Counter[str]

    def migrated(self, case: OldSet, with_jobs: bool = False) -> Migration:
        with tempfile.TemporaryDirectory() as folder:
            write_files(folder, {STUB: "", SITE: case.site, "jobs": case.queue})
            request = Request(
                Purpose.DRY_RUN, LocalDisk(folder), (STUB, SITE), version=_OLD, ce=case.is_ce, now=0
            )
            options = MigrationOptions(self.version, "jobs" if with_jobs else None)
            return migrate(request, options, StandardErrorListener(Display("json")))

    def real_differences(self, case: OldSet, text: str) -> list[str]:
        sides = ((self.old_programs, "23", case.site), (self.programs, "25", text))
        old, new = (
            real_routing(
                programs,
                files_of_a_ce(self.packages / series, site) if case.is_ce else {CONFIG_NAME: site},
                case.queue,
                seconds=30,
            )
            for programs, series, site in sides
        )
        if old is None or new is None:
            return [] if old is new else [f"only the {'old' if old is None else 'new'} router aborts"]
        self.counts["jobs got a route from the old router"] += len(old.jobs)
        return list(self._differences(old, new, case.is_ce))

    def _differences(self, old: Routing, new: Routing, is_ce: bool) -> Iterator[str]:
        before, after = ([(_key(name), *rest) for name, *rest in each.routes] for each in (old, new))
        if before != after:
            yield f"routes: {before} -> {after}"
        for job in {**old.jobs, **new.jobs}:
            one, other = (each.jobs.get(job, Placed("", "unrouted", {})) for each in (old, new))
            if (_key(one.route), one.fate) != (_key(other.route), other.fate):
                yield f"job {job}: {one[:2]} -> {other[:2]}"
                continue
            names = {*one.attributes, *other.attributes} - {"routename"}
            readings = _values if is_ce else _expressions
            was, now = readings(one, names, _OLD), readings(other, names, self.version)
            yield from (
                f"job {job}, {name}: {was[name]} -> {now[name]}" for name in was if was[name] != now[name]
            )


def _key(route: str) -> str:
    return re.sub(r"[\W_]", "", route).lower()


def _expressions(job: Placed, names: set[str], version: Version) -> dict[str, object]:
    texts = {name: job.attributes.get(name) for name in names}
    return {name: text and meaning_of(parse(text, version)) for name, text in texts.items()}


def _values(job: Placed, names: set[str], version: Version) -> dict[str, object]:
    """Return the values that the batch system would see. It takes the queue from remote_queue first."""
    texts = {name: _READINGS.get(name, name) for name in names if not _BOOKKEEPING.fullmatch(name)}
    texts["the queue"] = 'string(remote_queue ?: BatchQueue ?: "")'
    ad, evaluator = Ad.of(job.attributes), Evaluator(version)
    slot = _SLOT if ad.text("JobUniverse") == "5" else None
    return {
        name: text_of_value(evaluator.evaluate(parse(text, version), ad, slot), version)
        for name, text in texts.items()
    }


def outcome(trial: Trial, case: OldSet) -> tuple[str, list[str]]:
    """Return how a set fares, and the lines that show it."""
    result = trial.migrated(case)
    text = result.changes[-1].text if result.changes else case.site
    real = trial.real_differences(case, text)
    told = [
        *map(str, result.differences[:3]),
        *(each.message for each in result.by_hand if not result.changes),
    ]
    if result.changes and trial.migrated(case._replace(site=text)).changes:
        verdict = _CHANGED_AGAIN
    elif not result.is_faithful:
        verdict = "differ, as reported" if real else "have a reported difference that these jobs do not show"
    elif not real:
        verdict = _FAITHFUL
    elif trial.migrated(case, with_jobs=True).is_faithful:
        verdict = _UNREPORTED
    else:
        verdict = "differ, as reported only with the jobs"
    return verdict, [case.site, text, *real[:3], *told]


def main() -> int:
    parser = fuzzer_options(__doc__)
    parser.add_argument("packages", type=Path, help="the folder with the packages' files")
    parser.add_argument("--old-bin", type=Path, required=True, help="the bin folder of HTCondor 23.0.3")
    parser.add_argument(
        "--verbose", action="store_true", help="also print the sets with reported differences"
    )
    parser.set_defaults(count=2000)
    options = parser.parse_args()
    counts: Counter[str] = Counter()
    trial = Trial(
        options.packages.resolve(), options.old_bin.resolve(), options.bin, options.htcondor_version, counts
    )
    status = 0
    for seed in range(options.seed, options.seed + options.count):
        case = OldSetGenerator(seed, is_ce=bool(seed % 2)).generate()
        verdict, lines = outcome(trial, case)
        counts[label := f"{'CE' if case.is_ce else 'plain'} sets {verdict}"] += 1
        is_fault = verdict in (_CHANGED_AGAIN, _UNREPORTED)
        status |= is_fault
        if (options.verbose and verdict != _FAITHFUL) or (is_fault and counts[label] <= _MAX_PRINTED):
            print(f"--- seed {seed}: {label}", *lines, sep="\n", flush=True)
    print(*(f"{number} {label}" for label, number in sorted(counts.items())), sep="\n")
    return status


if __name__ == "__main__":
    sys.exit(main())

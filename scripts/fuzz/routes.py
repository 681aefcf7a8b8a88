"""Compare condorlint's job router with a released HTCondor's, on generated routes, transforms and jobs.

python -m scripts.fuzz.routes --bin DIR --htcondor-version 25.7.2 --count 5000 --seed 1

--count is the number of routes. A configuration that differs is cut down to the lines that matter.
"""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from condorlint.catalog.version import Version
from scripts.fuzz.real import CONFIG_NAME, fuzzer_options
from scripts.fuzz.route_generator import Case, Generator
from scripts.fuzz.router_tool import Routing, differences, own_routing, real_routing

_MAX_PRINTED = 6


def compare(case: Case, folder: Path, version: Version) -> tuple[Routing | None, list[str]]:
    real = real_routing(folder, case.files, case.jobs)
    try:
        return real, differences(own_routing(version, case.files, case.jobs), real)
    except Exception as error:  # That is a difference too, and the run should go on.
        return real, [f"condorlint raises {error!r}"]


def shrink(case: Case, differs: Callable[[Case], bool]) -> Case:
    def with_config(lines: list[str]) -> Case:
        return case._replace(files={**case.files, CONFIG_NAME: "".join(lines)})

    jobs = fewest(case.jobs.split("\n\n")[:-1], lambda ads: differs(case._replace(jobs=_queue(ads))))
    case = case._replace(jobs=_queue(jobs))
    lines = case.files[CONFIG_NAME].splitlines(keepends=True)
    return with_config(fewest(lines, lambda fewer: differs(with_config(fewer))))


def _queue(ads: list[str]) -> str:
    return "".join(f"{ad}\n\n" for ad in ads)


def fewest(items: list[str], differs: Callable[[list[str]], bool]) -> list[str]:
    for size in (8, 3, 1, 2):
        for start in reversed(range(0, len(items), 1 if size < 3 else size)):
            fewer = items[:start] + items[start + size :]
            if fewer and len(fewer) < len(items) and differs(fewer):
                items = fewer
    return items


def main() -> int:
    options = fuzzer_options(__doc__).parse_args()
    folder, version = options.bin, options.htcondor_version
    generator = Generator(options.seed, version)
    counts: Counter[str] = Counter({"routes": 0, "configurations": 0, "differ": 0})
    while counts["routes"] < options.count:
        case = generator.case()
        real, found = compare(case, folder, version)
        counts.update({"routes": case.routes, "configurations": 1, "differ": bool(found), "abort": not real})
        counts.update(f"jobs {placed.fate}" for placed in (real.jobs.values() if real else ()))
        if found and counts["differ"] <= _MAX_PRINTED:
            case = shrink(case, lambda smaller: bool(compare(smaller, folder, version)[1]))
            print(case.files[CONFIG_NAME] + case.jobs.replace("\n", "; "))
            print(*compare(case, folder, version)[1][:3], "", sep="\n", flush=True)
    print(f"against {version}: " + ", ".join(f"{count} {name}" for name, count in counts.items()))
    return 1 if counts["differ"] else 0


if __name__ == "__main__":
    sys.exit(main())

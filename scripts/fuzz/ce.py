"""Compare `--ce` with the real package of HTCondor-CE, on generated routes and jobs.

python -m scripts.fuzz.ce PACKAGE --bin DIR --htcondor-version 25.7.2 --count 1000 --seed 1

PACKAGE holds `etc/condor_config`, and in `config.d` the packaged defaults with those for Slurm. The last file
there is the output of the generator. --count is the number of routes, each of which gets several jobs.

The real router reads the package, and condorlint only the site's file. Every attribute of every routed job is
compared: by its text, or where that differs by its values for a waiting job. The defaults are compared too.
"""

from __future__ import annotations

import re
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from condorlint.catalog.version import Version
from condorlint.classad.ad import Ad, text_of_value
from condorlint.classad.evaluator import Evaluator
from condorlint.classad.parser import parse
from condorlint.config.knobs import Provider
from condorlint.config.options import Purpose
from condorlint.model.scripts.router import new_router, route_table
from condorlint.project.request import Request
from condorlint.project.site import Site
from condorlint.project.workspace import Workspace
from condorlint.source.holes import has_hole
from condorlint.source.local_disk import LocalDisk
from scripts.fuzz.ce_generator import ROUTES_PER_SITE, CeCase, CeGenerator
from scripts.fuzz.real import CONFIG_NAME, fuzzer_options, run, write_files
from scripts.fuzz.router_tool import Routing, differences, real_routing, route_all
from scripts.fuzz.routes import fewest

SITE, STUB = "site.conf", "02-ce-slurm.conf"
_MAX_PRINTED = 4
_MAY_BE_UNKNOWN = re.compile(r"job_glidein_\w+|glidein\w+isgood|\w*onexitholdreason")
_UNKNOWN_HOME, _HOME = "userHome()", "/"  # The jobs' owner has no account.
_SLOTS = (
    None,
    Ad.of({"TotalCpus": "64", "TotalMemory": "256001", "TotalGPUs": "4", "Gpus": "1"}),
    Ad.of({"TotalCpus": "8", "TotalMemory": "100", "TotalGPUs": "0"}),
)
_ENDINGS = ({"RemoteWallClockTime": "10", "ExitCode": "0"}, {"RemoteWallClockTime": "4000", "ExitCode": "1"})


def files_of_a_ce(package: Path, site: str) -> dict[str, str]:
    """Lay the files out in a CE's order, with the generator's saved output in place of the program."""
    *packaged, generated = sorted((package / "config.d").iterdir())
    paths = [package / "etc" / CONFIG_NAME, *packaged, SITE, generated]
    root = "".join(f"include : {path}\n" for path in paths) + "LOCAL_CONFIG_FILE =\nLOCAL_CONFIG_DIR =\n"
    return {CONFIG_NAME: f"NETWORK_INTERFACE = 127.0.0.1\n{root}", SITE: site}


class Comparison(NamedTuple):
    package: Path
    programs: Path
    version: Version
    counts: Counter[str]

    def own_site(self, folder: str, site: str) -> Site:
        write_files(folder, {STUB: "", SITE: site})
        request = Request(Purpose.DRY_RUN, LocalDisk(folder), (STUB, SITE), version=self.version, ce=True)
        return Workspace(request).one_site()

    def of_case(self, case: CeCase) -> list[str]:
        real = real_routing(self.programs, files_of_a_ce(self.package, case.site), case.queue)
        with tempfile.TemporaryDirectory() as folder:
            site = self.own_site(folder, case.site)
            own = route_all(new_router(site), case.queue) if route_table(site).enabled else Routing([], {})
        if own is not None and real is not None:
            self.counts.update(f"jobs {each.fate}" for each in real.jobs.values())
            for identifier in own.jobs.keys() & real.jobs.keys():
                self._accept_equal_values(own.jobs[identifier].attributes, real.jobs[identifier].attributes)
        return differences(own, real)

    def _accept_equal_values(self, own: dict[str, str], real: dict[str, str]) -> None:
        """Give `own` the real text of each attribute that differs in nothing but its text."""
        accepted = {}
        for name in own.keys() & real.keys():
            if own[name].replace(_UNKNOWN_HOME, _HOME) == real[name]:
                kind = "equal in text"
            elif _MAY_BE_UNKNOWN.fullmatch(name) or own[name] == _UNKNOWN_HOME:
                kind = "unknown"
            elif self._values(own, name) == self._values(real, name):
                kind = "equal in value"
            else:
                continue
            self.counts[f"attributes {kind}"] += 1
            accepted[name] = real[name]
        own.update(accepted)

    def _values(self, attributes: dict[str, str], name: str) -> list[object]:
        evaluator, node = Evaluator(self.version), parse(name, self.version)
        jobs = [Ad.of({**attributes, **ending}) for ending in _ENDINGS]
        values = (evaluator.attempt(node, job, slot) for job in jobs for slot in _SLOTS)
        return [None if each is None else text_of_value(each, self.version) for each in values]

    def of_defaults(self) -> list[str]:
        """Return the knobs whose unexpanded values differ, other than those that are unknown on purpose."""
        command = [self.programs / "condor_config_val", "-dump"]
        dump = run(command, files_of_a_ce(self.package, "")).stdout
        real = {name.upper(): text for name, text in re.findall(r"(?m)^([\w.]+) (?:= ?|@=)(.*)", dump)}
        with tempfile.TemporaryDirectory() as folder:
            config = self.own_site(folder, "").config
        own = {each.key: each.raw.text for each in config.definitions if each.provider is Provider.PACKAGE}
        packaged = "".join(path.read_text() for path in (self.package / "config.d").iterdir())
        names = {name.upper() for name in re.findall(r"(?m)^([\w.]+) *@?=", packaged)}
        found = [f"{name} is missing" for name in sorted(names - own.keys())]
        for name, text in own.items():
            is_reworded = re.match(r"JOB_ROUTER_(SOURCE|ENTRIES|ROUTE_(?!NAMES))|LOCAL_CONFIG_FILE", name)
            if not (has_hole(text) or is_reworded):
                self.counts["defaults"] += 1
                if text.split() != real.get(name, "<unset>").split():
                    found.append(f"{name}: HTCondor {real.get(name)!r}, condorlint {text!r}")
        return found

    def smallest(self, case: CeCase) -> CeCase:
        """Cut a case that differs down to the first job that does, and to what matters for it."""
        quiet = self._replace(counts=Counter())
        job = re.match(r"job (\d+)", quiet.of_case(case)[0])
        ad = case.jobs[int(job[1]) - 1 if job else 0]
        routes = {name: lines for name, lines in case.routes.items() if f"Kind = {name[1:]}\n" in f"{ad}\n"}
        alone = case._replace(jobs=[ad], routes=routes)
        case = alone if quiet.of_case(alone) else case
        return case._replace(
            knobs=fewest(case.knobs, lambda few: bool(quiet.of_case(case._replace(knobs=few))))
        )


def main() -> int:
    parser = fuzzer_options(__doc__)
    parser.add_argument("package", type=Path, help="the folder with the package's files")
    parser.set_defaults(count=1000)
    options = parser.parse_args()
    counts: Counter[str] = Counter({"routes": 0, "sites": 0, "differ": 0})
    comparison = Comparison(options.package.resolve(), options.bin, options.htcondor_version, counts)
    for line in comparison.of_defaults():
        counts["differ"] += 1
        print(line)
    generator, printed = CeGenerator(options.seed, options.htcondor_version), 0
    while counts["routes"] < options.count:
        case = generator.case()
        found = comparison.of_case(case)
        counts.update({"routes": ROUTES_PER_SITE, "sites": 1, "differ": bool(found)})
        if found and (printed := printed + 1) <= _MAX_PRINTED:
            case = comparison.smallest(case)
            print(case.site + case.queue.replace("\n", "; "))
            print(*comparison._replace(counts=Counter()).of_case(case)[:4], "", sep="\n", flush=True)
    print(f"against {options.htcondor_version}: " + ", ".join(f"{n} {name}" for name, n in counts.items()))
    return 1 if counts["differ"] else 0


if __name__ == "__main__":
    sys.exit(main())

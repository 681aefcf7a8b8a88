"""Compare condorlint's reading of configuration with a released HTCondor, on generated files or given ones.

python -m scripts.fuzz.configs --bin DIR --htcondor-version 25.7.2 --count 5000 --seed 1 [FILE...]

condorlint differs on purpose in these cases:
- `$CHOICE` past its list is an error, and `$F` with more `d`s than folders gives the folders that exist.
  HTCondor may read stray memory.
- `$REAL(X,%a)` is an error, where HTCondor prints hexadecimal.
"""

from __future__ import annotations

import os
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

from condorlint.catalog.switches import behaves
from condorlint.catalog.version import Version
from condorlint.config.configuration import Config
from condorlint.config.loading import FileToLoad, load
from condorlint.config.macro_problems import UnknownResult
from condorlint.config.options import Options, Purpose
from condorlint.config.problems import IS_A_PROGRAM, IS_OUTSIDE, ConfigFault, ConfigProblem
from condorlint.config.sources import FileCache, Sources
from condorlint.source.holes import HOLE_CHARS, reveal
from condorlint.source.local_disk import LocalDisk
from condorlint.source.traced import Traced
from scripts.fuzz.config_generator import Case, Generator
from scripts.fuzz.real import CONFIG_NAME, fuzzer_options, run, write_files

_END = "FUZZ_END"  # printed after each value, since values can span lines
# As a daemon the tool needs an address, and it has no network.
_ENVIRONMENT = {"_CONDOR_NETWORK_INTERFACE": "127.0.0.1"}


class Answer(NamedTuple):
    values: list[str]  # of the case's names, up to the one that failed
    failure: str = ""
    log: str = ""  # what the tool printed to standard error
    fault: ConfigFault | None = None  # the kind of condorlint's failure
    is_past_a_list: bool = False  # That failure is a $CHOICE whose index is out of range.
    was_cut_short: bool = False  # The tool hung or crashed, and its output is lost.


def own_answer(case: Case, version: Version) -> Answer | None:
    """None for a case that names a program or a file outside its folder, which HTCondor is not given."""
    environment = {**dict(case.environment), **_ENVIRONMENT}
    unknown_draws = patch("os.urandom", side_effect=UnknownResult)
    with (
        tempfile.TemporaryDirectory() as folder,
        patch.dict(os.environ, environment, clear=True),
        unknown_draws,
    ):
        write_files(folder, case.files)
        sources = Sources(FileCache(LocalDisk(folder)), tree=folder, base=folder)
        root = FileToLoad(sources.cache.file(os.path.join(folder, CONFIG_NAME)), is_root=True)
        config = load([root], sources, Options(version, Purpose.SHOW, case.subsystem, case.local_name))
        if any(each.reason in (IS_A_PROGRAM, IS_OUTSIDE) for each in config.unread):
            return None
        values: list[str] = []
        problems = [problem for problem in config.problems if problem.is_fatal]
        for name in case.names:
            expansion = config.expander.expand(config.raw(name))
            if problems := problems or list(expansion.problems):
                first = problems[0]
                failure = f"{first.trouble.value}: {first.message}"
                return Answer(
                    values, failure, fault=first.trouble, is_past_a_list=_is_past_a_list(first, config)
                )
            values.append(expansion.value.text)
    return Answer(values)


def _is_past_a_list(problem: ConfigProblem, config: Config) -> bool:
    """Return whether a $CHOICE fails although its index and its list are each sound."""
    choice = re.fullmatch(r"(?s)\$CHOICE\(([^,]*),(.*)", problem.span.text)
    probe = choice and f"$INT({choice[1]}) $CHOICE(0,{choice[2]}"
    return probe is not None and not config.expander.expand(Traced(probe)).problems


def real_answer(case: Case, folder: Path, may_hang: bool) -> Answer:
    command = [folder / "condor_config_val", "-subsystem", case.subsystem]
    command += ["-local-name", case.local_name] if case.local_name else []
    # Asked for a name directly, the tool also tries prefixes that daemons do not.
    probes = {f"FUZZ_{index}": f"$({name}){_END}" for index, name in enumerate(case.names)}
    command += probes
    environment = {**dict(case.environment), **_ENVIRONMENT}
    environment.update((f"_CONDOR_{probe}", text) for probe, text in probes.items())
    outcome = run(command, case.files, environment=environment, timeout=0.5 if may_hang else 3)
    values = outcome.stdout.split(f"{_END}\n")[:-1]
    if len(values) == len(case.names):
        return Answer(values, log=outcome.stderr)
    ending = "hang" if outcome.status is None else "crash" if outcome.status < 0 else "exit"
    return Answer(
        values,
        f"{ending}: {outcome.stderr.strip()}",
        was_cut_short=outcome.status is None or outcome.status < 0,
    )


def differences(case: Case, own: Answer, real: Answer) -> Iterator[str]:
    for name, ours, theirs in zip(case.names, own.values, real.values):
        known = re.split(f"[{HOLE_CHARS}]+", ours)  # a hole, such as a host fact, matches anything
        if not re.fullmatch(".*".join(map(re.escape, known)), theirs, re.DOTALL):
            yield f"{name}: HTCondor {theirs!a}, condorlint {reveal(ours)!a}"
    if bool(own.failure) != bool(real.failure) or (
        len(own.values) != len(real.values) and not real.was_cut_short
    ):
        yield f"HTCondor, after {len(real.values)} values: {real.failure[:300]!a}"
        yield f"condorlint, after {len(own.values)} values: {own.failure!a}"


def compare(case: Case, folder: Path, version: Version) -> tuple[str, list[str]]:
    """A verdict, and how the two differ."""
    try:
        own = own_answer(case, version)
    except Exception as error:  # That is a difference too, and the run should go on.
        return "differ", [repr(error)]
    if own is None:
        return "name something outside their folder", []
    real = real_answer(case, folder, may_hang=own.fault is ConfigFault.CYCLE)
    found = list(differences(case, own, real))
    is_bad_value = own.fault in (ConfigFault.FUNCTION, ConfigFault.INVALID_VALUE)
    if (
        found
        and is_bad_value
        and behaves(version, "only-daemons-exit-on-bad-values")
        and 'ERROR "' in real.log
    ):
        # The tool has logged what a daemon exits on. The values before that must still agree.
        found = list(differences(case, own, Answer(real.values[: len(own.values)], real.log)))
        return "differ" if found else "stop a daemon but not the tool", found
    if found and own.is_past_a_list:
        return "make HTCondor read past the end of a $CHOICE list", []
    return "differ" if found else "fail in both" if own.failure else "agree", found


def shrunk(case: Case, folder: Path, version: Version) -> Case:
    """The case without the lines that its difference does not need."""
    for name, text in case.files.items():
        lines = re.findall(r".*\n|.+", text)
        for index in reversed(range(len(lines))):
            kept = lines[:index] + lines[index + 1 :]
            smaller = case._replace(files={**case.files, name: "".join(kept)})
            if compare(smaller, folder, version)[1]:
                case, lines = smaller, kept
    return case


def case_of_file(path: str, version: Version) -> Case:
    """A file alone as the root, with every knob that it sets. It loses its local sources."""
    disk = LocalDisk(os.getcwd())
    file = disk.read(path)
    text = file.text + "\n\nLOCAL_CONFIG_FILE =\nLOCAL_CONFIG_DIR =\n"
    names = load([FileToLoad(file)], Sources(FileCache(disk), tree=os.devnull), Options(version)).keys()
    return Case({CONFIG_NAME: text}, names)


def main() -> int:
    parser = fuzzer_options(__doc__)
    parser.add_argument("files", nargs="*", help="compare these files, each alone, instead of generated ones")
    parser.add_argument(
        "--shrink", action="store_true", help="drop the lines that a difference does not need"
    )
    options = parser.parse_args()
    version = options.htcondor_version
    generator = Generator(options.seed, version)
    cases = [case_of_file(path, version) for path in options.files]
    verdicts: Counter[str] = Counter(differ=0)
    for number in range(len(cases) or options.count):
        case = cases[number] if cases else generator.case()
        verdict, found = compare(case, options.bin, version)
        verdicts[verdict] += 1
        if found and options.shrink:
            case = shrunk(case, options.bin, version)
            found = compare(case, options.bin, version)[1]
        if found:
            print(
                options.files[number] if cases else ascii(case._replace(names=[])),
                *found[:4],
                sep="\n    ",
                flush=True,
            )
    counts = ", ".join(f"{count} {verdict}" for verdict, count in verdicts.items())
    print(f"{sum(verdicts.values())} configurations against {version}: {counts}")
    return 1 if verdicts["differ"] else 0


if __name__ == "__main__":
    sys.exit(main())

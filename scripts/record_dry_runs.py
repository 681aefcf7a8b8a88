"""Record what `condor_submit -dry-run` makes of the cases in fixtures/cases/submit_files.jsonl.

    python -m scripts.record_dry_runs FOLDER

FOLDER holds <version>/bin/condor_submit for each version. To add a case, add a line with its `submit` text
and any `config`. The first case is recorded whole, and every other by how it differs from that one.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from scripts.fuzz.real import write_files

CASES = Path(__file__).parent.parent / "fixtures" / "cases" / "submit_files.jsonl"
VERSIONS = ("10.1.0", "23.0.3", "24.0.10", "24.12.4", "25.7.2")
OWNER = "root"  # as the user namespace maps whoever runs this
_HOST = """\
ARCH = X86_64
OPSYS = LINUX
FILESYSTEM_DOMAIN = example.org
AUTO_USE_FEATURE_PelicanRetryPolicy = false
"""
_FILES = {
    "run.sh": "#!/bin/sh\n" + "#\n" * 2000,
    "data": "x" * 1_500_000,
    "image.sif": "x" * 5000,
    "work/data": "x",
    "more.sub": "request_cpus = 3\nFrom = include\n",
    "queue.sub": "queue\n",
    "items": "a, 1\n\n# note\nb 2 3\n",
}
_OF_THE_HOST = {"qdate", "enteredcurrentstatus", "condorversion", "condorplatform", "coresize", "owner"}
_SIZES = {"executablesize", "imagesize", "diskusage", "transferinputsizemb"}
# condor_submit wants a network interface, and gets only the loopback one.
_ISOLATED = ("unshare", "-rn", "sh", "-c", 'ip link set lo up && exec "$@"', "sh")


def lay_out(case, folder):
    files = {
        **_FILES,
        "condor_config": _HOST + case.get("config", "") + "\n",
        "job.sub": case["submit"] + "\n",
    }
    write_files(folder, files)


def comparable(ad, case, folder):
    """Without what depends on the host, the clock or the folder."""
    dropped = _OF_THE_HOST | (_SIZES if case.get("executable_is_elsewhere") else set())
    here = os.path.realpath(folder)
    return {name: text.replace(here, "/here") for name, text in ad.items() if name.lower() not in dropped}


def can_isolate():
    return subprocess.run([*_ISOLATED, "true"], capture_output=True).returncode == 0


def dry_run(program, case, folder):
    """The ad of each job, or None if condor_submit refuses the file."""
    output = Path(folder, "ads")
    output.write_text("")
    environment = {"PATH": os.environ["PATH"], "CONDOR_CONFIG": str(Path(folder, "condor_config"))}
    command = [*_ISOLATED, program, "-dry-run", output.name, "job.sub"]
    if subprocess.run(command, cwd=folder, env=environment, capture_output=True, timeout=30).returncode:
        return None
    ads, first = [], {}
    for block in filter(str.strip, output.read_text().split("\n\n")):
        ad = dict(line.split("=", 1) for line in block.strip().split("\n"))
        first = ad if "MyType" in ad else first  # The later jobs of a cluster list only their differences.
        if "ProcId" in ad:
            ads.append(comparable({**first, **ad}, case, folder))
    return ads


def differences(ads, plain):
    if ads is None:
        return None
    return [
        {name: ad.get(name) for name in sorted({*ad, *plain}) if ad.get(name) != plain.get(name)}
        for ad in ads
    ]


def main(programs):
    cases = [json.loads(line) for line in CASES.read_text().splitlines()]
    plain = {}
    for case in cases:
        outcomes = {}
        with tempfile.TemporaryDirectory() as folder:
            lay_out(case, folder)
            for version in VERSIONS:
                ads = dry_run(str(Path(programs, version, "bin", "condor_submit")), case, folder)
                outcomes.setdefault(json.dumps(differences(ads, plain.get(version, {}))), []).append(version)
                plain.setdefault(version, ads and ads[0])
        case["expect"] = {" ".join(versions): json.loads(jobs) for jobs, versions in outcomes.items()}
    CASES.write_text("".join(json.dumps(case) + "\n" for case in cases))


if __name__ == "__main__":
    main(os.path.abspath(sys.argv[1]))

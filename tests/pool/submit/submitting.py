"""Running `explain-submit` on texts, for tests."""

import tempfile

from tests.loading import REFERENCE, write_files
from tests.running import run

HOST = ("-D", "ARCH=X86_64", "-D", "OPSYS=LINUX", "-D", "UID_DOMAIN=example.org")


def submit_text(*lines, queue="queue"):
    return "\n".join(("executable = run.sh", *lines, queue, ""))


def explain(job, config="", *args, version=REFERENCE, files=None, **options):
    with tempfile.TemporaryDirectory() as folder:
        write_files(folder, {"job": job, "condor_config": config + "\n", "run.sh": "true\n", **(files or {})})
        chosen = ("-c", "condor_config", "--htcondor-version", version)
        return run("explain-submit", "job", *chosen, *HOST, *args, cwd=folder, **options)


def report_of(job, config="", *args, **options):
    return explain(job, config, "--format", "json", *args, **options).json


def first_job(job, config="", *args, **options):
    return report_of(job, config, *args, **options)["jobs"][0]


def transform(*lines):
    return "\n".join(("JOB_TRANSFORM_NAMES = T", "JOB_TRANSFORM_T @=end", *lines, "@end", ""))


def requirement(test):
    return f"SUBMIT_REQUIREMENT_NAMES = R\nSUBMIT_REQUIREMENT_R = {test}\n"

"""Running `explain-access` on files, for tests."""

from tests.loading import write_files
from tests.running import run

DOMAIN = "UID_DOMAIN = example.org\n"
TLS = "AUTH_SSL_SERVER_CERTFILE = /etc/condor/host.crt\n"


def explain(folder, files, *args, name="condor_config", version="25.14", columns=100):
    """`files` is the text of the one configuration file, or a table of files."""
    write_files(folder, files if isinstance(files, dict) else {name: files})
    return run(
        "explain-access", *args, "-c", name, "--htcondor-version", version, cwd=folder, columns=columns
    )


def report_of(folder, files, *args, **options):
    result = explain(folder, files, *args, "--format", "json", **options)
    assert result.status == 0, result.err
    return result.json


def level_of(folder, files, *args, level="WRITE", **options):
    return report_of(folder, files, *args, **options)["levels"][level]


def granted(report):
    return [level for level, row in report["levels"].items() if row["allowed"]]

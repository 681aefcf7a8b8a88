"""Running `migrate` on one file."""

import tempfile

from tests.loading import write_files
from tests.running import run

NAME = "site.conf"
VANILLA = "TargetUniverse = 5; Requirements = true"


class Migrated:
    def __init__(self, text, *args, name=NAME, others=None):
        with tempfile.TemporaryDirectory() as folder:
            write_files(folder, {name: text, **(others or {})})
            result = run("migrate", "-c", name, "--format", "json", *args, cwd=folder)
        self.status, self.report = result.status, result.json
        self.text = self.report.get("rewritten", {}).get(name)
        self.lines = [line.strip() for line in (self.text or "").split("\n")]

    def notes(self, kind):
        return [each["message"] for each in self.report["by_hand"] if each["kind"] == kind]


def faithful(text, *args, **options):
    """The migration, which must have found no difference."""
    result = Migrated(text, *args, **options)
    assert (result.status, result.report.get("differences")) == (0, []), result.report
    return result


def entries(*bodies):
    return "JOB_ROUTER_ENTRIES @=jre\n" + "".join(f"[ {body} ]\n" for body in bodies) + "@jre\n"


def entry(fields):
    return entries(f'name = "A"; {VANILLA}; {fields}')

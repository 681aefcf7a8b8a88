"""Running `condorlint diff` on configurations given as text, for tests."""

import tempfile

from tests.loading import write_files
from tests.running import run


def run_diff(old, new, *args, jobs=None, **options):
    """Each side is the text of a root file, or the files of a folder by name."""
    with tempfile.TemporaryDirectory() as folder:
        for side, files in (("old", old), ("new", new)):
            write_files(f"{folder}/{side}", {"condor_config": files} if isinstance(files, str) else files)
        queue = [] if jobs is None else ["--jobs", "-"]
        return run("diff", "old", "new", *queue, *args, cwd=folder, stdin="\n\n".join(jobs or ()), **options)


def diff_of(old, new, *args, jobs=None):
    """The JSON report, whose `differs` must agree with the exit status."""
    result = run_diff(old, new, "--format", "json", *args, jobs=jobs)
    assert "error" not in result.json, result.err
    assert result.status == int(result.json["differs"])
    return result.json


def values_in(report):
    return {knob["name"]: (knob["old"], knob["new"]) for knob in report["knobs"]}


def routes(**bodies):
    """A router with these routes, in this order. A body's first line is its requirements."""
    blocks = (
        f"JOB_ROUTER_ROUTE_{name} @=end\nREQUIREMENTS {body}\nUNIVERSE vanilla\n@end\n"
        for name, body in bodies.items()
    )
    return f"JOB_ROUTER_ROUTE_NAMES = {' '.join(bodies)}\n" + "".join(blocks)

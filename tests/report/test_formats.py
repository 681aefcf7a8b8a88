"""Every command hands one finished result to the dispatcher, in every format."""

import importlib
import sys
from collections.abc import Iterator
from pathlib import Path

import pytest

from condorlint.catalog.version import DEFAULT_VERSION
from condorlint.classad.parser import parse
from condorlint.cli.main import main
from condorlint.report import formats
from condorlint.report.formats import FORMATS
from tests.loading import write_files
from tests.running import run

FIXTURES = Path(__file__).parents[2] / "fixtures"
REPORTS = Path(formats.__file__).parent
# The modules that load, parse, evaluate or solve.
WORKERS = tuple(
    f"condorlint.{name}"
    for name in (
        "classad.compiler", "classad.evaluat", "classad.lexer", "classad.parser", "classad.solver",
        "config.expansion", "config.loading", "config.reader", "transform.parser", "transform.running",
    )
)  # fmt: skip
COMMANDS = [
    ("autocluster", "autocluster matchmaking/queue.ads -c matchmaking/grace.conf --round QDate=3"),
    ("check", "check demo"),
    ("diff", "diff diff/old diff/new -v"),
    ("diff", "diff diff/old diff/new --jobs diff/queue.ads"),
    ("error", "show -c no-such-file"),
    ("explain_access", "explain-access -c access/condor_config"),
    ("explain_access", "explain-access SSL:/DC=org/CN=Alice -c access/condor_config"),
    ("explain_access", "explain-access --log access/SchedLog -c access/condor_config"),
    ("evaluate", "eval 1+1 (("),
    (
        "explain_match",
        "explain-match matchmaking/job.ad --slots matchmaking/slots.ads -c matchmaking/preempt.conf",
    ),
    ("explain_policy", "explain-policy policy/queue.ads -c policy/schedd.conf --job 42 -v"),
    ("explain_policy", "explain-policy policy/queue.ads -c policy/schedd.conf --summary"),
    ("explain_route", "explain-route routing/gpu.ad -c routing/ce -v"),
    ("explain_route", "explain-route routing/queue.ads -c routing/site.conf"),
    ("explain_route", "explain-route routing/queue.ads -c routing/site.conf --summary"),
    ("explain_submit", "explain-submit submit/job.sub -c submit/policy.conf --ad"),
    ("explain_submit", "explain-submit submit/large.ad -c submit/policy.conf"),
    ("fixes", "check demo --diff --unsafe-fixes"),
    ("groups", "groups -c pool/manager"),
    ("migrate", "migrate -c demo/old-ce --complete"),
    ("groups", "groups -c pool/manager --cores 90 --demand physics.hep=200"),
    ("init", "init"),
    ("policy_tests", "test policy-tests"),
    ("routes", "routes -c routing/site.conf -v"),
    ("rule", "rule per-job-requirement"),
    ("show", "show -c routing/site.conf"),
    ("show", "show START NO_SUCH_KNOB -c matchmaking/preempt.conf"),
    ("slots", "slots -c pool/gpu --cpus 50 --memory 64G"),
]  # fmt: skip


def work_done_by(function, *args):
    """Call `function`, and return the names of the functions in WORKERS that it called."""
    called = set()

    def note(frame, event, _):
        module = frame.f_globals.get("__name__", "")
        if event == "call" and module.startswith(WORKERS):
            called.add(f"{module}.{frame.f_code.co_name}")

    before = sys.getprofile()
    sys.setprofile(note)
    try:
        function(*args)
    finally:
        sys.setprofile(before)
    return called


def with_streams_read(result):
    """A queue's jobs are worked out one at a time, as the format asks for each."""
    fields = result._asdict() if isinstance(result, tuple) else {}
    read = {name: list(value) for name, value in fields.items() if isinstance(value, Iterator)}
    return result._replace(**read) if read else result


def watch(monkeypatch, report, name):
    """Return a list that gains the work done by each drawing of `report` in the format `name`."""
    module = importlib.import_module(f"condorlint.report.{report}.{name}_format")
    write, drawings = module.write, []

    def watched(result, display):
        drawings.append(work_done_by(write, with_streams_read(result), display))

    monkeypatch.setattr(module, "write", watched)
    return drawings


def test_the_watch_notices_parsing():
    assert "condorlint.classad.parser.parse" in work_done_by(parse, "1 + 2", DEFAULT_VERSION)


def test_the_table_of_formats_lists_exactly_the_modules():
    modules = {(path.parent.name, path.stem) for path in REPORTS.glob("*/*_format.py")}
    assert modules == {(report, f"{name}_format") for report, names in FORMATS.items() for name in names}


def test_every_command_and_report_has_an_example_here():
    assert {report for report, _ in COMMANDS} == set(FORMATS)
    reporting = set(main.list_commands(None)) - {"server"}  # It speaks only to an editor.
    assert {line.split()[0] for _, line in COMMANDS} == reporting


@pytest.mark.parametrize(
    ("report", "line", "name"),
    [(report, line, name) for report, line in COMMANDS for name in FORMATS[report]],
)
def test_a_command_draws_one_finished_result(monkeypatch, tmp_path, report, line, name):
    drawings = watch(monkeypatch, report, name)
    chosen = [] if name == FORMATS[report][0] else ["--format", name]
    result = run(*line.split(), *chosen, cwd=tmp_path if report == "init" else FIXTURES)
    assert drawings == [set()], result.err


@pytest.mark.parametrize("name", FORMATS["policy_tests"])
def test_the_explanations_of_failed_tests_are_finished_too(monkeypatch, tmp_path, name):
    config = """\
JOB_ROUTER_ROUTE_NAMES = Gpu
JOB_ROUTER_ROUTE_Gpu @=end
  UNIVERSE vanilla
  REQUIREMENTS RequestGpus > 0
@end
JOB_TRANSFORM_NAMES = Big
JOB_TRANSFORM_Big @=end
  REQUIREMENTS RequestCpus > 8
  SET Big true
@end
"""
    expectations = [
        'route = "Gpu"',
        "accepted = false",
        "slot = 'other'",
        "knobs.START = 7",
        "max-autoclusters = 1",
    ]
    jobs = "".join(f"RequestCpus = 1\nRequirements = TARGET.Memory > {size}\n\n" for size in (1, 2))
    tests = 'config = "site.conf"\njobs-file = "jobs.ads"\nslots-file = "slots.ads"\n' + "".join(
        f"[[test]]\nexpect.{each}\n" for each in expectations
    )
    slots = (FIXTURES / "matchmaking/slots.ads").read_text()
    write_files(
        tmp_path, {"site.conf": config, "jobs.ads": jobs, "slots.ads": slots, "a.condortest.toml": tests}
    )
    assert run("test", "--format", "json", cwd=tmp_path).json["failed"] == len(expectations)
    drawings = watch(monkeypatch, "policy_tests", name)
    assert run("test", "--format", name, cwd=tmp_path).status == 1
    assert drawings == [set()]

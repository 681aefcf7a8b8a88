"""`check` reports no error on a line that a recorded daemon carried out.

A recording shows only results. The lines behind them come from the dry-runs, which other tests hold
to the same recordings. A line that was skipped, or that made a job or a route fail, was not carried
out. Nor is a list of names counted for submit and routing, since a daemon may use only part of it.
"""

from unittest import mock

import pytest

from condorlint.classad.adfiles.reader import ads_in_text
from condorlint.classad.values import truth
from condorlint.config.configuration import Config
from condorlint.pool.evaluation import evaluator_for
from condorlint.pool.router.explanation import explain
from condorlint.pool.router.loading import SUBSYSTEM
from condorlint.pool.startd.slots import shape_of
from condorlint.pool.submit.changes import SubmitStage
from condorlint.pool.submit.draft import Submitter
from condorlint.pool.submit.schedd import SubmitPolicy
from condorlint.pool.submit.submission import submit_file
from condorlint.pool.submit.submit_requirements import RequirementResult
from condorlint.source.files import SourceFile
from tests.loading import FIXTURES, config_in, read_cases, sources_in, write_files
from tests.matchmaking import expected_in, recorded
from tests.pool.router.routers import router_for
from tests.running import run

ROUTING = {case["name"]: case for case in read_cases("routing.jsonl")}
HOST = (("ARCH", "X86_64"), ("OPSYS", "LINUX"), ("UID_DOMAIN", "example.org"))


def lines_of(spans):
    return {
        (span.file.real_path, line)
        for span in spans
        if span.file.real_path
        for line in range(span.line, span.end_line + 1)
    }


def spans_of(text):
    """Return where `text` is written, with the macros and `use` lines that bring its parts in."""
    return [span for each in text.segments for span in (each.span, *(via.span for via in each.via))]


def edits_carried_out(job):
    """Yield the spans of the knobs and statements that edited a job on its way into the queue."""
    if job.refusal and job.refusal.stage is not SubmitStage.SUBMIT_REQUIREMENTS:
        return
    left_out = {(each.attribute, each.span) for each in job.changes if each.old is each.new is None}
    for change in job.changes:
        if (change.attribute, change.span) not in left_out:
            yield from (setting.span for setting in change.settings if setting.is_knob)
    for application in job.applications:
        if application.is_applied and application.listed.transform.requirements:
            yield from spans_of(application.listed.transform.requirements)


def requirements_carried_out(job, policy, messages):
    """Yield the spans of the tests that gave a boolean, and of the reasons that the user saw."""

    def value_of(expression):
        scopes = {"SCHEDD": policy.ad, "JOB": job.ad}
        return expression.node and policy.evaluator.evaluate(expression.node, policy.ad, job.ad, scopes)

    for check in job.checks:
        test, reason = check.requirement.test, check.requirement.reason
        if check.result is not RequirementResult.NOT_REACHED and isinstance(truth(value_of(test)), bool):
            yield from spans_of(test.text)
        if value_of(reason) in messages:
            yield from spans_of(reason.text)


def carried_out_by_schedd(folder):
    wanted = expected_in(folder)
    schedd = config_in(folder, version=wanted["version"], subsystem="SCHEDD", defines=HOST)
    policy = SubmitPolicy(schedd, evaluator_for(schedd))
    submission = submit_file(
        SourceFile("job.sub", (folder / "job.sub").read_text("utf-8")),
        config_in(folder, version=wanted["version"], subsystem="SUBMIT", defines=HOST),
        policy,
        Submitter("user1", 1_700_000_000, str(folder)),
        sources_in(folder),
    )
    assert (submission.refusal is None) == wanted["accepted"]
    spans = []
    for job in submission.jobs:
        spans += edits_carried_out(job)
        spans += requirements_carried_out(job, policy, wanted["messages"])
    return lines_of(spans)


def carried_out_by_router(folder, case):
    """Return the lines that chose a route or a transform for a job that was routed, or that edited it."""
    config = config_in(folder, version=case["version"], subsystem=SUBSYSTEM)
    router = router_for(config)
    spans = []
    for record in ads_in_text(case["jobs"], "jobs.ads", config.version):
        explanation = explain(router, record.ad)
        poll, wanted = explanation.first, case["expect"]["jobs"].get(explanation.id)
        if wanted is None or wanted["route"] is None or wanted.get("outcome") == "failed":
            continue
        assert poll.result.route.name == wanted["route"]
        spans += (edit.span for edit in poll.edits if not edit.is_routine)
        for transform in (poll.result.route.transform, *(gate.transform for gate in poll.gates if gate.ran)):
            if transform.requirements:
                spans += spans_of(transform.requirements)
    return lines_of(spans)


def slot_types_carried_out(folder):
    """Yield the spans of the knobs that define the type of each recorded slot."""
    startd = config_in(folder, version=expected_in(folder)["version"], subsystem="STARTD")
    for record in ads_in_text((folder / "slots.ads").read_text("utf-8"), "slots.ads", startd.version):
        number = shape_of(record.ad).type_id
        for knob in (f"NUM_SLOTS_TYPE_{number}", f"SLOT_TYPE_{number}", f"SLOT_TYPE_{number}_PARTITIONABLE"):
            yield from spans_of(startd.value(knob))


def carried_out_by_pool(folder, *dry_run):
    """Return the lines of the slot types, and of the knobs that a dry-run reads. Every daemon started."""
    spans, value_of = list(slot_types_carried_out(folder)), Config.value

    def noting_spans(config, name):
        value = value_of(config, name)
        spans.extend(spans_of(value))
        return value

    options = ("--slots", "slots.ads", "--htcondor-version", expected_in(folder)["version"])
    with mock.patch.object(Config, "value", noting_spans):
        result = run(*dry_run, "-c", "condor_config", *options, "--format", "json", cwd=folder)
    assert result.status == 0, result.err
    return lines_of(spans)


def errors_on(lines, folder, version):
    options = ("--complete", "--htcondor-version", version, "--format", "json")
    return [
        f"{each['path']}:{each['line']}: {each['rule']}: {each['message']}"
        for each in run("check", "condor_config", *options, cwd=folder).json["findings"]
        if each["severity"] == "error" and (str((folder / each["path"]).resolve()), each["line"]) in lines
    ]


@pytest.mark.parametrize("folder", recorded("submit"), ids=lambda folder: folder.name)
def test_schedd(folder):
    assert errors_on(carried_out_by_schedd(folder), folder, expected_in(folder)["version"]) == []


@pytest.mark.parametrize("name", ROUTING)
def test_router(name, tmp_path):
    case = ROUTING[name]
    write_files(tmp_path, case["files"])
    assert errors_on(carried_out_by_router(tmp_path, case), tmp_path, case["version"]) == []


@pytest.mark.parametrize("folder", recorded("autocluster"), ids=lambda folder: folder.name)
def test_autoclusters(folder):
    lines = carried_out_by_pool(folder, "autocluster", "jobs.ads")
    assert errors_on(lines, folder, expected_in(folder)["version"]) == []


@pytest.mark.parametrize("folder", recorded("preemption"), ids=lambda folder: folder.name)
def test_negotiator(folder):
    lines = carried_out_by_pool(folder, "explain-match", "job.ad")
    assert errors_on(lines, folder, expected_in(folder)["version"]) == []


def numbers(lines):
    return sorted(line for _, line in lines)


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("transform-stray-separator", [3, 4]),
        ("transform-unknown-command", []),
        ("requirement-trailing-text", [2, 3]),
    ],
)
def test_which_lines_the_schedd_carried_out(name, lines):
    assert numbers(carried_out_by_schedd(FIXTURES / "cases" / "submit" / name)) == lines


def test_the_router_did_not_carry_out_the_lines_that_it_skipped(tmp_path):
    case = ROUTING["set-invalid-expression-is-skipped"]
    write_files(tmp_path, case["files"])
    assert numbers(carried_out_by_router(tmp_path, case)) == [3, 4, 8]


def test_which_lines_the_pool_carried_out():
    folder = FIXTURES / "cases" / "preemption" / "jobprio-my"
    assert numbers(carried_out_by_pool(folder, "explain-match", "job.ad")) == [1, 2, 3, 4, 5, 6]


def test_only_errors_on_the_given_lines_are_found():
    folder = FIXTURES / "cases" / "submit" / "transform-unknown-command"
    path = str((folder / "condor_config").resolve())
    assert [len(errors_on({(path, line)}, folder, "23.9")) for line in (3, 4)] == [0, 1]

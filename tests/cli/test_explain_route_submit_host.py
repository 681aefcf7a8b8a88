"""`explain-route --slots` takes a submit file's host as `explain-match` does."""

from tests.loading import FIXTURES, write_files
from tests.running import run

SLOTS = FIXTURES / "cases" / "preemption" / "v25-best-fit-default" / "slots.ads"
ROUTE = "JOB_ROUTER_ROUTE_NAMES = A\nJOB_ROUTER_ROUTE_A @=end\nUNIVERSE vanilla\nREQUIREMENTS true\n@end\n"
JOB = "executable = /bin/true\nrequest_memory = 10\nrequest_disk = 10\nqueue\n"


def test_a_submit_file_gets_the_slot_that_explain_match_gives_it(tmp_path):
    write_files(tmp_path, {"condor_config": ROUTE, "job.sub": JOB})
    arguments = ("job.sub", "--slots", SLOTS, "-c", "condor_config", "--format", "json")
    matched, routed = (
        run(name, *arguments, cwd=tmp_path).json for name in ("explain-match", "explain-route")
    )
    [direct], match = matched["jobs"], routed["jobs"][0]["match"]
    assert direct["outlook"] == "now"
    assert [match[key] for key in ("outlook", "slot", "certain")] == [
        "now",
        direct["slot"],
        direct["certain"],
    ]
    assert routed["submission"]["assumptions"] == matched["assumptions"]
    assert any("submit host" in each for each in matched["assumptions"])


def test_a_policy_test_expects_the_slot_that_explain_match_gives(tmp_path):
    write_files(tmp_path, {"condor_config": ROUTE, "job.sub": JOB, "slots.ads": SLOTS.read_text()})
    arguments = ("job.sub", "--slots", SLOTS, "-c", "condor_config", "--complete", "--format", "json")
    [direct] = run("explain-match", *arguments, cwd=tmp_path).json["jobs"]
    assert direct["certain"]
    inputs = '[[test]]\nconfig = "condor_config"\njob-file = "job.sub"\nslots-file = "slots.ads"\n'
    expectations = (
        f'slot = "{direct["slot"]}"',
        f'slot = "{direct["slot"]}"\nexpect.route = "A"',
        "slot = false",
    )
    write_files(tmp_path, {"a.condortest.toml": "".join(f"{inputs}expect.{each}\n" for each in expectations)})
    result = run("test", "--format", "json", cwd=tmp_path)
    assert [each["status"] for each in result.json["tests"]] == ["passed", "passed", "failed"]
    assert result.json["certain"]
    assert "the submit host is taken to have" in result.err

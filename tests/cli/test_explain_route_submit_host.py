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

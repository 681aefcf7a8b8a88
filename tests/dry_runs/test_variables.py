"""Every dry-run reads a template with the site's variables."""

import pytest

from tests.filling import repository_of
from tests.loading import write_files
from tests.running import run

TEMPLATE = """\
DAEMON_LIST = MASTER STARTD SCHEDD NEGOTIATOR COLLECTOR JOB_ROUTER
NUM_SLOTS = {{ n }}
GROUP_NAMES = a
GROUP_QUOTA_a = {{ n }}
UID_DOMAIN = x
ALLOW_WRITE = {{ who }}
START = TARGET.{{ attribute }} <= {{ n }}
SYSTEM_PERIODIC_REMOVE = RequestCpus > {{ n }}
SUBMIT_REQUIREMENT_NAMES = {{ name }}
SUBMIT_REQUIREMENT_{{ name }} = RequestCpus <= {{ n }}
JOB_ROUTER_ROUTE_NAMES = {{ name }}
JOB_ROUTER_ROUTE_{{ name }} @=end
  UNIVERSE vanilla
  REQUIREMENTS RequestCpus > {{ n }}
@end
"""
VARIABLES = "n: 2\nwho: bob@x\nname: Small\nattribute: Weight\n"
JOB = 'Owner="a"\nClusterId=1\nProcId=0\nJobStatus=1\nJobUniverse=5\nRequestCpus=3\nWeight=3\n'
JOB += "Requirements=true\n"


@pytest.mark.parametrize(
    ("command", "answer"),
    [
        ("slots", "advertises 2 slots"),
        ("groups --cores 9", "a: quota 2"),
        ("routes", "Small: RequestCpus > 2"),
        ("autocluster", "Weight"),
        ("explain-submit job.sub", "Submit requirement Small not met"),
        ("explain-route job.ad", "routed by Small"),
        ("explain-match job.ad", "TARGET.Weight <= 2"),
        ("explain-policy job.ad", "removed now by SYSTEM_PERIODIC_REMOVE"),
        ("explain-access FS:bob", "`bob@x` in ALLOW_WRITE (vars.yml:2)"),
    ],
)
def test_the_answer_rests_on_the_variables(tmp_path, command, answer):
    files = repository_of(TEMPLATE, VARIABLES)
    files[".condorlint.toml"] += 'machine = { cpus = 4, memory = "4G" }\n'
    write_files(tmp_path, {**files, "job.ad": JOB, "job.sub": "executable = a\nrequest_cpus = 3\nqueue\n"})
    assert answer in run(*command.split(), "--format", "concise", cwd=tmp_path).out

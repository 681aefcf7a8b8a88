"""The expected values are those of the real package: HTCondor-CE 25.0.1 on 25.7.2, and 23.0.18 on 23.0.3."""

import pytest

from condorlint.catalog.version import parse_version
from condorlint.classad.ad import Ad, text_of_value
from condorlint.classad.evaluator import Evaluator
from condorlint.classad.parser import parse
from tests.loading import write_files
from tests.running import run

SLURM = 'GridResource = "batch slurm"\n'
LOCAL = "TargetUniverse = 5\n"
COLLECTOR = "CONDORCE_COLLECTOR_HOST=ce.example.org:9619"
SLOT = Ad.of({"TotalCpus": "64", "TotalMemory": "1000", "TotalGPUs": "4"})

# A route's body, the job's attributes, and values in the routed job. With `@`, the value beside a slot.
ROUTES = [
    ("", "", {"RequestCpus": "1", "RequestMemory": "2000", "BatchQueue": '""', "BatchRuntime": "259200"}),
    ("", "", {"RoutedJob": "true", "CERequirements": '"CondorCE"', "environment": f'"{COLLECTOR}"'}),
    ("default_xcount = 8", "RequestCpus = 1", {"RequestCpus": "8", "remote_NodeNumber": "8"}),
    ("default_xcount = 8", "RequestCpus = 2", {"RequestCpus": "2", "remote_SMPGranularity": "8"}),
    ("default_xcount = 8", "RequestCpus = 2; xcount = 4", {"RequestCpus": "4", "remote_NodeNumber": "4"}),
    ('default_xcount = "8"', "", {"RequestCpus": '"8"'}),
    ("SET default_xcount 8", "", {"RequestCpus": "1"}),
    ("SET RequestCpus 4", "", {"RequestCpus": "4", "remote_SMPGranularity": "1"}),
    ("default_maxMemory = 100 * RequestCpus", "xcount = 3", {"RequestMemory": "300", "JobMemory": "300"}),
    ("default_maxMemory = 100", "maxMemory = 7", {"RequestMemory": "7"}),
    ("default_maxMemory = 4GB", "RequestMemory = 9; maxMemory = 7", {"RequestMemory": "9"}),
    ("SET RequestMemory 6000", "", {"RequestMemory": "2000"}),
    ("default_queue = long", "", {"BatchQueue": '"long"'}),
    ('default_queue = "long"', "", {"BatchQueue": '""'}),
    ("default_queue = long", 'queue = "own"; batch_queue = "old"', {"BatchQueue": '"own"'}),
    ('SET BatchQueue "set"', 'queue = "own"', {"BatchQueue": '"set"'}),
    ("default_maxWallTime = 10", "", {"BatchRuntime": "600"}),
    ("default_maxWallTime = 60 + 60", "", {"BatchRuntime": "3660"}),
    ("default_maxWallTime = 24:00:00", "", {"BatchRuntime": "1440"}),
    ("default_maxWallTime = 10", "BatchRuntime = 5", {"BatchRuntime": "5"}),
    ("SET BatchRuntime 7", "BatchRuntime = 5; maxWallTime = 2", {"BatchRuntime": "120"}),
    ('default_pilot_job_env = "A=2"', 'Environment = "A=1 B=1"', {"environment": f'"A=2 B=1 {COLLECTOR}"'}),
    ("default_pilot_job_env = A=2", 'Environment = "B=1"', {"environment": '"B=1"'}),
    ('SET default_CERequirements "A,B"', "", {"CERequirements": '"A,B,CondorCE"'}),
    ("EVALSET A AuthTokenId", 'AuthTokenId = "x"', {"A": "undefined", "orig_AuthTokenId": '"x"'}),
    ("", "PeriodicRemove = true", {"PeriodicRemove": "undefined"}),
    ("", "Requirements = true", {"Requirements": "true"}),
    ("SET minWalltime 5\nSET RemoteWallClockTime 9", "", {"OnExitHold": "true", "OnExitHoldSubcode": "42"}),
    ("SET minWalltime 5\nSET RemoteWallClockTime 900", "OnExitHold = false", {"OnExitHold": "false"}),
    (LOCAL, "WantWholeNode = true; xcount = 2", {"RequestCpus": "2", "@RequestCpus": "64"}),
    (LOCAL, "WantWholeNode = true", {"RequestMemory": "undefined", "@RequestMemory": "950"}),
    (LOCAL, "WantWholeNode = true; RequestGpus = 1", {"RequestGpus": "1", "@RequestGpus": "4"}),
    ("UNIVERSE vanilla", "WantWholeNode = true", {"@RequestCpus": "1", "WholeNodes": "true"}),
]
ENTRIES = [
    ("", "", {"RequestCpus": "1", "RequestMemory": "2000", "remote_queue": '""', "BatchRuntime": "259200"}),
    ("set_default_xcount = 8", "RequestCpus = 1", {"RequestCpus": "8", "remote_NodeNumber": "8"}),
    ("default_xcount = 8", "RequestCpus = 2", {"RequestCpus": "2", "remote_SMPGranularity": "8"}),
    ('set_default_queue = "q"', "", {"remote_queue": '"q"'}),
    ('set_default_queue = "q"', 'queue = "b"; batch_queue = "a"', {"remote_queue": '"a"'}),
    ('set_remote_queue = "lost"', "", {"remote_queue": '""'}),
    ("set_default_maxWallTime = 30 + 30", "", {"BatchRuntime": "3600"}),
    ("eval_set_default_maxWallTime = 30", "", {"BatchRuntime": "259200"}),
    ("set_RequestMemory = 6000", "maxMemory = 7", {"RequestMemory": "6000", "OriginalMemory": "7"}),
    ("eval_set_Twice = 2 * JobMemory", "maxMemory = 7", {"Twice": "14"}),
    ("eval_set_A = AuthTokenId", 'AuthTokenId = "x"', {"A": '"x"', "orig_AuthTokenId": '"x"'}),
    ('set_default_pilot_job_env = "A=2"', 'Environment = "A=1"', {"environment": f'"A=2 {COLLECTOR}"'}),
    ("", "WantWholeNode = true", {"RequestMemory": "2000", "@RequestMemory": "950", "@RequestCpus": "64"}),
]


def route_file(body):
    return f"JOB_ROUTER_ROUTE_NAMES = A\nJOB_ROUTER_ROUTE_A @=end\n{SLURM}{body}\n@end\n"


def entry_file(fields):
    return f'JOB_ROUTER_ENTRIES = [ Name = "A"; {SLURM.strip()}; {fields} ]\n'


def job_file(attributes):
    usual = 'ClusterId = 1; ProcId = 0; Owner = "bob"; JobStatus = 1; JobUniverse = 5; '
    return (usual + attributes).replace("; ", "\n") + "\n"


def values_of(ad, names, version):
    version = parse_version(version)
    evaluator, job = Evaluator(version), Ad.of(ad)

    def value(name):
        return evaluator.evaluate(parse(name.lstrip("@"), version), job, SLOT if "@" in name else None)

    return {name: text_of_value(value(name), version) for name in names}


def routed(folder, site, attributes="", *args, version="25.7.2"):
    write_files(folder, {"site.conf": site, "job.ad": job_file(attributes)})
    options = ("--ce", "-c", "site.conf", "--htcondor-version", version, "--format", "json", *args)
    return run("explain-route", "job.ad", *options, cwd=folder).json["jobs"][0]


HOST = ("-D", "FULL_HOSTNAME=ce.example.org")


@pytest.mark.parametrize(("body", "attributes", "wanted"), ROUTES)
def test_a_route(tmp_path, body, attributes, wanted):
    job = routed(tmp_path, route_file(body), attributes, *HOST)
    assert values_of(job["ad"], wanted, "25.7.2") == wanted


@pytest.mark.parametrize(("fields", "attributes", "wanted"), ENTRIES)
def test_an_old_entry(tmp_path, fields, attributes, wanted):
    job = routed(tmp_path, entry_file(fields), attributes, *HOST, version="23.0.3")
    assert values_of(job["ad"], wanted, "23.0.3") == wanted


def test_the_queue_of_a_route_had_another_name_in_23(tmp_path):
    ad = routed(tmp_path, route_file("default_queue = q"), version="23.0")["ad"]
    assert (ad["remote_queue"], ad.get("BatchQueue")) == ('"q"', None)


def test_a_site_adds_to_the_generated_defaults(tmp_path):
    site = "JOB_ROUTER_DEFAULTS = $(JOB_ROUTER_DEFAULTS) [ set_default_maxMemory = 3 ]\n" + entry_file("")
    assert routed(tmp_path, site, version="23.0")["ad"]["OriginalMemory"] == "3"


def test_only_vanilla_and_standard_jobs_are_routed(tmp_path):
    assert routed(tmp_path, route_file(""), "JobUniverse = 12")["outcome"] == "unrouted"


def test_undefined_cores_fail_the_job(tmp_path):
    assert routed(tmp_path, route_file(""), "RequestCpus = undefined")["outcome"] == "failed"


def test_an_unknown_host_leaves_the_rest_of_the_environment_known(tmp_path):
    ad = routed(tmp_path, route_file('default_pilot_job_env = "A=1"'))["ad"]
    assert ad["environment"] == '"A=1 CONDORCE_COLLECTOR_HOST=$(FULL_HOSTNAME):9619"'


def test_a_sites_own_definition_replaces_the_model_and_can_extend_it(tmp_path):
    own = "JOB_ROUTER_TRANSFORM_Memory = DEFAULT RequestMemory 5\n"
    own += "JOB_ROUTER_TRANSFORM_Queue @=end\n$(JOB_ROUTER_TRANSFORM_Queue)\nCOPY BatchQueue Part\n@end\n"
    ad = routed(tmp_path, own + route_file("default_queue = q\nSET RequestMemory 9"))["ad"]
    assert (ad["RequestMemory"], ad["Part"]) == ("9", '"q"')


def test_the_environment_comes_last_even_after_a_replaced_list(tmp_path):
    own = 'JOB_ROUTER_POST_ROUTE_TRANSFORM_NAMES = Own\nJOB_ROUTER_TRANSFORM_Own = SET environment "A=1"\n'
    ad = routed(tmp_path, own + route_file(""), "", *HOST)["ad"]
    assert (ad["environment"], ad.get("RequestMemory")) == (f'"{COLLECTOR}"', None)


def test_the_maps_of_the_htcondor_back_end_give_a_group(tmp_path):
    write_files(tmp_path, {"groups.map": "* bob physics,chemistry\n"})
    own = "JOB_ROUTER_PRE_ROUTE_TRANSFORM_NAMES = $(JOB_ROUTER_PRE_ROUTE_TRANSFORM_NAMES) UidAcctGroup\n"
    own += "CLASSAD_USER_MAPFILE_UidAGMap = groups.map\n" + route_file("")
    assert routed(tmp_path, own)["ad"]["AccountingGroup"] == '"physics.bob"'
    assert routed(tmp_path, own, 'AcctGroup = "chemistry"')["ad"]["AccountingGroup"] == '"chemistry.bob"'
    assert "AccountingGroup" not in routed(tmp_path, own, 'Owner = "eve"')["ad"]


def test_an_explanation_remarks_on_a_variable_that_the_package_misreads(tmp_path):
    site = route_file('default_queue = "gpu"\ndefault_maxMemory = 4GB')
    write_files(tmp_path, {"site.conf": site, "job.ad": job_file("")})
    text = run("explain-route", "job.ad", "--ce", "-c", "site.conf", cwd=tmp_path, columns=120).out
    assert "default_queue is in quotes, and HTCondor-CE adds its own" in text
    assert "cannot compute RequestMemory from `4GB`" in text


def test_a_knob_that_breaks_the_generated_defaults_disables_the_router(tmp_path):
    site = "CONDORCE_PILOT_JOB_ENV = A=1\n" + route_file("")
    outcomes = [routed(tmp_path, site, version=version)["outcome"] for version in ("23.0", "25.0")]
    assert outcomes == ["unrouted", "routed"]

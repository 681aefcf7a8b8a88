"""Results recorded from condor_job_router_info."""

import pytest

from condorlint.classad.adfiles.reader import ads_in_text
from condorlint.classad.parser import expression_of
from condorlint.classad.unparser import unparse
from condorlint.pool.ad_values import job_id
from condorlint.pool.router.explanation import explain
from condorlint.pool.router.loading import SUBSYSTEM
from tests.loading import config_in, read_cases, write_files
from tests.pool.router.routers import router_for

CASES = read_cases("routing.jsonl")


def printed(ad, name, version):
    text = ad.text(name)
    return text and unparse(expression_of(text, version))


@pytest.mark.parametrize("case", CASES, ids=[case["name"] for case in CASES])
def test_routing_equals_the_recording(case, tmp_path):
    write_files(tmp_path, case["files"])
    config = config_in(tmp_path, version=case["version"], subsystem=SUBSYSTEM)
    router, explaining = router_for(config), router_for(config)
    table = router.table
    assert [route.name for route in table.order if table.enabled] == case["expect"]["route_order"]
    jobs = [record.ad for record in ads_in_text(case["jobs"], "jobs.ads", config.version)]
    results = {job_id(job, router.evaluator): (router.route(job), explain(explaining, job)) for job in jobs}
    for identity, wanted in case["expect"]["jobs"].items():
        fate = wanted.get("outcome", "routed" if wanted["route"] else "unrouted")
        untraced, explanation = results[identity]
        for result in (untraced, explanation.first.result):
            assert (result.route and result.route.name, result.fate.value) == (wanted["route"], fate)
            attributes = {name: printed(result.ad, name, config.version) for name in wanted["attributes"]}
            assert attributes == wanted["attributes"]

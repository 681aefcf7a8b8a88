"""A busy compute entry point's queue, routed by condorlint and by condor_job_router_info."""

from pathlib import Path
from random import Random

from condorlint.catalog.version import parse_version
from scripts.fuzz.router_tool import differences, own_routing, real_routing
from scripts.make_workload import format_ad, make_config, make_jobs
from tests.loading import REFERENCE
from tests.real import real_program


def test_every_route_and_attribute_of_a_large_queue_agree():
    folder = Path(real_program("condor_job_router_info")).parent
    files = {"condor_config": make_config(20, Random(1))}
    jobs = "".join(map(format_ad, make_jobs(2000, Random(1))))
    real = real_routing(folder, files, jobs)
    assert differences(own_routing(parse_version(REFERENCE), files, jobs), real) == []
    assert sum(len(placed.attributes) > 90 for placed in real.jobs.values()) > 1800

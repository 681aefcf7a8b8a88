"""A queue's result is a stream. These tests read it as a format would, without a command."""

import pytest

from condorlint.config.options import Purpose
from condorlint.dry_runs.basis import open_site
from condorlint.dry_runs.route_passes import JobDetail, RoutingNeeds, RoutingOptions, explain_routing
from condorlint.project.request import Request
from condorlint.report.formats import Display
from condorlint.report.listener import StandardErrorListener
from condorlint.source.local_disk import LocalDisk
from tests.comparing import routes
from tests.loading import write_files

JOBS = "RequestGpus = 1\n\nRequestGpus = 0\n\nRequestGpus = 2\n\nRequestGpus = ((\n"


@pytest.fixture
def routing(tmp_path):
    write_files(tmp_path, {"site.conf": routes(Gpu="RequestGpus > 0"), "jobs.ads": JOBS})
    listener = StandardErrorListener(Display("json"))
    site = open_site(Request(Purpose.DRY_RUN, LocalDisk(tmp_path), ("site.conf",)), listener)
    options = RoutingOptions("jobs.ads", (), (), False, False, "routed.ads", RoutingNeeds(JobDetail.OUTCOME))
    return explain_routing(site, options, listener)


def test_the_counts_are_complete_when_the_stream_ends(routing, tmp_path):
    with routing as result:
        assert (result.ads.fault_count, result.output.ad_count) == (0, 0)
        names = [polls.first.route and polls.first.route.name for _, polls, *_ in result.outcomes]
    assert names == ["Gpu", None, "Gpu"]
    assert (result.ads.fault_count, result.output.ad_count) == (1, 2)
    assert (tmp_path / "routed.ads").read_text().count('RouteName = "Gpu"') == 2


def test_a_stream_that_is_not_read_to_its_end_writes_no_file(routing, tmp_path):
    with routing as result:
        next(iter(result.outcomes))
    assert sorted(path.name for path in tmp_path.iterdir()) == ["jobs.ads", "site.conf"]

"""Old routes, with what the real old router did with jobs. The migrated ones must do the same."""

import json
import re

import pytest

from condorlint.catalog.version import parse_version
from condorlint.classad.ad import Ad, text_of_value
from condorlint.classad.parser import parse
from condorlint.config.options import Purpose
from condorlint.model.scripts.router import new_router
from condorlint.project.request import Request
from condorlint.project.workspace import Workspace
from condorlint.source.local_disk import LocalDisk
from scripts.fuzz.router_tool import route_all
from scripts.generate_docs import TOP
from tests.loading import REFERENCE
from tests.migrate.migrating import NAME, Migrated, faithful

CASES = list(map(json.loads, (TOP / "fixtures/cases/migrate.jsonl").read_text("utf-8").splitlines()))
VERSION = parse_version(REFERENCE)


def key(route):
    return route and re.sub(r"[\W_]", "", route).lower()


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_jobs_fare_as_they_did(case, tmp_path):
    flag = "--ce" if case["ce"] else "--no-ce"
    text = faithful(case["routes"], flag, "--to-version", REFERENCE).text
    (tmp_path / NAME).write_text(text, "utf-8")
    defines = (("COLLECTOR_HOST", "ce.example.org:9619"),)
    request = Request(
        Purpose.DRY_RUN, LocalDisk(str(tmp_path)), (NAME,), version=VERSION, ce=case["ce"], defines=defines
    )
    router = new_router(Workspace(request).one_site())
    placed = route_all(router, case["jobs"]).jobs
    for job, wanted in case["expect"].items():
        assert key(placed[job].route if job in placed else None) == key(wanted["route"])
        for name, value in wanted["attributes"].items():
            found = placed[job].attributes.get(name.lower())
            if case["ce"]:
                evaluated = router.evaluator.evaluate(parse(name, VERSION), Ad.of(placed[job].attributes))
                found, value = text_of_value(evaluated, VERSION), value or "undefined"
            assert found == value, (job, name)
    again = Migrated(text, flag)
    assert (again.status, again.report["rewritten"]) == (0, {})

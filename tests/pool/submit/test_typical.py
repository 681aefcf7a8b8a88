from condorlint.config.options import Purpose
from condorlint.pool.submit.changes import SubmitStage
from condorlint.pool.submit.typical import typical_job
from condorlint.source.holes import has_hole, hole_labels
from tests.loading import config_of
from tests.pool.submit.submitting import transform


def test_a_clause_is_traced_to_its_knob_and_macro():
    job = typical_job(
        config_of("GRACE = CurrentTime - QDate > 30\nAPPEND_REQUIREMENTS = Routed || $(GRACE)\n")
    )
    site, *generated = job.origins["requirements"]
    start = site.text.index("QDate")
    assert (site.name, site.span.line) == ("APPEND_REQUIREMENTS", 2)
    assert (site.value.span(start, start + 5).text, site.value.span(start, start + 5).line) == ("QDate", 1)
    assert {part.name for part in generated} == {""}
    assert not has_hole(job.ad.text("Requirements"))


def test_a_transform_that_extends_an_attribute_keeps_its_earlier_parts():
    text = "APPEND_REQUIREMENTS = A\n" + transform(
        "SET Requirements $(MY.Requirements) && QDate > 1", "SET Rank B"
    )
    job = typical_job(config_of(text))
    names = [part.name for part in job.origins["requirements"] if part.name]
    assert names == ["APPEND_REQUIREMENTS", "JOB_TRANSFORM_T"]
    assert job.ad.text("Requirements").endswith("&& QDate > 1")
    assert [(part.text, part.value.span().line) for part in job.origins["rank"]] == [("B", 5)]


def test_transforms_come_from_the_schedds_configuration():
    job = typical_job(config_of(transform("SET A 1")), config_of(transform("SET B 2")))
    assert (job.ad.text("A"), job.ad.text("B")) == (None, "2")


def test_a_fault_is_data():
    job = typical_job(config_of("\nAPPEND_REQUIREMENTS = a >\n", purpose=Purpose.CHECK))
    assert (job.refusal.stage, job.refusal.span.line) == (SubmitStage.REQUIREMENTS, 2)


def test_what_a_fragment_lacks_is_unknown_and_refuses_nothing():
    knobs = ("APPEND_REQUIREMENTS", "APPEND_RANK", "JOB_DEFAULT_REQUESTMEMORY", "JOB_DEFAULT_LEASE_DURATION")
    knobs += ("DEFAULT_UNIVERSE", "JOB_DEFAULT_NOTIFICATION", "SUBMIT_ATTRS", "JOB_TRANSFORM_NAMES")
    text = "".join(f"{knob} = a $(ELSEWHERE) b\n" for knob in knobs)
    job = typical_job(config_of(text, purpose=Purpose.CHECK, is_root=False))
    assert job.refusal is None
    assert hole_labels(job.ad.text("Requirements")) == ["$(ELSEWHERE)"]

"""What could hide a change from `diff`, and what `--jobs` leaves out."""

import pytest

from tests.comparing import diff_of, routes, run_diff
from tests.loading import write_files
from tests.repositories import new_repository
from tests.running import run

JOBS = ["RequestMemory = 100", "RequestMemory = 9000"]
PREEMPT = "PREEMPT = TARGET.RequestMemory > $(LIMIT)\n"


def test_a_changed_variable_of_an_unfilled_template_is_not_called_no_difference(tmp_path):
    settings = '[site.wn]\nconfig = ["wn.conf.j2"]\n'
    files = {
        ".condorlint.toml": settings,
        "wn.conf.j2": "MAX_JOBS_RUNNING = {{ most }}\n",
        "all.yml": "most: 1\n",
    }
    new_repository(tmp_path, files)
    write_files(tmp_path, {"all.yml": "most: 2\n"})
    result = run("diff", "--since", "HEAD", "--format", "json", cwd=tmp_path)
    assert (result.status, result.json["differs"], result.json["depends_on"]) == (0, False, ["{{ most }}"])
    for format in ("rich", "markdown"):
        text = run("diff", "--since", "HEAD", "--format", format, cwd=tmp_path, columns=200).out
        first = text.split("\n")[0]
        assert "Uncertain" in first and "{{ most }} (wn.conf.j2:1)" in first and "--vars" in first
        assert "No differences" not in text


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        ("include : /etc/condor/more\n", "the unread `/etc/condor/more`"),
        ("CERTIFICATE_MAPFILE = /etc/condor/map\n", "the unread `/etc/condor/map`"),
        ("JOB_TRANSFORM_T @=e\ninclude : /etc/condor/t\n@e\n", "the unread `/etc/condor/t`"),
    ],
)
def test_an_unread_file_can_hide_a_change(text, doubt):
    args = (text, text, "--htcondor-version", "25.7")
    assert diff_of(*args)["depends_on"] == [doubt]
    assert diff_of(*args, "--complete")["certain"]


def test_a_map_that_only_the_ce_package_names_is_not_the_sites():
    files = {"config.d/a.conf": routes(All="true")}
    assert diff_of(files, files, "--ce")["certain"]


def test_a_plain_comparison_is_certain():
    old, new = "A = $(FULL_HOSTNAME)\nB = 1\n", "A = $(FULL_HOSTNAME)\nB = 2\n"
    assert diff_of(old, new)["certain"]
    assert run_diff(old, old).out.endswith("\nNo differences.\n")
    assert diff_of({"config.d/a.conf": old}, {"config.d/a.conf": new + routes(All="true")})["certain"]


@pytest.mark.parametrize(
    ("old", "new", "doubts"),
    [
        ("A = $(X)\nB = 1", "A = $(X)\nB = 2", []),
        ("A = $(X)", "A = $(Y)", ["the undefined Y", "the undefined X"]),
        ("if defined X\nA = 1\nendif", "if defined X\nA = 2\nendif", ["the undefined X"]),
    ],
)
def test_an_undefined_name_counts_where_the_edit_touches_it(old, new, doubts):
    assert diff_of({"config.d/a.conf": old + "\n"}, {"config.d/a.conf": new + "\n"})["depends_on"] == doubts


def test_jobs_name_the_changed_knobs_that_they_were_not_put_through():
    old, new = (f"LIMIT = {limit}\n{PREEMPT}{routes(All='true')}" for limit in (99999, 5000))
    report = diff_of(old, new, jobs=JOBS)
    assert (report["certain"], report["depends_on"]) == (False, ["the change to PREEMPT"])
    assert [each["name"] for each in report["jobs_not_compared_for"]] == ["PREEMPT"]
    assert "routing" in report["jobs_compared_for"]
    text = run_diff(old, new, jobs=JOBS, columns=200).out
    assert text.startswith("Uncertain: this depends on the change to PREEMPT")
    assert (
        "compared: rounding, job transforms, submit requirements, routing, delivery and periodic policy"
        in text
    )
    assert "! what the change to PREEMPT does to the jobs" in text
    assert diff_of(old, new)["certain"]


@pytest.mark.parametrize("text", ["K_HOOK_TRANSLATE_JOB = /bin/{}", "STARTD_ATTRS = Tier\nTier = {}"])
def test_a_knob_with_a_name_of_the_sites_choice_is_left_out_too(text):
    assert not diff_of(text.format(1), text.format(2), jobs=JOBS)["certain"]


def test_jobs_are_certain_when_every_change_is_modelled():
    old, new = (f"Q = {queue}\n" + routes(All="true\nSET Queue $(Q)") for queue in (1, 2))
    report = diff_of(old, new, jobs=JOBS)
    assert (report["certain"], [job["certain"] for job in report["jobs"]]) == (True, [True, True])


def test_an_unknown_function_can_hide_a_changed_job():
    old, new = (routes(Near=f"near(x) > {least}") + "CLASSAD_USER_LIBS = a.so\n" for least in (1, 2))
    report = diff_of(old, new, jobs=JOBS)
    assert (report["jobs"], report["depends_on"]) == ([], ["near()"])
    assert diff_of(old, old, jobs=JOBS)["certain"]


def test_markdown_keeps_a_doubt_as_text():
    text = "START = {{ x | f('`<b>@all') }}\n"
    first = run_diff(
        {"config.d/a.conf.j2": text}, {"config.d/a.conf.j2": text}, "--format", "markdown"
    ).out.split("\n")[0]
    assert "``{{ x | f('`<b>@all') }} (new/config.d/a.conf.j2:1)``" in first


def test_filled_tags_hide_nothing(tmp_path):
    settings = '[site.wn]\nconfig = ["wn.conf.j2"]\nvars = ["all.yml"]\n'
    files = {"wn.conf.j2": "MAX_JOBS_RUNNING = {{ most }}\n", "all.yml": "most: 1\n"}
    new_repository(tmp_path, {".condorlint.toml": settings, **files})
    write_files(tmp_path, {"all.yml": "most: 2\n"})
    report = run("diff", "--since", "HEAD", "--format", "json", cwd=tmp_path).json
    assert (report["differs"], report["certain"]) == (True, True)

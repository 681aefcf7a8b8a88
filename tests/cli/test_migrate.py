"""`condorlint migrate`: what it writes, what it refuses, and what it reports."""

import pytest

from tests.migrate.migrating import NAME, Migrated, entries, entry
from tests.running import findings_in, run

# The CE's transforms delete PeriodicRemove before any route can copy it.
DIFFERING = entries('name = "A"; TargetUniverse = 5; copy_PeriodicRemove = "Kept"')


def migrate(folder, *args):
    return run("migrate", "-c", NAME, *args, cwd=folder)


@pytest.mark.parametrize("form", ["rich", "concise"])
def test_it_prints_a_patch_and_changes_nothing(tmp_path, form):
    (tmp_path / NAME).write_text(entry("set_B = 1"))
    result = migrate(tmp_path, "--format", form)
    assert result.status == 0
    assert "\n+  SET B 1\n" in result.out
    assert "Would rewrite 1 route in 1 file" in result.out
    assert (tmp_path / NAME).read_text() == entry("set_B = 1")


def test_write_keeps_the_form_of_the_file_and_a_second_run_changes_nothing(tmp_path):
    (tmp_path / NAME).write_bytes(("# é\n" + entry("set_B = 1")).replace("\n", "\r\n").encode())
    assert migrate(tmp_path, "--write").status == 0
    written = (tmp_path / NAME).read_bytes()
    assert written.startswith("# é\r\nJOB_ROUTER_ROUTE_A @=end\r\n".encode())
    assert written.count(b"\n") == written.count(b"\r\n")
    assert migrate(tmp_path, "--write") == (0, "Nothing to migrate.\n", "")
    assert (tmp_path / NAME).read_bytes() == written


def test_write_refuses_when_a_difference_remains(tmp_path):
    (tmp_path / NAME).write_text(DIFFERING)
    result = migrate(tmp_path, "--ce", "--write")
    assert result.status == 1
    assert "route A, Kept: 7 -> undefined" in result.out
    assert "no file was changed" in result.err
    assert (tmp_path / NAME).read_text() == DIFFERING


def test_a_given_job_is_named_in_a_difference():
    jobs = {
        "jobs": 'ClusterId = 12\nProcId = 3\nOwner = "a"\n'
        "JobUniverse = 5\nJobStatus = 2\nPeriodicRemove = true\n"
    }
    [found] = Migrated(DIFFERING, "--ce", "--jobs", "jobs", others=jobs).report["differences"]
    assert (found["subject"], found["old"], found["example"]) == ("Kept", "true", "12.3")


def test_a_route_behind_another_is_compared_too():
    text = entries('name = "B"; TargetUniverse = 5') + DIFFERING.replace(
        "jre\n[", "jre\n$(JOB_ROUTER_ENTRIES) ["
    )
    result = Migrated(text + "JOB_ROUTER_ROUTE_NAMES = B A\n", "--ce")
    assert [each["route"] for each in result.report["differences"]] == ["A"]


def test_what_the_new_version_makes_of_an_untouched_route_is_a_difference():
    untouched = "JOB_ROUTER_ROUTE_N @=end\nUNIVERSE vanilla\nREQUIREMENTS K\nEVALSET M B ?: 1 * 2\n@end\n"
    result = Migrated(entry("") + untouched + "JOB_ROUTER_ROUTE_NAMES = N A\n")
    assert [(each["route"], each["subject"]) for each in result.report["differences"]] == [("N", "M")]


def test_the_site_of_the_settings_is_read_as_the_old_version(tmp_path):
    (tmp_path / NAME).write_text(entry(""))
    (tmp_path / ".condorlint.toml").write_text(f'htcondor-version = "25.0"\n[site.ap]\nconfig = ["{NAME}"]\n')
    report = run("migrate", "--format", "json", cwd=tmp_path).json
    assert (report["htcondor_version"][:5], report["routes"], report["differences"]) == ("23.0.", ["A"], [])


def test_it_does_not_migrate_backwards():
    assert "older than" in Migrated(entry(""), "--to-version", "10.0").report["error"]


@pytest.mark.parametrize(
    "text", [entry(""), "JOB_ROUTER_ROUTE_NAMES = A\nJOB_ROUTER_ROUTE_A = [ Requirements = true ]\n"]
)
def test_check_points_to_it(text):
    assert any("condorlint migrate" in each["help"] for each in findings_in(text))


def test_an_attribute_named_route_is_not_taken_for_the_route(tmp_path):
    (tmp_path / NAME).write_text(DIFFERING.replace('"Kept"', '"route"'))
    assert "route A, route: 7 -> undefined" in migrate(tmp_path, "--ce").out

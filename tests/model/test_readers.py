from tests.loading import write_files
from tests.running import findings_in, run


def test_a_value_is_checked_with_what_its_own_daemon_includes(tmp_path):
    root = "include ifexist : $(SUBSYSTEM).conf\nSTART = Memory > $(LEAST)\n"
    write_files(tmp_path, {"condor_config": root, "STARTD.conf": "LEAST = 100\n"})
    assert run("check", "condor_config", "--format", "json", cwd=tmp_path).json["findings"] == []


def test_a_value_that_tells_daemons_apart_is_checked_as_its_own_daemon_reads_it():
    text = "LIMIT_true = 100\nSTART = Memory > $(LIMIT_$(IsStartd))\n"
    assert findings_in(text) == []
    assert [each["line"] for each in findings_in(text.replace("100", "> 100"))] == [1]

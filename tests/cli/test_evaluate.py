from tests.loading import write_files
from tests.running import run


def test_eval_answers_each_expression_in_order(tmp_path):
    write_files(tmp_path, {"slot": "Memory = 4096\n", "job": "[ RequestMemory = 1024 ]"})
    result = run(
        "eval",
        "--my",
        "slot",
        "--target",
        "job",
        "--format",
        "json",
        "Memory / RequestMemory",
        "1 +",
        "Nope",
        cwd=tmp_path,
    )
    assert result.status == 1
    assert [each.get("value") for each in result.json["results"]] == ["4", None, "undefined"]
    assert "expected" in result.json["results"][1]["error"]


def test_eval_expands_macros_only_with_a_configuration(tmp_path):
    write_files(tmp_path, {"config.d/10-a": "IDLE = 15 * $(MINUTE)\n"})
    assert "only with --config" in run("eval", "$(IDLE)", cwd=tmp_path).out
    assert run("eval", "$(IDLE)", "-c", "config.d", "--format", "concise", cwd=tmp_path).out == "900\n"
    assert (
        "depends on $(DETECTED_CPUS)"
        in run("eval", "$(DETECTED_CPUS) > 1", "-c", "config.d", cwd=tmp_path).out
    )


def test_eval_follows_the_version_and_the_clock():
    assert run("eval", "3 ?: 4 + 10").out == "13\n"
    assert run("eval", "3 ?: 4 + 10", "--htcondor-version", "23.0").out == "3\n"
    assert run("eval", "time()", "--now", "1234").out == "1234\n"

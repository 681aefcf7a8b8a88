import pytest

from condorlint.classad.ad import Ad
from condorlint.classad.evaluator import Evaluator
from condorlint.source.errors import LimitError
from condorlint.source.holes import has_hole
from condorlint.transform.editing import AdEditor, EditStage
from condorlint.transform.problems import Consequence, TransformFault
from condorlint.transform.running import Interpreter
from tests.loading import config_in, config_of, write_files
from tests.transform.transforms import parsed, run_of


def site_with(folder, **files):
    write_files(folder, {"condor_config": "", **files})
    return config_in(folder)


def test_a_syntax_error_is_shown_in_the_macro_that_has_it():
    (problem,) = run_of("SET A 1 + $(K)", config_of("K = 2 ) 3\n")).skipped
    assert (problem.outcome, problem.span.path, problem.span.text) == (
        Consequence.LINE_SKIPPED,
        "condor_config",
        ")",
    )


def test_presets_replace_built_in_variables():
    assert run_of("SET A $(IsClusterAd)", presets={"IsClusterAd": "1"}).editor.ad.text("A") == "1"


def test_older_versions_skip_a_command_that_lacks_an_argument():
    run = run_of("SET A=1", config_of("", "23.0.3"))
    assert (run.failure, [problem.cause for problem in run.skipped]) == (
        None,
        [TransformFault.MISSING_ARGUMENT],
    )


def test_appending_to_a_variable():
    run = run_of('x += a\nx += b\nSET A "$(x)"', config_of("", "25.11"))
    assert run.editor.ad.text("A") == '"a b"'


def test_an_unknown_condition_makes_unknown_what_its_arms_change():
    run = run_of("if $ENV(X)\nx = 1\nDELETE B\nelse\nSET C 1\nendif\nSET A $(x)\nSET D 1", B="2")
    assert [has_hole(run.editor.ad.text(name)) for name in "ABCD"] == [True, True, True, False]
    assert (run.certainty.depends_on, run.certainty.unknowns) == ([], ["`if $ENV(X)`"])


def test_a_rename_is_two_edits_and_a_repeated_value_overwrites_nothing():
    edits = run_of("RENAME A B\nSET B 1\nSET B 2\nDELETE Gone", A="1").editor.edits
    assert [(edit.attribute, edit.old, edit.new, edit.overwritten_by) for edit in edits] == [
        ("A", "1", None, None),
        ("B", None, "1", 3),
        ("B", "1", "1", 3),
        ("B", "1", "2", None),
    ]


def test_an_included_file_runs_in_place(tmp_path):
    run = run_of(
        "x = 2\ninclude : more\ninclude ifexist : gone", site_with(tmp_path, more="SET A \\\n $(x)\n")
    )
    assert (run.editor.ad.text("A"), run.failure) == ("2", None)


def test_an_endless_include_inside_deep_conditionals_fails_the_job(tmp_path):
    loop = "if true\n" * 60 + "include : loop\n" + "endif\n" * 60
    assert (
        run_of("include : loop", site_with(tmp_path, loop=loop)).failure.cause
        is TransformFault.INVALID_INCLUDE
    )


def test_a_line_whose_results_never_recur_stays_right():
    config = config_of("")
    interpreter = Interpreter(config, Evaluator(config.version))
    transform = parsed("EVALSET Next Id + 1", config.version)
    for number in [*range(1_200), *range(1_200)]:
        run = interpreter.start(AdEditor(Ad.of({"Id": str(number)})))
        run.apply(transform, EditStage("transform"))
        assert run.editor.ad.text("Next") == str(number + 1)


@pytest.mark.parametrize("name", ["gone", "loop"])
def test_a_missing_or_endless_include_fails_the_job(tmp_path, name):
    run = run_of(f"include : {name}", site_with(tmp_path, loop="include : loop\n"))
    assert run.failure.cause is TransformFault.INVALID_INCLUDE


def test_no_include_runs_a_program_or_leaves_the_tree(tmp_path):
    write_files(tmp_path, {"outside": "SET A 1\n"})
    mark = tmp_path / "mark"
    text = f"include : ../outside\ninclude command : touch {mark}\ninclude : touch {mark} |"
    run = run_of(text, site_with(tmp_path / "site"))
    assert (run.editor.edits, run.failure, len(run.certainty.doubts), mark.exists()) == ([], None, 3, False)


def test_a_cycle_of_variables_would_hang_htcondor():
    assert run_of("a = $(b)\nb = $(a)\nSET A $(a)").failure.outcome is Consequence.ABORTS


@pytest.mark.parametrize(
    "text",
    [
        f"x = {'a' * 1000}\n" + "x = $(x)$(x)\n" * 40,
        'SET A "$(MY.A)$(MY.A)"\n' * 40,
        "".join(f"COPY /.*/ n{number}\\0\n" for number in range(40)),
    ],
    ids=["variable", "value", "ad"],
)
def test_what_keeps_doubling_is_refused(text):
    with pytest.raises(LimitError, match=r"^transform:\d+: .* limit"):
        run_of(text, A='"a"')


@pytest.mark.parametrize("version", ["24.0.24", "24.12.24", "25.0.14", "25.14.1"])
def test_the_newest_releases_refuse_an_include_that_is_reached(version):
    config = config_of("", version)
    assert run_of("include ifexist : gone", config).failure.cause is TransformFault.INVALID_INCLUDE
    assert run_of("if false\ninclude : gone\nendif", config).failure is None


def test_a_macro_function_that_fails_no_longer_stops_the_daemon():
    text = 'SET A "c$INT(MY.Nope)d$CHOICE(5,x,y)e$INT(1,%q)$CHOICE(no,f,g)"'
    assert run_of(text, config_of("", "25.12")).failure.outcome is Consequence.ABORTS
    run = run_of(text, config_of("", "25.13"))
    assert (run.editor.ad.text("A"), run.failure) == ('"cde%qf"', None)

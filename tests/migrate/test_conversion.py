"""What an old ad's fields, macros and comments become."""

import pytest

from tests.migrate.migrating import VANILLA, Migrated, entries, entry, faithful


@pytest.mark.parametrize(
    ("fields", "line"),
    [
        ("set_A = B ?: C * 2", "SET A B ?: (C * 2)"),
        ("eval_set_A = B + 1 ?: C ?: -D", "EVALSET A (B + 1) ?: C ?: (-D)"),
        ("eval_set_A = 4", "SET A 4"),
        (r'set_A = "C:\\tmp"', r'SET A "C:\tmp"'),
        ("set_A = B /* why */ + 1", "SET A B + 1"),
        ("Base = 2 + 2; eval_set_A = Base * TARGET.B", "EVALSET A (2 + 2) * B"),
        ("Base = B + 2; eval_set_A = Base * 3", "EVALSET A B + 2 * 3"),  # HTCondor added no parentheses.
        ('copy_A = "B"', "COPY A B"),
        ("delete_A = false", "DELETE A"),
        ("EditJobInPlace = TARGET.B > 1", "EditJobInPlace = B > 1"),
        ('SendIDTokens = "one, two"', "SendIDTokens = one, two"),
    ],
)
def test_a_field_becomes_its_statement(fields, line):
    assert line in Migrated(entry(fields)).lines


def test_edits_keep_the_order_in_which_they_ran():
    lines = faithful(entry('eval_set_Z = Y; eval_set_Y = X; set_X = 1; delete_W = 1; copy_W = "V"')).lines
    assert lines[3:8] == ["COPY W V", "DELETE W", "SET X 1", "EVALSET Y X", "EVALSET Z Y"]


def test_macros_stay_macros():
    fields = (
        'MaxJobs = $(N); set_A = B ?: $(SUM); set_H = "$(FULL_HOSTNAME)$(NONE)/$(LACKING)"; set_E = $(ELVIS)'
    )
    lines = faithful("N = 5\nSUM = 1 + $(N)\nNONE =\nELVIS = B ?: $(N) * 2\n" + entry(fields)).lines
    assert "MaxJobs = $(N)" in lines
    assert "SET A B ?: ($(SUM))" in lines
    assert 'SET H "$(FULL_HOSTNAME)$(NONE)/$(LACKING)"' in lines
    assert "SET E B ?: ($(N) * 2)" in lines  # The outer macro would change its meaning.


def test_a_macro_in_requirements_is_written_out_and_listed():
    result = faithful("N = 5\n" + entries('name = "A"; TargetUniverse = 5; Requirements = TARGET.B > $(N)'))
    assert "REQUIREMENTS B > 5" in result.lines
    assert "$(N)" in result.notes("written out")[0]


def test_an_unknown_macro_in_requirements_stops_the_migration():
    text = entries('name = "A"; TargetUniverse = 5; Requirements = TARGET.B > $(N)')
    result = Migrated(text)
    assert (result.status, result.text) == (1, None)
    assert "-D" in result.notes("not migrated")[0]
    assert "REQUIREMENTS B > 3" in faithful(text, "-D", "N=3").lines


def test_comments_stay_with_their_fields():
    text = f"""JOB_ROUTER_ENTRIES @=jre
# the route
[ name = "A"; {VANILLA};
  /* last
     of all */
  eval_set_Z = Y;
  set_Y = "// none"; // first
  # the end
]
# no route
@jre
"""
    lines = [
        line for line in faithful(text).lines if line.startswith(("#", "SET", "EVAL", "JOB_ROUTER_ROUTE_A"))
    ]
    assert lines == [
        "# no route", "# the route", "JOB_ROUTER_ROUTE_A @=end", "# first", 'SET Y "// none"', "# last",
        "# of all", "EVALSET Z Y", "# the end",
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ('AcctGroup = "x"', "nothing read it"),
        ("copy_A = B", "must be a string"),
        ("set_A = 1; eval_set_A = B", "eval_set_A ran after it"),
        ("eval_set_A = TARGET.B", "TARGET is undefined"),
        (r'eval_set_A = regexp("\\d", B)', "backslashes are lost"),
    ],
)
def test_what_never_worked_is_listed(fields, words):
    [note] = faithful(entry(fields)).notes("never worked")
    assert words in note


def test_a_long_statement_is_broken_between_its_terms():
    terms = [f'(Attribute{n} == "a, b" && Other{n})' for n in range(8)]
    lines = faithful(entry("set_A = " + " || ".join(terms))).lines
    assert max(map(len, lines)) <= 100
    assert all(line.endswith("|| \\") for line in lines if line.endswith("\\"))


def test_a_templates_tags_stay():
    text = entries('name = "A"; GridResource = "batch {{ system }}"; Requirements = TARGET.B > {{ least }}')
    for args in ((), ("--vars", "vars.yml")):
        result = faithful(text, *args, name="site.conf.j2", others={"vars.yml": "system: slurm\nleast: 2\n"})
        assert result.lines[1:3] == ['GridResource = "batch {{ system }}"', "REQUIREMENTS B > {{ least }}"]


def test_a_bracketed_job_transform_is_rewritten_and_compared():
    result = faithful(
        "JOB_TRANSFORM_NAMES = T\nJOB_TRANSFORM_T = [ Requirements = B > 2; eval_set_A = C ?: B * 2]\n"
    )
    assert result.lines[2:6] == [
        "JOB_TRANSFORM_T @=end",
        "REQUIREMENTS B > 2",
        "EVALSET A C ?: (B * 2)",
        "@end",
    ]
    assert result.report["compared"]["job_transforms"] == ["T"]

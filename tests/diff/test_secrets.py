"""The reports that get posted show no secret."""

import pytest

from condorlint.diff.secrets import is_named_like_a_secret
from tests.comparing import diff_of, routes, run_diff, values_in

OLD, NEW = "Zq1xWv2uTs3rQp4o", "Zq9kJh8gFd7sAb6n"
LONG = "Zq" + "Xv7" * 200


def shown(old, new, **options):
    forms = [["--format", form, *more] for form in ("rich", "markdown") for more in ([], ["-v"])]
    return [run_diff(old, new, *args, columns=200, **options).out for args in forms]


@pytest.mark.parametrize(
    "name",
    ["DB_PASSWORD", "STARTD.ApiToken", "AWS_SECRET_ACCESS_KEY", "SLOT1_S3_KEY", "LDAP_PASS", "MY_APIKEY"],
)
def test_a_secret_is_masked_but_json_is_whole(name):
    old, new = (f"{name} = {value}\n" for value in (OLD, NEW))
    for text in shown(old, new):
        assert f"{name} = (masked) -> (masked)" in text
        assert "Zq" not in text
    assert values_in(diff_of(old, new)) == {name: (OLD, NEW)}


@pytest.mark.parametrize(
    "name",
    [
        "SEC_PASSWORD_FILE",
        "SEC_TOKEN_MAX_AGE",
        "MY_TOKEN_DIR",
        "JOB_ROUTER_ROUTE_Token",
        "KEYBOARD_WAIT",
        "BYPASS",
    ],
)
def test_look_alikes_are_not(name):
    assert not is_named_like_a_secret(name)


@pytest.mark.parametrize(
    "use",
    [
        "STARTD_CRON_DB_ARGS = -n {} --password=$(DB_PASSWORD)\n",
        "ALLOW_READ = a.example.org b.example.org c{}.example.org $(DB_PASSWORD) d.example.org\n",
        "MAX_JOBS_RUNNING = {} $(DB_PASSWORD)\n",
        routes(R='true\nSET Login "{} $(DB_PASSWORD)"'),
    ],
)
@pytest.mark.parametrize(
    "values",
    [(OLD, NEW), (OLD, OLD), (LONG + "Xv1" + LONG, LONG + "Xv2" + LONG), ("Zq1 Xv one", "Zq2 Xv two")],
)
def test_a_secret_is_masked_where_it_is_pasted(use, values):
    old, new = (f"DB_PASSWORD = {value}\n{use.format(number)}" for number, value in enumerate(values))
    for text in shown(old, new, jobs=['Owner = "a"\n']):
        assert "(masked)" in text
        assert "Zq" not in text
        assert "Xv" not in text


def test_a_new_secret_of_several_lines_is_masked_and_a_short_one_spoils_nothing():
    new = f"SIGNING_KEY @=end\n{OLD}\n{NEW}\n@end\nUSE_TOKEN = 1\nNUM_CPUS = 1\n"
    for text in shown("NUM_CPUS = 2\n", new):
        assert all(each in text for each in ("SIGNING_KEY = (masked)", "USE_TOKEN = (masked)", "2 -> 1"))
        assert "Zq" not in text

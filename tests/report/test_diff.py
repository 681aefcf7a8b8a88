import re

import pytest
from markdown_it import MarkdownIt

from tests.comparing import routes, run_diff
from tests.loading import write_files
from tests.running import run

AWKWARD = [
    "a | b | c",
    "``` ```` ~~~",
    "]]> </details> <script>x</script> <!--",
    "@someone #12 [link](https://example.org) **bold**",
    "[bold red]markup[/]",
    "\x1b[31mred\x1b]0;title\x07 \u202e \x85 \u2028",
    "one\rtwo",
    "::error::forged ##[error]forged",
    "not utf-8 \udcff",
]
_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u202e]")


def config_with(text):
    block = f"B @=end\n{text}\n```\n\n{text}\n@end\n"
    return f"A = {text}\n{block}" + routes(R=f'true\nSET Note "{text}"')


def outline(markdown):
    """All of a document but the content of its code, as GitHub's dialect parses it."""
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(markdown)
    flat = [each for token in tokens for each in (token.children or [token])]
    prose = (each for each in flat if each.type != "text" or each.content)
    return [(each.type, "" if each.type in ("fence", "code_inline") else each.content) for each in prose]


@pytest.mark.parametrize("text", AWKWARD)
def test_markdown_keeps_text_as_text(text):
    def report(value):
        return run_diff(config_with("old"), config_with(value), "--format", "markdown", jobs=["X = 1"]).out

    markdown = report(text)
    types = {kind for kind, _ in outline(markdown)}
    assert types == {kind for kind, _ in outline(report("plain"))}
    assert all(text[:5] not in content for _, content in outline(markdown))
    assert "<script" not in MarkdownIt("commonmark").render(markdown)
    assert not _CONTROL.search(markdown)
    assert not re.search(r"^\s*::|##\[", markdown, re.MULTILINE)


@pytest.mark.parametrize("name", ["a`b", "`", "<b>@x|", "a\n# b", " *a* "])
def test_markdown_keeps_a_path_as_text(tmp_path, name):
    write_files(tmp_path, {"old": "A = 1\n", "new": "A = 2\n", name: "A = 2\n"})
    usual, odd = (
        run("diff", "old", each, "--format", "markdown", cwd=tmp_path).out for each in ("new", name)
    )
    assert outline(odd) == outline(usual)
    spans = [each.content for token in MarkdownIt().parse(odd) for each in token.children or ()]
    assert name.replace("\n", "\\n") in spans


def test_markdown_folds_defaults_and_still_renders_them():
    markdown = run_diff("A = 1\n", "A = 1\n", "--to-version", "25.7", "--format", "markdown").out
    assert re.search(
        r"<details>.*<pre><code.*CONDOR_VERSION.*</details>", MarkdownIt().render(markdown), re.DOTALL
    )


def test_markdown_fits_in_a_comment():
    def config(letter):
        return "".join(f"K{number} @=end\n" + f"{letter * 300}\n" * 10 + "@end\n" for number in range(50))

    markdown = run_diff(config("a") + "NUM_CPUS = 1\n", config("b"), "--format", "markdown").out
    assert len(markdown) < 65_536
    assert "more lines; -v shows all" in markdown
    assert "NUM_CPUS needs a restart" in markdown


@pytest.mark.parametrize("text", AWKWARD)
def test_terminal_and_json_keep_text_as_text(text):
    sides = config_with("old"), config_with(text)
    assert not _CONTROL.search(run_diff(*sides, jobs=["X = 1"]).out)
    knobs = run_diff(*sides, "--format", "json", jobs=["X = 1"]).json["knobs"]
    assert knobs[0]["new"] == text.replace("\udcff", "\ufffd")


def test_terminal_shows_markup_as_written():
    assert "[bold]x[/]" in run_diff("A = 1\n", "A = [bold]x[/]\n").out


def test_long_value_shows_the_part_that_differs():
    terms = [f'Owner == "user{number}"' for number in range(200)]
    old = f"START = {' || '.join(terms)}\n"
    new = old.replace('"user100"', '"someone"')
    brief, whole = run_diff(old, new, columns=120).out, run_diff(old, new, "-v").out
    assert "someone" in brief
    assert ("user199" in brief, "user199" in whole) == (False, True)


def test_list_shows_the_items_that_differ():
    hosts = ", ".join(f"node{number}.example.org" for number in range(20))
    out = run_diff(f"FLOCK_TO = {hosts}, gone\n", f"FLOCK_TO = new, {hosts}\n").out
    assert "      - gone\n      + new\n      # 20 unchanged items\n" in out

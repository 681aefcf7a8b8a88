"""The docs say what the product does.

In a `console` block, each `$` line is run from the top of the checkout, and the lines after it are
its standard output at 80 columns. A line `...` stands for any lines.
"""

import re
import shlex

import pytest

from scripts.generate_docs import TOP, rules_page
from tests.repositories import git
from tests.running import run

FIRST_RELEASE = "443ca35"
PAGES = [TOP / "README.md", *sorted((TOP / "docs").glob("*.md"))]
BLOCKS = [
    pytest.param(block, id=f"{page.name}-{number}")
    for page in PAGES
    for number, block in enumerate(
        re.findall(r"^```console\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)
    )
]


def output_of(command, folder):
    """A command is `condorlint ...`, perhaps after `echo ... |`."""
    words = shlex.split(command)
    stdin = ""
    if words[0] == "echo":
        stdin, words = " ".join(words[1 : words.index("|")]) + "\n", words[words.index("|") + 1 :]
    assert words[0] == "condorlint"
    return run(*words[1:], cwd=folder, stdin=stdin).out


@pytest.mark.parametrize("block", BLOCKS)
def test_commands_print_what_the_docs_show(block):
    folder = TOP
    for step in re.split(r"^\$ ", block, flags=re.M)[1:]:
        command, *shown = step.rstrip("\n").split("\n")
        if command.startswith("cd "):
            folder = folder / command[3:]
            continue
        printed = "".join(
            line.rstrip() + "\n" for line in output_of(command, folder).rstrip("\n").split("\n")
        )
        pattern = "".join(
            r"(?:.*\n)*?" if line == "..." else re.escape(line.rstrip()) + "\n" for line in shown
        )
        assert re.fullmatch(pattern, printed), printed


def test_the_rules_page_is_current():
    assert (TOP / "docs/rules.md").read_text("utf-8") == rules_page(), "run python -m scripts.generate_docs"


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.S)
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#([^)]+)", prose):
        assert anchor in anchors_of(page.parent / (target or page.name)), f"{target}#{anchor}"


def test_the_readme_lists_every_page():
    readme = (TOP / "README.md").read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_the_ci_examples_pin_one_commit_that_has_the_hooks():
    page = (TOP / "docs/ci.md").read_text("utf-8")
    pins = re.findall(r"(?:rev: |CONDORLINT_GIT_URL@)(\S+)", page)
    assert len(pins) == 3
    (pin,) = set(pins)
    assert re.fullmatch("[0-9a-f]{40}", pin)
    if git(TOP, "cat-file", "-e", FIRST_RELEASE, check=False).returncode:
        pytest.skip("this copy lacks the project's history")
    assert git(TOP, "merge-base", "--is-ancestor", pin, "HEAD", check=False).returncode == 0
    hooks = git(TOP, "show", f"{pin}:.pre-commit-hooks.yaml").stdout
    assert re.findall(r"- id: (\S+)", page) == re.findall(r"- id: (\S+)", hooks)

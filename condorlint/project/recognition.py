"""Telling HTCondor configuration from look-alikes, by a file's name and its content."""

from __future__ import annotations

import os
import re
from enum import IntEnum
from typing import NamedTuple

from condorlint.catalog.file_names import ROOT_NAME
from condorlint.catalog.knob_kinds import POLICY_WORDS, is_distinctive_knob
from condorlint.catalog.templates import templates
from condorlint.catalog.version import DEFAULT_VERSION
from condorlint.config.diagnosis import is_valid_name
from condorlint.config.documents import Document, DocumentKind
from condorlint.config.embedding.hosts import language_by_content
from condorlint.config.local_sources import default_exclusion
from condorlint.config.statements import Statement, StatementKind, block_end
from condorlint.config.templating.languages import deployed_name
from condorlint.project.look_alikes import (
    has_shell_commands,
    is_foreign,
    is_in_shell_style,
    is_named_for_a_shell,
    is_submit_command,
)
from condorlint.source.disk import Disk
from condorlint.source.holes import has_hole

_OTHER_LANGUAGES = re.compile(
    r".*\.(ads?|bash|bat|cc?|cmake|cpp|css|[ct]sv|dag|diff|go|[tx]?gz|h|hpp|html|ini|ipynb|jar|java|jpg|[jt]s"
    r"|jsonl?|lock|log|man|md|mk|o|out|patch|pdf|pem|pl|pm|png|pp|ps1|pyc?|rb|rpm|rst?|service|sh|sls|so|spec"
    r"|sql|svg|tar|tex|tf|toml|whl|xml|xz|ya?ml|zip)"
)
_OTHER_NAMES = re.compile(r"(readme|license|notice|changelog|makefile|dockerfile|containerfile)\b")
_CONFIG_FOLDER = re.compile(r".*config\.d|(ht)?condor.*\.d")
_COMMENTED_OUT = re.compile(r"^#\s*[A-Z]+_\w+ = ", re.MULTILINE)
_AD_TYPE = re.compile(r'^MyType = "', re.MULTILINE)
_FIRST_WORD = re.compile(r"[\n}>][ \t]*([@\w.]+)")  # of a line, or after a template's tag
_KNOBS_FOR_EACH_BAD_LINE = 5


class NameHint(IntEnum):
    """How strongly a file's path suggests that it is HTCondor configuration."""

    AGAINST = 0
    NONE = 1
    WEAK = 2
    STRONG = 3
    DROP_IN = 4  # HTCondor reads its folder, so it counts unless it is clearly in another format


def is_config_folder(disk: Disk, folder: str) -> bool:
    """Return whether the folder is named like a LOCAL_CONFIG_DIR, as `config.d` is."""
    return is_config_folder_name(os.path.basename(disk.absolute(folder)))


def is_config_folder_name(name: str) -> bool:
    return _CONFIG_FOLDER.fullmatch(name.lower()) is not None


def is_numbered(path: str) -> bool:
    return os.path.basename(path)[:2].isdigit()


def hint_of(disk: Disk, path: str) -> NameHint:
    folder, name = os.path.split(disk.absolute(path))
    if default_exclusion(DEFAULT_VERSION)(name):
        return NameHint.AGAINST
    name = deployed_name(name).lower()
    extension = name.rpartition(".")[2] if "." in name else ""
    if _is_another_language(name):
        return NameHint.AGAINST
    if ROOT_NAME in name or is_config_folder_name(os.path.basename(folder)):
        return NameHint.STRONG
    if folder.endswith(".d"):
        return NameHint.NONE  # another program's drop-in folder, or map files
    if is_numbered(name) or (
        extension in ("conf", "config", "local") and "condor" in f"{folder}/{name}".lower()
    ):
        return NameHint.WEAK
    return NameHint.NONE


def _is_another_language(name: str) -> bool:
    return bool(_OTHER_LANGUAGES.fullmatch(name) or _OTHER_NAMES.match(name))


class _Tally(NamedTuple):
    readable: int
    unreadable: int
    known: int  # statements that name one of HTCondor's own knobs or templates
    macro_like: int  # assignments in the style of a site's own macros
    foreign: int  # lines typical of a map file, a submit file or an ad
    submit_like: int  # lines that a submit description may have, and configuration seldom has
    policy_words: int  # those of `known` that are plain words, such as START

    @property
    def is_empty(self) -> bool:
        return not self.readable and not self.unreadable


def may_name_a_knob(text: str) -> bool:
    """Return whether some line starts with `use` or with one of HTCondor's knobs, without parsing."""
    return any(_is_use(word) or is_distinctive_knob(word) for word in set(_FIRST_WORD.findall(f"\n{text}")))


def is_named_as_drop_in(disk: Disk, path: str) -> bool:
    return (is_numbered(path) or path.endswith((".conf", ".config"))) and hint_of(
        disk, path
    ) is not NameHint.NONE


def is_named_like_configuration(path: str) -> bool:
    """Return whether the name is one that configuration files have, for HTCondor or any other program."""
    return deployed_name(path).lower().endswith((".conf", ".config", ".local"))


def is_configuration(disk: Disk, document: Document, hint: NameHint) -> bool:
    """Return whether a file is HTCondor configuration. A weaker hint needs more evidence in the text."""
    text = document.file.judged_text
    if hint is NameHint.AGAINST or text.startswith("#!") or "\0" in text:
        return False
    if hint < NameHint.STRONG and language_by_content(text):
        return False
    tally = _tally(document)
    if tally.foreign * 2 > tally.known or _AD_TYPE.search(text):
        return False
    if hint is NameHint.DROP_IN:
        return True
    path = disk.absolute(document.file.judged_path)
    if _is_mostly_other_text(tally, disk, path):
        return False
    if hint is NameHint.STRONG:
        return _confirms_strong_hint(tally, path)
    if tally.submit_like > tally.known or _is_for_a_shell(document, tally, hint, path):
        return False
    if hint is NameHint.WEAK:
        return _confirms_weak_hint(tally, document)
    return _convinces_without_hint(tally)


def is_beyond_doubt(disk: Disk, document: Document) -> bool:
    """Return whether a file that passes for configuration can hardly be anything else."""
    hint, tally = hint_of(disk, document.file.judged_path), _tally(document)
    if hint is NameHint.STRONG:
        return tally.known > 0 or _mentions_condor(disk.relative(document.file.path), document)
    if hint is NameHint.WEAK:
        return tally.known > 0
    uses_a_template = any(_is_use(each.name.text) and _is_known(each) for each in document.statements)
    return uses_a_template or tally.known + _mentions_condor(disk.relative(document.file.path), document) >= 3


def sets_a_knob(document: Document) -> bool:
    return _tally(document).known > 0


def starts_with_prose(document: Document) -> bool:
    """Return whether the first line is no statement, nor an attempt at one."""
    first = document.statements[0]
    is_an_attempt = has_hole(first.name.text) or may_name_a_knob(first.name.text) or first.operator == "="
    return not (is_an_attempt or _is_readable(first))


def has_only_statements(document: Document) -> bool:
    return not _tally(document).unreadable


def _mentions_condor(path: str, document: Document) -> bool:
    return "condor" in f"{path}\n{document.file.text}".lower()


def _is_for_a_shell(document: Document, tally: _Tally, hint: NameHint, absolute_path: str) -> bool:
    """Return whether the file holds a service's defaults or a container's environment."""
    if not is_in_shell_style(document):
        return False
    if has_shell_commands(document) or is_named_for_a_shell(absolute_path):
        return True
    if any("$(" in each.value.text for each in document.statements if _is_known(each)):
        return False
    distinctive = tally.known - tally.policy_words
    if hint is NameHint.WEAK:
        return tally.policy_words > 0 and not distinctive and "condor" not in absolute_path.lower()
    return distinctive * 2 <= tally.readable - tally.policy_words


def may_be_rewritten(disk: Disk, document: Document, is_only_named: bool) -> bool:
    """Return whether a file is so surely HTCondor configuration that a fix may edit it.

    `check` reads whatever it is given. `is_only_named` says that no root and no settings load the file.
    """
    if document.kind in (DocumentKind.EMBEDDED, DocumentKind.MAP):
        return True  # It was taken on its own evidence.
    path = document.file.path
    if _is_another_language(deployed_name(path).lower()) or document.file.text.startswith(("#!", "---")):
        return False
    hint = hint_of(disk, path)
    if not is_only_named or hint >= NameHint.STRONG or is_configuration(disk, document, NameHint.WEAK):
        return True
    is_so_named = hint is NameHint.WEAK or is_named_like_configuration(path)
    if is_so_named and may_name_a_knob(document.file.text):
        return True
    tally = _tally(document)
    return tally.known > tally.foreign


def _is_mostly_other_text(tally: _Tally, disk: Disk, path: str) -> bool:
    """Return whether a file is rather notes, or a program, with some configuration in it.

    A mistake spoils a line or two. With more, only its name or its folder can vouch for a file.
    """
    if tally.unreadable < 2 or tally.unreadable * _KNOBS_FOR_EACH_BAD_LINE <= tally.known:
        return False
    name = deployed_name(path).lower()
    is_named_so = is_named_like_configuration(name) or is_numbered(name) or name.startswith(ROOT_NAME)
    # A template is made to be deployed, unless another extension says as what.
    is_named_so = is_named_so or ("." not in name and "." in os.path.basename(path))
    is_for_people = name.endswith((".txt", ".readme", ".notes"))
    return not is_config_folder(disk, os.path.dirname(path)) and (is_for_people or not is_named_so)


def _confirms_strong_hint(tally: _Tally, absolute_path: str) -> bool:
    if tally.is_empty or tally.known:
        return True
    return tally.readable >= tally.unreadable and (tally.macro_like > 0 or "condor" in absolute_path.lower())


def _confirms_weak_hint(tally: _Tally, document: Document) -> bool:
    if tally.is_empty:
        return _has_commented_out_settings(document)
    if tally.known:
        return tally.unreadable <= max(tally.readable, 2 * tally.known)
    return not tally.unreadable and tally.macro_like * 3 >= tally.readable


def _convinces_without_hint(tally: _Tally) -> bool:
    if tally.is_empty or not tally.known:
        return False
    return tally.known * 4 >= tally.readable and tally.unreadable * 3 <= max(tally.readable, tally.known * 3)


def _has_commented_out_settings(document: Document) -> bool:
    text = document.file.text
    return is_numbered(document.file.path) and bool("condor" in text.lower() or _COMMENTED_OUT.search(text))


def _tally(document: Document) -> _Tally:
    readable = unreadable = known = macro_like = foreign = submit_like = policy_words = 0
    statements = document.statements
    index = 0
    while index < len(statements):
        statement = statements[index]
        if statement.kind is StatementKind.BLOCK:
            index = block_end(statements, index) or len(statements)
        index += 1
        if has_hole(
            statement.name.text + (statement.value.text if statement.kind is StatementKind.IF else "")
        ):
            continue
        if is_foreign(statement):
            foreign += 1
        elif _is_readable(statement):
            readable += 1
            macro_like += _is_macro_like(statement)
        else:
            unreadable += 1
        if is_submit_command(statement):
            submit_like += 1
        elif _is_known(statement):
            known += 1
            policy_words += statement.name.text in POLICY_WORDS
    return _Tally(readable, unreadable, known, macro_like, foreign, submit_like, policy_words)


def _is_readable(statement: Statement) -> bool:
    if statement.kind is StatementKind.ASSIGNMENT:
        is_plain = statement.operator != ":" and statement.between.text in ("", "+")
        return is_plain and (is_valid_name(statement.name.text) or "$(" in statement.name.text)
    return statement.kind not in (StatementKind.NO_OPERATOR, StatementKind.HEADING)


def _is_macro_like(statement: Statement) -> bool:
    is_spaced = statement.line.text.text[len(statement.name) :][:1].isspace()
    return "$(" in statement.value.text or (is_spaced and statement.name.text[:1].isupper())


def _is_known(statement: Statement) -> bool:
    if _is_use(statement.name.text):
        category = (statement.between or statement.value).text.lower().split()
        return bool(category) and category[0] in templates(DEFAULT_VERSION)
    return statement.operator != ":" and is_distinctive_knob(statement.name.text)


def _is_use(word: str) -> bool:
    return word.lower().removeprefix("@") == "use"

"""How a file is named or saved, where that changes what HTCondor reads."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from condorlint.catalog.knob_kinds import knob_kind
from condorlint.config.documents import Document
from condorlint.config.state import LoadStep
from condorlint.config.statements import StatementKind
from condorlint.lint.findings import Confidence, Finding, Fix, Label, Severity
from condorlint.lint.registry import rule
from condorlint.model.causes import Cause
from condorlint.model.lines.characters import PastedCharacters, pasted_characters
from condorlint.model.lines.statements import checked_steps, documents
from condorlint.project.recognition import is_config_folder
from condorlint.project.site import Site
from condorlint.source.characters import name_character
from condorlint.source.edits import Edit
from condorlint.source.files import Span
from condorlint.source.traced import ASCII_SPACE

_BACKUP = re.compile(
    r"[._-](?:bak|bkp|backup|old|orig|original|save|saved|disabled?|off|unused|tmp|rej|swp|copy|rpmorig|dpkg-new"
    r"|dpkg-bak|ucf-\w+|puppet-bak)(?:[._-]?[0-9][0-9._-]*)?\Z|\.(?:conf|config)[._-][0-9._-]{6,}\Z",
    re.IGNORECASE,
)


@rule("backup-file-loaded", Severity.WARNING, over=documents, confidence=Confidence.MEDIUM)
def backup_file_loaded(document: Document, site: Site) -> Iterator[Finding]:
    """A backup or a disabled file lies in a `config.d` folder, and HTCondor reads it.

    Only a few endings are skipped, such as `~` and `.rpmsave`; `.bak`, `.orig` and `.disabled` are
    not. A backup sorts after its original, so its old values win.

    Bad:
        # config.d/50-site.conf.bak
        MAX_JOBS_RUNNING = 200

    Good:
        # config.d/50-site.conf~
        MAX_JOBS_RUNNING = 200
    """
    file = document.file
    if not (document.statements and _BACKUP.search(file.path)):
        return
    is_named = any(entry.file is file for entry in site.entries) or _is_named_by_a_line(site, file.path)
    if not is_named or (
        is_config_folder(site.disk, os.path.dirname(file.path)) and not _has_own_exclusion(site)
    ):
        yield Finding(
            f"{os.path.basename(file.path)} looks like a backup, but HTCondor reads it",
            Label(document.statements[0].span, "this takes effect"),
            effect="it is read after the file that it was copied from, and overrides it",
            help="move it out of the folder, or end its name with `~`",
        )


def _is_named_by_a_line(site: Site, path: str) -> bool:
    includes = (
        step.statement.value.text
        for step in site.config.steps
        if step.statement.kind is StatementKind.INCLUDE
    )
    return any(
        os.path.basename(path) in text for text in (site.config.value("LOCAL_CONFIG_FILE").text, *includes)
    )


def _has_own_exclusion(site: Site) -> bool:
    knob = "LOCAL_CONFIG_DIR_EXCLUDE_REGEXP"
    return site.config.is_set(knob) or site.neighbours.defines(knob)


@rule("pasted-character", Severity.WARNING, over=pasted_characters, owns=Cause.PASTED_CHARACTER)
def pasted_character(pasted: PastedCharacters, site: Site) -> Iterator[Finding]:
    """A value holds a no-break space, a curly quote or a dash from a web page or word processor.

    To HTCondor a no-break space is a letter, so it separates no list items and is not trimmed, and
    a curly quote quotes nothing.

    Bad:
        ALLOW_READ = one.example.org\u00a0two.example.org

    Good:
        ALLOW_READ = one.example.org two.example.org
    """
    name, (span, plain) = pasted.statement.name.text, pasted.repairs[0]
    may_be_meant = knob_kind(name).is_free_text and span.text != "\u00a0"
    yield Finding(
        f"{name} holds {name_character(span.text)}, which HTCondor takes as part of a word",
        Label(span, "looks like a space" if plain == " " else ""),
        help="retype it",
        fix=Fix("write the plain characters", pasted.repairs),
        confidence=Confidence.LOW if may_be_meant else None,
    )


@rule("missing-final-newline", Severity.WARNING, over=checked_steps, before=Cause.TRAILING_COMMENT)
def missing_final_newline(step: LoadStep, site: Site) -> Iterator[Finding]:
    """The last line has no newline after it, so HTCondor keeps its trailing spaces or backslash.

    Every other line is trimmed. A path or a name with a space after it is another name. Without
    anything to trim, or with only spaces after a list, a missing newline does no harm and is not reported.

    Bad:
        # The file ends right after the backslash.
        SPOOL = /var/spool/condor \\

    Good:
        SPOOL = /var/spool/condor
    """
    statement, text = step.statement, step.statement.value.text
    is_untrimmed = statement.kind is StatementKind.ASSIGNMENT and statement.line.is_untrimmed
    if is_untrimmed and text.endswith(("\\", *ASCII_SPACE)):
        if knob_kind(statement.name.text).is_list and not text.rstrip().endswith("\\"):
            return
        file = statement.span.file
        kept = "`\\`" if text.endswith("\\") else "trailing white space"
        end = Span(file, len(file.text), len(file.text))
        yield Finding(
            f"the file has no final newline, so the {kept} stays in the value of {statement.name.text}",
            Label(statement.value.span(len(text) - 1)),
            help="end the file with a newline",
            fix=Fix("add the newline", [Edit(end, "\n")]),
        )

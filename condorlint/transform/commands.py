"""Splitting a command into its keyword and arguments."""

from __future__ import annotations

import re

from condorlint.catalog.switches import behaves
from condorlint.catalog.version import Version
from condorlint.source.characters import shorten
from condorlint.source.holes import has_hole
from condorlint.source.suggestions import closest
from condorlint.source.traced import Traced
from condorlint.transform.kinds import ScriptKind
from condorlint.transform.problems import Consequence, TransformFault, TransformProblem
from condorlint.transform.statements import STORING, Command, InvalidLine, Keyword, UnknownLine

_WORD = re.compile(
    r"""[ \t\r\n]*(?P<whole>(?P<quote>["'])?(?P<text>(?(quote).*?|[^ \t\r\n]+))(?(quote)(?:\2|\Z)))"""
)
_PATTERN = re.compile(r"/([^/]*)/([^ \t\r\n]*)")
_TAKE_PATTERNS = (Keyword.COPY, Keyword.RENAME, Keyword.DELETE)
_TAKE_TWO = (Keyword.SET, Keyword.DEFAULT, Keyword.EVALSET, Keyword.EVALMACRO, Keyword.COPY, Keyword.RENAME)


def parse_command(line: Traced, version: Version, kind: ScriptKind) -> Command | InvalidLine | UnknownLine:
    first = _WORD.match(line.text)
    assert first is not None
    keyword = Keyword.__members__.get(first["text"].upper())
    if keyword is None:
        return UnknownLine(line) if has_hole(first["text"]) else _unknown_keyword(line, first)
    second = _WORD.match(line.text, first.end())
    if second is None:
        if keyword is Keyword.TRANSFORM:
            return Command(line, keyword, Traced(), Traced())
        return fault(line, TransformFault.MISSING_ARGUMENT, f"{keyword.value} has nothing after it")
    if keyword in _TAKE_PATTERNS and second["text"].startswith("/"):
        pattern = _PATTERN.match(line.text, second.start("text"))
        if pattern is None or pattern[2].strip("gimU"):
            return (
                UnknownLine(line)
                if has_hole(line.text)
                else _invalid_pattern(line, second.start("text"), pattern)
            )
        command = Command(line, keyword, line.slice(*pattern.span(1)), Traced(), pattern[2])
        return _with_value(command, pattern.end(), version)
    command = Command(line, keyword, line.slice(*second.span("text")), Traced())
    return _with_value(_without_separator(command, version, kind), second.end(), version)


def fault(
    line: Traced, cause: TransformFault, message: str, advice: str = "", part: Traced | None = None
) -> InvalidLine:
    return InvalidLine(
        line, TransformProblem(cause, Consequence.JOB_FAILS, message, (part or line).span(), advice)
    )


def _unknown_keyword(line: Traced, word: re.Match[str]) -> InvalidLine:
    text, meant = word["text"], None
    if text.startswith("$"):
        advice = "a macro cannot supply a whole statement"
    elif text.startswith(("&&", "||")):
        advice = "end the line above with a backslash to continue it"
    elif text.upper().partition("(")[0] in Keyword.__members__:
        advice = "put a space after the keyword"
    else:
        meant = closest(text, Keyword.__members__)
        advice = f"did you mean `{meant}`?" if meant else ""
    message = f"`{shorten(text)}` is not a transform keyword"
    invalid = fault(line, TransformFault.UNKNOWN_KEYWORD, message, advice, line.slice(*word.span("whole")))
    return InvalidLine(line, invalid.problem._replace(meant=meant))


def _invalid_pattern(line: Traced, start: int, closed: re.Match[str] | None) -> InvalidLine:
    if closed is None:
        return fault(
            line, TransformFault.INVALID_REGEX, "the pattern has no closing `/`", part=line.slice(start)
        )
    message = f"`{shorten(closed[2])}` follows the pattern, which ends at its second `/`"
    advice = "only the flags g, i, m and U may touch the closing `/`"
    return fault(line, TransformFault.INVALID_REGEX, message, advice, line.slice(*closed.span(2)))


def _without_separator(command: Command, version: Version, kind: ScriptKind) -> Command:
    written = command.target
    if not written.text.endswith((",", "=")):
        return command
    command = command._replace(target=written.slice(0, len(written) - 1))
    if command.keyword is Keyword.EVALMACRO or not behaves(version, "stray-separator-spoils-name"):
        return command
    if kind is ScriptKind.JOB_TRANSFORM and command.keyword in (*STORING, Keyword.EVALSET):
        return command  # The name is spoilt there too, but the schedd's queue then gets a plain one.
    name, separator = shorten(command.target.text), written.text[-1]
    message = f"with `{separator}` touching it, `{name}` names no usable attribute"
    advice = f"remove the `{separator}`"
    return command._replace(
        problem=TransformProblem(
            TransformFault.STRAY_SEPARATOR, Consequence.LINE_SKIPPED, message, written.span(), advice
        )
    )


def _with_value(command: Command, offset: int, version: Version) -> Command | UnknownLine:
    line = command.line
    if command.keyword not in _TAKE_TWO:
        return command
    word = _WORD.match(line.text, offset)
    if word is not None and word["text"] in ("=", ","):
        word = _WORD.match(line.text, word.end())
    if word is not None:
        return command._replace(value=line.slice(word.start("whole")))
    if has_hole(command.target.text):
        return UnknownLine(line)
    outcome = (
        Consequence.JOB_FAILS if behaves(version, "missing-argument-fails") else Consequence.LINE_SKIPPED
    )
    message = f"{command.keyword.value} needs two arguments"
    if outcome is Consequence.LINE_SKIPPED:
        message += f", and HTCondor {version} can crash without the second"
    advice = "separate the name from the value with a space" if "=" in command.target.text else ""
    return command._replace(
        problem=TransformProblem(TransformFault.MISSING_ARGUMENT, outcome, message, line.span(), advice)
    )

"""Splitting a shell script into words, operators and here-documents. What the shell expands is a hole."""

from __future__ import annotations

import re
from collections.abc import Iterator

from condorlint.config.embedding.escapes import unescaped, without
from condorlint.config.embedding.writes import HostNotes, Substitution, unknown
from condorlint.config.macros import macros_in
from condorlint.source.errors import limit_at
from condorlint.source.traced import Traced

MAX_NESTING = 40
_BLANK = re.compile(r"(?:[ \t]|\\\n)*(?:#[^\n]*)?")
_OPERATOR = re.compile(r"\n|;;&?|;&|&&|\|[|&]?|&>>?|[0-9]?(?:<<[<-]?|>[>&|]?|<&?)|[;&()]")
_BARE = re.compile(r"""[^ \t\n;&|<>()'"\\$`*]+""")
_PARAMETER = re.compile(r"\$(?:[A-Za-z_]\w*|[0-9@*#?!$-])", re.ASCII)
_DOLLAR_QUOTED = re.compile(r"\$'((?:[^'\\]|\\.)*)'", re.DOTALL)
_BACKTICKS = re.compile(r"`(?:[^`\\]|\\.)*`?", re.DOTALL)
_REFERENCE = re.compile(r"\$\(([A-Za-z_][\w.]*)(?::[^()\n]*)?\)", re.ASCII)
_CALL = re.compile(r"\$(?:\$|[A-Z][A-Za-z_]*)\([^\n]{0,200}")
_SPECIAL_WHEN_BARE = " \t\n;&|<>()'\"\\$`*?[]{}#~!"


class ShellToken:
    """A word, with its quotes removed in `value`, or an operator."""

    def __init__(self, raw: Traced, value: Traced | None) -> None:
        self.raw = raw
        self.value = value  # None for an operator
        self.body = Traced()  # of the here-document that this word is the tag of


class ShellScanner:
    def __init__(self, script: Traced, notes: HostNotes) -> None:
        self._script = script
        self._text = script.text
        self._notes = notes
        self._at = 0
        self._depth = 0

    def tokens(self) -> Iterator[ShellToken]:
        """Yield the tokens. A here-document has its body once the next line break is yielded."""
        waiting: list[tuple[ShellToken, bool]] = []
        before = ""
        while (start := self._skip(_BLANK)) < len(self._text):
            if self._text.startswith("((", start):
                self._skip_pair("(", ")")
                continue
            if operator := _OPERATOR.match(self._text, start):
                self._at = operator.end()
                if operator[0] == "\n":
                    for tag, strips_tabs in waiting:
                        tag.body = self._here_document(tag, strips_tabs)
                    waiting = []
                before = operator[0].lstrip("0123456789")
                yield ShellToken(self._script.slice(*operator.span()), None)
                continue
            value = self._word()
            token = ShellToken(self._script.slice(start, self._at), value)
            if before in ("<<", "<<-"):
                waiting.append((token, before == "<<-"))
            before = ""
            yield token

    def _skip(self, pattern: re.Pattern[str]) -> int:
        if found := pattern.match(self._text, self._at):
            self._at = found.end()
        return self._at

    def _word(self) -> Traced:
        script, text, parts = self._script, self._text, []
        while (start := self._at) < len(text):
            if self._skip(_BARE) > start:
                parts.append(script.slice(start, self._at))
                self._notes.quote(script, start, self._at, _SPECIAL_WHEN_BARE)
            elif text[start] == "\\":
                self._at += 2
                parts.append(
                    Traced() if text.startswith("\n", start + 1) else script.slice(start + 1, start + 2)
                )
            elif text[start] == "'":
                end = text.find("'", start + 1) % (len(text) + 1)
                self._at = end + 1
                parts.append(script.slice(start + 1, end))
                self._notes.quote(script, start + 1, end, "'\n")
            elif text.startswith(('"', '$"'), start):
                self._at = text.index('"', start) + 1
                parts.append(self._expanded('"'))
                self._notes.quote(script, start + 1, self._at, '"$`\\\n')
                self._at += 1
            elif quoted := _DOLLAR_QUOTED.match(text, start):
                self._at = quoted.end()
                parts.append(unescaped(script.slice(*quoted.span(1)), "'\""))
                self._notes.quote(script, *quoted.span(1), "'\\\n")
            elif text[start] == "*":
                self._at += 1
                parts.append(unknown(script, start, self._at))
            elif text[start] in "$`":
                parts.append(self._expansion())
            else:
                break
        return Traced.join(parts)

    def _expanded(self, closing: str) -> Traced:
        """Read the text up to `closing`, or to the end, as the shell does between double quotes."""
        script, text, parts = self._script, self._text, []
        plain = re.compile(rf"[^\\$`{closing}]+")
        while (start := self._at) < len(text) and text[start] != closing:
            if self._skip(plain) > start:
                parts.append(script.slice(start, self._at))
            elif text[start] == "\\":
                self._at += 2
                escaped = text[start + 1 : start + 2]
                if escaped != "\n":
                    parts.append(script.slice(start + (escaped in ("$", "`", "\\", closing)), self._at))
            else:
                parts.append(self._expansion())
        return Traced.join(parts)

    def _expansion(self) -> Traced:
        """Read what starts with a `$` or a backtick."""
        text, start = self._text, self._at
        self._depth += 1
        if self._depth > MAX_NESTING:
            span = self._script.span(start, start + 1)
            raise limit_at(span, f"nests shell expansions more than {MAX_NESTING} deep")
        if text.startswith("$((", start):
            self._skip_pair("(", ")")
        elif text.startswith("${", start):
            self._skip_pair("{", "}")
        elif text.startswith("$[", start):
            self._skip_pair("[", "]")
        elif text.startswith("$(", start):
            self._skip_command()
        else:
            self._skip(_BACKTICKS if text[start] == "`" else _PARAMETER)
        self._depth -= 1
        if self._at == start:
            self._at += 1
            return self._script.slice(start, self._at)
        self._note_substitution(start)
        return unknown(self._script, start, self._at)

    def _note_substitution(self, start: int) -> None:
        span = self._script.span(start, self._at)
        if reference := _REFERENCE.match(self._text, start):
            self._notes.substitutions.append(Substitution(span, reference[0], reference[1]))
        elif call := _CALL.match(self._text, start):
            # HTCondor leaves `$$(NAME)` for later, so it is no macro to the reader of configuration.
            is_deferred = call[0].startswith("$$")
            macro = next(iter(macros_in(call[0][is_deferred:])), None)
            if macro is not None and macro.start == 0:
                self._notes.substitutions.append(Substitution(span, call[0][: macro.end + is_deferred], ""))

    def _skip_pair(self, opening: str, closing: str) -> None:
        depth = 0
        for found in re.compile(rf"\\.|[{re.escape(opening + closing)}]").finditer(self._text, self._at):
            depth += {opening: 1, closing: -1}.get(found[0], 0)
            if depth == 0:
                self._at = found.end()
                return
        self._at = len(self._text)

    def _skip_command(self) -> None:
        self._at += 2
        depth = cases = 0
        for token in self.tokens():
            word = token.raw.text
            cases += {"case": 1, "esac": -1}.get(word, 0)
            if word == ")" and not depth and cases <= 0:
                return
            depth = max(depth + {"(": 1, ")": -1}.get(word, 0), 0)

    def _here_document(self, tag: ShellToken, strips_tabs: bool) -> Traced:
        word = re.sub(r"""['"\\]""", "", tag.raw.text)
        closing = re.compile(rf"(?m)^{chr(9) + '*' if strips_tabs else ''}{re.escape(word)}$\n?")
        start, found = self._at, closing.search(self._text, self._at)
        end, self._at = found.span() if found else (len(self._text), len(self._text))
        if found is None and (
            near := re.compile(rf"(?m)^[ \t]*{re.escape(word)}[ \t]*$\n?").search(self._text, start)
        ):
            # The shell writes that line and all that follows. One error for it is enough.
            end = near.end()
            self._notes.stray_tag_ends.add(self._script.slice(*near.span()).strip().span().end)
            cause = f"does not close the here-document: there is white space around `{word}`"
            self._notes.failures.append((self._script.span(*near.span()), cause))
        body = self._script.slice(start, end)
        is_quoted = word != tag.raw.text
        self._notes.quote(self._script, start, end, "" if is_quoted else "$`\\")
        if strips_tabs:
            body = without(body, r"(?m)^\t+")
        if is_quoted:
            return body
        inner = ShellScanner(body, self._notes)
        inner._depth = self._depth
        return inner._expanded("")

"""The tokens that the parser gets: where the expression ends, and which brackets are open."""

from __future__ import annotations

from typing import Any, NamedTuple

from condorlint.catalog.version import Version
from condorlint.classad.lexer import OPERAND_ENDS, OPERATOR_KINDS, Token, tokens_of
from condorlint.classad.tree import Syntax

_CONTINUATIONS = frozenset((*OPERATOR_KINDS.values(), "ELVIS", "?", ".", "["))
_CLOSERS = {"(": ")", "[": "]", "{": "}", "?": ":"}


class Opener(NamedTuple):
    """A bracket or `?` that is waiting for its partner."""

    token: Token
    closer: str
    after_operand: bool  # tells a call from parentheses, and a subscript from an ad


class TokenStream:
    """Feeds tokens to the parser. `current` is the latest, and `openers` are the brackets open before it."""

    def __init__(self, text: str, version: Version, syntax: Syntax, prefix: bool) -> None:
        self.text = text
        self.version = version
        self.previous = self.current = Token("START", 0, 0, None)
        self.openers: list[Opener] = []
        self._may_stop = prefix
        self._may_call = False
        self._tokens = tokens_of(text, version, syntax)

    def token(self) -> Any:
        """The next PLY token, or None at the end of the expression."""
        self._pass_current()
        found = next(self._tokens, None)
        if found is None or (self._may_stop and self._is_complete_before(found.type)):
            self.current = Token("END", self.previous.end, self.previous.end, None)
            return None
        self.current = found.value
        return found

    def _pass_current(self) -> None:
        token, openers = self.current, self.openers
        if token.kind in _CLOSERS:
            openers.append(Opener(token, _CLOSERS[token.kind], self.previous.kind in OPERAND_ENDS))
        elif openers and token.kind == openers[-1].closer:
            openers.pop()
            if token.kind == ":" and not openers:
                self._may_stop = True  # HTCondor never looks past an outermost conditional.
        self._may_call = token.kind in ("NAME", "HOLE") and self.previous.kind != "."
        self.previous = token

    def _is_complete_before(self, kind: str) -> bool:
        continues = kind in _CONTINUATIONS or (kind == "(" and self._may_call)
        return not (continues or self.openers) and self.previous.kind in OPERAND_ENDS

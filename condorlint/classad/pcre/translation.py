"""Rewrites a PCRE2 pattern for the `regex` module, refusing what PCRE2 refuses.

The two dialects look alike, but differ in many escapes, in what is an error and in the reach of
options. So options and names are resolved here, and the result uses only syntax on which they agree.
"""

from __future__ import annotations

from typing import NamedTuple

from condorlint.classad.pcre.characters import (
    ALL_BYTES,
    ByteSet,
    byte_class,
    members_of,
    read_class,
    read_escape,
)
from condorlint.classad.pcre.scanner import PatternError, Scanner, UnsupportedPattern
from condorlint.source.errors import LimitError
from condorlint.source.limits import MAX_REGEX_ITEMS

# PCRE2's own limits.
_MOST_REPEATS = 65535
_MOST_CODE_BYTES = 65536
_DEEPEST = 250
_LONGEST_LOOKBEHIND = 255  # when its length varies

_ASSERTIONS = {"A": r"\A", "z": r"\Z", "Z": r"(?=\n?\Z)", "b": r"\b", "B": r"(?!\b)", "G": r"\G", "K": r"\K"}
_WIDE_ESCAPES = {"R": r"(?>\r\n|[\n-\r\x85])", "X": r"(?>\r\n|[\x00-\xff])"}
_WORD_EDGES = {"<": r"\b(?=\w)", ">": r"\b(?<=\w)"}
_SIMPLE_COUNTS = {"*": (0, None), "+": (1, None), "?": (0, 1)}
_COUNT = r"\{[ \t]*(?=\d|,[ \t]*\d)(\d*)[ \t]*(?:(,)[ \t]*(\d*)[ \t]*)?\}"
_NAME = r"[A-Za-z_]\w{0,127}"
_GROUP = rf"[-+]?\d{{1,5}}|{_NAME}"


class _Piece(NamedTuple):
    text: str
    shortest: int = 0
    longest: float = 0  # the most bytes that it can match
    code_bytes: int = 1  # a lower bound on its size once PCRE2 has compiled it
    items: int = 1  # its size once `regex` has written out its repeats
    repeatable: bool = True
    group: bool = False


def translate(pattern: bytes, options: str) -> bytes:
    """Return the pattern for `regex`. Raises `PatternError`, `UnsupportedPattern` or `LimitError`."""
    if len(pattern) > MAX_REGEX_ITEMS:
        raise _too_large()
    first_pass = _Translator(pattern, options, None)
    text = first_pass.run()
    if first_pass.refers:  # A reference may come before its group.
        text = _Translator(pattern, options, first_pass).run()
    return text.encode("ascii")


def _too_large() -> LimitError:
    return LimitError(f"a regular expression has more than the limit of {MAX_REGEX_ITEMS:,} items")


def _one_of(members: ByteSet) -> _Piece:
    return _Piece(byte_class(members), 1, 1, code_bytes=2 if len(members) <= 2 else 1)


def _sequence(pieces: list[_Piece]) -> _Piece:
    return _Piece(
        "".join(piece.text for piece in pieces),
        sum(piece.shortest for piece in pieces),
        sum(piece.longest for piece in pieces),
        sum(piece.code_bytes for piece in pieces),
        sum(piece.items for piece in pieces),
    )


def _choice(opening: str, branches: list[_Piece]) -> _Piece:
    return _Piece(
        opening + "|".join(branch.text for branch in branches) + ")",
        min(branch.shortest for branch in branches),
        max(branch.longest for branch in branches),
        sum(branch.code_bytes + 3 for branch in branches) + 3,
        sum(branch.items for branch in branches) + 1,
        group=True,
    )


class _Translator:
    def __init__(self, pattern: bytes, options: str, first_pass: _Translator | None) -> None:
        self._scanner = Scanner(pattern.decode("latin-1"))
        self._options = frozenset(options)
        self._first_pass = first_pass
        self._depth = 0
        self._groups = 0
        self._names: dict[str, int] = {}
        self._ended: set[int] = set()
        self._shares_numbers = False
        self.refers = False

    def run(self) -> str:
        whole = _choice("(?:", self._branches())
        if not self._scanner.at_end():
            raise PatternError("a `)` has no `(`")
        if whole.code_bytes > _MOST_CODE_BYTES:
            raise PatternError("it is too large")
        if whole.items > MAX_REGEX_ITEMS:
            raise _too_large()
        return whole.text

    def _branches(self, share_numbers: bool = False) -> list[_Piece]:
        first = most = self._groups
        branches = [self._branch()]
        while self._scanner.skip("|"):
            if share_numbers:
                self._shares_numbers = True
                most, self._groups = max(most, self._groups), first
            branches.append(self._branch())
        self._groups = max(most, self._groups)
        return branches

    def _branch(self) -> _Piece:
        pieces: list[_Piece] = []
        while True:
            self._skip_ignored()
            if self._scanner.at_end() or self._scanner.peek(r"[|)]"):
                return _sequence(pieces)
            if count := self._count():
                if not pieces or not pieces[-1].repeatable:
                    raise PatternError("a `*`, `+`, `?` or `{n}` has nothing before it to repeat")
                pieces.append(self._repeat(pieces.pop(), *count))
            elif self._scanner.skip("\\Q"):
                pieces += (self._literal(ord(char)) for char in self._scanner.quoted())
            else:
                pieces.append(self._atom())

    def _skip_ignored(self) -> None:
        layout = r"|[\s\x85]|#[^\n]*" if "x" in self._options else ""
        self._scanner.take(rf"(?:\\E|\\Q\\E|\(\?#[^)]*\){layout})+")

    def _count(self) -> tuple[int, int | None] | None:
        if sign := self._scanner.take(r"[*+?]"):
            return _SIMPLE_COUNTS[sign[0]]
        count = self._scanner.take(_COUNT)
        if count is None:
            return None
        least, most = float(count[1] or 0), float((count[3] if count[2] else count[1]) or _MOST_REPEATS)
        if not least <= most <= _MOST_REPEATS:
            raise PatternError("the numbers in `{}` are backwards or too large")
        return int(least), None if count[2] and not count[3] else int(most)

    def _repeat(self, piece: _Piece, least: int, most: int | None) -> _Piece:
        self._skip_ignored()
        if self._scanner.skip("+"):
            manner = "+"
        else:
            manner = "?" if self._scanner.skip("?") != ("U" in self._options) else ""
        return _Piece(
            f"{piece.text}{{{least},{'' if most is None else most}}}{manner}",
            piece.shortest * least,
            piece.longest * (float("inf") if most is None else most) if piece.longest and most != 0 else 0,
            min(piece.code_bytes * ((most or least or 1) if piece.group else 1), _MOST_CODE_BYTES),
            min(piece.items * (least + 1), MAX_REGEX_ITEMS),
            repeatable=False,
        )

    def _atom(self) -> _Piece:
        if edge := self._scanner.take(r"\[\[:([<>]):\]\]"):
            return _Piece(_WORD_EDGES[edge[1]])
        if self._scanner.peek(r"\["):
            return _one_of(read_class(self._scanner, "i" in self._options))
        char = self._scanner.next()
        by_line = "m" in self._options
        if char == "^":
            return _Piece(r"(?:\A|(?<=\n)(?!\Z))" if by_line else r"\A", repeatable=False)
        if char == "$":
            return _Piece(r"(?=\n|\Z)" if by_line else _ASSERTIONS["Z"], repeatable=False)
        if char == ".":
            return _one_of(ALL_BYTES if "s" in self._options else ALL_BYTES - {10})
        if char == "(":
            return self._parenthesis()
        return self._escape() if char == "\\" else self._literal(ord(char))

    def _literal(self, item: int | ByteSet) -> _Piece:
        return _one_of(members_of(item, "i" in self._options))

    def _escape(self) -> _Piece:
        scanner = self._scanner
        if assertion := scanner.take(r"[AzZbBGK]"):
            return _Piece(_ASSERTIONS[assertion[0]], repeatable=False)
        if wide := scanner.take(r"[RX]"):
            return _Piece(_WIDE_ESCAPES[wide[0]], 1, 2)
        if anything := scanner.take(rf"C|N(?:(?!\{{)|(?={_COUNT}))"):
            return _one_of(ALL_BYTES if anything[0] == "C" else ALL_BYTES - {10})
        if call := scanner.take(rf"g(?:<({_GROUP})>|'({_GROUP})')"):
            return self._call(call[1] or call[2])
        if name := scanner.take(
            rf"g(?:([-+]?\d{{1,5}})|\{{({_GROUP})\}})|k(?:<{_NAME}>|'{_NAME}'|\{{{_NAME}\}})"
        ):
            return self._back_reference(name[1] or name[2] or name[0][2:-1])
        digits = scanner.peek(r"[1-9]\d{0,5}")
        # Other numbers are octal character codes.
        if digits and (int(digits[0]) <= max(9, self._groups) or digits[0][0] in "89"):
            scanner.skip(digits[0])
            return self._back_reference(digits[0])
        return self._literal(read_escape(scanner, "i" in self._options))

    def _back_reference(self, group: str) -> _Piece:
        flag = "i" if "i" in self._options else ""
        return _Piece(f"(?{flag}:\\g<{self._number(group)}>)", 0, _LONGEST_LOOKBEHIND)

    def _call(self, group: str) -> _Piece:
        """Translate a call of a group, which must have ended: endless recursion makes `regex` fill memory."""
        number = 0 if group in ("R", "0") else self._number(group)
        if self._first_pass and (number not in self._ended or self._first_pass._shares_numbers):
            raise UnsupportedPattern("recursion")
        self.refers = True
        return _Piece(f"(?{number})", 0, _LONGEST_LOOKBEHIND)

    def _number(self, group: str) -> int:
        """The number of a group that is given by name, by number, or by distance from here."""
        self.refers = True
        if self._first_pass is None:
            return 0
        if not group.lstrip("+-").isdigit():
            number = self._first_pass._names.get(group, 0)
        elif group[0] in "+-" and int(group):
            number = self._groups + int(group) + (group[0] == "-")
        else:
            number = int(group)
        if not 0 < number <= self._first_pass._groups:
            raise PatternError(f"there is no group {group}")
        return number

    def _parenthesis(self) -> _Piece:
        scanner = self._scanner
        if verb := scanner.take(r"\*(F|FAIL|PRUNE|SKIP)\)"):
            return _Piece(f"(*{verb[1]})", repeatable=False)
        if scanner.peek(r"\*(?:[A-Z]{2}|:|[a-z_]+:)|\?(?:C|<?\*|\((?:\?|R\d*\)|R&|VERSION))"):
            raise UnsupportedPattern("a verb, a callout or a special condition")
        if not scanner.skip("?"):
            return self._group("(?:") if "n" in self._options else self._capture(None)
        if kind := scanner.take(r"[>|]|<?[=!]"):
            return self._group("(?" + kind[0])
        if name := scanner.take(rf"P?<({_NAME})>|'({_NAME})'"):
            return self._capture(name[1] or name[2])
        if name := scanner.take(rf"P=({_NAME})\)"):
            return self._back_reference(name[1])
        if call := scanner.take(rf"(R|[-+]?\d{{1,5}})\)|(?:&|P>)({_NAME})\)"):
            return self._call(call[1] or call[2])
        if test := scanner.take(rf"\((?:({_GROUP})|<({_NAME})>|'({_NAME})')\)"):
            group = test[1] or test[2] or test[3]
            return self._group(f"(?({group if group == 'DEFINE' else self._number(group)})")
        return self._option_setting()

    def _option_setting(self) -> _Piece:
        setting = self._scanner.need(
            r"(?:(\^)|(?=[^^]))([imnsxJU]*)(?(1)|(?:-([imnsxJU]*))?)([:)])",
            "`(?` is followed by nothing valid",
        )
        if "xx" in setting[2] or "J" in setting[2]:
            raise UnsupportedPattern("the option xx or J")
        kept = self._options.difference("imnsx") if setting[1] else self._options
        options = kept.union(setting[2]).difference(setting[3] or "")
        if setting[4] == ":":
            return self._group("(?:", options)
        self._options = options
        return _Piece("", code_bytes=0, repeatable=False)

    def _capture(self, name: str | None) -> _Piece:
        self._groups += 1
        if name and self._names.setdefault(name, self._groups) != self._groups:
            raise PatternError(f"two groups are named {name}")
        number, group = self._groups, self._group("(")
        self._ended.add(number)
        return group

    def _group(self, opening: str, options: frozenset[str] | None = None) -> _Piece:
        outer = self._options
        self._options = outer if options is None else options
        self._depth += 1
        if self._depth > _DEEPEST:
            raise PatternError("its parentheses are nested too deeply")
        branches = self._branches(share_numbers=opening == "(?|")
        self._scanner.next("a `(` has no `)`")
        self._depth -= 1
        self._options = outer
        if opening.startswith("(?(") and len(branches) > 2:
            raise PatternError("a condition has more than two branches")
        if opening.startswith("(?<") and any(
            branch.longest > max(branch.shortest, _LONGEST_LOOKBEHIND) for branch in branches
        ):
            raise PatternError("a lookbehind has no limit on its length")
        group = _choice(opening, branches)
        if not opening.endswith(("=", "!")):
            return group
        if _ASSERTIONS["K"] in group.text:
            raise PatternError("`\\K` is inside a lookaround")
        return group._replace(shortest=0, longest=0)

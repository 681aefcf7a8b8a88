"""The parts of a pattern that match one byte: literals, escapes and [classes]."""

from __future__ import annotations

from functools import cache
from itertools import groupby

from condorlint.classad.pcre.scanner import PatternError, Scanner, UnsupportedPattern

ByteSet = frozenset[int]
ALL_BYTES = frozenset(range(256))

# Each two characters are the first and the last of a range.
_POSIX_CLASSES = {
    "alpha": "azAZ",
    "lower": "az",
    "upper": "AZ",
    "digit": "09",
    "alnum": "azAZ09",
    "word": "azAZ09__",
    "xdigit": "afAF09",
    "space": "\t\r  ",
    "blank": "\t\t  ",
    "punct": "!/:@[`{~",
    "graph": "!~",
    "print": " ~",
    "cntrl": "\x00\x1f\x7f\x7f",
    "ascii": "\x00\x7f",
}
_CLASS_ESCAPES = {
    "d": _POSIX_CLASSES["digit"],
    "s": _POSIX_CLASSES["space"],
    "w": _POSIX_CLASSES["word"],
    "h": "\t\t  \xa0\xa0",
    "v": "\n\r\x85\x85",
}
_CONTROL_ESCAPES = {"a": 7, "e": 27, "f": 12, "n": 10, "r": 13, "t": 9}
_CATEGORY = r"c[cfnos]?|l[lmotu]?|m[cen]?|n[dlo]?|p[cdefios]?|s[ckmo]?|z[lps]?"
_POSIX_ITEM = r"\[([:.=])((?:\\[]\\]|(?!\[\1)[^]])*?)\1\]"
_UNCLOSED = "a `[` has no `]`"


def byte_class(members: ByteSet) -> str:
    """A pattern that matches any one of `members`."""
    if len(members) <= 1:
        return "".join(f"\\x{byte:02x}" for byte in members) or "(?:(?!))"
    runs = [
        [byte for _, byte in run]
        for _, run in groupby(enumerate(sorted(members)), key=lambda pair: pair[1] - pair[0])
    ]
    return "[" + "".join(f"\\x{run[0]:02x}-\\x{run[-1]:02x}" for run in runs) + "]"


def members_of(item: int | ByteSet, caseless: bool) -> ByteSet:
    if not isinstance(item, int):
        return item
    return frozenset((item, *bytes((item,)).swapcase()) if caseless else (item,))


def read_escape(scanner: Scanner, caseless: bool) -> int | ByteSet:
    """Read the escape after a backslash, of those that mean the same inside and outside a class."""
    if octal := scanner.take(r"[0-7]{1,3}"):
        return _code(octal[0], 8)
    letter = scanner.next("it ends with a backslash")
    if letter.lower() in _CLASS_ESCAPES:
        return _unless(letter.isupper(), _ranges(_CLASS_ESCAPES[letter.lower()]))
    if letter in "pP":
        return _unless(letter == "P", _read_property(scanner, caseless))
    if letter in _CONTROL_ESCAPES:
        return _CONTROL_ESCAPES[letter]
    if letter == "x":
        digits = scanner.need(r"\{ *([0-9a-fA-F]+) *\}|([0-9a-fA-F]{1,2})", "`\\x` needs hexadecimal digits")
        return _code(digits[1] or digits[2], 16)
    if letter == "o":
        return _code(scanner.need(r"\{ *([0-7]+) *\}", "`\\o` needs octal digits in braces")[1], 8)
    if letter == "c":
        return ord(scanner.need(r"[ -~]", "`\\c` needs a printable character")[0].upper()) ^ 64
    if letter.isascii() and letter.isalpha():
        raise PatternError(f"`\\{letter}` has no meaning here")
    return ord(letter)


def read_class(scanner: Scanner, caseless: bool) -> ByteSet:
    """The members of the class whose `[` is next."""
    if scanner.peek(_POSIX_ITEM):
        raise PatternError("a name such as `[:alpha:]` belongs inside another pair of brackets")
    scanner.next()
    negated = scanner.skip("^")
    items = _read_class_items(scanner, caseless)
    members: set[int] = set()
    while items:
        first = _plain(items.pop())
        if len(items) < 2 or items[-1] is not None:
            members |= members_of(first, caseless)
            continue
        items.pop()
        last = _plain(items.pop())
        if not isinstance(first, int) or not isinstance(last, int) or last < first:
            raise PatternError("a range in `[...]` is backwards, or has a class at one end")
        members.update(*(members_of(byte, caseless) for byte in range(first, last + 1)))
    return _unless(negated, frozenset(members))


def _read_class_items(scanner: Scanner, caseless: bool) -> list[int | ByteSet | None]:
    """The items up to the closing bracket, last first. None is a hyphen, which may make a range."""
    items: list[int | ByteSet | None] = []
    while not (items and scanner.skip("]")):
        if posix := scanner.take(_POSIX_ITEM):
            items.append(_posix_class(posix[1], posix[2], caseless))
        elif scanner.skip("\\Q"):
            items += map(ord, scanner.quoted())
        elif special := scanner.take(r"\\([bgk])"):
            items.append(8 if special[1] == "b" else ord(special[1]))
        elif not scanner.skip("\\E"):
            char = scanner.next(_UNCLOSED)
            items.append(
                read_escape(scanner, caseless) if char == "\\" else None if char == "-" else ord(char)
            )
    return items[::-1]


def _plain(item: int | ByteSet | None) -> int | ByteSet:
    return ord("-") if item is None else item


def _posix_class(mark: str, text: str, caseless: bool) -> ByteSet:
    name = text.removeprefix("^")
    if mark != ":" or name not in _POSIX_CLASSES:
        raise PatternError("a name in `[[:...:]]` is not a POSIX class")
    either_case = caseless and name in ("lower", "upper")
    return _unless(name != text, _ranges(_POSIX_CLASSES["alpha" if either_case else name]))


def _read_property(scanner: Scanner, caseless: bool) -> ByteSet:
    """Read the name after `\\p`, and return the bytes that have that Unicode property as Latin-1."""
    import unicodedata

    match = scanner.need(r"\{(\^?)([^}]*)\}|([a-zA-Z])", "`\\p` needs the name of a property")
    name = (match[3] or match[2]).lower()
    if not Scanner(name).peek(rf"(?:{_CATEGORY})\Z"):
        if len(name) <= 1:
            raise PatternError("`\\p` needs the name of a property")
        raise UnsupportedPattern("a Unicode property that is not a general category")
    names = ("ll", "lu", "lt") if caseless and name in ("ll", "lu", "lt") else (name,)
    members = (byte for byte in ALL_BYTES if unicodedata.category(chr(byte)).lower().startswith(names))
    return _unless(bool(match[1]), frozenset(members))


def _code(digits: str, base: int) -> int:
    code = int(digits, base)
    if code not in ALL_BYTES:
        raise PatternError("a character code is above 255")
    return code


@cache
def _ranges(bounds: str) -> ByteSet:
    pairs = zip(map(ord, bounds[::2]), map(ord, bounds[1::2]))
    return frozenset(byte for first, last in pairs for byte in range(first, last + 1))


def _unless(negated: bool, members: ByteSet) -> ByteSet:
    return ALL_BYTES - members if negated else members

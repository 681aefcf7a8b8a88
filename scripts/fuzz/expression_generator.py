"""Random ClassAd expressions: mostly well typed, with odd arguments and some malformed text among them."""

from __future__ import annotations

from random import Random

from condorlint.catalog.version import Version
from condorlint.classad.functions.registry import find_function, function_names, signature_of
from condorlint.classad.values import AbsTime, AdValue, ListValue, RelTime
from scripts.fuzz.classad_library import Case

MY = """[Memory = 4096; Cpus = 8; Load = 0.25; Name = "slot1@node7"; Idle = true; Blank = undefined; Shared = 1;
    Free = Memory - Used; Used = 1024; Fits = TARGET.RequestMemory <= Memory && Disk > Quota.Size;
    Loop = Loop + 1; Tags = {"ssd", "IB", Name}; Sizes = {1, Cpus, 2.5, Blank}; Path = "a\\tb\\\\c";
    Dev = [Cap = 8.6; Twice = Cpus * 2; Shared = 3; Inner = [Up = Cap]]; Cond = Cap > 8 || Other1 is MY.Gone;
    GPUs = {[Cap = 7.5; Mem = 16], [Cap = 8.6; Mem = Cpus]}]"""
TARGET = """[RequestMemory = 2048; Owner = "ann"; Shared = 2; Blank = 5; Wants = TARGET.Memory >= RequestMemory;
    Mine = MY.Shared; Reach = Cpus; Groups = {Owner, Shared, Lost}; Need = [Cap = Shared]]"""
USER_MAPS = {
    "groups": '# comment\n* ann Physics, bio\n* bob "chem, Bio ,,geo"\n* /^(.*)@(.*)$/ \\2.\\1\\3\n* /^A/i \\0\\x\n'
    '* bob never\n* "a b" spaced\n* /(/ bad\nshort\nGSI ann by-method\n* /a\\\\d\\/(.+)/U <\\1>\n* abc ,\r\n'
}

_NAMES = [
    "Memory",
    "Cpus",
    "Load",
    "Name",
    "Idle",
    "Blank",
    "Shared",
    "Free",
    "Fits",
    "Tags",
    "Sizes",
    "Path",
    "Dev",
    "Cond",
    "GPUs",
    "RequestMemory",
    "Owner",
    "Wants",
    "Mine",
    "Reach",
    "Groups",
    "Need",
    "Nope",
    "Cap",
    "Mem",
    "Twice",
    "Inner",
    "Up",
    "a",
    "b",
    "cpus",
]
_PREFIXES = [
    "MY.",
    "TARGET.",
    "MY.",
    "TARGET.",
    "self.",
    "other.",
    "JOB.",
    "parent.",
    ".",
    "Dev.",
    "GPUs.",
    "Dev.Inner.",
]
_BINARY = [
    "+",
    "-",
    "*",
    "/",
    "%",
    "<<",
    ">>",
    ">>>",
    "<",
    "<=",
    ">",
    ">=",
    "==",
    "!=",
    "=?=",
    "=!=",
    "is",
    "isnt",
    "&",
    "^",
    "|",
    "&&",
    "||",
    "&&",
    "||",
    "?:",
]
_JUNK = [*"()[]{},;.?:=\"'#$\\", "//", "/*", "*/", "=>", " and ", "0x1F", "010", "5.", "4G", "1e", "??", " "]
_INTEGERS = [
    "0",
    "1",
    "2",
    "3",
    "-1",
    "-2",
    "-7",
    "5",
    "10",
    "59",
    "61",
    "1024",
    "3600",
    "-3725",
    "86400",
    "90061",
    "1600000000",
    "951782400",
    "2147483647",
    "2147483648",
    "4294967297",
    "-2147483649",
    "9007199254740993",
    "9223372036854775807",
    "-9223372036854775807",
]
_REALS = [
    "0.0",
    "-0.0",
    "0.5",
    "1.0",
    "1.5",
    "2.5",
    "-2.5",
    "-0.3",
    ".1",
    "1e3",
    "1e-9",
    "3725.75",
    "1e19",
    "1e308",
    "-1e308",
    'real("INF")',
    'real("NaN")',
]
_STRINGS = [
    *(
        "",
        " ",
        "a",
        "A",
        "b",
        "abc",
        "ABC",
        "ann",
        "bob",
        "a b",
        "café",
        "É",
        "true",
        "False",
        "ann@cs",
        "a@b@c",
    ),
    *("1", "-2", "2.5", " 12abc", "0x1F", "0x", "1e3", "4G", "1.5k", "inf", "nan", "1e999", "+", "."),
    *("1.9", "1.10", "1.09", "1.009", "1.0", "1.00", "10.0.1", "v2a", "a,b", "b, a,,C", "1,2,3", "1, 2.5 -4"),
    *("-1,-2", "a;b; c", " a , ,b,, ", "a\tb", ",", ";", ", ", "; ,", "a\\d/xy", 'say \\"hi\\" '),
]
_ENVIRONMENTS = [
    "A=1 B=2",
    "b=1;A=x y",
    "|Z=1|a=2;3",
    "A='x y' B=''''",
    "A=it's",
    "=1",
    "A",
    "$$(X)",
    "A=3",
    "''",
]
_PATTERN_PIECES = [
    r"a",
    r"b",
    r"c",
    r"A",
    r".",
    r".",
    r"^",
    r"$",
    r"|",
    r"(",
    r")",
    r"(a)",
    r"(b|c)",
    r"(.)",
    r"(.*)",
    r"(a)?",
    r"(?:ab)",
    r"(?i)",
    r"(?-i)",
    r"(?s:.)",
    r"(?=b)",
    r"(?!a)",
    r"(?<=a)",
    r"(?<n>a)",
    r"\k<n>",
    r"(?1)",
    r"(?>a+)",
    r"(?|(a)|(b))",
    r"(?(1)a|b)",
    r"*",
    r"+",
    r"?",
    r"*?",
    r"++",
    r"{2}",
    r"{1,2}",
    r"{2,}",
    r"{",
    r"}",
    r"[",
    r"]",
    r"[a-c]",
    r"[^a]",
    r"[]a]",
    r"[a-]",
    r"[z-a]",
    r"[\d,]",
    r"[[:alpha:]]",
    r"[[:^upper:]]",
    r"[:digit:]",
    r"\d",
    r"\D",
    r"\w",
    r"\W",
    r"\s",
    r"\S",
    r"\h",
    r"\b",
    r"\B",
    r"\A",
    r"\z",
    r"\Z",
    r"\.",
    r"\\",
    r"\1",
    r"\2",
    r"\g{-1}",
    r"\Qa.\E",
    r"\x61",
    r"\141",
    r"\cI",
    r"\K",
    r"\R",
    r"\N",
    r"\y",
    r"\pL",
    r"\p{Nd}",
    r"é",
    r"@",
    r",",
    r"-",
    r"#",
    r"(?#c)",
    r"(?U)",
    r"(?x)",
    r"{e<=1}",
    r"(*F)",
]
_FORMAT_PIECES = [*"aAbBcCdDeFgGhHIjklmMnpPrRsStTuUVwWxXyYzZ%q", "Ey", "Od", "Ea"]
_TIMES = [
    "2020-02-29T12:30:45+00:00",
    "2001-01-01",
    "20030125T090000-0600",
    "1999-13-32 25:61Z",
    "junk",
    "1970",
]
_DURATIONS = ["02:00", "1+01:01:01", "-5", "1d 2h 3m 4.5s", "90", "x", ""]
# Their results depend on the clock, chance or the machine.
_UNSTEADY = {"time", "currentTime", "dayTime", "random"}
_SITE_FUNCTIONS = {"userHome", "SlotEval", "ResourcesInUseByUser", "ResourcesInUseByUsersGroup"}


class Generator:
    def __init__(self, seed: int, version: Version) -> None:
        self._random = Random(seed)
        self._pick = self._random.choice
        self._functions = [
            find_function(name, version) for name in function_names(version) if name not in _SITE_FUNCTIONS
        ]

    def case(self) -> Case:
        depth = self._pick([1, 1, 2, 2, 3])
        text = self._call(depth) if self._chance(0.6) else self._expression(depth)
        if self._chance(0.06):
            at = self._random.randint(0, len(text))
            text = text[:at] + self._pick(_JUNK) + text[at + self._pick([0, 1]) :]
        return Case(text, MY, TARGET if self._chance(0.7) else None)

    def _chance(self, probability: float) -> bool:
        return self._random.random() < probability

    def _several(self, make, most: int, separator: str = ", ") -> str:
        return separator.join(make() for _ in range(self._random.randint(0, most)))

    def _expression(self, depth: int) -> str:
        if depth <= 0:
            return self._leaf()

        def part() -> str:
            return self._expression(depth - self._pick([1, 1, 2]))

        forms = [
            *[lambda: f"{part()} {self._pick(_BINARY)} {part()}"] * 6,
            *[lambda: self._call(depth)] * 3,
            *[lambda: f"({part()})"] * 2,
            lambda: self._pick("+-!~") + part(),
            lambda: f"{part()} ? {self._pick([part(), part(), ''])} : {part()}",
            lambda: f"{part()}[{self._pick([part(), '0', '1', _quote(self._pick(_NAMES))])}]",
            lambda: f"{part()}.{self._pick(_NAMES)}",
            lambda: "{" + self._several(part, 3) + "}",
            lambda: "[" + self._several(lambda: f"{self._pick('abc')} = {part()}", 3, "; ") + "]",
        ]
        return self._pick(forms)()

    def _leaf(self) -> str:
        if self._chance(0.3):
            return self._reference()
        if self._chance(0.1):
            return self._pick(["undefined", "error", "UNDEFINED"])
        return self._literal(
            self._pick([bool, int, int, int, float, str, str, AbsTime, RelTime, ListValue, AdValue])
        )

    def _reference(self) -> str:
        name = "Loop" if self._chance(0.01) else self._pick(_NAMES)
        return self._pick(_PREFIXES) + name if self._chance(0.3) else name

    def _literal(self, kind: type) -> str:
        pick = self._pick
        if kind is ListValue:
            kinds = pick([[int], [int, float, bool], [str], [str], [AdValue]])
            return (
                "{"
                + self._several(lambda: self._leaf() if self._chance(0.2) else self._literal(pick(kinds)), 4)
                + "}"
            )
        if kind is AdValue:
            names = ["a", "b", "Cap", "Year", "Month", "Day", "Hours"]
            return (
                "["
                + self._several(lambda: f"{pick(names)} = {pick([*_INTEGERS[:9], 'Cpus', 'b'])}", 3, "; ")
                + "]"
            )
        if kind is AbsTime:
            return pick(
                [f"absTime({pick(_INTEGERS)}, {pick(['0', '3600', '-19800'])})", f'absTime("{pick(_TIMES)}")']
            )
        if kind is RelTime:
            return f"relTime({pick([pick(_INTEGERS), pick(_REALS[:12]), _quote(pick(_DURATIONS))])})"
        return (
            _quote(pick(_STRINGS))
            if kind is str
            else pick({bool: ["true", "false"], int: _INTEGERS, float: _REALS}[kind])
        )

    def _call(self, depth: int) -> str:
        function = self._pick(self._functions)
        count = self._random.randint(function.least, 4 if function.most is None else function.most)
        if self._chance(0.03):
            count = max(0, count + self._pick([-1, 1]))
        arguments = ", ".join(self._argument(function, index, depth - 1) for index in range(count))
        name = (
            self._pick([function.name.lower(), function.name.upper()]) if self._chance(0.1) else function.name
        )
        if function.name in _UNSTEADY or (not function.pure and not count):
            return f"{self._pick(['isInteger', 'isReal', 'isAbsTime', 'isRelTime', 'isError'])}({name}({arguments}))"
        return f"{name}({arguments})"

    def _argument(self, function, index: int, depth: int) -> str:
        if self._chance(0.2):
            return self._expression(depth)
        special = self._special_argument(function.name, index, depth)
        if special is not None:
            return special
        kinds = sorted(signature_of(function).parameter(index), key=lambda kind: kind.__name__)
        kind = str if str in kinds and self._chance(0.4) else self._pick(kinds or [int])
        return self._leaf() if kind.__name__ == "Special" else self._literal(kind)

    def _special_argument(self, name: str, index: int, depth: int) -> str | None:
        """Arguments that have a small language of their own."""
        pick = self._pick
        takes_pattern = name.startswith(("regexp", "replace", "stringList_"))
        if (takes_pattern and index == 0) or (name, index) == ("unresolved", 1):
            return _quote(self._several(lambda: pick(_PATTERN_PIECES), 4, ""))
        if takes_pattern and index == (2 if name in ("regexp", "regexpMember") else 3):
            return _quote(self._several(lambda: pick("imsxfgIg"), 2, ""))
        if name in ("regexps", "replace", "replaceAll") and index == 2:
            return _quote(pick(["", "x", "<\\0>", "\\1", "\\2-\\1", "\\\\0 ", "\\n"]))
        if (name, index) == ("formatTime", 1):
            flags = ["", "", "", "-", "_", "0", "^", "#", "6", "_4"]
            return _quote(self._several(lambda: f"%{pick(flags)}{pick(_FORMAT_PIECES)}", 4, "|"))
        if name in ("argsToList", "listToArgs") and index == 1:
            return pick("1122230")
        if name in ("envV1ToV2", "mergeEnvironment", "argsToList"):
            return _quote(pick(_ENVIRONMENTS))
        if index > 0:
            return "GPUs" if name in ("countMatches", "evalInEachContext") and self._chance(0.4) else None
        if name in ("anyCompare", "allCompare"):
            return _quote(pick(["<", "<=", "==", "!=", ">", ">=", "is", "isnt", "=?=", "IS"]))
        if name == "userMap":
            return _quote(pick(["groups", "groups", "GROUPS", "groups.gsi", "groups.", "none"]))
        if name in ("unparse", "unresolved"):
            return self._reference()
        if name in ("countMatches", "evalInEachContext"):
            return self._expression(depth + pick([0, 1]))
        return _quote(self._expression(depth + 1).replace('"', '\\"') + " ") if name == "eval" else None


def _quote(text: str) -> str:
    return f'"{text}"'

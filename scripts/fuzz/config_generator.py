"""Random configurations with every kind of statement. None names a program as a source."""

from __future__ import annotations

import random
import re
from typing import NamedTuple

from condorlint.catalog.templates import templates
from condorlint.catalog.version import Version
from scripts.fuzz import config_parts as parts
from scripts.fuzz.real import CONFIG_NAME


class Case(NamedTuple):
    files: dict[str, str]
    names: list[str]  # the knobs to compare
    subsystem: str = "TOOL"
    local_name: str | None = None
    environment: tuple[tuple[str, str], ...] = ()


class Generator:
    def __init__(self, seed: int, version: Version) -> None:
        self.random = random.Random(seed)
        self.version = version
        self.templates = [each for category in templates(version).values() for each in category.values()]
        self.files: dict[str, str] = {}
        self.names: list[str] = []

    def pick(self, *choices):
        return self.random.choice(choices)

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def several(self, make, most: int, least: int = 1) -> list[str]:
        return [make() for _ in range(self.random.randint(least, most))]

    def case(self) -> Case:
        self.files, self.names = {}, [*parts.KNOBS, "SCHEDD.A", "A_2", "OPSYS", "UID_DOMAIN", "SUBSYSTEM"]
        local_sources = self.local_sources() if self.chance(0.15) else ""
        self.files[CONFIG_NAME] = parts.CONSTANTS + local_sources + self.file(0)
        environment = [("FUZZ", self.pick("v", "", "$(N)", "a b"))]
        if self.chance(0.04):
            environment.append((self.pick("_CONDOR_A", "_condor_a"), self.value("A")))
        return Case(
            self.files,
            list(dict.fromkeys(self.names)),
            self.pick("TOOL", "TOOL", "SCHEDD", "SCHEDD", "COLLECTOR"),
            self.pick(None, None, "MINE"),
            tuple(environment),
        )

    def file(self, depth: int) -> str:
        text = self.statements(depth, 2 if depth else 5)
        if self.chance(0.08):
            at = self.random.randrange(len(text))
            text = text[:at] + self.pick("", *parts.NOISE) + text[at + self.chance(0.4) :]
        if self.chance(0.04):
            text = text.replace("\n", "\r\n")
        return text[:-1] + self.pick("", " ", "\\") if self.chance(0.06) else text

    def statements(self, depth: int, most: int) -> str:
        return "".join(
            self.several(lambda: self.pick("", "", "", " ", "\t") + self.statement(depth) + "\n", most)
        )

    def statement(self, depth: int) -> str:
        kinds = {
            self.assignment: 40,
            self.continued: 6,
            self.block: 6,
            self.use: 6,
            self.automatic_use: 2,
            lambda: self.pick(*parts.ODD_LINES): 6,
            lambda: self.pick(*parts.BAD_LINES): 1,
            lambda: self.conditional(depth + 1): 12 * (depth < 3),
            lambda: self.include(depth + 1): 3 * (depth < 3),
        }
        return self.random.choices(list(kinds), list(kinds.values()))[0]()

    def spelt(self, knob: str) -> str:
        return (self.pick(*parts.PREFIXES) if self.chance(0.15) else "") + (
            knob.lower() if self.chance(0.1) else knob
        )

    def assignment(self) -> str:
        knob = self.pick(*parts.KNOBS, "A", "A", "B", "C")
        odd = (
            " : ",
            ":",
            " += ",
            "+=",
            " +,= ",
            " +&&= ",
            " +;= ",
            " +*= ",
            " ?= ",
            " word = ",
            " == ",
            " + = ",
        )
        operator = self.pick(*odd) if self.chance(0.12) else self.pick(" = ", " = ", "=", "\t=  ")
        return self.spelt(knob) + operator + self.value(knob)

    def continued(self) -> str:
        knob = self.pick(*parts.KNOBS)
        lines = self.several(
            lambda: self.pick(self.value(knob), self.value(knob), "# note", "#", "", "  x"), 4, 2
        )
        return f"{knob} = " + self.pick("\\\n", " \\\n  ", "\\ \n", "\\\\\n").join(lines)

    def block(self) -> str:
        knob, tag = self.pick(*parts.KNOBS), self.pick("end", "end", "", "a b", "X")
        odd = ("", "# note", "if true\nendif", "else", "@END", "x \\", "B = 1", "#opt:oldcomment")
        lines = self.several(lambda: self.pick(*odd) if self.chance(0.3) else "  " + self.value(knob), 3, 0)
        return "\n".join(
            [self.spelt(knob) + self.pick(" @=", " @= ") + tag, *lines, self.pick("@", " @") + tag]
        )

    def value(self, knob: str) -> str:
        return self.pick("", " ").join(
            self.several(lambda: self.piece(knob), self.pick(1, 3), 0) or ["v"][: self.chance(0.6)]
        )

    def piece(self, knob: str, depth: int = 0) -> str:
        roll = self.random.random()
        if roll < 0.3 or depth > 2:
            return self.pick(*parts.WORDS, *parts.NUMBERS, *parts.PATHS)
        if roll < 0.36:
            return self.pick(*parts.NEAR_MACROS)
        if roll < 0.62:
            return f"$({self.name(knob)})"
        if roll < 0.74:
            default = self.pick(
                "d", "", "a b", "(5*60)", self.piece(knob, depth + 1), self.piece(knob, depth + 1)
            )
            return f"$({self.name(knob)}:{default})"
        if roll < 0.78:
            return self.pick(
                "$($(W))", "$(A_$(N))", "$$($(W))", "$$$(N)", "$(DOLLAR)(N)", "$(DOLLAR)$(DOLLAR)"
            )
        return self.function(knob)

    def name(self, knob: str, may_be_itself: bool = True) -> str:
        later = parts.KNOBS[parts.KNOBS.index(knob) + 1 :]
        if self.chance(0.003):
            return self.pick(*parts.KNOBS)
        if may_be_itself and self.chance(0.3):
            return self.spelt(knob)
        return self.spelt(self.pick(*later)) if later and self.chance(0.4) else self.pick(*parts.NAMES)

    def function(self, knob: str) -> str:
        def number() -> str:
            if self.chance(0.25):
                return self.pick(*parts.NUMBERS, self.name(knob, False))
            return self.pick("N", "R", "1+1", "true", "1>2", "0", "1", "-1" if self.chance(0.5) else "2")

        def item() -> str:
            return self.pick(
                self.name(knob, False), self.name(knob, False), self.pick(*parts.WORDS), "P", "$(N)"
            )

        def path() -> str:
            return self.pick(self.name(knob), "P", self.pick(*parts.PATHS), self.pick(*parts.PATHS))

        def formatted(function: str, argument: str) -> str:
            form = self.pick(*parts.ODD_FORMATS) if self.chance(0.1) else self.pick(*parts.FORMATS[function])
            return f"${function}({argument}{self.pick('', ',' + form)})"

        letters = "".join(self.several(lambda: self.pick(*"pnnxxbqawufN"), 3, 0)) + self.pick("", "", "d")
        return self.pick(
            lambda: formatted("INT", number()),
            lambda: formatted("REAL", number()),
            lambda: formatted("STRING", item()),
            lambda: f"$EVAL({self.pick(item, number)()})",
            lambda: f"$SUBSTR({item()},{','.join(self.several(number, 2))})",
            lambda: f"$CHOICE({number()},{self.pick('L', 'a,b,c,d', 'a,,c, d', 'a, ,c,', item())})",
            lambda: f"$ENV({self.pick('FUZZ', 'UNSET')}{self.pick('', ':d', ':', ':$(N)', ':-1')})",
            lambda: f"$RANDOM_CHOICE({self.pick('y', 'N', 'y, y', 'y,,y', 'y,', ' N', '', 'EMPTY')})",
            lambda: f"$RANDOM_INTEGER({self.pick(*parts.RANGES)})",
            lambda: f"$BASENAME({path()}{self.pick('', '', ',.gz', ', .D', ',', ',c')})",
            lambda: f"$DIRNAME({path()})",
            lambda: f"$F{letters}({path()})",
            lambda: f"$Fd{letters}(P)",  # HTCondor reads stray memory for more `d`s than folders
            lambda: f"$F{letters}({path()})",
        )()

    def condition(self) -> str:
        roll = self.random.random()
        if roll < 0.07:
            return self.pick("", "defined ", "version ") + "".join(
                self.several(lambda: self.pick(*parts.CONDITION_PARTS), 4)
            )
        if roll < 0.4:
            major, minor, _ = self.version
            wanted = self.pick(
                "8.1.6", "30.0", f"{major}.{minor}", f"{major}.{minor}.0", str(self.version), "v9.0"
            )
            text = f"version {self.pick('<', '<=', '==', '=', '!=', '>=', '>')}{self.pick(' ', '')}{wanted}"
        else:
            text = self.pick(self.pick(*parts.CONDITIONS), f"defined {self.name('A')}")
        return self.pick("", "", "", "!", "! ") + text

    def conditional(self, depth: int) -> str:
        colon = ":" if self.chance(0.05) else ""
        heads = [f"{self.pick('if', 'if', 'IF')} {self.condition()}"]
        heads += self.several(lambda: f"elif {self.condition()}", self.pick(0, 0, 2), 0)
        heads += self.pick([], [], ["else"], ["else"], ["else if false"])
        arms = "".join(f"{colon}{head}\n{self.statements(depth, 2)}" for head in heads)
        return arms + colon + self.pick("endif", "endif", "Endif # done")

    def template(self):
        template = self.pick(*self.templates)
        self.note_knobs(template)
        return template

    def note_knobs(self, template) -> None:
        for name in re.findall(r"(?m)^\s*(\w[\w.$():]*)\s*@?=", template.body):
            self.names += [re.sub(r"\$\(.*?\)", each, name) for each in ("1", "2")]
        for category, name in re.findall(r"(?mi)^\s*use (\w+)\s*:\s*(\w+)", template.body):
            self.note_knobs(templates(self.version)[category.lower()][name.lower()])

    def use(self) -> str:
        template = self.template()
        call = template.name
        if "$(1" in template.body or self.chance(0.1):
            arguments = [self.pick("1", "2"), *self.several(lambda: self.pick(*parts.ARGUMENTS), 3, 0)]
            call += self.pick("(", " (") + self.pick(",", ", ").join(arguments[self.chance(0.15) :]) + ")"
        calls = self.pick(call, call, call.lower(), f"{call}, {call}", f"{call} {call}")
        return f"{self.pick('use', 'use', 'USE', '@use')} {template.category}{self.pick(':', ' : ')}{calls}"

    def automatic_use(self) -> str:
        template = self.template()
        return f"AUTO_USE_{template.category}_{template.name} = {self.condition()}"

    def include(self, depth: int) -> str:
        name = f"f{len(self.files)}"
        self.files[name] = ""
        self.files[name] = self.file(depth)
        if self.chance(0.2):
            return f"include {self.pick('ifexist', 'ifexists')} : {self.pick(name, 'nope', '$(NOPE)', '.')}"
        return self.pick("include : ", "@include:", "INCLUDE : ./", "include : $(NOPE)") + name

    def local_sources(self) -> str:
        def setting() -> str:
            return self.pick(
                f"LOCAL_CONFIG_DIR = {self.pick(*parts.FOLDER_LISTS)}\n",
                f"LOCAL_CONFIG_FILE = {self.pick(*parts.FILE_LISTS)}\n",
                f"REQUIRE_LOCAL_CONFIG_FILE = {self.pick('false', 'False', 'fine', '0', 'no', '')}\n",
                f"LOCAL_CONFIG_DIR_EXCLUDE_REGEXP = {self.pick('x$', '^[[:digit:]]', 'b', '', '(')}\n",
            )

        in_folders = self.several(lambda: self.pick("d1/", "d2/") + self.pick(*parts.FOLDER_FILES), 6)
        for name in (*in_folders, "l1", "l2", "l3"):
            self.files[name] = f"ORDER = $(ORDER) {name}\n" + (setting() if self.chance(0.3) else "")
        self.names.append("ORDER")
        return "".join(self.several(setting, 3))

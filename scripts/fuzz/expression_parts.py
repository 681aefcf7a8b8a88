"""The ads that generated expressions are evaluated in, and the pieces that they are made of."""

MY = r"""[
    Memory = 4096; Cpus = 8; Load = 0.25; Name = "slot1@node7"; Idle = true; Blank = undefined; Shared = 1;
    Free = Memory - Used; Used = 1024; Fits = TARGET.RequestMemory <= Memory && Disk > Quota.Size;
    Loop = Loop + 1; Tags = {"ssd", "IB", Name}; Sizes = {1, Cpus, 2.5, Blank}; Path = "a\tb\\c";
    Dev = [Cap = 8.6; Twice = Cpus * 2; Shared = 3; Inner = [Up = Cap]]; Cond = Cap > 8 || Lost is MY.Gone;
    Ping = Pong ?: 1; Pong = isUndefined(Ping) ? 2 : Ping + Dev["Inner"].Up;
    GPUs = {[Cap = 7.5; Mem = 16], [Cap = 8.6; Mem = Cpus]}
]"""
TARGET = """[
    RequestMemory = 2048; Owner = "ann"; Shared = 2; Blank = 5; Wants = TARGET.Memory >= RequestMemory;
    Mine = MY.Shared; Reach = Cpus; Groups = {Owner, Shared, Lost}; Need = [Cap = Shared]
]"""
USER_MAPS = {
    "groups": r"""# comment
* ann Physics, bio
* bob "chem, Bio ,,geo"
* /^(.*)@(.*)$/ \2.\1\3
* /^A/i \0\x
* bob never
* "a b" spaced
* /(/ invalid
short
GSI ann by-method
* /a\\d\/(.+)/U <\1>
* b ,
"""
}

_words = str.split

NAMES = _words(r"""
Memory Cpus Load Name Idle Blank Shared Free Fits Tags Sizes Path Dev Cond GPUs RequestMemory Owner Wants
Mine Reach Groups Need Nope Cap Mem Twice Inner Up a b cpus
""")
PREFIXES = _words(r"""
MY. TARGET. MY. TARGET. self. other. JOB. parent. . Dev. GPUs. Dev.Inner.
""")
BINARY = _words(r"""
+ - * / % << >> >>> < <= > >= == != =?= =!= is isnt & ^ | && || && || ?:
""")
INTEGERS = _words(r"""
0 1 2 3 -1 -2 -7 5 10 59 61 1024 3600 -3725 86400 90061 1600000000 951782400 2147483647 2147483648
4294967297 -2147483649 9007199254740993 9223372036854775807 -9223372036854775807
""")
REALS = _words(r"""
0.0 -0.0 0.5 1.0 1.5 2.5 -2.5 -0.3 .1 1e3 1e-9 3725.75 1e19 1e308 -1e308 real("INF") real("NaN")
""")
PATTERN_PIECES = _words(r"""
a b c A . . ^ $ | ( ) (a) (b|c) (.) (.*) (a)? (?:ab) (?i) (?-i) (?s:.) (?=b) (?!a) (?<=a) (?<n>a) \k<n> (?1)
(?>a+) (?|(a)|(b)) (?(1)a|b) * + ? *? ++ {2} {1,2} {2,} { } [ ] [a-c] [^a] []a] [a-] [z-a] [\d,] [[:alpha:]]
[[:^upper:]] [:digit:] \d \D \w \W \s \S \h \b \B \A \z \Z \. \\ \1 \2 \g{-1} \Qa.\E \x61 \141 \cI \K \R \N
\y \pL \p{Nd} é @ , - # (?#c) (?U) (?x) {e<=1} (*F)
""")
JUNK = [
    *["(", ")", "[", "]", "{", "}", ",", ";", ".", "?", ":", "=", '"', "'", "#", "$", "\\", "//", "/*"],
    *["*/", "=>", " and ", "0x1F", "010", "5.", "4G", "1e", "??", " "],
]
STRINGS = [
    *["", " ", "a", "A", "b", "abc", "ABC", "ann", "bob", "a b", "café", "É", "true", "False", "ann@cs"],
    *["a@b@c", "1", "-2", "2.5", " 12abc", "0x1F", "0x", "1e3", "4G", "1.5k", "inf", "nan", "1e999", "+"],
    *[".", "1.9", "1.10", "1.09", "1.009", "1.0", "1.00", "10.0.1", "v2a", "a,b", "b, a,,C", "1,2,3"],
    *["1, 2.5 -4", "-1,-2", "a;b; c", " a , ,b,, ", "a\tb", ",", ";", ", ", "; ,", "a\\d/xy"],
    *['say \\"hi\\" '],
]
ENVIRONMENTS = [
    *["A=1 B=2", "b=1;A=x y", "|Z=1|a=2;3", "A='x y' B=''''", "A=it's", "=1", "A", "$$(X)", "A=3", "''"],
]
TIMES = [
    *["2020-02-29T12:30:45+00:00", "2001-01-01", "20030125T090000-0600", "1999-13-32 25:61Z", "junk"],
    *["1970"],
]
DURATIONS = ["02:00", "1+01:01:01", "-5", "1d 2h 3m 4.5s", "90", "x", ""]
FORMAT_PIECES = [*"aAbBcCdDeFgGhHIjklmMnpPrRsStTuUVwWxXyYzZ%q", "Ey", "Od", "Ea"]

"""The pieces that generated configurations are made of."""

# Each may refer to itself and to those after it, so that cycles stay rare.
KNOBS = ("A", "B", "C", "D", "NEGOTIATOR_INTERVAL", "MAX_FILE_DESCRIPTORS", "TRUST_UID_DOMAIN", "E")
CONSTANTS = "N = 2\nR = 2.5\nP = /data/run/out.tar.gz\nL = x, y ,z\nX = $(N) * 3\nW = N\nEMPTY =\n"
NAMES = (
    "N", "R", "P", "L", "X", "W", "EMPTY", "NOPE", "MINUTE", "SUBSYSTEM", "LOCALNAME", "IsSchedd", "DOLLAR",
)  # fmt: skip
PREFIXES = ("SCHEDD.", "schedd.", "TOOL.", "MINE.", "SCHEDD.MINE.", "COLLECTOR.")
NUMBERS = ("0", "1", "2", "3", "-1", "-2", "010", "+1", " 1", "1 ", "2.9", "1e1", "0x10", "4294967297", "5m")
WORDS = (
    "x", "one two", "true", "TRUE", "False", '"q r"', "'s'", "a,b", "a,,b", "# note", "é", "1+2", "7/2", "N",
    '{1,"a"}', "[a=1]", "undefined", 'strcat("a","b")', "=", ":", ";", "@", "(", ")", "\\ ", "a.b", "\t",
)  # fmt: skip
NEAR_MACROS = (
    "$", "$$", "$(", "$()", "${N}", "$N", "$( N )", "$(N-1)", "$$(N)", "$$([1])", "$int(N)", "$(:x)",
)  # fmt: skip
PATHS = (
    "/a/b/c.d", "a/b/", "/", "c", ".rc", "a.b.c", "a.b/c", '"/a b/c.d"', "'x/y.z'", "a\\b\\c.d", "c.", "",
)  # fmt: skip
FORMATS = {
    "INT": (
        "%d", "%5d", "%-4dx", "%03d", "%x", "%#x", "%#o", "%u", "%lld", "%+d", "% d", "n=%d%%", "%.3d",
        "%.0d",
    ),
    "REAL": (
        "%f", "%.2f", "%.0f", "%g", "%e", "%8.1f", "%G", " %lf", "%#g", "%+07.2f",
    ),
    "STRING": (
        "%s", "%6s", "%-6s.", "%.2s", "<%s>", "%06s",
    ),
}  # fmt: skip
ODD_FORMATS = ("", "x", "%", "%%", "%d", "%f", "%s", "%v")
CONDITIONS = (
    "true", "false", "YES", "no", "t", "F", "0", "1", "-1", "0.0", ".5", "1e0", "$(NOPE)", "$(N)",
    "$(IsSchedd)", "$INT(X)", "$EVAL(1>2)", "defined", "defined use ROLE", "defined use role:execute",
    "defined use ROLE:Nope", "defined $(W)", "defined $(NOPE)", "defined 5", "defined yes",
)  # fmt: skip
CONDITION_PARTS = (
    "defined ", "version ", "use ", "ROLE", ":", "N", "e", "_", "/", "1", "0", "25", "8.1", ".", "-", "+",
    " ", ">", "=", "!", "v", "true", "&&", "(", ")", "$(L)", "#",
)  # fmt: skip
ARGUMENTS = ("1", "2", "50%", "x y", "$(N)", "", " ", "f(1,2)", "[a,b]", "cpus=1", '"s"', "-x", "true")
ODD_LINES = (
    "", "  ", "# note", "# note \\", "#opt:oldcomment", "#opt:newcomment", "#opt:strict", "[Site]", "\\",
    "warning : $(N)", "use = 1", "include = 1", "RunBenchmarks : 1", "use ROLE :", "$(W) = 3", "HOSTNAME = h",
    "SUBSYSTEM = S", "OPSYS = os", "UID_DOMAIN =", "DOLLAR = d", "A_$(N) = 1", "@warning 3 : x",
)  # fmt: skip
BAD_LINES = (
    "error : stop", "error 7 : x", "[Site Policy]", "else", "endif", "elif true", "elseif true", "if",
    "if true", "word", "MY-KNOB = 1", "= 1", "@end", "use ROLE", "use NOPE : x", "use ROLE : Nope",
    "include other : f1", "include : nope", "A@=x", "A @ = 1", ": A = 1", "if = 1", "use : ROLE",
    "\ufeffA = 1", "A\u00a0= 1",
)  # fmt: skip
FOLDER_FILES = (
    "10-x", "100-x", "9-x", "B", "_u", "a", "a.bak", "a~", ".h", "#c", "s.sh", "r.rpmnew", "sub/z",
)  # fmt: skip
NOISE = ' \t\r\\$():=,@#!"\n'
RANGES = ("3,3", "1, 4, 9", "-2,-2,", "3x,3", "3,3,x", "2,1", "1,N", "1,,1")
FOLDER_LISTS = ("d1", "d1", "d1/ d1", "d2, d1", "$(LOCAL_CONFIG_DIR) d2", "nope d2", "l1", "")
FILE_LISTS = ("l1", "l2 l1", "l1,l1", "$(LOCAL_CONFIG_FILE), l3", "d1", "", "l1, l2, l3", "l3", "nope l2")

"""The pieces from which random routes, transforms and jobs are put together."""

NAMES = ("Alpha", "beta", "Gamma", "delta_1", "Gpu", "Zed", "_last", "m2", "Short", "LONG")
ATTRIBUTES = ("Cpus", "Mem", "Vo", "Tag", "Flag", "Extra", "NewA", "newB", "Out")
VARIABLES = ("x", "y", "Zz", "SITE", "flag")
JOB_VALUES = {
    "Cpus": ("1", "4", "8", "0", '"two"', "2.5", "Mem / 1000"),
    "Mem": ("2000", "16000", "Cpus * 2", "undefined", "MY.Cpus+1", "TARGET.Cpus"),
    "Vo": ('"cms"', '"ATLAS"', '""', '"a b"', r'"a\d"', '"$(x)"', r'"say \"hi\""', '("cms")'),
    "Tag": ('"t12"', "{1,2}", "error", "Tag", "[a=1]", "1.50", '"true"'),
    "Flag": ("true", "false", "undefined", "1", "Cpus > 1", "TRUE"),
    "Requirements": ("true", "TARGET.Memory > 1"),
    "Out": ('"out"', '"dir/out"'),
    "Err": ('"err"', '"dir/sub/e"'),
    "TransferOutputRemaps": ('"out=o2;err = e2"', '"dir=/d; o=p"', '"out=err;err=x/y;x=z"', '""', "3"),
    "CurrentHosts": ("0",),
    "OsUser": ('"bob"',),
    "QDate": ("1700000000",),
    "RoutedToJobId": ('"7.0"',),
    "GridResource": ('"old"',),
}
ODD_JOB_LINES = (
    "JobStatus = 2", "JobStatus = 1.0", "JobStatus = true", 'Managed = "External"', 'Managed = "external"',
    'Managed = "ScheddDone"', 'RoutedBy = "jobrouter"', 'RoutedBy = "other"', "StageInStart = 5",
    "StageInStart = 5\nStageInFinish = 6", "StageInStart = undefined", "Owner = undefined", "Owner = 5",
    "Owner = Vo", "JobUniverse = 9", "JobUniverse = 2 + 3",
)  # fmt: skip
TESTS = (
    "true", "true", "Cpus > 1", "Cpus >= 8", "Mem < 4000", 'Vo == "cms"', 'Vo =?= "atlas"', "Flag",
    "Flag =?= true", "Extra is undefined", "NewA isnt undefined", "(Cpus ?: 1) < 4", "Cpus",
    "TARGET.Cpus > 1", "MY.Cpus > 1", "TARGET.Vo =!= \"cms\"", r'regexp("\d", Tag)',
    'stringListMember(Vo, "cms,atlas")', "JobUniverse == 5", "false",
)  # fmt: skip
ODD_TESTS = (
    '"true"', "nosuch(1)", "Tag", "Requirements", "$(SITE)", 'Vo == "$(SITE)"', "Cpus >", "Cpus > 1 # note",
    "2", "Requirements =!= undefined", "Mem ?: 0 > 1", "Cpus = 1", "undefined", "true /* c */",
    "RouteName is undefined",
)  # fmt: skip
VALUES = (
    "1", "-2", "1.50", "true", "undefined", '"text"', '""', "Cpus", "Cpus*2", "Mem ?: 5 * 2", "MY.Mem",
    "TARGET.Mem", 'strcat(Vo, "-", Cpus)', "{1, Cpus, \"s\"}", "[a = Cpus]", "Tag", "NewA", "newB + 1",
    "Cpus > 1", "1e3", "ClusterId", "JobUniverse", 'split("a b")', "unparse(Mem)", "isUndefined(Extra)",
    "Cpus / 3.0", "Vo", "Flag", "$(x)", '"$(x)"', "$(y:7)", '"$(Zz:a b)"', "$(SITE)", '"$(SITE)"', "$(flag)",
    '"$(LATE)"', "$(N) * 2", "$(MY.Cpus)", '"$(MY.Vo)"', "$(My.Mem) * 2", "$(MY.Extra:3)", '"$(MY.Vo:none)"',
    "$(MY.Tag)", "$(MY.NewA)",
)  # fmt: skip
ODD_VALUES = (
    r'"a\tb"', r'"\w"', r'"a\\b"', r'"a\"b"', "1 # note", "1 // note", "1;", "1 2", "(1", "'Cpus'", "=1",
    "a b", '"$$(x)"', '"${x}"', '"$(DOLLAR)(x)"', "$INT(N)", "$INT(N,%03d)", "$REAL(N)", "$EVAL(Cpus)",
    '"$EVAL(x)"', "$Fq(SITE)", '"$Fn(MY.Out)"', '"$SUBSTR(SITE,1,2)"', '"$SUBSTR(MY.Vo,1)"', "$CHOICE(1,5,6)",
    '"a$INT(MY.Vo)b"', "$REAL(MY.Missing)", "$CHOICE(MY.Vo,5,6)", '"$INT(N,%q)"', '"$SUBSTR(SITE,MY.Vo)"',
    '"$STRING(x)"', '"$(TARGET.Vo)"', '"$(Owner)"', "$(IsLinux)", "$(nothing)", '"$($(x))"',
    "Flag ? 1 : 2) junk", '"a=b:c"', '"a@=b"', "error", "0x10", "2K", "- 1", "$(EMPTY:4)", '"$Fq(MY.Extra)"',
    '"é"',
)  # fmt: skip
TEXTS = (
    "1", "0", "true", "word", '"quoted"', "a b", "", "Cpus + 1", "$(MY.Cpus)", "$(N)", "$(SITE)-x", "3 + 4",
)  # fmt: skip
CONDITIONS = (
    "true", "false", "defined x", "defined MY.Extra", "defined MY.Vo", "! defined MY.Flag", "defined SITE",
    "1", "0", "defined y", "$(nothing)", "version >= 24.0", "defined MY.NewA", "$(flag:false)", "!$(nothing)",
    "defined EMPTY",
)  # fmt: skip
ODD_CONDITIONS = (
    "Cpus > 1", "! Cpus > 1", "$(MY.Flag)", "$(MY.Cpus) > 1", "$(x)", "Flag", "yes", "$(MY.Cpus)",
    "defined $(x)", "(true)", "MY.Flag", "1 + 1", "-1", "", "defined", "defined MY.Vo && true", '"a"',
    "isUndefined(Extra)", "1.5", "true || x", "$(MY.Vo)", "Cpus+1", "!!true",
)  # fmt: skip
PATTERNS = (
    "/^new/", "/^(c)(pus)$/", "/^(Vo|Tag)$/", "/a$/", "/^(x)?(Mem)/", "/^(Mem)(x)?/", "/ew/g", "/^Fl/g",
    "/^(F.+)/U", "/(/", "/^vo/i", "/(?-i)^vo/", "/^Tag |^Flag/",
)  # fmt: skip
NEW_NAMES = (r"Old_\0", r"\1_x", r"N\2", "Fixed", r"\2\1", r"a-\0", r"$(y:p)_\0")
ODD_LINES = (
    "nonsense", "SET", "SET NewA =1", "DELETE",
    "&& true", "$(x)", "queue = 1", "use ROLE : Submit", "error : stop", "warning : note", "endif", "else",
    "if true", "TRANSFORM", "TRANSFORM 2", "NAME other", "NAME : x", "REQUIREMENTS", "REQUIREMENTS = false",
    "UNIVERSE", "REQUIREMENTS(false)", "+Cpus = 77", "MY.Vo = shadow", "-Mem = 1", "set_NewA = 1", "x : 1",
    "a-b = 1", "x += 1", "DELETE /a", "DELETE /Vo/x", "DELETE Vo Tag", 'SET "NewA" 5', "COPY Cpus, NewA",
    "RENAME Vo= Tag", "COPY Cpus 1x", "COPY Cpus NewA newB", "EVALMACRO x, 9", "EVALMACRO y = 8",
    "SET MY.NewA 1", "$(SITE)_v = 1", "SET $(x) 1", "x @=t\n1\n+ 2\n@t", "y @=t", "include : extra",
    "include : missing", "include ifexist : missing", "[x]", "RENAME Vo VO", "COPY Vo vo", "DELETE Vo,",
    "x y = 1", "SET NewA : 1", ":if true\n:SET NewA 3\n:endif", "= 1", "UNIVERSE 7", "REQUIREMENTS Cpus > 1",
    "transform = 1", "SET = 1", "EVALSET NewA , , 1", "x =$(x)$(x)",
)  # fmt: skip
SHORT_LINES = ("SET NewA", "SET NewA=1", "SET NewA =", "COPY Cpus")
UNIVERSES = (
    *["UNIVERSE vanilla"] * 6, "UNIVERSE 5", "UNIVERSE Local", "TargetUniverse = 5",
    'GridResource = "batch slurm"', 'GridResource = "batch slurm"', "GridResource = batch $(SITE)", "",
    "UNIVERSE = vanilla", "UNIVERSE docker", "TargetUniverse = vanilla", "TargetUniverse = $(N)+2",
    "UNIVERSE grid\nGridResource =", "UNIVERSE 5 # x", "UNIVERSE $(N)", "UNIVERSE vanilla # x",
    'GridResource = "a" "b"', "TargetUniverse = 0",
)  # fmt: skip
SETTINGS = (
    "MaxJobs = 1", "MaxJobs = 2", "MaxJobs = -1", "MaxJobs = 0", "MaxIdleJobs = 1", "MaxIdleJobs = -1",
    "MaxJobs = lots", "MaxJobs = $(N) - 1", "MaxIdleJobs = 2.7", "MaxJobs = true", "MaxJobs = 99999999999",
    "MaxJobs = $(MY.Cpus)", "EditJobInPlace = true", "EditJobInPlace = Cpus > 1",
    "EditJobInPlace = TARGET.Flag", "EditJobInPlace = (", "JobShouldBeSandboxed = Flag", 'SendIDTokens = "t"',
    "SendIDTokens =", "SendIDTokens = undefined", "SendIDTokens = Extra", "UseSharedX509UserProxy = Flag",
    "MaxJobs =",
)  # fmt: skip
KNOBS = (
    "JOB_ROUTER_ROUND_ROBIN_SELECTION = true", "JOB_ROUTER_MAX_JOBS = 3", "JOB_ROUTER_NAME = other",
    "MaxJobs = 2", "JOB_ROUTER_DEFAULT_MAX_IDLE_JOBS_PER_ROUTE = 2",
    "JOB_ROUTER_DEFAULT_MAX_JOBS_PER_ROUTE = 1", "x = knob", "GridResource = global",
    "JOB_ROUTER_SOURCE_JOB_CONSTRAINT = Cpus =!= 4", "flag = true",
    "JOB_ROUTER_SOURCE_JOB_CONSTRAINT = TARGET.Flag || Cpus > $(N)", "JOB_ROUTER_SOURCE_JOB_CONSTRAINT =",
)  # fmt: skip
OWN_FIELDS = (
    "limit = 4", "limit = 1 + 1", "twice = limit * 2", "sum = Cpus + 1", 'label = "site"', "MaxJobs = 2",
    'MaxIdleJobs = "1"', "MaxJobs = limit", "EditJobInPlace = TARGET.Cpus > limit", "Mem = 123",
    "off = false", "OverrideRoutingEntry = false", 'vos = {"cms", label}', "delete_Vo = false",
    "delete_Tag = true", 'copy_Cpus = "NewA"', 'copy_Vo = label', "copy_Mem = 5", 'Copy_NewA = "Extra"',
)  # fmt: skip
OWN_USES = (
    "TARGET.Cpus > limit", "Cpus < MY.limit", "Cpus == twice", "sum * 2 > 5", "label", "off || Flag",
    "Tag > 1 && off", "member(TARGET.Vo, vos)", "strcat(label, TARGET.Vo)",
    "ifThenElse(limit isnt undefined, limit, Cpus)", "Name", "MY.Extra ?: TARGET.Cpus", "Cpus && !off",
    "off ? Vo : Cpus",
    "limit ?: Cpus", "off ?: Cpus", "label ?: 1", "TARGET.Mem ?: Mem",
    "Tag > 1 || !off", "limit + TARGET.Cpus + 1",
)  # fmt: skip

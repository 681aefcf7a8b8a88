"""What a job's JobStatus, JobUniverse and ConcurrencyLimits may hold.

`attributes.attribute_values` has the numbers' names in prose. They are plain integers, because the evaluator
takes no subclass of `int` for one.
"""

IDLE, RUNNING, REMOVED, COMPLETED, HELD, SENDING_OUTPUT, SUSPENDED = range(1, 8)
ACTIVE = (RUNNING, SENDING_OUTPUT, SUSPENDED)

# Each is numbered by its place, from 1. The retired ones keep theirs.
UNIVERSES = (
    "standard", "pipe", "linda", "pvm", "vanilla", "pvmd", "scheduler", "mpi", "grid", "java", "parallel",
    "local", "vm",
)  # fmt: skip
VANILLA, SCHEDULER, MPI, GRID, JAVA, PARALLEL, LOCAL, VM = 5, *range(7, 14)
RETIRED_UNIVERSES = {1: "Standard", 2: "Pipe", 3: "Linda", 4: "PVM", 6: "PVMD"}  # as HTCondor spells them
ON_THE_SCHEDD = (SCHEDULER, LOCAL)
WITHOUT_SLOT = (*ON_THE_SCHEDD, GRID)  # Such a job has no shadow either.

LIMIT_NAME = r"[a-z_]\w*(?:\.[a-z_]\w*)?"  # a pattern for a concurrency limit, in lower case

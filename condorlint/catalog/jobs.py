"""The numbers that JobStatus and JobUniverse hold. `attributes.attribute_values` has their names in prose.

They are plain integers, because the evaluator takes no subclass of `int` for one.
"""

IDLE, RUNNING, REMOVED, COMPLETED, HELD, SENDING_OUTPUT, SUSPENDED = range(1, 8)

# Each is numbered by its place, from 1. The retired ones keep theirs.
UNIVERSES = (
    "standard", "pipe", "linda", "pvm", "vanilla", "pvmd", "scheduler", "mpi", "grid", "java", "parallel",
    "local", "vm",
)  # fmt: skip
VANILLA, SCHEDULER, MPI, GRID, JAVA, PARALLEL, LOCAL, VM = 5, *range(7, 14)

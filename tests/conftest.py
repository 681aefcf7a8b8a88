"""Settings for the whole test run."""

import gc

from condorlint.cli.main import collect_garbage_seldom


def pytest_collection_finish():
    """Tests run the commands in this process, so they miss what the program sets up when it starts."""
    collect_garbage_seldom()
    gc.freeze()  # The collected tests live to the end, and need not be searched again and again.

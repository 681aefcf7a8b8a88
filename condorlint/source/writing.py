"""Replacing a file so that no reader, and no interruption, ever finds it half written."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

from condorlint.source.errors import InputError

_BUFFER_BYTES = 256 * 1024


@contextmanager
def atomic_write(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A stream whose bytes replace `path` once the block ends well. Keeps mode, owner and symlinks."""
    try:
        old = os.stat(path) if os.path.exists(path) else None
        if old is not None and not stat.S_ISREG(old.st_mode):
            with open(path, "wb") as device:  # /dev/stdout and the like cannot be replaced
                yield device
        else:
            with _replacing(os.path.realpath(path), old) as stream:
                yield stream
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", os.fspath(path)) from None


@contextmanager
def _replacing(target: str, old: os.stat_result | None) -> Iterator[BinaryIO]:
    folder, name = os.path.split(target)
    draft = os.path.join(folder, f".{name[:100]}.{os.urandom(4).hex()}.tmp")  # config.d skips dot files
    try:
        with open(draft, "xb", _BUFFER_BYTES) as stream:
            if old is not None:
                with suppress(PermissionError):
                    os.fchown(stream.fileno(), old.st_uid, old.st_gid)
                os.fchmod(stream.fileno(), stat.S_IMODE(old.st_mode))
            yield stream
        os.replace(draft, target)
    finally:
        with suppress(FileNotFoundError):
            os.unlink(draft)

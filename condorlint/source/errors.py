"""The one kind of exception that ends a command with a message instead of an answer."""

from __future__ import annotations

from condorlint.source.files import Span


class InputError(Exception):
    """Input that condorlint cannot answer for. The text names the file, the line and the cause."""

    def __init__(self, cause: str, path: str | None = None, line: int | None = None) -> None:
        place = "" if path is None else f"{path}: " if line is None else f"{path}:{line}: "
        super().__init__(place + cause)
        self.cause = cause
        self.path = path
        self.line = line


class UnreadableError(InputError):
    """A file or folder is there, or may be, but the operating system does not hand over its contents."""


class LimitError(InputError):
    """The input is past one of the limits in `condorlint.source.limits`."""


def fault_at(span: Span, cause: str) -> InputError:
    """Return an error at `span`. Text that nobody can edit has no line worth naming."""
    return InputError(cause, span.path, span.line if span.file.editable else None)


def limit_at(span: Span, cause: str) -> LimitError:
    """Like `fault_at`, for input that is past a limit."""
    return LimitError(cause, span.path, span.line if span.file.editable else None)

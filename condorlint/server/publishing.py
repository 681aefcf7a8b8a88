"""Keeping the editor's diagnostics current."""

from __future__ import annotations

import traceback
from collections.abc import Iterable

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from condorlint.report.safe_text import visible
from condorlint.server.buffers import Buffer, Snapshot
from condorlint.server.diagnostics import BufferReport, Obstacle, reports_on


class Publisher:
    """Remembers the last report on each open file, and sends what has changed."""

    def __init__(self, server: LanguageServer) -> None:
        self._server = server
        self._reports: dict[str, BufferReport] = {}
        self._sent: dict[str, tuple[int | None, list[types.Diagnostic]]] = {}

    def diagnostics_of(self, uri: str) -> list[types.Diagnostic]:
        return self._reports[uri].diagnostics if uri in self._reports else []

    def refresh(self, snapshot: Snapshot, uris: Iterable[str]) -> None:
        """Check those of `uris` that are open, and forget the files that are closed."""
        obstacles, notices = self._obstacles(), self._notices()
        self._reports = {uri: each for uri, each in self._reports.items() if uri in snapshot.buffers}
        homes: dict[str, list[Buffer]] = {}
        for buffer in filter(None, map(snapshot.buffers.get, uris)):
            homes.setdefault(snapshot.home(buffer), []).append(buffer)
        for buffers in homes.values():
            self._reports.update(_despite_faults(snapshot, buffers))
        self._publish()
        for message, obstacle in self._obstacles().items():
            # In an open file the diagnostic is enough, and each key would bring up another message.
            if message not in obstacles and obstacle.uri not in snapshot.buffers:
                params = types.ShowMessageParams(types.MessageType.Error, f"condorlint: {message}")
                self._server.window_show_message(params)
        for notice in sorted(self._notices() - notices):
            self._server.window_log_message(types.LogMessageParams(types.MessageType.Info, visible(notice)))

    def _obstacles(self) -> dict[str, Obstacle]:
        return {each.message: each for report in self._reports.values() for each in report.obstacles}

    def _notices(self) -> set[str]:
        return {each for report in self._reports.values() for each in report.notices}

    def _publish(self) -> None:
        wanted = {uri: (each.version, list(each.diagnostics)) for uri, each in self._reports.items()}
        for _, uri, diagnostic in self._obstacles().values():
            if uri is not None and diagnostic is not None:
                wanted.setdefault(uri, (None, []))[1].append(diagnostic)
        for uri in {**self._sent, **wanted}:
            version, diagnostics = wanted.get(uri, (None, []))
            if uri not in wanted or wanted[uri] != self._sent.get(uri):
                params = types.PublishDiagnosticsParams(uri, diagnostics, version)
                self._server.text_document_publish_diagnostics(params)
        self._sent = wanted


def _despite_faults(snapshot: Snapshot, buffers: list[Buffer]) -> dict[str, BufferReport]:
    """A fault must not leave old diagnostics standing, or keep other projects from being checked."""
    try:
        return reports_on(snapshot, buffers)
    except Exception as error:
        traceback.print_exc()
        fault = Obstacle(
            visible(f"a fault in condorlint ({error!r}); please report it with the server's log")
        )
        return {each.uri: BufferReport(each.version, [], [fault], []) for each in buffers}

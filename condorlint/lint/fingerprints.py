"""Names for findings that stay the same when lines move or messages are reworded.

Baselines store them, so what goes into one must never change.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from condorlint.lint.findings import Diagnostic


def fingerprints(diagnostics: Iterable[Diagnostic]) -> list[str]:
    """Return each finding's fingerprint, made from its rule, file, knob and marked text.

    Findings that agree in all four are numbered in order.
    """
    seen: Counter[str] = Counter()
    found = []
    for diagnostic in diagnostics:
        marked = "".join(diagnostic.span.text.partition("\n")[0].split())
        key = "\n".join((diagnostic.rule, diagnostic.tree_path, diagnostic.subject.upper(), marked))
        seen[key] += 1
        found.append(_digest(f"{key}\n{seen[key]}"))
    return found


def _digest(text: str) -> str:
    import hashlib

    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()[:32]

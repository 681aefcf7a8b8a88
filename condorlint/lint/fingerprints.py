"""Names for findings that stay the same when lines move or messages are reworded.

Baselines store them, so what goes into one must never change.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from condorlint.lint.findings import Diagnostic


def fingerprints(diagnostics: Iterable[Diagnostic]) -> list[str]:
    """From the rule, the file, the knob and the marked text. Like findings are numbered in order."""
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

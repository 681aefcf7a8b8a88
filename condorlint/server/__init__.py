"""The language server. It speaks the protocol, and asks the packages below it for every answer.

Each check and each request starts from a new `Snapshot`: the open files as an `Overlay` on the disk. Findings
come from `run_check`, mentions and completions from `model.editing`, and a hover's facts from
`dry_runs.knob_summaries`. Only what is keyed by text outlives a snapshot, within bounds: parsed expressions,
and the solver's answers. Mark a large cache that is keyed by spans with `@holds_files`, so that it is
emptied.
"""

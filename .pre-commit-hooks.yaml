- id: condorlint
  name: condorlint
  description: Check HTCondor configuration.
  entry: condorlint check --skip-unrecognised
  language: python
  # Every file is offered, since configuration is recognised by content. A commit that only
  # deletes files offers none, and can still break what is left.
  types: [file]
  always_run: true
  require_serial: true
  # Without stages it also runs at commit-msg, where the file that it gets is the message.
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"

- id: condorlint-test
  name: condorlint test
  description: Run the site's policy tests (*.condortest.toml).
  entry: condorlint test
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"

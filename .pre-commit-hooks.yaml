- id: sayso
  name: sayso check
  description: Stop a commit that breaks, bends or silences a test.
  entry: sayso check --base HEAD --accept unproven
  # An environment of pre-commit's own would hide the project's Python from its tests.
  language: system
  pass_filenames: false
  always_run: true
  require_serial: true
  stages: [pre-commit]

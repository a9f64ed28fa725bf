- id: ken-check
  name: ken check
  description: Name the calls and imports that the staged change breaks
  entry: ken check --staged
  language: python
  # Warnings leave the exit code 0, and pre-commit hides the output of a hook that passes.
  verbose: true
  # A deletion can break other files, and pre-commit passes no deleted file.
  always_run: true
  pass_filenames: false

- id: ken-sweep
  name: ken check --sweep
  description: Report every finding in the repository, old ones too
  entry: ken check --sweep
  language: python
  verbose: true
  always_run: true
  pass_filenames: false

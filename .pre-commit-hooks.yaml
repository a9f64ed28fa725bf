- id: ken-check
  name: ken check
  description: Name the calls and imports that the staged change breaks
  entry: ken check --staged
  language: python
  # A deletion can break other files, and pre-commit passes no deleted file.
  always_run: true
  pass_filenames: false

- id: ken-sweep
  name: ken check --sweep
  description: Report every finding in the repository, old ones too
  entry: ken check --sweep
  language: python
  always_run: true
  pass_filenames: false

- id: saywhy
  name: saywhy
  description: Check that the commit message says what changed and why.
  language: python
  entry: saywhy check
  args: [--edit] # pre-commit appends the message's file, so args of your own must end with --edit too
  stages: [commit-msg]
  always_run: true
  verbose: true # advice exits 0, and pre-commit would hide it

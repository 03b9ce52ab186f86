- id: crdgate-check
  name: crdgate check
  description: Check the branch's CRD changes against the remote's default branch.
  language: golang
  entry: crdgate check
  # A deleted CRD is a break too, and pre-commit passes no deleted files.
  always_run: true
  pass_filenames: false

- id: crdgate-lint
  name: crdgate lint
  description: Find deprecated APIs, server-side fields and invalid CRDs in the staged files.
  language: golang
  entry: crdgate lint
  types_or: [yaml, json]
  exclude: (^|/)(testdata|vendor|node_modules)/
  require_serial: true

- id: crdgate-fix
  name: crdgate fix
  description: Remove server-side fields from the staged CRD files.
  language: golang
  entry: crdgate fix
  types_or: [yaml, json]
  exclude: (^|/)(testdata|vendor|node_modules)/
  require_serial: true

- id: warplint
  name: warplint
  description: Finds divergence in CUDA device code.
  entry: tool/packaging/pre-commit-hook --no-remarks
  language: script
  files: \.cuh?$
  require_serial: true
- id: warplint-fix
  name: warplint-fix
  description: Applies warplint's safe fixes.
  entry: tool/packaging/pre-commit-hook --no-remarks --fix
  language: script
  files: \.cuh?$
  require_serial: true

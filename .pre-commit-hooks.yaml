- id: warplint
  name: warplint
  description: Finds bugs and slow code in CUDA and HIP kernels.
  entry: tool/packaging/pre-commit-hook --no-remarks --skip-host-files
  language: script
  files: \.(cuh?|hip|h|hh|hpp|hxx|inl|py|ipynb)$
  require_serial: true
- id: warplint-fix
  name: warplint-fix
  description: Applies warplint's safe fixes.
  entry: tool/packaging/pre-commit-hook --no-remarks --skip-host-files --fix
  language: script
  files: \.(cuh?|hip|h|hh|hpp|hxx|inl|py|ipynb)$
  require_serial: true

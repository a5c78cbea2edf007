# For rattler-build. WARPLINT_STAGE is a folder that the command is installed in.
package:
  name: warplint
  version: ${{ env.get("WARPLINT_VERSION") }}
source:
  path: ${{ env.get("WARPLINT_STAGE") }}
  use_gitignore: false
build:
  script: cp -R bin share "$PREFIX"
  dynamic_linking:
    binary_relocation: false
requirements:
  run:
    - __glibc >=2.28
about:
  summary: Finds bugs and slow code in CUDA and HIP kernels
  license: Apache-2.0 WITH LLVM-exception
  license_file: share/doc/warplint/LICENSE.txt

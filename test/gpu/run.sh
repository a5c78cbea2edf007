#!/bin/sh
# Builds and runs the companion kernels, with and without fast math. Needs only
# nvcc. With "build" it only compiles. Exit status 77 means there is no GPU.
set -eu
cd "$(dirname "$0")"
arch=native
[ "${1-}" != build ] || arch=sm_90

for mode in precise fast; do
  flags=
  [ $mode = precise ] || flags=--use_fast_math
  nvcc -std=c++17 -O3 -arch=$arch $flags -I. -I$mode companions.cu -o $mode/companions
done
[ "${1-}" != build ] || exit 0

status=0
for mode in precise fast; do
  echo "mode $mode"
  $mode/companions || status=$?
  if command -v cuobjdump >/dev/null; then
    cuobjdump -sass $mode/companions | awk '
      /Function :/ { name = $3 }
      /^ +\/\*[0-9a-f]+\*\/ / && !/ NOP/ { count[name]++; if (/ (BRA|BRX|CALL)/) jumps[name]++ }
      END { for (n in count) if (n ~ /_(before|after)$/) print "code", n, count[n], jumps[n] }' | sort
  fi
done
exit $status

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
  nvcc -std=c++17 -O3 -arch=$arch $flags -I. -I$mode companions.cu -o $mode/companions &
  optimised=$!
  [ "${1-}" = build ] || nvcc -std=c++17 -G -arch=$arch $flags -I. -I$mode companions.cu -o $mode/debug
  wait $optimised
done
nvcc -std=c++17 -O3 -arch=$arch -Imemory memory.cu -o memory/companions
[ "${1-}" != build ] || exec remedies/run.sh build

status=0
echo "mode remedies"
remedies/run.sh >remedies/verdicts || status=$?
cat remedies/verdicts
[ $status != 0 ] || ! grep -qv ': confirmed: ' remedies/verdicts || status=1
echo "mode memory"
memory/companions || status=$?
if command -v ncu >/dev/null; then
  nvcc -w -O3 -arch=$arch memory/patterns.cu -o memory/patterns
  ncu --clock-control none --csv --print-units base --metrics \
    l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum,l1tex__data_pipe_lsu_wavefronts_mem_shared_op_ld.sum \
    memory/patterns | awk '
      NR == FNR { space[$1] = $2; counted[$1] = $3; all++; next }
      $5 in space && $(NF - 2) ~ "mem_" space[$5] {
        gsub(/[^0-9]/, "", $NF)
        if ($NF + 0 == counted[$5]) same++
        else print "FAIL", $5, space[$5], "counted", counted[$5], "measured", $NF
      }
      END { print same + 0, "of", all, "patterns agree with Nsight Compute"; exit same != all }' \
    memory/patterns.txt FS='","' - || status=1
else
  echo "skipped: the patterns need ncu"
fi
for mode in precise fast; do
  echo "mode $mode"
  $mode/companions >$mode/log || status=$?
  $mode/debug >$mode/debug.log || status=$?
  grep -v ^unseen $mode/log
  # nvcc makes some of these rewrites itself, so a class that a note names has
  # to show in the optimised build or in the debug one.
  if { grep -h ^unseen $mode/log $mode/debug.log | sort | uniq -d; grep ^FAIL $mode/debug.log; } |
    sed 's/^/FAIL with -G too: /' | grep .; then
    status=1
  fi
  if command -v cuobjdump >/dev/null; then
    cuobjdump -sass $mode/companions | awk '
      /Function :/ { name = $3 }
      /^ +\/\*[0-9a-f]+\*\/ / && !/ NOP/ { count[name]++; if (/ (BRA|BRX|CALL)/) jumps[name]++ }
      END { for (n in count) if (n ~ /_(before|after)$/) print "code", n, count[n], jumps[n] }' | sort
  fi
done
exit $status

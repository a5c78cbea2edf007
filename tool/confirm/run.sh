#!/bin/sh
# Runs the companions in this folder, which `warplint confirm` has written.
#   run.sh         all of them, with a line for each warning
#   run.sh N       only runs/N
#   run.sh build   only compiles them, which needs no GPU
# It needs nvcc, and for races and bounds compute-sanitizer. Exit status 77 means
# that nothing could be run.
# shellcheck disable=SC2154 # Each run's settings give the variables.
set -u
cd "$(dirname "$0")" || exit 2
limit=$(cat limit)

# compile UNIT [ARCHITECTURE]
compile() {
  [ -e "$1/kernel.cubin" ] || [ -e "$1/log" ] || (cd "$1" && sh compile.sh "${2-}" >log 2>&1)
  [ -e "$1/kernel.cubin" ]
}

first_error() { grep -m 1 -iE 'error|fatal' "$1" | sed 's|^tree/|/|'; }

# Why nothing can run; else nothing.
obstacle() {
  if ! command -v nvcc >/dev/null; then
    echo "no nvcc is on the path"
  elif ! { [ -x runner ] || nvcc -O2 -std=c++17 runner.cu -o runner >log 2>&1; }; then
    echo "the runner does not compile: $(first_error log)"
  elif [ "${1-}" != build ] && ! ./runner; then
    echo "there is no GPU"
  fi
}

# Whether the tool's report names each of the places, beside its words.
names_places() {
  echo "$places" | while read -r first last file; do
    grep -F -B 3 -A 1 -e "$words" "$1" | grep -F -e " $file:" -e "/$file:" |
      grep -qE ":($(seq -s '|' "$first" "$last"))([^0-9]|$)" || exit 1
  done
}

# judge RUN: prints the verdict, its reason, and any figures.
judge() {
  # shellcheck disable=SC1091
  . "$1/settings"
  for unit in $before $after; do
    compile "$unit" native || {
      printf 'skipped\nnvcc does not compile the source: %s\n' "$(first_error "$unit/log")"
      return
    }
  done
  if [ "$tool" = timing ]; then
    timeout -s KILL "$limit" ./runner "$1/plan" "$before/kernel.cubin" "$after/kernel.cubin" >/dev/null 2>"$1/log"
  elif command -v compute-sanitizer >/dev/null; then
    timeout -s KILL "$limit" compute-sanitizer --tool "$tool" --show-backtrace no \
      ./runner "$1/plan" "$before/kernel.cubin" >"$1/log" 2>&1
  else
    printf 'skipped\nno compute-sanitizer is on the path\n'
    return
  fi
  status=$?
  if [ "$tool" != timing ] && names_places "$1/log"; then
    printf 'confirmed\n%s names the same lines, in %s\n' "$tool" "$launch"
  elif [ $status = 137 ]; then
    printf 'skipped\n%s did not end in %s seconds; --set can give it smaller sizes\n' "$launch" "$limit"
  elif [ "$tool" = timing ] && [ $status = 0 ]; then
    sed -n 1p "$1/log"
    printf '%s, in %s\n' "$(sed -n 2p "$1/log")" "$launch"
    sed 1,2d "$1/log"
  elif [ "$tool" != timing ] && grep -qE 'Invalid __|Race reported' "$1/log"; then
    printf 'not reproduced\n%s names other lines, in %s\n' "$tool" "$launch"
  elif [ $status = 0 ]; then
    printf 'not reproduced\n%s sees nothing in %s\n' "$tool" "$launch"
  else
    printf 'skipped\n%s, in %s\n' "$(grep -v '^=====' "$1/log" | tail -n 1)" "$launch"
  fi
}

why=$(obstacle "${1-}")
if [ "${1-}" = build ]; then
  [ -z "$why" ] || { echo "$why" >&2 && exit 2; }
  for unit in units/*; do
    [ ! -d "$unit" ] || compile "$unit" || { cat "$unit/log" >&2 && why=failed; }
    rm -f "$unit/kernel.cubin" "$unit/log"
  done
  [ -z "$why" ]
  exit
fi

for number in ${1-$(seq "$(find . -path './runs/*/plan' | wc -l)")}; do
  run=runs/$number
  if [ -n "$why" ]; then printf 'skipped\n%s\n' "$why"; else judge "$run"; fi >"$run/result"
  while IFS= read -r title; do
    printf '%s: %s: %s\n' "$title" "$(sed -n 1p "$run/result")" "$(sed -n 2p "$run/result")"
  done <"$run/titles"
done
[ -z "$why" ] || exit 77

# shellcheck shell=bash
# Sourced by each check. A check runs in the checkout, and has $scratch until it ends.
set -euo pipefail
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
# shellcheck source=tools/setup.sh
source "$root/tools/setup.sh"
cd "$root"
scratch=$(mktemp -d)
log=$scratch/log
remove_scratch() {
  chmod -R u+w "$scratch"
  rm -rf "$scratch"
}
trap remove_scratch EXIT

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# Runs a command, and fails unless it exits with the given status.
expect_exit() {
  local status=0
  "${@:2}" || status=$?
  ((status == $1)) || fail "exit $status, not $1: ${*:2}"
}

# Fails unless a line of $log matches an extended regular expression.
expect_log() {
  grep -qE -- "$1" "$log" && return
  tail -n 60 "$log" >&2
  fail "the output lacks: $1"
}

# tools/lanefuzz, less its builds: for a command whose parts have been built.
built_lanefuzz() { LANEFUZZ_BUILT=$root/bazel-bin LANEFUZZ_CORPUS=$root/corpus "$root/bazel-bin/tools/cli/lanefuzz" "$@"; }

# Builds and runs the named standalone file in $scratch as its head comment says, and returns its
# status. Of two commands there, the second is the one for this machine.
run_standalone() {
  local command status=0
  command=$(sed -n 's|^ \*   \(.* \./repro\.out\)$|\1|p' "$scratch/$1" | tail -n 1)
  rm -f "$scratch/repro.out"
  (cd "$scratch" && bash -c "$command" </dev/null) || status=$?
  [[ -x $scratch/repro.out ]] || fail "the standalone file does not build"
  return "$status"
}

# Sets `current` to each BACKEND/SUITE/ARCH whose library is the one that its tests are for, and
# `moved` to the others, of which it says why they are skipped.
sort_libraries() {
  local label labels group
  mapfile -t labels < <(bazel query 'filter("/skip_reason$", //third_party:*)')
  ((${#labels[@]} > 0)) || fail "there is no backend"
  build "${labels[@]}"
  current=() moved=()
  for label in "${labels[@]#*:}"; do
    group=${label%/*}
    if grep . "bazel-bin/third_party/$label"; then moved+=("$group") && echo "SKIPPED: $group"; else current+=("$group"); fi
  done
}

# Puts conda-forge's packages in $conda, which is kept for next time, or skips the check.
need_conda() {
  if ! command -v micromamba >/dev/null; then
    echo "SKIPPED: $* is on conda-forge alone, and there is no micromamba"
    exit "$SKIPPED"
  fi
  conda=$cache/$(tr -c 'a-z0-9.\n' - <<<"$*")
  [[ -d $conda/conda-meta ]] || micromamba create --quiet --yes --prefix "$conda" --channel conda-forge "$@"
}

# The project's files whose names match an extended regular expression, each ending in a NUL.
sources() {
  find . \( -name .git -o -name lanefuzz-out -o -name 'repro_*.c*' \) -prune -o -type f -print0 | grep -zE "$1" | sort -z
}

# shellcheck shell=bash
# Sourced by tools/bench, after tools/setup.sh.
: "${root:?}"

# Builds the released commit from git's history, once, and exports its folder as LANEFUZZ_RELEASED.
# If that is set already, it names a built checkout to compare with, or is empty for none.
build_released() {
  [[ ! -v LANEFUZZ_RELEASED ]] || return 0
  local commit=3e471a5
  export LANEFUZZ_RELEASED=$root/lanefuzz-out/released/$commit
  git -C "$root" cat-file -e "$commit^{commit}" ||
    die "commit $commit is needed to compare with: run git fetch --unshallow, or set LANEFUZZ_RELEASED="
  [[ ! -x $LANEFUZZ_RELEASED/bazel-bin/tools/cli/lanefuzz || ! -e $LANEFUZZ_RELEASED/built ]] || return 0
  mkdir -p "$LANEFUZZ_RELEASED"
  git -C "$root" archive "$commit" | tar -x -C "$LANEFUZZ_RELEASED"
  # Its own script installs and builds what it needs.
  "$LANEFUZZ_RELEASED/tools/lanefuzz" --version >&2 || die "commit $commit did not build"
  (cd "$LANEFUZZ_RELEASED" && bazel shutdown && touch built)
}

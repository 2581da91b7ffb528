# shellcheck shell=bash
# Sourced by tools/bench, after tools/setup.sh.
: "${root:?}"

# Writes the commands that compile plug-in $1 in this folder's checkout, for a Workshop of mode $2.
note_commands() {
  mkdir -p lanefuzz-out/bench
  bazel aquery --ui_event_filters=-info,-warning --noshow_progress --output=jsonproto \
    "mnemonic(CppCompile, deps($1))" >"lanefuzz-out/bench/$2.json" || die "Bazel did not give its commands"
}

# Builds the released commit from git's history, once, and exports its folder as LANEFUZZ_RELEASED.
# If that is set already, it names a built checkout to compare with, or is empty for none.
build_released() {
  [[ ! -v LANEFUZZ_RELEASED ]] || return 0
  local commit=3e471a5 backend
  export LANEFUZZ_RELEASED=$root/lanefuzz-out/released/$commit
  git -C "$root" cat-file -e "$commit^{commit}" ||
    die "commit $commit is needed to compare with: run git fetch --unshallow, or set LANEFUZZ_RELEASED="
  [[ ! -x $LANEFUZZ_RELEASED/bazel-bin/tools/cli/lanefuzz || ! -s $LANEFUZZ_RELEASED/lanefuzz-out/bench/libfuzzer.json ]] ||
    return 0
  mkdir -p "$LANEFUZZ_RELEASED"
  git -C "$root" archive "$commit" | tar -x -C "$LANEFUZZ_RELEASED"
  # Its own script installs and builds what it needs.
  for backend in builtin xnnpack onednn; do
    "$LANEFUZZ_RELEASED/tools/lanefuzz" list --backend "$backend" >/dev/null || die "commit $commit did not build"
  done
  (cd "$LANEFUZZ_RELEASED" && note_commands //kernels/builtin:builtin.libfuzzer.so libfuzzer && bazel shutdown)
}

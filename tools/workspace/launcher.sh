#!/usr/bin/env bash
# Runs `lanefuzz` from runfiles, in the caller's folder. launcher.bzl fills in the @WORDS@.
set -euo pipefail
self=$(realpath --no-symlinks "$0")
cd "${BUILD_WORKING_DIRECTORY:-.}"

# The commands that lanefuzz suggests hold this path, so take the short way to it.
short=${BUILD_WORKSPACE_DIRECTORY:-.}/bazel-bin/@PATH@
[[ ! $short -ef $self ]] || self=$(realpath --no-symlinks --relative-base=. "$short")
files=$self.runfiles/_lanefuzz

plugin=$files/@PLUGIN@ added=() arch=@ARCH@
[[ ${1:-} != coverage ]] || plugin=$files/coverage/@PLUGIN@
[[ ${1:--} == -* || " $*" == *" --plugin"* ]] || added+=(--plugin "$plugin")
[[ ${1:--} == -* || -z $arch || " $*" == *" --arch"* ]] || added+=(--arch "$arch")
[[ ${1:-} != fuzz || " $*" == *" --engine"* ]] || added+=(--engine @ENGINE@)

export LANEFUZZ_BUILT=$self.runfiles/@LANEFUZZ@ LANEFUZZ_CORPUS=$files/corpus LANEFUZZ_PROGRAM=$self
exec "$LANEFUZZ_BUILT/tools/cli/lanefuzz" "$@" "${added[@]}"

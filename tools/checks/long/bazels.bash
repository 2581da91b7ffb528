# shellcheck shell=bash
# Sourced after common.bash. Sets up other versions of Bazel so that they need no network.
: "${scratch:?}" "${cache:?}"

# Writes a module of that name, and the flag that has Bazel take it in place of the registry's.
stand_in() {
  mkdir -p "$scratch/modules/$1"
  echo "module(name = '$1')" >"$scratch/modules/$1/MODULE.bazel"
  echo "common --override_module=$1=$scratch/modules/$1" >>"$scratch/bazelrc"
}

# Makes `bazel` that version: 4, which is the machine's own, 7 or 8.
use_bazel() {
  local module program=(command bazel)
  cat >"$scratch/bazelrc" <<RC
common --experimental_repository_disable_download
build --show_progress_rate_limit=15
# Compiling the harness is most of the time.
build --per_file_copt=external/lanefuzz.?/@-O0
RC
  if (($1 > 4)); then
    "need_bazel$1"
    program=(env JAVA_HOME="${conda:?}/lib/jvm" "$conda/bin/bazel-real" --output_user_root="$conda/share/bazel")
    mkdir -p "$scratch/registry" "$scratch/modules"
    cp -rT /usr/share/bazel/rules/cc "$scratch/modules/rules_cc"
    sed -i '/^cc_host_toolchain_alias(.*)$/d' "$scratch/modules/rules_cc/cc/BUILD" # gone from Bazel 8
    # Each Bazel carries a copy.
    unzip -qo "$conda/bin/bazel-real" 'platforms/*' -d "$scratch/modules" 2>/dev/null || true
    local -A only_in=([7]=apple_support [8]='bazel_features rules_shell')
    for module in ${only_in[$1]} buildozer platforms protobuf zlib rules_{cc,java,license,proto,python}; do
      stand_in "$module"
    done
    cat >>"$scratch/modules/platforms/MODULE.bazel" <<<'use_repo(use_extension("//host:extension.bzl", "host_platform"), "host_platform")'
    echo "bazel_dep(name = 'platforms', version = '0')" >>"$scratch/modules/rules_cc/MODULE.bazel"
    # Bazel 8 loads this for coverage, which nothing here asks of it.
    install -D /dev/null "$scratch/modules/rules_shell/shell/BUILD"
    echo "def sh_binary(**kwargs): native.filegroup(**kwargs)" >"$scratch/modules/rules_shell/shell/sh_binary.bzl"
    echo "common --registry=file://$scratch/registry --lockfile_mode=off" >>"$scratch/bazelrc"
  fi
  # The newest compiles as a user's does, without the precompiled headers that halve the time.
  if (($1 == 8)); then
    echo "common --incompatible_autoload_externally="
  else
    echo "build --repo_env=LANEFUZZ_PRECOMPILE=1"
  fi >>"$scratch/bazelrc"
  # shellcheck disable=SC2034
  bazel_command=("${program[@]}" --bazelrc="$scratch/bazelrc")
}

need_bazel7() { need_conda bazel=7.7.1; }

# The package's Java tools are missing from the channel and of no use here, so it goes in alone.
need_bazel8() {
  need_conda libgrpc=1.78.1 libprotobuf=6.33.5 libabseil=20260107.1 'openjdk>=21'
  [[ ! -e ${conda:?}/bin/bazel-real ]] || return 0
  micromamba install --quiet --yes --prefix "$conda" \
    "$(micromamba search --channel conda-forge bazel=8.7.0 | awk '$1 == "URL" && !seen++ { print $2 }')"
}

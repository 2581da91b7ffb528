#!/usr/bin/env bash
# .clusterfuzzlite/build.sh under the services' variables, on one operator. It moves $OUT, runs the
# target in an empty environment, applies the thresholds of the services' build check, and has the
# engine find each fault of tools/services/faulty_kernel.c.
#
# It differs from the services' images, which have Ubuntu 24.04's packages and a newer clang, libc++
# and AFL++. They also have a libc++ built with MSan, and Debian has none. So here each file
# instruments its own copy of std::string, and the library's other functions stay uninstrumented.
#
# usage: services.sh [address|undefined|memory|afl|coverage]...
# shellcheck source=tools/checks/common.bash
source "$(dirname "$0")/../common.bash"
# shellcheck source=tools/services/environment.bash
source tools/services/environment.bash
need base services

op=fully_connected
export WORK=${WORK:-$scratch/work} LANEFUZZ_OPS=$op
target=$scratch/moved/${op}_fuzzer
kernel=f32-$op-faulty-scalar
# Strictest about signals: ClusterFuzz's options, without the overrides of an .options file.
exclusive=handle_abort=1:handle_segv=1:handle_sigill=1:use_sigaltstack=1:allow_user_segv_handler=0

# Runs in an empty environment and an empty folder. Arguments: VARIABLE=VALUE... COMMAND...
bare() {
  rm -rf "$scratch/run" && mkdir "$scratch/run"
  (cd "$scratch/run" && timeout 300 env -i "$@" || exit) >"$log" 2>&1 </dev/null
}
passes() { bare "$@" || { tail -n 60 "$log"; fail "$*"; }; }

build_and_move() {
  rm -rf "$scratch/moved" "$scratch/seeds"
  OUT=$scratch/out .clusterfuzzlite/build.sh
  mv "$scratch/out" "$scratch/moved"
  unzip -q "${target}_seed_corpus.zip" -d "$scratch/seeds"
}

# Leaves what it finds in $scratch/run.
afl_fuzz() {
  passes "${@:2}" AFL_NO_UI=1 AFL_NO_AFFINITY=1 AFL_SKIP_CPUFREQ=1 AFL_BENCH_UNTIL_CRASH=1 \
    AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES=1 AFL_FORKSRV_INIT_TMOUT=30000 \
    /usr/bin/afl-fuzz -m none -t 5000+ -s 1 -E "$1" -i "$scratch/seeds" -o . -- "$target"
  expect_log 'All set and ready to roll'
}

# The thresholds of the services' bad_build_check.
check_sanitizer_calls() {
  local -A least=([address]=1000 [memory]=1000 [undefined]=168) most=([address]=0 [memory]=3 [undefined]=200)
  local -A prefix=([address]=asan [memory]=msan [undefined]=ubsan)
  local sanitizer calls
  objdump -dC "$target" | grep -E 'callq?\s+[0-9a-f]+\s+<__' >"$scratch/calls"
  for sanitizer in "${!prefix[@]}"; do
    calls=$(grep -c "<__${prefix[$sanitizer]}" "$scratch/calls") || true
    if [[ $sanitizer == "$SANITIZER" ]]; then ((calls >= least[$sanitizer])); else ((calls <= most[$sanitizer])); fi ||
      fail "the $SANITIZER build has $calls calls to the $sanitizer sanitizer"
  done
}

check_builtin() {
  build_and_move
  grep -q '^max_len' "$target.options" || fail "no options"
  (($(find "$scratch/seeds" -type f | wc -l) > $(grep -c "^$op" "corpus/seeds/$op.txt"))) || fail "seeds are missing"
  ! readelf -d "$target" | grep -E 'NEEDED|PATH' | grep -vE '\[(lib(c|m|dl|rt|pthread|resolv|gcc_s|stdc\+\+)|ld-linux-x86-64)\.so' ||
    fail "the target needs libraries of the build machine"
  [[ $SANITIZER == coverage ]] || check_sanitizer_calls
  if [[ $FUZZING_ENGINE == afl ]]; then
    afl_fuzz 5000
    ! compgen -G "$scratch/run/default/crashes/id*" || fail "a false alarm"
    return
  fi
  passes "$target" -seed=1337 -runs=4
  expect_log 'Done 4 runs'
  [[ $SANITIZER == coverage ]] || expect_log 'Loaded 1 modules +\([0-9]{3,} inline'
  passes "$target" -seed=1337 -runs=5000 -rss_limit_mb=2560 -timeout=25 -max_len=500 . "$scratch/seeds"
  tail -n 2 "$log"
  if [[ $SANITIZER == coverage ]]; then
    passes LLVM_PROFILE_FILE="$scratch/%m.profraw" "$target" -merge=1 . "$scratch/seeds"
    llvm-profdata-19 merge "$scratch"/*.profraw -o "$scratch/profile"
    llvm-cov-19 show "$target" -instr-profile="$scratch/profile" kernels/builtin/loops/gemm.h >"$log"
    expect_log '^ +[0-9]+\| +[1-9][0-9.kM]*\|'
  fi
  # qemu cannot map the shadow memory of ASan or MSan.
  if [[ $SANITIZER == undefined || $SANITIZER == coverage ]]; then
    passes /usr/bin/qemu-x86_64 -cpu Nehalem "$target" -seed=1337 -runs=1000 . "$scratch/seeds"
    expect_log 'Done [0-9]+ runs'
  fi
}

# Arguments: FAULT KIND DETAIL [VARIABLE=VALUE]... Leaves the engine's file in $scratch/testcase.
expect_finding() {
  if [[ $FUZZING_ENGINE == afl ]]; then
    afl_fuzz 200000 FAULT="$1"
    cp "$scratch"/run/default/crashes/id:000000* "$scratch/testcase"
    ! bare FAULT="$1" "${@:4}" "$target" "$scratch/testcase" || fail "$1 does not reproduce"
  else
    ! bare FAULT="$1" "${@:4}" "$target" -seed=1337 -runs=200000 -timeout=25 || fail "$1 was missed"
    expect_log 'Test unit written'
    cp "$scratch"/run/crash-* "$scratch/testcase"
  fi
  expect_log "^${2^^} $kernel: "
  expect_log "^  case +$op .*output_channels="
  expect_log "$3"
  [[ $2 == sanitizer ]] || expect_log "^ASSERT FAILED: FuzzerHash=$kernel/$2\$"
  (($(grep -c FuzzerHash "$log") <= 1)) || fail "$1 has two groups"
  local -A rating=([bad_write]=FuzzerSecurityIssueHigh [bad_read]=FuzzerSecurityIssueMedium)
  [[ $(grep FuzzerSecurityIssue "$log") == "${rating[$2]:-}" ]] || fail "$1 has the wrong rating"
  echo "found $1"
}

# Arguments: KERNELS KINDS RESIDUE. The name would break a C string.
known_bug() {
  printf 'bug "%s\\\nbackend faulty.so\nlibrary faulty 1\nkernels %s\nkinds %s\n' "$1" "$1" "$2"
  printf 'case %s output_channels=%s\nwhen output_channels %% 8 == %s\n' "$op" "$3" "$3"
}

check_faults() {
  # shellcheck disable=SC2086
  $CC $CFLAGS -w -I. -c tools/services/faulty_kernel.c -o "$scratch/faulty.o"
  local -x LANEFUZZ_KERNELS=$scratch/faulty.o LANEFUZZ_KNOWN_BUGS=$scratch/known.txt LANEFUZZ_SEEDS=$scratch

  # A known bug hides its own kernels, kinds and cases, and no others.
  { known_bug wrong mismatch 5 && known_bug fatal crash 5 && known_bug '*' 'mismatch crash' 4; } >"$scratch/known.txt"
  build_and_move
  if [[ $FUZZING_ENGINE == libfuzzer ]]; then
    passes FAULT=mismatch KERNEL_NAME=wrong "$target" -seed=1337 -runs=3000
    passes FAULT=abort KERNEL_NAME=fatal "$target" -seed=1337 -runs=3000
    kernel=wrong expect_finding bad_write bad_write 'before the start' KERNEL_NAME=wrong
  fi

  expect_finding bad_write bad_write 'before the start of output'
  expect_finding bad_read bad_read 'before the start of output'
  expect_finding wild crash 'Segmentation fault'
  expect_finding abort crash Aborted
  expect_finding exit crash 'called exit'
  expect_finding hang hang 'no return after'
  case $SANITIZER in
    address)
      expect_finding heap_overflow sanitizer heap-buffer-overflow ASAN_OPTIONS=$exclusive
      expect_finding bad_read sanitizer 'SEGV on unknown address' ASAN_OPTIONS=$exclusive
      ;;
    undefined) expect_finding signed_overflow sanitizer 'signed integer overflow' UBSAN_OPTIONS=$exclusive ;;
    memory)
      expect_finding uninitialised_branch sanitizer use-of-uninitialized-value MSAN_OPTIONS=$exclusive
      expect_finding uninitialised_output sanitizer "FuzzerHash=$kernel/sanitizer"
      ;;
  esac
  expect_finding mismatch mismatch 'outputs wrong' {A,M,UB}SAN_OPTIONS=$exclusive
  ! bare FAULT=mismatch KERNEL_NAME="$kernel-$kernel-$kernel" "$target" "$scratch/testcase" || fail "no failure"
  expect_log 'FuzzerHash=.{60}/mismatch$'
}

# The last testcase, as if downloaded from the service.
check_testcase() {
  clang-19 -shared -fPIC -I. tools/services/faulty_kernel.c -o "$scratch/faulty.so"
  local -x FAULT=mismatch
  local raw=(--plugin "$scratch/faulty.so" --raw "$op" "$scratch/testcase")
  expect_exit 1 tools/lanefuzz repro "${raw[@]}" >"$log"
  expect_log "^MISMATCH $kernel"
  tools/lanefuzz minimize "${raw[@]}" | tail -n 1 >"$log"
  expect_log "^$op .*output_channels=5\b"
  tools/lanefuzz promote "${raw[@]}" --to "$scratch/promoted" >"$log"
  grep -q "$kernel" "$scratch"/promoted/*_test.cc || fail "no test was written"
}

(($# > 0)) || set -- undefined address afl coverage memory
for combination in "$@"; do
  echo "--- $combination"
  [[ $combination != afl ]] || need afl
  (
    use_combination "$combination"
    check_builtin
    check_faults
  )
done
check_testcase

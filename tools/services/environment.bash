# shellcheck shell=bash
# Exports what the services' `compile` script gives build.sh, for Debian's clang.
# usage: use_combination address|undefined|memory|afl|coverage
use_combination() {
  local checks=array-bounds,bool,builtin,enum,function,integer-divide-by-zero,null,object-size,return
  checks+=,returns-nonnull-attribute,shift,signed-integer-overflow,unreachable,vla-bound,vptr
  local address='-fsanitize=address -fsanitize-address-use-after-scope' edges=-fsanitize=fuzzer-no-link
  local flags library=-stdlib=libc++

  # The images link libc++ statically, and their libFuzzer has its own. Debian's uses libstdc++.
  export CC=clang-19 CXX=clang++-19 SANITIZER=$1 FUZZING_ENGINE=libfuzzer
  export LIB_FUZZING_ENGINE='-fsanitize=fuzzer -static-libstdc++ -l:libc++.a -l:libstdc++.so.6'
  case $1 in
    address) flags="$address $edges" ;;
    undefined) flags="-fsanitize=$checks,unsigned-integer-overflow -fno-sanitize-recover=$checks $edges" ;;
    coverage) flags='-fprofile-instr-generate -fcoverage-mapping -pthread -Wl,--no-as-needed -Wl,-ldl -Wl,-lm' ;;
    memory)
      # The images have an instrumented libc++. Here its templates are compiled into each user, and
      # those copies must be linked first: -fsanitize=fuzzer would put libc++.a ahead of them.
      flags="-fsanitize=memory -fsanitize-memory-track-origins $edges"
      library+=' -include tools/services/instantiate_strings.h'
      LIB_FUZZING_ENGINE="$(clang-19 -print-file-name=libclang_rt.fuzzer-x86_64.a) ${LIB_FUZZING_ENGINE#* }"
      ;;
    afl)
      flags=$address
      export CC=afl-clang-fast CXX=afl-clang-fast++ SANITIZER=address FUZZING_ENGINE=afl AFL_QUIET=1
      # AFL++'s own pass is built for another version of clang.
      export AFL_CC=clang-19 AFL_CXX=clang++-19 AFL_LLVM_INSTRUMENT=LLVM-NATIVE
      LIB_FUZZING_ENGINE='/usr/lib/afl/libAFLDriver.a -static-libstdc++'
      ;;
    *)
      echo "unknown combination: $1" >&2
      return 2
      ;;
  esac
  export CFLAGS="-O1 -fno-omit-frame-pointer -gline-tables-only -DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION $flags"
  export CXXFLAGS="$CFLAGS $library"
}

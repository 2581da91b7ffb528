"""What the toolchain and its precompiled header must agree on."""

LLVM = "19"

# Without contraction, generated data is the same on every machine.
COMPILE_FLAGS = ["-O2", "-ffp-contract=off", "-fno-math-errno", "-fvisibility=hidden"]

# libstdc++ 12's std::stable_sort calls a function that it deprecates itself.
CXX_FLAGS = ["-std=c++20", "-Wno-deprecated-declarations"]

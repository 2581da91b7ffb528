"""The architectures that kernels run on. The toolchains, the tests and `lanefuzz` all read this."""

# Lanes that a kernel says it does not care about become all ones.
_RVV = "max,vlen={},rvv_ta_all_1s=true,rvv_ma_all_1s=true"

# Each is named as `uname -m`, clang and @platforms//cpu name it.
#
#   debian:   its name in Debian.
#   loader:   the file name of its dynamic loader.
#   sysroot:  the suite that other machines take its C library and clang's runtimes from. Empty if
#             only a machine of its kind runs it.
#   emulator: runs its programs on those machines, and on its own the vector lengths that they lack.
#   variants: the emulator's CPU for a plug-in's variants, by a glob of their names. The first that
#             matches counts.
ARCHITECTURES = {
    "aarch64": {
        "debian": "arm64",
        "emulator": "qemu-aarch64",
        "loader": "ld-linux-aarch64.so.1",
        "sysroot": "trixie",
        "variants": dict([
            ("*sve{}".format(bits), "max,sve-default-vector-length={}".format(bits // 8))
            for bits in [128, 256, 512, 2048]
        ] + [
            # SVE stays at 256 bits. As on real cores, NEON traps in streaming mode.
            ("*sme{}".format(bits), "max,sve-default-vector-length=32,sme-default-vector-length={},sme_fa64=off".format(bits // 8))
            for bits in [256, 512]
        ] + [
            ("asimd", "neoverse-n1"),  # for a library that cannot be kept from SVE
            ("*", "max"),  # Debian's default lacks the pointer authentication of Armv8.3
        ]),
    },
    "riscv64": {
        "debian": "riscv64",
        "emulator": "qemu-riscv64",
        "loader": "ld-linux-riscv64-lp64d.so.1",
        "sysroot": "trixie",
        "variants": dict(
            [("*rvv{}".format(bits), _RVV.format(bits)) for bits in [128, 256, 512, 1024]] + [("*", _RVV.format(128))],
        ),
    },
    "x86_64": {
        "debian": "amd64",
        "emulator": "",
        "loader": "ld-linux-x86-64.so.2",
        "sysroot": "",
        "variants": {},
    },
}

# A machine whose qemu is older than this takes it from that suite. Debian 12's has no `max` CPU for
# RISC-V, and is slow to sign pointers on Arm.
OLDEST_EMULATOR = 10
EMULATOR_SUITE = "forky"

# That of a test or a command which names none.
PLAIN_ARCHITECTURE = "x86_64"

# Those that any machine can build for and run.
EMULATED = [name for name, row in ARCHITECTURES.items() if row["sysroot"]]

"""The architectures that kernels run on. The toolchains, the tests and `lanefuzz` all read this."""

# Each is named as `uname -m`, clang and @platforms//cpu name it.
#
#   debian:   its name in Debian.
#   loader:   the file name of its dynamic loader.
#   sysroot:  the suite that other machines take its C library and clang's runtimes from. Empty if
#             only a machine of its kind runs it.
#   emulator: runs its programs on those machines.
#   variants: the emulator's CPU for a plug-in's variants, by a glob of their names.
ARCHITECTURES = {
    "aarch64": {
        "debian": "arm64",
        "emulator": "qemu-aarch64",
        "loader": "ld-linux-aarch64.so.1",
        "sysroot": "trixie",
        "variants": {
            "*sve{}".format(bits): "max,sve-default-vector-length={}".format(bits // 8)
            for bits in [128, 256, 512, 2048]
        },
    },
    "x86_64": {
        "debian": "amd64",
        "emulator": "",
        "loader": "ld-linux-x86-64.so.2",
        "sysroot": "",
        "variants": {},
    },
}

# That of a test or a command which names none.
PLAIN_ARCHITECTURE = "x86_64"

# Those that any machine can build for and run.
EMULATED = [name for name, row in ARCHITECTURES.items() if row["sysroot"]]

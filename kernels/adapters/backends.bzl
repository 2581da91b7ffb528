"""The libraries that have an adapter. The build, the tests and `lanefuzz` all read this."""

# Debian's, oldest first. A test or a known bug that names none is for the first.
SUITES = ["bookworm", "trixie", "forky"]

# Each has a folder here and a group in tools/packages.txt, both of its name.
#
#   architectures: that the adapter fits. The first is the default where the machine's is not one.
#   suites:        likewise. A suite that still changes has the version of the library that its
#                  tests were last run on, and with any other they are skipped.
#   lacks:         optional: each SUITE/ARCH of those two lists that is left out.
#   headers:       files or folders under include/. The first must exist.
#   libraries:     names for -l. The first must exist under lib/.
#   dropped:       optional: those of them that later versions no longer have.
BACKENDS = {
    "acl": {
        "architectures": ["aarch64"],
        "dropped": ["arm_compute_core"],
        "headers": ["arm_compute", "half", "support"],
        "libraries": ["arm_compute", "arm_compute_core"],
        "suites": {"bookworm": "", "trixie": "", "forky": "24.11"},  # buildifier: disable=unsorted-dict-items
    },
    "ggml": {
        "architectures": ["x86_64", "aarch64", "riscv64"],
        "headers": ["ggml.h", "ggml-alloc.h", "ggml-backend.h", "ggml-cpu.h"],
        "libraries": ["ggml-base"],
        "suites": {"forky": "0.27.0"},
    },
    "onednn": {
        "architectures": ["x86_64", "aarch64"],
        "headers": ["oneapi/dnnl"],
        "lacks": ["bookworm/aarch64"],
        "libraries": ["dnnl", "gomp"],
        "suites": {"bookworm": "", "trixie": "", "forky": "3.12.1"},  # buildifier: disable=unsorted-dict-items
    },
    "xnnpack": {
        "architectures": ["x86_64", "aarch64", "riscv64"],
        "headers": ["xnnpack.h", "cpuinfo.h", "pthreadpool.h"],
        "lacks": ["bookworm/riscv64"],
        "libraries": ["XNNPACK", "cpuinfo", "pthreadpool"],
        "suites": {"bookworm": "", "trixie": "", "forky": "0.0~git20241108.4ea82e5"},  # buildifier: disable=unsorted-dict-items
    },
}

def first_suite(backend):
    return BACKENDS[backend]["suites"].keys()[0]

def architectures_of(backend, suite):
    row = BACKENDS[backend]
    return [arch for arch in row["architectures"] if suite + "/" + arch not in row.get("lacks", [])]

def suites_of(backend, arch):
    return [suite for suite in BACKENDS[backend]["suites"] if arch in architectures_of(backend, suite)]

def adapter_name(backend, suite):
    """The name of the plug-in for that suite's library, in the backend's package."""
    return ("" if suite == first_suite(backend) else suite + "/") + backend + ".so"

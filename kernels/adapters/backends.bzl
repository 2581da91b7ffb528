"""The libraries that have an adapter. The build, the tests and `lanefuzz` all read this."""

# Debian's, oldest first. A test or a known bug that names none is for the first.
SUITES = ["bookworm", "trixie", "forky"]

# Each has a folder here and a group in tools/packages.txt, both of its name.
#
#   architectures: that the adapter fits. The first is the default where the machine's is not one.
#   suites:        likewise. A suite that still changes has the version of the library that its
#                  tests were last run on, and with any other they are skipped.
#   headers:       files or folders under include/. The first must exist.
#   libraries:     names for -l. The first must exist under lib/.
BACKENDS = {
    "acl": {
        "architectures": ["aarch64"],
        "headers": ["arm_compute", "half", "support"],
        "libraries": ["arm_compute", "arm_compute_core"],
        "suites": {"bookworm": ""},
    },
    "ggml": {
        "architectures": ["x86_64"],
        "headers": ["ggml.h", "ggml-alloc.h", "ggml-backend.h", "ggml-cpu.h"],
        "libraries": ["ggml-base"],
        "suites": {"forky": "0.27.0"},
    },
    "onednn": {
        "architectures": ["x86_64"],
        "headers": ["oneapi/dnnl"],
        "libraries": ["dnnl", "gomp"],
        "suites": {"bookworm": "", "trixie": "", "forky": "3.12.1"},  # buildifier: disable=unsorted-dict-items
    },
    "xnnpack": {
        "architectures": ["x86_64", "aarch64"],
        "headers": ["xnnpack.h", "cpuinfo.h", "pthreadpool.h"],
        "libraries": ["XNNPACK", "cpuinfo", "pthreadpool"],
        "suites": {"bookworm": ""},
    },
}

def first_suite(backend):
    return BACKENDS[backend]["suites"].keys()[0]

def adapter_name(backend, suite):
    """The name of the plug-in for that suite's library, in the backend's package."""
    return ("" if suite == first_suite(backend) else suite + "/") + backend + ".so"

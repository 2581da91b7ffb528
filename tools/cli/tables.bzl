"""Writes the definitions of tables.h."""

load("//kernels/adapters:backends.bzl", "BACKENDS", "SUITES", "suites_of")
load("//tools/toolchain:architectures.bzl", "ARCHITECTURES", "PLAIN_ARCHITECTURE")

def _braced(items):
    return "{" + ", ".join(items) + "}"

def _strings(words):
    return "std::vector<std::string>" + _braced([repr(word) for word in words])

def _impl(ctx):
    architectures = [
        _braced([repr(name), _braced([
            repr(row["emulator"]),
            _braced([_braced([repr(glob), repr(cpu)]) for glob, cpu in row["variants"].items()]),
        ])])
        for name, row in ARCHITECTURES.items()
    ]
    backends = [
        _braced([repr(name), _braced([
            _strings(row["architectures"]),
            _strings(row["suites"]),
            _braced([_braced([repr(arch), _strings(suites_of(name, arch))]) for arch in row["architectures"]]),
            repr(row["libraries"][0]),
        ])])
        for name, row in BACKENDS.items()
    ]
    ctx.actions.write(ctx.outputs.out, "\n".join([
        '#include "tools/cli/tables.h"',
        "namespace lanefuzz {",
        "const std::map<std::string, ArchitectureRow> kArchitectures = {};".format(_braced(architectures)),
        "const std::map<std::string, BackendRow> kBackends = {};".format(_braced(backends)),
        "const std::vector<std::string> kSuites = {};".format(_strings(SUITES)),
        "const std::string kPlainArchitecture = {};".format(repr(PLAIN_ARCHITECTURE)),
        "const std::string kHostArchitecture = {};".format(repr(ctx.attr.host)),
        "}\n",
    ]))

_tables = rule(_impl, attrs = {"host": attr.string(), "out": attr.output()})

def tables(name, out):
    _tables(name = name, out = out, host = select({"@platforms//cpu:" + arch: arch for arch in ARCHITECTURES}))

"""Compiles a target's sources together. Parsing library headers is most of the time for each."""

def one_unit(name, srcs):
    """Joins the .cc files of `srcs` into NAME.unit.cc, so their private names must all differ.

    Args:
      name: of the target.
      srcs: its sources and headers.

    Returns:
      What the target should have as `srcs`.
    """
    parts = [src for src in srcs if src.endswith(".cc")]
    if len(parts) < 2:
        return srcs
    native.genrule(
        name = name + "_unit",
        srcs = parts,
        outs = [name + ".unit.cc"],
        cmd = """awk 'FNR == 1 { print "#line 1 \\"" FILENAME "\\"" } 1' $(SRCS) >$@""",
        visibility = ["//visibility:private"],
    )
    return [src for src in srcs if src not in parts] + [name + ".unit.cc"]

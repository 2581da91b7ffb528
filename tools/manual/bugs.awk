# Prints docs/bugs.md from corpus/known_bugs.txt. A bug is a backend and a name, and may have an entry
# for each of several operators.

function end_entry(    bug, key) {
  if (entry["bug"] == "") return
  bug = entry["backend"] SUBSEP entry["bug"]
  if (!((bug, "bug") in first)) {
    bugs[++count] = bug
    for (key in entry) first[bug, key] = entry[key]
  }
  # The newest version is forky's, but for oneDNN on x86-64.
  if (entry["suite"] ~ /forky/ || entry["library"] ~ /3\.13/) is_current[bug] = 1
  if (first[bug, "passes"] ~ /3\.13/) delete is_current[bug]
  split("", entry)
}

function cell(bug, key) {
  return first[bug, key] == "" ? "–" : first[bug, key]
}

function print_table(backend, wants_current,    i, bug, has_head, where) {
  for (i = 1; i <= count; ++i) {
    bug = bugs[i]
    if (first[bug, "backend"] != backend || (bug in is_current) != wants_current) continue
    if (!has_head++) {
      print "\n## " title[backend] (wants_current ? "" : ", in older versions alone") "\n"
      print "Paths are under `" folder[backend] "`.\n"
      print "| name | class | case | effect | cause | fails in | passes in | upstream |"
      print "|---|---|---|---|---|---|---|---|"
    }
    where = first[bug, "library"]
    sub(/^[^0-9]*/, "", where)
    if (first[bug, "arch"] != "") where = where ", on " first[bug, "arch"]
    printf "| `%s` | %s | `%s` | %s | %s | %s | %s | %s |\n", first[bug, "bug"], first[bug, "class"],
      first[bug, "case"], first[bug, "effect"], first[bug, "cause"], where, cell(bug, "passes"),
      cell(bug, "upstream")
  }
}

function tally(backend, class, wants_current,    i, bug, found) {
  for (i = 1; i <= count; ++i) {
    bug = bugs[i]
    found += (backend == "" || first[bug, "backend"] == backend) && first[bug, "class"] == class &&
      (bug in is_current) == wants_current
  }
  return found + 0
}

function print_counts(name, backend) {
  printf "| %s | %d | %d | %d | %d |\n", name, tally(backend, "ordinary", 1), tally(backend, "extreme", 1),
    tally(backend, "ordinary", 0), tally(backend, "extreme", 0)
}

/^#/ || NF == 0 { next }
$1 == "bug" { end_entry() }
{
  key = $1
  sub(/^ *[^ ]+ +/, "")
  entry[key] = entry[key] == "" ? $0 : entry[key] " " $0
}

END {
  end_entry()
  libraries = split("ggml xnnpack onednn acl", backends, " ")
  title["ggml"] = "ggml"; folder["ggml"] = "src/ggml-cpu/"
  title["xnnpack"] = "XNNPACK"; folder["xnnpack"] = "src/"
  title["onednn"] = "oneDNN"; folder["onednn"] = "src/cpu/"
  title["acl"] = "Arm Compute Library"; folder["acl"] = "src/"

  print "# Bugs found\n"
  print "`awk -f tools/manual/bugs.awk corpus/known_bugs.txt` prints this page."
  print "[Backends](backends.md#the-catalogue) explains its columns, and how the bugs were found.\n"
  print "| library | ordinary, in the newest version | extreme, there | ordinary, in older ones alone | extreme, there |"
  print "|---|---|---|---|---|"
  for (b = 1; b <= libraries; ++b) print_counts(title[backends[b]], backends[b])
  print_counts("all", "")
  for (wants_current = 1; wants_current >= 0; --wants_current) {
    for (b = 1; b <= libraries; ++b) print_table(backends[b], wants_current)
  }
}

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <cstdio>
#include <cstdlib>
#include <map>

#include "testers/case/bad_input.h"
#include "tools/cli/installation.h"
#include "tools/cli/options.h"
#include "tools/cli/platform.h"
#include "tools/cli/streams.h"

namespace lanefuzz {
namespace {

const std::map<std::string_view, std::string_view> kExamples = {
    {"list", "list conv"},
    {"layers", "layers model.onnx --dim batch=4 >layers.txt"},
    {"fuzz", "fuzz --plugin my.so --time 10m"},
    {"repro", "repro 'max_pool input=4x4 channels=3 kernel=2'"},
    {"minimize", "minimize --plugin my.so 'fully_connected batch=9 input_channels=77'"},
    {"promote", "promote --plugin my.so --to tests 'fully_connected input_channels=5'"},
    {"accuracy", "accuracy 'unary function=gelu type=f16'"},
    {"merge", "corpus merge --out both first second"},
    {"coverage", "coverage --op conv --missed"}};

void AddKernelOptions(CLI::App& command, Options& options) {
  std::vector<std::string> backends = NamesIn(kBackends);
  backends.insert(backends.begin(), "builtin");
  CLI::Option* backend = command.add_option("--backend", options.backend, "Whose kernels")
                             ->check(CLI::IsMember(backends))
                             ->capture_default_str();
  command.add_option("--plugin", options.plugin, "A shared object of your own kernels")
      ->check(CLI::ExistingFile)
      ->excludes(backend);
  CLI::Option* prefix = command
                            .add_option("--library-prefix", options.library_prefix,
                                        "Another installation of the backend's library")
                            ->check(CLI::ExistingDirectory);
  command
      .add_option("--suite", options.suite,
                  "The Debian suite to take the backend's library from; by default this machine's")
      ->check(CLI::IsMember(kSuites))
      ->excludes(prefix);
  command
      .add_option("--arch", options.arch, "The kernels' architecture; by default this machine's")
      ->check(CLI::IsMember(NamesIn(kArchitectures)));
  command.add_option("--run-under", options.run_under,
                     "A command that launches workers: an emulator in place of qemu, or taskset");
  command.add_option("--op", options.op, "Only this operator's kernels");
  command.add_option("--kernel", options.kernel, "Only kernels whose name matches this glob");
  command
      .add_option("--require", options.required,
                  "Exit 3 if a matching kernel is skipped or sees only weak cases")
      ->allow_extra_args(false);
}

void AddKnownBugOptions(CLI::App& command, Options& options) {
  CLI::Option* known =
      command.add_option("--known", options.known, "A file of known bugs, in place of ours")
          ->check(CLI::ExistingFile);
  command.add_flag("--no-known", options.no_known, "Ignore the known bugs")->excludes(known);
}

// CLI11 would read 010 as octal.
std::string WithoutLeadingZeros(std::string number) {
  while (number.starts_with('0') && number.find_first_of("0123456789", 1) == 1) number.erase(0, 1);
  return number;
}

void AddFuzzOptions(CLI::App& command, Options& options) {
  const std::map<std::string, double> seconds = {{"ms", 1e-3}, {"s", 1},    {"sec", 1},  {"m", 60},
                                                 {"min", 60},  {"h", 3600}, {"d", 86400}};
  command.add_option("--engine", options.engine)
      ->check(CLI::IsMember({"libfuzzer", "afl"}))
      ->capture_default_str();
  command
      .add_option("--time", options.time,
                  "Such as 90, 90s, 1.5m or 2h; 60 s unless --runs is given")
      ->transform(CLI::AsNumberWithUnit(seconds).description(""))
      ->check(CLI::Range(0.01, 1e8));
  command.add_option("--runs", options.runs, "Cases in all")
      ->transform(WithoutLeadingZeros)
      ->check(CLI::Range(int64_t{1}, int64_t{1} << 48));
  command.add_option("--jobs", options.jobs, "Targets at a time; by default one for each core")
      ->transform(WithoutLeadingZeros)
      ->check(CLI::Range(1, 1024));
  command.add_option("--seed", options.seed, "Of the search; by default a random one")
      ->transform(WithoutLeadingZeros);
  command.add_option(
      "--out", options.out,
      "The campaign's folder, resumed if it exists; by default a new one in lanefuzz-out");
  command
      .add_option("--around", options.cases, "A case line, or a file of them, to run and stay near")
      ->allow_extra_args(false);
  CLI::Option* unsanitized =
      command
          .add_option("--unsanitized", options.unsanitized,
                      "The --plugin built without sanitizers, for most of the search")
          ->check(CLI::ExistingFile)
          ->needs("--plugin");
  command.add_flag("--always-sanitize", options.always_sanitize, "Never search without sanitizers")
      ->excludes(unsanitized);
  command.add_flag("--no-large", options.no_large, "Leave out large cases");
  command.add_flag("--no-seeds", options.no_seeds, "Ignore the committed corpus");
  command.add_flag("--no-mutator", options.no_mutator,
                   "Mutate plain bytes, to measure what the mutator adds");
  command.add_flag("--no-features", options.no_features,
                   "Guide by edges alone, to measure what features add");
  AddKnownBugOptions(command, options);
}

void AddModelOptions(CLI::App& command, Options& options) {
  command.add_option("model", options.model, "An .onnx or .gguf file")
      ->required()
      ->check(CLI::ExistingFile);
  command.add_option("--dim", options.dims, "NAME=N, for an extent that the model leaves open")
      ->allow_extra_args(false);
}

void AddCaseOptions(CLI::App& command, Options& options, int most) {
  command
      .add_option(
          "case", options.cases,
          most == 1 ? "A case line, or a file of one" : "Case lines, files of them, or folders")
      ->required()
      ->expected(1, most)
      ->allow_extra_args(most != 1);
  command.add_option("--raw", options.raw, "The files are an engine's inputs for this operator");
}

void AddAccuracyOptions(CLI::App& command, Options& options) {
  command.add_option("case", options.cases, "Case lines of unary or convert, or files of them")
      ->required();
  command.add_option("--min", options.min_input, "The least input");
  command.add_option("--max", options.max_input, "The greatest input");
  command.add_option("--step", options.step, "Take only one input in this many")
      ->transform(WithoutLeadingZeros)
      ->check(CLI::Range(int64_t{1}, int64_t{1} << 32));
}

CLI::Option* AddCorpusOptions(CLI::App& command, Options& options) {
  CLI::Option* corpora = command.add_option(
      "corpus", options.corpora, "Campaigns' folders, folders of a corpus, or files of case lines");
  command.add_option("--raw", options.raw, "The files are an engine's inputs for this operator")
      ->needs(corpora);
  return corpora;
}

void AddMergeOptions(CLI::App& command, Options& options) {
  AddCorpusOptions(command, options)->required();
  command.add_option("--out", options.out, "The campaign's folder to add to, or to make")
      ->required();
  command.add_flag("--lines", options.lines,
                   "Add simplified case lines to OUT/OP.txt instead, chosen by edges alone");
}

void AddCoverageOptions(CLI::App& command, Options& options) {
  AddCorpusOptions(command, options);
  command.add_flag("--missed", options.missed, "List the code and branches that were missed");
  command.add_option("--min-lines", options.min_lines, "Exit 1 below this percentage of lines")
      ->check(CLI::Range(0.0, 100.0));
  command
      .add_option("--min-branches", options.min_branches,
                  "Exit 1 below this percentage of branches")
      ->check(CLI::Range(0.0, 100.0));
}

int Main(int argc, char** argv) {
  ReserveClosedStreams();
  CLI::App app("Fuzzes SIMD kernels for neural networks beside a naive reference.", "lanefuzz");
  app.require_subcommand(1);
  app.set_version_flag("--version", Version);
  Options options;
  ExitCode (*chosen)(const Options&) = nullptr;
  const auto add = [&](CLI::App& parent, const char* name, const char* help,
                       decltype(chosen) run) -> CLI::App& {
    CLI::App& command =
        *parent.add_subcommand(name, help)->callback([&chosen, run] { chosen = run; });
    command.footer(fmt::format("Example:\n  lanefuzz {}", kExamples.at(name)));
    AddKernelOptions(command, options);
    return command;
  };
  CLI::App& list = add(app, "list", "Show the operators, or one's fields and kernels", List);
  list.add_option("operator", options.op)->excludes("--op");
  list.add_flag("--json", options.json);
  AddModelOptions(add(app, "layers", "Print a case line for each layer of a model", Layers),
                  options);
  AddFuzzOptions(add(app, "fuzz", "Search for failures, and shrink and explain them", Fuzz),
                 options);
  CLI::App& repro =
      add(app, "repro", "Run cases on every matching kernel, and explain each failure", Repro);
  AddCaseOptions(repro, options, -1);
  AddKnownBugOptions(repro, options);
  repro.add_option("--dump", options.dump, "A folder for the tensors and allowed values, as .npy");
  repro.add_option("--contract", options.contract,
                   "For output_data: a kernel's name, or members such as accumulator=f16");
  repro.add_flag("--no-explain", options.no_explain, "Only show failures, which is far quicker");
  repro.add_flag("--standalone", options.standalone,
                 "Write a C or C++ file that shows the failure with the library alone");
  repro.add_flag_callback(
      "--bug-report", [&] { options.standalone = options.bug_report = true; },
      "Write a report in Markdown that holds such a file");
  repro.add_option("--out", options.out, "That file; by default a new one in this folder");
  AddCaseOptions(add(app, "minimize", "Shrink a failing case, and print it last", MinimizeCase),
                 options, 1);
  CLI::App& promote =
      add(app, "promote", "Shrink a failing case, and write a regression test", Promote);
  AddCaseOptions(promote, options, 1);
  promote.add_option("--to", options.to, "The folder of another project to write the test in");
  promote.add_flag("--passing", options.passing, "The case's bug is already fixed")
      ->excludes(
          promote.add_flag("--expected", options.expected,
                           "A bug in an outside library: the test passes until that is fixed"));
  AddAccuracyOptions(add(app, "accuracy",
                         "Run a function on every input, and show its worst errors", SweepAccuracy),
                     options);
  CLI::App& corpus = *app.add_subcommand("corpus", "Work on corpora")->require_subcommand(1);
  AddMergeOptions(
      add(corpus, "merge", "Combine corpora, and keep only what adds coverage", MergeCorpora),
      options);
  AddCoverageOptions(
      add(app, "coverage",
          "Show the lines and branches that a corpus covers; by default the committed one",
          Coverage),
      options);

  try {
    app.parse(argc, argv);
    if (std::getenv("LANEFUZZ_NEEDS") != nullptr) {
      for (const std::string& line : Platform(options).Needs(app.get_subcommands()[0]->get_name()))
        PrintTo(stdout, "{}\n", line);
      return kClean;
    }
    const ExitCode code = chosen(options);
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
      throw std::runtime_error("cannot write to standard output");
    return code;
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? kClean : kBadInput;
  } catch (const std::exception& error) {
    PrintTo(stderr, "lanefuzz: {}\n", error.what());
    return dynamic_cast<const BadInput*>(&error) != nullptr ? kBadInput : kOwnFailure;
  }
}

}  // namespace
}  // namespace lanefuzz

// NOLINTNEXTLINE(bugprone-exception-escape)
int main(int argc, char** argv) { return lanefuzz::Main(argc, argv); }

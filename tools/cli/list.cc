#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <set>

#include "testers/case/edit.h"
#include "testers/check/contract.h"
#include "testers/operators/registry.h"
#include "testers/text/case_line.h"
#include "testers/text/value.h"
#include "testers/text/words.h"
#include "tools/cli/installation.h"
#include "tools/cli/streams.h"
#include "tools/cli/subject.h"

namespace lanefuzz {
namespace {

using Json = nlohmann::ordered_json;

std::string_view TypeName(Type type) { return PresetOf(type).name; }

// With each of its main sizes in the middle of the usual range.
std::string ExampleOf(const Operator& op) {
  constexpr int32_t kLeastUsualSize = 5;
  return FormatCase(Edited({&op, {Settings{}}}, [&](Case& c) {
    for (const Field& field : op.fields) {
      if (!field.Has(Field::kWork) || field.Has(Field::kGap) || field.Has(Field::kOptIn) ||
          field.usual < kLeastUsualSize)
        continue;
      for (int slot = 0; slot < std::min(field.Slots(), 2); ++slot)
        SetSlot(c, 0, field, slot, std::max(field.min, (field.usual - 1) / 2 | 1));
    }
    SetSlot(c, 0, fields::kType, 0, static_cast<int>(op.types[0]));
  }));
}

Json Describe(const Operator& op) {
  Json types, fields;
  for (const Type type : op.types) types.push_back(TypeName(type));
  for (const Field& field : op.fields) {
    const bool is_type = field.tag == fields::kType.tag;
    fields.push_back(
        {{"name", field.name},
         {"syntax", is_type
                        ? fmt::format("{}", fmt::join(types.get<std::vector<std::string>>(), "|"))
                        : SyntaxOf(field)},
         {"default", FormatValue(field, Settings{})},
         {"per_setup", field.Has(Field::kPerSetup)},
         {"help", field.help}});
  }
  return {{"name", op.name}, {"types", types}, {"fields", fields}, {"example", ExampleOf(op)}};
}

// Only what differs from a zeroed lf_contract.
Json DescribeContract(const KernelDeclaration& kernel) {
  Json contract = Json::object();
  for (const auto& [name, text] : {std::pair("domain", kernel.domain),
                                   {"fixed", kernel.fixed},
                                   {"tiles", kernel.tiles},
                                   {"cpu", kernel.cpu}}) {
    if (!text.empty()) contract[name] = text;
  }
  for (const ContractMember& member : ContractMembers()) {
    const double value = member.get(kernel.contract);
    const auto whole = static_cast<int64_t>(value);
    if (value == 0) continue;
    contract[std::string(member.name)] = member.kind == ContractMember::kFlag ? Json(true)
                                         : member.kind == ContractMember::kChoice
                                             ? Json(member.choices[whole])
                                         : member.kind == ContractMember::kInteger ? Json(whole)
                                                                                   : Json(value);
  }
  return contract;
}

std::string Text(const Json& value) {
  return value.is_string() ? value.get<std::string>() : value.dump();
}

std::string Heading(const Json& listing) {
  return fmt::format(
      "kernels of {} {}{}", Text(listing["backend"]), Text(listing["library"]),
      listing["suite"] == ""
          ? ""
          : fmt::format(", from {} in {}", Text(listing["package"]), Text(listing["suite"])));
}

void PrintOverview(const Json& listing) {
  PrintTo(stdout, "{}\n", Heading(listing));
  for (const Json& op : listing["operators"]) {
    int count = 0, elsewhere = 0;
    std::set<std::string> types;
    for (const Json& kernel : listing["kernels"]) {
      if (kernel["op"] != op["name"]) continue;
      ++(kernel["runnable"] == true ? count : elsewhere);
      types.insert(Text(kernel["type"]));
    }
    PrintTo(stdout, "  {:<16} {:>4}  {}{}\n", Text(op["name"]), count, fmt::join(types, " "),
            elsewhere > 0 ? fmt::format(" ({} more for other CPUs)", elsewhere) : "");
  }
  PrintTo(stdout, "`{} list OPERATOR` shows its fields, an example and its kernels.\n",
          ProgramName());
}

void PrintFields(const Json& op) {
  PrintTo(stdout, "{}\n  example: {}\n\n", Text(op["name"]), Text(op["example"]));
  for (const Json& field : op["fields"]) {
    PrintTo(stdout, "  {:<44} {}; default {}{}\n",
            Text(field["name"]) + "=" + Text(field["syntax"]), Text(field["help"]),
            Text(field["default"]), field["per_setup"] == true ? "; may follow `then`" : "");
  }
  PrintTo(stdout, "\n");
}

void PrintKernels(const Json& listing) {
  PrintTo(stdout, "{}\n", Heading(listing));
  for (const Json& kernel : listing["kernels"]) {
    std::vector<std::string> terms;
    for (const auto& [name, value] : kernel["contract"].items())
      terms.push_back(name + ": " + Text(value));
    PrintTo(
        stdout, "  {} ({}, {})\n      {}\n", Text(kernel["name"]), Text(kernel["isa"]),
        kernel["runnable"] == true ? "runs here" : "this CPU lacks " + Text(kernel["missing_cpu"]),
        fmt::join(terms, "; "));
  }
}

}  // namespace

ExitCode List(const Options& options) {
  Subject subject(options);
  Json listing = {{"backend", subject.name()},       {"library", subject.backend().library()},
                  {"version", subject.Version()},    {"package", subject.origin().package},
                  {"suite", subject.origin().suite}, {"operators", Json::array()},
                  {"kernels", Json::array()}};
  for (const Operator& op : Operators()) {
    if (options.op.empty() || Lowercase(options.op) == op.name)
      listing["operators"].push_back(Describe(op));
  }
  for (const Kernel* kernel : subject.kernels()) {
    const KernelDeclaration& k = kernel->declared;
    listing["kernels"].push_back({{"name", k.name},
                                  {"op", k.op},
                                  {"type", TypeName(k.type)},
                                  {"backend", subject.name()},
                                  {"isa", k.isa},
                                  {"runnable", kernel->runnable()},
                                  {"missing_cpu", k.missing_cpu},
                                  {"contract", DescribeContract(k)}});
  }
  if (options.json) {
    fmt::print("{}\n", listing.dump(1, ' ', false, Json::error_handler_t::replace));
  } else if (options.op.empty() && options.kernel == "*" && options.plugin.empty()) {
    PrintOverview(listing);
  } else {
    for (const Json& op : listing["operators"]) {
      const bool is_own = !FindOperator(Text(op["name"])).declaration.empty();
      if (is_own || !options.op.empty()) PrintFields(op);
    }
    PrintKernels(listing);
  }
  std::map<std::string, std::string> lapses;
  for (const Kernel* kernel : subject.kernels()) {
    if (!kernel->runnable())
      lapses[kernel->name()] = "this CPU lacks " + kernel->declared.missing_cpu;
  }
  return subject.JudgeCleanRun(true, lapses);
}

}  // namespace lanefuzz

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "testers/case/fields.h"
#include "testers/operators/registry.h"
#include "testers/text/value.h"
#include "testers/text/words.h"
#include "tools/cli/streams.h"
#include "tools/cli/subject.h"

namespace lanefuzz {
namespace {

using Json = nlohmann::ordered_json;

std::string_view TypeName(Type type) { return fields::kTypeNames[static_cast<int>(type)]; }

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
         {"default", FormatValue(field, Setup{})},
         {"per_setup", field.Has(Field::kPerSetup)},
         {"help", field.help}});
  }
  return {{"name", op.name}, {"types", types}, {"fields", fields}};
}

// Only what differs from a zeroed lf_contract.
Json DescribeContract(const KernelDeclaration& kernel) {
  const lf_contract& c = kernel.contract;
  Json contract = Json::object();
  const auto add = [&](const char* name, const auto& value) {
    if (value != std::decay_t<decltype(value)>{}) contract[name] = value;
  };
  const auto add_choice = [&](const char* name, int value,
                              std::initializer_list<const char*> names) {
    add(name, std::string(names.begin()[value]));
  };
  add("domain", kernel.domain);
  add("fixed", kernel.fixed);
  add("tiles", kernel.tiles);
  add("cpu", kernel.cpu);
  add_choice("accumulator", c.accumulator, {"", "f16"});
  add_choice("requantization", c.requantization, {"", "f32_exact", "fixed_point", "gemmlowp"});
  add_choice("nan", c.nan, {"", "propagate", "ignore"});
  add_choice("padding", c.padding, {"", "multiplied", "skipped"});
  add_choice("empty_window", c.empty_window, {"", "identity"});
  add("flushes_denormals", c.flushes_denormals);
  add("orders_zeros", c.orders_zeros);
  add("writes_borders", c.writes_borders);
  add("skips_zeros", c.skips_zeros);
  add("input_slack", c.input_slack);
  add("weight_slack", c.weight_slack);
  add("output_slack", c.output_slack);
  add("weight_min", c.weight_min);
  add("weight_max", c.weight_max);
  add("weight_multiple", c.weight_multiple);
  add("extra_error", c.extra_error);
  return contract;
}

std::string Text(const Json& value) {
  return value.is_string() ? value.get<std::string>() : value.dump();
}

void PrintText(const Json& listing) {
  for (const Json& op : listing["operators"]) {
    PrintTo(stdout, "{}\n", Text(op["name"]));
    for (const Json& field : op["fields"]) {
      PrintTo(stdout, "  {:<44} {}; default {}{}\n",
              Text(field["name"]) + "=" + Text(field["syntax"]), Text(field["help"]),
              Text(field["default"]), field["per_setup"] == true ? "; may follow `then`" : "");
    }
  }
  PrintTo(stdout, "\nkernels of {} {}{}\n", Text(listing["backend"]), Text(listing["library"]),
          listing["suite"] == ""
              ? ""
              : fmt::format(", from {} in {}", Text(listing["package"]), Text(listing["suite"])));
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
  } else {
    PrintText(listing);
  }
  std::map<std::string, std::string> lapses;
  for (const Kernel* kernel : subject.kernels()) {
    if (!kernel->runnable())
      lapses[kernel->name()] = "this CPU lacks " + kernel->declared.missing_cpu;
  }
  return subject.JudgeCleanRun(true, lapses);
}

}  // namespace lanefuzz

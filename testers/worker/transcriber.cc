#include "testers/worker/transcriber.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <functional>
#include <numeric>

#include "testers/check/allocator.h"
#include "testers/check/arena.h"
#include "testers/check/checker.h"
#include "testers/check/plugin.h"
#include "testers/check/sentinel.h"
#include "testers/tensor/copy.h"

namespace lanefuzz::transcriber {
namespace {

// What a `struct tensor` of the C file stands for at present.
struct Variable {
  const Buffer* buffer = nullptr;
  const void* data = nullptr;
};

// The C ABI has no room for a closure, so the transcriber is the process's own.
struct State {
  std::filesystem::path folder;
  Placement placement;
  std::vector<std::pair<lf_section, std::string>> unwritten;
  lf_kernel functions{};  // the kernel's own; null while the plug-in loads
  std::span<const Operand> operands;
  std::array<Variable, kMaxOperands> tensors, channel_scales;
  Variable scratch;
  int setup = -1;              // whose buffers are placed
  size_t exact_alignment = 0;  // as the C file has it
  std::string expression;
};
State* state = nullptr;

void Write(std::string_view file, std::string_view bytes, std::ios::openmode mode) {
  std::ofstream stream(state->folder / file, mode);
  if (!(stream << bytes).flush()) {
    fmt::print(stderr, "cannot write in {}\n", state->folder.string());
    std::abort();
  }
}

// Every variant's worker loads the plug-in, but only the one that gets the case may write.
void Record(const lf_host*, lf_section section, const char* line) {
  state->unwritten.emplace_back(section, line);
  if (state->functions.run == nullptr) return;
  for (const auto& [to, text] : std::exchange(state->unwritten, {}))
    Write(kSectionFiles[to], text + "\n", std::ios::app);
}

template <typename... Args>
void Say(fmt::format_string<Args...> format, Args&&... args) {
  Record(nullptr, LF_SECTION_MAIN, fmt::format(format, std::forward<Args>(args)...).c_str());
}

void ForEachVariable(const std::function<void(std::string_view, Variable&)>& visit) {
  for (size_t i = 0; i < state->operands.size(); ++i) {
    visit(state->operands[i].name, state->tensors[i]);
    visit(ScalesName(state->operands[i]), state->channel_scales[i]);
  }
  visit("scratch", state->scratch);
}

std::string Offset(std::string base, ptrdiff_t bytes) {
  return bytes == 0 ? base : fmt::format("(void*)((char*){} + {})", base, bytes);
}

// Empty if the pointer is in no variable's buffer. Of two that share one, the input names it.
std::string Spell(const void* pointer) {
  const Buffer* buffer = Arena::Get().Find(pointer);
  std::string text;
  ForEachVariable([&](std::string_view name, const Variable& variable) {
    if (buffer == nullptr || variable.buffer != buffer || !text.empty()) return;
    text = Offset(fmt::format("{}.data", name),
                  static_cast<const char*>(pointer) - static_cast<const char*>(variable.data));
  });
  return text;
}

const char* NamePointer(const lf_host*, const void* pointer) {
  state->expression = Spell(pointer);
  return state->expression.empty() ? nullptr : state->expression.c_str();
}

std::string SpellTensor(const std::string& data, lf_tensor tensor) {
  tensor.shape[tensor.rank - 1] /= tensor.block_elements;
  return fmt::format("(struct tensor){{\n      {}, {}, {}, {{{}}}, {{{}}}}}", data,
                     tensor.block_bytes, tensor.rank,
                     fmt::join(std::span(tensor.shape, tensor.rank), ", "),
                     fmt::join(std::span(tensor.stride, tensor.rank), ", "));
}

void AlignExactly(size_t bytes) {
  if (std::exchange(state->exact_alignment, bytes) != bytes) Say("exact_alignment = {};", bytes);
}

// `before` is what the variable stood for in the previous set-up.
void Place(std::string_view name, const lf_tensor& tensor, Variable& variable, Variable before) {
  const Buffer& b = *Arena::Get().Find(tensor.data);
  std::string data = Spell(tensor.data);
  if (data.empty()) {
    AlignExactly(b.is_exact ? b.alignment : 0);
    data = Offset(before.buffer == &b ? fmt::format("reuse({}.data, {}, {}, {})", name, b.size,
                                                    b.alignment, b.slack)
                                      : fmt::format("place(\"{}\", {}, {}, {}, {:#010x})", name,
                                                    b.size, b.alignment, b.slack, b.pattern.word),
                  static_cast<std::byte*>(tensor.data) - b.data);
  }
  Say("{} = {};", name, SpellTensor(data, tensor));
  variable = {&b, tensor.data};
}

// Calls visit(operand, its position, its tensor) for those of this use that the case has.
void ForEachTensor(const lf_call& call, Operand::Use use, auto visit) {
  for (size_t i = 0; i < call.operand_count; ++i) {
    if (state->operands[i].use == use && call.operands[i] != nullptr)
      visit(state->operands[i], i, *call.operands[i]);
  }
}

void PlaceConstants(const lf_call& call) {
  // The case starts over for each allocation that is to fail.
  ForEachVariable([](std::string_view, Variable& variable) { variable = {}; });
  state->setup = -1;
  Say("");
  ForEachTensor(call, Operand::kConstant, [](const Operand& operand, size_t i, const lf_tensor& t) {
    Place(operand.name, t, state->tensors[i], {});
    Say("store({}, {});", operand.name, ArrayName(operand, 0));
    if (t.channel_scales == nullptr) return;
    const Buffer& scales = *Arena::Get().Find(t.channel_scales);
    const TensorDescriptor layout(
        reference::kF32, std::array<int64_t, 1>{static_cast<int64_t>(scales.size / sizeof(float))});
    Place(ScalesName(operand), layout.View(scales.data), state->channel_scales[i], {});
    Say("store({0}, {0}_values);", ScalesName(operand));
  });
  AlignExactly(allocations.exact_alignment);
}

void PlaceSetup(const lf_call& call) {
  Say("\n/* Set-up {}. */", state->setup + 1);
  std::vector<const Buffer*> retired;
  ForEachVariable([&](std::string_view name, const Variable& variable) {
    const Buffer* buffer = variable.buffer;
    if (buffer == nullptr || !buffer->retired ||
        std::count(retired.begin(), retired.end(), buffer) > 0)
      return;
    Say("retire({}.data);", name);
    retired.push_back(buffer);
  });
  const auto before = state->tensors;
  for (size_t i = 0; i < state->operands.size(); ++i) {
    if (state->operands[i].use != Operand::kConstant) state->tensors[i] = {};
  }
  state->scratch = {};
  for (const Operand::Use use : {Operand::kInput, Operand::kOutput}) {
    ForEachTensor(call, use, [&](const Operand& operand, size_t i, const lf_tensor& tensor) {
      Place(operand.name, tensor, state->tensors[i], before[i]);
    });
  }
  AlignExactly(allocations.exact_alignment);
  if (call.scratch == nullptr) return;
  const Buffer* scratch = Arena::Get().Find(call.scratch);
  Say("scratch = (struct tensor){{guarded({}, {})}};", scratch->size, scratch->alignment);
  state->scratch = {scratch, call.scratch};
}

void AcceptBorder(const Operand& operand, size_t, const lf_tensor& tensor) {
  const auto [top, right, bottom, left] = tensor.border;
  if ((top | right | bottom | left) == 0) return;
  // From the innermost in memory. Of two axes with one stride, the inner has an extent of 1.
  std::vector<size_t> axes(tensor.rank);
  std::iota(axes.begin(), axes.end(), 0);
  std::sort(axes.begin(), axes.end(), [&](size_t a, size_t b) {
    return std::pair(tensor.stride[a], tensor.shape[a]) <
           std::pair(tensor.stride[b], tensor.shape[b]);
  });
  lf_tensor whole = tensor;
  const char* start = static_cast<const char*>(tensor.data) - left * tensor.stride[axes[0]];
  whole.shape[axes[0]] += left + right;
  if (tensor.rank > 1) {
    start -= top * tensor.stride[axes[1]];
    whole.shape[axes[1]] += top + bottom;
  }
  Say("accept_border({}, {});", operand.name, SpellTensor(Spell(start), whole));
}

void SaveOutputs(const lf_call& call) {
  std::string dense;
  ForEachTensor(call, Operand::kOutput, [&](const Operand&, size_t, const lf_tensor& tensor) {
    const size_t at = dense.size();
    dense.resize(at + DenseBytes(tensor));
    Gather(tensor, reinterpret_cast<std::byte*>(&dense[at]));
  });
  Write(OutputFile(state->setup), dense, std::ios::trunc);
}

// Only this process may have the reference.
void SaveAllowed(const Kernel& kernel, const Case& c) try {
  Problem problem;
  problem.Prepare(c, kernel.weight_range);
  for (size_t i = 0; i < c.setups.size(); ++i) {
    const std::span allowed = problem.Expect(i, kernel.declared.contract).allowed;
    Write(AllowedFile(i), {reinterpret_cast<const char*>(allowed.data()), allowed.size_bytes()},
          std::ios::trunc);
  }
} catch (const ReferenceFailure&) {  // NOLINT(bugprone-empty-catch): the check reports it
}

const char* Create(const void* context, const lf_call* call, void** kernel_state) {
  PlaceConstants(*call);
  const auto create = state->functions.create;
  return create != nullptr ? create(context, call, kernel_state) : nullptr;
}

const char* Run(void* kernel_state, const lf_call* call) {
  if (std::exchange(state->setup, activity.setup) != activity.setup) {
    PlaceSetup(*call);
  } else {
    Say("\n/* The same set-up, again. */");
    ForEachTensor(*call, Operand::kOutput,
                  [](const Operand& o, size_t, auto&) { Say("wipe({}.data);", o.name); });
    if (call->scratch != nullptr) Say("wipe(scratch.data);");
  }
  ForEachTensor(*call, Operand::kInput, [](const Operand& operand, size_t, auto&) {
    Say("store({}, {});", operand.name, ArrayName(operand, state->setup));
  });
  if (const char* reason = state->functions.run(kernel_state, call)) return reason;
  SaveOutputs(*call);
  if (call->contract->writes_borders) {
    for (const Operand::Use use : {Operand::kInput, Operand::kOutput})
      ForEachTensor(*call, use, AcceptBorder);
  }
  ForEachTensor(*call, Operand::kOutput, [](const Operand& operand, size_t, const lf_tensor& t) {
    // A quantized format is loaded as a plain byte.
    const reference::Format& format = FindFormat(t.format).stored();
    const std::string_view byte = format.lowest < 0 ? "s8" : "u8";
    Say("check_output({}, {}, load_{});", operand.name, ArrayName(operand, state->setup),
        format.name.starts_with('q') ? byte : format.name);
  });
  Say("check_memory();");
  return nullptr;
}

void Destroy(void* kernel_state) {
  Say("");
  state->functions.destroy(kernel_state);
  Say("check_memory();");
}

}  // namespace

std::string OutputFile(size_t setup) { return fmt::format("output{}", setup); }

std::string AllowedFile(size_t setup) { return fmt::format("allowed{}", setup); }

std::string ArrayName(const Operand& operand, size_t setup) {
  return fmt::format("{}_{}{}", operand.name,
                     operand.use == Operand::kOutput ? "allowed" : "values",
                     setup > 0 ? fmt::format("_{}", setup + 1) : "");
}

std::string ScalesName(const Operand& operand) { return fmt::format("{}_scales", operand.name); }

bool StartIfAsked() {
  const char* folder = std::getenv(kFolderVariable);
  const char* placement = std::getenv(kPlacementVariable);
  if (folder == nullptr || placement == nullptr) return false;
  state = new State{folder, static_cast<Placement>(std::atoi(placement))};
  SetRecorder(Record, NamePointer);
  return true;
}

Verdict Check(const Kernel& kernel, const Case& c) {
  state->operands = c.op->operands;
  SaveAllowed(kernel, c);
  state->functions = kernel.functions;
  Kernel watched = kernel;
  watched.functions.create = Create;
  watched.functions.run = Run;
  if (kernel.functions.destroy != nullptr) watched.functions.destroy = Destroy;
  return Checker().Check(watched, c, state->placement);
}

}  // namespace lanefuzz::transcriber

#include "testers/worker/transcriber.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <functional>
#include <numeric>

#include "testers/check/arena.h"
#include "testers/check/checker.h"
#include "testers/check/plugin.h"
#include "testers/check/sentinel.h"
#include "testers/tensor/copy.h"
#include "testers/tensor/element.h"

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
  std::array<Variable, kRoles> tensors;
  Variable channel_scales, scratch;
  int setup = -1;  // whose buffers are placed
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
  for (int role = 0; role < kRoles; ++role) visit(kRoleNames[role], state->tensors[role]);
  visit("channel_scales", state->channel_scales);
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

std::string SpellTensor(const std::string& data, const lf_tensor& tensor) {
  return fmt::format("(struct tensor){{\n      {}, {}, {}, {{{}}}, {{{}}}}}", data,
                     SizeOf(tensor.element), tensor.rank,
                     fmt::join(std::span(tensor.shape, tensor.rank), ", "),
                     fmt::join(std::span(tensor.stride, tensor.rank), ", "));
}

// `before` is what the variable stood for in the previous set-up.
void Place(std::string_view name, const lf_tensor& tensor, Variable& variable, Variable before) {
  const Buffer& b = *Arena::Get().Find(tensor.data);
  std::string data = Spell(tensor.data);
  if (data.empty()) {
    data = Offset(before.buffer == &b ? fmt::format("reuse({}.data, {}, {}, {})", name, b.size,
                                                    b.alignment, b.slack)
                                      : fmt::format("place(\"{}\", {}, {}, {}, {:#010x})", name,
                                                    b.size, b.alignment, b.slack, b.pattern.word),
                  static_cast<std::byte*>(tensor.data) - b.data);
  }
  Say("{} = {};", name, SpellTensor(data, tensor));
  variable = {&b, tensor.data};
}

// Of a buffer that holds nothing but its elements.
lf_tensor WholeBuffer(const void* data, lf_element element) {
  const Buffer& buffer = *Arena::Get().Find(data);
  const size_t size = SizeOf(element);
  return {.element = element,
          .data = buffer.data,
          .rank = 1,
          .shape = {buffer.size / size},
          .stride = {size}};
}

void PlaceConstants(const lf_call& call) {
  Say("");
  for (const auto& [role, tensor] : {std::pair(kWeights, call.weights), {kBias, call.bias}}) {
    if (tensor == nullptr) continue;
    Place(kRoleNames[role], *tensor, state->tensors[role], {});
    Say("store({}, {});", kRoleNames[role], ArrayName(role, 0));
  }
  if (call.weights == nullptr || call.weights->channel_scales == nullptr) return;
  Place("channel_scales", WholeBuffer(call.weights->channel_scales, LF_F32), state->channel_scales,
        {});
  Say("store(channel_scales, channel_scale_values);");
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
  const std::array<Variable, kRoles> before = state->tensors;
  state->tensors[kInput] = state->tensors[kInput2] = state->tensors[kOutput] = state->scratch = {};
  for (const auto& [role, tensor] :
       {std::pair(kInput, call.input), {kInput2, call.input2}, {kOutput, call.output}}) {
    if (tensor != nullptr) Place(kRoleNames[role], *tensor, state->tensors[role], before[role]);
  }
  if (call.scratch == nullptr) return;
  const Buffer* scratch = Arena::Get().Find(call.scratch);
  Say("scratch = (struct tensor){{guarded({}, {})}};", scratch->size, scratch->alignment);
  state->scratch = {scratch, call.scratch};
}

void AcceptBorder(Role role, const lf_tensor& tensor) {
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
  Say("accept_border({}, {});", kRoleNames[role], SpellTensor(Spell(start), whole));
}

void SaveOutput(const lf_tensor& output) {
  std::string dense(std::accumulate(output.shape, output.shape + output.rank,
                                    SizeOf(output.element), std::multiplies()),
                    '\0');
  Gather(output, reinterpret_cast<std::byte*>(dense.data()));
  Write(OutputFile(state->setup), dense, std::ios::trunc);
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
    Say("wipe(output.data);");
    if (call->scratch != nullptr) Say("wipe(scratch.data);");
  }
  Say("store(input, {});", ArrayName(kInput, state->setup));
  if (call->input2 != nullptr) Say("store(input2, {});", ArrayName(kInput2, state->setup));
  if (const char* reason = state->functions.run(kernel_state, call)) return reason;
  SaveOutput(*call->output);
  for (const auto& [role, tensor] :
       {std::pair(kInput, call->input), {kInput2, call->input2}, {kOutput, call->output}}) {
    if (tensor != nullptr && call->contract->writes_borders) AcceptBorder(role, *tensor);
  }
  constexpr const char* kLoads[] = {"load_f32", "load_f16", "load_u8", "load_s8", "load_s32"};
  Say("check_output(output, {}, {});", ArrayName(kOutput, state->setup),
      kLoads[call->output->element]);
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

std::string ArrayName(Role role, size_t setup) {
  return fmt::format("{}_{}{}", kRoleNames[role], role == kOutput ? "allowed" : "values",
                     setup > 0 ? fmt::format("_{}", setup + 1) : "");
}

bool StartIfAsked() {
  const char* folder = std::getenv(kFolderVariable);
  const char* placement = std::getenv(kPlacementVariable);
  if (folder == nullptr || placement == nullptr) return false;
  state = new State{folder, static_cast<Placement>(std::atoi(placement))};
  SetRecorder(Record, NamePointer);
  return true;
}

Verdict Check(const Kernel& kernel, const Case& c) {
  state->functions = kernel.functions;
  Kernel watched = kernel;
  watched.functions.create = Create;
  watched.functions.run = Run;
  if (kernel.functions.destroy != nullptr) watched.functions.destroy = Destroy;
  return Checker().Check(watched, c, state->placement);
}

}  // namespace lanefuzz::transcriber

// What `lanefuzz layers` runs: a program of its own, so that only that command needs ONNX.
//
//   layers MODEL DECLARATIONS [NAME EXTENT]...

#include <fmt/core.h>

#include <fstream>

#include "testers/case/bad_input.h"
#include "testers/declared/declaration.h"
#include "testers/models/gguf_layers.h"
#include "testers/models/onnx_layers.h"
#include "testers/text/printable.h"
#include "testers/text/words.h"

namespace lanefuzz::models {
namespace {

LayerList LayersOf(const std::filesystem::path& path, const OpenExtents& extents) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw BadInput("it cannot be read");
  std::string start(kGgufMagic.size(), '\0');
  file.read(start.data(), std::ssize(start));
  if (start == kGgufMagic || Lowercase(path.extension().string()) == ".gguf")
    return GgufLayers(ReadGgufHeader(path), extents);
  return OnnxLayers(ReadOnnx(path, extents));
}

int Main(const std::vector<std::string>& arguments) {
  try {
    Redeclare(arguments.at(1));
    OpenExtents extents;
    for (size_t i = 2; i < arguments.size(); i += 2)
      extents[arguments[i]] = std::stoll(arguments.at(i + 1));
    const LayerList list = LayersOf(arguments[0], extents);
    std::fputs(list.CaseFile().c_str(), stdout);
    std::fputs(list.Account().c_str(), stderr);
    return std::fflush(stdout) == 0 ? 0 : 4;
  } catch (const BadInput& error) {
    std::fputs(Printable(fmt::format("lanefuzz: {}: {}\n", arguments[0], error.what())).c_str(),
               stderr);
    return 2;
  }
}

}  // namespace
}  // namespace lanefuzz::models

// NOLINTNEXTLINE(bugprone-exception-escape)
int main(int argc, char** argv) { return lanefuzz::models::Main({argv + 1, argv + argc}); }

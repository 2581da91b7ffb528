#include "testers/operators/layers.h"

namespace lanefuzz::operators {
namespace {

using namespace fields;

struct Layer {
  int32_t size, inputs, outputs, window = 1, stride = 1, pad = window / 2;
};

// clang-format off
constexpr Layer kWindowLayers[] = {
    // ResNet
    {224, 3, 64, 7, 2}, {112, 64, 64, 3, 2}, {56, 64, 64, 3}, {56, 64, 256}, {56, 256, 64},
    {56, 64, 128, 3, 2}, {56, 256, 512, 1, 2}, {28, 128, 128, 3}, {28, 512, 128}, {14, 256, 256, 3},
    {14, 256, 1024}, {7, 512, 512, 3}, {7, 512, 2048}, {7, 2048, 1, 7, 1, 0},
    // MobileNet and EfficientNet
    {224, 3, 32, 3, 2}, {112, 32, 32, 3}, {112, 32, 16}, {112, 96, 24, 3, 2}, {56, 144, 24, 3},
    {56, 144, 40, 5, 2}, {28, 32, 192}, {14, 576, 96}, {14, 672, 16, 5}, {7, 960, 320},
    // AlexNet, VGG, Inception, ConvNeXt and ViT
    {227, 3, 96, 11, 4, 0}, {224, 3, 64, 3}, {56, 256, 64, 2, 2, 0}, {299, 3, 32, 3, 2, 0},
    {224, 3, 96, 4, 4, 0}, {56, 96, 8, 7}, {224, 3, 768, 16, 16, 0},
    // The upsampling of DCGAN and U-Net
    {8, 256, 128, 4, 2, 1}, {32, 64, 3, 4, 2, 1}, {28, 128, 64, 2, 2, 0}};

// The size is a count of rows: classifiers, BERT, ViT, Whisper and Llama.
constexpr Layer kMatrixLayers[] = {
    {1, 2048, 1000}, {1, 1280, 1000}, {32, 1000, 1000}, {128, 768, 768}, {64, 768, 3072},
    {64, 3072, 768}, {197, 768, 768}, {1500, 384, 384}, {1, 4096, 4096}, {16, 2048, 2048},
    {1, 32000, 64}, {512, 64, 512}};
// clang-format on

}  // namespace

void TakeLayer(const Operator& op, Settings& s, Random& random) {
  const bool has_window = op.FindField(kKernel.name) != nullptr;
  const Layer layer = has_window ? random.Among(kWindowLayers) : random.Among(kMatrixLayers);
  const auto set = [&](const Field& field, int32_t value) {
    if (op.FindField(field.name) == nullptr) return;
    field.Reset(s);
    for (int slot = 0; slot < field.NumberSlots(); ++slot) field.Set(s, slot, value);
  };
  for (const Field& field : op.fields) {
    if (field.Has(Field::kWork)) field.Reset(s);
  }
  set(has_window ? Field(kInputSize) : Field(kBatch), layer.size);
  set(kChannels, layer.inputs);
  set(kInputChannels, layer.inputs);
  set(kOutputChannels, layer.outputs);
  set(kKernel, layer.window);
  set(kStride, layer.stride);
  set(kPadding, layer.pad);
}

}  // namespace lanefuzz::operators

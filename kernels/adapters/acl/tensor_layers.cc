// The layers that have no constants and no windows.
#include "kernels/adapters/acl/layer.h"
#include "kernels/adapters/tensors.h"

#if LF_ACL_CURRENT
#include <arm_compute/function_info/MatMulInfo.h>
#include <arm_compute/runtime/NEON/functions/NEActivationLayer.h>
#include <arm_compute/runtime/NEON/functions/NEArithmeticAddition.h>
#include <arm_compute/runtime/NEON/functions/NEElementwiseUnaryLayer.h>
#include <arm_compute/runtime/NEON/functions/NEMatMul.h>
#include <arm_compute/runtime/NEON/functions/NEPixelWiseMultiplication.h>
#include <arm_compute/runtime/NEON/functions/NEReductionOperation.h>
#include <arm_compute/runtime/NEON/functions/NESoftmaxLayer.h>

namespace lanefuzz::acl {
namespace {

using namespace arm_compute;

Term<ActivationLayerInfo> ActivationOf(const lf_call& call) {
  const auto is = [&](const char* function) { return Is(call, "function", function); };
#define ACTIVATION(...) LF_TERM(ActivationLayerInfo, __VA_ARGS__)
#define KIND(name) LF_NAMED(ActivationFunction::name)
  if (is("abs")) return ACTIVATION(KIND(ABS));
  if (is("relu")) return ACTIVATION(KIND(RELU));
  if (is("leaky_relu")) return ACTIVATION(KIND(LEAKY_RELU), Real(call, "alpha"));
  if (is("clamp"))
    return ACTIVATION(KIND(LU_BOUNDED_RELU), call.params->output_max, call.params->output_min);
  if (is("scale")) return ACTIVATION(KIND(LINEAR), Real(call, "alpha"), Real(call, "beta"));
  if (is("square")) return ACTIVATION(KIND(SQUARE));
  if (is("sqrt")) return ACTIVATION(KIND(SQRT));
  if (is("tanh")) return ACTIVATION(KIND(TANH), 1.0F, 1.0F);
  if (is("sigmoid")) return ACTIVATION(KIND(LOGISTIC));
  if (is("hardswish")) return ACTIVATION(KIND(HARD_SWISH));
  if (is("elu")) return ACTIVATION(KIND(ELU), Real(call, "alpha"));
  if (is("softplus")) return ACTIVATION(KIND(SOFT_RELU));
  if (is("silu")) return ACTIVATION(KIND(SWISH), 1.0F);
  if (is("gelu_quick")) return ACTIVATION(KIND(SWISH), 1.702F);
  return ACTIVATION(KIND(GELU));
#undef KIND
#undef ACTIVATION
}

}  // namespace

// `made` are the constructor's arguments, in parentheses. These are macros because a reproducer
// needs the type's name.
#define UNPARENTHESIZED(...) __VA_OPT__(, ) __VA_ARGS__
#define CONFIGURE_ONE(Type, made, ...)                                                         \
  {                                                                                            \
    RequireValid(LF_KEEP("status", Type::validate, input_.Info(),                              \
                         output_.Info() __VA_OPT__(, ) __VA_ARGS__));                          \
    const auto layer =                                                                         \
        owner_.Own(Keep("layer", LF_CALLEE(new Type, "new " #Type)                             \
                                     UNPARENTHESIZED made)); /* NOLINT(*-parentheses) */       \
    LF_METHOD(layer, configure, input_.tensor(), output_.tensor() __VA_OPT__(, ) __VA_ARGS__); \
    function_ = layer;                                                                         \
  }
#define CONFIGURE_TWO(Type, ...)                                                                 \
  RequireValid(LF_KEEP("status", Type::validate, input_.Info(), input2_.Info(), output_.Info(),  \
                       __VA_ARGS__));                                                            \
  const auto layer = owner_.Own(LF_KEEP("layer", new Type)); /* NOLINT(*-parentheses) */         \
  LF_METHOD(layer, configure, input_.tensor(), input2_.tensor(), output_.tensor(), __VA_ARGS__); \
  function_ = layer

void Layer::DescribeRows(const lf_call& call) {
  input_ = Operand::Rows(owner_, "input", *call.input);
  if (call.input2 != nullptr) input2_ = Operand::Rows(owner_, "input2", *call.input2);
  output_ = Operand::Rows(owner_, "output", *call.output);
}

void Layer::Add(const lf_call& call) {
  DescribeRows(call);
  CONFIGURE_TWO(NEArithmeticAddition, LF_NAMED(ConvertPolicy::SATURATE));
}

void Layer::Mul(const lf_call& call) {
  DescribeRows(call);
  CONFIGURE_TWO(NEPixelWiseMultiplication, 1.0F, LF_NAMED(ConvertPolicy::SATURATE),
                LF_NAMED(RoundingPolicy::TO_ZERO));
}

void Layer::Matmul(const lf_call& call) {
  const bool is_km = Is(call, "order", "km"), is_nk = Is(call, "order2", "nk");
  input_ = Operand::Rows(owner_, "input", *call.input, is_km);
  input2_ = Operand::Rows(owner_, "weights", *call.weights, !is_nk);
  output_ = Operand::Rows(owner_, "output", *call.output);
  for (const Operand* factor : {&input_, &input2_})
    LF_METHOD(factor->tensor(), info()->set_are_values_constant, false);
  const auto options = owner_.Own(LF_KEEP("options", new MatMulInfo));
  LF_METHOD(options, adj_lhs, is_km);
  LF_METHOD(options, adj_rhs, is_nk);
  CONFIGURE_TWO(NEMatMul, *options, LF_TERM(CpuMatMulSettings));
}

void Layer::Softmax(const lf_call& call) {
  DescribeRows(call);
  manager_ = NewMemoryManager();
  CONFIGURE_ONE(NESoftmaxLayer, (manager_))
}

void Layer::Unary(const lf_call& call) {
  DescribeRows(call);
  const auto is = [&](const char* function) { return Is(call, "function", function); };
  if (is("negate"))
    CONFIGURE_ONE(NENegLayer, ())
  else if (is("round"))
    CONFIGURE_ONE(NERoundLayer, ())
  else if (is("sin"))
    CONFIGURE_ONE(NESinLayer, ())
  else if (is("rsqrt"))
    CONFIGURE_ONE(NERsqrtLayer, ())
  else if (is("exp"))
    CONFIGURE_ONE(NEExpLayer, ())
  else if (is("log"))
    CONFIGURE_ONE(NELogLayer, ())
  else
    CONFIGURE_ONE(NEActivationLayer, (), ActivationOf(call))
}

void Layer::Reduce(const lf_call& call) {
  // In the order of the field's choices.
  constexpr recorder::Named<ReductionOperation> kReductions[] = {
      LF_NAMED(ReductionOperation::SUM), LF_NAMED(ReductionOperation::MEAN_SUM),
      LF_NAMED(ReductionOperation::MAX), LF_NAMED(ReductionOperation::MIN)};
  const std::vector<size_t> axes = ReducedAxes(call);
  if (axes.size() > 1) throw Declined{"the layer reduces one axis"};
  DescribeRows(call);
  manager_ = NewMemoryManager();
  CONFIGURE_ONE(NEReductionOperation, (manager_), call.input->rank - 1 - axes[0],
                kReductions[static_cast<int>(Real(call, "function"))])
}

}  // namespace lanefuzz::acl
#endif

/* The C ABI between lanefuzz and the kernels that it tests. A plug-in needs this header alone, and
 * links no library of ours.
 *
 * Structs only grow at their end, and say how much of them exists in `struct_size`. In everything
 * that a plug-in fills in, zero is the default. */
#ifndef LANEFUZZ_KERNELS_API_LANEFUZZ_H_
#define LANEFUZZ_KERNELS_API_LANEFUZZ_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

#define LF_ABI_VERSION 1
#define LF_MAX_RANK 6

/* ---- What a kernel is asked to compute ---- */

/* The `type` field of a case. */
typedef enum lf_type {
  LF_TYPE_F32,
  LF_TYPE_F16, /* IEEE half, the bias too */
  LF_TYPE_QU8, /* uint8 with zero points; int32 bias */
  LF_TYPE_QS8, /* int8, weights with zero point 0; int32 bias */
  LF_TYPE_QC8, /* QS8 with a weight scale per output channel */
  LF_TYPE_U8,
  LF_TYPE_S8,
  LF_TYPE_BF16 /* bfloat16, the bias too */
} lf_type;

typedef enum lf_element {
  LF_F32,
  LF_F16,
  LF_U8,
  LF_S8,
  LF_S32,
  LF_BF16,
  LF_OTHER /* the tensor's `format` says which */
} lf_element;

typedef enum lf_layout { LF_NHWC, LF_NCHW } lf_layout;

typedef struct lf_size {
  int32_t height, width;
} lf_size;

typedef struct lf_sides {
  int32_t top, right, bottom, left;
} lf_sides;

/* Axes are in logical order whatever the layout; only the strides say how memory is arranged.
 *
 *   input, output of add, mul   up to six axes, all of one rank; an extent of 1 broadcasts
 *   any other input, output     [batch, y, x, channel]
 *   fully_connected weights     [output channel, input channel]
 *   matmul                      input [..., M, K], weights [..., N, K], output [..., M, N]
 *   rope, attention             [batch, token, head, element]
 *   mask                        [batch or 1, head or 1, query, key]
 *   depthwise_conv weights      [y, x, channel * depth_multiplier + m]
 *   other weights               [output channel, y, x, input channel of its group]
 *   bias                        [output channel]
 *
 * fully_connected and softmax treat every pixel as a row. Weights and bias are dense, in this
 * order unless `transposed_weights` is set or the kernel's domain names `weight_layout`. */
typedef struct lf_tensor {
  uint32_t struct_size;
  lf_element element;
  void* data; /* the first element, aligned to the element's size only */
  size_t rank;
  size_t shape[LF_MAX_RANK];
  size_t stride[LF_MAX_RANK]; /* in bytes */
  lf_sides border;            /* elements allocated around the two innermost axes in memory */
  int32_t zero_point;
  float scale;                 /* real value = scale * (element - zero_point) */
  const float* channel_scales; /* QC8 weights: replaces `scale`, one per output channel */
  const char* name;            /* of the operand */
  const char* format;          /* such as "f16" or "q4_0" */
  /* The last axis is stored in blocks, and its stride is that of a block. In most formats a block
   * is one element. */
  size_t block_elements, block_bytes;
} lf_tensor;

/* A field that has no member in lf_params. The value of a choice is its position, from 0. */
typedef struct lf_field {
  const char* name;
  double value[LF_MAX_RANK]; /* most have one */
  const char* choice;        /* null unless it is one */
} lf_field;

/* Fields that an operator lacks hold their neutral value. */
typedef struct lf_params {
  uint32_t struct_size;
  lf_type type;
  lf_layout layout;
  lf_size kernel, stride, dilation;
  lf_sides padding;  /* always explicit, for this set-up's size */
  bool same_padding; /* `padding` came from TensorFlow's rule, and may differ in the next set-up */
  bool transposed_weights; /* fully_connected: the output channel is innermost in memory */
  bool count_padding;      /* avg_pool: padding counts in the divisor */
  int32_t groups, depth_multiplier;
  lf_size adjustment;         /* deconv: extra output rows and columns */
  int32_t row_begin, row_end; /* conv_hwc2chw: write these output rows and no others */
  /* Always exact in the output's element type. With no clamp: its extremes, or infinities. */
  float output_min, output_max;
  int32_t threads;
  const lf_field* fields;
  size_t field_count;
} lf_params;

typedef struct lf_host lf_host;
typedef struct lf_contract lf_contract;

/* One set-up of an operator. The structs live for one function call. The data of weights, bias
 * and channel scales lives until `destroy`; that of inputs and output is null before `run`. */
typedef struct lf_call {
  uint32_t struct_size;
  const lf_host* host;
  const lf_params* params;
  const lf_tensor* input;
  const lf_tensor* input2;     /* add, mul; otherwise null */
  const lf_tensor* weights;    /* null if the operator has none */
  const lf_tensor* bias;       /* null if the case has none */
  const lf_tensor* output;     /* of an in-place add or mul: shares its data with an input */
  void* scratch;               /* in `run`: what `plan` asked for, dirty */
  const lf_contract* contract; /* the kernel's own, with its strings null */
  /* Every operand, in the operator's order, null where the case lacks one. Those with the five
   * names above are there too. */
  const lf_tensor* const* operands;
  size_t operand_count;
} lf_call;

/* The operand of this name, or null. */
static inline const lf_tensor* lf_operand(const lf_call* call, const char* name) {
  for (size_t i = 0; i < call->operand_count; ++i) {
    if (call->operands[i] && strcmp(call->operands[i]->name, name) == 0) return call->operands[i];
  }
  return NULL;
}

/* These three abort if there is no such operand or field. */
static inline void* lf_data(const lf_call* call, const char* operand) {
  const lf_tensor* tensor = lf_operand(call, operand);
  if (!tensor) abort();
  return tensor->data;
}

static inline const lf_field* lf_find_field(const lf_params* params, const char* name) {
  for (size_t i = 0; i < params->field_count; ++i) {
    if (strcmp(params->fields[i].name, name) == 0) return &params->fields[i];
  }
  abort();
}

static inline double lf_value(const lf_call* call, const char* field) {
  return lf_find_field(call->params, field)->value[0];
}

/* What a kernel needs for one set-up. It arrives zeroed. */
typedef struct lf_plan {
  uint32_t struct_size;
  size_t scratch_bytes;
  size_t alignment; /* of inputs, output and scratch: a power of two up to 4096 */
  lf_sides input_border, output_border; /* the least it needs */
  size_t output_rank; /* if not 0, `output_shape` is the kernel's own idea of it, and is checked */
  size_t output_shape[LF_MAX_RANK];
} lf_plan;

/* ---- What a kernel promises ---- */

typedef enum lf_accumulator { LF_ACCUMULATE_F32, LF_ACCUMULATE_F16 } lf_accumulator;

/* How an int32 sum becomes an 8-bit output. The multiplier is input * weight / output scale. */
typedef enum lf_requantization {
  LF_REQUANTIZE_F32,         /* through f32 in any way: within a bound */
  LF_REQUANTIZE_F32_EXACT,   /* (float)sum * ((input * weight) / output) in f32, ties to even */
  LF_REQUANTIZE_FIXED_POINT, /* a Q31 multiplier and a rounding shift, in any way: within a bound */
  /* gemmlowp's, bit for bit. The multiplier, computed in f64, is m * 2^e with m in [0.5, 1); m is
   * rounded to Q31, ties away. If e > 0 the sum is first shifted left, saturating. */
  LF_REQUANTIZE_GEMMLOWP
} lf_requantization;

/* What a maximum or a clamp does with NaN. */
typedef enum lf_nan {
  LF_NAN_UNSPECIFIED, /* a clamp gives NaN or either bound; a pooling window gives anything */
  LF_NAN_PROPAGATE,   /* both give NaN */
  LF_NAN_IGNORE       /* both give the other operand, as fmax does */
} lf_nan;

/* Whether a weight that falls on padding is multiplied by zero, which shows if it is not finite. */
typedef enum lf_padding { LF_PADDING_EITHER, LF_PADDING_MULTIPLIED, LF_PADDING_SKIPPED } lf_padding;

/* What a pooling window that holds only padding gives. */
typedef enum lf_empty_window {
  LF_EMPTY_UNSPECIFIED,
  LF_EMPTY_IDENTITY /* max_pool: the lower clamp; avg_pool: zero, clamped */
} lf_empty_window;

/* A narrower float that a value may pass through. */
typedef enum lf_narrowing { LF_NARROW_NONE, LF_NARROW_F16, LF_NARROW_BF16 } lf_narrowing;

/* What a kernel turns a float input into, before it multiplies it by weights. A Q8 scheme takes the
 * elements of a row in blocks. Its scale is d = max|x| / 127, and its codes are x / d, rounded. */
typedef enum lf_input_rounding {
  LF_INPUT_EXACT,
  LF_INPUT_F16, /* to nearest, ties to even */
  LF_INPUT_BF16,
  LF_INPUT_Q8_0, /* blocks of 32; once the codes are made, d is rounded to f16 */
  LF_INPUT_Q8_1, /* the same; the minimum of Q4_1 or Q5_1 multiplies f16(d * the codes' sum) */
  LF_INPUT_Q8_K  /* blocks of 256; d stays an f32 */
} lf_input_rounding;

/* Where a value goes that lies halfway between two integers. */
typedef enum lf_ties { LF_TIES_EITHER, LF_TIES_EVEN, LF_TIES_AWAY } lf_ties;

/* What softmax or attention gives where the mask hides every key of a row. */
typedef enum lf_masked_row {
  LF_MASKED_ROW_UNSPECIFIED,
  LF_MASKED_ROW_ZERO,
  LF_MASKED_ROW_NAN
} lf_masked_row;

struct lf_contract {
  uint32_t struct_size;
  /* The cases that the kernel takes, as conditions on fields joined by `and`; null for all.
   * For example "kernel == 3x3 and padding <= 1 and channels % 8 == 0 and dense". Pooling gets
   * only NHWC unless a condition names `layout`. */
  const char* domain;
  /* Fields that a later set-up cannot change, such as "input_stride output_stride". */
  const char* fixed;
  /* Up to four tile sizes, such as "output.c=16 window=9": at most 64, or 1024 if they scale. */
  const char* tiles;
  /* CPU features that it needs, as Linux names them, such as "avx2 fma f16c". */
  const char* cpu;
  lf_accumulator accumulator;
  lf_requantization requantization;
  lf_nan nan;
  lf_padding padding;
  lf_empty_window empty_window;
  bool flushes_denormals; /* may treat denormal operands and results as zero */
  bool orders_zeros;      /* a maximum takes +0 over -0; otherwise the two count as equal */
  bool writes_borders;    /* may write in the borders of inputs and output */
  bool skips_zeros;       /* may leave out the term of a zero weight, even on an input of NaN */
  /* Bytes that it may read, and never use or change, past the end of each kind of buffer. */
  uint32_t input_slack, weight_slack, output_slack;
  /* The 8-bit weights that it takes: a range (if not both 0) and a multiple. */
  int32_t weight_min, weight_max, weight_multiple;
  /* For an algorithm that is not a plain sum: error on top of the derived bound, as a share of the
   * terms' magnitudes for floats, and in output steps for quantized types. */
  double extra_error;
  /* If `allocate` returns null, it declines the case or does without. */
  bool handles_failed_allocation;
  /* A function of x, such as that of `unary`, is off by at most
   * relative_error * |result| + absolute_error + argument_error * |x| before its last rounding. */
  double relative_error, absolute_error, argument_error;
  double argument_min, argument_max; /* the x for which that holds; both 0 for all */
  lf_narrowing argument_rounding, result_rounding;
  bool takes_infinities; /* gives the function's limit there; otherwise anything */
  lf_ties ties;
  lf_input_rounding input_rounding;
  /* Where products of codes are first added as integers: a float accumulator takes at most one
   * addition for this many terms of the sum. 0 is 1, which gives the widest bound. */
  uint32_t terms_per_addition;
  lf_masked_row masked_row;
  /* attention: of the weighted sum of values, where that is narrower than `accumulator`. Its
   * queries are the input of `input_rounding`; a rounding to f16 or bf16 may be left out. */
  lf_accumulator value_accumulator;
  bool skips_masked;      /* a masked key or value has no effect, even if it is not finite */
  bool one_pass_variance; /* norm: mean(x^2) - mean(x)^2 */
  /* transpose, concat and convert take a float x to 1 * x + 0. So -0 may become +0, and
   * `flushes_denormals` applies to the first two as well. */
  bool moves_by_arithmetic;
  /* The maximum of nothing but -infinity may be the lowest finite number; a minimum likewise. */
  bool extremes_start_finite;
  bool truncates;           /* a float output may be rounded towards zero, and not to nearest */
  bool scales_partial_sums; /* reduce: a mean may be the sum of the means of parts */
};

/* ---- Bare microkernels ----
 *
 * An inner loop, its tile sizes and its packing function. The host's drivers do the rest of an
 * operator, with every buffer in guarded memory.
 *
 * Strides are in bytes, and no count is ever zero. A tap is one position of a window. Taps are
 * numbered down each column first, so that neighbouring windows can share their pointers. */

/* The clamp and, for quantized types, the quantization. */
typedef struct lf_numerics {
  float output_min, output_max;
  int32_t input_zero_point, weight_zero_point, output_zero_point;
  float input_scale, weight_scale, output_scale;
  /* input * weight / output scale, as q31_multiplier * 2^(exponent - 31). Not for QC8. */
  int32_t q31_multiplier, exponent;
} lf_numerics;

/* The weights of one tile of output channels, as the case gave them. */
typedef struct lf_filter {
  size_t channels; /* the tile size, or fewer in a last tile */
  size_t taps;     /* 1 for a GEMM */
  size_t depth;    /* input channels to a tap; 1 for depthwise */
  size_t height;   /* taps to a column */
  const void* weights;
  size_t channel_stride, row_stride, column_stride, depth_stride;
  const void* bias;            /* one per channel, or null */
  const float* channel_scales; /* QC8: one per channel; otherwise null */
} lf_filter;

static inline const void* lf_weight(const lf_filter* filter, size_t channel, size_t tap, size_t k) {
  return (const char*)filter->weights + channel * filter->channel_stride +
         tap % filter->height * filter->row_stride + tap / filter->height * filter->column_stride +
         k * filter->depth_stride;
}

/* What takes a quantized sum to output steps. */
static inline float lf_multiplier(const lf_filter* filter, const lf_numerics* numerics,
                                  size_t channel) {
  const float* scales = filter->channel_scales;
  return numerics->input_scale * (scales ? scales[channel] : numerics->weight_scale) /
         numerics->output_scale;
}

/* Packed tiles lie end to end, each `tile_bytes` long, in memory that starts dirty. */
typedef struct lf_packing {
  size_t (*tile_bytes)(size_t taps, size_t depth);
  void (*pack_tile)(const lf_filter* filter, const lf_numerics* numerics, void* packed);
  size_t alignment; /* of the first tile: a power of two, or 0 for 4 */
} lf_packing;

/* The windows of consecutive output pixels in one row. */
typedef struct lf_indirection {
  const void* const* pointers; /* tap t of pixel p is pointers[p * step + t] */
  size_t step;
  const void* zero; /* what taps on padding point to: zeros, or the input's zero point */
  size_t offset;    /* to add, wrapping, to every other pointer: the table outlives an input */
} lf_indirection;

/* The first input channel under a tap. Sanitizers make it look too large to inline. */
__attribute__((always_inline)) static inline const void* lf_tap(const lf_indirection* input,
                                                                size_t pixel, size_t tap) {
  const void* pointer = input->pointers[pixel * input->step + tap];
  return pointer == input->zero ? pointer : (const void*)((uintptr_t)pointer + input->offset);
}

/* Serves fully_connected. `run` computes one tile: `rows` rows of `depth` inputs times one packed
 * tile of weights, giving `columns` outputs a row. */
typedef struct lf_gemm {
  uint32_t struct_size;
  size_t row_tile, column_tile; /* the most `rows` and `columns` */
  lf_packing packing;
  void (*run)(size_t rows, size_t columns, size_t depth, const void* input, size_t input_stride,
              const void* weights, void* output, size_t output_stride, const lf_numerics* numerics);
  size_t depth_tile; /* the inputs that it takes at a time, for the contract's tiles; 0 for 1 */
  /* `run` loops over tiles along this axis, and so takes any number of rows or columns. */
  bool loops_over_rows, loops_over_columns;
} lf_gemm;

/* Serves conv in NHWC, conv_hwc2chw and deconv. As lf_gemm, but a row is a pixel, and has `depth`
 * inputs under each tap. */
typedef struct lf_igemm {
  uint32_t struct_size;
  size_t row_tile, column_tile;
  lf_packing packing;
  void (*run)(size_t rows, size_t columns, size_t taps, size_t depth, const lf_indirection* input,
              const void* weights, void* output, size_t output_stride, const lf_numerics* numerics);
  size_t depth_tile;
  bool loops_over_rows, loops_over_columns;
} lf_igemm;

/* Serves depthwise_conv in NHWC. `run` computes every channel of a row of pixels, so it is given
 * all the packed tiles. Output channel c reads input channel c, whatever the depth multiplier.
 * It also serves pooling, with no packing. In max_pool, `zero` holds the type's lowest value; in
 * avg_pool, `weights` is one float, which takes a window's sum to output steps. */
typedef struct lf_depthwise {
  uint32_t struct_size;
  size_t channel_tile;
  lf_packing packing;
  void (*run)(size_t pixels, size_t channels, size_t taps, const lf_indirection* input,
              const void* weights, void* output, size_t output_stride, void* accumulators,
              const lf_numerics* numerics);
  /* For a window of more than `pass_taps` taps, `accumulators` is the plan's scratch, of
   * `accumulator_bytes` for each channel of each whole tile. */
  size_t pass_taps, accumulator_bytes;
} lf_depthwise;

/* Serves fully_connected and matmul with an f32 input and output, as ggml's `vec_dot` does. The
 * contract's domain names the `weight_type`, and its `input_rounding` the format of `input`. */
typedef struct lf_block_dot {
  uint32_t struct_size;
  /* Sets `*sum` to the dot product of one row of `depth` weights and one of inputs. If `rows` is 2,
   * it sets sum[i * sum_stride + w] for input row i and weight row w; that stride is in floats. */
  void (*run)(int depth, float* sum, size_t sum_stride, const void* weights, size_t weight_stride,
              const void* input, size_t input_stride, int rows);
  /* Turns a row of floats into blocks. Null for the driver's own, whose ties go away from zero. */
  void (*quantize)(const float* row, void* blocks, int64_t depth);
  size_t row_tile; /* the most `rows`: 1 or 2; 0 for 1 */
} lf_block_dot;

/* ---- A plug-in's own operators and formats ---- */

/* What a reference says of one output. Make it with one of the two functions below. */
typedef struct lf_result {
  double low, high, magnitude, roundings;
} lf_result;

/* The exact value. A kernel may be off by `roundings` roundings of a number of this magnitude,
 * which for a sum is that of its terms added up, and then rounds to the output's format. */
static inline lf_result lf_exact(double value, double magnitude, double roundings) {
  const lf_result result = {value, value, magnitude, roundings};
  return result;
}

/* Anything from `low` to `high`, rounded to the output's format. */
static inline lf_result lf_between(double low, double high) {
  const lf_result result = {low, high, 0, 0};
  return result;
}

/* Lists are separated by `;`. An extent is a whole-number expression in the int fields, with
 * + - * / % and parentheses. */
typedef struct lf_operator {
  uint32_t struct_size;
  const char* name;
  /* "int rows 1..100; float gain 0.5..2; choice edge zero|repeat" */
  const char* fields;
  /* "input x[rows, n] strided -8..8; constant s8 taps[3]; output y[rows, n - 2]". Without a
   * format, an operand has the case's `type`. A constant is given once, to `create`. */
  const char* operands;
  const char*
      conditions;   /* that a valid case meets, such as "taps <= n; n % 4 == 0"; may be null */
  const char* work; /* operations for each output, as an extent; null for 1 */
  /* One of these two. For `reference`, the data of an input is its values as dense doubles, and
   * that of an output is an lf_result for each element. */
  void (*reference)(const lf_call* call);
  /* Runs as a kernel does, on dense tensors and with a null state. Outputs must have its bits. */
  const char* (*same_as)(void* state, const lf_call* call);
} lf_operator;

/* A format of blocks. Every byte of a block that is not part of a scale may hold any code. */
typedef struct lf_format {
  uint32_t struct_size;
  const char* name;
  size_t block_elements, block_bytes;
  const char* scales; /* the format and byte offset of each, such as "f16@0 f16@2" */
  /* `magnitudes` gets, for each value, the sum of the magnitudes of what a kernel may add apart,
   * such as a scaled code and its offset. */
  void (*decode)(const void* block, double* values, double* magnitudes);
} lf_format;

/* ---- Kernels and plug-ins ---- */

/* Vectors whose length differs between processors. SME's are those of streaming mode. */
typedef enum lf_vectors {
  LF_VECTORS_FIXED,
  LF_VECTORS_SVE,
  LF_VECTORS_SME,
  LF_VECTORS_RVV
} lf_vectors;

/* For each case lanefuzz calls `create`, then for each set-up `plan` and one or more `run`, then
 * `destroy`. Only `run` is required. Each returns null, or declines the case by returning the
 * reason, which must stay valid until the plug-in's next call. `destroy` follows every `create`
 * that did not decline. */
typedef struct lf_kernel {
  uint32_t struct_size;
  const char* name; /* type, operator, tile and ISA, such as "qu8-depthwise_conv-c16-avx2" */
  const char* op;
  lf_type type;
  const char* isa;
  const void* context; /* handed to `create`; without `create`, it is the state */
  const char* (*create)(const void* context, const lf_call* call, void** state);
  const char* (*plan)(void* state, const lf_call* call, lf_plan* plan);
  const char* (*run)(void* state, const lf_call* call);
  void (*destroy)(void* state);
  /* A kernel that scales with its vectors becomes one for each length, whose name ends in "sve256"
   * or its like. The plug-in is loaded at each length, in a process of its own. */
  lf_vectors vectors;
} lf_kernel;

/* Where a recorded line goes in a standalone reproducer: one file of C, or of C++ if it links
 * -lstdc++. */
typedef enum lf_section {
  LF_SECTION_MAIN, /* a statement of `main` */
  LF_SECTION_FILE, /* an include or a definition, above `main` */
  LF_SECTION_LINK  /* flags of the command that builds it */
} lf_section;

/* Valid for as long as the plug-in is loaded. */
struct lf_host {
  uint32_t struct_size;
  /* A library that picks its ISA once per process calls `add_variant` for each ISA while `variant`
   * is null, and adds no kernel. It is then loaded in a process per variant. */
  const char* variant;
  void (*add_variant)(const lf_host* host, const char* variant);
  /* Copies both structs and their strings. */
  void (*add_kernel)(const lf_host* host, const lf_kernel* kernel, const lf_contract* contract);
  /* Names the library under test and its version, for reports. */
  void (*set_library)(const lf_host* host, const char* library);
  /* Dirty memory against a guard page, for use inside a kernel's functions, on the calling thread.
   * `name` is a literal that reports call it by. All of it is taken back after `destroy`. It is
   * null only for a kernel whose contract has `handles_failed_allocation`. */
  void* (*allocate)(const lf_host* host, const char* name, size_t bytes, size_t alignment);
  /* Optional: poisons the memory at once, so that a stale pointer to it shows. */
  void (*release)(const lf_host* host, void* memory);
  /* Says which of a library's implementations serves this case, for reports. */
  void (*set_implementation)(const lf_host* host, const char* implementation);
  /* Null, unless this process prints a reproducer: then both are set before the plug-in is loaded.
   * A plug-in records each call to its library before making it. Lines may use <math.h>,
   * <stdint.h>, <stdio.h>, <stdlib.h>, <string.h>, and these:
   *   void* guarded(size_t bytes, size_t alignment)  stands for `allocate`
   *   void retire(void* memory)                      stands for `release`
   *   size_t size_of(void* memory)                   the bytes that `guarded` was asked for */
  void (*record)(const lf_host* host, lf_section section, const char* line);
  /* A `void*` expression for a pointer into a tensor, channel scales or scratch; otherwise null. */
  const char* (*name_pointer)(const lf_host* host, const void* pointer);
  /* As add_kernel, for a `kernel` with no context and no functions: a driver supplies them. Unless
   * the contract has tiles, they are the microkernel's. */
  void (*add_gemm)(const lf_host* host, const lf_kernel* kernel, const lf_contract* contract,
                   const lf_gemm* gemm);
  void (*add_igemm)(const lf_host* host, const lf_kernel* kernel, const lf_contract* contract,
                    const lf_igemm* igemm);
  void (*add_depthwise)(const lf_host* host, const lf_kernel* kernel, const lf_contract* contract,
                        const lf_depthwise* depthwise);
  /* Both copy the struct and its strings. Each takes the place of a built-in one of its name. */
  void (*add_operator)(const lf_host* host, const lf_operator* op);
  void (*add_format)(const lf_host* host, const lf_format* format);
  void (*add_block_dot)(const lf_host* host, const lf_kernel* kernel, const lf_contract* contract,
                        const lf_block_dot* dot);
  /* The length in this process, for tiles that depend on it; 16 if the CPU has no such vectors. */
  size_t (*vector_bytes)(const lf_host* host, lf_vectors vectors);
};

static inline void lf_add_operator(const lf_host* host, lf_operator op) {
  op.struct_size = sizeof op;
  host->add_operator(host, &op);
}

static inline void lf_add_format(const lf_host* host, lf_format format) {
  format.struct_size = sizeof format;
  host->add_format(host, &format);
}

static inline void lf_add_kernel(const lf_host* host, lf_kernel kernel, lf_contract contract) {
  kernel.struct_size = sizeof kernel;
  contract.struct_size = sizeof contract;
  host->add_kernel(host, &kernel, &contract);
}

/* Defines lf_add_gemm(host, kernel, contract, gemm), and its like. */
#define LF_DEFINE_ADD(kind)                                                                     \
  static inline void lf_add_##kind(const lf_host* host, lf_kernel kernel, lf_contract contract, \
                                   lf_##kind microkernel) {                                     \
    kernel.struct_size = sizeof kernel;                                                         \
    contract.struct_size = sizeof contract;                                                     \
    microkernel.struct_size = sizeof microkernel;                                               \
    host->add_##kind(host, &kernel, &contract, &microkernel);                                   \
  }
LF_DEFINE_ADD(gemm)
LF_DEFINE_ADD(igemm)
LF_DEFINE_ADD(depthwise)
LF_DEFINE_ADD(block_dot)
#undef LF_DEFINE_ADD

#ifdef __cplusplus
}
#define LF_EXPORT extern "C" __attribute__((visibility("default")))
#else
#define LF_EXPORT __attribute__((visibility("default")))
#endif

/* Defines a plug-in's entry point:  LF_PLUGIN(host) { lf_add_kernel(host, ...); } */
#define LF_PLUGIN(host)                                                    \
  LF_EXPORT uint32_t lanefuzz_abi_version(void);                           \
  LF_EXPORT void lanefuzz_plugin(const lf_host*);                          \
  LF_EXPORT uint32_t lanefuzz_abi_version(void) { return LF_ABI_VERSION; } \
  LF_EXPORT void lanefuzz_plugin(const lf_host* host) /* NOLINT(bugprone-macro-parentheses) */

#endif /* LANEFUZZ_KERNELS_API_LANEFUZZ_H_ */

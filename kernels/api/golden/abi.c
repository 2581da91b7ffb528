/* The layout that released plug-ins were built against, on 64-bit Linux. It compiles only while the
 * header agrees. No line may change, but for the size of a struct that has grown at its end. */
#include <lanefuzz.h>

#define VALUE(name, value) _Static_assert((name) == (value), #name)
#define SIZE(type, bytes) _Static_assert(sizeof(type) == (bytes), #type)
#define MEMBER(type, member, offset, bytes)                                                   \
  _Static_assert(offsetof(type, member) == (offset) && sizeof(((type*)0)->member) == (bytes), \
                 #member)

VALUE(LF_ABI_VERSION, 1);
VALUE(LF_MAX_RANK, 6);

SIZE(lf_type, 4);
VALUE(LF_TYPE_F32, 0);
VALUE(LF_TYPE_F16, 1);
VALUE(LF_TYPE_QU8, 2);
VALUE(LF_TYPE_QS8, 3);
VALUE(LF_TYPE_QC8, 4);
VALUE(LF_TYPE_U8, 5);
VALUE(LF_TYPE_S8, 6);

SIZE(lf_element, 4);
VALUE(LF_F32, 0);
VALUE(LF_F16, 1);
VALUE(LF_U8, 2);
VALUE(LF_S8, 3);
VALUE(LF_S32, 4);

SIZE(lf_layout, 4);
VALUE(LF_NHWC, 0);
VALUE(LF_NCHW, 1);

SIZE(lf_size, 8);
MEMBER(lf_size, height, 0, 4);
MEMBER(lf_size, width, 4, 4);

SIZE(lf_sides, 16);
MEMBER(lf_sides, top, 0, 4);
MEMBER(lf_sides, right, 4, 4);
MEMBER(lf_sides, bottom, 8, 4);
MEMBER(lf_sides, left, 12, 4);

SIZE(lf_tensor, 184);
MEMBER(lf_tensor, struct_size, 0, 4);
MEMBER(lf_tensor, element, 4, 4);
MEMBER(lf_tensor, data, 8, 8);
MEMBER(lf_tensor, rank, 16, 8);
MEMBER(lf_tensor, shape, 24, 48);
MEMBER(lf_tensor, stride, 72, 48);
MEMBER(lf_tensor, border, 120, 16);
MEMBER(lf_tensor, zero_point, 136, 4);
MEMBER(lf_tensor, scale, 140, 4);
MEMBER(lf_tensor, channel_scales, 144, 8);

SIZE(lf_params, 112);
MEMBER(lf_params, struct_size, 0, 4);
MEMBER(lf_params, type, 4, 4);
MEMBER(lf_params, layout, 8, 4);
MEMBER(lf_params, kernel, 12, 8);
MEMBER(lf_params, stride, 20, 8);
MEMBER(lf_params, dilation, 28, 8);
MEMBER(lf_params, padding, 36, 16);
MEMBER(lf_params, same_padding, 52, 1);
MEMBER(lf_params, transposed_weights, 53, 1);
MEMBER(lf_params, count_padding, 54, 1);
MEMBER(lf_params, groups, 56, 4);
MEMBER(lf_params, depth_multiplier, 60, 4);
MEMBER(lf_params, adjustment, 64, 8);
MEMBER(lf_params, row_begin, 72, 4);
MEMBER(lf_params, row_end, 76, 4);
MEMBER(lf_params, output_min, 80, 4);
MEMBER(lf_params, output_max, 84, 4);
MEMBER(lf_params, threads, 88, 4);

SIZE(lf_call, 96);
MEMBER(lf_call, struct_size, 0, 4);
MEMBER(lf_call, host, 8, 8);
MEMBER(lf_call, params, 16, 8);
MEMBER(lf_call, input, 24, 8);
MEMBER(lf_call, input2, 32, 8);
MEMBER(lf_call, weights, 40, 8);
MEMBER(lf_call, bias, 48, 8);
MEMBER(lf_call, output, 56, 8);
MEMBER(lf_call, scratch, 64, 8);
MEMBER(lf_call, contract, 72, 8);

SIZE(lf_plan, 112);
MEMBER(lf_plan, struct_size, 0, 4);
MEMBER(lf_plan, scratch_bytes, 8, 8);
MEMBER(lf_plan, alignment, 16, 8);
MEMBER(lf_plan, input_border, 24, 16);
MEMBER(lf_plan, output_border, 40, 16);
MEMBER(lf_plan, output_rank, 56, 8);
MEMBER(lf_plan, output_shape, 64, 48);

SIZE(lf_accumulator, 4);
VALUE(LF_ACCUMULATE_F32, 0);
VALUE(LF_ACCUMULATE_F16, 1);

SIZE(lf_requantization, 4);
VALUE(LF_REQUANTIZE_F32, 0);
VALUE(LF_REQUANTIZE_F32_EXACT, 1);
VALUE(LF_REQUANTIZE_FIXED_POINT, 2);
VALUE(LF_REQUANTIZE_GEMMLOWP, 3);

SIZE(lf_nan, 4);
VALUE(LF_NAN_UNSPECIFIED, 0);
VALUE(LF_NAN_PROPAGATE, 1);
VALUE(LF_NAN_IGNORE, 2);

SIZE(lf_padding, 4);
VALUE(LF_PADDING_EITHER, 0);
VALUE(LF_PADDING_MULTIPLIED, 1);
VALUE(LF_PADDING_SKIPPED, 2);

SIZE(lf_empty_window, 4);
VALUE(LF_EMPTY_UNSPECIFIED, 0);
VALUE(LF_EMPTY_IDENTITY, 1);

SIZE(lf_contract, 184);
MEMBER(lf_contract, struct_size, 0, 4);
MEMBER(lf_contract, domain, 8, 8);
MEMBER(lf_contract, fixed, 16, 8);
MEMBER(lf_contract, tiles, 24, 8);
MEMBER(lf_contract, cpu, 32, 8);
MEMBER(lf_contract, accumulator, 40, 4);
MEMBER(lf_contract, requantization, 44, 4);
MEMBER(lf_contract, nan, 48, 4);
MEMBER(lf_contract, padding, 52, 4);
MEMBER(lf_contract, empty_window, 56, 4);
MEMBER(lf_contract, flushes_denormals, 60, 1);
MEMBER(lf_contract, orders_zeros, 61, 1);
MEMBER(lf_contract, writes_borders, 62, 1);
MEMBER(lf_contract, skips_zeros, 63, 1);
MEMBER(lf_contract, input_slack, 64, 4);
MEMBER(lf_contract, weight_slack, 68, 4);
MEMBER(lf_contract, output_slack, 72, 4);
MEMBER(lf_contract, weight_min, 76, 4);
MEMBER(lf_contract, weight_max, 80, 4);
MEMBER(lf_contract, weight_multiple, 84, 4);
MEMBER(lf_contract, extra_error, 88, 8);

SIZE(lf_numerics, 40);
MEMBER(lf_numerics, output_min, 0, 4);
MEMBER(lf_numerics, output_max, 4, 4);
MEMBER(lf_numerics, input_zero_point, 8, 4);
MEMBER(lf_numerics, weight_zero_point, 12, 4);
MEMBER(lf_numerics, output_zero_point, 16, 4);
MEMBER(lf_numerics, input_scale, 20, 4);
MEMBER(lf_numerics, weight_scale, 24, 4);
MEMBER(lf_numerics, output_scale, 28, 4);
MEMBER(lf_numerics, q31_multiplier, 32, 4);
MEMBER(lf_numerics, exponent, 36, 4);

SIZE(lf_filter, 88);
MEMBER(lf_filter, channels, 0, 8);
MEMBER(lf_filter, taps, 8, 8);
MEMBER(lf_filter, depth, 16, 8);
MEMBER(lf_filter, height, 24, 8);
MEMBER(lf_filter, weights, 32, 8);
MEMBER(lf_filter, channel_stride, 40, 8);
MEMBER(lf_filter, row_stride, 48, 8);
MEMBER(lf_filter, column_stride, 56, 8);
MEMBER(lf_filter, depth_stride, 64, 8);
MEMBER(lf_filter, bias, 72, 8);
MEMBER(lf_filter, channel_scales, 80, 8);

SIZE(lf_packing, 24);
MEMBER(lf_packing, tile_bytes, 0, 8);
MEMBER(lf_packing, pack_tile, 8, 8);
MEMBER(lf_packing, alignment, 16, 8);

SIZE(lf_indirection, 32);
MEMBER(lf_indirection, pointers, 0, 8);
MEMBER(lf_indirection, step, 8, 8);
MEMBER(lf_indirection, zero, 16, 8);
MEMBER(lf_indirection, offset, 24, 8);

SIZE(lf_gemm, 72);
MEMBER(lf_gemm, struct_size, 0, 4);
MEMBER(lf_gemm, row_tile, 8, 8);
MEMBER(lf_gemm, column_tile, 16, 8);
MEMBER(lf_gemm, packing, 24, 24);
MEMBER(lf_gemm, run, 48, 8);
MEMBER(lf_gemm, depth_tile, 56, 8);

SIZE(lf_igemm, 72);
MEMBER(lf_igemm, struct_size, 0, 4);
MEMBER(lf_igemm, row_tile, 8, 8);
MEMBER(lf_igemm, column_tile, 16, 8);
MEMBER(lf_igemm, packing, 24, 24);
MEMBER(lf_igemm, run, 48, 8);
MEMBER(lf_igemm, depth_tile, 56, 8);

SIZE(lf_depthwise, 64);
MEMBER(lf_depthwise, struct_size, 0, 4);
MEMBER(lf_depthwise, channel_tile, 8, 8);
MEMBER(lf_depthwise, packing, 16, 24);
MEMBER(lf_depthwise, run, 40, 8);
MEMBER(lf_depthwise, pass_taps, 48, 8);
MEMBER(lf_depthwise, accumulator_bytes, 56, 8);

SIZE(lf_kernel, 88);
MEMBER(lf_kernel, struct_size, 0, 4);
MEMBER(lf_kernel, name, 8, 8);
MEMBER(lf_kernel, op, 16, 8);
MEMBER(lf_kernel, type, 24, 4);
MEMBER(lf_kernel, isa, 32, 8);
MEMBER(lf_kernel, context, 40, 8);
MEMBER(lf_kernel, create, 48, 8);
MEMBER(lf_kernel, plan, 56, 8);
MEMBER(lf_kernel, run, 64, 8);
MEMBER(lf_kernel, destroy, 72, 8);

SIZE(lf_section, 4);
VALUE(LF_SECTION_MAIN, 0);
VALUE(LF_SECTION_FILE, 1);
VALUE(LF_SECTION_LINK, 2);

SIZE(lf_host, 136);
MEMBER(lf_host, struct_size, 0, 4);
MEMBER(lf_host, variant, 8, 8);
MEMBER(lf_host, add_variant, 16, 8);
MEMBER(lf_host, add_kernel, 24, 8);
MEMBER(lf_host, set_library, 32, 8);
MEMBER(lf_host, allocate, 40, 8);
MEMBER(lf_host, release, 48, 8);
MEMBER(lf_host, set_implementation, 56, 8);
MEMBER(lf_host, record, 64, 8);
MEMBER(lf_host, name_pointer, 72, 8);
MEMBER(lf_host, add_gemm, 80, 8);
MEMBER(lf_host, add_igemm, 88, 8);
MEMBER(lf_host, add_depthwise, 96, 8);

VALUE(LF_OTHER, 6);
MEMBER(lf_tensor, name, 152, 8);
MEMBER(lf_tensor, format, 160, 8);
MEMBER(lf_tensor, block_elements, 168, 8);
MEMBER(lf_tensor, block_bytes, 176, 8);
MEMBER(lf_params, fields, 96, 8);
MEMBER(lf_params, field_count, 104, 8);
MEMBER(lf_call, operands, 80, 8);
MEMBER(lf_call, operand_count, 88, 8);
MEMBER(lf_host, add_operator, 104, 8);
MEMBER(lf_host, add_format, 112, 8);

SIZE(lf_field, 64);
MEMBER(lf_field, name, 0, 8);
MEMBER(lf_field, value, 8, 48);
MEMBER(lf_field, choice, 56, 8);

SIZE(lf_result, 32);
MEMBER(lf_result, low, 0, 8);
MEMBER(lf_result, high, 8, 8);
MEMBER(lf_result, magnitude, 16, 8);
MEMBER(lf_result, roundings, 24, 8);

SIZE(lf_operator, 64);
MEMBER(lf_operator, struct_size, 0, 4);
MEMBER(lf_operator, name, 8, 8);
MEMBER(lf_operator, fields, 16, 8);
MEMBER(lf_operator, operands, 24, 8);
MEMBER(lf_operator, conditions, 32, 8);
MEMBER(lf_operator, work, 40, 8);
MEMBER(lf_operator, reference, 48, 8);
MEMBER(lf_operator, same_as, 56, 8);

SIZE(lf_format, 48);
MEMBER(lf_format, struct_size, 0, 4);
MEMBER(lf_format, name, 8, 8);
MEMBER(lf_format, block_elements, 16, 8);
MEMBER(lf_format, block_bytes, 24, 8);
MEMBER(lf_format, scales, 32, 8);
MEMBER(lf_format, decode, 40, 8);

VALUE(LF_INPUT_F16, 1);
VALUE(LF_INPUT_BF16, 2);
VALUE(LF_INPUT_Q8_0, 3);
VALUE(LF_INPUT_Q8_1, 4);
VALUE(LF_INPUT_Q8_K, 5);
VALUE(LF_TIES_EVEN, 1);
VALUE(LF_TIES_AWAY, 2);
MEMBER(lf_host, add_block_dot, 120, 8);

SIZE(lf_block_dot, 32);
MEMBER(lf_block_dot, struct_size, 0, 4);
MEMBER(lf_block_dot, run, 8, 8);
MEMBER(lf_block_dot, quantize, 16, 8);
MEMBER(lf_block_dot, row_tile, 24, 8);

VALUE(LF_TYPE_BF16, 7);
VALUE(LF_BF16, 5);
VALUE(LF_NARROW_F16, 1);
VALUE(LF_NARROW_BF16, 2);
VALUE(LF_MASKED_ROW_ZERO, 1);
VALUE(LF_MASKED_ROW_NAN, 2);
MEMBER(lf_contract, handles_failed_allocation, 96, 1);
MEMBER(lf_contract, relative_error, 104, 8);
MEMBER(lf_contract, absolute_error, 112, 8);
MEMBER(lf_contract, argument_error, 120, 8);
MEMBER(lf_contract, argument_min, 128, 8);
MEMBER(lf_contract, argument_max, 136, 8);
MEMBER(lf_contract, argument_rounding, 144, 4);
MEMBER(lf_contract, result_rounding, 148, 4);
MEMBER(lf_contract, takes_infinities, 152, 1);
MEMBER(lf_contract, ties, 156, 4);
MEMBER(lf_contract, input_rounding, 160, 4);
MEMBER(lf_contract, terms_per_addition, 164, 4);
MEMBER(lf_contract, masked_row, 168, 4);
MEMBER(lf_contract, value_accumulator, 172, 4);
MEMBER(lf_contract, skips_masked, 176, 1);
MEMBER(lf_contract, one_pass_variance, 177, 1);
MEMBER(lf_contract, moves_by_arithmetic, 178, 1);
MEMBER(lf_gemm, loops_over_rows, 64, 1);
MEMBER(lf_gemm, loops_over_columns, 65, 1);
MEMBER(lf_igemm, loops_over_rows, 64, 1);
MEMBER(lf_igemm, loops_over_columns, 65, 1);

MEMBER(lf_contract, extremes_start_finite, 179, 1);
MEMBER(lf_contract, truncates, 180, 1);
MEMBER(lf_contract, scales_partial_sums, 181, 1);
SIZE(lf_vectors, 4);
VALUE(LF_VECTORS_SVE, 1);
VALUE(LF_VECTORS_SME, 2);
VALUE(LF_VECTORS_RVV, 3);
MEMBER(lf_kernel, vectors, 80, 4);
MEMBER(lf_host, vector_bytes, 128, 8);

cmake_minimum_required(VERSION 3.20)
project(example_kernels C CXX)
enable_testing()

add_library(kernels STATIC depthwise.c gemm.c layer_norm.c q4_dot.c)
target_link_libraries(kernels PUBLIC m)
set_target_properties(kernels PROPERTIES POSITION_INDEPENDENT_CODE ON)

find_package(lanefuzz REQUIRED)
lanefuzz_add_plugin(gemm SOURCES gemm_plugin.c LIBRARIES kernels TESTS regressions)
lanefuzz_add_plugin(depthwise SOURCES depthwise_plugin.c LIBRARIES kernels)
lanefuzz_add_plugin(layer_norm SOURCES layer_norm_plugin.c LIBRARIES kernels)
lanefuzz_add_plugin(q4_dot SOURCES q4_dot_plugin.c LIBRARIES kernels)

# find_package(lanefuzz) gives lanefuzz_add_plugin and these targets:
#
#   lanefuzz::lanefuzz    the program
#   lanefuzz::api         the header of a plug-in
#   lanefuzz::regression  what the tests of `promote` link, beside GoogleTest
if(CMAKE_VERSION VERSION_LESS 3.20)
  message(FATAL_ERROR "lanefuzz needs CMake 3.20 or later")
endif()
if(TARGET lanefuzz::api)
  return()
endif()
cmake_policy(VERSION 3.20)

file(REAL_PATH "${CMAKE_CURRENT_LIST_DIR}" _lanefuzz_root)
get_filename_component(_lanefuzz_root "${_lanefuzz_root}/../../.." ABSOLUTE)
set_property(GLOBAL PROPERTY LANEFUZZ_LIBEXEC "${_lanefuzz_root}/libexec/lanefuzz")

add_executable(lanefuzz::lanefuzz IMPORTED)
set_target_properties(lanefuzz::lanefuzz PROPERTIES
  IMPORTED_LOCATION "${_lanefuzz_root}/bin/lanefuzz")

add_library(lanefuzz::api INTERFACE IMPORTED)
set_target_properties(lanefuzz::api PROPERTIES
  INTERFACE_INCLUDE_DIRECTORIES "${_lanefuzz_root}/include")

add_library(lanefuzz::regression SHARED IMPORTED)
set_target_properties(lanefuzz::regression PROPERTIES
  IMPORTED_LOCATION "${_lanefuzz_root}/lib/liblanefuzz_regression.so"
  IMPORTED_SONAME liblanefuzz_regression.so
  INTERFACE_INCLUDE_DIRECTORIES "${_lanefuzz_root}/include/lanefuzz"
  INTERFACE_COMPILE_FEATURES cxx_std_20)
unset(_lanefuzz_root)

# lanefuzz_add_plugin(NAME [SOURCES file...] [LIBRARIES target...] [TESTS folder])
#
# Builds NAME.so from SOURCES and LIBRARIES, and gives CTest each *_test.cc in the folder.
function(lanefuzz_add_plugin name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "TESTS" "SOURCES;LIBRARIES")
  if(arg_UNPARSED_ARGUMENTS OR NOT (arg_SOURCES OR arg_TESTS))
    message(FATAL_ERROR
      "usage: lanefuzz_add_plugin(NAME [SOURCES file...] [LIBRARIES target...] [TESTS folder])")
  endif()
  if(arg_SOURCES)
    add_library(${name} MODULE ${arg_SOURCES})
    set_target_properties(${name} PROPERTIES PREFIX "")
    target_link_libraries(${name} PRIVATE lanefuzz::api ${arg_LIBRARIES})
  endif()
  if(arg_TESTS)
    get_filename_component(folder "${arg_TESTS}" ABSOLUTE)
    file(GLOB sources CONFIGURE_DEPENDS "${folder}/*_test.cc")
    foreach(source IN LISTS sources)
      _lanefuzz_add_test(${name} "${source}")
    endforeach()
  endif()
endfunction()

function(_lanefuzz_add_test name source)
  if(NOT CMAKE_CXX_COMPILER_LOADED)
    message(FATAL_ERROR "${source} is C++: add CXX to the languages of project()")
  endif()
  if(NOT TARGET GTest::gtest_main)
    find_package(GTest REQUIRED)
  endif()
  get_filename_component(stem "${source}" NAME_WE)
  if(stem MATCHES "_aarch64_")
    message(WARNING "${source} is left out: a test for Arm needs Bazel and a checkout of lanefuzz")
    return()
  endif()
  set(test ${name}_${stem})
  add_executable(${test} "${source}")
  target_link_libraries(${test} PRIVATE lanefuzz::regression GTest::gtest_main)
  target_compile_options(${test} PRIVATE -Wno-missing-field-initializers)

  # The first word of the file's name says whose kernels it runs.
  get_property(libexec GLOBAL PROPERTY LANEFUZZ_LIBEXEC)
  if(stem MATCHES "^builtin_")
    set(plugin "${libexec}/kernels/builtin/builtin.libfuzzer.so")
  elseif(stem MATCHES "^(onednn|xnnpack)_")
    set(plugin "${libexec}/kernels/${CMAKE_MATCH_1}/${CMAKE_MATCH_1}.so")
  elseif(TARGET ${name})
    set(plugin "$<TARGET_FILE:${name}>")
    add_dependencies(${test} ${name})
  else()
    message(FATAL_ERROR "${source} runs a plug-in, and ${name} has no SOURCES")
  endif()

  include(GoogleTest)
  gtest_add_tests(TARGET ${test} TEST_PREFIX ${test}. TEST_LIST tests)
  set_tests_properties(${tests} PROPERTIES
    ENVIRONMENT "LANEFUZZ_WORKER=${libexec}/testers/worker/worker;LANEFUZZ_PLUGIN=${plugin}"
    SKIP_REGULAR_EXPRESSION "\\[  SKIPPED \\]")
endfunction()

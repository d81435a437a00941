cmake_minimum_required(VERSION 3.25)
project(cao VERSION 0.2.0 DESCRIPTION "Finds GitHub's rate limits before your fleet does" LANGUAGES CXX)

option(CAO_TESTS "Build the tests" OFF)
option(CAO_BENCHMARKS "Build the benchmarks" OFF)
option(CAO_STRICT "Treat warnings as errors" OFF)
include(CMakeDependentOption)
cmake_dependent_option(CAO_REAL_PROGRAMS "Run real programs in virtual time" ON
  "LINUX;CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64" OFF)

string(REPLACE -O3 -O2 CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# A fused multiply-add rounds differently, and one seed must give the same bytes on every machine.
add_compile_options(-ffp-contract=off)
# g++ would clear each small struct with `rep stos`, whose start-up costs more than a call to memset.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  add_compile_options(-mstringop-strategy=libcall)
endif()
if(CAO_STRICT)
  add_compile_options(-Wall -Wextra -Wconversion -Werror -Wno-missing-field-initializers)
  # g++ 12 warns falsely inside std::string's operator+.
  add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
  # clang 19 warns inside libstdc++ 12's std::stable_sort.
  add_compile_options($<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
endif()

include(cmake/folders.cmake)
if(CAO_TESTS)
  enable_testing()
  find_package(GTest REQUIRED)
  include(GoogleTest)
endif()

add_subdirectory(sim)
include(cmake/install.cmake)
include(cmake/package.cmake)
if(CAO_TESTS)
  add_subdirectory(property_tests)
  add_subdirectory(tests/live)
  add_subdirectory(tests/schema)
  add_subdirectory(tests/action)
  add_subdirectory(fuzz)
endif()
if(CAO_BENCHMARKS)
  add_subdirectory(bench)
endif()

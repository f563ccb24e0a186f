cmake_minimum_required(VERSION 3.16)
project(lastbit VERSION 0.1.0 LANGUAGES C)

option(LASTBIT_KERNELS_ONLY "Build the kernel library alone, without MPFR or Lua" OFF)
option(LASTBIT_TESTS "Build the tests, if cmocka is found" ON)
option(LASTBIT_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(GNUInstallDirs)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Results must not depend on the compiler or the CPU, so nothing is fused unless written as an FMA.
# The other two flags change no value; they let square roots and selects become vector code.
add_compile_options(-ffp-contract=off -fno-math-errno -fno-trapping-math)
add_compile_options($<$<CONFIG:Release>:-funroll-loops>)
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
                    $<$<BOOL:${LASTBIT_WERROR}>:-Werror>)
add_compile_definitions(_GNU_SOURCE)
include_directories(${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)

add_subdirectory(core)
add_subdirectory(impl)
if(NOT LASTBIT_KERNELS_ONLY)
  include(cmake/dependencies.cmake)
  add_subdirectory(io)
  add_subdirectory(ref)
  add_subdirectory(engine)
  add_subdirectory(lua)
  add_subdirectory(reports)
  add_subdirectory(tools)
  add_subdirectory(examples)
endif()
if(LASTBIT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

# Needs only the kernel library, so that it can be cross-compiled.
add_executable(kernel_digest portable/kernel_digest.c ../core/small.c)
target_link_libraries(kernel_digest PRIVATE lastbit_kernels)

# It takes a minute, so it is built and not run.
add_executable(every_estimate portable/every_estimate.c)
target_link_libraries(every_estimate PRIVATE m)
if(TARGET lb_loops_avx2)
  target_compile_options(every_estimate PRIVATE $<TARGET_PROPERTY:lb_loops_avx2,COMPILE_OPTIONS>)
  target_compile_definitions(every_estimate PRIVATE LB_ISA_avx2 LB_VECTOR_BYTES=32)
endif()

if(LASTBIT_KERNELS_ONLY)
  return()
endif()

find_library(cmocka_LIBRARY cmocka)
# Debian installs NumPy for the system's Python, which another one on the PATH would hide.
find_program(Python3_EXECUTABLE python3 HINTS /usr/bin)
find_package(Python3 COMPONENTS Interpreter)
if(NOT cmocka_LIBRARY OR NOT Python3_FOUND)
  message(STATUS "The tests need cmocka and Python 3; tools/test installs them")
  return()
endif()

file(GLOB unit_tests CONFIGURE_DEPENDS unit/test_*.c)
list(TRANSFORM unit_tests REPLACE ".*/test_(.*)\\.c" "\\1")
foreach(name ${unit_tests})
  add_executable(test_${name} unit/test_${name}.c)
  target_compile_definitions(test_${name} PRIVATE DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")
  target_link_libraries(test_${name} PRIVATE lb_engine lb_io system::mpfi system::mpfr system::gmp
                        ${cmocka_LIBRARY})
  add_test(NAME unit/${name} COMMAND test_${name})
endforeach()

# The unit tests find the BLAS beside themselves, as the program does.
file(CREATE_LINK ../liblastbit_blas.so ${CMAKE_CURRENT_BINARY_DIR}/liblastbit_blas.so SYMBOLIC)
target_link_options(test_budgets PRIVATE LINKER:--wrap=lb_judge_piece,--wrap=lb_judge_assess)

foreach(name faults kernels pairs stalls)
  add_library(${name} MODULE plugins/${name}.c plugins/right.c)
  target_link_libraries(${name} PRIVATE lb_core lastbit_kernels)
endforeach()

add_library(formulas MODULE plugins/formulas.c)
target_link_libraries(formulas PRIVATE m)

add_library(shapes MODULE plugins/shapes.c)
target_link_libraries(shapes PRIVATE m)

add_library(over_rows MODULE plugins/over_rows.c)
target_link_libraries(over_rows PRIVATE m)

add_library(blocks MODULE plugins/blocks.c)
target_link_libraries(blocks PRIVATE m)

add_library(families MODULE plugins/families.c)

add_library(laid_out MODULE plugins/laid_out.c)

add_library(failures MODULE plugins/failures.c)
target_link_libraries(failures PRIVATE m)

add_library(flawed MODULE plugins/flawed.c)
target_link_libraries(flawed PRIVATE lb_core m)

add_library(backward MODULE plugins/backward.c)
target_link_libraries(backward PRIVATE m)

add_library(naive MODULE plugins/naive.c)
target_link_libraries(naive PRIVATE lastbit_kernels m)

add_library(short_cuts MODULE plugins/short_cuts.c)
target_link_libraries(short_cuts PRIVATE m)

add_library(specs MODULE plugins/specs.c)
target_compile_options(specs PRIVATE -frounding-math -ftrapping-math)
target_link_libraries(specs PRIVATE m)

add_library(batch MODULE plugins/batch.c)

add_library(untidy MODULE plugins/untidy.c)
target_link_libraries(untidy PRIVATE mpfr gmp m)

# A plugin that was built for the first release, and the same one today.
add_library(abi_1 MODULE data/abi-1/plugin.c)
target_compile_definitions(abi_1 PRIVATE EXPECTED_ABI=1)
target_include_directories(abi_1 BEFORE PRIVATE data/abi-1)
add_library(user MODULE plugins/user.c)
add_library(outputs MODULE plugins/outputs.c)
foreach(name abi_1 user outputs)
  target_link_libraries(${name} PRIVATE m)
endforeach()

foreach(abi 0 2 3 4)
  add_library(echo_${abi} MODULE plugins/echo.c)
  target_compile_definitions(echo_${abi} PRIVATE CLAIMED_ABI=${abi})
endforeach()

add_library(mixed MODULE plugins/mixed.c)
target_link_libraries(mixed PRIVATE lb_core)
add_dependencies(test_three_inputs mixed)
target_compile_definitions(test_three_inputs PRIVATE BUILD="${CMAKE_CURRENT_BINARY_DIR}"
                                                     PYTHON="${Python3_EXECUTABLE}")

# The slow ones repeat whole runs, or sweep 2^32 inputs; the sanitizer build leaves them out.
set(slow benchmark install libm manual memory mpi notices page page_charts page_layout page_maps
         repeatable schedulers sweeps)
file(GLOB cli_tests CONFIGURE_DEPENDS cli/test_*.py)
list(TRANSFORM cli_tests REPLACE ".*/test_(.*)\\.py" "\\1")
foreach(name ${cli_tests})
  add_test(NAME cli/${name} COMMAND Python3::Interpreter -B -m unittest -v test_${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/cli)
  set_tests_properties(cli/${name} PROPERTIES ENVIRONMENT LASTBIT_BUILD=${PROJECT_BINARY_DIR}
                       FAIL_REGULAR_EXPRESSION "Ran 0 tests")
  if(name IN_LIST slow)
    set_tests_properties(cli/${name} PROPERTIES LABELS slow)
  endif()
endforeach()

# One quick run serves every test that reads its report.
set(quick ${CMAKE_CURRENT_BINARY_DIR}/quick)
file(MAKE_DIRECTORY ${quick})
add_test(NAME quick_run COMMAND sh -c "rm -rf lastbit-out && \"$0\" run" $<TARGET_FILE:lastbit>
         WORKING_DIRECTORY ${quick})
set_tests_properties(quick_run PROPERTIES FIXTURES_SETUP quick_run)
foreach(name page page_layout repeatable suites)
  set_tests_properties(cli/${name} PROPERTIES FIXTURES_REQUIRED quick_run)
  set_property(TEST cli/${name} APPEND PROPERTY ENVIRONMENT LASTBIT_QUICK_RUN=${quick}/lastbit-out)
endforeach()

# The longest start first, so that no core is idle at the end.
set_tests_properties(quick_run cli/sweeps cli/manual cli/screens unit/screens PROPERTIES COST 100)

# The Python package, with NumPy alone. tools/test-python tests the wheel, PyTorch and JAX.
file(GLOB python_tests CONFIGURE_DEPENDS python/test_*.py)
list(TRANSFORM python_tests REPLACE ".*/test_(.*)\\.py" "\\1")
foreach(name ${python_tests})
  add_test(NAME python/${name}
           COMMAND Python3::Interpreter -m pytest -q -rs -p no:cacheprovider test_${name}.py
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/python)
  set_property(TEST python/${name} PROPERTY ENVIRONMENT PYTHONDONTWRITEBYTECODE=1
               PYTHONPATH=${PROJECT_SOURCE_DIR}/python LASTBIT_PROGRAM=${PROJECT_BINARY_DIR}/lastbit)
endforeach()

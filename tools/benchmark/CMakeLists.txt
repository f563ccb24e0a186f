add_executable(mpfr_loop mpfr_loop.c)
target_link_libraries(mpfr_loop PRIVATE lb_core system::mpfr system::gmp)
add_executable(floor_loop floor_loop.c)
target_link_libraries(floor_loop PRIVATE lb_core lastbit_kernels)
add_executable(column_loop column_loop.c)
target_link_libraries(column_loop PRIVATE lb_ref system::mpfi system::mpfr system::gmp)

# The sweep benchmark's bad kernels are those of the tests, which need not be built.
add_library(spoiled MODULE ../../tests/plugins/kernels.c ../../tests/plugins/right.c)
set_target_properties(spoiled PROPERTIES EXCLUDE_FROM_ALL ON)
target_link_libraries(spoiled PRIVATE lb_core lastbit_kernels)

add_library(formula_kernels MODULE formula_kernels.c)
target_link_libraries(formula_kernels PRIVATE lb_core lastbit_kernels)

# What kernels.py loads: the whole kernel library, and the loops that call its peers.
add_library(timed MODULE peer_loops.c)
target_link_libraries(timed PRIVATE -Wl,--whole-archive lastbit_kernels -Wl,--no-whole-archive)

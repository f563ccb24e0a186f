add_executable(mpfr_loop mpfr_loop.c)
target_link_libraries(mpfr_loop PRIVATE system::mpfr system::gmp)

# What kernels.py loads: the whole kernel library, and the loops that call its peers.
add_library(timed MODULE peer_loops.c)
target_link_libraries(timed PRIVATE -Wl,--whole-archive lastbit_kernels -Wl,--no-whole-archive)

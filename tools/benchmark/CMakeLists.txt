add_executable(mpfr_loop mpfr_loop.c)
target_link_libraries(mpfr_loop PRIVATE system::mpfr system::gmp)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(lb_ref STATIC ${sources})
target_link_libraries(lb_ref PUBLIC lb_core PRIVATE system::mpfi system::mpfr system::gmp)

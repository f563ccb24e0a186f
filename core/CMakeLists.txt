# The part that the kernel library carries with it.
add_library(lb_base OBJECT type.c tensor.c simd/isa.c)

add_library(lb_core STATIC $<TARGET_OBJECTS:lb_base> arena.c array.c count.c error.c names.c
            params.c small.c value.c)
target_link_libraries(lb_core PUBLIC m)

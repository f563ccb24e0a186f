add_library(lb_ref STATIC asin.c broadcast.c cast.c cast_screen.c div.c div_screen.c explain.c
            figures.c layout.c measure.c ndtri.c oracle.c parse.c rounding.c taylor_model.c
            taylor_screen.c)
target_link_libraries(lb_ref PUBLIC lb_core PRIVATE system::mpfi system::mpfr system::gmp)

add_library(lb_ref STATIC broadcast.c cast.c cast_screen.c div.c div_screen.c erfinv.c explain.c
            figures.c functions.c layout.c measure.c oracle.c parse.c record.c rounding.c series.c
            taylor_model.c taylor_screen.c wave_model.c)
target_link_libraries(lb_ref PUBLIC lb_core PRIVATE system::mpfi system::mpfr system::gmp)

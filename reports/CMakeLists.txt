add_library(lb_reports STATIC chart_error.c chart_histogram.c chart_overview.c charts.c console.c
            folder.c gnuplot.c script.c tables.c)
target_link_libraries(lb_reports PUBLIC lb_io lb_engine)

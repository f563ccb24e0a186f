add_library(lb_reports STATIC accuracy.c chart_error.c chart_histogram.c chart_overview.c
            chart_trend.c charts.c compare.c console.c folder.c gnuplot.c junit.c loosened.c outcome.c page.c
            page_data.c pages.c report.c script.c tables.c text.c trend.c)
target_link_libraries(lb_reports PUBLIC lb_io lb_engine)

# The assembler puts the page's style and script into page.c.
set_source_files_properties(page.c PROPERTIES
  COMPILE_DEFINITIONS "LB_ASSETS=\"${CMAKE_CURRENT_SOURCE_DIR}\""
  OBJECT_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/page.css;${CMAKE_CURRENT_SOURCE_DIR}/page.js")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(lb_reports STATIC ${sources})
target_link_libraries(lb_reports PUBLIC lb_io lb_engine PRIVATE system::unistring)

find_file(DYGRAPHS dygraph.min.js PATHS /usr/share/javascript/dygraphs NO_CMAKE_FIND_ROOT_PATH)
if(NOT DYGRAPHS)
  message(FATAL_ERROR "dygraph.min.js is missing: install libjs-dygraphs, or set DYGRAPHS to its path")
endif()
get_filename_component(beside ${DYGRAPHS} DIRECTORY)
find_file(DYGRAPHS_LICENSE NAMES LICENSE.txt copyright NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH
          PATHS ${beside} ${beside}/.. ${beside}/../../doc/libjs-dygraphs)
if(NOT DYGRAPHS_LICENSE)
  message(FATAL_ERROR "Each page carries dygraphs' licence: set DYGRAPHS_LICENSE to its LICENSE.txt")
endif()

# The assembler puts the page's style, fixed text and scripts into page.c.
file(GLOB assets CONFIGURE_DEPENDS pages/*.css pages/*.html pages/*.js)
set_property(SOURCE pages/page.c PROPERTY COMPILE_DEFINITIONS
  LB_ASSETS="${CMAKE_CURRENT_SOURCE_DIR}/pages" LB_DYGRAPHS="${DYGRAPHS}"
  LB_DYGRAPHS_LICENSE="${DYGRAPHS_LICENSE}")
set_property(SOURCE pages/page.c PROPERTY OBJECT_DEPENDS ${assets} ${DYGRAPHS} ${DYGRAPHS_LICENSE})

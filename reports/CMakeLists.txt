file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(lb_reports STATIC ${sources})
target_link_libraries(lb_reports PUBLIC lb_io lb_engine PRIVATE system::unistring)

# The assembler puts the page's style and script into page.c.
set_source_files_properties(pages/page.c PROPERTIES
  COMPILE_DEFINITIONS "LB_ASSETS=\"${CMAKE_CURRENT_SOURCE_DIR}/pages\""
  OBJECT_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/pages/page.css;${CMAKE_CURRENT_SOURCE_DIR}/pages/page.js")

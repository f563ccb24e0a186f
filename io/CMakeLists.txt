file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(lb_io STATIC ${sources})
target_link_libraries(lb_io PUBLIC lb_core PRIVATE system::csv system::unistring system::z
                      system::zip system::jansson)

file(RELATIVE_PATH installed_data ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR})
file(RELATIVE_PATH installed_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_source_files_properties(shipped.c PROPERTIES COMPILE_DEFINITIONS
  "LB_SUITES=\"${installed_data}/lastbit/suites\";LB_MODULES=\"${installed_libraries}/lastbit\"")

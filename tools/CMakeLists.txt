add_executable(lastbit lastbit/case_flags.c lastbit/check.c lastbit/explain.c
               lastbit/explain_layout.c lastbit/explain_replay.c
               lastbit/list.c lastbit/main.c lastbit/options.c
               lastbit/publish.c lastbit/run.c lastbit/shard.c lastbit/stored.c lastbit/suites.c)
file(RELATIVE_PATH installed_data ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR})
target_compile_definitions(lastbit PRIVATE
  LB_VERSION="${PROJECT_VERSION}" LB_SUITES="${installed_data}/lastbit/suites")
target_link_libraries(lastbit PRIVATE lb_reports lb_lua lb_engine)
target_link_options(lastbit PRIVATE LINKER:--exclude-libs,ALL) # kernels must not bind to our MPFR

add_subdirectory(benchmark)

# In the build folder, the program finds the shipped suites beside itself.
set_target_properties(lastbit PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(NOT PROJECT_BINARY_DIR STREQUAL PROJECT_SOURCE_DIR)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/suites ${PROJECT_BINARY_DIR}/suites SYMBOLIC)
endif()

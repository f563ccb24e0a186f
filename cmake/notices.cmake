# The notices of all that the program contains, and the object code that the LGPL asks for.
set(notices ${PROJECT_BINARY_DIR}/notices)
set(gather ${PROJECT_SOURCE_DIR}/tools/notices)
get_filename_component(lua_name ${LUA_LIBRARY} NAME_WLE)
string(REGEX REPLACE "^lib" "" lua_name ${lua_name})
configure_file(cmake/notices.md.in package/notices.md @ONLY)

set(in_program ${mpfr_FILE} ${mpfi_FILE} ${gmp_FILE} ${DYGRAPHS})
add_custom_command(OUTPUT notices.done VERBATIM
  DEPENDS ${PROJECT_BINARY_DIR}/package/notices.md ${gather} ${in_program} ${openblas_FILE}
  COMMAND ${CMAKE_COMMAND} -E remove_directory ${notices}
  COMMAND ${CMAKE_COMMAND} -E copy package/notices.md ${notices}/README.md
  COMMAND ${gather} ${notices} ${CMAKE_INSTALL_BINDIR}/lastbit ${in_program}
  COMMAND ${gather} ${notices} ${modules_folder}/liblastbit_blas.so ${openblas_FILE}
  COMMAND ${CMAKE_COMMAND} -E touch notices.done)
add_custom_target(lastbit_notices DEPENDS notices.done)
add_dependencies(lastbit lastbit_notices)
install(DIRECTORY ${notices} TYPE DOC COMPONENT program)

set(object_code $<TARGET_OBJECTS:lastbit>)
foreach(archive lb_reports lb_lua lb_engine lb_ref lb_io lb_core lastbit_kernels)
  list(APPEND object_code $<TARGET_FILE:${archive}>)
endforeach()
install(FILES ${object_code} DESTINATION ${modules_folder}/relink COMPONENT program)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/openblas\\.c$")
add_library(lb_ref STATIC ${sources})
target_link_libraries(lb_ref PUBLIC lb_core PRIVATE system::mpfi system::mpfr system::gmp)

# The module of tensors/blas.h.
add_library(lastbit_blas MODULE tensors/openblas.c)
target_link_libraries(lastbit_blas PRIVATE system::openblas m pthread)
target_link_options(lastbit_blas PRIVATE LINKER:--exclude-libs,ALL,--wrap=getenv)
set_target_properties(lastbit_blas PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_source_files_properties(tensors/blas.c PROPERTIES COMPILE_DEFINITIONS
  "LB_MODULES=\"${to_libraries}/lastbit\";LB_BLAS_MODULE=\"$<TARGET_FILE_NAME:lastbit_blas>\"")
target_link_libraries(lb_ref PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(lb_ref lastbit_blas)

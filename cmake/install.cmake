# What `cmake --install` and the .deb carry. No installed file names the prefix, so the tree can
# be moved.
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/lastbit)
set(modules_folder ${CMAKE_INSTALL_LIBDIR}/lastbit)
set(data_folder ${CMAKE_INSTALL_DATADIR}/lastbit)

install(TARGETS lastbit_kernels EXPORT lastbit ARCHIVE INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/lastbit TYPE INCLUDE)
install(EXPORT lastbit NAMESPACE lastbit:: FILE lastbitTargets.cmake DESTINATION ${package_folder})

get_target_property(kernel_libraries lastbit_kernels LINK_LIBRARIES)
set(uses_openmp FALSE)
if(OpenMP::OpenMP_C IN_LIST kernel_libraries)
  set(uses_openmp TRUE)
endif()
file(RELATIVE_PATH pkgconfig_to_headers
     ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/lastbitConfig.cmake.in package/lastbitConfig.cmake @ONLY)
configure_file(cmake/lastbit-kernels.pc.in package/lastbit-kernels.pc @ONLY)
write_basic_package_version_file(package/lastbitConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/package/lastbitConfig.cmake
              ${PROJECT_BINARY_DIR}/package/lastbitConfigVersion.cmake DESTINATION ${package_folder})
install(FILES ${PROJECT_BINARY_DIR}/package/lastbit-kernels.pc
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(LASTBIT_KERNELS_ONLY)
  return()
endif()

# The Python package carries this component alone.
install(TARGETS lastbit RUNTIME COMPONENT program)
install(TARGETS lastbit_blas lastbit_rows LIBRARY DESTINATION ${modules_folder} COMPONENT program)
include(cmake/notices.cmake)
install(DIRECTORY suites DESTINATION ${data_folder} COMPONENT program)
install(DIRECTORY examples share/annotations DESTINATION ${data_folder} COMPONENT program
        USE_SOURCE_PERMISSIONS PATTERN CMakeLists.txt EXCLUDE PATTERN __pycache__ EXCLUDE)
install(FILES share/lastbit.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES share/lastbit.bash RENAME lastbit
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

if(is_top_level)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "lastbit" CACHE STRING "The maintainer of the .deb")
  set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "conformance and accuracy harness for numeric kernels")
  set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Judges kernels against exact references, on every input.")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION devel)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gnuplot-nox | gnuplot")
  set(CPACK_STRIP_FILES ON)
  include(CPack)
endif()

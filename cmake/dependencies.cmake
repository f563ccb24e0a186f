# System libraries as imported targets. libcsv and MPFI have no pkg-config file, so all are found
# by header and library name.
function(lastbit_require name header package)
  find_path(${name}_INCLUDE_DIR ${header})
  find_library(${name}_LIBRARY ${name})
  if(NOT ${name}_INCLUDE_DIR OR NOT ${name}_LIBRARY)
    message(FATAL_ERROR "lib${name} is missing: install ${package}, or use tools/run")
  endif()
  add_library(system::${name} UNKNOWN IMPORTED)
  set_target_properties(system::${name} PROPERTIES
    IMPORTED_LOCATION ${${name}_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${${name}_INCLUDE_DIR})
endfunction()

lastbit_require(gmp gmp.h libgmp-dev)
lastbit_require(mpfr mpfr.h libmpfr-dev)
lastbit_require(mpfi mpfi.h libmpfi-dev)
lastbit_require(csv csv.h libcsv-dev)
lastbit_require(z zlib.h zlib1g-dev)
find_package(Lua 5.4 EXACT REQUIRED)

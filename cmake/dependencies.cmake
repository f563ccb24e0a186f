# System libraries as imported targets. libcsv and MPFI have no pkg-config file, so all are found
# by header and library name. A fourth argument is the name of the library's file.
function(lastbit_require name header package)
  find_path(${name}_INCLUDE_DIR ${header} PATH_SUFFIXES ${name}-serial ${name})
  list(APPEND ARGN ${name})
  list(GET ARGN 0 file)
  find_library(${name}_FILE ${file} PATH_SUFFIXES ${name}-serial)
  if(NOT ${name}_INCLUDE_DIR OR NOT ${name}_FILE)
    message(FATAL_ERROR "The library ${file} is missing: install ${package}, or use tools/run")
  endif()
  add_library(system::${name} UNKNOWN IMPORTED)
  set_target_properties(system::${name} PROPERTIES
    IMPORTED_LOCATION ${${name}_FILE} INTERFACE_INCLUDE_DIRECTORIES ${${name}_INCLUDE_DIR})
endfunction()

# The references get a private copy of these three. A kernel that uses them loads the shared ones,
# so it cannot change the references' exponent range, flags, caches or allocators.
lastbit_require(gmp gmp.h libgmp-dev libgmp.a)
lastbit_require(mpfr mpfr.h libmpfr-dev libmpfr.a)
lastbit_require(mpfi mpfi.h libmpfi-dev libmpfi.a)
lastbit_require(openblas cblas.h libopenblas-serial-dev libopenblas.a) # see ref/tensors/blas.h
lastbit_require(csv csv.h libcsv-dev)
lastbit_require(unistring unistr.h libunistring-dev)
lastbit_require(z zlib.h zlib1g-dev)
lastbit_require(zip zip.h libzip-dev)
lastbit_require(jansson jansson.h libjansson-dev)
lastbit_require(nettle nettle/sha2.h nettle-dev)
find_package(Lua 5.4 EXACT REQUIRED)

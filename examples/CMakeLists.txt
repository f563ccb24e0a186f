add_library(example_plugin MODULE plugin.c)
target_link_libraries(example_plugin PRIVATE m)

# nvcc is called directly, so that the project does not enable CUDA as a language.
find_program(NVCC nvcc HINTS /usr/local/cuda/bin)
if(NVCC)
  add_custom_command(OUTPUT libcuda_plugin.so
    DEPENDS cuda_plugin.cu ${PROJECT_SOURCE_DIR}/include/lastbit/plugin.h
    COMMAND ${NVCC} -O2 -shared -Xcompiler -fPIC -I${PROJECT_SOURCE_DIR}/include
            ${CMAKE_CURRENT_SOURCE_DIR}/cuda_plugin.cu -o libcuda_plugin.so)
  add_custom_target(cuda_plugin ALL DEPENDS libcuda_plugin.so)
endif()

add_library(gelu MODULE gelu.c)
target_link_libraries(gelu PRIVATE m)

# The shipped suites judge it.
add_library(lastbit_rows MODULE rows.c)
target_link_libraries(lastbit_rows PRIVATE m)
add_dependencies(lastbit lastbit_rows)

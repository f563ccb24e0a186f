set(loops asin_3510.c asin_tuned.c div_complex_loops.c div_integer_loops.c div_loops.c
    ndtri_3510.c ndtri_tuned.c round_loops.c search_loops.c
    blocks/product_loops.c blocks/quantize_loops.c
    casts/cast_loops.c casts/hifloat8_loops.c casts/small_loops.c)

add_library(lastbit_kernels STATIC $<TARGET_OBJECTS:lb_base> call.c div.c hard_cases.c rows.c
            settings.c unary.c blocks/dequantize.c blocks/matmul.c blocks/quantize.c casts/cast.c
            layouts/copy_block.c layouts/copy_nibbles.c layouts/layout.c layouts/pack.c)
target_include_directories(lastbit_kernels PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(lastbit_kernels PUBLIC m)

find_package(OpenMP COMPONENTS C)
if(OpenMP_C_FOUND)
  target_link_libraries(lastbit_kernels PRIVATE OpenMP::OpenMP_C)
endif()

# Compiles the loops for one instruction set. They rely on inlining, so they are always optimized.
function(lastbit_loops isa bytes)
  add_library(lb_loops_${isa} OBJECT ${loops})
  target_compile_definitions(lb_loops_${isa} PRIVATE
    LB_ISA=${isa} LB_ISA_${isa} LB_VECTOR_BYTES=${bytes})
  target_compile_options(lb_loops_${isa} PRIVATE -O2 -Wno-psabi ${ARGN})
  # Each compiler would otherwise undo the interleaving of batch.h.
  target_compile_options(lb_loops_${isa} PRIVATE $<$<C_COMPILER_ID:GNU>:-fno-tree-ter>
    "$<$<C_COMPILER_ID:Clang>:SHELL:-mllvm -enable-misched=false>")
  target_sources(lastbit_kernels PRIVATE $<TARGET_OBJECTS:lb_loops_${isa}>)
endfunction()

set(LASTBIT_GENERIC_BYTES 16 CACHE STRING
    "Vector width of the generic kernels; 64 tests AVX-512's lane count on any CPU")
lastbit_loops(generic ${LASTBIT_GENERIC_BYTES})
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  lastbit_loops(avx2 32 -mavx2 -mfma -mf16c)
  lastbit_loops(avx512 64 -mavx512f -mavx512dq -mavx512bw -mavx512vl)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  lastbit_loops(neon 16)
endif()

add_library(lb_engine STATIC axis.c builtin.c case.c chunk.c edges.c expect.c gen.c gen_random.c
            judge.c judge_block.c judge_records.c kernel.c ops.c plan.c pool.c repeat.c result.c
            screened.c show.c stream.c sum.c symbol.c tally.c ties.c watch.c whole.c worker.c)
target_link_libraries(lb_engine PUBLIC lb_core lb_ref lastbit_kernels PRIVATE lb_io ${CMAKE_DL_LIBS})

add_library(lb_engine STATIC checkpoint.c facts.c identity.c kernel_id.c merge.c
            axis.c builtin.c case.c case_table.c chunk.c command.c edges.c expect.c
            export.c files.c gen.c gen_random.c import.c judge.c judge_block.c judge_records.c
            kernel.c narrow.c ops.c plan.c pool.c repeat.c result.c screened.c show.c stream.c
            sum.c symbol.c tally.c ties.c watch.c whole.c worker.c)
target_link_libraries(lb_engine PUBLIC lb_core lb_io lb_ref lastbit_kernels PRIVATE ${CMAKE_DL_LIBS})
target_sources(lb_engine PRIVATE judge_census.c judge_errors.c judge_limits.c)
target_sources(lb_engine PRIVATE points.c)
target_sources(lb_engine PRIVATE case_table_inputs.c)

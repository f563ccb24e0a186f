add_library(lb_engine STATIC axis.c builtin.c case.c case_table.c case_table_inputs.c checkpoint.c
            chunk.c command.c contract.c edges.c expect.c export.c facts.c files.c gen.c
            gen_random.c identity.c import.c judge.c judge_block.c judge_census.c judge_errors.c
            judge_limits.c judge_records.c kernel.c kernel_id.c leftovers.c merge.c narrow.c ops.c plan.c
            points.c pool.c repeat.c result.c screened.c select.c show.c stream.c sum.c symbol.c
            tally.c ties.c watch.c whole.c worker.c)
target_link_libraries(lb_engine PUBLIC lb_core lb_io lb_ref lastbit_kernels PRIVATE ${CMAKE_DL_LIBS})

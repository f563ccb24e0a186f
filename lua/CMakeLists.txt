add_library(lb_lua STATIC case.c fields.c generators.c inputs.c kernels.c load.c terms.c)
target_include_directories(lb_lua SYSTEM PRIVATE ${LUA_INCLUDE_DIR})
target_link_libraries(lb_lua PUBLIC lb_engine PRIVATE ${LUA_LIBRARIES})

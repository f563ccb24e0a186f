add_library(lb_lua STATIC call.c case.c fields.c generators.c inputs.c kernels.c load.c values.c)
target_include_directories(lb_lua SYSTEM PRIVATE ${LUA_INCLUDE_DIR})
target_link_libraries(lb_lua PUBLIC lb_engine PRIVATE ${LUA_LIBRARIES})

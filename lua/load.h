/* Turns a suite into cases of a plan. */
#ifndef LB_LUA_LOAD_H
#define LB_LUA_LOAD_H

#include "engine/plan/plan.h"

/* -D KEY=VALUE. */
typedef struct {
    const char *key, *value;
    bool used;
} lb_define;

/* Adds the cases in the order of their names, and marks the defines that the suite reads. */
bool lb_load_suite(lb_plan *plan, const char *path, const char *suite, lb_define *defines,
                   size_t define_count, lb_error *error);

const char *lb_lua_version(void);

#endif

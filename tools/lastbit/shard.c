/* --shard: which part of the work is this process's. */
#include <inttypes.h>
#include <stdlib.h>

#include "tools/lastbit/commands.h"

enum { MOST_SHARDS = 1000000 };

/* Leaves `out` alone if the variable is not set. */
static bool read_variable(const char *name, uint64_t least, uint64_t *out, lb_error *error) {
    return lb_flag_integer(name, getenv(name), least, UINT32_MAX, out, error);
}

/* Leaves the count 0 outside a launcher. A Slurm batch script has a rank too, but only srun sets
 * the size of a step. */
static bool read_rank(lb_shard *rank, lb_error *error) {
    static const char *const launchers[][2] = {{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
                                               {"MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE"},
                                               {"PMI_RANK", "PMI_SIZE"},
                                               {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"}};
    for (size_t i = 0; i < LB_COUNT(launchers); i++) {
        const char *const *names = launchers[i];
        if (getenv(names[0]) && getenv(names[1]))
            return read_variable(names[0], 0, &rank->index, error) &&
                   read_variable(names[1], 1, &rank->count, error) &&
                   (rank->index < rank->count ||
                    lb_fail(error, "%s is not below %s", names[0], names[1]));
    }
    return true;
}

/* Any N tasks in a row have different numbers modulo N. So a task's shard follows from its number
 * alone, wherever the array starts, and is the same when the task is submitted again by itself. */
static bool read_array(lb_shard *task, bool needs_count, lb_error *error) {
    uint64_t step = 1, first = 0, last = 0;
    if (!getenv("SLURM_ARRAY_TASK_ID"))
        return true;
    if (!read_variable("SLURM_ARRAY_TASK_ID", 0, &task->index, error) ||
        !read_variable("SLURM_ARRAY_TASK_COUNT", 1, &task->count, error) ||
        !read_variable("SLURM_ARRAY_TASK_STEP", 1, &step, error) ||
        !read_variable("SLURM_ARRAY_TASK_MIN", 0, &first, error) ||
        !read_variable("SLURM_ARRAY_TASK_MAX", 0, &last, error))
        return false;
    task->index /= step;
    uint64_t span = getenv("SLURM_ARRAY_TASK_MAX") ? (last - first) / step + 1 : task->count;
    task->count = task->count ? task->count : needs_count ? span : 1;
    return !needs_count || (task->count && task->count == span) ||
           lb_fail(error,
                   "this Slurm array is not one unbroken range of tasks; use --shard auto/N");
}

/* Ranks that are launched within the tasks of an array are all shards of one run. */
static bool find_place(lb_shard *shard, lb_error *error) {
    lb_shard rank = {0}, task = {0};
    if (!read_rank(&rank, error) || !read_array(&task, !shard->count, error))
        return false;
    if (!rank.count && !task.count)
        return lb_fail(error, "this is no task of a Slurm array, and no rank of mpirun or srun; "
                              "use --shard I/N");
    uint64_t ranks = rank.count ? rank.count : 1, all = ranks * (task.count ? task.count : 1);
    if (shard->count && all > shard->count)
        return lb_fail(error, "%" PRIu64 " tasks or ranks are more than the %" PRIu64 " shards",
                       all, shard->count);
    shard->count = shard->count ? shard->count : all;
    shard->index = (task.index * ranks + rank.index) % shard->count;
    return shard->count <= MOST_SHARDS ||
           lb_fail(error, "past the limit of %d shards", MOST_SHARDS);
}

bool lb_flag_shard(const char *text, lb_shard *shard, lb_error *error) {
    *shard = (lb_shard){0};
    if (!text)
        return true;
    const char *slash = strchr(text, '/');
    char index[32] = "";
    lb_append(index, sizeof index, "%.*s", (int)strcspn(text, "/"), text);
    bool automatic = strcmp(index, "auto") == 0;
    if (!slash && !automatic)
        return lb_fail(error, "--shard takes I/N, auto or auto/N, not \"%s\"", text);
    return (lb_flag_integer("N", slash ? slash + 1 : NULL, 1, MOST_SHARDS, &shard->count, error) &&
            (automatic ? find_place(shard, error)
                       : lb_flag_integer("I", index, 0, shard->count - 1, &shard->index, error))) ||
           lb_fail_in(error, "--shard %s", text);
}

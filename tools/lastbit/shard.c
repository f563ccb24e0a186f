/* --shard: which part of the work is this process's. */
#include <inttypes.h>
#include <stdlib.h>

#include "core/plural.h"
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

/* Slurm also describes a list, such as 3,7, as a range with a step. */
typedef struct {
    uint64_t id, count, first, last, step; /* the count is 0 outside an array */
    bool is_range;
} task_array;

static bool read_array(task_array *array, lb_error *error) {
    *array = (task_array){.step = 1};
    if (!getenv("SLURM_ARRAY_TASK_ID"))
        return true;
    if (!read_variable("SLURM_ARRAY_TASK_ID", 0, &array->id, error) ||
        !read_variable("SLURM_ARRAY_TASK_COUNT", 1, &array->count, error) ||
        !read_variable("SLURM_ARRAY_TASK_STEP", 1, &array->step, error) ||
        !read_variable("SLURM_ARRAY_TASK_MIN", 0, &array->first, error) ||
        !read_variable("SLURM_ARRAY_TASK_MAX", 0, &array->last, error))
        return false;
    uint64_t span = getenv("SLURM_ARRAY_TASK_MAX") ? (array->last - array->first) / array->step + 1
                                                   : array->count;
    array->is_range = span && (!array->count || array->count == span);
    array->count = array->count ? array->count : span ? span : 1;
    return true;
}

/* Any N consecutive tasks have different numbers modulo N. So a task's place follows from its
 * number alone, wherever the array starts, and is the same when the task is submitted again. Only
 * in a whole array with a step would two tasks meet; there the later ones take the places that are
 * left.
 */
static uint64_t place_among(const task_array *array, uint64_t places) {
    if (array->id < places || array->step == 1 || array->count != places || !array->is_range)
        return array->id % places;
    uint64_t own = array->first < places ? (places - 1 - array->first) / array->step + 1 : 0;
    uint64_t place = 0;
    for (uint64_t before = (array->id - array->first) / array->step - own; place < places; place++)
        if ((place < array->first || (place - array->first) % array->step) && before-- == 0)
            break;
    return place;
}

/* Ranks that are launched within the tasks of an array are all shards of one run. */
static bool find_place(lb_shard *shard, lb_error *error) {
    lb_shard rank = {0};
    task_array array;
    if (!read_rank(&rank, error) || !read_array(&array, error))
        return false;
    if (!rank.count && !array.count)
        return lb_fail(error, "this is no task of a Slurm array, and no rank of mpirun or srun; "
                              "use --shard I/N");
    if (!shard->count && array.count && !array.is_range)
        return lb_fail(error,
                       "this Slurm array is not one unbroken range of tasks; use --shard auto/N");
    uint64_t ranks = rank.count ? rank.count : 1, all = ranks * (array.count ? array.count : 1);
    if (all > (shard->count ? shard->count : MOST_SHARDS))
        return lb_fail(error, "%" PRIu64 " tasks or ranks are more than the %" PRIu64 " shard%s%s",
                       all, shard->count ? shard->count : MOST_SHARDS, lb_plural(shard->count),
                       shard->count ? "" : " that are the limit");
    uint64_t places = shard->count / ranks;
    uint64_t task = !shard->count                     ? array.id / array.step
                    : shard->count % ranks || !places ? array.id
                                                      : place_among(&array, places);
    shard->count = shard->count ? shard->count : all;
    shard->index = (task * ranks + rank.index) % shard->count;
    return true;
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

/* The command line, as parsed, and the commands that act on it. */
#ifndef LB_TOOLS_COMMANDS_H
#define LB_TOOLS_COMMANDS_H

#include "engine/jobs/pool.h"
#include "engine/plan/chunks.h"
#include "lua/load.h"
#include "reports/findings/outcome.h"

typedef enum {
    LB_RUN = 1 << 0,
    LB_LIST = 1 << 1,
    LB_EXPLAIN = 1 << 2,
    LB_CHECK = 1 << 3,
    LB_EXPORT = 1 << 4,
    LB_MERGE = 1 << 5,
    LB_DIFF = 1 << 6,
    LB_REPORT = 1 << 7,
    LB_SERVE = 1 << 8,
    LB_JOIN = 1 << 9
} lb_command;

/* A flag's text is null if it was not given, and "true" for one that takes no value. */
typedef struct {
    const char *level, *seed, *kernel, *isa, *timeout, *jobs, *oracle, *out, *strict, *no_charts,
        *ops, *standards, *samples, *shard, *resume, *baseline, *slack, *suggest, *no_search;
    const char *lib, *symbol, *abi, *suite, *export, *case_name, *label, *position, *dumps, *batch,
        *repeat;
    const char *served, *name, *golden, *replaces_baseline, *withdraw, *definition,
        *describe;           /* of the Python package */
    const char *below, *pin; /* of its joins */
    struct lb_given_field {
        const char *key, *text;
        const char *output; /* the one that --for has named for a term; or null */
    } * fields;             /* the flags that set a case's fields */
    size_t field_count;
    const char *last_for;

    const char *inputs[LB_MAX_INPUTS], *shapes[LB_MAX_INPUTS]; /* a --shape follows its --input */
    const char *ranges[LB_MAX_INPUTS], *outputs[LB_MAX_OUTPUTS + 1];
    size_t input_count, range_count, output_count;
    /* One --format serves every file. Of several, each follows its file. */
    const char *formats[LB_OPERANDS], *only_format;
    size_t format_count;
    int last_file; /* an operand */

    const char **words, **filters;
    const char **given; /* the names of the flags, each once, and a null */
    lb_define *defines;
    size_t word_count, filter_count, define_count;
    /* As a shell would take them: all of it; what decides a case's results; and the flags that
     * decide its calls. */
    const char *command_line, *rerun, *plan_flags;
} lb_options;

/* The arguments start with the program and the command. */
bool lb_options_parse(lb_arena *arena, lb_command command, int count, char **arguments,
                      lb_options *options, lb_error *error);

/* For a use of a command that has no need of some of its flags. It fails if one was given that is
 * not among `names`, which has a space after each. */
bool lb_takes_only(const lb_options *options, const char *use, const char *names, lb_error *error);
/* Those names, and the flags that say what an op computes; `with_terms`, those of the terms too. */
lb_field_text lb_with_field_flags(const char *names, bool with_terms);

/* Each leaves `out` alone if the text is null. */
bool lb_flag_integer(const char *flag, const char *text, uint64_t least, uint64_t most,
                     uint64_t *out, lb_error *error);
bool lb_flag_choice(const char *flag, const char *text, const char *const *names, int *out,
                    lb_error *error);
bool lb_flag_timeout(const lb_options *options, double *seconds, lb_error *error);
bool lb_flag_slack(const lb_options *options, double *percent, lb_error *error);
bool lb_flag_shard(const char *text, lb_shard *shard, lb_error *error);

/* Loads the suites that the options name, and selects their cases. `list` takes both levels. */
bool lb_make_plan(const lb_options *options, lb_command command, lb_plan *plan, lb_error *error);

/* Fails if a flag for the terms has a use in none of the plan's cases. */
bool lb_check_term_flags(const lb_options *options, const lb_plan *plan, lb_error *error);

bool lb_make_check_plan(const lb_options *options, lb_plan *plan, lb_error *error);
/* Gives the case of `check` inputs by --range and --samples, and ends its name with their kind. */
bool lb_choose_inputs(const lb_options *options, lb_plan *plan, lb_case *c, lb_gen_source *sources,
                      lb_error *error);
/* Says so, if they are fewer than the user may think. */
void lb_announce_inputs(const lb_options *options, const lb_case *c);
/* Tells the cases from `first` on how `explain` finds them: by a flag and its value, either of
 * which may be "", and by the plan's flags. */
bool lb_set_origin(const lb_options *options, lb_plan *plan, size_t first, const char *flag,
                   const char *value, lb_error *error);

/* A command that does not fail may set `status`, which starts as LB_EXIT_PASS. */
typedef bool lb_command_function(const lb_options *options, lb_plan *plan, int *status,
                                 lb_error *error);
lb_command_function lb_command_run, lb_command_list, lb_command_explain, lb_command_check,
    lb_command_export, lb_command_merge, lb_command_diff, lb_command_report, lb_command_serve,
    lb_command_join;
/* Runs a finished plan, and writes its report. */
lb_command_function lb_judge_plan;

/* From now on, a signal to stop only sets the flag that this returns. */
const volatile sig_atomic_t *lb_catch_interrupts(void);
/* Applies --served and --name to a case that has its inputs. */
bool lb_adapt_to_server(const lb_options *options, lb_arena *arena, lb_case *c, lb_error *error);
/* For --describe: prints what the server must know of the op to call its kernel. With --definition,
 * an empty line follows, and then the name of its case; some facts, as key=value; and its formula.
 */
bool lb_describe_op(const lb_options *options, lb_plan *plan, lb_error *error);
/* The observer of progress under --served. */
void lb_tell_progress(void *observer, const lb_progress *progress);

bool lb_is_given_as(const struct lb_given_field *field, const char *output, const char *key);
/* What the flag for a case's field said; null if there was none. */
const char *lb_flag_text(const lb_options *options, const char *key);
bool lb_read_term_flags(const lb_options *options, lb_terms *terms, lb_error *error);
/* The op is the first word. */
bool lb_read_case_flags(const lb_options *options, lb_arena *arena, lb_case *c, lb_error *error);
/* Leaves the kernel alone if there is neither --kernel nor --lib. */
bool lb_read_kernel_flags(const lb_options *options, lb_arena *arena, lb_kernel *kernel,
                          lb_error *error);

#endif

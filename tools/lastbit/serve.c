/* lastbit serve FOLDER: runs commands for the Python package, and outlives both to tidy up.
 *
 * It makes the folder, and greets the server (engine/kernels/served.h) with the types and fields
 * that there are. Each packet that comes back is a command, whose words end with nulls. The command
 * may send "kernel" and "progress DONE ALL", and then this sends "exit STATUS". Once the socket
 * closes, the server dies or a signal comes, the command is ended and the folder is removed. */
#include <inttypes.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/value.h"
#include "engine/kernels/served.h"
#include "engine/plan/expect.h"
#include "io/child.h"
#include "io/literal.h"
#include "ref/tensors/extents.h"
#include "tools/lastbit/commands.h"

enum { MOST_BYTES = 1 << 16, MOST_WORDS = 256, POLL_MILLISECONDS = 5, LONG_CALL = 1 << 16 };
#define PATIENCE 2.0 /* seconds for a command to end its workers */

typedef struct {
    pid_t server;
    const volatile sig_atomic_t *interrupted;
    char packet[MOST_BYTES + 1];
    char *words[MOST_WORDS + 1];
} session;

/* A call of a served kernel costs some microseconds, so a long case gets long calls. A short one
 * keeps the usual ones, which several workers can share. */
bool lb_adapt_to_server(const lb_options *options, lb_arena *arena, lb_case *c, lb_error *error) {
    if (!lb_has_server(error))
        return false;
    if (options->name && strlen(options->name) > LB_MAX_NAME)
        return lb_fail(error, "the name is past the limit of %d bytes", LB_MAX_NAME);
    c->name = options->name ? options->name : c->name;
    /* `explain` cannot call such a kernel, so a replay only shows what is right. */
    const char *replay =
        !lb_op_is_elementwise(c->op) && c->input[0].shape
            ? lb_arena_print(arena, " --shape %s", lb_format_shape(c->input[0].shape).text)
            : "";
    for (lb_row *row = c->rows; row < c->rows + c->row_count; row++) {
        row->kernel.label = options->served;
        if (!options->batch && c->input[0].gen && c->input[0].gen->count > LB_MAX_BATCH)
            row->kernel.batch = LONG_CALL;
        row->kernel.takes_longer = !options->batch;
        if (options->input_count && !lb_flag_text(options, "repeats")) /* it is called once */
            row->kernel.repeats = LB_NO_REPEATS;
        if (lb_op_is_over_tensors(c->op) && options->input_count && !options->output_count)
            row->kernel.variant = !lb_flag_text(options, "invariant") && !c->params.has_layouts;
        row->replay = replay;
    }
    return replay || lb_out_of_memory(error);
}

/* Each --input has only a --shape here. The plan holds the outputs' shapes. */
static bool find_shapes(const lb_options *options, lb_plan *plan, lb_case *c, lb_error *error) {
    if (!lb_op_check_inputs(c->op, options->input_count, "--input", error))
        return false;
    for (int i = 0; i < c->op->inputs; i++) {
        lb_shape shape;
        if (!lb_parse_shape(options->shapes[i] ? options->shapes[i] : "", &shape, error) ||
            !lb_keep_shape(plan, shape, &c->input[i].shape, error))
            return false;
    }
    c->one_call = true;
    return lb_expect_form(plan, c, error);
}

/* A line of the words that are true of it, and one with its inputs' types. Then each output has a
 * line with its name, its type and, for an op with a band that is given inputs, its shape. */
bool lb_describe_op(const lb_options *options, lb_plan *plan, lb_error *error) {
    lb_case c = {0};
    if (!options->word_count)
        return lb_fail(error, "--describe takes an op");
    if (!lb_has_server(error) || !lb_read_case_flags(options, &plan->arena, &c, error))
        return false;
    bool has_shapes = lb_op_is_over_tensors(c.op) && options->input_count;
    const char *usual = c.op->operand[LB_OUT].usual;
    if (has_shapes && !find_shapes(options, plan, &c, error))
        return false;
    printf("op");
    for (int i = 0; i < c.op->outputs; i++)
        if (lb_is_laid_out(&c.params, LB_OUT + i))
            printf(" laid_out_%d", i);
    printf("%s%s%s%s%s%s%s\n", lb_op_is_elementwise(c.op) ? " elementwise" : "",
           lb_op_computes(c.op) ? " computes" : "",
           lb_op_is_reversed(c.op, &c.params) ? " reversed" : "",
           lb_op_gives_row(c.op, &c.params) ? " row" : "",
           lb_op_is_over_tensors(c.op) ? " band" : "", c.op->scheme ? " blocks" : "",
           usual && strcmp(usual, "i64") == 0 ? " position" : "");
    for (int i = 0; i < c.op->inputs; i++)
        printf("%s%c", lb_types[c.params.in[i]].name, i + 1 < c.op->inputs ? ' ' : '\n');
    for (int i = LB_OUT; i < LB_OUT + c.op->outputs; i++)
        printf("%s %s %s\n", c.op->operand[i].name ? c.op->operand[i].name : "0",
               lb_types[lb_type_of(&c.params, i)].name,
               has_shapes ? lb_format_shape(c.shapes[i - LB_OUT]).text : "");
    if (!options->definition)
        return true;
    if (!c.params.formula || lb_part_count(c.params.in[0]) > 1)
        return lb_fail(error, "%s is no function of real numbers here, so it has no derivative",
                       c.op->name);
    unsigned weights = 0;
    bool has_matrices = false;
    if (lb_op_has_band(c.op) && !lb_find_weights(&c.params, &weights, &has_matrices, error))
        return false;
    printf("\n%s/%s\n", c.op->name, lb_field_print(lb_param_fields, &c.params).text);
    printf("inputs=%d parameter=%s constant=%s signature=%s matrices=%d weights=%u\n%s\n",
           c.op->inputs, c.op->parameter ? c.op->parameter : "", c.params.constant,
           c.op->signature ? c.op->signature : "", has_matrices, weights, c.params.formula);
    return true;
}

void lb_tell_progress(void *observer, const lb_progress *progress) {
    (void)observer;
    char text[64 + sizeof progress->forecast] = "";
    lb_append(text, sizeof text, "progress %" PRIu64 " %" PRIu64 " %s", progress->inputs_done,
              progress->inputs, progress->forecast);
    lb_tell_server(text); /* if it has gone, this command is about to be ended */
}

static void list_fields(const lb_field *fields, const char *sort, char *text) {
    for (const lb_field *field = fields; field->name; field++)
        if (field->uses & LB_FLAG)
            lb_append(text, MOST_BYTES, "\n%s %s %s", field->kind == LB_SWITCH ? "switch" : "field",
                      lb_field_key(field), sort);
}

/* A type has its code in a .npy file, and its names. A small float's values follow it. An op that
 * "converts" must be told its result's type, and one that has "optional" so many inputs must be
 * told the type of each. */
static bool greet(char *text) {
    lb_append(text, MOST_BYTES, "ready");
    for (const lb_type_info *type = lb_types; type < lb_types + LB_TYPE_COUNT; type++) {
        lb_append(text, MOST_BYTES, "\ntype %s %s", type->npy, type->name);
        for (size_t i = 0; i < LB_COUNT(type->aliases) && type->aliases[i]; i++)
            lb_append(text, MOST_BYTES, " %s", type->aliases[i]);
        lb_append(text, MOST_BYTES, " =");
        for (uint64_t bits = 0; lb_is_small(type) && bits <= type->all_ones; bits++)
            lb_append(text, MOST_BYTES, " %a", (double)lb_to_real(type, bits));
    }
    for (const lb_op *op = lb_ops; op < lb_ops + lb_op_count; op++) {
        if (lb_op_has_field(op, "to"))
            lb_append(text, MOST_BYTES, "\nconverts %s", op->name);
        if (op != lb_op_named(op->name) || (op->scheme && op->inputs > 1))
            lb_append(text, MOST_BYTES, "\noptional %s %d", op->name, op->inputs);
    }
    list_fields(lb_param_fields, "param", text);
    list_fields(lb_term_fields, "term", text);
    return lb_tell_server(text);
}

/* Waits a moment for the socket to stir. A process that the server forked may hold it open after
 * the server's death, so that is looked for too. */
static bool is_quiet(const session *it) {
    return poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, POLL_MILLISECONDS) <= 0 &&
           !*it->interrupted && getppid() == it->server;
}

/* False if there are no more. */
static bool next_command(session *it) {
    while (is_quiet(it))
        continue;
    ssize_t length = recv(STDIN_FILENO, it->packet, MOST_BYTES, MSG_DONTWAIT | MSG_TRUNC);
    if (length <= 0 || length > MOST_BYTES)
        return false;
    it->packet[length] = '\0';
    size_t count = 0;
    char *at = it->packet;
    for (; at < it->packet + length && count < MOST_WORDS; at += strlen(at) + 1)
        it->words[count++] = at;
    it->words[count] = NULL;
    return at >= it->packet + length;
}

static int become_command(void *words) {
    execv("/proc/self/exe", words);
    perror("cannot start lastbit again");
    return LB_EXIT_BROKEN;
}

static bool run_commands(session *it, lb_error *error) {
    while (next_command(it)) {
        lb_child child;
        if (!lb_child_fork(&child, become_command, it->words, error))
            return false;
        bool ended;
        while (!(ended = lb_child_wait(&child, 0)) && is_quiet(it))
            continue;
        if (!ended)
            kill(child.pid, SIGTERM);
        int status = lb_child_end(&child, PATIENCE).status;
        if (!ended)
            return lb_fail(error, "interrupted");
        if (!WIFEXITED(status))
            return lb_fail(error, "%s", lb_describe_end(status).text);
        char text[16] = "";
        lb_append(text, sizeof text, "exit %d", WEXITSTATUS(status));
        if (!lb_tell_server(text))
            break;
    }
    return true;
}

bool lb_command_serve(const lb_options *options, lb_plan *plan, int *status, lb_error *error) {
    (void)plan, (void)status;
    session it = {.server = getppid(), .interrupted = lb_catch_interrupts()};
    if (!lb_has_server(error))
        return false;
    if (options->word_count != 1)
        return lb_fail(error, "serve takes a folder to make");
    if (mkdir(options->words[0], S_IRWXU) != 0)
        return lb_fail_on_file(error, "create", options->words[0]);
    lb_error later;
    bool ok = !greet(it.packet) || run_commands(&it, error);
    return lb_remove_tree(options->words[0], ok ? error : &later) && ok;
}

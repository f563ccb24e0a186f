/* Parses flags. Only "--" and "-D" start one, so that "-0" and "-inf" can be values. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "core/count.h"
#include "core/names.h"
#include "io/shell.h"
#include "io/utf8.h"
#include "tools/lastbit/commands.h"

#define FLAG(name, field, commands, takes_value, decides)                                          \
    { name, offsetof(lb_options, field), commands, takes_value, decides }

enum {
    SELECTING = LB_RUN | LB_LIST | LB_EXPORT,
    PLANNING = SELECTING | LB_EXPLAIN,
    JUDGING = LB_RUN | LB_CHECK,
    REPORTING = JUDGING | LB_MERGE | LB_JOIN,
    CALLING = LB_RUN | LB_EXPLAIN,
    ONE_CASE = LB_EXPLAIN | LB_CHECK,
    WITH_KERNEL = LB_RUN | LB_LIST | ONE_CASE
};

/* Each includes those before it. */
typedef enum { NOTHING, VERDICTS, CALLS } decision;

static const struct flag {
    const char *name;
    size_t field;
    unsigned commands;
    bool takes_value;
    decision decides;
} flags[] = {
    FLAG("--level", level, PLANNING, true, CALLS),
    FLAG("--filter", filters, SELECTING | LB_CHECK, true, NOTHING),
    FLAG("--seed", seed, PLANNING | LB_CHECK, true, CALLS),
    FLAG("-D", defines, PLANNING, true, CALLS),
    FLAG("--kernel", kernel, WITH_KERNEL, true, CALLS),
    FLAG("--max-ulp", fields, LB_RUN, true, CALLS),
    FLAG("--compare", fields, LB_RUN, true, CALLS),
    FLAG("--standard", fields, LB_RUN, true, CALLS),
    FLAG("--repeats", fields, LB_RUN, true, CALLS),
    FLAG("--dumps", dumps, CALLING, true, CALLS),
    FLAG("--isa", isa, CALLING | LB_CHECK, true, VERDICTS),
    FLAG("--timeout", timeout, CALLING | LB_CHECK, true, VERDICTS),
    FLAG("--jobs", jobs, JUDGING, true, NOTHING),
    FLAG("--oracle", oracle, JUDGING, true, VERDICTS),
    FLAG("--shard", shard, JUDGING, true, NOTHING),
    FLAG("--resume", resume, JUDGING, false, NOTHING),
    FLAG("--out", out, REPORTING | LB_EXPORT | LB_REPORT, true, NOTHING),
    FLAG("--baseline", baseline, REPORTING, true, NOTHING),
    FLAG("--slack", slack, REPORTING | LB_DIFF, true, NOTHING),
    FLAG("--strict", strict, REPORTING | LB_DIFF, false, NOTHING),
    FLAG("--no-charts", no_charts, REPORTING | LB_REPORT, false, NOTHING),
    FLAG("--suggest", suggest, REPORTING | LB_REPORT, false, NOTHING),
    FLAG("--ops", ops, LB_LIST, false, NOTHING),
    FLAG("--standards", standards, LB_LIST, false, NOTHING),
    FLAG("--range", ranges, ONE_CASE, true, CALLS),
    FLAG("--samples", samples, ONE_CASE, true, CALLS),
    FLAG("--lib", lib, WITH_KERNEL, true, CALLS),
    FLAG("--symbol", symbol, WITH_KERNEL, true, CALLS),
    FLAG("--abi", abi, WITH_KERNEL, true, CALLS),
    FLAG("--for", last_for, ONE_CASE, true, CALLS),
    FLAG("--output", outputs, ONE_CASE, true, CALLS),
    FLAG("--input", inputs, ONE_CASE, true, CALLS),
    FLAG("--shape", shapes, ONE_CASE, true, CALLS),
    FLAG("--format", formats, ONE_CASE, true, CALLS),
    FLAG("--batch", batch, ONE_CASE, true, CALLS),
    /* These are the Python package's own, and are not offered to users. */
    FLAG("--served", served, LB_CHECK, true, NOTHING),
    FLAG("--name", name, LB_CHECK, true, NOTHING),
    FLAG("--replaces-baseline", replaces_baseline, LB_CHECK, false, NOTHING),
    FLAG("--no-search", no_search, LB_CHECK, false, NOTHING),
    FLAG("--withdraw", withdraw, LB_REPORT, false, NOTHING),
    FLAG("--below", below, LB_JOIN, true, NOTHING),
    FLAG("--pin", pin, LB_JOIN, true, NOTHING),
    FLAG("--describe", describe, LB_CHECK, false, NOTHING),
    FLAG("--definition", definition, LB_CHECK, false, NOTHING),
    FLAG("--golden", golden, LB_CHECK, false, NOTHING),
    FLAG("--suite", suite, LB_EXPLAIN, true, NOTHING),
    FLAG("--export", export, LB_EXPLAIN, true, NOTHING),
    FLAG("--case", case_name, LB_EXPLAIN, true, NOTHING),
    FLAG("--label", label, LB_EXPLAIN, true, NOTHING),
    FLAG("--position", position, LB_EXPLAIN, true, NOTHING),
    FLAG("--repeat", repeat, LB_EXPLAIN, true, NOTHING),
};

enum { MOST_FLAGS = 128 };

typedef struct {
    struct flag flag[MOST_FLAGS];
    const char *names[MOST_FLAGS + 1];
    size_t count;
} flag_list;

static void add_flag(flag_list *list, struct flag flag) {
    list->names[list->count] = flag.name;
    list->flag[list->count++] = flag;
}

static void swap_bytes(char *text, char from, char to) {
    while (text && (text = strchr(text, from)))
        *text = to;
}

static bool add_field_flags(flag_list *list, const lb_field *fields, lb_arena *arena) {
    for (const lb_field *field = fields; field->name; field++) {
        char *name = lb_arena_print(arena, "--%s", lb_field_flag(field));
        if (!name)
            return false;
        swap_bytes(name, '_', '-');
        if (field->uses & LB_FLAG && lb_name_index(name, list->names) < 0)
            add_flag(list,
                     (struct flag)FLAG(name, fields, ONE_CASE, field->kind != LB_SWITCH, CALLS));
    }
    return true;
}

static bool list_flags(lb_command command, flag_list *list, lb_arena *arena, lb_error *error) {
    for (size_t i = 0; i < LB_COUNT(flags); i++)
        if (flags[i].commands & command)
            add_flag(list, flags[i]);
    return !(command & ONE_CASE) ||
           (add_field_flags(list, lb_param_fields, arena) &&
            add_field_flags(list, lb_term_fields, arena)) ||
           lb_out_of_memory(error);
}

/* `of` says what the flag is about, if that is not the whole command. */
static bool set_once(const char **place, const struct flag *flag, const char *value, const char *of,
                     lb_error *error) {
    if (*place && !flag->takes_value)
        return lb_fail(error, "%s is given twice", flag->name);
    if (*place)
        return lb_fail(error, "%s is given twice%s: \"%.200s\" and \"%.200s\"", flag->name, of,
                       *place, value);
    *place = value;
    return true;
}

static bool is_term(const char *key) {
    const lb_field *field = lb_term_fields;
    while (field->name && strcmp(lb_field_key(field), key) != 0)
        field++;
    return field->name;
}

static bool store_field(lb_arena *arena, lb_options *options, const struct flag *flag,
                        const char *value, lb_error *error) {
    char *key = lb_arena_print(arena, "%s", flag->name + strlen("--"));
    if (!key)
        return lb_out_of_memory(error);
    swap_bytes(key, '-', '_');
    struct lb_given_field *field = options->fields;
    const char *output = is_term(key) ? options->last_for : NULL;
    while (field < options->fields + options->field_count && !lb_is_given_as(field, output, key))
        field++;
    if (field->text && strcmp(key, "param") == 0)
        return (field->text = lb_arena_print(arena, "%s %s", field->text, value)) ||
               lb_out_of_memory(error);
    options->field_count += !field->text;
    field->key = key;
    field->output = output;
    return set_once(&field->text, flag, value, "", error);
}

static bool store_define(lb_arena *arena, lb_options *options, const char *value, lb_error *error) {
    int length = (int)strcspn(value, "=");
    if (length == 0 || !value[length])
        return lb_fail(error, "-D takes KEY=VALUE, not \"%s\"", value);
    const char *key = lb_arena_print(arena, "%.*s", length, value);
    if (!key)
        return lb_out_of_memory(error);
    for (size_t i = 0; i < options->define_count; i++)
        if (strcmp(options->defines[i].key, key) == 0)
            return lb_fail(error, "-D %s is given twice", key);
    options->defines[options->define_count++] = (lb_define){key, value + length + 1, false};
    return true;
}

static bool store(lb_arena *arena, lb_options *options, const struct flag *flag, const char *value,
                  lb_error *error) {
    size_t given = 0;
    while (options->given[given] && options->given[given] != flag->name)
        given++;
    options->given[given] = flag->name;
    switch (flag->field) {
    case offsetof(lb_options, fields):
        return store_field(arena, options, flag, value, error);
    case offsetof(lb_options, defines):
        return store_define(arena, options, value, error);
    case offsetof(lb_options, filters):
        options->filters[options->filter_count++] = value;
        return true;
    case offsetof(lb_options, inputs):
        if (options->input_count == LB_MAX_INPUTS)
            return lb_fail(error, "no op takes more than %d --input", LB_MAX_INPUTS);
        options->last_file = (int)options->input_count;
        options->inputs[options->input_count++] = value;
        return true;
    case offsetof(lb_options, ranges):
        if (options->range_count == LB_MAX_INPUTS)
            return lb_fail(error, "no op takes more than %d --range", LB_MAX_INPUTS);
        options->ranges[options->range_count++] = value;
        return true;
    case offsetof(lb_options, formats):
        options->only_format = options->format_count++ ? NULL : value;
        return set_once(&options->formats[options->last_file], flag, value, " for one file", error);
    case offsetof(lb_options, shapes):
        return set_once(&options->shapes[options->input_count ? options->input_count - 1 : 0], flag,
                        value, " for one input", error);
    case offsetof(lb_options, outputs):
        if (options->output_count == LB_MAX_OUTPUTS)
            return lb_fail(error, "no op takes more than %d --output", LB_MAX_OUTPUTS);
        options->last_file = LB_OUT + (int)options->output_count;
        options->outputs[options->output_count++] = value;
        return true;
    case offsetof(lb_options, last_for):
        options->fields[options->field_count++] = (struct lb_given_field){"for", value, value};
        options->last_for = value;
        return true;
    default:
        return set_once((const char **)((char *)options + flag->field), flag, value, "", error);
    }
}

bool lb_takes_only(const lb_options *options, const char *use, const char *names, lb_error *error) {
    for (const char **flag = options->given; *flag; flag++) {
        char name[64] = "";
        lb_append(name, sizeof name, "%s ", *flag);
        if (!strstr(names, name))
            return lb_fail(error, "%s has no use for %s", use, *flag);
    }
    return true;
}

lb_field_text lb_with_field_flags(const char *names, bool with_terms) {
    const lb_field *tables[] = {lb_param_fields, lb_term_fields};
    lb_field_text out = {""};
    lb_append(out.text, sizeof out.text, "%s", names);
    for (int i = 0; i <= with_terms; i++)
        for (const lb_field *field = tables[i]; field->name; field++)
            lb_append(out.text, sizeof out.text, "--%s ", lb_field_flag(field));
    swap_bytes(out.text, '_', '-');
    return out;
}

bool lb_set_origin(const lb_options *options, lb_plan *plan, size_t first, const char *flag,
                   const char *value, lb_error *error) {
    const char *place = lb_shell_words(
        &plan->arena, (const char *[]){*flag ? flag : NULL, *value ? value : NULL}, 2);
    const char *origin =
        place ? lb_arena_print(&plan->arena, "%s%s", place, options->plan_flags) : NULL;
    for (size_t i = first; i < plan->count; i++)
        plan->cases[i]->origin = origin;
    return origin || lb_out_of_memory(error);
}

bool lb_options_parse(lb_arena *arena, lb_command command, int count, char **arguments,
                      lb_options *options, lb_error *error) {
    *options =
        (lb_options){.words = lb_arena_alloc(arena, (size_t)count, sizeof(char *)),
                     .filters = lb_arena_alloc(arena, (size_t)count, sizeof(char *)),
                     .given = lb_arena_alloc(arena, (size_t)count, sizeof(char *)),
                     .defines = lb_arena_alloc(arena, (size_t)count, sizeof(lb_define)),
                     .fields = lb_arena_alloc(arena, (size_t)count, sizeof *options->fields)};
    const char **rerun = lb_arena_alloc(arena, (size_t)count, sizeof *rerun);
    const char **plan_flags = lb_arena_alloc(arena, (size_t)count, sizeof *plan_flags);
    if (!options->words || !options->filters || !options->given || !options->defines ||
        !options->fields || !rerun || !plan_flags)
        return lb_out_of_memory(error);
    memcpy(rerun, arguments, (size_t)count * sizeof *rerun);
    rerun[0] = "lastbit";
    for (int i = 2; i < count; i++)
        if (!lb_check_utf8("an argument", arguments[i], error))
            return false;
    flag_list known = {0};
    if (!list_flags(command, &known, arena, error))
        return false;
    bool only_words = false;
    for (int i = 2; i < count; i++) {
        const char *word = arguments[i];
        int first = i;
        bool define = strncmp(word, "-D", 2) == 0;
        if (only_words || (!define && strncmp(word, "--", 2) != 0)) {
            options->words[options->word_count++] = word;
            continue;
        }
        if ((only_words = strcmp(word, "--") == 0))
            continue;
        char name[64] = "";
        size_t length = define ? 2 : strcspn(word, "=");
        lb_append(name, sizeof name, "%.*s", (int)length, word);
        int index;
        if (!lb_name_find("flag", name, known.names, &index, error))
            return false;
        const struct flag *flag = &known.flag[index];
        const char *value = word[length] ? word + length + !define : NULL;
        if (value && !flag->takes_value)
            return lb_fail(error, "%s takes no value", name);
        if (!value)
            value = !flag->takes_value ? "true" : ++i < count ? arguments[i] : "";
        if (!*value)
            return lb_fail(error, "%s needs a value", name);
        if (!store(arena, options, flag, value, error))
            return false;
        if (flag->decides < VERDICTS)
            rerun[first] = rerun[i] = NULL;
        for (; first <= i && flag->decides == CALLS; first++)
            plan_flags[first] = arguments[first];
    }
    options->command_line = lb_shell_words(arena, (const char *const *)arguments, (size_t)count);
    options->rerun = lb_shell_words(arena, rerun, (size_t)count);
    options->plan_flags = lb_shell_words(arena, plan_flags, (size_t)count);
    if (!options->command_line || !options->rerun || !options->plan_flags)
        return lb_out_of_memory(error);
    options->command_line++;
    options->rerun = options->served ? "" : options->rerun + 1; /* no shell can call that kernel */
    return true;
}

bool lb_flag_integer(const char *flag, const char *text, uint64_t least, uint64_t most,
                     uint64_t *out, lb_error *error) {
    if (!text)
        return true;
    const char *end = lb_read_count(text, out);
    return (end && !*end && *out >= least && *out <= most) ||
           lb_fail(error, "%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not \"%s\"",
                   flag, least, most, text);
}

bool lb_flag_timeout(const lb_options *options, double *seconds, lb_error *error) {
    char *end = "";
    *seconds = options->timeout ? strtod(options->timeout, &end) : 60;
    return (!*end && isfinite(*seconds) && *seconds > 0) ||
           lb_fail(error, "--timeout must be a number more than 0, not \"%s\"", options->timeout);
}

bool lb_flag_slack(const lb_options *options, double *percent, lb_error *error) {
    char *end = "";
    *percent = options->slack ? strtod(options->slack, &end) : 0;
    return (end != options->slack && !end[*end == '%'] && isfinite(*percent) && *percent >= 0) ||
           lb_fail(error, "--slack takes a percentage of 0 or more, such as 5, not \"%s\"",
                   options->slack);
}

bool lb_flag_choice(const char *flag, const char *text, const char *const *names, int *out,
                    lb_error *error) {
    return !text || lb_name_find(flag, text, names, out, error);
}

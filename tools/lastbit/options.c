/* Parses flags. Only "--" and "-D" start one, so that "-0" and "-inf" can be values. */
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "core/names.h"
#include "engine/show.h"
#include "tools/lastbit/commands.h"

#define FLAG(name, field, commands, takes_value)                                                   \
    { name, offsetof(lb_options, field), commands, takes_value }

enum {
    SELECTING = LB_RUN | LB_LIST | LB_EXPORT,
    JUDGING = LB_RUN | LB_CHECK,
    REPORTING = JUDGING | LB_MERGE,
    CALLING = LB_RUN | LB_EXPLAIN,
    ONE_CASE = LB_EXPLAIN | LB_CHECK
};

static const struct flag {
    const char *name;
    size_t field;
    unsigned commands;
    bool takes_value;
} flags[] = {
    FLAG("--level", level, SELECTING, true),
    FLAG("--filter", filters, SELECTING, true),
    FLAG("--seed", seed, SELECTING | LB_CHECK, true),
    FLAG("-D", defines, SELECTING, true),
    FLAG("--kernel", kernel, CALLING | LB_LIST, true),
    FLAG("--max-ulp", max_ulp, CALLING | LB_CHECK, true),
    FLAG("--isa", isa, CALLING, true),
    FLAG("--timeout", timeout, CALLING | LB_CHECK, true),
    FLAG("--jobs", jobs, JUDGING, true),
    FLAG("--oracle", oracle, JUDGING, true),
    FLAG("--shard", shard, JUDGING, true),
    FLAG("--resume", resume, JUDGING, false),
    FLAG("--out", out, REPORTING | LB_EXPORT | LB_REPORT, true),
    FLAG("--baseline", baseline, REPORTING, true),
    FLAG("--strict", strict, REPORTING | LB_DIFF, false),
    FLAG("--no-charts", no_charts, REPORTING | LB_REPORT, false),
    FLAG("--ops", ops, LB_LIST, false),
    FLAG("--type", type, ONE_CASE, true),
    FLAG("--to", to, ONE_CASE, true),
    FLAG("--mode", mode, ONE_CASE, true),
    FLAG("--sat", sat, ONE_CASE, false),
    FLAG("--pattern", pattern, ONE_CASE, true),
    FLAG("--c0", c0, ONE_CASE, true),
    FLAG("--direction", direction, ONE_CASE, true),
    FLAG("--shape", shapes, ONE_CASE, true),
    FLAG("--position", position, LB_EXPLAIN, true),
    FLAG("--lib", lib, ONE_CASE, true),
    FLAG("--symbol", symbol, ONE_CASE, true),
    FLAG("--abi", abi, ONE_CASE, true),
    FLAG("--tolerance", tolerance, ONE_CASE, true),
    FLAG("--contract", contract, ONE_CASE, true),
    FLAG("--input", inputs, LB_CHECK, true),
    FLAG("--output", output, LB_CHECK, true),
};

static const struct flag *find_flag(lb_command command, const char *name, lb_error *error) {
    const char *names[LB_COUNT(flags) + 1] = {NULL};
    const struct flag *found[LB_COUNT(flags)];
    int count = 0, index;
    for (size_t i = 0; i < LB_COUNT(flags); i++) {
        if (flags[i].commands & command) {
            found[count] = &flags[i];
            names[count++] = flags[i].name;
        }
    }
    return lb_name_find("flag", name, names, &index, error) ? found[index] : NULL;
}

static bool store(lb_arena *arena, lb_options *options, const struct flag *flag, const char *value,
                  lb_error *error) {
    if (flag->field == offsetof(lb_options, filters)) {
        options->filters[options->filter_count++] = value;
    } else if (flag->field == offsetof(lb_options, inputs)) {
        if (options->input_count == LB_MAX_INPUTS)
            return lb_fail(error, "no op takes more than %d --input", LB_MAX_INPUTS);
        options->inputs[options->input_count++] = value;
    } else if (flag->field == offsetof(lb_options, shapes)) {
        options->shapes[options->input_count > 1] = value;
    } else if (flag->field == offsetof(lb_options, defines)) {
        int length = (int)strcspn(value, "=");
        if (length == 0 || !value[length])
            return lb_fail(error, "-D takes KEY=VALUE, not \"%s\"", value);
        const char *key = lb_arena_print(arena, "%.*s", length, value);
        options->defines[options->define_count++] = (lb_define){key, value + length + 1, false};
        return key || lb_out_of_memory(error);
    } else {
        *(const char **)((char *)options + flag->field) = value;
    }
    return true;
}

/* Joins the words that are not null. Returns null if memory runs out. */
static const char *shell_line(lb_arena *arena, const char *const *words, int count) {
    char *text = NULL;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    for (int i = 0; out && i < count; i++) {
        fputs(i && words[i] ? " " : "", out);
        if (words[i])
            lb_print_shell_word(out, words[i]);
    }
    const char *line = out && fclose(out) == 0 ? lb_arena_print(arena, "%s", text) : NULL;
    free(text);
    return line;
}

static bool decides_results(const char *flag) {
    static const char *const others[] = {"--filter", "--jobs",      "--shard",
                                         "--resume", "--out",       "--baseline",
                                         "--strict", "--no-charts", NULL};
    return lb_name_index(flag, others) < 0;
}

bool lb_options_parse(lb_arena *arena, lb_command command, int count, char **arguments,
                      lb_options *options, lb_error *error) {
    *options = (lb_options){.words = lb_arena_alloc(arena, (size_t)count, sizeof(char *)),
                            .filters = lb_arena_alloc(arena, (size_t)count, sizeof(char *)),
                            .defines = lb_arena_alloc(arena, (size_t)count, sizeof(lb_define))};
    const char **rerun = lb_arena_alloc(arena, (size_t)count, sizeof *rerun);
    if (!options->words || !options->filters || !options->defines || !rerun)
        return lb_out_of_memory(error);
    memcpy(rerun, arguments, (size_t)count * sizeof *rerun);
    rerun[0] = "lastbit";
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
        const struct flag *flag = find_flag(command, name, error);
        if (!flag)
            return false;
        const char *value = word[length] ? word + length + !define : NULL;
        if (value && !flag->takes_value)
            return lb_fail(error, "%s takes no value", name);
        if (!value)
            value = !flag->takes_value ? "true" : ++i < count ? arguments[i] : "";
        if (!*value)
            return lb_fail(error, "%s needs a value", name);
        if (!store(arena, options, flag, value, error))
            return false;
        if (!decides_results(name))
            rerun[first] = rerun[i] = NULL;
    }
    options->command_line = shell_line(arena, (const char *const *)arguments, count);
    options->rerun = shell_line(arena, rerun, count);
    return (options->command_line && options->rerun) || lb_out_of_memory(error);
}

bool lb_flag_integer(const char *flag, const char *text, uint64_t least, uint64_t most,
                     uint64_t *out, lb_error *error) {
    if (!text)
        return true;
    char *end;
    errno = 0;
    *out = strtoull(text, &end, 10);
    return (isdigit((unsigned char)*text) && !*end && !errno && *out >= least && *out <= most) ||
           lb_fail(error, "%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not \"%s\"",
                   flag, least, most, text);
}

bool lb_flag_amount(const char *flag, const char *text, double *out, lb_error *error) {
    if (!text)
        return true;
    char *end;
    *out = strtod(text, &end);
    return (!*end && isfinite(*out) && *out >= 0) ||
           lb_fail(error, "%s takes a number that is not negative, not \"%s\"", flag, text);
}

bool lb_flag_timeout(const lb_options *options, double *seconds, lb_error *error) {
    *seconds = 60;
    return lb_flag_amount("--timeout", options->timeout, seconds, error) &&
           (*seconds > 0 || lb_fail(error, "--timeout must be more than 0"));
}

bool lb_flag_choice(const char *flag, const char *text, const char *const *names, int *out,
                    lb_error *error) {
    return !text || lb_name_find(flag, text, names, out, error);
}

/* A case's fields as flags, for explain and check. */
#include <unistd.h>

#include "core/names.h"
#include "engine/contract.h"
#include "tools/lastbit/commands.h"

static bool read_params(const lb_options *options, lb_case *c, lb_error *error) {
    const lb_op *op = c->op;
    bool cast = op->fields & LB_CAST_FIELDS, layout = op->fields & LB_LAYOUT_FIELDS;
    if (!cast && (options->to || options->mode || options->sat))
        return lb_fail(error, "--to, --mode and --sat are for cast, not %s", op->name);
    if (!layout && (options->pattern || options->c0 || options->direction))
        return lb_fail(error, "--pattern, --c0 and --direction are for layout");
    if (!options->type || (cast && !options->to) || (layout && !options->pattern))
        return lb_fail(error, "%s needs --type%s", op->name,
                       cast     ? " and --to"
                       : layout ? " and --pattern"
                                : "");
    int mode = (int)op->mode, pattern = 0, unpack = false;
    uint64_t c0 = 0;
    lb_type type, to;
    if (!lb_type_find(options->type, &type, error) ||
        !lb_type_find(cast ? options->to : options->type, &to, error) ||
        !lb_flag_choice("mode", options->mode, lb_mode_names, &mode, error) ||
        !lb_flag_choice("pattern", options->pattern, lb_pattern_names, &pattern, error) ||
        !lb_flag_choice("direction", options->direction, lb_direction_names, &unpack, error) ||
        !lb_flag_integer("--c0", options->c0, 1, 1 << 16, &c0, error))
        return false;
    c->params = (lb_params){type,        to,    (lb_mode)mode, options->sat, (lb_pattern)pattern,
                            (int64_t)c0, unpack};
    return (lb_type_in(type, op->types) && lb_type_in(to, op->types)) ||
           lb_fail(error, "%s takes %s", op->name, lb_type_names(op->types).text);
}

static bool read_tolerance(const char *text, lb_terms *terms, lb_error *error) {
    double *parts[] = {&terms->tolerance.rtol, &terms->tolerance.atol, &terms->tolerance.share};
    terms->has_tolerance = text;
    for (size_t i = 0; text && i < LB_COUNT(parts); i++) {
        char part[64] = "";
        lb_append(part, sizeof part, "%.*s", (int)strcspn(text, ","), text);
        if (lb_has_stray_zero(part))
            return lb_fail(error, "--tolerance: " LB_STRAY_ZERO, part);
        if (!lb_flag_amount("--tolerance", part, parts[i], error))
            return false;
        text = strchr(text, ',') ? strchr(text, ',') + 1 : NULL;
    }
    return (!text && terms->tolerance.share <= 1) ||
           lb_fail(error, "--tolerance is RTOL[,ATOL[,SHARE]], with a share of at most 1");
}

bool lb_read_case_flags(const lb_options *options, lb_case *c, lb_error *error) {
    c->terms.has_max_ulp = options->max_ulp;
    return lb_op_find(options->words[0], &c->op, error) && read_params(options, c, error) &&
           lb_flag_amount("--max-ulp", options->max_ulp, &c->terms.max_ulp, error) &&
           read_tolerance(options->tolerance, &c->terms, error) &&
           (!options->contract || lb_parse_contract(options->contract, &c->terms.contract, error));
}

bool lb_read_symbol_flags(const lb_options *options, lb_arena *arena, lb_kernel *kernel,
                          lb_error *error) {
    int abi = LB_SCALAR_ABI;
    if (!options->lib != !options->symbol || (options->lib && options->kernel) ||
        (options->abi && !options->lib))
        return lb_fail(error, "--lib, --symbol and --abi go together, and not with --kernel");
    if (!options->lib)
        return true;
    if (!lb_flag_choice("abi", options->abi, lb_abi_names, &abi, error))
        return false;
    bool here = !strchr(options->lib, '/') && access(options->lib, F_OK) == 0;
    *kernel = (lb_kernel){.kind = LB_SYMBOL,
                          .label = options->symbol,
                          .library = lb_arena_print(arena, "%s%s", here ? "./" : "", options->lib),
                          .name = options->symbol,
                          .abi = (lb_abi)abi};
    return kernel->library || lb_out_of_memory(error);
}

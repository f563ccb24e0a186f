#include "ref/formulas/parser.h"

#include <ctype.h>
#include <string.h>

#include "core/plural.h"
#include "ref/formulas/derivative.h"
#include "ref/formulas/dims.h"
#include "ref/formulas/expression.h"

static lb_parser start(const char *text, lb_scope *scope, lb_program *program, lb_error *error) {
    lb_parser p = {program, text, text, .scope = scope, .error = error};
    if (strnlen(text, LB_MAX_FORMULA + 1) > LB_MAX_FORMULA)
        lb_fault(&p, NULL, "it is past the limit of %d characters", LB_MAX_FORMULA);
    return p;
}

/* No expression has an arrow, so a text with one has a head. Any other is in x, y and z. */
static bool read_head(lb_parser *p) {
    static const lb_word usual[] = {{"x"}, {"y"}, {"z"}};
    if (!strstr(p->text, "->")) {
        for (int i = 0; i < (int)LB_COUNT(usual); i++)
            p->scope->binding[i] = (lb_binding){usual[i], LB_AN_INPUT, .index = i};
        p->scope->count = p->scope->count_of[LB_AN_INPUT] = LB_COUNT(usual);
        return false;
    }
    bool bracketed = lb_takes(p, "(");
    do {
        lb_binding input = {.role = LB_AN_INPUT, .index = p->scope->count, .made = lb_peek(p)};
        if (lb_takes_word(p, &input.name))
            lb_declare(p, input);
        else
            lb_fault(p, input.made, "an input's name must stand here, as in (a, b) -> a*b");
    } while (lb_takes(p, ","));
    if ((bracketed && !lb_takes(p, ")")) || !lb_takes(p, "->"))
        lb_fault(p, lb_peek(p), "only the inputs' names stand before ->, as in (a, b) -> a*b");
    return true;
}

static bool read_definition(lb_parser *p) {
    lb_binding it = {.role = LB_A_DEFINITION, .made = lb_peek(p)};
    if (!lb_takes_word(p, &it.name) || lb_takes(p, "==") || !lb_takes(p, "=")) {
        p->at = it.made;
        return false;
    }
    lb_phrase value = lb_read_expression(p);
    const lb_binding *earlier = lb_binding_of(p->scope, it.name.text);
    if (!lb_takes(p, ";"))
        lb_unexpected(p, "an operator or the \";\" that ends a definition");
    if (earlier && earlier->role == LB_A_PARAMETER && earlier->first_use)
        lb_fault(p, earlier->first_use, "%s is used before it is defined", it.name.text);
    it.index = value.step;
    it.is_condition = value.is_condition;
    return lb_declare(p, it);
}

/* Call it just after reading the output that starts there. */
static void name_output(lb_parser *p, const char *start, lb_formula_names *names) {
    lb_parser again = *p;
    lb_word *name = &names->output[names->outputs];
    again.at = start;
    if (!lb_takes_word(&again, name) || lb_peek(&again) != lb_peek(p) ||
        !lb_binding_of(p->scope, name->text)) {
        *name = (lb_word){""};
        lb_append(name->text, sizeof name->text, "%d", names->outputs);
    }
    for (const lb_word *other = names->output; other < name; other++)
        if (strcmp(other->text, name->text) == 0)
            lb_fault(p, start, "%s is an output twice", name->text);
    names->outputs++;
}

/* Returns the step of the chosen output. */
static int read_body(lb_parser *p, int chosen, lb_formula_names *names) {
    int result = -1;
    while (read_definition(p))
        continue;
    do {
        const char *start = lb_peek(p);
        if (names->outputs == LB_MAX_OUTPUTS)
            return lb_fault(p, start, "the formula is past the limit of %d outputs", LB_MAX_OUTPUTS)
                .step;
        if (!*start && p->scope->count_of[LB_A_DEFINITION])
            lb_unexpected(p, "an output");
        int step = lb_step_of(p, lb_read_expression(p), false);
        result = names->outputs == chosen ? step : result;
        p->program->output[names->outputs] = step;
        name_output(p, start, names);
        if (!p->failed && *lb_peek(p) == ',' && isdigit((unsigned char)p->at[-1]) &&
            isdigit((unsigned char)p->at[1]))
            lb_fault(p, p->at, "decimals have a point, and a comma between outputs needs a space");
    } while (lb_takes(p, ","));
    if (*lb_peek(p))
        lb_unexpected(p, "an operator or the end");
    return result >= 0 ? result : lb_fault(p, NULL, "it has no output %d", chosen).step;
}

/* With no head, a formula has the inputs up to the last that it uses. */
static void count_inputs(lb_parser *p, bool has_head, int given, lb_formula_names *names) {
    const lb_binding *input = p->scope->binding;
    for (int i = 0; i < p->scope->count_of[LB_AN_INPUT]; i++) {
        names->input[i] = input[i].name;
        names->used |= (unsigned)!!input[i].first_use << i;
        names->inputs = has_head || input[i].first_use ? i + 1 : names->inputs;
    }
    if (given && (has_head ? names->inputs != given : names->inputs > given))
        lb_fault(p, has_head ? p->text : input[names->inputs - 1].first_use,
                 "it has %d input%s, where the op has %d", names->inputs, lb_plural(names->inputs),
                 given);
    names->inputs = given ? given : names->inputs;
    if (given || has_head)
        return;
    const lb_binding *stranger = lb_binding_of(p->scope, names->parameter->text);
    if (!input[0].first_use)
        lb_fault(p, stranger ? stranger->first_use : p->text,
                 "it does not use x, the first input; inputs with other names stand before ->, as "
                 "in (a, b) -> a*b");
    if (input[2].first_use && !input[1].first_use)
        lb_fault(p, input[2].first_use, "it uses z, the third input, but not y, the second");
}

bool lb_parse_names(const char *text, int inputs, lb_formula_names *names, lb_program *program,
                    lb_error *error) {
    lb_scope scope = {.strangers = LB_STRANGERS_ARE_PARAMETERS};
    *program = (lb_program){0};
    *names = (lb_formula_names){0};
    lb_parser p = start(text, &scope, program, error);
    bool has_head = read_head(&p);
    read_body(&p, 0, names);
    for (const lb_binding *it = scope.binding; it < scope.binding + scope.count; it++) {
        if (it->role == LB_A_PARAMETER)
            names->parameter[names->parameters++] = it->name;
        if (!it->first_use && it->made && (it->role != LB_AN_INPUT || !inputs))
            lb_fault(&p, it->made, "the %s %s is never used",
                     it->role == LB_AN_INPUT ? "input" : "definition", it->name.text);
    }
    count_inputs(&p, has_head, inputs, names);
    for (int i = 0; i < names->outputs && !p.failed; i++)
        p.failed = !lb_find_derived(program, program->output[i], &names->derived[i], error);
    return !p.failed &&
           lb_infer_signature(program, names->inputs, names->outputs, &names->signature, error);
}

/* An op with no formula rounds or moves its input. */
static lb_parser start_op(const lb_params *params, lb_scope *scope, lb_program *program,
                          lb_error *error) {
    *program = (lb_program){.marks_calls = params->signature};
    lb_parser p = start(params->formula ? params->formula : "x", scope, program, error);
    p.constant = params->constant;
    for (int i = 0; i < params->inputs; i++)
        scope->wholes |= (unsigned)(lb_types[params->in[i]].kind == LB_INTEGER) << i;
    read_head(&p);
    return p;
}

/* The scope points into `given`. */
static int read_op(lb_parser *p, const lb_params *params, lb_parameters *given) {
    p->failed = p->failed || !lb_list_parameters(params->parameters, given, p->error);
    for (int i = 0; !p->failed && i < given->count; i++)
        lb_declare(
            p, (lb_binding){given->item[i].name, LB_A_PARAMETER, .value = given->item[i].value});
    return read_body(p, params->output, &(lb_formula_names){0});
}

bool lb_parse_op(const lb_params *params, lb_program *program, lb_error *error) {
    lb_scope scope = {0};
    lb_parameters given;
    lb_parser p = start_op(params, &scope, program, error);
    program->result = read_op(&p, params, &given);
    for (const lb_binding *it = scope.binding; it < scope.binding + scope.count; it++)
        if (it->role == LB_A_PARAMETER && !it->first_use)
            lb_fault(&p, NULL, "it has no parameter \"%s\"", it->name.text);
    return !p.failed;
}

static bool read_term(const char *text, bool is_condition, lb_scope *scope, lb_program *program,
                      lb_error *error) {
    lb_parser p = start(text, scope, program, error);
    scope->is_of_terms = true;
    lb_phrase whole = lb_read_expression(&p);
    if (*lb_peek(&p))
        lb_unexpected(&p, "an operator or the end");
    program->result = lb_step_of(&p, whole, is_condition);
    return !p.failed;
}

/* Most terms need only the inputs, and are spared the steps of the op. */
bool lb_parse_term(const char *text, bool is_condition, const lb_params *params,
                   lb_program *program, lb_error *error) {
    lb_scope scope = {.strangers = params ? LB_STRANGERS_FAIL : LB_STRANGERS_VARY};
    lb_parameters given;
    lb_parser op = start_op(params ? params : &(const lb_params){0}, &scope, program, error);
    if (text == lb_void_derivative && params) {
        program->result = lb_needs_void_derivative(program, read_op(&op, params, &given));
        return program->result >= 0 || lb_out_of_memory(error);
    }
    bool sound = read_term(text, is_condition, &scope, program, error);
    if (sound || !params)
        return sound;
    lb_program_free(program);
    int exact = read_op(&op, params, &given);
    scope.binding[scope.count++] = (lb_binding){{"exact"}, LB_A_DEFINITION, .index = exact};
    return !op.failed && read_term(text, is_condition, &scope, program, error);
}

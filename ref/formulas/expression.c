#include "ref/formulas/expression.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/names.h"
#include "core/plural.h"
#include "ref/formulas/adjoint.h"
#include "ref/formulas/library.h"

/* NOLINTBEGIN(misc-no-recursion): LB_MAX_NESTING bounds it */

enum { MOST_DECIMAL_EXPONENT = 1000, MOST_BINARY_EXPONENT = 3400 };

static lb_phrase signed_power(lb_parser *p);

static void prefix_place(const lb_parser *p, const char *where) {
    const char *line = p->text;
    int lines = 1;
    for (const char *end; (end = memchr(line, '\n', (size_t)(where - line))); line = end + 1)
        lines++;
    if (lines > 1)
        lb_error_prefix(p->error, "line %d, column %td", lines, where - line + 1);
    else
        lb_error_prefix(p->error, "column %td", where - line + 1);
}

lb_phrase lb_fault(lb_parser *p, const char *where, const char *format, ...) {
    if (!p->failed) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(p->error->message, sizeof p->error->message, format, arguments);
        va_end(arguments);
        if (where)
            prefix_place(p, where);
    }
    p->failed = true;
    return (lb_phrase){-1, false, where};
}

static bool is_name_byte(char c) {
    return isalnum((unsigned char)c) || c == '_';
}

const char *lb_peek(lb_parser *p) {
    return p->at += strspn(p->at, " \t\r\n");
}

bool lb_takes(lb_parser *p, const char *token) {
    size_t length = strlen(token);
    bool there = !p->failed && strncmp(lb_peek(p), token, length) == 0 &&
                 !(is_name_byte(*token) && is_name_byte(p->at[length]));
    p->at += there ? length : 0;
    return there;
}

bool lb_takes_word(lb_parser *p, lb_word *word) {
    const char *start = lb_peek(p);
    if (isdigit((unsigned char)*start))
        return false;
    while (is_name_byte(*p->at))
        p->at++;
    *word = (lb_word){""};
    lb_append(word->text, sizeof word->text, "%.*s", (int)(p->at - start), start);
    if (p->at - start > LB_MAX_WORD)
        lb_fault(p, start, "this name is past the limit of %d characters", LB_MAX_WORD);
    return p->at > start;
}

lb_phrase lb_unexpected(lb_parser *p, const char *wanted) {
    static const char *const hints[][2] = {
        {"=", "compare with =="},
        {";", "only a definition, such as m = 2*x, ends with it"},
        {"&", "write \"and\""},
        {"|", "write \"or\", or abs(x)"},
        {"!", "write \"not\""},
        {"%", "write fmod or floor_mod"},
        {"?", "write where(condition, a, b)"},
        {"~", "write != or \"not\""},
        {"[", "brackets are round"},
        {",", "decimals have a point"},
        {".", "a function's name stands alone, as in exp(x)"}};
    const char *at = lb_peek(p);
    if (!*at)
        return lb_fault(p, at, "the formula ends where %s must come", wanted);
    if (!isprint((unsigned char)*at))
        return lb_fault(p, at,
                        "this character is not ASCII text; retype it, with - for a minus, * for "
                        "times, ^ for a power and pi by name");
    for (size_t i = 0; i < LB_COUNT(hints); i++)
        if (*at == *hints[i][0])
            return lb_fault(p, at, "\"%c\" stands where %s must; %s", *at, wanted, hints[i][1]);
    return lb_fault(p, at, "\"%c\" stands where %s must%s", *at, wanted,
                    is_name_byte(*at) || *at == '(' ? "; a product needs its *" : "");
}

int lb_step_of(lb_parser *p, lb_phrase it, bool is_condition) {
    if (it.is_condition != is_condition)
        lb_fault(
            p, it.start,
            is_condition
                ? "this is a number, where a condition such as x > 0 must stand"
                : "this is a condition, where a number must stand; write where(condition, 1, 0)");
    return p->failed ? -1 : it.step;
}

static lb_phrase made(lb_parser *p, const char *start, int step, bool is_condition) {
    return step >= 0 ? (lb_phrase){step, is_condition, start}
                     : lb_fault(p, start, "written out, the formula is past the limit of %d steps",
                                LB_MAX_STEPS);
}

static lb_phrase combined(lb_parser *p, lb_step_kind kind, lb_phrase a, lb_phrase b) {
    int left = lb_step_of(p, a, false);
    return made(p, a.start, lb_program_binary(p->program, kind, left, lb_step_of(p, b, false)),
                false);
}

static lb_phrase negated(lb_parser *p, lb_phrase it) {
    return made(p, it.start, lb_program_unary(p->program, LB_STEP_NEG, lb_step_of(p, it, false)),
                false);
}

/* Multiplies by base^exponent. */
static void scale(mpq_ptr fraction, unsigned long base, long exponent) {
    mpz_ui_pow_ui(mpq_denref(fraction), base, (unsigned long)labs(exponent));
    if (exponent >= 0) {
        mpz_mul(mpq_numref(fraction), mpq_numref(fraction), mpq_denref(fraction));
        mpz_set_ui(mpq_denref(fraction), 1);
    }
    mpq_canonicalize(fraction);
}

static lb_phrase number(lb_parser *p) {
    const char *start = p->at;
    bool hex = strncasecmp(start, "0x", 2) == 0;
    char digits[LB_MAX_FORMULA + 1];
    size_t count = 0, whole = SIZE_MAX;
    for (p->at += hex ? 2 : 0;
         (hex ? isxdigit : isdigit)((unsigned char)*p->at) || (*p->at == '.' && whole > count);
         p->at++) {
        if (*p->at == '.')
            whole = count;
        else
            digits[count++] = *p->at;
    }
    digits[count] = '\0';
    bool scaled = tolower((unsigned char)*p->at) == (hex ? 'p' : 'e') &&
                  isdigit((unsigned char)p->at[1 + (p->at[1] == '-' || p->at[1] == '+')]);
    long exponent = scaled ? strtol(p->at + 1, (char **)&p->at, 10) : 0;
    long most = hex ? MOST_BINARY_EXPONENT : MOST_DECIMAL_EXPONENT;
    if (!count)
        return lb_fault(p, start, "this number has no digits");
    if (hex && !scaled && whole > count)
        return lb_fault(p, start, "hexadecimal digits alone could be bits; for a number, add p0");
    if (!hex && lb_has_stray_zero(start))
        return lb_fault(p, start, "a leading zero is ambiguous; write decimals with a point");
    if (exponent < -most || exponent > most)
        return lb_fault(p, start, "the exponent is past the limit of %ld", most);
    mpq_t fraction;
    mpq_init(fraction);
    mpz_set_str(mpq_numref(fraction), digits, hex ? 16 : 10);
    scale(fraction, hex ? 2 : 10,
          exponent - (whole > count ? 0 : (long)(count - whole)) * (hex ? 4 : 1));
    int step = lb_program_number(p->program, fraction, 0);
    mpq_clear(fraction);
    return made(p, start, step, false);
}

static const lb_callable *callable_named(const char *name) {
    const lb_callable *it = lb_callables;
    while (it->name && strcmp(it->name, name) != 0)
        it++;
    return it->name ? it : NULL;
}

/* The library's texts are sound, so only a limit can stop one. */
static lb_phrase written_out(lb_parser *p, const char *start, const lb_callable *defined,
                             const char *text, const int *operand) {
    lb_parser inner = {p->program, text, text, defined, .error = &(lb_error){""}};
    memcpy(inner.variable, operand, sizeof inner.variable);
    lb_phrase it = lb_read_expression(&inner);
    return made(p, start, inner.failed || *lb_peek(&inner) ? -1 : it.step, it.is_condition);
}

static lb_phrase marked(lb_parser *p, lb_phrase it, const lb_callable *callable,
                        const int *operand) {
    if (!p->program->marks_calls || *callable->name == '_' || callable->over_rows ||
        callable->operands == LB_STEP_OPERANDS)
        return it;
    lb_step step = {LB_STEP_CALLED, callable->operands + 1, .callable = callable};
    memcpy(step.operand, operand, (size_t)callable->operands * sizeof *operand);
    step.operand[callable->operands] = it.step;
    return made(p, it.start, lb_program_add(p->program, step), false);
}

/* Keeps what a derivative needs to know of the call, which its steps no longer show. */
static lb_phrase noted(lb_parser *p, lb_phrase it, const lb_callable *callable,
                       const int *operand) {
    if (it.step >= 0 && (*callable->slope || callable->like)) {
        p->program->step[it.step].call = callable;
        memcpy(p->program->step[it.step].argument, operand, LB_MOST_ARGUMENTS * sizeof *operand);
    }
    return it;
}

/* sin(pi*x) is 0 at whole numbers, which no interval around pi could show. */
static lb_phrase call(lb_parser *p, const char *start, const lb_callable *callable,
                      const int *operand) {
    static const char *const turns[][2] = {
        {"sin", "sinpi(x)"}, {"cos", "cospi(x)"}, {"tan", "sinpi(x)/cospi(x)"}};
    long n;
    if (p->failed)
        return (lb_phrase){-1, false, start};
    if (strcmp(callable->name, "pow") == 0 && lb_is_small_exponent(p->program, operand[1], &n))
        return made(p, start, lb_program_power(p->program, operand[0], n), false);
    for (size_t i = 0; i < LB_COUNT(turns) && p->program->step[operand[0]].has_pi; i++)
        if (strcmp(callable->name, turns[i][0]) == 0)
            return written_out(
                p, start, callable, turns[i][1],
                (int[LB_MOST_ARGUMENTS]){lb_program_over_pi(p->program, operand[0])});
    if (callable->over_rows && !p->defined && p->scope->is_of_terms)
        return lb_fault(p, start, "a bound or a condition is about one result, so it has no %s",
                        callable->name);
    if (callable->formula)
        return noted(p,
                     marked(p, written_out(p, start, callable, callable->formula, operand),
                            callable, operand),
                     callable, operand);
    if (callable->kind == LB_STEP_TRANSPOSE && p->program->step[*operand].callable == callable)
        return made(p, start, *p->program->step[*operand].operand, false);
    lb_step step = {callable->kind, .operands = callable->operands, .callable = callable};
    memcpy(step.operand, operand, (size_t)step.operands * sizeof *operand);
    return noted(p, made(p, start, lb_program_add(p->program, step), false), callable, operand);
}

static int write_row(lb_program *program, const lb_callable *function, const char *text,
                     const int *argument) {
    lb_parser p = {program, "", "", function, .error = &(lb_error){""}};
    for (int i = 0; i < LB_MOST_ARGUMENTS; i++)
        p.failed |= argument[i] < 0;
    return p.failed ? -1
           : text   ? written_out(&p, p.text, function, text, argument).step
                    : call(&p, p.text, function, argument).step;
}

static lb_phrase derivative(lb_parser *p, const char *start) {
    int f = lb_step_of(p, lb_read_expression(p), false);
    if (!lb_takes(p, ","))
        return lb_unexpected(p, "an operator, or \",\" and the input of the derivative");
    lb_phrase by = lb_read_expression(p);
    if (!lb_takes(p, ")"))
        return lb_unexpected(p, "the \")\" of d(f, x)");
    lb_step input = p->program->step[by.step];
    if (input.kind != LB_STEP_INPUT)
        return lb_fault(p, by.start, "a derivative is by one of the inputs, as in d(x^2, x)");
    if (p->scope->wholes & input.reads)
        return lb_fault(p, by.start, "the input %s is an integer, so there is no derivative by it",
                        p->scope->binding[input.input].name.text);
    lb_error why = {""};
    int step = (p->program->step[f].reads & LB_READS_ROWS ? lb_derive_rows : lb_derive)(
        p->program, f, input.input, write_row, &why);
    return *why.message ? lb_fault(p, start, "%s", why.message) : made(p, start, step, false);
}

static lb_phrase arguments(lb_parser *p, const char *start, const lb_callable *callable) {
    int operand[LB_MOST_ARGUMENTS] = {0}, count = 0, most = lb_argument_count(callable);
    const char *usual = p->constant && *p->constant ? p->constant : callable->usual;
    lb_phrase given[LB_MOST_ARGUMENTS + 1];
    do {
        given[count < LB_MOST_ARGUMENTS ? count : LB_MOST_ARGUMENTS] = lb_read_expression(p);
        count++;
    } while (lb_takes(p, ","));
    if (!lb_takes(p, ")"))
        return lb_unexpected(p, "an operator, \",\" or \")\"");
    for (int i = 0; i < count && i < most; i++)
        operand[i] = lb_step_of(p, given[i], i == 0 && callable->kind == LB_STEP_WHERE);
    if (count < callable->operands || count > most)
        return lb_fault(p, start, "%s takes %d argument%s%s%s, not %d", callable->name,
                        callable->operands, lb_plural(callable->operands),
                        callable->parameter ? " and perhaps " : "",
                        callable->parameter ? callable->parameter : "", count);
    if (count < most)
        operand[count] = written_out(p, start, callable, usual, operand).step;
    return call(p, start, callable, operand);
}

static const char *const constants[] = {"pi", "e", "inf", "nan", NULL};

lb_binding *lb_binding_of(lb_scope *scope, const char *name) {
    for (lb_binding *it = scope->binding; it < scope->binding + scope->count; it++)
        if (strcmp(it->name.text, name) == 0)
            return it;
    return NULL;
}

/* The functions over rows have names that people also give to values, such as mean and var. */
static const lb_callable *callable_here(const char *name, bool is_called) {
    const lb_callable *it = callable_named(name);
    return it && it->over_rows && !is_called ? NULL : it;
}

/* Null if a name is free. */
static const char *fixed_meaning(const char *name) {
    static const char *const words[] = {"and", "or", "not", NULL};
    return *name == '_'                          ? "a name with a leading underscore"
           : callable_here(name, false)          ? "a function"
           : lb_name_index(name, constants) >= 0 ? "a constant"
           : lb_name_index(name, words) >= 0     ? "a word of conditions"
           : strcmp(name, "exact") == 0 ? "the formula's own value, in bounds and conditions"
                                        : NULL;
}

lb_binding *lb_declare(lb_parser *p, lb_binding it) {
    static const struct {
        const char *one, *many;
        int most;
    } roles[LB_ROLES] = {{"an input", "inputs", LB_MAX_INPUTS},
                         {"a parameter", "parameters", LB_MAX_PARAMETERS},
                         {"a definition", "definitions", LB_MAX_DEFINITIONS}};
    lb_scope *scope = p->scope;
    const char *name = it.name.text;
    bool hides_e = it.role == LB_AN_INPUT && strcmp(name, "e") == 0; /* as in (a, b, c, d, e) */
    const char *meaning = hides_e ? NULL : fixed_meaning(name);
    const lb_binding *other = lb_binding_of(scope, name);
    if (other && other->role == it.role)
        lb_fault(p, it.made, "%s is %s twice", name,
                 it.role == LB_AN_INPUT ? "an input" : "defined");
    else if (other || meaning)
        lb_fault(p, it.made, "%s is %s, so %s cannot have that name", name,
                 other ? roles[other->role].one : meaning, roles[it.role].one);
    else if (scope->count_of[it.role] == roles[it.role].most)
        lb_fault(p, it.made, "the formula is past the limit of %d %s", roles[it.role].most,
                 roles[it.role].many);
    if (p->failed)
        return NULL;
    scope->count_of[it.role]++;
    scope->binding[scope->count] = it;
    return &scope->binding[scope->count++];
}

/* Until a parameter has its value, pi stands in for it. */
static lb_phrase used(lb_parser *p, const char *start, lb_binding *it) {
    if (!it || *lb_peek(p) == '(')
        return lb_fault(p, start, "%s is no function; a product needs its *",
                        it ? it->name.text : "");
    it->first_use = it->first_use ? it->first_use : start;
    if (it->role == LB_A_PARAMETER)
        return written_out(p, start, lb_callables, it->value ? it->value : "pi", p->variable);
    return made(p, start,
                it->role == LB_AN_INPUT
                    ? lb_program_add(p->program, (lb_step){LB_STEP_INPUT, .input = it->index})
                    : it->index,
                it->is_condition);
}

static lb_phrase unknown_function(lb_parser *p, const char *start, const char *name) {
    const char *names[LB_MOST_CALLABLES] = {NULL};
    size_t count = 0;
    lb_error why;
    for (const lb_callable *it = lb_callables; it->name; it++)
        if (*it->name != '_')
            names[count++] = it->name;
    lb_name_find("function", name, names, &(int){0}, &why);
    return lb_fault(p, start, "%s", why.message);
}

static lb_phrase unknown_name(lb_parser *p, const char *start, const char *name) {
    const lb_scope *scope = p->scope;
    const char *names[LB_COUNT(scope->binding) + LB_COUNT(constants)];
    lb_error why;
    for (int i = 0; i < scope->count; i++)
        names[i] = scope->binding[i].name.text;
    memcpy(names + scope->count, constants, sizeof constants);
    lb_name_find("name", name, names, &(int){0}, &why);
    return lb_fault(p, start, "%s%s", why.message,
                    scope->is_of_terms ? "" : "; if it is a parameter, params must give its value");
}

/* A name with no meaning yet. A bracket after it tells a misspelt function from a parameter. */
static lb_phrase stranger(lb_parser *p, const char *start, const lb_word *name) {
    if (*lb_peek(p) == '(' || p->defined)
        return unknown_function(p, start, name->text);
    if (*p->at == '.')
        return lb_unexpected(p, "an operator");
    if (p->scope->strangers == LB_STRANGERS_FAIL)
        return unknown_name(p, start, name->text);
    return used(p, start,
                p->scope->strangers == LB_STRANGERS_VARY
                    ? p->scope->binding
                    : lb_declare(p, (lb_binding){*name, LB_A_PARAMETER, .made = start}));
}

/* Which of a function's operands the name is; -1 if none. */
static int operand_named(const lb_callable *defined, const char *name) {
    return defined->parameter && strcmp(name, defined->parameter) == 0 ? defined->operands
           : strcmp(name, "grad") == 0                                 ? LB_GRADIENT
                                       : lb_name_index(name, (const char *[]){"x", "y", "z", NULL});
}

static lb_phrase named(lb_parser *p) {
    const char *start = p->at;
    lb_word word = {""};
    lb_takes_word(p, &word);
    const char *name = word.text;
    int operand = p->defined ? operand_named(p->defined, name) : -1;
    lb_binding *bound = p->defined ? NULL : lb_binding_of(p->scope, name);
    if (operand >= 0)
        return made(p, start, p->variable[operand], false);
    if (p->defined && strcmp(name, "_right") == 0)
        return made(p, start, lb_program_add(p->program, (lb_step){.kind = LB_STEP_RIGHT}), true);
    if (strcmp(name, "d") == 0 && lb_takes(p, "("))
        return derivative(p, start);
    const lb_callable *callable =
        *name != '_' || p->defined ? callable_here(name, *lb_peek(p) == '(') : NULL;
    if (bound && !callable)
        return used(p, start, bound);
    if (strcmp(name, "pi") == 0)
        return made(p, start, lb_program_add(p->program, (lb_step){.kind = LB_STEP_PI}), false);
    if (strcmp(name, "e") == 0 && (p->defined || p->scope->strangers != LB_STRANGERS_VARY))
        return written_out(p, start, lb_callables, "exp(1)", p->variable);
    if (strcmp(name, "inf") == 0 || strcmp(name, "nan") == 0)
        return made(p, start, lb_program_special(p->program, *name == 'i' ? INFINITY : NAN), false);
    if (!callable)
        return stranger(p, start, &word);
    return lb_takes(p, "(") ? arguments(p, start, callable)
                            : lb_fault(p, start, "%s is a function; write %s(...)", name, name);
}

static lb_phrase primary(lb_parser *p) {
    const char *start = lb_peek(p);
    if (isdigit((unsigned char)*start) || *start == '.')
        return number(p);
    if (is_name_byte(*start))
        return named(p);
    if (!lb_takes(p, "("))
        return lb_unexpected(p, "a number, a name or \"(\"");
    lb_phrase inside = lb_read_expression(p);
    inside.start = start;
    return lb_takes(p, ")") ? inside : lb_unexpected(p, "an operator or \")\"");
}

/* Everything that nests comes through here, or through `negation`. */
static lb_phrase deeper(lb_parser *p, lb_phrase (*read)(lb_parser *p)) {
    if (p->failed || p->depth > LB_MAX_NESTING)
        return lb_fault(p, lb_peek(p), "the formula is past the limit of %d levels of nesting",
                        LB_MAX_NESTING);
    p->depth++;
    lb_phrase it = read(p);
    p->depth--;
    return it;
}

/* -x^2 is -(x^2), and 2^3^4 is 2^(3^4). */
static lb_phrase power_or_sign(lb_parser *p) {
    if (lb_takes(p, "-"))
        return negated(p, signed_power(p));
    if (lb_takes(p, "+"))
        return signed_power(p);
    bool natural = lb_peek(p)[0] == 'e' && !is_name_byte(p->at[1]);
    lb_phrase base = primary(p);
    if (!lb_takes(p, "^") && !lb_takes(p, "**"))
        return base;
    int operand[LB_MOST_ARGUMENTS] = {lb_step_of(p, base, false)};
    operand[!natural] = lb_step_of(p, signed_power(p), false);
    return call(p, base.start, callable_named(natural ? "exp" : "pow"), operand);
}

static lb_phrase signed_power(lb_parser *p) {
    return deeper(p, power_or_sign);
}

static lb_phrase product(lb_parser *p) {
    lb_phrase it = signed_power(p);
    for (;;) {
        bool times = lb_takes(p, "*");
        if (times || lb_takes(p, "/")) {
            it = combined(p, times ? LB_STEP_MUL : LB_STEP_DIV, it, signed_power(p));
        } else if (lb_takes(p, "@")) {
            int operand[LB_MOST_ARGUMENTS] = {lb_step_of(p, it, false)};
            operand[1] = lb_step_of(p, signed_power(p), false);
            it = call(p, it.start, callable_named("matmul"), operand);
        } else {
            return it;
        }
    }
}

static lb_phrase sum(lb_parser *p) {
    lb_phrase it = product(p);
    for (bool plus; (plus = lb_takes(p, "+")) || lb_takes(p, "-");)
        it = combined(p, LB_STEP_ADD, it, plus ? product(p) : negated(p, product(p)));
    return it;
}

/* Conditions are joined by choosing between them, so the second is looked at only if it matters. */
static int both(lb_parser *p, int a, int b) {
    return lb_program_where(p->program, a, b, lb_program_whole(p->program, 0));
}

static int any(lb_parser *p, int a, int b) {
    return lb_program_where(p->program, a, lb_program_whole(p->program, 1), b);
}

static int opposite(lb_parser *p, int a) {
    return lb_program_binary(p->program, LB_STEP_EQUAL, a, lb_program_whole(p->program, 0));
}

static int compared(lb_parser *p, const char *sign, int a, int b) {
    int equal = sign[1] ? lb_program_binary(p->program, LB_STEP_EQUAL, a, b) : 0;
    if (*sign == '=' || *sign == '!')
        return *sign == '=' ? equal : opposite(p, equal);
    int less =
        lb_program_binary(p->program, LB_STEP_LESS, *sign == '<' ? a : b, *sign == '<' ? b : a);
    return sign[1] ? any(p, less, equal) : less;
}

static const char *takes_comparison(lb_parser *p) {
    static const char *const signs[] = {"<=", ">=", "==", "!=", "<", ">", NULL};
    const char *const *sign = signs;
    while (*sign && !lb_takes(p, *sign))
        sign++;
    return *sign;
}

/* 0 < x < 1 is 0 < x and x < 1. */
static lb_phrase comparison(lb_parser *p) {
    lb_phrase left = sum(p), all = left;
    bool first = true;
    for (const char *sign; (sign = takes_comparison(p)); first = false) {
        int a = lb_step_of(p, left, false), b = lb_step_of(p, left = sum(p), false);
        int holds = compared(p, sign, a, b);
        all = made(p, all.start, first ? holds : both(p, all.step, holds), true);
    }
    return all;
}

static lb_phrase negation(lb_parser *p) {
    const char *start = lb_peek(p);
    if (!lb_takes(p, "not"))
        return comparison(p);
    return made(p, start, opposite(p, lb_step_of(p, deeper(p, negation), true)), true);
}

static lb_phrase joined(lb_parser *p, const char *word, lb_phrase (*read)(lb_parser *p),
                        int (*join)(lb_parser *p, int a, int b)) {
    lb_phrase it = read(p);
    while (lb_takes(p, word)) {
        int a = lb_step_of(p, it, true);
        it = made(p, it.start, join(p, a, lb_step_of(p, read(p), true)), true);
    }
    return it;
}

static lb_phrase conjunction(lb_parser *p) {
    return joined(p, "and", negation, both);
}

lb_phrase lb_read_expression(lb_parser *p) {
    return joined(p, "or", conjunction, any);
}

/* NOLINTEND(misc-no-recursion) */

/* The fields of a case. Suites, flags, exports, case tables, replay commands and a run's identity
 * all read and write them through these entries, as text. */
#ifndef LB_ENGINE_OPS_FIELDS_H
#define LB_ENGINE_OPS_FIELDS_H

#include "engine/ops/contract.h"
#include "engine/ops/methods.h"
#include "engine/ops/spec.h"

enum { LB_MAX_NAME = 1000 };

extern const char *const lb_truth_names[]; /* the choices of a field that is true by default */

/* A precision that a kernel claims: a float's lb_type, or this, or minus a number of bits. */
enum { LB_TF32 = LB_TYPE_COUNT };

/* What one kernel is held to, as it was given. Each has an entry in fields.c. */
typedef struct {
    bool has_max_ulp, has_tolerance, has_status, has_known, has_known_count, has_known_max_ulp,
        has_known_special, has_compare, has_max_abs, has_max_rel, has_standard, has_spec;
    bool flags, invariant, has_repeats, has_accumulate, has_compute, has_depth;
    bool is_band; /* not a field: the terms are settled, and the band is their budget */
    int accumulate, compute;
    int repeats; /* 1 for true, as it is if it is not given */
    int64_t depth;
    lb_contract contract;
    lb_status status;
    lb_method compare;
    double max_ulp, known_max_ulp;
    lb_tolerance tolerance;
    const char *known, *max_abs, *max_rel, *standard, *spec;
    const char *remark; /* not a field: what a standard adds to the row's note; may be null */
    int64_t known_count, known_special;
} lb_terms;

typedef enum {
    LB_INPUT_TYPES,
    LB_OUTPUT_TYPES,
    LB_CHOICE,
    LB_PROSE,
    LB_SWITCH,
    LB_WHOLE,
    LB_AMOUNT,
    LB_EXACT,       /* a number that is kept as its text */
    LB_PARAMETERS,  /* a formula's, as in "lr=1e-3 eps=1e-8" */
    LB_AXIS_LIST,   /* "-1", or "0,2" */
    LB_BLOCKING,    /* "32", "128x128", "row" or "tensor" */
    LB_LAYOUT_LIST, /* "a=nz,out=nz:16", which takes the op to parse */
    LB_PRECISION,
    LB_SIZE_LISTS, /* "k=64,4096 n=16" */
    LB_NAME_LIST,
    LB_CLAUSES,
    LB_BOUND, /* a number or a formula */
    LB_REGION_LIST
} lb_field_kind;

enum {
    LB_NEEDED = 1,      /* an op that has it cannot do without it */
    LB_FLAG = 2,        /* explain and check take it, with dashes for its underscores */
    LB_EXPORTED = 4,    /* a term with a column in an export's manifest */
    LB_PLACEHOLDER = 8, /* in the words of a command */
    LB_BUDGET = 16,
    LB_OF_KNOWN = 32, /* it describes one kernel's expected failure */
    LB_OF_ALL = 64,   /* every op takes it */
    LB_OF_BAND = 128, /* a term that sets the band */
    LB_OF_CALLS = 256 /* it chooses default inputs, and is no part of what the op computes */
};

typedef struct {
    const char *name;
    lb_field_kind kind;
    unsigned uses;
    size_t offset;     /* in its owner: an lb_params or an lb_terms */
    size_t given;      /* 1 + the offset of the bool that says it is there; 0 if there is none */
    const char *group; /* of adjacent entries: a table in a suite, and a list in a flag */
    const char *const *choices;
    double least, most; /* of a number */
} lb_field;

/* Each ends with a nameless entry. `type` is the first. */
extern const lb_field lb_param_fields[], lb_term_fields[];

/* The name that suites and flags use: its group's, or its own. */
static inline const char *lb_field_key(const lb_field *field) {
    return field->group ? field->group : field->name;
}

/* The same for a flag, which gives one parameter at a time. */
static inline const char *lb_field_flag(const lb_field *field) {
    return field->kind == LB_PARAMETERS ? "param" : lb_field_key(field);
}

/* Whether its member is a pointer to the text that was parsed, which must then last. */
static inline bool lb_keeps_text(const lb_field *field) {
    return field->kind == LB_PROSE || field->kind == LB_BOUND || field->kind == LB_REGION_LIST ||
           field->kind == LB_PARAMETERS || field->uses & LB_OF_CALLS;
}

bool lb_field_parse(const lb_field *field, const char *text, void *owner, lb_error *error);
bool lb_term_parse(const char *name, const char *text, lb_terms *terms, lb_error *error);

typedef struct {
    char text[2 * LB_MAX_NAME];
} lb_field_text;

/* "" if it is absent, false, or a 0 that stands for a default. */
lb_field_text lb_field_print(const lb_field *field, const void *owner);

/* A report lists a formula's parameters beside its fields, so they cannot share a name. */
bool lb_is_field_of_formula(const char *name, size_t length, bool has_band);
/* Adds those in the order of their names, each after the flag. */
void lb_print_parameters(const lb_params *params, const char *flag, lb_field_text *out);

/* As in "a=nz,out=nz:16". Without an op, the operands are in0, out and so on. */
lb_field_text lb_format_layouts(const lb_op *op, const lb_params *params);

/* As short as a user typed it, and never so short that it reads back as another number. */
lb_value_text lb_format_amount(double x);
/* "tf32", "f16" or "14". */
lb_value_text lb_format_precision(int precision);
/* For a formula, which takes a decimal exactly. A short binary fraction such as 2^-25, which that
 * text would miss, is written in hex. */
lb_value_text lb_format_exactly(double x);

/* Where fields come from. */
typedef struct lb_field_source {
    const char *(*text_of)(const struct lb_field_source *, const lb_field *); /* or null */
    const void *context;
    const char *prefix; /* of their names in messages */
} lb_field_source;

/* The types may choose the op's other entry, which lb_op_with gives for the params' inputs. */
bool lb_read_params(const lb_field_source *source, const lb_op *op, lb_params *params,
                    lb_error *error);
/* Sets the terms that the source has, and leaves the others. */
bool lb_read_terms(const lb_field_source *source, lb_terms *terms, lb_error *error);

/* Whether the budget of a whole case is for this output. One that is for floats says nothing of an
 * integer beside them, such as an exponent. */
bool lb_shares_budget(const lb_params *params, int output);

/* The first term with one of these uses that is there; null if there is none. */
const lb_field *lb_find_term(const lb_terms *terms, unsigned uses);
void lb_drop_terms(lb_terms *terms, unsigned uses);

/* The op's own fields: "to=f16 mode=rint sat=true", or the same as flags: " --to f16 --mode rint
 * --sat". */
lb_field_text lb_format_params(const lb_op *op, const lb_params *params);
lb_field_text lb_format_flags(const lb_op *op, const lb_params *params);
/* The reverse of the first, given the text of `type` too. A formula's parameters point into
 * `text`. */
bool lb_parse_params(const lb_op *op, const char *type, const char *text, lb_params *params,
                     lb_error *error);

/* The same, but words that are no field of the op are passed over. */
bool lb_glean_params(const lb_op *op, const char *type, const char *text, lb_params *params,
                     lb_error *error);

/* "2", or "rtol=0.001 atol=0 share=0", or both, or "band depth=64", and so on. A spec comes last.
 */
lb_field_text lb_format_budget(const lb_terms *terms);
/* The reverse. It cuts the text up, and the terms point into that. */
bool lb_parse_budget(lb_field_text *text, lb_terms *terms, lb_error *error);

#endif

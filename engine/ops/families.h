/* An op whose inputs are whole tensors has default inputs that are many calls: one for each family
 * of values and each set of sizes. The fields `families` and `sizes` choose among them. */
#ifndef LB_ENGINE_OPS_FAMILIES_H
#define LB_ENGINE_OPS_FAMILIES_H

#include "core/error.h"
#include "core/params.h"

enum { LB_MAX_TENSOR_LOG2 = 30, LB_MOST_SIZES = 64 };

/* The field `sizes`, whose text is like "k=64,4096 n=16 lead=2x3". */
typedef struct {
    struct lb_lengths {
        int count;
        int32_t length[LB_MOST_SIZES]; /* rising */
    } letter[26];
    bool has_letters, has_lead;
    lb_shape lead;
} lb_sizes;

/* These two take a field's text, whose length is limited, or null. */
bool lb_parse_sizes(const char *text, const char *signature, lb_sizes *sizes, lb_error *error);
/* Names with commas or spaces between them, as a bit for each. A null text has them all. */
bool lb_parse_families(const char *text, const char *const *names, unsigned *set, lb_error *error);

/* The shapes that some calls share. */
typedef struct {
    char words[400]; /* its sizes, as that field would give them */
    lb_shape input[LB_MAX_INPUTS];
    unsigned families; /* a bit for each that has a call of these shapes */
    unsigned part;     /* for a family whose values fill several such calls */
} lb_sizing;

typedef bool lb_sizing_taker(void *context, const lb_sizing *sizing, lb_error *error);

typedef struct {
    const char *const *names; /* up to 32, and a null */
    /* Gives each sizing in turn, the smallest first. */
    bool (*list)(const lb_params *params, const lb_sizes *sizes, lb_sizing_taker *take,
                 void *context, lb_error *error);
    /* Elements of one input of a call. They depend on nothing but the arguments. */
    bool (*draw)(const lb_params *params, const lb_sizing *sizing, int family, uint64_t key,
                 int input, uint64_t first, size_t count, void *out, lb_error *error);
    unsigned nightly; /* a bit for each that is a default only at that level */
} lb_families;

/* What is counted through a case's calls: the results of each output, and then these. */
typedef enum {
    LB_POSITIONS = LB_MAX_OUTPUTS,
    LB_CHUNKS,
    LB_CALLS,
    LB_STORED, /* and one for each further output: its elements with their padding */
    LB_MEASURES = LB_STORED + LB_MAX_OUTPUTS
} lb_measure_of_calls;

/* Where one call stands among them. */
typedef struct {
    uint64_t start[LB_MEASURES];
    size_t group;    /* of those that share its shapes, */
    bool stands_out; /* as one of them does, whose family changes from group to group */
    int family;
    const char *name, *sizes; /* the family's; as in a sizing */
} lb_turn;

#endif

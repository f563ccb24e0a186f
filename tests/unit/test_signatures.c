/* The shapes that a signature gives, against those of NumPy's generalized ufuncs. */
#include "io/literal.h"
#include "tests/unit/support.h"

TEST(shapes_follow_the_signature) {
    static const struct {
        const char *signature, *in[2], *out; /* null if they do not fit */
    } calls[] = {{"(),()->()", {"4x1", "3"}, "4x3"},
                 {"(),()->()", {"4", "3"}, NULL},
                 {"(n)->()", {"5x7"}, "5"},
                 {"(n)->()", {"scalar"}, NULL},
                 {"(n),()->(n)", {"2x1x7", "3"}, "2x3x7"},
                 {"(m,k),(k,n)->(m,n)", {"6x1x2x3", "5x3x4"}, "6x5x2x4"},
                 {"(m,k),(k,n)->(m,n)", {"2x3", "1x4"}, NULL},
                 {"(m,k),(k,n)->(m,n)", {"2x0", "0x4"}, "2x4"}};
    for (size_t i = 0; i < LB_COUNT(calls); i++) {
        lb_shape shape[LB_OPERANDS];
        for (size_t k = 0; k < LB_COUNT(calls[i].in) && calls[i].in[k]; k++)
            SUCCEEDS(lb_parse_shape(calls[i].in[k], &shape[k], &error));
        assert_int_equal(lb_signature_shapes(calls[i].signature, shape), calls[i].out != NULL);
        if (calls[i].out)
            assert_string_equal(lb_format_shape(&shape[LB_OUT]).text, calls[i].out);
    }
    assert_string_equal(lb_elementwise_signature(2, 3).text, "(),()->(),(),()");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(shapes_follow_the_signature)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Seeded properties of the parsers: what is written is read back, and damage never crashes them. */
#include "core/random.h"
#include "io/arrays/npy.h"
#include "io/csv.h"
#include "io/literal.h"
#include "ref/exact/parse.h"
#include "tests/unit/support.h"

enum { ROUNDS = 3000 };

static lb_shape random_shape(uint64_t *seed) {
    lb_shape shape = {.rank = lb_draw_between(seed, 0, LB_MAX_RANK)};
    for (int axis = 0; axis < shape.rank; axis++)
        shape.extent[axis] = lb_draw_between(seed, axis == 9 ? 0 : 1, axis < 2 ? 999 : 2);
    return shape;
}

TEST(npy_headers_are_read_back_and_damage_is_survived) {
    uint64_t seed = 1;
    int refused = 0;
    for (int round = 0; round < ROUNDS; round++) {
        char bytes[2048];
        lb_shape shape = random_shape(&seed), again;
        lb_type type = (lb_type)lb_draw_between(&seed, 0, LB_TYPE_COUNT - 1);
        FILE *file = fmemopen(bytes, sizeof bytes, "w+");
        lb_npy_write_header(file, type, &shape);
        long length = ftell(file);
        rewind(file);
        lb_npy npy;
        SUCCEEDS(lb_npy_read_header(file, type, &npy, &error));
        assert_true(lb_same_shape(&npy.shape, &shape) && (long)npy.data_start == length &&
                    length % 64 == 0);
        fclose(file);
        size_t place = lb_draw_below(&seed, (uint64_t)length);
        bytes[place] = (char)lb_draw(&seed);
        file = fmemopen(bytes, (size_t)length, "r");
        lb_error why;
        refused += !lb_npy_read_header(file, type, &npy, &why);
        fclose(file);
        SUCCEEDS(lb_parse_shape(lb_format_shape(&shape).text, &again, &error));
        assert_true(lb_same_shape(&again, &shape));
    }
    assert_true(refused > ROUNDS / 2);
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static void write_literal(uint64_t *seed, int depth, char *text, char *plain, size_t size) {
    static const char *const atoms[][2] = {{"-0", "-0"},       {"'a, b]'", "a, b]"},
                                           {"\"x\"", "x"},     {"float('inf')", "inf"},
                                           {"1e-08", "1e-08"}, {"-float( 'inf' )", "-inf"}};
    if (depth == 0 || lb_draw(seed) % 3 == 0) {
        size_t i = lb_draw_below(seed, LB_COUNT(atoms));
        lb_append(text, size, " %s", atoms[i][0]);
        lb_append(plain, size, "<%s>", atoms[i][1]);
        return;
    }
    bool tuple = lb_draw(seed) % 2;
    lb_append(text, size, tuple ? "(" : "[");
    lb_append(plain, size, "(");
    for (int left = lb_draw_between(seed, 0, 3); left > 0; left--) {
        write_literal(seed, depth - 1, text, plain, size);
        lb_append(text, size, "%s", left > 1 || lb_draw(seed) % 2 ? "," : "");
    }
    lb_append(text, size, tuple ? ")" : "]");
    lb_append(plain, size, ")");
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static void flatten(const lb_literal *literal, char *plain, size_t size) {
    lb_append(plain, size, literal->text ? "<%s>" : "(%s", literal->text ? literal->text : "");
    for (size_t i = 0; i < literal->count; i++)
        flatten(&literal->items[i], plain, size);
    lb_append(plain, size, "%s", literal->text ? "" : ")");
}

TEST(literals_are_read_back_and_cut_ones_are_refused) {
    uint64_t seed = 2;
    for (int round = 0; round < ROUNDS; round++) {
        char text[4096] = "", want[sizeof text] = "", got[sizeof text] = "";
        lb_arena arena = {0};
        lb_literal literal;
        lb_error why;
        write_literal(&seed, 4, text, want, sizeof text);
        SUCCEEDS(lb_literal_parse(&arena, text, &literal, &error));
        flatten(&literal, got, sizeof got);
        assert_string_equal(got, want);
        if (!literal.text) {
            text[1 + lb_draw_below(&seed, strlen(text) - 1)] = '\0';
            assert_false(lb_literal_parse(&arena, text, &literal, &why));
        }
        lb_arena_free(&arena);
    }
}

TEST(printed_values_are_read_back) {
    uint64_t seed = 3;
    for (int round = 0; round < 10 * ROUNDS; round++) {
        lb_type type = lb_types[lb_draw_between(&seed, 0, LB_TYPE_COUNT - 1)].part;
        lb_value value = lb_real(lb_draw(&seed) & lb_types[type].all_ones);
        bool as_bits = round % 2 || lb_is_nan(&lb_types[type], value.part[0]);
        uint64_t bits;
        SUCCEEDS(lb_parse_value(&lb_types[type],
                                (as_bits ? lb_format_bits : lb_format_decimal)(type, value).text,
                                &bits, &error));
        assert_int_equal(bits, value.part[0]);
    }
}

TEST(numbers_from_spreadsheets_are_read_or_refused) {
    static const struct {
        const char *text;
        char delimiter;
        bool is_count;
        const char *tidy; /* null if it is refused */
    } cases[] = {{"936,837859", ';', false, "936.837859"},
                 {"936,837", ';', false, "936.837"},
                 {"936.837", ';', false, "936.837"},
                 {"936,837", ',', false, NULL},
                 {"0,837", ',', false, "0.837"},
                 {"1,024.50", ',', false, "1024.50"},
                 {"-1.024,50", ';', false, "-1024.50"},
                 {"1\u00a0024,50", ';', false, "1024.50"},
                 {"4,581,700", ',', true, "4581700"},
                 {"16.384", ';', true, "16384"},
                 {"12.000", ',', true, "12.000"},
                 {"12,000", ';', true, NULL},
                 {"12,00", ';', true, "12.00"},
                 {"1,09951E+12", ';', true, "1.09951E+12"},
                 {"-inf", ',', false, "-inf"},
                 {"1,23,456", ',', true, NULL},
                 {"nan", ',', false, NULL},
                 {"0x10", ',', true, NULL}};
    for (size_t i = 0; i < LB_COUNT(cases); i++) {
        char text[32] = "";
        lb_append(text, sizeof text, "%s", cases[i].text);
        bool read = lb_csv_tidy_number(text, cases[i].delimiter, cases[i].is_count);
        assert_string_equal(text, cases[i].tidy ? cases[i].tidy : cases[i].text);
        assert_int_equal(read, cases[i].tidy != NULL);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(npy_headers_are_read_back_and_damage_is_survived),
        cmocka_unit_test(literals_are_read_back_and_cut_ones_are_refused),
        cmocka_unit_test(numbers_from_spreadsheets_are_read_or_refused),
        cmocka_unit_test(printed_values_are_read_back)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* An op with three inputs of different types, which no shipped op has, from its fields to its
 * verdict and its export. plugins/mixed.c has the kernels. */
#include <math.h>

#include "engine/exchange/export.h"
#include "engine/kernels/command.h"
#include "engine/kernels/plugin.h"
#include "engine/kernels/symbol.h"
#include "engine/plan/complete.h"
#include "engine/run/chunk.h"
#include "ref/exact/reference.h"
#include "tests/unit/support.h"

#define MIXED BUILD "/libmixed.so"

static bool enclose(lb_oracle *oracle) {
    lb_enclosure *z = &oracle->z[0];
    lb_enclose_truncated(
        z, mpfr_fma(z->low, oracle->x[0][0], oracle->x[1][0], oracle->x[2][0], MPFR_RNDZ));
    return true;
}

static const lb_reference fma_reference = {.inputs = 3, .enclose = enclose, .rational = true};

static const lb_op fma_op = {.name = "fma",
                             .inputs = 3,
                             .outputs = 1,
                             .operand = {{.name = "factor", .types = LB_FLOATS},
                                         {.name = "weight", .types = LB_FLOATS},
                                         {.name = "addend", .types = LB_FLOATS},
                                         [LB_OUT] = {.types = LB_TYPE_BIT(LB_F64)}},
                             .reference = {&fma_reference}};

/* Only the last factor times the last weight is too long for an f32. */
enum { FACTORS = 4, WEIGHTS = 3, ADDENDS = 5, COUNT = FACTORS * WEIGHTS * ADDENDS };
static const size_t counts[] = {FACTORS, WEIGHTS, ADDENDS};
static const double values[][ADDENDS] = {
    {-3, 0.5, 40, 0x1.000002p0}, {2, -0.25, 0x1.004p0}, {0.1, -1, 0x1p-40, 7, 1e6}};

/* Of the elements in the order that gen.cross and the broadcast both give. */
static double input_at(int k, size_t i) {
    return values[k][k == 0 ? i / ADDENDS / WEIGHTS : k == 1 ? i / ADDENDS % WEIGHTS : i % ADDENDS];
}

static double result_at(size_t i) {
    return fma(input_at(0, i), input_at(1, i), input_at(2, i));
}

typedef struct {
    lb_plan plan;
    lb_case c;
    lb_row rows[4];
    lb_pulse pulse;
    lb_runner *runner;
} trial;

static trial t;

static int clean_up(void **state) {
    (void)state;
    lb_error ignored;
    lb_runner_free(t.runner);
    lb_kernels_close();
    lb_arena_free(&t.plan.arena);
    bool removed = !*t.pulse.scratch.text || lb_remove_tree(t.pulse.scratch.text, &ignored);
    t = (trial){0};
    return !removed;
}

/* Every combination of the values: as a stream, or as one call of shapes 4x1x1, 3x1 and 5. */
static bool make_case(bool broadcast, const lb_kernel *kernels, size_t count, lb_error *why) {
    const lb_shape shapes[] = {{3, {FACTORS, 1, 1}}, {2, {WEIGHTS, 1}}, {1, {ADDENDS}}};
    t.c = (lb_case){
        .suite = "mine", .name = "fma", .op = &fma_op, .has_tensor = broadcast, .rows = t.rows};
    for (; t.c.row_count < count; t.c.row_count++)
        t.rows[t.c.row_count] = (lb_row){.kernel = kernels[t.c.row_count]};
    SUCCEEDS(lb_parse_params(&fma_op, "f32,f16,f64", "to=f64", &t.c.params, &error));
    lb_gen_source *sources = lb_gen_sources(&t.plan.arena, &fma_op, &t.c.params, 1);
    const lb_gen *gens[LB_MAX_INPUTS];
    for (int k = 0; k < fma_op.inputs; k++) {
        lb_value bits[ADDENDS];
        for (size_t i = 0; i < counts[k]; i++)
            bits[i] = lb_real(lb_nearest_float(&lb_types[t.c.params.in[k]], values[k][i]));
        SUCCEEDS((gens[k] = lb_gen_values(&sources[k], bits, counts[k], &error)));
    }
    SUCCEEDS(broadcast || lb_gen_cross(sources, gens, &error));
    for (int k = 0; k < fma_op.inputs; k++) {
        t.c.input[k] = (lb_input){.gen = gens[k]};
        SUCCEEDS(!broadcast || lb_keep_shape(&t.plan, shapes[k], &t.c.input[k].shape, &error));
    }
    return lb_case_complete(&t.plan, &t.c, why);
}

static void run_case(bool broadcast, const lb_kernel *kernels, size_t count) {
    SUCCEEDS(make_case(broadcast, kernels, count, &error));
    assert_int_equal(t.c.count, COUNT);
    assert_int_equal(lb_chunk_inputs(&t.c, 0), COUNT);
    t.runner = lb_runner_new(&t.c, &(lb_oracle_options){.seed = 1}, &t.pulse);
    lb_run_chunk(t.runner, 0, ((lb_row_set)1 << count) - 1);
}

static void assert_judged(size_t row, uint64_t misrounded) {
    const lb_tally *tally = t.runner->tally[row];
    assert_string_equal(tally->stopped.text, "");
    assert_string_equal(tally->broken.text, "");
    assert_int_equal(tally->count.inputs, COUNT);
    assert_int_equal(tally->count.misrounded, misrounded);
}

static void assert_skipped(size_t row, const char *why) {
    assert_int_equal(t.runner->tally[row]->stop, LB_SKIPPED);
    assert_string_equal(t.runner->tally[row]->stopped.text, why);
}

/* Rows 0 and 1 are the fused kernel and the unfused one. The product loses 2^-33, which shows most
 * where the addend is -1, and which is one unit even of 1e6. */
static void assert_fault_found(void) {
    assert_judged(0, 0);
    assert_judged(1, ADDENDS);
    const lb_sample *worst = &t.runner->tally[1]->worst.item[0];
    assert_int_equal(worst->position, COUNT - ADDENDS + 1);
    assert_string_equal(lb_format_case_inputs(&t.c, worst->in).text,
                        "0x3f800001 0x3c01 0xbff0000000000000");
    assert_int_equal(worst->want.part[0], lb_bits_of(0x1p-10 + 0x1p-23 + 0x1p-33));
    assert_int_equal(worst->got.part[0], lb_bits_of(0x1p-10 + 0x1p-23));
}

TEST(each_input_has_its_type_and_the_result_its_own) {
    lb_params params;
    lb_error why;
    SUCCEEDS(lb_parse_params(&fma_op, "f32,f16,f64", "to=f64", &params, &error));
    assert_memory_equal(params.in, ((lb_type[]){LB_F32, LB_F16, LB_F64}), 3 * sizeof(lb_type));
    assert_int_equal(params.to, LB_F64);
    assert_string_equal(lb_field_print(lb_param_fields, &params).text, "f32,f16,f64");
    SUCCEEDS(lb_parse_params(&fma_op, "bf16", "", &params, &error));
    assert_memory_equal(params.in, ((lb_type[]){LB_BF16, LB_BF16, LB_BF16}), 3 * sizeof(lb_type));
    SUCCEEDS(lb_parse_params(&fma_op, "f32,f32,i8", "", &params, &error));
    assert_false(lb_op_takes(&fma_op, &params, 2, &why));
    assert_false(lb_parse_params(&fma_op, "f32,f16,f64,f64", "", &params, &why));
    assert_false(lb_parse_params(op_named("div"), "f32,f32,f64", "", &params, &why));
}

TEST(scalar_functions_are_judged) {
    const lb_kernel kernels[] = {lb_symbol_kernel(MIXED, "fused", LB_SCALAR_ABI),
                                 lb_symbol_kernel(MIXED, "unfused", LB_SCALAR_ABI)};
    run_case(false, kernels, LB_COUNT(kernels));
    assert_fault_found();
}

TEST(array_functions_are_judged) {
    const lb_kernel kernels[] = {lb_symbol_kernel(MIXED, "fused_array", LB_ARRAY_ABI),
                                 lb_symbol_kernel(MIXED, "unfused_array", LB_ARRAY_ABI)};
    run_case(false, kernels, LB_COUNT(kernels));
    assert_fault_found();
}

TEST(vector_functions_cannot_take_lanes_of_different_widths) {
    lb_kernel kernel = lb_symbol_kernel(MIXED, "fused", LB_V128_ABI);
    lb_error why;
    assert_false(make_case(false, &kernel, 1, &why));
    assert_non_null(strstr(why.message, "the v128 ABI cannot serve"));
}

TEST(plugins_are_judged) {
    const lb_kernel kernels[] = {lb_plugin_kernel(MIXED, "fused"),
                                 lb_plugin_kernel(MIXED, "unfused")};
    run_case(false, kernels, LB_COUNT(kernels));
    assert_fault_found();
}

TEST(all_three_inputs_are_broadcast) {
    const lb_kernel kernels[] = {
        lb_plugin_kernel(MIXED, "fused"), lb_plugin_kernel(MIXED, "unfused"),
        lb_plugin_kernel(MIXED, "forgetful"), lb_symbol_kernel(MIXED, "fused_array", LB_ARRAY_ABI)};
    run_case(true, kernels, LB_COUNT(kernels));
    assert_string_equal(lb_format_shape(t.c.shape).text, "4x3x5");
    assert_fault_found();
    assert_judged(2, COUNT - COUNT / ADDENDS);
    assert_skipped(3, "the call broadcasts, and the kernel takes no shapes");
}

static const char program[] =
    "import struct, sys\n"
    "how, types, n, shape, x, y, z, out = sys.argv[1:]\n"
    "assert (types, shape) == ('f32,f16,f64', n), sys.argv\n"
    "def load(path, code): return struct.unpack(n + code, open(path, 'rb').read())\n"
    "def kept(p): return p if how == 'fused' else struct.unpack('f', struct.pack('f', p))[0]\n"
    "sums = [kept(a * b) + c for a, b, c in zip(load(x, 'f'), load(y, 'e'), load(z, 'd'))]\n"
    "open(out, 'wb').write(struct.pack(n + 'd', *sums))\n";

TEST(commands_are_judged) {
#define WORDS(how)                                                                                 \
    { PYTHON, "-c", program, how, "{type}", "{n}", "{shape2}", "{in0}", "{in1}", "{in2}", "{out}" }
    static const char *const words[][12] = {WORDS("fused"), WORDS("unfused")};
    lb_kernel kernels[LB_COUNT(words)];
    for (size_t k = 0; k < LB_COUNT(words); k++) {
        SUCCEEDS(lb_command_kernel(words[k], BUILD, LB_RAW, &kernels[k], &error));
        kernels[k].label = words[k][3];
    }
    run_case(false, kernels, LB_COUNT(kernels));
    assert_fault_found();
}

/* The file that this cell of the manifest names has these bytes and no others. */
static void assert_file(const lb_table *manifest, size_t row, const char *column, const void *bytes,
                        size_t size) {
    char found[COUNT * sizeof(double) + 1];
    lb_path path;
    SUCCEEDS(
        lb_path_join(&path, t.pulse.scratch.text, lb_table_cell(manifest, row, column), &error));
    FILE *file = fopen(path.text, "rb");
    assert_non_null(file);
    assert_int_equal(fread(found, 1, sizeof found, file), size);
    fclose(file);
    assert_memory_equal(found, bytes, size);
}

TEST(an_export_has_a_file_and_columns_for_each_input) {
    lb_kernel kernel = lb_plugin_kernel(MIXED, "fused");
    for (int broadcast = 0; broadcast < 2; broadcast++)
        SUCCEEDS(make_case(broadcast, &kernel, 1, &error) && lb_plan_add(&t.plan, &t.c, &error));
    t.pulse.scratch = (lb_path){BUILD "/export-XXXXXX"};
    const char *folder = mkdtemp(t.pulse.scratch.text);
    lb_export_counts exported;
    lb_table manifest;
    assert_non_null(folder);
    SUCCEEDS(lb_export(&t.plan, folder, &exported, &error) &&
             lb_table_read(&manifest, folder, "manifest.csv", "in2_crc32", &error));
    assert_int_equal(manifest.rows, 2);

    const char *const cells[][3] = {{"type", "f32,f16,f64", "f32,f16,f64"},
                                    {"out_type", "f64", "f64"},
                                    {"in0_shape", "60", "4x1x1"},
                                    {"in1_shape", "60", "3x1"},
                                    {"in2_shape", "60", "5"},
                                    {"out_shape", "60", "4x3x5"},
                                    {"format_version", "1", "1"}};
    double room[COUNT];
    for (size_t row = 0; row < manifest.rows; row++) {
        for (size_t i = 0; i < LB_COUNT(cells); i++)
            assert_string_equal(lb_table_cell(&manifest, row, cells[i][0]), cells[i][1 + row]);
        for (int k = 0; k < fma_op.inputs; k++) {
            const lb_type_info *type = &lb_types[t.c.params.in[k]];
            size_t count = row ? counts[k] : COUNT;
            for (size_t i = 0; i < count; i++)
                lb_store_bits(room, type->size, i,
                              lb_nearest_float(type, row ? values[k][i] : input_at(k, i)));
            assert_file(&manifest, row, lb_export_name(k), room, count * type->size);
        }
        for (size_t i = 0; i < COUNT; i++)
            room[i] = result_at(i);
        assert_file(&manifest, row, "golden", room, sizeof room);
    }
    lb_table_free(&manifest);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_input_has_its_type_and_the_result_its_own),
        cmocka_unit_test_teardown(scalar_functions_are_judged, clean_up),
        cmocka_unit_test_teardown(array_functions_are_judged, clean_up),
        cmocka_unit_test_teardown(vector_functions_cannot_take_lanes_of_different_widths, clean_up),
        cmocka_unit_test_teardown(plugins_are_judged, clean_up),
        cmocka_unit_test_teardown(all_three_inputs_are_broadcast, clean_up),
        cmocka_unit_test_teardown(commands_are_judged, clean_up),
        cmocka_unit_test_teardown(an_export_has_a_file_and_columns_for_each_input, clean_up)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

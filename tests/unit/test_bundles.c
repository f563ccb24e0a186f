/* Seeded damage to .npz and .safetensors files: each is refused, or read within its own bytes. */
#include <unistd.h>
#include <zip.h>

#include "core/random.h"
#include "io/arrays/array_file.h"
#include "io/arrays/bundle.h"
#include "tests/unit/support.h"

enum { ROUNDS = 4000, COUNT = 24, MOST_BYTES = 2048 };

static const uint32_t elements[COUNT] = {7, 0xffffffff, 1 << 20, [COUNT - 1] = 99};
static char path[] = "/tmp/lastbit-bundle-XXXXXX";

static void write_npz(int method) {
    char npy[MOST_BYTES];
    FILE *file = fmemopen(npy, sizeof npy, "w");
    assert_non_null(file);
    lb_npy_write_header(file, LB_U32, &(lb_shape){2, {4, COUNT / 4}});
    fwrite(elements, sizeof elements, 1, file);
    zip_uint64_t size = (zip_uint64_t)ftell(file);
    assert_int_equal(fclose(file), 0);
    zip_t *zip = zip_open(path, ZIP_CREATE | ZIP_TRUNCATE, NULL);
    assert_non_null(zip);
    for (zip_uint64_t i = 0; i < 2; i++) {
        assert_int_equal(
            zip_file_add(zip, i ? "y.npy" : "x.npy", zip_source_buffer(zip, npy, size, 0), 0), i);
        assert_int_equal(zip_set_file_compression(zip, i, method, 0), 0);
        assert_int_equal(zip_file_set_mtime(zip, i, 1000000000, 0), 0);
    }
    assert_int_equal(zip_close(zip), 0);
}

static void write_bytes(const void *bytes, size_t size) {
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

/* False if it is refused. Whatever opens must be readable to its end. */
static bool read_y(lb_file_format format, uint32_t out[MOST_BYTES], uint64_t *count) {
    char name[sizeof path + 2];
    snprintf(name, sizeof name, "%s:y", path);
    lb_array_file file = {.path = name, .type = LB_U32, .format = format};
    lb_error why = {""};
    bool opened = lb_array_open(&file, &why);
    lb_close_bundles();
    assert_true(opened ? file.count <= MOST_BYTES : strstr(why.message, name) != NULL);
    if (opened)
        SUCCEEDS(lb_array_read(&file, 0, *count = file.count, out, &error));
    return opened;
}

static void damage(uint64_t *seed, char *bytes, size_t *size) {
    static const char telling[] = "\0\1\xff\x7f-09[]{},:\"e.";
    for (int times = lb_draw_between(seed, 1, 3); times--;) {
        char *at = bytes + lb_draw_below(seed, *size);
        *at = (char)(lb_draw_below(seed, 2) ? telling[lb_draw_below(seed, sizeof telling - 1)]
                                            : *at ^ 1 << lb_draw_below(seed, 8));
    }
    if (lb_draw_below(seed, 8) == 0)
        *size = lb_draw_below(seed, *size);
}

/* With a CRC, damage can never change what is read. */
static void survive_damage(lb_file_format format, bool has_crc) {
    char whole[MOST_BYTES], bytes[MOST_BYTES];
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    const size_t whole_size = fread(whole, 1, sizeof whole, file);
    fclose(file);
    uint64_t seed = 1, count = 0;
    uint32_t got[MOST_BYTES];
    int refused = 0;
    for (int round = 0; round < ROUNDS; round++) {
        size_t size = whole_size;
        memcpy(bytes, whole, size);
        if (round)
            damage(&seed, bytes, &size);
        write_bytes(bytes, size);
        bool read = read_y(format, got, &count);
        refused += !read;
        if (!round || (read && has_crc)) {
            assert_true(read && count == COUNT);
            assert_memory_equal(got, elements, sizeof elements);
        }
    }
    assert_in_range(refused, ROUNDS / 4, ROUNDS - ROUNDS / 20);
}

TEST(a_stored_archive) {
    write_npz(ZIP_CM_STORE);
    survive_damage(LB_NPZ, true);
}

TEST(a_deflated_archive) {
    write_npz(ZIP_CM_DEFLATE);
    survive_damage(LB_NPZ, true);
}

TEST(a_safetensors_file) {
    static const char header[] =
        "{\"x\":{\"dtype\":\"F32\",\"shape\":[],\"data_offsets\":[96,100]},"
        "\"y\":{\"dtype\":\"U32\",\"shape\":[4,6],\"data_offsets\":[0,96]}}";
    const uint64_t length = strlen(header);
    char bytes[MOST_BYTES] = "";
    memcpy(bytes, &length, sizeof length);
    memcpy(stpcpy(bytes + sizeof length, header), elements, sizeof elements);
    write_bytes(bytes, sizeof length + length + sizeof elements + sizeof(float));
    survive_damage(LB_SAFETENSORS, false);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_stored_archive),
                                       cmocka_unit_test(a_deflated_archive),
                                       cmocka_unit_test(a_safetensors_file)};
    int file = mkstemp(path);
    if (file < 0 || close(file) != 0)
        return 1;
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    return unlink(path) != 0 || failed;
}

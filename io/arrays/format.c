#include "io/arrays/format.h"

#include <string.h>
#include <strings.h>

#include "core/names.h"
#include "io/arrays/npy.h"

#define ONE_ARRAY "; save the one array as .npy"
#define UNPACK "a compressed file; unpack it"
#define SETTLE "Give its format, raw or text, with --format or in a suite with { format = ... }"

enum { HEAD = 4096 };
enum { NPZ, SAFETENSORS, PYTORCH };

const char *const lb_format_names[] = {"raw", "text", "npy", NULL};

/* Known by an ending, or by bytes at a place. Short signatures could be elements, and are left out.
 */
static const struct container {
    const char *endings[5], *signature;
    size_t at;
    const char *what; /* null for the first three */
} containers[] = {
    [NPZ] = {{".npz", ".zip"}, "PK\3\4", 0, NULL},
    [SAFETENSORS] = {{".safetensors"}, "{\"", 8, NULL},
    [PYTORCH] = {{".pt", ".pth", ".ckpt"}, "\x80\x02\x8a\x0al\xfc", 0, NULL},
    {{".pkl", ".pickle"}, "\x80\x04\x95", 0, "a pickle" ONE_ARRAY},
    {{".h5", ".hdf5"}, "\x89HDF\r\n", 0, "an HDF5 file" ONE_ARRAY},
    {{".mat"}, "MATLAB ", 0, "a MATLAB file" ONE_ARRAY},
    {{".gguf"}, "GGUF", 0, "a GGUF file" ONE_ARRAY},
    {{".onnx", ".pb"}, NULL, 0, "a protocol buffer" ONE_ARRAY},
    {{".parquet"}, "PAR1", 0, "a Parquet file" ONE_ARRAY},
    {{".xlsx", ".xls", ".ods"}, "\xd0\xcf\x11\xe0", 0, "a spreadsheet; save it as CSV"},
    {{".gz", ".bz2"}, "\x1f\x8b\x08", 0, UNPACK},
    {{".xz"}, "\3757zXZ", 0, UNPACK},
    {{".zst"}, "\x28\xb5\x2f\xfd", 0, UNPACK},
};

static const struct container *container_of(const char *ending, const char *head) {
    for (size_t i = 0; i < LB_COUNT(containers); i++)
        if (lb_name_index_any_case(ending, containers[i].endings) >= 0)
            return &containers[i];
    for (size_t i = 0; i < LB_COUNT(containers); i++) {
        const char *signature = containers[i].signature;
        /* What is before a signature is a length, whose upper half is zero. */
        if (signature && strncmp(head + containers[i].at, signature, strlen(signature)) == 0 &&
            memcmp(head + containers[i].at / 2, "\0\0\0", containers[i].at / 2) == 0)
            return &containers[i];
    }
    return NULL;
}

/* A few raw elements may be printable by chance, so under a name that says raw it takes a whole
 * line with a digit. Elsewhere a `step` of 2 finds UTF-16. */
static bool looks_like_text(const char *head, size_t size, size_t step, bool named_raw) {
    size_t foreign = 0, digits = 0, lines = 0;
    for (size_t i = 0; i < size; i += step) {
        unsigned char c = (unsigned char)head[i];
        if ((c < ' ' && (!c || !strchr("\t\r\n\f\x1a\x1b", c))) || (step == 2 && head[i + 1] && i))
            return false;
        foreign += c > '~';
        digits += c >= '0' && c <= '9';
        lines += c == '\n' || c == '\r';
    }
    return digits && (lines ? foreign < (named_raw ? size / 4 : size - size / 4)
                            : !named_raw && step == 1 && !foreign);
}

bool lb_refuse_pytorch(const char *path, lb_error *error) {
    char quoted[1024] = "";
    for (const char *at = path; *at; at++)
        lb_append(quoted, sizeof quoted, "%s%c", strchr("\\\"", *at) ? "\\" : "", *at);
    return lb_fail(error,
                   "it is a PyTorch file, and lastbit never unpickles. Save it as .safetensors "
                   "with this Python: import torch, safetensors.torch as s; p = \"%s\"; "
                   "t = torch.load(p, \"cpu\", weights_only=True); "
                   "s.save_file({str(k): v.contiguous().clone() for k, v in "
                   "(t.items() if isinstance(t, dict) else [(\"x\", t)] if torch.is_tensor(t) "
                   "else enumerate(t)) if torch.is_tensor(v)}, "
                   "p + \".safetensors\")",
                   quoted);
}

bool lb_settle_format(const char *path, FILE *file, lb_file_format *format, lb_error *error) {
    static const char *const texts[] = {".csv", ".tsv", ".txt", NULL};
    static const char *const raws[] = {".bin", ".raw", NULL};
    const char *ending = strrchr(path, '.') ? strrchr(path, '.') : "";
    char head[HEAD + 1] = "";
    size_t size = fread(head, 1, HEAD, file);
    rewind(file);
    bool by_name = *format == LB_BY_NAME;
    if (!by_name && *format != LB_RAW_OR_NPY)
        return true;
    *format =
        strcasecmp(ending, ".npy") == 0 || strncmp(head, LB_NPY_MAGIC, strlen(LB_NPY_MAGIC)) == 0
            ? LB_NPY
        : strcasecmp(ending, ".wc") == 0             ? LB_WORST_CASES
        : lb_name_index_any_case(ending, texts) >= 0 ? LB_TEXT
                                                     : LB_RAW;
    if (!by_name || *format != LB_RAW)
        return true;
    const struct container *container = container_of(ending, head);
    if (container == &containers[PYTORCH])
        return lb_refuse_pytorch(path, error) || lb_fail_in(error, "%s", path);
    if (container && container->what)
        return lb_fail(error, "%s is %s (or, if it holds raw elements, give --format raw)", path,
                       container->what);
    if (container) {
        *format = container == &containers[NPZ] ? LB_NPZ : LB_SAFETENSORS;
        return true;
    }
    bool named_raw = lb_name_index_any_case(ending, raws) >= 0;
    return !(looks_like_text(head, size, 1, named_raw) ||
             (!named_raw && looks_like_text(head, size, 2, false))) ||
           lb_fail(error, "%s looks like text, but its name does not say so. " SETTLE, path);
}

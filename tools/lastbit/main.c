/* The lastbit command. */
#include <signal.h>
#include <stdio.h>

#include "core/names.h"
#include "core/simd/isa.h"
#include "engine/kernels/leftovers.h"
#include "reports/console.h"
#include "tools/lastbit/publish.h"

static const char usage[] =
    "lastbit judges numeric kernels against exact references.\n"
    "\n"
    "lastbit run [SUITE|TABLE.csv|DIR]... with no argument: the shipped suites\n"
    "  --level quick|nightly             nightly includes the quick cases\n"
    "  --filter GLOB                     case names; repeatable; * crosses /\n"
    "  --seed N                          of the random generators (1)\n"
    "  -D KEY=VALUE                      for lb.param\n"
    "  --kernel NAME|plugin:LIB[:NAME]   run this kernel instead of each case's own\n"
    "  --lib LIB --symbol NAME [--abi A] or this C function, on cases of one op and type\n"
    "  --max-ulp X                       the budget of the ops that approximate\n"
    "  --compare close|mix_tolerance|stat_rel_err\n"
    "                                    one of the vendor's methods decides instead\n"
    "  --standard opencl|vulkan|wgsl|cuda|cann|TABLE.csv\n"
    "                                    that standard's terms decide instead\n"
    "  --repeats false                   no calls of other lengths and shapes\n"
    "  --dumps DIR                       a table's inputs and results, as the vendor's tool left "
    "them\n"
    "  --isa generic|avx2|avx512|neon    the instruction set (the best there is)\n"
    "  --timeout SECONDS                 for one call (60)\n"
    "  --jobs N                          worker processes (all cores)\n"
    "  --oracle auto|mpfr                mpfr turns the screens off\n"
    "  --shard I/N|auto[/N]              one part of the work; auto asks Slurm or MPI which\n"
    "  --resume                          go on with an unfinished run\n"
    "  --out DIR                         the report's folder (lastbit-out)\n"
    "  --baseline DIR|FILE               a row that is worse than in this report fails the run\n"
    "  --strict                          so does a row that is skipped, missing or not compared\n"
    "  --slack PERCENT                   counts and means may move this much from the baseline's\n"
    "  --suggest                         prints the tightest terms that each row keeps\n"
    "  --no-charts\n"
    "lastbit list [SUITE.lua|DIR]...     cases and their sizes; takes --level, --filter and -D\n"
    "lastbit list --ops                  ops, types, kernels and instruction sets\n"
    "lastbit list --standards            their bounds and sources\n"
    "lastbit explain OP --type T VALUE...\n"
    "                                    the exact value, and each kernel's bits and error\n"
    "  OP                                a name, or a formula: 'x*sigmoid(k*x)', '(a, b) -> a*b'\n"
    "  --type T,T --to T,T               a type for each input, and for each output\n"
    "  --mode M                          rint, floor, ceil or trunc; cast has more\n"
    "  --sat                             results saturate\n"
    "  --packed                          two 4-bit values lie in a byte\n"
    "  --param NAME=X                    a parameter of a formula; repeat it for each\n"
    "  --alpha X, --beta X, --negative-slope X\n"
    "  --axis A[,A...]                   of an op over rows, such as sum or softmax (-1)\n"
    "  --eps X, --correction X, --scale X, --is-causal\n"
    "  --block N|RxC|row|tensor, --rule floor|ceil|even|rceil, --largest X\n"
    "                                    of mx_quantize and the other block-scaled ops\n"
    "  --layouts a=nz,out=nz:16,...      operands that the kernel has in a layout, with any C0\n"
    "  --padding zeros|poison            of those inputs; poison is NaN\n"
    "  --sizes \"k=64,4096 n=16 lead=2x3\", --families NAME,...\n"
    "                                    choose among such an op's default inputs\n"
    "  --accumulate T|BITS, --compute T|tf32, --depth N\n"
    "                                    what the kernel claims, which sets such an op's band\n"
    "  --kernel K | --lib LIB --symbol NAME [--abi ABI]\n"
    "  --max-ulp X, --tolerance RTOL,ATOL,SHARE, --contract CLAUSE,...\n"
    "  --max-abs X, --max-rel X          numbers or formulas; any one budget will do\n"
    "  --spec 'where=abs(x) <= pi | max_abs=2^-11; max_ulp=4'\n"
    "  --invariant                       each row must have the same bits in any call\n"
    "  --flags                           judge the exception flags too\n"
    "  --for OUTPUT                      the terms that follow are for one of several outputs\n"
    "lastbit explain [--suite FILE | --export DIR] --case NAME --label KERNEL --position N "
    "[--repeat N]\n"
    "                                    repeat the call behind a result, as a report's commands "
    "do\n"
    "lastbit explain layout --type T --pattern P --shape RxC [--c0 N] [ROW,COL]...\n"
    "lastbit check OP --type T --input FILE [--shape RxC] [--input ...] --output FILE [--output "
    "...]\n"
    "  --format raw|text|npy             of every file; if given again, of the file before each\n"
    "lastbit check OP --type T --lib LIB --symbol NAME [--abi scalar|array|v128|v256|v512]\n"
    "                                    judge a dump, or sweep a function; flags as above\n"
    "  --kernel K                        in place of --lib: a built-in kernel or a plugin\n"
    "  --known REASON                    it is expected to fail, and the run fails if it does not\n"
    "  --known-count N, --known-special N, --known-max-ulp X\n"
    "                                    and to fail just so\n"
    "  --batch N                         the most inputs in one call\n"
    "  --range LO:HI, --samples N        fewer inputs; among too many, the worst are searched for\n"
    "                                    (as in --range -pi:pi --samples 1e5)\n"
    "  --no-search                       a random sample instead, the same for every kernel\n"
    "lastbit export [SUITE]... --out DIR calls for a device to run\n"
    "lastbit check DIR                   judge what the device wrote there\n"
    "lastbit check TABLE.csv DIR         judge the vendor's dumps of a table\n"
    "lastbit merge DIR... --out DIR      the report of a run's shards; flags from --out on\n"
    "lastbit join DIR... --out DIR       one report from those with different rows; the same "
    "flags\n"
    "lastbit survey LIBRARY...           numpy, scipy, torch or jax; it needs the Python package\n"
    "lastbit diff OLD NEW [--strict] [--slack PERCENT]\n"
    "                                    what has changed, and whether anything is worse\n"
    "lastbit report DIR... [--out DIR]   redraw a report; of several, the newest, with a trend\n"
    "\n"
    "Exit status: 0 passed, 1 a kernel is at fault or got worse, 2 the run itself is broken.\n";

static bool asks_for(int count, char **arguments, const char *flag) {
    for (int i = 1; i < count && strcmp(arguments[i], "--") != 0; i++)
        if (strcmp(arguments[i], flag) == 0)
            return true;
    return false;
}

static bool select_isa(const char *name, lb_error *error) {
    int isa;
    return !name || (lb_flag_choice("instruction set", name, lb_isa_names, &isa, error) &&
                     (lb_isa_select(name) == LB_OK ||
                      lb_fail(error, "--isa %s: this CPU does not have it", name)));
}

static bool gives_verdict(const char *command) {
    return lb_name_index(command, (const char *[]){"run", "check", "merge", "join", NULL}) >= 0;
}

static bool dispatch(int count, char **arguments, lb_arena *arena, lb_plan *plan, int *status,
                     lb_error *error) {
    static const char *const names[] = {"run",  "list",   "explain", "check", "export", "merge",
                                        "diff", "report", "serve",   "join",  "help",   NULL};
    static lb_command_function *const commands[] = {
        lb_command_run,   lb_command_list, lb_command_explain, lb_command_check, lb_command_export,
        lb_command_merge, lb_command_diff, lb_command_report,  lb_command_serve, lb_command_join};
    int index;
    lb_options options;
    if (asks_for(count, arguments, "--version")) {
        puts("lastbit " LB_VERSION);
        return true;
    }
    if (asks_for(count, arguments, "--help") || asks_for(count, arguments, "-h") ||
        strcmp(arguments[1], "help") == 0) {
        fputs(usage, stdout);
        return true;
    }
    if (strcmp(arguments[1], "survey") == 0)
        return lb_fail(error, "survey is in the Python package: python -m lastbit survey");
    if (gives_verdict(arguments[1]))
        lb_withdraw_for(arguments);
    return lb_name_find("command", arguments[1], names, &index, error) &&
           lb_options_parse(arena, (lb_command)(1 << index), count, arguments, &options, error) &&
           select_isa(options.isa, error) && commands[index](&options, plan, status, error);
}

int main(int count, char **arguments) {
    if (count < 2) {
        fputs(usage, stderr);
        return LB_EXIT_BROKEN;
    }
    signal(SIGXFSZ, SIG_IGN); /* a write past the size limit is then an error like any other */
    lb_arena arena = {0};
    lb_plan plan = {0};
    lb_error error;
    int status = LB_EXIT_PASS;
    bool ok = lb_pin_locale(&error) && dispatch(count, arguments, &arena, &plan, &status, &error);
    lb_arena_free(&plan.arena);
    lb_arena_free(&arena);
    if ((fflush(stdout) != 0 || ferror(stdout)) && ok)
        ok = lb_fail(&error, "cannot write to standard output");
    if (!ok && status != LB_EXIT_BROKEN && gives_verdict(arguments[1]))
        lb_withdraw_for(arguments); /* it may have failed after its report was in place */
    if (!ok) {
        lb_print_text(stderr, error.message);
        fputc('\n', stderr);
    }
    return ok ? status : LB_EXIT_BROKEN;
}

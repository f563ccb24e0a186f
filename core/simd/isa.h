/* Which instruction set the kernels use, and how a kernel file is named for each.
 *
 * A file of loops is compiled once per instruction set, with LB_ISA defined. It exports
 * LB_FOR_ISA(name); its caller declares all versions with LB_DECLARE and takes one with LB_PICK. */
#ifndef LB_CORE_SIMD_ISA_H
#define LB_CORE_SIMD_ISA_H

#include <stdbool.h>

typedef enum { LB_GENERIC, LB_AVX2, LB_AVX512, LB_NEON, LB_ISA_COUNT } lb_isa;

extern const char *const lb_isa_names[]; /* ends with a null */

bool lb_isa_available(lb_isa isa);
lb_isa lb_isa_current(void);
void lb_isa_set(lb_isa isa);

#define LB_JOIN_(name, isa) name##_##isa
#define LB_JOIN(name, isa) LB_JOIN_(name, isa)
#define LB_FOR_ISA(name) LB_JOIN(name, LB_ISA)

#if defined(__x86_64__)
#define LB_DECLARE(type, name) extern type name##_generic, name##_avx2, name##_avx512
#define LB_PICK(name)                                                                              \
    (lb_isa_current() == LB_AVX512 ? name##_avx512                                                 \
     : lb_isa_current() == LB_AVX2 ? name##_avx2                                                   \
                                   : name##_generic)
#elif defined(__aarch64__)
#define LB_DECLARE(type, name) extern type name##_generic, name##_neon
#define LB_PICK(name) (lb_isa_current() == LB_NEON ? name##_neon : name##_generic)
#else
#define LB_DECLARE(type, name) extern type name##_generic
#define LB_PICK(name) name##_generic
#endif

#endif

/* Values as users write them, rounded once into a real type. */
#ifndef LB_REF_EXACT_PARSE_H
#define LB_REF_EXACT_PARSE_H

#include <mpfr.h>

#include "core/error.h"
#include "core/type.h"

/* A decimal or hexadecimal number, "inf" or "nan"; "0x" and hex digits alone are bits. */
bool lb_parse_value(const lb_type_info *type, const char *text, uint64_t *bits, lb_error *error);
/* The same for what a kernel gave. To round a small float would do the kernel's work, so it must be
 * a value of the type, to six digits. Its bits may be any byte, which the judge then fails. */
bool lb_parse_result(const lb_type_info *type, const char *text, uint64_t *bits, lb_error *error);
bool lb_convert_number(const lb_type_info *type, long double number, uint64_t *bits,
                       lb_error *error);
/* `shown` stands for the number in a message. */
bool lb_convert_real(const lb_type_info *type, mpfr_ptr x, const char *shown, uint64_t *bits,
                     lb_error *error);

#endif

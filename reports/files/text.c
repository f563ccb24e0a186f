#include "reports/files/text.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>
#include <unistr.h>

#include "core/random.h"

#define REPLACEMENT "\xef\xbf\xbd" /* U+FFFD */

lb_file_name lb_safe_name(const char *suite, const char *name, const char *kernel,
                          const char *kind) {
    enum { LONGEST_STEM = 70 };
    lb_file_name out = {""};
    uint64_t hash = lb_hash_text(0, suite);
    size_t length = 0;
    for (int i = 0; i < 2; i++) {
        const char *text = i ? kernel : name;
        hash = lb_hash_text(hash, text);
        for (size_t at = 0; at <= strlen(text) && length < LONGEST_STEM; at++) {
            if (isalnum((unsigned char)text[at]))
                out.text[length++] = (char)tolower((unsigned char)text[at]);
            else if (length && out.text[length - 1] != '-')
                out.text[length++] = '-';
        }
    }
    lb_append(out.text, sizeof out.text, "%s-%010llx", kind, (unsigned long long)(hash >> 24));
    return out;
}

void lb_print_text(FILE *out, const char *text) {
    for (; *text; text++)
        fputc(iscntrl((unsigned char)*text) ? '?' : *text, out);
}

/* The length of the UTF-8 character here, or 0 if it is not one that XML allows. */
static size_t character_length(const unsigned char *at) {
    ucs4_t code;
    int length = u8_strmbtouc(&code, at);
    return length > 0 && code >= ' ' && (code < 0x7f || code >= 0xa0) && code != 0xfffe &&
                   code != 0xffff
               ? (size_t)length
               : 0;
}

/* Backticks run a shell even inside quotes, so all but the plainest bytes are octal escapes. */
static void print_escaped(FILE *out, const char *text) {
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        size_t length = character_length(at);
        bool ends_cdata = *at == ']' && at[1] == ']' && at[2] == '>';
        if (length == 0 || ends_cdata) {
            fputs(ends_cdata ? "] " : "?", out);
            at++;
        }
        for (; length && !ends_cdata; length--, at++)
            fprintf(out, isalpha(*at) || strchr(" /.,:=-", *at) ? "%c" : "\\%03o", *at);
    }
}

void lb_script_text(FILE *out, const char *format, ...) {
    char text[400];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    lb_mend_cuts(text);
    fputc('"', out);
    print_escaped(out, text);
    fputc('"', out);
}

/* Prints the ASCII characters in `special` by their numbers. */
static void print_with_codes(FILE *out, const char *text, const char *special, bool json) {
    for (size_t length; *text; text += length ? length : 1) {
        length = character_length((const unsigned char *)text);
        if (strchr(special, *text))
            fprintf(out, json ? "\\u%04x" : "&#%u;", (unsigned)*text);
        else if (length)
            fwrite_unlocked(text, 1, length, out);
        else
            fputs(REPLACEMENT, out);
    }
}

static void print_for_url(FILE *out, const char *text) {
    for (const unsigned char *at = (const unsigned char *)text; *at; at++)
        fprintf(out, isalnum(*at) || strchr("/-._", *at) ? "%c" : "%%%02X", *at);
}

void lb_print_markup(FILE *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    for (; *format; format++) {
        if (*format != '%')
            fputc(*format, out);
        else if (*++format == 's')
            print_with_codes(out, va_arg(arguments, const char *), "<>&\"'\t\n\r", false);
        else if (*format == 'u')
            print_for_url(out, va_arg(arguments, const char *));
        else
            fprintf(out, "%zu", va_arg(arguments, size_t));
    }
    va_end(arguments);
}

void lb_print_json(FILE *out, const char *text) {
    fputc('"', out);
    print_with_codes(out, text, "<>&\"\\\t\n\r", true);
    fputc('"', out);
}

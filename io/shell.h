/* Commands for people to paste into a shell. */
#ifndef LB_IO_SHELL_H
#define LB_IO_SHELL_H

#include <stdio.h>

#include "core/arena.h"

/* Quoted, where a shell needs that. */
void lb_print_shell_word(FILE *out, const char *word);

/* The words that are not null, each with a space in front. Null if memory runs out. */
const char *lb_shell_words(lb_arena *arena, const char *const *words, size_t count);

#endif

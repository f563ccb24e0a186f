#include "io/shell.h"

#include <stdlib.h>
#include <string.h>

void lb_print_shell_word(FILE *out, const char *word) {
    static const char safe[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./:=,";
    bool plain = *word && !word[strspn(word, safe)];
    fputs(plain ? "" : "'", out);
    for (; *word; word++)
        fprintf(out, *word == '\'' ? "'\\''" : "%c", *word);
    fputs(plain ? "" : "'", out);
}

const char *lb_shell_words(lb_arena *arena, const char *const *words, size_t count) {
    char *text = NULL;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    for (size_t i = 0; out && i < count; i++) {
        fputs(words[i] ? " " : "", out);
        if (words[i])
            lb_print_shell_word(out, words[i]);
    }
    const char *line = out && fclose(out) == 0 ? lb_arena_print(arena, "%s", text) : NULL;
    free(text);
    return line;
}

// Text from a file, which may hold anything.
#ifndef CAIRN_IO_INPUT_TEXT_H
#define CAIRN_IO_INPUT_TEXT_H

#include "core/compiler.h"

#include <stdbool.h>
#include <string.h>

// Bytes that are not terminated.
typedef struct {
    const uint8_t *begin, *end;
} Span;

// A word or a name that is short and safe enough to show in a message.
typedef struct {
    char text[64];
} Excerpt;

typedef enum { WITH_CONTROLS, NO_CONTROLS } Cleaning;

// Puts a question mark for each byte that is not UTF-8, and if asked for each that could steer a terminal.
void cn_clean_text(char *text, Cleaning cleaning);

bool cn_is_utf8(Span text);

Excerpt cn_excerpt(Span word);

static inline size_t span_size(Span span) { return (size_t)(span.end - span.begin); }
static inline Span span_of(const char *text) {
    return (Span){(const uint8_t *)text, (const uint8_t *)text + strlen(text)};
}
static inline Excerpt quoted(const char *name) { return cn_excerpt(span_of(name)); }

// In ASCII alone, whatever the locale.
static inline bool is_digit(uint8_t byte) { return byte >= '0' && byte <= '9'; }
static inline bool is_letter(uint8_t byte) { return (byte | 0x20) >= 'a' && (byte | 0x20) <= 'z'; }
static inline bool is_space(uint8_t byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); }
static inline uint8_t lower_case(uint8_t byte) { return is_letter(byte) ? byte | 0x20 : byte; }

static inline bool same_text(const char *a, const char *b) { return strcmp(a, b) == 0; }

static inline bool starts_with(Span text, const char *start) {
    return span_size(text) >= strlen(start) && memcmp(text.begin, start, strlen(start)) == 0;
}

// In any case. `word` is in lower case.
static inline bool is_word(Span text, const char *word) {
    for (; text.begin < text.end && *word; text.begin++, word++)
        if (lower_case(*text.begin) != (uint8_t)*word) return false;
    return text.begin == text.end && !*word;
}

static inline bool has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && is_word(span_of(dot + 1), extension);
}

static inline Span after_spaces(Span text) {
    while (text.begin < text.end && is_space(*text.begin)) text.begin++;
    return text;
}

// Takes the next run of anything but white space from `text`. It is empty at the end.
static inline Span take_word(Span *text) {
    Span word = after_spaces(*text);
    for (word.end = word.begin; word.end < text->end && !is_space(*word.end);) word.end++;
    text->begin = word.end;
    return word;
}

// The line that a place in a text is on, from 1. A line ends in LF, CRLF or CR.
uint32_t cn_line_at(Span text, const uint8_t *place);

#endif

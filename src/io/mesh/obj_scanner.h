// OBJ text as statements made of words. A statement ends with its line or at a comment; a backslash at the
// end of a line continues it. A line ends in LF, CRLF or CR.
#ifndef CAIRN_IO_MESH_OBJ_SCANNER_H
#define CAIRN_IO_MESH_OBJ_SCANNER_H

#include "io/input/source.h"

typedef struct {
    const uint8_t *at, *end;
    uint32_t line; // from 1
} Scanner;

static inline bool is_blank(uint8_t byte) {
    return byte == ' ' || byte == '\t' || byte == '\v' || byte == '\f';
}

// A zero byte ends a line too, so that the scanner stops there and the reader can refuse it.
static inline bool ends_line(const Scanner *scanner, const uint8_t *at) {
    return at == scanner->end || (*at <= '\r' && (*at == '\n' || *at == '\r' || *at == 0));
}

static inline const uint8_t *after_blanks(const Scanner *scanner, const uint8_t *at) {
    while (at < scanner->end && is_blank(*at)) at++;
    return at;
}

// `at` is before the end of the text.
static inline bool continues_line(const Scanner *scanner, const uint8_t *at) {
    return *at == '\\' && ends_line(scanner, after_blanks(scanner, at + 1));
}

static inline bool ends_word(const Scanner *scanner, const uint8_t *at) {
    return ends_line(scanner, at) || is_blank(*at) || *at == '#' || continues_line(scanner, at);
}

// Moves to the start of the next line. False if there is none.
static inline bool next_line(Scanner *scanner) {
    const uint8_t *at = scanner->at;
    while (!ends_line(scanner, at)) at++;
    scanner->at = at;
    if (at == scanner->end || *at == 0) return false;
    scanner->at += *at == '\r' && at + 1 < scanner->end && at[1] == '\n' ? 2 : 1;
    scanner->line++;
    return true;
}

// Moves to the start of a word. False if the statement has no more.
static inline bool find_word(Scanner *scanner) {
    do {
        scanner->at = after_blanks(scanner, scanner->at);
        if (ends_line(scanner, scanner->at) || *scanner->at == '#') return false;
        if (!continues_line(scanner, scanner->at)) return true;
    } while (next_line(scanner));
    return false;
}

// The word that starts here.
static inline Span peek_word(const Scanner *scanner) {
    Span word = {scanner->at, scanner->at};
    while (!ends_word(scanner, word.end)) word.end++;
    return word;
}

// Passes over the rest of a statement that is not needed. Only a backslash that stands alone continues it:
// one that ends a word is more likely part of a Windows path, or half of a Shift JIS character.
static inline void skip_statement(Scanner *scanner) {
    for (;;) {
        const uint8_t *at = scanner->at;
        while (!ends_line(scanner, at) && *at != '#' && *at != '\\') at++;
        scanner->at = at;
        if (at == scanner->end || *at != '\\') return;
        const bool alone = is_blank(at[-1]) && continues_line(scanner, at);
        scanner->at++;
        if (alone && !next_line(scanner)) return;
    }
}

#endif

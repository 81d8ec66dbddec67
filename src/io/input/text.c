#include "io/input/text.h"

// The bytes of the character that starts here, or 0 if it is not UTF-8.
static int read_character(const uint8_t *at, uint32_t *code) {
    static const uint32_t least[5] = {0, 0, 0x80, 0x800, 0x10000};
    const int size = *at < 0x80 ? 1 : *at < 0xC0 ? 0 : *at < 0xE0 ? 2 : *at < 0xF0 ? 3 : *at < 0xF8 ? 4 : 0;
    *code = size > 1 ? *at & 0x7Fu >> size : *at;
    for (int i = 1; i < size; i++) {
        if ((at[i] & 0xC0) != 0x80) return 0;
        *code = *code << 6 | (at[i] & 0x3Fu);
    }
    return *code < least[size] || *code > 0x10FFFF || *code >> 11 == 0x1B ? 0 : size;
}

// Those that reorder a line count too.
static bool is_control(uint32_t code) {
    return code < ' ' || (code >= 0x7F && code < 0xA0) || (code >= 0x2028 && code <= 0x202E) ||
           (code >= 0x2066 && code <= 0x2069);
}

void cn_clean_text(char *text, Cleaning cleaning) {
    for (uint8_t *at = (uint8_t *)text; *at;) {
        uint32_t code;
        const int size = read_character(at, &code);
        if (size && !(cleaning == NO_CONTROLS && is_control(code)))
            at += size;
        else
            *at++ = '?';
    }
}

bool cn_is_utf8(Span text) {
    for (int size = 1; text.begin < text.end; text.begin += size) {
        uint8_t character[5] = {0};
        uint32_t code;
        size = *text.begin < 0x80
                   ? 1
                   : read_character(memcpy(character, text.begin, span_size(text) < 4 ? span_size(text) : 4),
                                    &code);
        if (!size) return false;
    }
    return true;
}

Excerpt cn_excerpt(Span word) {
    Excerpt excerpt = {{0}};
    const size_t room = sizeof excerpt.text - sizeof "...", size = span_size(word);
    for (size_t i = 0; i < size && i < room; i++)
        excerpt.text[i] = (char)(word.begin[i] ? word.begin[i] : '?');
    if (size > room) memcpy(excerpt.text + room, "...", sizeof "...");
    cn_clean_text(excerpt.text, NO_CONTROLS);
    return excerpt;
}

uint32_t cn_line_at(Span text, const uint8_t *place) {
    uint32_t line = 1;
    for (const uint8_t *at = text.begin; at < place; at++)
        line += *at == '\n' || (*at == '\r' && (at + 1 == text.end || at[1] != '\n'));
    return line;
}

// Finding elements, and reading their text.
#include "io/collada/document.h"
#include "io/input/number.h"
#include "io/scene/side_files.h"

// What costs one item each time that it is gone through, since instances go through the same many times.
enum { STEPS_AN_ITEM = 16, BYTES_AN_ITEM = 64 };

// ---- Children

static Element *step_to(Collada *collada, Element *element) {
    if (element && ++collada->steps % STEPS_AN_ITEM == 0) cn_spend(collada->reading, 1);
    return failed(collada->reading) ? NULL : element;
}

Element *cn_first_child(Collada *collada, const Element *element) {
    return element ? step_to(collada, element->first_child) : NULL;
}
Element *cn_next_child(Collada *collada, const Element *child) {
    return step_to(collada, child->next_sibling);
}

Element *cn_child(Collada *collada, const Element *element, const char *name) {
    FOR_CHILDREN (child, collada, element)
        if (is_named(child, name)) return child;
    return NULL;
}

Element *cn_need_child(Collada *collada, const Element *element, const char *name) {
    Element *child = cn_child(collada, element, name);
    if (element && !child)
        cn_reject(at(collada->reading, element, NULL), CAIRN_BAD_FILE, "it has no <%s>", name);
    return child;
}

// ---- URLs

static const Document *other_document(Collada *collada, const Document *from, Span uri) {
    Reading *reading = collada->reading;
    const char *path = cn_resolve_uri(reading, from->path, uri);
    if (path && same_text(path, reading->source.name + cn_folder_size(reading->source.name)))
        return collada->document;
    void **slot = path ? cn_slot(reading, &collada->documents, span_of(path)) : NULL;
    Span bytes;
    if (slot && !*slot && cn_open_side_file(reading, path, &bytes))
        *slot = cn_parse_xml(reading, path, bytes);
    return slot ? *slot : NULL;
}

// With no "#" it is taken for an id, as old exporters mean it.
Element *cn_follow(Collada *collada, const Element *element, const char *attribute, const char *name) {
    Reading *reading = collada->reading;
    const char *url = cn_attribute(element, attribute);
    if (element && !url)
        cn_reject(at(reading, element, attribute), CAIRN_BAD_FILE, "the attribute is missing");
    if (!element || !url || !cn_spend(at(reading, element, attribute), strlen(url) / BYTES_AN_ITEM))
        return NULL;
    const char *mark = strchr(url, '#');
    const Span id = span_of(mark ? mark + 1 : url);
    const Document *document = element->document;
    if (mark && mark > url && cn_spend(reading, strlen(url)))
        document = other_document(collada, document, (Span){(const uint8_t *)url, (const uint8_t *)mark});
    if (!document) return NULL;
    Element *found = cn_element_by_id(document, name, id);
    const char *plain = !found && cn_spend(reading, span_size(id)) ? cn_unescape(reading, id) : NULL;
    if (plain) found = cn_element_by_id(document, name, span_of(plain));
    at(reading, element, attribute);
    if (!found)
        cn_reject(reading, CAIRN_BAD_FILE, "\"%s\" names no <%s>", quoted(url).text, name);
    else if (found->id_repeats)
        cn_note(reading, "several elements have the id of \"%s\"; the first is used", quoted(url).text);
    return failed(reading) ? NULL : found;
}

Element *cn_follow_if_set(Collada *collada, const Element *element, const char *attribute, const char *name) {
    const char *url = cn_attribute(element, attribute);
    return url && *url && !same_text(url, "#") ? cn_follow(collada, element, attribute, name) : NULL;
}

// ---- Text

bool cn_reject_word(Collada *collada, const Element *element, Span word, const char *cause) {
    Element place = *element;
    place.line += cn_line_at(element->text, word.begin) - 1;
    cn_reject(at(collada->reading, &place, NULL), CAIRN_BAD_FILE, "\"%s\" %s", cn_excerpt(word).text, cause);
    at(collada->reading, element, NULL);
    return false;
}

static bool read_number(Collada *collada, const Element *element, Span word, Numbers kind, double *value) {
    const Span unsigned_word = {word.begin + (*word.begin == '-' || *word.begin == '+'), word.end};
    if (kind == UNBOUNDED && (is_word(unsigned_word, "inf") || is_word(unsigned_word, "infinity") ||
                              starts_with(unsigned_word, "1.#INF"))) {
        *value = *word.begin == '-' ? -HUGE_VAL : HUGE_VAL;
        return true;
    }
    const uint8_t *end = cn_read_double(word, value);
    const bool too_large = fabs(*value) > LARGEST_NUMBER;
    if (end != word.end || (too_large && kind != UNBOUNDED))
        return cn_reject_word(collada, element, word, cn_number_fault(word, end));
    if (too_large) *value = copysign(HUGE_VAL, *value);
    return kind != SIZES || *value >= 0 || cn_reject_word(collada, element, word, "is negative");
}

bool cn_read_numbers(Collada *collada, const Element *element, double *values, uint32_t count, Numbers kind) {
    if (!element || !cn_spend(at(collada->reading, element, NULL), span_size(element->text) / BYTES_AN_ITEM))
        return false;
    uint32_t found = 0;
    Span rest = element->text;
    for (Span word = take_word(&rest); span_size(word); word = take_word(&rest), found++) {
        double value;
        if (!read_number(collada, element, word, kind, &value)) return false;
        if (found < count) values[found] = value;
    }
    return found == count ||
           cn_reject(collada->reading, CAIRN_BAD_FILE, "it has %u numbers, but must have %u", found, count);
}

double cn_read_size(Collada *collada, const Element *element, double fallback) {
    double value = fallback;
    return cn_read_numbers(collada, element, &value, 1, SIZES) ? value : fallback;
}

bool cn_read_boolean(Collada *collada, const Element *element, bool fallback) {
    if (!element || !cn_spend(collada->reading, span_size(element->text) / BYTES_AN_ITEM)) return fallback;
    Span rest = element->text;
    const Span word = take_word(&rest);
    if (is_word(word, "true") || is_word(word, "1")) return true;
    return !is_word(word, "false") && !is_word(word, "0") &&
           cn_reject_word(collada, element, word, "is not true, false, 1 or 0");
}

static bool read_whole(Span word, uint32_t *value) {
    uint64_t number = 0;
    const uint8_t *at = word.begin + (span_size(word) > 1 && *word.begin == '+');
    for (; at < word.end && is_digit(*at) && number <= UINT32_MAX; at++)
        number = 10 * number + (uint64_t)(*at - '0');
    *value = (uint32_t)number;
    return span_size(word) && at == word.end && number <= UINT32_MAX;
}

#define NOT_WHOLE "is not a whole number from 0 to 4294967295"

bool cn_take_whole(Collada *collada, const Element *element, Span *rest, uint32_t *value) {
    const Span word = take_word(rest);
    return span_size(word) && (read_whole(word, value) || cn_reject_word(collada, element, word, NOT_WHOLE));
}

uint32_t cn_whole_attribute(Collada *collada, const Element *element, const char *name, uint32_t fallback) {
    const char *text = cn_attribute(element, name);
    if (!text) return fallback;
    Span rest = span_of(text);
    uint32_t value;
    if (read_whole(take_word(&rest), &value) && !span_size(take_word(&rest))) return value;
    cn_reject(at(collada->reading, element, name), CAIRN_BAD_FILE, "\"%s\" " NOT_WHOLE, quoted(text).text);
    return fallback;
}

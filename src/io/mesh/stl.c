// The STL reader, for text and binary.
#include "io/input/number.h"
#include "io/mesh/geometry.h"

#include <math.h>

// Bytes: of a binary file's header with its count, of a triangle, and of the normal that starts one.
enum { HEADER = 84, RECORD = 50, NORMAL = 12 };

// ---- Binary

static uint64_t stated_size(Span bytes) {
    return span_size(bytes) < HEADER ? UINT64_MAX
                                     : HEADER + RECORD * (uint64_t)little_u32(bytes.begin + HEADER - 4);
}

static bool read_binary(const Source *source, Geometry *geometry) {
    const size_t size = span_size(source->bytes);
    if (size < HEADER)
        return cn_source_fail(source, CAIRN_BAD_FILE, 0,
                              "it does not start with \"solid\", and is too short for binary STL");
    const uint32_t count = little_u32(source->bytes.begin + HEADER - 4);
    const size_t held = (size - HEADER) / RECORD;
    if (count > held || (count == 0 && held > 0))
        return cn_source_fail(source, CAIRN_BAD_FILE, 0,
                              "as binary STL it states %u triangles, but its %zu bytes hold %zu", count, size,
                              held);
    if (!array_resize(&geometry->memory, &geometry->vertices, 3 * (uint64_t)count))
        return cn_source_fail_memory(source);
    for (size_t i = 0; i < geometry->vertices.count; i++) {
        const uint8_t *at =
            source->bytes.begin + HEADER + i / 3 * RECORD + NORMAL + i % 3 * sizeof(cairn_vec3);
        const cairn_vec3 v = geometry->vertices.items[i] =
            (cairn_vec3){little_float(at), little_float(at + 4), little_float(at + 8)};
        if (!isfinite(v.x) || !isfinite(v.y) || !isfinite(v.z))
            return cn_source_fail(source, CAIRN_BAD_FILE, 0, "triangle %zu has a corner that is not finite",
                                  i / 3 + 1);
    }
    return true;
}

// ---- Text

typedef struct {
    const Source *source;
    Geometry *geometry;
    Span rest;
    Span word; // the latest
} Reader;

static bool next_is(Reader *reader, const char *keyword) {
    reader->word = take_word(&reader->rest);
    return is_word(reader->word, keyword);
}

static bool fail_word(const Reader *reader, const char *cause) {
    const Source *source = reader->source;
    const uint32_t line = cn_line_at(source->bytes, reader->word.begin);
    if (span_size(reader->word) == 0)
        return cn_source_fail(source, CAIRN_BAD_FILE, line, "the file ends within a facet");
    return cn_source_fail(source, CAIRN_BAD_FILE, line, "\"%s\" %s", cn_excerpt(reader->word).text, cause);
}

static bool read_vertex(Reader *reader) {
    float position[3];
    for (int axis = 0; axis < 3; axis++) {
        reader->word = take_word(&reader->rest);
        const uint8_t *end = cn_read_float(reader->word, &position[axis]);
        if (end != reader->word.end || isinf(position[axis]))
            return fail_word(reader, cn_number_fault(reader->word, end));
    }
    Geometry *geometry = reader->geometry;
    if (!array_reserve_more(&geometry->memory, &geometry->vertices, 1))
        return cn_source_fail_memory(reader->source);
    *array_push(&geometry->vertices) = (cairn_vec3){position[0], position[1], position[2]};
    return true;
}

// The normal may be anything, or missing.
static bool read_facet(Reader *reader) {
    enum { MOST_BEFORE_LOOP = 5 }; // "normal", three numbers and "outer"
    for (int words = 0; !next_is(reader, "loop") && !is_word(reader->word, "outerloop"); words++)
        if (words == MOST_BEFORE_LOOP) return fail_word(reader, "stands where \"outer loop\" should");
    for (int corner = 0; corner < 3; corner++) {
        if (!next_is(reader, "vertex"))
            return fail_word(reader, "stands where \"vertex\" should: a facet has 3");
        if (!read_vertex(reader)) return false;
    }
    if (!next_is(reader, "endloop"))
        return fail_word(reader, "stands where \"endloop\" should, after 3 vertices");
    return next_is(reader, "endfacet") || fail_word(reader, "stands where \"endfacet\" should");
}

// It runs to the end of the line, unless the whole solid is on that line.
static void skip_name(Reader *reader) {
    for (Span *rest = &reader->rest; rest->begin < rest->end && *rest->begin != '\n' && *rest->begin != '\r';
         rest->begin++) {
        Span ahead = *rest;
        if (is_space(*rest->begin) && rest->begin + 1 < rest->end && !is_space(rest->begin[1]) &&
            is_word(take_word(&ahead), "facet") && is_word(take_word(&ahead), "normal"))
            return;
    }
}

static bool read_text(const Source *source, Geometry *geometry) {
    enum { DOS_END_OF_FILE = 0x1A };
    Reader reader = {source, geometry, source->bytes, source->bytes};
    for (;;) {
        if (next_is(&reader, "facet")) {
            if (!read_facet(&reader)) return false;
        } else if (is_word(reader.word, "solid") || is_word(reader.word, "endsolid") ||
                   is_word(reader.word, "end")) {
            skip_name(&reader);
        } else {
            const bool ended = span_size(reader.word) == 0 || *reader.word.begin == DOS_END_OF_FILE;
            return ended || fail_word(&reader, "stands where \"facet\" or \"endsolid\" should");
        }
    }
}

// ---- Either

static bool starts_with_solid(Span text) { return is_word(take_word(&text), "solid"); }

bool cn_looks_like_stl(Span bytes) {
    if (starts_with(bytes, "\xEF\xBB\xBF")) return starts_with_solid((Span){bytes.begin + 3, bytes.end});
    return stated_size(bytes) == span_size(bytes) || starts_with_solid(bytes);
}

// A binary header often starts with "solid" too, but its count then holds a zero byte, which text does not.
bool cn_read_stl(Source *source, Geometry *geometry) {
    Source text = *source;
    text.storage = (ByteArray){0};
    bool is_text = stated_size(source->bytes) != span_size(source->bytes);
    if (is_text && !cn_source_as_text(&text)) return false;
    const size_t start = span_size(text.bytes) < HEADER ? span_size(text.bytes) : HEADER;
    is_text = is_text && starts_with_solid(text.bytes) && !memchr(text.bytes.begin, 0, start);
    const bool read = is_text ? read_text(&text, geometry) : read_binary(source, geometry);
    cn_source_release(&text);
    return read && (cn_weld(geometry, source->memory, WELD_NEAR) || cn_source_fail_memory(source));
}

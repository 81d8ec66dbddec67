// The Wavefront OBJ reader. One pass gathers the `v` and `f` statements. A face may use a vertex that comes
// later in the file, so faces are checked and split only after it.
#include "io/input/number.h"
#include "io/mesh/geometry.h"
#include "io/mesh/obj_scanner.h"
#include "io/mesh/polygon.h"

#include <math.h>
#include <string.h>

// A face of more than three corners. They wait at `start` among the indices, where its triangles will go.
typedef struct {
    uint32_t start, corner_count, line;
} Polygon;

// A use of a vertex that had not been read yet.
typedef struct {
    uint32_t vertex, line;
} ForwardUse;

typedef struct {
    const Source *source;
    Scanner scanner;
    Geometry *geometry;
    ARRAY(Polygon) polygons;
    ARRAY(ForwardUse) forward_uses; // only those of a higher vertex than all before
    Scanner first_stranger;         // at the first keyword that OBJ lacks; line 0 if there is none
} Reader;

// Blames the word at the scanner.
static bool fail_word(const Reader *reader, const Scanner *scanner, const char *cause) {
    const Excerpt word = cn_excerpt(peek_word(scanner));
    return cn_source_fail(reader->source, CAIRN_BAD_FILE, scanner->line, "\"%s\" %s", word.text, cause);
}

// ---- Vertices

static bool read_coordinate(Reader *reader, float *value) {
    Scanner *scanner = &reader->scanner;
    const uint8_t *end = cn_read_float((Span){scanner->at, scanner->end}, value);
    if (!end || !ends_word(scanner, end) || isinf(*value))
        return fail_word(reader, scanner, cn_number_fault(peek_word(scanner), end));
    scanner->at = end;
    return true;
}

// Whatever follows the position, such as a weight or a colour, is left unread.
static bool read_vertex(Reader *reader) {
    float position[3];
    for (int axis = 0; axis < 3; axis++) {
        if (!find_word(&reader->scanner))
            return cn_source_fail(reader->source, CAIRN_BAD_FILE, reader->scanner.line,
                                  "a vertex needs 3 coordinates, but this has %d", axis);
        if (!read_coordinate(reader, &position[axis])) return false;
    }
    Geometry *geometry = reader->geometry;
    if (!array_reserve_more(&geometry->memory, &geometry->vertices, 1))
        return cn_source_fail_memory(reader->source);
    *array_push(&geometry->vertices) = (cairn_vec3){position[0], position[1], position[2]};
    return true;
}

// ---- Faces

static bool note_forward_use(Reader *reader, uint32_t vertex) {
    const uint32_t count = reader->forward_uses.count;
    if (count && vertex <= reader->forward_uses.items[count - 1].vertex) return true;
    if (!array_reserve_more(reader->source->memory, &reader->forward_uses, 1))
        return cn_source_fail_memory(reader->source);
    *array_push(&reader->forward_uses) = (ForwardUse){vertex, reader->scanner.line};
    return true;
}

// Reads v, v/t, v//n or v/t/n, of which only v matters.
static bool read_corner(Reader *reader, uint32_t *vertex) {
    Scanner *scanner = &reader->scanner;
    const bool relative = *scanner->at == '-';
    const uint8_t *digits = scanner->at + (relative || *scanner->at == '+'), *at = digits;
    uint64_t number = 0;
    for (; at < scanner->end && is_digit(*at); at++)
        if (number <= UINT32_MAX) number = number * 10 + (uint64_t)(*at - '0');
    const bool has_number = at > digits;
    if (at < scanner->end && *at == '/')
        while (at < scanner->end && (is_digit(*at) || *at == '/' || *at == '-' || *at == '+')) at++;

    const uint32_t known = reader->geometry->vertices.count;
    if (!has_number || !ends_word(scanner, at))
        return fail_word(reader, scanner, "is not a face corner: expected v, v/t, v//n or v/t/n");
    if (number == 0) return fail_word(reader, scanner, "is no vertex: they are counted from 1");
    if (relative && number > known) return fail_word(reader, scanner, "counts back past the first vertex");
    if (number > UINT32_MAX) return fail_word(reader, scanner, "is past the last vertex");
    *vertex = (uint32_t)(relative ? known - number : number - 1);
    scanner->at = at;
    return *vertex < known || note_forward_use(reader, *vertex);
}

// Makes room for the triangles of the face whose corners are the indices from `start` on.
static bool close_face(Reader *reader, uint32_t start, uint32_t line) {
    const Source *source = reader->source;
    Geometry *geometry = reader->geometry;
    const uint32_t count = geometry->indices.count - start;
    if (count < 3)
        return cn_source_fail(source, CAIRN_BAD_FILE, line, "a face needs 3 corners, but this has %u", count);
    if (start / 3 + count - 2 > CAIRN_IO_MAX_TRIANGLES)
        return cn_source_fail(source, CAIRN_LIMIT_EXCEEDED, line, "more than the limit of %d triangles",
                              CAIRN_IO_MAX_TRIANGLES);
    if (count == 3) return true;
    if (!array_resize(&geometry->memory, &geometry->indices, start + 3 * (count - 2)) ||
        !array_reserve_more(source->memory, &reader->polygons, 1))
        return cn_source_fail_memory(source);
    *array_push(&reader->polygons) = (Polygon){start, count, line};
    return true;
}

static bool read_face(Reader *reader) {
    Geometry *geometry = reader->geometry;
    const uint32_t start = geometry->indices.count, line = reader->scanner.line;
    while (find_word(&reader->scanner)) {
        if (geometry->indices.count - start == CAIRN_IO_MAX_FACE_CORNERS)
            return cn_source_fail(reader->source, CAIRN_LIMIT_EXCEEDED, line,
                                  "a face has more than the limit of %d corners", CAIRN_IO_MAX_FACE_CORNERS);
        if (!array_reserve_more(&geometry->memory, &geometry->indices, 1))
            return cn_source_fail_memory(reader->source);
        if (!read_corner(reader, array_push(&geometry->indices))) return false;
    }
    return close_face(reader, start, line);
}

// ---- Statements

// Those that a file with no vertices is likely to hold.
static bool is_familiar(Span keyword) {
    static const char *const keywords[] = {"o", "g", "s", "mtllib", "usemtl", "vt", "vn"};
    for (size_t i = 0; i < sizeof keywords / sizeof *keywords; i++)
        if (is_word(keyword, keywords[i])) return true;
    return false;
}

static bool read_statement(Reader *reader) {
    Scanner *scanner = &reader->scanner;
    // Byte-order marks also turn up where files were joined, and no-break spaces where they were pasted.
    while (scanner->at < scanner->end && (*scanner->at >= 0x80 || is_blank(*scanner->at))) scanner->at++;
    if (!find_word(scanner)) return true;

    const Span keyword = peek_word(scanner);
    const uint8_t initial = keyword.begin[0] | 0x20; // in lower case
    const bool wanted = initial == 'v' || initial == 'f';
    if (wanted && span_size(keyword) == 1) {
        scanner->at = keyword.end;
        if (!(initial == 'v' ? read_vertex(reader) : read_face(reader))) return false;
    } else if (wanted && !is_letter(keyword.begin[1])) {
        // To skip this would renumber every later vertex, or leave a hole.
        return fail_word(reader, scanner, "needs a plain space after its first letter");
    } else {
        if (reader->geometry->vertices.count == 0 && !reader->first_stranger.line && !is_familiar(keyword))
            reader->first_stranger = *scanner;
        reader->geometry->has_curves |= is_word(keyword, "l") || is_word(keyword, "p") ||
                                        is_word(keyword, "surf") || is_word(keyword, "curv");
        scanner->at = keyword.end;
    }
    skip_statement(scanner);
    return true;
}

static bool read_statements(Reader *reader) {
    Scanner *scanner = &reader->scanner;
    do {
        if (!read_statement(reader)) return false;
    } while (next_line(scanner));
    if (scanner->at != scanner->end)
        return cn_source_fail(reader->source, CAIRN_BAD_FILE, scanner->line,
                              "a zero byte: this is not OBJ text in ASCII, UTF-8 or UTF-16");
    if (reader->geometry->vertices.count == 0 && reader->first_stranger.line)
        return fail_word(reader, &reader->first_stranger,
                         "is unexpected and no vertex follows: this is not OBJ");
    return true;
}

// ---- The whole file

static bool check_forward_uses(const Reader *reader) {
    const uint32_t vertex_count = reader->geometry->vertices.count;
    for (uint32_t i = 0; i < reader->forward_uses.count; i++) {
        const ForwardUse use = reader->forward_uses.items[i];
        if (use.vertex >= vertex_count)
            return cn_source_fail(reader->source, CAIRN_BAD_FILE, use.line,
                                  "a face uses vertex %u, but the file has %u", use.vertex + 1, vertex_count);
    }
    return true;
}

static bool split_polygons(const Reader *reader) {
    const Source *source = reader->source;
    const Geometry *geometry = reader->geometry;
    Splitter splitter = {0};
    cairn_status status = CAIRN_OK;
    for (uint32_t i = 0; i < reader->polygons.count && status == CAIRN_OK; i++) {
        const Polygon polygon = reader->polygons.items[i];
        status = cn_split_face(&splitter, source->memory, geometry->vertices.items,
                               geometry->indices.items + polygon.start, polygon.corner_count);
        if (status == CAIRN_OUT_OF_MEMORY) cn_source_fail_memory(source);
        if (status == CAIRN_LIMIT_EXCEEDED)
            cn_source_fail(source, status, polygon.line, TOO_INTRICATE, polygon.corner_count);
    }
    cn_splitter_release(&splitter, source->memory);
    return status == CAIRN_OK;
}

bool cn_read_obj(Source *source, Geometry *geometry) {
    if (!cn_source_as_text(source)) return false;
    Reader reader = {
        .source = source, .scanner = {source->bytes.begin, source->bytes.end, 1}, .geometry = geometry};
    const bool read = read_statements(&reader) && check_forward_uses(&reader) && split_polygons(&reader);
    array_release(source->memory, &reader.polygons);
    array_release(source->memory, &reader.forward_uses);
    return read;
}

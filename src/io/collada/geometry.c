// A <geometry> as indexed triangles.
#include "io/collada/document.h"
#include "io/input/number.h"
#include "io/mesh/polygon.h"

typedef struct {
    const void *items; // floats, or vertices
    uint32_t count;
} Run;

typedef struct {
    Collada *collada;
    Run vertices;
    IndexArray triangles, face;
    Splitter splitter;
    const Element *primitive;
    uint32_t stride, offset; // of a corner's numbers, and of its vertex among them
} Gatherer;

// ---- Positions

static Run read_floats(Collada *collada, const Element *array) {
    Reading *reading = collada->reading;
    uint32_t count = 0;
    for (Span rest = array->text; span_size(take_word(&rest));) count++;
    if (cn_whole_attribute(collada, array, "count", 0) > count)
        cn_reject(at(reading, array, "count"), CAIRN_BAD_FILE, "it is %s, but there are %u numbers",
                  quoted(cn_attribute(array, "count")).text, count);
    float *values = cn_take(reading, count, sizeof *values);
    Span rest = array->text;
    for (uint32_t i = 0; values && i < count; i++) {
        const Span word = take_word(&rest);
        const uint8_t *end = cn_read_float(word, &values[i]);
        if ((end != word.end || isinf(values[i])) &&
            !cn_reject_word(collada, array, word, cn_number_fault(word, end)))
            break;
    }
    return (Run){values, count};
}

// Each is read once.
static Run cached(Collada *collada, Element *element, Run (*read)(Collada *collada, const Element *element)) {
    if (element && !element->made && (element->made = cn_take(collada->reading, 1, sizeof(Run))))
        *(Run *)element->made = read(collada, element);
    return element && element->made && !failed(collada->reading) ? *(Run *)element->made : (Run){0};
}

// Where x, y and z are in an element. A <param> with no name is passed over.
static void find_columns(Collada *collada, const Element *accessor, uint32_t columns[3]) {
    uint32_t named[3], found = 0, column = 0;
    FOR_CHILDREN (param, collada, accessor) {
        if (found < 3 && cn_attribute(param, "name") && *cn_attribute(param, "name")) named[found++] = column;
        column++;
    }
    for (uint32_t i = 0; i < 3; i++) columns[i] = found == 3 ? named[i] : i;
}

static Run read_positions(Collada *collada, const Element *source) {
    Reading *reading = collada->reading;
    const Element *accessor =
        cn_need_child(collada, cn_need_child(collada, source, "technique_common"), "accessor");
    Element *own = cn_child(collada, source, "float_array");
    const Run floats =
        cached(collada, own ? own : cn_follow(collada, accessor, "source", "float_array"), read_floats);
    const uint32_t count = cn_whole_attribute(collada, accessor, "count", 0),
                   stride = cn_whole_attribute(collada, accessor, "stride", 1);
    const uint64_t offset = cn_whole_attribute(collada, accessor, "offset", 0);
    uint32_t columns[3];
    find_columns(collada, accessor, columns);
    if (count && stride <= columns[2])
        cn_reject(at(reading, accessor, "stride"), CAIRN_BAD_FILE,
                  "it is %u, which is too few for x, y and z", stride);
    if (count && offset + (uint64_t)(count - 1) * stride + columns[2] >= floats.count)
        cn_reject(at(reading, accessor, "count"), CAIRN_BAD_FILE,
                  "%u positions do not fit in an array of %u numbers", count, floats.count);
    cairn_vec3 *vertices =
        cn_spend(at(reading, accessor, NULL), count) ? cn_take(reading, count, sizeof *vertices) : NULL;
    for (size_t i = 0; vertices && i < count; i++) {
        const float *element = (const float *)floats.items + offset + i * stride;
        vertices[i] = (cairn_vec3){element[columns[0]], element[columns[1]], element[columns[2]]};
    }
    return (Run){vertices, count};
}

static const Element *input_of(Collada *collada, const Element *holder, const char *semantic) {
    FOR_CHILDREN (input, collada, holder)
        if (is_named(input, "input") && cn_attribute(input, "semantic") &&
            same_text(cn_attribute(input, "semantic"), semantic))
            return input;
    if (holder)
        cn_reject(at(collada->reading, holder, NULL), CAIRN_BAD_FILE, "it has no <input> of the semantic %s",
                  semantic);
    return NULL;
}

// ---- Faces

// Adds up to `most` corners from a <p> to the face, and returns how many.
static uint32_t take_corners(Gatherer *gatherer, const Element *p, Span *rest, uint32_t most) {
    Reading *reading = gatherer->collada->reading;
    uint32_t count = 0, value;
    for (uint32_t i = 0; count < most; i = (i + 1) % gatherer->stride, count += i == 0) {
        const Span before = *rest;
        if (!cn_take_whole(gatherer->collada, p, rest, &value)) {
            if (i)
                cn_reject(at(reading, p, NULL), CAIRN_BAD_FILE,
                          "it ends within a corner, each of which has %u numbers", gatherer->stride);
            break;
        }
        if (i != gatherer->offset) continue;
        if (value >= gatherer->vertices.count &&
            !cn_reject_word(gatherer->collada, p, (Span){after_spaces(before).begin, rest->begin},
                            "is past the last vertex"))
            break;
        if (!array_reserve_more(reading->source.memory, &gatherer->face, 1) && !cn_reject_memory(reading))
            break;
        *array_push(&gatherer->face) = value;
    }
    return failed(reading) ? 0 : count;
}

// Room for the triangles of a face of that many corners.
static uint32_t *add_triangles(Gatherer *gatherer, uint32_t corners) {
    Reading *reading = at(gatherer->collada->reading, gatherer->primitive, NULL);
    if (corners < 3) cn_note(reading, "a face of fewer than 3 corners is skipped");
    if (corners < 3 || !cn_spend(reading, corners - 2)) return NULL;
    if (gatherer->triangles.count / 3 + corners - 2 > CAIRN_IO_MAX_TRIANGLES)
        cn_reject(reading, CAIRN_LIMIT_EXCEEDED, "more than the limit of %d triangles",
                  CAIRN_IO_MAX_TRIANGLES);
    else if (!array_reserve_more(reading->source.memory, &gatherer->triangles, 3 * (corners - 2)))
        cn_reject_memory(reading);
    if (failed(reading)) return NULL;
    gatherer->triangles.count += 3 * (corners - 2);
    return gatherer->triangles.items + gatherer->triangles.count - 3 * (corners - 2);
}

static void check_split(Gatherer *gatherer, cairn_status status) {
    Reading *reading = at(gatherer->collada->reading, gatherer->primitive, NULL);
    if (status == CAIRN_OUT_OF_MEMORY) cn_reject_memory(reading);
    if (status != CAIRN_OK) cn_reject(reading, status, TOO_INTRICATE, gatherer->face.count);
}

static void close_polygon(Gatherer *gatherer) {
    Reading *reading = gatherer->collada->reading;
    const uint32_t count = gatherer->face.count;
    if (count > CAIRN_IO_MAX_FACE_CORNERS)
        cn_reject(at(reading, gatherer->primitive, NULL), CAIRN_LIMIT_EXCEEDED,
                  "a face has more than the limit of %d corners", CAIRN_IO_MAX_FACE_CORNERS);
    uint32_t *triangles = add_triangles(gatherer, count);
    if (triangles) memcpy(triangles, gatherer->face.items, count * sizeof *triangles);
    if (triangles && count > 3)
        check_split(gatherer, cn_split_face(&gatherer->splitter, reading->source.memory,
                                            gatherer->vertices.items, triangles, count));
    gatherer->face.count = 0;
}

static void close_run(Gatherer *gatherer, bool is_fan) {
    const uint32_t *corners = gatherer->face.items, count = gatherer->face.count;
    uint32_t *triangle = add_triangles(gatherer, count);
    for (uint32_t i = 0; triangle && i + 2 < count; i++, triangle += 3) {
        const uint32_t flip = is_fan ? 0 : i % 2;
        triangle[0] = corners[is_fan ? 0 : i];
        triangle[1] = corners[i + 1 + flip];
        triangle[2] = corners[i + 2 - flip];
    }
    gatherer->face.count = 0;
}

static uint32_t take_all(Gatherer *gatherer, const Element *p) {
    Span rest = p ? p->text : span_of("");
    return take_corners(gatherer, p, &rest, UINT32_MAX);
}

static void read_holed_polygon(Gatherer *gatherer, const Element *ph) {
    Collada *collada = gatherer->collada;
    Memory *memory = collada->reading->source.memory;
    IndexArray starts = {0}; // of the holes
    take_all(gatherer, cn_need_child(collada, ph, "p"));
    for (const Element *hole = ph->first_child; hole && !failed(collada->reading);
         hole = hole->next_sibling) {
        const uint32_t start = gatherer->face.count;
        if (!is_named(hole, "h") || take_all(gatherer, hole) == 0) continue;
        if (array_reserve_more(memory, &starts, 1) || cn_reject_memory(collada->reading))
            *array_push(&starts) = start;
    }
    if (starts.count && starts.items[0] && !failed(collada->reading))
        check_split(gatherer, cn_bridge_holes(&gatherer->splitter, memory, gatherer->vertices.items,
                                              &gatherer->face, &starts));
    array_release(memory, &starts);
    close_polygon(gatherer);
}

// One <p> holds every face, and `sizes` has their corners unless they are triangles. Returns how many.
static uint32_t read_listed_faces(Gatherer *gatherer, const Element *p, const Element *sizes) {
    Span rest = p ? p->text : span_of(""), counts = sizes ? sizes->text : span_of("");
    uint32_t faces = 0, corners = 3;
    for (; sizes ? cn_take_whole(gatherer->collada, sizes, &counts, &corners)
                 : span_size(after_spaces(rest)) > 0;
         faces++) {
        if (take_corners(gatherer, p, &rest, corners) < corners)
            cn_reject(at(gatherer->collada->reading, p ? p : sizes, NULL), CAIRN_BAD_FILE,
                      "the corners end within face %u", faces + 1);
        close_polygon(gatherer);
        if (failed(gatherer->collada->reading)) break;
    }
    if (span_size(after_spaces(rest)))
        cn_reject(at(gatherer->collada->reading, p, NULL), CAIRN_BAD_FILE,
                  "it has more corners than <vcount> says");
    return faces;
}

static void read_primitive(Gatherer *gatherer, const Element *primitive) {
    Collada *collada = gatherer->collada;
    uint32_t last = 0, faces = 0;
    FOR_CHILDREN (input, collada, primitive)
        if (is_named(input, "input")) last = max_u32(last, cn_whole_attribute(collada, input, "offset", 0));
    gatherer->primitive = primitive, gatherer->stride = min_u32(last, UINT32_MAX - 1) + 1;
    gatherer->offset = cn_whole_attribute(collada, input_of(collada, primitive, "VERTEX"), "offset", 0);
    const Element *p = cn_child(collada, primitive, "p");
    const bool is_list = is_named(primitive, "polylist");
    if (is_list && p) faces = read_listed_faces(gatherer, p, cn_need_child(collada, primitive, "vcount"));
    FOR_CHILDREN (child, collada, is_list ? NULL : primitive) {
        if (is_named(child, "ph")) read_holed_polygon(gatherer, child), faces++;
        if (!is_named(child, "p")) continue;
        if (is_named(primitive, "triangles")) {
            faces += read_listed_faces(gatherer, child, NULL);
            continue;
        }
        take_all(gatherer, child), faces++;
        if (is_named(primitive, "polygons"))
            close_polygon(gatherer);
        else
            close_run(gatherer, is_named(primitive, "trifans"));
    }
    const uint32_t stated = cn_whole_attribute(collada, primitive, "count", 0);
    if (stated > faces)
        cn_reject(at(collada->reading, primitive, "count"), CAIRN_BAD_FILE, "it is %u, but there are %u",
                  stated, faces);
}

// ---- Meshes

static Mesh *read_mesh(Collada *collada, const Element *content) {
    Reading *reading = collada->reading;
    const Element *positions = input_of(collada, cn_need_child(collada, content, "vertices"), "POSITION");
    Gatherer gatherer = {
        collada,
        .vertices = cached(collada, cn_follow(collada, positions, "source", "source"), read_positions)};
    FOR_CHILDREN (child, collada, content) {
        if (is_named(child, "lines") || is_named(child, "linestrips"))
            cn_note(at(reading, child, NULL), "lines are skipped");
        if (is_named(child, "triangles") || is_named(child, "polylist") || is_named(child, "polygons") ||
            is_named(child, "trifans") || is_named(child, "tristrips"))
            read_primitive(&gatherer, child);
    }
    const uint32_t count = gatherer.triangles.count;
    uint32_t *indices = cn_take(reading, count, sizeof *indices);
    Mesh *mesh = cn_take(reading, 1, sizeof *mesh);
    if (mesh)
        *mesh = (Mesh){.vertices = gatherer.vertices.items,
                       .indices = indices,
                       .vertex_count = gatherer.vertices.count,
                       .triangle_count = count / 3};
    if (mesh && count) memcpy(indices, gatherer.triangles.items, count * sizeof *indices);
    array_release(reading->source.memory, &gatherer.triangles);
    array_release(reading->source.memory, &gatherer.face);
    cn_splitter_release(&gatherer.splitter, reading->source.memory);
    return mesh;
}

Piece cn_geometry_piece(Collada *collada, Element *geometry, cairn_mesh_use use, const Frame *frame) {
    Reading *reading = collada->reading;
    const Where where = reading->where;
    Element *content = NULL;
    for (uint32_t depth = 0; geometry && !content; depth++) {
        Element *convex = cn_child(collada, geometry, "convex_mesh"),
                *other = cn_follow_if_set(collada, convex, "convex_hull_of", "geometry");
        if (convex) use = CAIRN_USE_HULL;
        if (depth == CAIRN_IO_MAX_DEPTH)
            cn_reject(at(reading, convex, "convex_hull_of"), CAIRN_BAD_FILE, "it leads round in a cycle");
        if (!other && !(content = convex ? convex : cn_child(collada, geometry, "mesh")))
            cn_note(at(reading, geometry, NULL), "a geometry that is no mesh is skipped");
        geometry = other;
    }
    if (content && !content->made) content->made = read_mesh(collada, content);
    const Frame based = cn_compose(*frame, cn_space_of(collada, content).basis);
    reading->where = where;
    return cn_mesh_piece(reading, content ? content->made : NULL, use, &based);
}

// Joins a face's holes to its outline by doubled edges, which the splitter takes. The shortest bridge that
// crosses no edge goes first, and its hole is then part of the outline.
#include "core/compiler.h"
#include "core/precise.h"
#include "io/mesh/polygon.h"

// For all the faces of a file: about a second's work.
#define MOST_TESTS UINT64_C(100000000)

typedef struct {
    uint32_t vertex, previous, next;
    bool is_joined; // to the outline
} Link;

typedef struct {
    const cairn_vec3 *vertices;
    ARRAY(Link) links;
    Point normal;
    uint64_t *tests;
} Face;

static Point place_of(const Face *face, uint32_t link) {
    return precise(vec_import(face->vertices[face->links.items[link].vertex]));
}

// Positive if c is to the left of the way from a to b.
static double side(const Face *face, uint32_t a, uint32_t b, uint32_t c) {
    return precise_dot(face->normal, precise_area(place_of(face, a), place_of(face, b), place_of(face, c)));
}

// Whether the way from a corner to `to` starts into the face.
static bool leads_inward(const Face *face, uint32_t corner, uint32_t to) {
    const Link *link = &face->links.items[corner];
    const bool after = side(face, corner, link->next, to) >= 0,
               before = side(face, link->previous, corner, to) >= 0;
    return side(face, link->previous, corner, link->next) > 0 ? after && before : after || before;
}

static bool is_clear(const Face *face, uint32_t a, uint32_t b) {
    *face->tests += face->links.count;
    for (uint32_t i = 0; i < face->links.count; i++) {
        const uint32_t k = face->links.items[i].next;
        if (side(face, a, b, i) * side(face, a, b, k) < 0 && side(face, i, k, a) * side(face, i, k, b) < 0)
            return false;
    }
    return leads_inward(face, a, b) && leads_inward(face, b, a);
}

// The outline's own way round sets the normal, and a hole must run the other.
static void link_loop(Face *face, const uint32_t *corners, uint32_t start, uint32_t end) {
    Point area = {0, 0, 0};
    for (uint32_t i = start; i < end; i++)
        *array_push(&face->links) = (Link){.vertex = corners[i], .is_joined = start == 0};
    for (uint32_t i = start + 2; i < end; i++)
        area =
            precise_add(area, precise_area(place_of(face, start), place_of(face, i - 1), place_of(face, i)));
    if (start == 0) face->normal = area;
    const bool reversed = start && precise_dot(area, face->normal) > 0;
    for (uint32_t i = start; i < end; i++) {
        const uint32_t after = i + 1 < end ? i + 1 : start, from = reversed ? after : i,
                       to = reversed ? i : after;
        face->links.items[from].next = to, face->links.items[to].previous = from;
    }
}

// False if there is none, or the search has cost too much.
static bool build_bridge(Face *face) {
    Link *links = face->links.items;
    uint32_t from = NONE, to = NONE;
    double shortest = HUGE_VAL;
    for (uint32_t b = 0; b < face->links.count && *face->tests < MOST_TESTS; b++) {
        *face->tests += links[b].is_joined ? 1 : face->links.count;
        for (uint32_t a = 0; !links[b].is_joined && a < face->links.count && *face->tests < MOST_TESTS; a++) {
            const Point gap = precise_sub(place_of(face, a), place_of(face, b));
            if (links[a].is_joined && precise_dot(gap, gap) < shortest && is_clear(face, a, b))
                shortest = precise_dot(gap, gap), from = a, to = b;
        }
    }
    if (from == NONE || *face->tests >= MOST_TESTS) return false;
    for (uint32_t i = to; !links[i].is_joined; i = links[i].next) links[i].is_joined = true;
    const uint32_t back = face->links.count, home = back + 1; // the second copies of `to` and `from`
    *array_push(&face->links) = (Link){links[to].vertex, links[to].previous, home, true};
    *array_push(&face->links) = (Link){links[from].vertex, back, links[from].next, true};
    links[links[back].previous].next = back, links[links[home].next].previous = home;
    links[from].next = to, links[to].previous = from;
    return true;
}

cairn_status cn_bridge_holes(Splitter *splitter, Memory *memory, const cairn_vec3 *vertices,
                             IndexArray *corners, const IndexArray *starts) {
    Face face = {.vertices = vertices, .tests = &splitter->bridge_tests};
    const uint64_t total = corners->count + 2 * (uint64_t)starts->count;
    if (!array_reserve(memory, corners, total) || !array_reserve(memory, &face.links, total))
        return CAIRN_OUT_OF_MEMORY;
    for (uint32_t i = 0; i <= starts->count; i++)
        link_loop(&face, corners->items, i ? starts->items[i - 1] : 0,
                  i < starts->count ? starts->items[i] : corners->count);
    bool built = true;
    for (uint32_t i = 0; built && i < starts->count; i++) built = build_bridge(&face);
    for (uint32_t i = 0, link = 0; built && i < total; i++, link = face.links.items[link].next)
        corners->items[i] = face.links.items[link].vertex;
    if (built) corners->count = (uint32_t)total;
    array_release(memory, &face.links);
    return built ? CAIRN_OK : CAIRN_LIMIT_EXCEEDED;
}

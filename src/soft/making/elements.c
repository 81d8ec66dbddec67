// The numbers that each element needs, from its shape at rest. Each also says how stiff it is: its angular
// frequency squared, in a body of 1 kg whose modulus is 1.
#include "soft/making/fabric.h"

#include <string.h>

// A sheet spreads a bend over edges of every direction, which would make it softer by about this: 1.3 on a
// grid of squares, and 1.13 on equilateral triangles.
#define FOLD_SHARING 1.25f

typedef struct {
    Fabric *fabric;
    ElementArray list;
    double size, stiffness, swelling; // sums, the last two weighted by the first
} Weaving;

static Vec3 edge_of(const Weaving *weaving, const Element *element, int corner) {
    const Vec3 *rest = weaving->fabric->pattern.rest.items;
    return vec_sub(rest[element->corners[corner]], rest[element->corners[0]]);
}

static float weight_of(const Weaving *weaving, const Element *element, int corner) {
    return 1 / weaving->fabric->shares.items[element->corners[corner]];
}

// Of a sum of factors times edges.
static float response_of(const Weaving *weaving, const Element *element, const float *factors, int edges) {
    float first = 0, response = 0;
    for (int k = 0; k < edges; k++)
        first -= factors[k], response += weight_of(weaving, element, k + 1) * factors[k] * factors[k];
    return response + weight_of(weaving, element, 0) * first * first;
}

static void count_in(Weaving *weaving, float size, float stiffness, float swelling) {
    weaving->size += (double)size, weaving->stiffness += (double)size * (double)stiffness;
    weaving->swelling += (double)size * (double)swelling;
}

static bool finish(Memory *memory, Weaving *weaving, Elements *elements) {
    const bool done =
        cn_colour_elements(memory, &weaving->list, weaving->fabric->pattern.rest.count, elements);
    elements->stiffness = weaving->size > 0 ? (float)(weaving->stiffness / weaving->size) : 0;
    array_release(memory, &weaving->list);
    return done;
}

// ---- Cells

static void measure_link(Weaving *weaving, Element *link, float length) {
    link->numbers[LINK_LENGTH] = length;
    count_in(weaving, length, response_of(weaving, link, (float[]){1}, 1) / length, 0);
}

static void measure_triangle(Weaving *weaving, Element *triangle) {
    const Vec3 a = edge_of(weaving, triangle, 1), b = edge_of(weaving, triangle, 2),
               normal = vec_unit(vec_cross(a, b));
    const Vec3 across = vec_across(vec_unit_or(weaving->fabric->pattern.warp, vec_axis(0)), normal);
    const Vec3 warp = vec_length_squared(across) > 1e-4f ? vec_unit(across) : vec_perpendicular(normal),
               weft = vec_cross(normal, warp);
    const float area = vec_length(vec_cross(a, b)) / 2;
    float *numbers = triangle->numbers;
    numbers[TRIANGLE_U1] = vec_dot(b, weft) / (2 * area);
    numbers[TRIANGLE_U2] = -vec_dot(a, weft) / (2 * area);
    numbers[TRIANGLE_V1] = -vec_dot(b, warp) / (2 * area);
    numbers[TRIANGLE_V2] = vec_dot(a, warp) / (2 * area);
    numbers[TRIANGLE_INVERSE_AREA] = 1 / area;
    count_in(weaving, area,
             area * max_f(response_of(weaving, triangle, numbers + TRIANGLE_U1, 2),
                          response_of(weaving, triangle, numbers + TRIANGLE_V1, 2)),
             0);
}

// With G the sum of w g g' over the corners' gradients g, no shear is stiffer than G's norm, and swelling is
// as stiff as its trace.
static void measure_solid(Weaving *weaving, Element *solid, float volume) {
    Vec3 gradients[4] = {vec_zero()}, sums[3] = {vec_zero(), vec_zero(), vec_zero()};
    for (int k = 1; k < 4; k++) {
        gradients[k] =
            vec_scale(vec_cross(edge_of(weaving, solid, k % 3 + 1), edge_of(weaving, solid, (k + 1) % 3 + 1)),
                      1 / (6 * volume));
        gradients[0] = vec_sub(gradients[0], gradients[k]);
        for (int i = 0; i < 3; i++) solid->numbers[SOLID_GRADIENTS + 3 * (k - 1) + i] = gradients[k].raw[i];
    }
    for (int k = 0; k < 12; k++)
        sums[k % 3] = vec_madd(sums[k % 3], gradients[k / 3],
                               volume * weight_of(weaving, solid, k / 3) * gradients[k / 3].raw[k % 3]);
    solid->numbers[SOLID_VOLUME] = volume;
    solid->numbers[SOLID_SHEARING] =
        sqrtf(vec_length_squared(sums[0]) + vec_length_squared(sums[1]) + vec_length_squared(sums[2]));
    solid->numbers[SOLID_SWELLING] = sums[0].x + sums[1].y + sums[2].z;
    count_in(weaving, volume, solid->numbers[SOLID_SHEARING], solid->numbers[SOLID_SWELLING]);
}

static Element measure_cell(Weaving *weaving, const uint32_t *particles, uint32_t corners) {
    Element element = {.corners = {0}};
    memcpy(element.corners, particles, corners * sizeof *particles);
    if (corners == 3)
        measure_triangle(weaving, &element);
    else
        (corners == 2 ? measure_link : measure_solid)(
            weaving, &element, cn_cell_size(weaving->fabric->pattern.rest.items, element.corners, corners));
    return element;
}

static uint32_t tip_of(const uint32_t *cells, uint32_t side) { return cells[side_after(side_after(side))]; }

// Its longest side that has a free triangle beyond it, or NONE.
static uint32_t side_to_pair(const Pattern *pattern, const IndexArray *next_sides, const uint8_t *paired,
                             uint32_t triangle) {
    const uint32_t *cells = pattern->cells.items;
    uint32_t best = NONE;
    float longest = 0;
    for (uint32_t side = 3 * triangle; side < 3 * triangle + 3; side++) {
        const uint32_t other = next_sides->items[side];
        const float length = vec_length(
            vec_sub(pattern->rest.items[cells[side]], pattern->rest.items[cells[side_after(side)]]));
        if (!paired[other / 3] && tip_of(cells, side) != tip_of(cells, other) && length > longest)
            best = side, longest = length;
    }
    return best;
}

static bool make_quads(Memory *memory, Weaving *weaving, const IndexArray *next_sides, uint8_t *paired) {
    Fabric *fabric = weaving->fabric;
    const uint32_t *cells = fabric->pattern.cells.items;
    for (uint32_t i = 0; i < fabric->pattern.cells.count / 3; i++) {
        const uint32_t side = paired[i] ? NONE : side_to_pair(&fabric->pattern, next_sides, paired, i);
        if (side == NONE) continue;
        const uint32_t other = next_sides->items[side], a = cells[side], b = cells[side_after(side)];
        Element quad = measure_cell(weaving, (uint32_t[]){a, b, tip_of(cells, side)}, 3);
        const Element wing =
            measure_cell(weaving, (uint32_t[]){a, b, quad.corners[3] = tip_of(cells, other)}, 3);
        memcpy(quad.numbers + TRIANGLE_NUMBERS, wing.numbers, TRIANGLE_NUMBERS * sizeof(float));
        paired[i] = paired[other / 3] = true, *array_push(&weaving->list) = quad;
    }
    fabric->quads.corners = 4, fabric->quads.width = 2 * TRIANGLE_NUMBERS;
    return cn_colour_elements(memory, &weaving->list, fabric->pattern.rest.count, &fabric->quads);
}

bool cn_make_cells(Memory *memory, Fabric *fabric, const IndexArray *next_sides) {
    const Pattern *pattern = &fabric->pattern;
    const uint32_t corners = fabric->cells.corners = corners_of(pattern->kind),
                   count = pattern->cells.count / corners;
    fabric->cells.width = corners == 2 ? LINK_NUMBERS : corners == 3 ? TRIANGLE_NUMBERS : SOLID_NUMBERS;
    Weaving weaving = {.fabric = fabric};
    ByteArray paired = {0};
    bool done = array_reserve(memory, &weaving.list, count) && array_resize(memory, &paired, count);
    for (uint32_t i = 0; done && i < count; i++) paired.items[i] = false;
    done = done && (corners != 3 || make_quads(memory, &weaving, next_sides, paired.items));
    weaving.list.count = 0;
    for (uint32_t i = 0; done && i < count; i++)
        if (!paired.items[i])
            *array_push(&weaving.list) =
                measure_cell(&weaving, pattern->cells.items + (size_t)i * corners, corners);
    fabric->swelling = done ? (float)(weaving.swelling / weaving.size) : 0;
    array_release(memory, &paired);
    return finish(memory, &weaving, &fabric->cells) && done;
}

// ---- Hinges

static void add_hinge(Weaving *weaving, Element hinge, int edges, float size) {
    const float *weights = hinge.numbers + HINGE_WEIGHTS;
    Vec3 sum = vec_zero();
    float scale = 0;
    for (int k = 0; k < edges; k++) {
        const Vec3 part = vec_scale(edge_of(weaving, &hinge, k + 1), weights[k]);
        sum = vec_add(sum, part), scale += vec_length(part);
    }
    // One that is flat but for rounding counts as flat.
    hinge.numbers[HINGE_REST] = vec_length(sum) > 1e-4f * scale ? vec_length(sum) : 0;
    hinge.numbers[HINGE_SIZE] = size;
    count_in(weaving, size, response_of(weaving, &hinge, weights, edges) / size, 0);
    *array_push(&weaving->list) = hinge;
}

// The sum is the change in the rope's direction.
static void add_knee(Weaving *weaving, uint32_t before, uint32_t middle, uint32_t after) {
    Element hinge = {.corners = {middle, before, after}};
    const float a = vec_length(edge_of(weaving, &hinge, 1)), b = vec_length(edge_of(weaving, &hinge, 2));
    hinge.numbers[HINGE_WEIGHTS] = 1 / a, hinge.numbers[HINGE_WEIGHTS + 1] = 1 / b;
    add_hinge(weaving, hinge, 2, (a + b) / 2);
}

// The sum is the shared edge's length times the angle of the fold: from each wing's foot on that edge to its
// tip, over its height.
static void add_fold(Weaving *weaving, Element hinge) {
    const Vec3 axis = edge_of(weaving, &hinge, 1);
    float area = 0;
    for (int wing = 1; wing < 3; wing++) {
        const Vec3 tip = edge_of(weaving, &hinge, wing + 1);
        const float twice = vec_length(vec_cross(axis, tip));
        hinge.numbers[HINGE_WEIGHTS + wing] = vec_length_squared(axis) / twice;
        hinge.numbers[HINGE_WEIGHTS] -= vec_dot(axis, tip) / twice, area += twice / 2;
    }
    add_hinge(weaving, hinge, 3, area / FOLD_SHARING);
}

bool cn_make_hinges(Memory *memory, Fabric *fabric, const IndexArray *next_sides) {
    const uint32_t *cells = fabric->pattern.cells.items, count = fabric->pattern.cells.count;
    const uint32_t corners = fabric->hinges.corners = fabric->cells.corners + 1;
    fabric->hinges.width = HINGE_NUMBERS;
    Weaving weaving = {.fabric = fabric};
    if (fabric->pattern.kind == CAIRN_SOFT_VOLUME) return true;
    if (!array_reserve(memory, &weaving.list, count)) return false;
    for (uint32_t i = 2; corners == 3 && i < count; i += 2)
        if (cells[i - 1] == cells[i] && cells[i - 2] != cells[i + 1])
            add_knee(&weaving, cells[i - 2], cells[i], cells[i + 1]);
    for (uint32_t side = 0; corners == 4 && side < count; side++) {
        const uint32_t other = next_sides->items[side], tip = tip_of(cells, side),
                       other_tip = tip_of(cells, other);
        if (other > side && tip != other_tip)
            add_fold(&weaving, (Element){.corners = {cells[side], cells[side_after(side)], tip, other_tip}});
    }
    return finish(memory, &weaving, &fabric->hinges);
}

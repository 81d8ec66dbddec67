// What a soft body is made from, once it has been cleaned. It is what a save holds.
#ifndef CAIRN_SOFT_MAKING_PATTERN_H
#define CAIRN_SOFT_MAKING_PATTERN_H

#include "cairn/soft.h"
#include "core/array.h"
#include "core/error.h"
#include "core/maths.h"

#define FARTHEST_REST 1e4f  // m from the def's origin
#define SHORTEST_EDGE 1e-5f // m

enum {
    MOST_CELLS = 8 * CAIRN_MAX_SOFT_VERTICES,
    MOST_AT_A_PARTICLE = 255 // cells; each needs a colour of its own
};

typedef ARRAY(Vec3) VecArray;

// A cell is a segment, a triangle or a tetrahedron.
typedef struct {
    cairn_soft_kind kind;
    Vec3 warp;
    VecArray rest;          // by particle
    IndexArray cells;       // the particles at their corners
    IndexArray particle_of; // by vertex; NONE if it is in no cell
    IndexArray drawn;       // the vertex at each corner of a sheet that has seams; otherwise empty
} Pattern;

static inline uint32_t corners_of(cairn_soft_kind kind) {
    return kind == CAIRN_SOFT_ROPE ? 2 : kind == CAIRN_SOFT_VOLUME ? 4 : 3;
}

static inline bool is_closed(cairn_soft_kind kind) { return kind >= CAIRN_SOFT_SHELL; }

static inline void turn_over(uint32_t *cell) {
    const uint32_t second = cell[1];
    cell[1] = cell[2], cell[2] = second;
}

// Its length, area or signed volume; zero if it is too small or too thin to have a stiffness.
float cn_cell_size(const Vec3 *rest, const uint32_t *cell, uint32_t corners);

// Each of these leaves a pattern that must be released, even if it fails.
bool cn_make_pattern(Memory *memory, const cairn_soft_def *def, Pattern *pattern, cairn_error *error);
void cn_release_pattern(Memory *memory, Pattern *pattern);

// ---- Stages

// Gives vertices in one place the same particle. `cells` are of vertices before, and of particles after.
bool cn_join_seams(Memory *memory, Pattern *pattern, cairn_error *error);

// Drops the cells that have no size or repeat another, and then the particles that are left over. Triangles
// that are only to be filled need no size.
bool cn_weed(Memory *memory, Pattern *pattern, uint32_t corners, cairn_error *error);

// Finds `drawn`, from the triangles as they were given.
bool cn_trace_seams(Memory *memory, Pattern *pattern, const uint32_t *indices, cairn_error *error);

// Turns triangles to agree with their neighbours. If it is to be closed, it checks that and faces them out.
bool cn_orient(Memory *memory, Pattern *pattern, cairn_error *error);

// Replaces closed triangles by tetrahedra.
bool cn_fill(Memory *memory, Pattern *pattern, float cell_size, cairn_error *error);

// ---- Finding what cells share

// Up to three particles in order of size, as one number.
static inline uint64_t key_of(uint32_t a, uint32_t b, uint32_t c) {
    const uint64_t low = min_u32(a, min_u32(b, c)), high = max_u32(a, max_u32(b, c));
    return low << 42 | (a + b + c - low - high) << 21 | high;
}

// The numbers of some keys, in the order of those keys and then of the numbers.
bool cn_order_by_keys(Memory *memory, const WordArray *keys, IndexArray *order);

// Side 3t + k of triangle t runs from its corner k to the next. Each gets the next side on the same edge, in
// a ring, and so itself at a border.
bool cn_link_sides(Memory *memory, const IndexArray *triangles, IndexArray *next);

static inline uint32_t side_after(uint32_t side) { return side % 3 == 2 ? side - 2 : side + 1; }

// The outward triangles that only one tetrahedron has.
bool cn_find_skin(Memory *memory, const IndexArray *tetrahedra, IndexArray *triangles);

static inline bool fail_making(cairn_error *error) { return cn_fail_memory(error, "making a soft body"); }

#endif

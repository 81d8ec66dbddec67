// Chooses the algorithm for a pair of shapes, and carries its answer between frames.
#include "collision/contact/algorithms.h"
#include "collision/contact/separate.h"

// A convex shape that reaches this many times as far as a mesh is the solid, and the mesh the thing that lies
// on it.
#define DWARFING_RATIO 2.0f

// Shapes of one family go to the same algorithms.
typedef enum { SPHERE, CAPSULE, BOX, CONVEX, PLANE, SURFACE, FAMILIES, COMPOUND } Family;

static const Family families[SHAPE_KINDS] = {SPHERE, CAPSULE, BOX,   CONVEX,  CONVEX,  CONVEX,  CONVEX,
                                             CONVEX, CONVEX,  PLANE, SURFACE, SURFACE, COMPOUND};

typedef struct {
    ContactAlgorithm *run;
    bool closed_form;
} Entry;

// By a's family, then b's. A pair that has no entry is swapped.
static const Entry defaults[FAMILIES][FAMILIES] = {
    [SPHERE] = {[SPHERE] = {cn_collide_capsules, true}},
    [CAPSULE] = {[SPHERE] = {cn_collide_capsules, true}, [CAPSULE] = {cn_collide_capsules, true}},
    [BOX] = {[SPHERE] = {cn_collide_box_sphere, true},
             [CAPSULE] = {cn_collide_floor_convex, false},
             [BOX] = {cn_collide_boxes, true},
             [CONVEX] = {cn_collide_floor_convex, false}},
    [CONVEX] = {[SPHERE] = {cn_collide_convex, false},
                [CAPSULE] = {cn_collide_convex, false},
                [CONVEX] = {cn_collide_convex, false}},
    [PLANE] = {[SPHERE] = {cn_collide_floor_convex, false},
               [CAPSULE] = {cn_collide_floor_convex, false},
               [BOX] = {cn_collide_floor_convex, false},
               [CONVEX] = {cn_collide_floor_convex, false},
               [SURFACE] = {cn_collide_solid_surface, false}},
    [SURFACE] = {[SPHERE] = {cn_collide_surface_convex, false},
                 [CAPSULE] = {cn_collide_surface_convex, false},
                 [BOX] = {cn_collide_surface_convex, false},
                 [CONVEX] = {cn_collide_surface_convex, false},
                 [SURFACE] = {cn_collide_surfaces, false}},
};

// ---- Choosing

typedef struct {
    Entry entry;
    const cairn_algorithm *function; // the game's own, or null
    bool swapped, by_epa;
} Choice;

// Whether a mesh is to be taken apart into triangles, each of which meets the other shape.
static bool lies_on(const cairn_shape *mesh, const cairn_shape *other) {
    if (mesh->kind != CAIRN_SHAPE_MESH) return false;
    if (is_convex(other)) return shape_reach(other) > DWARFING_RATIO * mesh->core_reach;
    return other->kind == CAIRN_SHAPE_HEIGHTFIELD || other->core_reach > mesh->core_reach;
}

FORCE_INLINE Choice choose_default(const cairn_shape *a, const cairn_shape *b) {
    const Family of_a = families[a->kind], of_b = families[b->kind];
    if (of_a == COMPOUND || of_b == COMPOUND) return (Choice){0};
    if ((of_a == SURFACE || of_b == SURFACE) && (lies_on(b, a) || lies_on(a, b))) {
        const bool swapped = !lies_on(b, a);
        return (Choice){{is_surface(swapped ? b : a) ? cn_collide_surfaces : cn_collide_solid_surface, false},
                        .swapped = swapped};
    }
    const bool swapped = !defaults[of_a][of_b].run;
    return (Choice){swapped ? defaults[of_b][of_a] : defaults[of_a][of_b], .swapped = swapped};
}

FORCE_INLINE Choice choose_algorithm(const CollisionPair *pair) {
    Choice choice = choose_default(pair->shape_a, pair->shape_b);
    if (!pair->dispatch) return choice;
    const cairn_algorithm *own = &pair->dispatch->pairs[pair->shape_a->kind][pair->shape_b->kind];
    const cairn_algorithm *given =
        own->method ? own : &pair->dispatch->pairs[pair->shape_b->kind][pair->shape_a->kind];
    if (given->method == CAIRN_METHOD_FUNCTION) return (Choice){.function = given, .swapped = given != own};
    if (given->method) choice.entry = (Entry){cn_collide_convex, false};
    choice.by_epa = (given->method ? given->method : pair->dispatch->general) == CAIRN_METHOD_EPA;
    return choice;
}

// ---- Running

static void run_entry(Entry entry, const Encounter *encounter, Collision *result) {
    entry.run(encounter, result);
    if (!entry.closed_form) return;
    encounter->counts->closed_form++;
    const Patch *patch = &result->patches[0];
    const float inner_radius = min_f(encounter->shape_a->inner_radius, encounter->shape_b->inner_radius);
    if (result->count &&
        is_glancing(encounter, patch->normal, least_gap(patch->gaps, patch->count), inner_radius)) {
        result->count = 0;
        cn_collide_convex(encounter, result);
    }
}

FORCE_INLINE void run_in_frame(const CollisionPair *pair, const Choice *choice, CollisionCache *cache,
                               Collision *result, CollisionCounts *counts) {
    const Point origin = pair->shape_a->kind == CAIRN_SHAPE_PLANE
                             ? plane_under(&pair->pose_a, pair->pose_b.position).position
                             : pair->pose_a.position;
    const Vec3 offset = vec_between(origin, pair->pose_b.position);
    Encounter encounter = {pair->shape_a, pair->shape_b,
                           offset,        pair->pose_b.rotation,
                           pair->travel,  pair->margin + vec_length(pair->travel),
                           pair->margin,  pair->slop,
                           cache,         counts,
                           choice->by_epa};
    if (pair->shape_a->kind == CAIRN_SHAPE_SPHERE) { // any axes are a sphere's own
        run_entry(choice->entry, &encounter, result);
        return;
    }
    const Mat3 axes = mat_of_quat(pair->pose_a.rotation);
    encounter.offset = mat_unapply(&axes, offset);
    encounter.travel = mat_unapply(&axes, pair->travel);
    encounter.rotation = quat_mul(quat_conjugate(pair->pose_a.rotation), pair->pose_b.rotation);
    run_entry(choice->entry, &encounter, result);
    for (Patch *patch = result->patches; patch < result->patches + result->count; patch++) {
        patch->normal = mat_apply(&axes, patch->normal);
        patch->approach = mat_apply(&axes, patch->approach);
        for (uint32_t i = 0; i < patch->count; i++) patch->points[i] = mat_apply(&axes, patch->points[i]);
    }
}

FORCE_INLINE void run_in_order(const CollisionPair *pair, const Choice *choice, CollisionCache *cache,
                               Collision *result, CollisionCounts *counts) {
    if (choice->entry.run)
        run_in_frame(pair, choice, cache, result, counts);
    else if (choice->function)
        cn_collide_by_function(pair, choice->function, result, counts);
    else if (pair->shape_a->kind != CAIRN_SHAPE_PLANE || pair->shape_b->kind != CAIRN_SHAPE_PLANE)
        cn_collide_parts(pair, cache, result, counts);
}

// From a patch of the swapped pair. Each point crosses its gap to the other shape.
static void swap_back(Patch *patch, Vec3 between) {
    const Vec3 across = vec_add(between, vec_across(patch->approach, patch->normal));
    for (uint32_t i = 0; i < patch->count; i++)
        patch->points[i] = vec_madd(vec_add(patch->points[i], across), patch->normal, -patch->gaps[i]);
    const cairn_material *first = patch->materials[0];
    patch->materials[0] = patch->materials[1], patch->materials[1] = first;
    patch->normal = vec_negate(patch->normal);
    patch->approach = vec_negate(patch->approach);
}

void cn_collide(const CollisionPair *pair, CollisionCache *cache, Collision *result,
                CollisionCounts *counts) {
    const Choice choice = choose_algorithm(pair);
    result->count = 0;
    result->clearance = 0;
    CollisionPair swapped;
    if (choice.swapped)
        swapped = (CollisionPair){
            pair->shape_b, pair->shape_a, pair->pose_b,  pair->pose_a, vec_negate(pair->travel),
            pair->margin,  pair->slop,    pair->dispatch};
    run_in_order(choice.swapped ? &swapped : pair, &choice, cache, result, counts);
    for (uint32_t i = 0; choice.swapped && i < result->count; i++)
        swap_back(&result->patches[i], vec_between(pair->pose_b.position, pair->pose_a.position));
}

// A compound keeps its axis in the world, and any other pair in the axes of the shape that comes first.
void cn_collide_with_hint(const CollisionPair *pair, Vec3 hint, Collision *result, CollisionCounts *counts) {
    const Choice choice = choose_algorithm(pair);
    const Quat first = choice.swapped ? pair->pose_b.rotation : pair->pose_a.rotation;
    CollisionCache cache = {
        .axis = choice.entry.run ? quat_unrotate(first, choice.swapped ? vec_negate(hint) : hint) : hint};
    cn_collide(pair, &cache, result, counts);
}

// Union-find. A set's root is its lowest mover, and every mover's parent is lower than itself.
#include "dynamics/islands.h"

#include "dynamics/joints/forms.h"
#include "dynamics/sleep.h"

enum { LINKS_A_CHUNK = 1024 };

static uint32_t find_root(uint32_t *parents, uint32_t mover) {
    while (parents[mover] != mover) mover = parents[mover] = parents[parents[mover]];
    return mover;
}

static inline void unite(uint32_t *parents, Ends ends) {
    if (!is_dynamic(ends.places[0] | ends.places[1])) return;
    const uint32_t a = ends.places[0] & PLACE_INDEX, b = ends.places[1] & PLACE_INDEX;
    if (parents[a] == parents[b]) return;
    const uint32_t root_a = find_root(parents, a), root_b = find_root(parents, b);
    parents[a] = parents[b] = parents[max_u32(root_a, root_b)] = min_u32(root_a, root_b);
}

static Ends ends_of(const State *state, const uint32_t bodies[2]) {
    return (Ends){{place_of(state, bodies[0]), place_of(state, bodies[1])}};
}

static void find_ends(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    Islands *islands = context;
    for (uint32_t i = begin; i < end; i++)
        islands->manifold_ends.items[i] =
            ends_of(islands->state, islands->state->awake.links.items[i].bodies);
}

void cn_link_bodies(Islands *islands, uint32_t body_a, uint32_t body_b) {
    const Ends ends = ends_of(islands->state, (uint32_t[]){body_a, body_b});
    if (is_awake(ends.places[0] | ends.places[1]))
        unite(islands->island_of.items, ends);
    else if (is_awake(ends.places[0]) || is_awake(ends.places[1]))
        cn_flag_island(islands->state, is_awake(ends.places[0]) ? body_b : body_a);
}

// A row that another's force bounds is solved in step with it.
static void unite_joint(const State *state, Islands *islands, uint32_t index) {
    const ActiveJoint *joint = &state->awake.joints.items[index];
    JointEnds *ends = &islands->joint_ends.items[index];
    ends->mover = joint_mover(state, joint);
    for (int side = 0; side < JOINT_SIDES; side++)
        unite(islands->island_of.items,
              (Ends){{ends->mover, ends->places[side] = place_of(state, joint->bodies[side])}});
    const uint32_t bound =
        joint->bound == NONE ? NONE : state->sleeping.joint_places.items[joint->bound].active;
    if (bound != NONE)
        unite(islands->island_of.items,
              (Ends){{ends->mover, joint_mover(state, &state->awake.joints.items[bound])}});
}

static void number_islands(const Awake *awake, Islands *islands) {
    uint32_t *parents = islands->island_of.items;
    islands->list.count = 0;
    for (uint32_t i = 0; i < islands->island_of.count; i++) {
        const bool is_root = parents[i] == i;
        parents[i] = is_root ? islands->list.count : parents[parents[i]];
        if (is_root)
            *array_push(&islands->list) = (Island){.kinematic = awake->movers.items[i].inverse_mass == 0};
        islands->list.items[parents[i]].movers++;
        *array_push(&islands->bodies) = awake->movers.items[i].body;
    }
}

static inline void note_manifold(Islands *islands, Ends ends) {
    Island *island = &islands->list.items[islands->island_of.items[dynamic_end(ends)]];
    island->manifolds++;
    if (is_dynamic(ends.places[0] | ends.places[1])) return;
    island->anchored = true;
    island->drivers += is_awake(ends.places[0] | ends.places[1]);
}

static void note_joint(Islands *islands, const ActiveJoint *joint, const JointEnds *ends) {
    Island *island = &islands->list.items[islands->island_of.items[ends->mover]];
    island->joints++;
    for (int side = 0; side < shape_of(joint->traits.form).sides; side++) {
        if (is_dynamic(ends->places[side])) continue;
        island->anchored = true;
        island->drivers += is_awake(ends->places[side]);
    }
}

static bool reserve(const Awake *awake, Islands *islands, Memory *memory) {
    const uint32_t movers = awake->movers.count, joints = awake->joints.count;
    islands->list.count = islands->bodies.count = islands->island_of.count = islands->manifold_ends.count = 0;
    return array_reserve(memory, &islands->list, movers) && array_reserve(memory, &islands->bodies, movers) &&
           array_resize(memory, &islands->island_of, movers) &&
           array_resize(memory, &islands->manifold_ends, awake->links.count) &&
           array_resize(memory, &islands->joint_ends, joints);
}

bool cn_build_islands(State *state, Islands *islands, const Modules *modules, Tools tools) {
    const Awake *awake = &state->awake;
    if (islands->topology == awake->topology && modules->count == 0) return true;
    if (!reserve(awake, islands, tools.memory)) return false;
    uint32_t *parents = islands->island_of.items;
    for (uint32_t i = 0; i < awake->movers.count; i++) parents[i] = i;
    for (uint32_t i = 0; i < awake->joints.count; i++) unite_joint(state, islands, i);
    islands->state = state;
    cn_parallel_for(tools.tasks, awake->links.count, LINKS_A_CHUNK, find_ends, islands);
    for (uint32_t i = 0; i < awake->links.count; i++) unite(parents, islands->manifold_ends.items[i]);
    for (const Module *module = modules->items; module < modules->items + modules->count; module++)
        if (module->link) module->link(module->self, islands);

    number_islands(awake, islands);
    for (uint32_t i = 0; i < awake->joints.count; i++)
        note_joint(islands, &awake->joints.items[i], &islands->joint_ends.items[i]);
    for (uint32_t i = 0; i < awake->links.count; i++) note_manifold(islands, islands->manifold_ends.items[i]);
    islands->topology = awake->topology;
    islands->builds++;
    return true;
}

void cn_release_islands(Memory *memory, Islands *islands) {
    array_release(memory, &islands->list);
    array_release(memory, &islands->island_of);
    array_release(memory, &islands->bodies);
    array_release(memory, &islands->manifold_ends);
    array_release(memory, &islands->joint_ends);
}

// Union-find, by all threads at once. A set's root is its lowest mover and every mover's parent is lower than
// itself, so the sets and their roots come out the same in whatever order the links are made.
#include "dynamics/islands.h"

#include "dynamics/joints/forms.h"
#include "dynamics/sleep.h"

enum { MOVERS_A_CHUNK = 1024, LINKS_A_CHUNK = 1024, TALLIES = 128 };

// Each mover on the way is hung from its grandparent. Any ancestor will do, so a race is harmless.
static uint32_t find_root(SharedCount *parents, uint32_t mover) {
    for (;;) {
        const uint32_t parent = shared_get(&parents[mover]), above = shared_get(&parents[parent]);
        if (parent == above) return parent;
        shared_set(&parents[mover], above);
        mover = above;
    }
}

// If another thread has hung the higher root meanwhile, the search goes on from there.
static inline void unite(SharedCount *parents, Ends ends) {
    if (!is_dynamic(ends.places[0] | ends.places[1])) return;
    uint32_t a = ends.places[0] & PLACE_INDEX, b = ends.places[1] & PLACE_INDEX;
    if (shared_get(&parents[a]) == shared_get(&parents[b])) return;
    do a = find_root(parents, a), b = find_root(parents, b);
    while (a != b && !shared_replace(&parents[max_u32(a, b)], max_u32(a, b), min_u32(a, b)));
}

static Ends ends_of(const State *state, const uint32_t bodies[2]) {
    return (Ends){{place_of(state, bodies[0]), place_of(state, bodies[1])}};
}

static void part_movers(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    Islands *islands = context;
    for (uint32_t i = begin; i < end; i++) {
        shared_set(&islands->parents.items[i], i);
        islands->bodies.items[i] = islands->state->awake.movers.items[i].body;
    }
}

static void unite_manifolds(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    Islands *islands = context;
    for (uint32_t i = begin; i < end; i++)
        unite(islands->parents.items, islands->manifold_ends.items[i] = ends_of(
                                          islands->state, islands->state->awake.links.items[i].bodies));
}

// A row that another's force bounds is solved in step with it.
static void unite_joint(const State *state, Islands *islands, uint32_t index) {
    const ActiveJoint *joint = &state->awake.joints.items[index];
    JointEnds *ends = &islands->joint_ends.items[index];
    ends->mover = joint_mover(state, joint);
    for (int side = 0; side < JOINT_SIDES; side++)
        unite(islands->parents.items,
              (Ends){{ends->mover, ends->places[side] = place_of(state, joint->bodies[side])}});
    const uint32_t bound =
        joint->bound == NONE ? NONE : state->sleeping.joint_places.items[joint->bound].active;
    if (bound != NONE)
        unite(islands->parents.items,
              (Ends){{ends->mover, joint_mover(state, &state->awake.joints.items[bound])}});
}

static void unite_joints(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    Islands *islands = context;
    for (uint32_t i = begin; i < end; i++) unite_joint(islands->state, islands, i);
}

static void unite_couplings(const Couplings *couplings, Islands *islands) {
    for (uint32_t i = 0; i < couplings->ties.count; i++) {
        const Tie tie = couplings->ties.items[i];
        if (tie.other != NONE) unite(islands->parents.items, (Ends){{tie.mover, tie.other}});
    }
}

static void number_islands(Islands *islands) {
    uint32_t *island_of = islands->island_of.items;
    for (uint32_t i = 0; i < islands->island_of.count; i++) {
        const uint32_t parent = shared_get(&islands->parents.items[i]);
        island_of[i] = parent == i ? islands->list.count : island_of[parent];
        if (parent == i)
            *array_push(&islands->list) =
                (Island){.kinematic = !is_dynamic(place_of(islands->state, islands->bodies.items[i]))};
        islands->list.items[island_of[i]].movers++;
    }
}

// ---- Counting each island's constraints

// Threads would fight over the counts of a large island, so each keeps a few tallies of its own.
typedef struct {
    uint32_t island, count;
} Tally;

typedef struct {
    Islands *islands;
    bool joints; // and not manifolds
    Tally tallies[TALLIES];
} Census;

static void hand_in(const Census *census, Tally tally) {
    Island *island = &census->islands->list.items[tally.island];
    if (tally.count) shared_add(census->joints ? &island->joints : &island->manifolds, tally.count);
}

static inline void count_constraint(Census *census, uint32_t mover, const Place *places, int sides) {
    const uint32_t index = census->islands->island_of.items[mover];
    Tally *tally = &census->tallies[index % TALLIES];
    if (tally->island != index) hand_in(census, *tally), *tally = (Tally){index, 0};
    tally->count++;
    Island *island = &census->islands->list.items[index];
    for (int side = 0; side < sides; side++) {
        if (is_dynamic(places[side])) continue;
        if (!shared_get(&island->anchored)) shared_set(&island->anchored, true);
        if (is_awake(places[side])) shared_add(&island->drivers, 1);
    }
}

static void count_manifolds(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    Census census = {context, .joints = false};
    for (const Ends *ends = census.islands->manifold_ends.items + begin; begin++ < end; ends++)
        count_constraint(&census, dynamic_end(*ends), ends->places, 2);
    for (int i = 0; i < TALLIES; i++) hand_in(&census, census.tallies[i]);
}

static void count_joints(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    Census census = {context, .joints = true};
    for (uint32_t i = begin; i < end; i++) {
        const JointEnds *ends = &census.islands->joint_ends.items[i];
        count_constraint(&census, ends->mover, ends->places,
                         shape_of(census.islands->state->awake.joints.items[i].traits.form).sides);
    }
    for (int i = 0; i < TALLIES; i++) hand_in(&census, census.tallies[i]);
}

static void count_couplings(const Couplings *couplings, const Islands *islands) {
    for (uint32_t i = 0; i < couplings->ties.count; i++) {
        const Tie tie = couplings->ties.items[i];
        Island *island = &islands->list.items[islands->island_of.items[tie.mover]];
        island->couplings += tie.other == NONE;
        if (tie.holds) shared_set(&island->anchored, true);
    }
}

// ---- The stage

static bool reserve(const Awake *awake, Islands *islands, Memory *memory) {
    const uint32_t movers = awake->movers.count, joints = awake->joints.count;
    islands->list.count = islands->bodies.count = islands->island_of.count = islands->manifold_ends.count = 0;
    return array_reserve(memory, &islands->list, movers) && array_resize(memory, &islands->bodies, movers) &&
           array_reserve(memory, &islands->parents, movers) &&
           array_resize(memory, &islands->island_of, movers) &&
           array_resize(memory, &islands->manifold_ends, awake->links.count) &&
           array_resize(memory, &islands->joint_ends, joints);
}

bool cn_build_islands(State *state, Islands *islands, Couplings *couplings, Tools tools) {
    const Awake *awake = &state->awake;
    if (cn_tie_couplings(state, couplings)) islands->topology = awake->topology - 1;
    if (islands->topology == awake->topology) return true;
    if (!reserve(awake, islands, tools.memory)) return false;
    islands->state = state;
    cn_parallel_for(tools.tasks, awake->movers.count, MOVERS_A_CHUNK, part_movers, islands);
    cn_parallel_for(tools.tasks, awake->joints.count, LINKS_A_CHUNK, unite_joints, islands);
    cn_parallel_for(tools.tasks, awake->links.count, LINKS_A_CHUNK, unite_manifolds, islands);
    unite_couplings(couplings, islands);

    number_islands(islands);
    count_couplings(couplings, islands);
    cn_parallel_for(tools.tasks, awake->joints.count, LINKS_A_CHUNK, count_joints, islands);
    cn_parallel_for(tools.tasks, awake->links.count, LINKS_A_CHUNK, count_manifolds, islands);
    islands->topology = awake->topology;
    islands->builds++;
    return true;
}

void cn_release_islands(Memory *memory, Islands *islands) {
    array_release(memory, &islands->list);
    array_release(memory, &islands->island_of);
    array_release(memory, &islands->bodies);
    array_release(memory, &islands->parents);
    array_release(memory, &islands->manifold_ends);
    array_release(memory, &islands->joint_ends);
}

#include "dynamics/contacts.h"

#include "core/lanes.h"
#include "core/sort.h"
#include "dynamics/graph.h"
#include "dynamics/pair_contact.h"
#include "dynamics/sleep.h"

enum { PAIRS_A_CHUNK = 256, PREFETCH_LEAD = 4 };

// Room is made for one pair in this many to change. More than that, as when a level loads, take turns.
enum { PAIRS_A_CHANGE = 4 };

typedef struct {
    State *state;
    const Rules *rules;
    ContactScratch *scratch;
    float least_margin;
    uint32_t first;                 // pair
    SharedCount changes, manifolds; // they run on past the capacities
    SharedCount overrun;            // not zero once either has
    SharedCount lock;
    ContactCounts *counts;
} Job;

// b's motion as a sees it.
static inline Motion relative_motion(const State *state, const Pair *pair) {
    const Motion *a = motion_of(state, pair->bodies[0]), *b = motion_of(state, pair->bodies[1]);
    return (Motion){vec_sub(b->travel, a->travel), a->swing + b->swing, vec_sub(b->shift, a->shift),
                    a->swung + b->swung, a->turn + b->turn};
}

void cn_add_counts(ContactCounts *counts, ContactCounts more) {
    counts->pairs += more.pairs;
    counts->bad_edits += more.bad_edits;
    counts->calls.closed_form += more.calls.closed_form;
    counts->calls.gjk += more.calls.gjk;
    counts->calls.xenocollide += more.calls.xenocollide;
    counts->calls.epa += more.calls.epa;
    counts->calls.bad_patches += more.calls.bad_patches;
}

static inline void count_change(ContactCounts *counts, const PairChange *change) {
    cn_add_counts(counts, (ContactCounts){!change->parted, change->bad_edit, change->calls});
}

// ---- One pair

static inline uint32_t count_manifolds(const Awake *awake, const Pair *pair) {
    uint32_t count = 0;
    FOR_MANIFOLDS(index, awake, pair) { count++; }
    return count;
}

// Overwrites the manifolds that the pair has, and returns how many those are.
static uint32_t update_pair(Awake *awake, const PairChange *change, const Manifold *manifolds) {
    Pair *pair = &awake->pairs.items[change->pair];
    uint32_t count = 0;
    for (uint32_t index = pair->manifold; index != NONE && count < change->count;
         index = awake->links.items[index].next, count++) {
        awake->manifolds.items[index] = manifolds[count];
        awake->links.items[index].single = manifolds[count].gaps[1] == NO_POINT;
    }
    pair->slack = change->slack;
    pair->waived = change->waived;
    pair->step = (uint32_t)awake->steps + 1;
    awake->caches.items[change->pair] = change->cache;
    return count;
}

static void note_change(Job *job, PairChange *change, const Manifold *manifolds) {
    ContactScratch *scratch = job->scratch;
    const uint32_t index = shared_add(&job->changes, 1);
    change->first = change->count ? shared_add(&job->manifolds, change->count) : 0;
    if (index >= scratch->changes.capacity || change->first + change->count > scratch->manifolds.capacity) {
        shared_set(&job->overrun, true);
        return;
    }
    scratch->changes.items[index] = *change;
    for (uint32_t i = 0; i < change->count; i++) scratch->manifolds.items[change->first + i] = manifolds[i];
}

static bool have_parted(const State *state, const Pair *pair) {
    if (pair->manifold != NONE || pair->touching) return false;
    const Bounds a = cn_collider_box(state, pair->colliders[0]),
                 b = cn_collider_box(state, pair->colliders[1]);
    return !bounds_overlap(&a, &b);
}

static void collide_pair(Job *job, uint32_t index, ContactCounts *counts) {
    State *state = job->state;
    const Pair *pair = &state->awake.pairs.items[index];
    PairChange change = {
        .pair = index, .parted = have_parted(state, pair), .cache = state->awake.caches.items[index]};
    if (change.parted) {
        note_change(job, &change, NULL);
        return;
    }
    CollisionPair shapes = shapes_of(state, pair, job->least_margin);
    Manifold manifolds[MAX_PATCHES];
    shapes.dispatch = dispatch_of(job->rules);
    const Motion motion = relative_motion(state, pair);
    find_manifolds(state, job->rules, pair, &shapes, &motion, &change, manifolds);
    if (change.count != count_manifolds(&state->awake, pair)) {
        note_change(job, &change, manifolds);
        return;
    }
    update_pair(&state->awake, &change, manifolds);
    count_change(counts, &change);
}

// ---- Which pairs are due

// How far two bodies go relative to each other, by one row of their Motions: a vector, and a swing.
FORCE_INLINE Lane reach_of(const Motion *motions[2][LANE_WIDTH], size_t offset) {
    Lane rows[2][4];
    UNROLL for (int side = 0; side < 2; side++) {
        const float *at[LANE_WIDTH];
        UNROLL for (int i = 0; i < LANE_WIDTH; i++) at[i] =
            (const void *)((const char *)motions[side][i] + offset);
        gather_row(at, rows[side]);
    }
    const Lane x = sub(rows[1][0], rows[0][0]), y = sub(rows[1][1], rows[0][1]),
               z = sub(rows[1][2], rows[0][2]);
    return add(root(madd(madd(mul(x, x), y, y), z, z)), add(rows[0][3], rows[1][3]));
}

// Spends the slack of a few pairs, and lists those whose slack has run out. Which they are cannot be
// predicted, so there is no branch on it. Returns how many.
static uint32_t list_due_pairs(Job *job, uint32_t first, uint32_t count, uint32_t *due) {
    const State *state = job->state;
    const uint32_t next_step = (uint32_t)state->awake.steps + 1;
    const Motion *motions[2][LANE_WIDTH];
    UNROLL for (uint32_t i = 0; i < LANE_WIDTH; i++) {
        const Pair *pair = &state->awake.pairs.items[first + min_u32(i, count - 1)];
        motions[0][i] = motion_of(state, pair->bodies[0]), motions[1][i] = motion_of(state, pair->bodies[1]);
    }
    float spent[LANE_WIDTH], needed[LANE_WIDTH];
    store_lanes(spent, reach_of(motions, offsetof(Motion, shift)));
    store_lanes(needed, reach_of(motions, offsetof(Motion, travel)));
    uint32_t listed = 0;
    for (uint32_t i = 0; i < count; i++) {
        Pair *pair = &state->awake.pairs.items[first + i];
        if (pair->step == next_step) continue;
        if (pair->unsolved) { // which is collided after the solver
            if (have_parted(state, pair)) note_change(job, &(PairChange){first + i, .parted = true}, NULL);
            continue;
        }
        // Slack that has run out stays so, however often a step is tried again.
        const bool stands = (pair->slack -= spent[i]) >= needed[i];
        pair->step = next_step - !stands;
        due[listed] = first + i;
        listed += !stands;
    }
    return listed;
}

// ---- A chunk of pairs

// A pair's records lie all over memory, and waiting for them one by one would take longer than most pairs do.
FORCE_INLINE void prefetch_pair(const State *state, uint32_t index) {
    const Pair *pair = &state->awake.pairs.items[index];
    UNROLL for (int side = 0; side < 2; side++) {
        const Collider *collider = &state->catalog.colliders.items[pair->colliders[side]];
        PREFETCH(&collider->shape), PREFETCH(&collider->material.user_id);
        prefetch_record(pose_of(state, pair->bodies[side]), offsetof(Mover, body));
    }
    PREFETCH(&state->awake.caches.items[index]);
    if (pair->manifold == NONE) return;
    prefetch_record(&state->awake.manifolds.items[pair->manifold], sizeof(Manifold));
    PREFETCH(&state->awake.links.items[pair->manifold]);
}

static void collide_chunk(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    Job *job = context;
    const State *state = job->state;
    ContactCounts counts = {0};
    for (begin += job->first, end += job->first; begin < end && !shared_get(&job->overrun);) {
        uint32_t due[PAIRS_A_CHUNK + LANE_WIDTH], count = 0;
        for (; begin < end && count < PAIRS_A_CHUNK; begin += LANE_WIDTH)
            count += list_due_pairs(job, begin, min_u32(end - begin, LANE_WIDTH), due + count);
        for (uint32_t i = 0; i < count + PREFETCH_LEAD; i++) {
            if (i < count) prefetch_pair(state, due[i]);
            if (i >= PREFETCH_LEAD) collide_pair(job, due[i - PREFETCH_LEAD], &counts);
        }
    }
    if (counts.pairs == 0) return;
    spin_lock(&job->lock);
    cn_add_counts(job->counts, counts);
    spin_unlock(&job->lock);
}

// ---- All pairs

static void apply_change(State *state, const PairChange *change, const Manifold *all) {
    Awake *awake = &state->awake;
    const Pair *pair = &awake->pairs.items[change->pair];
    if (change->parted) {
        cn_remove_pair(awake, change->pair);
        return;
    }
    for (uint32_t count = count_manifolds(awake, pair); count > change->count; count--)
        cn_return_colour(state, CONTACT_COLOURS, pair->bodies, cn_remove_manifold(awake, change->pair));
    const Manifold *manifolds = change->count ? all + change->first : NULL;
    for (uint32_t i = update_pair(awake, change, manifolds); i < change->count; i++)
        cn_add_manifold(awake, change->pair, &manifolds[i],
                        cn_take_colour(state, CONTACT_COLOURS, pair->bodies));
    awake->touches_sleepers |= change->count && marks_of(state, pair) & PLACE_ASLEEP;
}

// From the last pair to the first, so that a removal moves only a pair that is done with.
static void apply_changes(State *state, ContactScratch *scratch, uint32_t count, ContactCounts *counts) {
    for (uint32_t i = 0; i < count; i++)
        scratch->order.items[i] = (uint64_t)scratch->changes.items[i].pair << 32 | i;
    cn_sort_keys(scratch->order.items, scratch->spare.items, count);
    for (uint32_t i = count; i--;) {
        const PairChange *change = &scratch->changes.items[(uint32_t)scratch->order.items[i]];
        apply_change(state, change, scratch->manifolds.items);
        count_change(counts, change);
    }
}

static bool reserve_notes(Memory *memory, ContactScratch *scratch, uint32_t changes, uint32_t manifolds) {
    return array_reserve(memory, &scratch->changes, changes) &&
           array_reserve(memory, &scratch->manifolds, max_u32(changes, manifolds)) &&
           array_reserve(memory, &scratch->order, scratch->changes.capacity) &&
           array_reserve(memory, &scratch->spare, scratch->changes.capacity);
}

// Not until every change is in: a step that is tried again would wake them before the rest.
static void flag_touched_sleepers(State *state) {
    Awake *awake = &state->awake;
    for (uint32_t i = 0; i < awake->links.count && awake->touches_sleepers; i++)
        for (int side = 0; side < 2; side++) flag_if_dynamic(state, awake->links.items[i].bodies[side]);
    awake->touches_sleepers = false;
}

// Changes are applied in the same order whether the pairs take turns or not.
bool cn_make_contacts(State *state, ContactScratch *scratch, Tools tools, ContactCounts *counts) {
    Awake *awake = &state->awake;
    const uint32_t room = min_u32(awake->pairs.count, PAIRS_A_CHUNK + awake->pairs.count / PAIRS_A_CHANGE);
    for (uint32_t end = awake->pairs.count, span = end, manifolds = 0; end > 0;) {
        if (!reserve_notes(tools.memory, scratch, room, manifolds)) return false;
        Job job = {
            state,           tools.rules, scratch, least_margin(&awake->settings), end - min_u32(span, end),
            .counts = counts};
        cn_parallel_for(tools.tasks, end - job.first, PAIRS_A_CHUNK, collide_chunk, &job);
        if (counts->pairs || shared_get(&job.changes)) mark_all(&awake->changed_pairing);
        if (shared_get(&job.overrun)) {
            if (span == room) manifolds = shared_get(&job.manifolds);
            span = room;
            continue;
        }
        if (!cn_reserve_manifolds(tools.memory, awake, shared_get(&job.manifolds))) return false;
        apply_changes(state, scratch, shared_get(&job.changes), counts);
        end = job.first;
    }
    flag_touched_sleepers(state);
    return true;
}

void cn_release_contact_scratch(Memory *memory, ContactScratch *scratch) {
    array_release(memory, &scratch->changes);
    array_release(memory, &scratch->manifolds);
    array_release(memory, &scratch->order);
    array_release(memory, &scratch->spare);
}

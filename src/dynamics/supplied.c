#include "dynamics/supplied.h"

#include "core/sort.h"
#include "dynamics/graph.h"
#include "dynamics/handles.h"
#include "dynamics/manifold.h"
#include "dynamics/sleep.h"

#include <string.h>

bool cn_find_supplied_bodies(const State *state, const Supplied *contact, uint32_t bodies[2]) {
    for (int side = 0; side < 2; side++) {
        bodies[side] = body_of_handle(state, contact->bodies[side]);
        if ((bodies[side] == NONE && contact->bodies[side].id) ||
            place_of(state, bodies[side]) & PLACE_DISABLED)
            return false;
    }
    return is_dynamic(place_of(state, bodies[0])) || is_dynamic(place_of(state, bodies[1]));
}

void cn_wake_for_supplied(State *state) {
    const Awake *awake = &state->awake;
    for (uint32_t i = awake->supplied_before; i < awake->supplied.count; i++) {
        const Supplied *contact = &awake->supplied.items[i];
        uint32_t bodies[2];
        if (!cn_find_supplied_bodies(state, contact, bodies)) continue;
        if (is_awake(place_of(state, bodies[0])) || is_awake(place_of(state, bodies[1])) ||
            !vec_is_zero(vec_import(contact->material.surface_velocity)))
            flag_if_dynamic(state, bodies[0]), flag_if_dynamic(state, bodies[1]);
    }
}

// A body that has no centre takes the other's. False if the points are too far from it to mean anything.
static bool make_manifold(const State *state, Supplied *contact, const uint32_t bodies[2]) {
    const Mover *a = mover_of(state, bodies[0]), *b = mover_of(state, bodies[1]);
    if (!a && !b) return false;
    if (!a) a = b;
    if (!b) b = a;
    const ManifoldFrame frame = {.offset = vec_between(centre_of(a), centre_of(b)),
                                 .slop = slop_for(min_f(a->inner_radius, b->inner_radius))};
    Patch patch;
    if (!cn_import_patch(&contact->patch, centre_of(b), &patch)) return false;
    fill_manifold(&contact->manifold, &frame, &patch, &contact->material);
    return true;
}

// ---- Handing on forces

// Keys sort by a hash of the two bodies, and hold the contact's place.
static uint64_t key_of(const Awake *awake, uint32_t index) {
    const cairn_body *bodies = awake->supplied.items[index].bodies;
    return ((bodies[0].id * UINT64_C(0x9E3779B97F4A7C15) + bodies[1].id) * UINT64_C(0xBF58476D1CE4E5B9) >> 32)
               << 32 |
           index;
}

// The nearest new contact of the same bodies that faces the same way, among these.
static Manifold *heir_of(const Awake *awake, const Supplied *old, const uint64_t *keys, const uint64_t *end) {
    Manifold *heir = NULL;
    float least = INFINITY;
    for (const uint64_t *key = keys; key < end; key++) {
        Supplied *contact = &awake->supplied.items[(uint32_t)*key];
        const float distance =
            vec_length_squared(vec_sub(contact->manifold.arms[0].vector, old->manifold.arms[0].vector));
        if (memcmp(contact->bodies, old->bodies, sizeof old->bodies) == 0 && distance < least &&
            vec_dot(contact->manifold.normal, old->manifold.normal) > INHERITING_COSINE)
            least = distance, heir = &contact->manifold;
    }
    return heir;
}

// Among the keys of one hash, the old contacts come first.
static void hand_on_forces(const Awake *awake, uint64_t *keys) {
    const uint32_t count = awake->supplied.count;
    for (uint32_t i = 0; i < count; i++) keys[i] = key_of(awake, i);
    cn_sort_keys(keys, keys + count, count);
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        uint32_t first_new = first;
        for (; end < count && keys[end] >> 32 == keys[first] >> 32; end++)
            first_new += (uint32_t)keys[end] < awake->supplied_before;
        for (uint32_t i = first; i < first_new; i++) {
            const Supplied *old = &awake->supplied.items[(uint32_t)keys[i]];
            Manifold *heir = heir_of(awake, old, keys + first_new, keys + end);
            if (heir) inherit_forces(heir, &old->manifold), heir->impulse += old->manifold.impulse;
        }
    }
}

// ---- Into the graph and out

static bool is_used(const Supplied *contact) { return !vec_is_zero(contact->manifold.normal); }

static void attach(State *state, Supplied *contact, const uint32_t bodies[2]) {
    Awake *awake = &state->awake;
    contact->index = awake->manifolds.count;
    *array_push(&awake->manifolds) = contact->manifold;
    *array_push(&awake->links) = (Link){{bodies[0], bodies[1]},
                                        NONE,
                                        NONE,
                                        cn_take_colour(state, CONTACT_COLOURS, bodies),
                                        contact->patch.count == 1};
    awake->topology++;
    for (int side = 0; side < 2 && is_belt(&contact->manifold); side++)
        if (is_dynamic(place_of(state, bodies[side])))
            shared_set(&mover_of(state, bodies[side])->conveyed, true);
}

bool cn_attach_supplied(State *state, WordArray *scratch, Memory *memory) {
    Awake *awake = &state->awake;
    uint32_t bodies[2];
    if (awake->supplied.count == awake->supplied_before) return true;
    if (!array_reserve(memory, scratch, 2 * (uint64_t)awake->supplied.count) ||
        !cn_reserve_manifolds(memory, awake, awake->supplied.count - awake->supplied_before))
        return false;
    for (uint32_t i = awake->supplied_before; i < awake->supplied.count; i++) {
        Supplied *contact = &awake->supplied.items[i];
        if (!cn_find_supplied_bodies(state, contact, bodies) || !make_manifold(state, contact, bodies))
            contact->manifold = (Manifold){0};
    }
    hand_on_forces(awake, scratch->items);
    for (uint32_t i = awake->supplied_before; i < awake->supplied.count; i++) {
        Supplied *contact = &awake->supplied.items[i];
        if (is_used(contact) && cn_find_supplied_bodies(state, contact, bodies) &&
            (is_awake_dynamic(place_of(state, bodies[0])) || is_awake_dynamic(place_of(state, bodies[1]))))
            attach(state, contact, bodies);
    }
    return true;
}

void cn_detach_supplied(State *state, bool solved) {
    Awake *awake = &state->awake;
    uint32_t attached = 0, kept = 0;
    for (uint32_t i = awake->supplied_before; i < awake->supplied.count; i++) {
        Supplied *contact = &awake->supplied.items[i];
        if (contact->index != NONE) {
            const Link *link = &awake->links.items[contact->index];
            cn_return_colour(state, CONTACT_COLOURS, link->bodies, link->colour);
            contact->manifold = awake->manifolds.items[contact->index];
            contact->index = NONE;
            attached++;
        }
        if (solved && is_used(contact)) awake->supplied.items[kept++] = *contact;
    }
    awake->manifolds.count = awake->links.count -= attached;
    awake->topology += attached > 0;
    if (solved) awake->supplied.count = awake->supplied_before = kept;
}

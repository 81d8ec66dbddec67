// A world's contacts without its solver: the dispatch table, updating, and reading.
#include "dynamics/api/calls.h"
#include "dynamics/events.h"
#include "dynamics/pair_contact.h"

cairn_status cairn_world_set_dispatch(cairn_world *world, const cairn_dispatch *dispatch) {
    if (!world || !cn_check_dispatch(&world->last_error, dispatch)) return refusal(world);
    State *state = &world->state;
    world->has_dispatch = dispatch != NULL;
    if (dispatch) world->dispatch = *dispatch;
    for (uint32_t body = 0; body < state->catalog.bodies.count; body++)
        if (!(place_of(state, body) & PLACE_STATIC)) cn_disturb_body(state, body);
    return CAIRN_OK;
}

cairn_dispatch cairn_world_dispatch(const cairn_world *world) {
    return world && world->has_dispatch ? world->dispatch : cairn_dispatch_defaults();
}

cairn_status cairn_world_update_contacts(cairn_world *world) {
    if (!world) return refusal(world);
    const FloatMode host = cn_float_mode_enter();
    cn_forget_events(&world->state.awake);
    const bool done = cn_update_contacts(world);
    cn_float_mode_leave(host);
    if (done) cn_publish_events(&world->state.awake);
    return done || cn_fail_memory(&world->last_error, "updating contacts") ? CAIRN_OK : refusal(world);
}

// ---- Reading

typedef struct {
    const cairn_world *world;
    cairn_contact *contacts;
    uint32_t capacity, count;
} Listing;

static bool is_alive(const State *state, const Pair *pair) {
    return in_use(state->catalog.colliders.items[pair->colliders[0]].slot) &&
           in_use(state->catalog.colliders.items[pair->colliders[1]].slot);
}

static void list_patch(Listing *listing, const Pair *pair, const Patch *patch, Point origin) {
    const State *state = &listing->world->state;
    if (listing->count++ >= listing->capacity) return;
    listing->contacts[listing->count - 1] =
        (cairn_contact){collider_handle(state, pair->colliders[0]),
                        collider_handle(state, pair->colliders[1]), body_handle(state, pair->bodies[0]),
                        body_handle(state, pair->bodies[1]), cn_export_patch(patch, origin)};
}

static void list_manifold(Listing *listing, const Pair *pair, const Manifold *manifold) {
    if (!is_alive(&listing->world->state, pair)) return;
    Patch patch = {.normal = manifold->normal};
    for (; patch.count < MAX_POINTS && manifold->gaps[patch.count] != NO_POINT; patch.count++)
        patch.points[patch.count] = manifold->arms[patch.count].vector,
        patch.gaps[patch.count] = manifold->gaps[patch.count];
    list_patch(listing, pair, &patch, centre_of(mover_of(&listing->world->state, pair->bodies[1])));
}

// It keeps no points, so they are found again.
static void list_unsolved(Listing *listing, const Pair *pair) {
    const cairn_world *world = listing->world;
    if (!is_alive(&world->state, pair)) return;
    CollisionPair shapes = shapes_of(&world->state, pair, least_margin(&world->state.awake.settings));
    Collision found;
    shapes.dispatch = world->has_dispatch ? &world->dispatch : NULL;
    cn_collide(&shapes, &(CollisionCache){0}, &found, &(CollisionCounts){0});
    for (uint32_t i = 0; i < found.count; i++)
        list_patch(listing, pair, &found.patches[i], shapes.pose_b.position);
}

uint32_t cairn_world_contacts(const cairn_world *world, cairn_contact *contacts, uint32_t capacity) {
    if (!world) return 0;
    const Awake *awake = &world->state.awake;
    const Sleeping *sleeping = &world->state.sleeping;
    Listing listing = {world, contacts, contacts ? capacity : 0, 0};
    const FloatMode host = cn_float_mode_enter();
    for (uint32_t i = 0; i < awake->pairs.count; i++) {
        const Pair *pair = &awake->pairs.items[i];
        if (pair->meets) list_unsolved(&listing, pair);
        for (uint32_t index = pair->manifold; index != NONE; index = awake->links.items[index].next)
            list_manifold(&listing, pair, &awake->manifolds.items[index]);
    }
    for (uint32_t island = 0; island < sleeping->islands.count; island++) {
        FOR_LIST(index, sleeping->contacts, sleeping->islands.items[island].first_contact) {
            list_manifold(&listing, &sleeping->contacts.items[index].pair,
                          &sleeping->contacts.items[index].manifold);
        }
    }
    cn_float_mode_leave(host);
    return listing.count;
}

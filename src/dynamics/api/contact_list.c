#include "dynamics/api/contact_list.h"

#include "dynamics/pair_contact.h"
#include "dynamics/supplied.h"

typedef struct {
    const cairn_world *world;
    uint32_t body;
    ContactVisitor *visit;
    void *context;
} Listing;

static bool is_wanted(const Listing *listing, const uint32_t bodies[2]) {
    return listing->body == NONE || bodies[0] == listing->body || bodies[1] == listing->body;
}

// A call may have left the pair with nothing to say, until the next step reviews it.
static bool is_current(const State *state, const Pair *pair) {
    return has_both_colliders(state, pair) && !(marks_of(state, pair) & PLACE_REMADE);
}

// Its arms are from `centre`.
static void read_manifold(const Manifold *manifold, Point centre, cairn_contact *contact) {
    Patch patch = {.normal = manifold->normal};
    for (; patch.count < MAX_POINTS && manifold->gaps[patch.count] != NO_POINT; patch.count++) {
        patch.points[patch.count] = manifold->arms[patch.count].vector;
        patch.gaps[patch.count] = manifold->gaps[patch.count];
        contact->forces[patch.count] = manifold->forces[patch.count];
    }
    const Vec3 tangent = vec_perpendicular(manifold->normal);
    const Vec3 belt = vec_madd(vec_scale(tangent, manifold->belt[0]), vec_cross(manifold->normal, tangent),
                               manifold->belt[1]);
    contact->patch = cn_export_patch(&patch, centre);
    contact->material =
        (cairn_contact_material){manifold->friction, manifold->static_friction, manifold->restitution,
                                 manifold->rolling_arm, vec_export(belt)};
    contact->material_a = manifold->arms[1].material_id, contact->material_b = manifold->arms[2].material_id;
    contact->impulse = manifold->impulse;
    contact->friction = vec_export(manifold->shear);
    contact->torque =
        vec_export(vec_madd(manifold->rolling_torque.vector, manifold->normal, manifold->twist));
}

static void list_manifold(const Listing *listing, const Pair *pair, const Manifold *manifold,
                          uint32_t colour) {
    const State *state = &listing->world->state;
    if (!is_wanted(listing, pair->bodies) || !is_current(state, pair)) return;
    cairn_contact contact = contact_between(state, pair);
    read_manifold(manifold, centre_of(mover_of(state, pair->bodies[1])), &contact);
    listing->visit(listing->context, &contact, colour);
}

// It keeps no points, so they are found again.
static void list_unsolved(const Listing *listing, const Pair *pair) {
    const State *state = &listing->world->state;
    if (!is_wanted(listing, pair->bodies) || !is_current(state, pair)) return;
    CollisionPair shapes = shapes_of(state, pair, least_margin(&state->awake.settings));
    Collision found;
    shapes.dispatch = dispatch_of(&listing->world->rules);
    cn_collide(&shapes, &(CollisionCache){0}, &found, &(CollisionCounts){0});
    cairn_contact contact = contact_between(state, pair);
    for (uint32_t i = 0; i < found.count; i++) {
        contact.patch = cn_export_patch(&found.patches[i], shapes.pose_b.position);
        listing->visit(listing->context, &contact, NONE);
    }
}

static void list_supplied(const Listing *listing, const Supplied *supplied) {
    const State *state = &listing->world->state;
    uint32_t bodies[2];
    if (!cn_find_supplied_bodies(state, supplied, bodies) || !is_wanted(listing, bodies)) return;
    const Mover *b = mover_of(state, bodies[1]);
    cairn_contact contact = {.body_a = supplied->bodies[0], .body_b = supplied->bodies[1]};
    read_manifold(&supplied->manifold, centre_of(b ? b : mover_of(state, bodies[0])), &contact);
    listing->visit(listing->context, &contact, NONE);
}

static void list_island(const Listing *listing, uint32_t island) {
    const Sleeping *sleeping = &listing->world->state.sleeping;
    FOR_LIST(index, sleeping->contacts, sleeping->islands.items[island].first_contact) {
        list_manifold(listing, &sleeping->contacts.items[index].pair,
                      &sleeping->contacts.items[index].manifold, NONE);
    }
}

// A dynamic body's manifolds are all awake, or all in its own island.
void cn_visit_contacts(const cairn_world *world, uint32_t body, ContactVisitor *visit, void *context) {
    const Awake *awake = &world->state.awake;
    const Sleeping *sleeping = &world->state.sleeping;
    const Listing listing = {world, body, visit, context};
    const Place place = place_of(&world->state, body);
    if (place & PLACE_DISABLED) return;
    for (uint32_t i = 0; i < awake->links.count && !(is_dynamic(place) && place & PLACE_ASLEEP); i++) {
        const Link *link = &awake->links.items[i];
        if (is_wanted(&listing, link->bodies))
            list_manifold(&listing, &awake->pairs.items[link->pair], &awake->manifolds.items[i],
                          link->colour);
    }
    FOR_WATCHED_PAIRS(pair, awake) {
        if (pair->unsolved && pair->touching && !(pair->flags & CAIRN_SENSOR)) list_unsolved(&listing, pair);
    }
    for (uint32_t i = 0; i < awake->supplied_before; i++) list_supplied(&listing, &awake->supplied.items[i]);
    for (uint32_t island = 0; island < sleeping->islands.count && !is_dynamic(place); island++)
        list_island(&listing, island);
    if (is_dynamic(place) && place & PLACE_ASLEEP)
        list_island(&listing, sleeping->island_of.items[place & PLACE_INDEX]);
}

// ---- Into the game's array

typedef struct {
    cairn_contact *contacts;
    uint32_t capacity, count;
    cairn_body body; // to be b, or null
} Output;

static cairn_vec3 opposite(cairn_vec3 v) { return vec_export(vec_sub(vec_zero(), vec_import(v))); }

static void swap_sides(cairn_contact *contact) {
    const cairn_contact old = *contact;
    contact->collider_a = old.collider_b, contact->body_a = old.body_b, contact->material_a = old.material_b;
    contact->collider_b = old.collider_a, contact->body_b = old.body_a, contact->material_b = old.material_a;
    contact->patch.normal = opposite(old.patch.normal);
    for (uint32_t i = 0; i < old.patch.count; i++)
        contact->patch.points[i] =
            point_add(old.patch.points[i], vec_scale(vec_import(old.patch.normal), -old.patch.gaps[i]));
    contact->material.surface_velocity = opposite(old.material.surface_velocity);
    contact->friction = opposite(old.friction), contact->torque = opposite(old.torque);
}

static void write_contact(void *context, const cairn_contact *contact, uint32_t colour) {
    (void)colour;
    Output *output = context;
    if (output->count++ >= output->capacity) return;
    output->contacts[output->count - 1] = *contact;
    if (output->body.id && contact->body_a.id == output->body.id)
        swap_sides(&output->contacts[output->count - 1]);
}

static uint32_t write_contacts(const cairn_world *world, uint32_t body, cairn_contact *contacts,
                               uint32_t capacity) {
    Output output = {contacts, contacts ? capacity : 0, 0, body_handle(&world->state, body)};
    const FloatMode host = cn_float_mode_enter();
    cn_visit_contacts(world, body, write_contact, &output);
    cn_float_mode_leave(host);
    return output.count;
}

uint32_t cairn_world_contacts(const cairn_world *world, cairn_contact *contacts, uint32_t capacity) {
    return cn_may_read_contacts(world) ? write_contacts(world, NONE, contacts, capacity) : 0;
}

uint32_t cairn_body_contacts(const cairn_world *world, cairn_body body, cairn_contact *contacts,
                             uint32_t capacity) {
    const uint32_t index = cn_may_read_contacts(world) ? find_body(world, body) : NONE;
    return index == NONE ? 0 : write_contacts(world, index, contacts, capacity);
}

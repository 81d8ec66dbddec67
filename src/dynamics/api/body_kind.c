// Changing a body's kind, and disabling it.
#include "dynamics/api/calls.h"

#include "dynamics/graph.h"
#include "dynamics/mass.h"
#include "dynamics/presence.h"

// ---- Between static and moving

void cn_keep_latent(Catalog *catalog, uint32_t body, const Latent *settings) {
    const uint32_t index = catalog->bodies.items[body].latent =
        slot_take(&catalog->latents, &catalog->free_latents);
    mark_record(&catalog->changed.latents, index);
    catalog->latents.items[index] = *settings;
    catalog->latents.items[index].slot = (Slot){1, NONE};
}

void cn_drop_latent(Catalog *catalog, uint32_t body) {
    uint32_t *index = &catalog->bodies.items[body].latent;
    mark_record(&catalog->changed.latents, *index);
    list_push(&catalog->free_latents, &catalog->latents.items[*index].slot, *index);
    *index = NONE;
}

void cn_mobilise_body(State *state, uint32_t body, Place kind, const Latent *settings) {
    Body *record = &state->catalog.bodies.items[body];
    Place *place = &state->sleeping.places.items[body];
    *place = (*place & PLACE_MARKS) | kind;
    Mover mover = mover_with(body, settings);
    mover.pose = mover.previous = record->pose, mover.orientation = record->pose.rotation;
    cn_add_mover(state, &mover);
    record->mass = settings->mass;
    state->catalog.has_fast |= settings->fast;
}

static void immobilise(State *state, uint32_t body) {
    Body *record = &state->catalog.bodies.items[body];
    const Mover *mover = mover_of(state, body);
    cn_keep_latent(&state->catalog, body, (Latent[]){traits_of(record, mover)});
    record->pose = mover->pose;
    cn_drop_mover(state, body);
    Place *place = &state->sleeping.places.items[body];
    *place = (*place & PLACE_MARKS) | PLACE_STATIC;
}

// ---- Between dynamic and kinematic

void cn_refit_body(State *state, uint32_t body, const cairn_mass *mass) {
    Mover *mover = mover_of(state, body);
    cn_disturb_body(state, body);
    if (!mover) return;
    if (mass) {
        state->catalog.bodies.items[body].mass = *mass;
        cn_set_mover_mass(mover, mass);
    }
    note_joints_changed(&state->awake); // how constraints are solved follows masses and sizes
    cn_measure_mover(state, mover);
}

// Its centre becomes its origin.
static void remove_mass(Mover *mover) {
    mover->velocity =
        vec_sub(mover->velocity, vec_cross(mover->spin, quat_rotate(mover->pose.rotation, mover->centre)));
    mover->centre = mover->inertia = vec_zero();
    mover->inverse_mass = 0;
    mover->principal = quat_identity(), mover->orientation = mover->pose.rotation;
}

// The body has been withdrawn. `mass` is null unless it is to be dynamic.
static void convert(State *state, uint32_t body, Place kind, const cairn_mass *mass) {
    Catalog *catalog = &state->catalog;
    const uint32_t latent = catalog->bodies.items[body].latent;
    if (kind == PLACE_STATIC) {
        immobilise(state, body);
        return;
    }
    if (place_of(state, body) & PLACE_STATIC) {
        cn_mobilise_body(state, body, kind,
                         latent == NONE ? (Latent[]){default_latent()} : &catalog->latents.items[latent]);
        if (latent != NONE) cn_drop_latent(catalog, body);
    }
    Place *place = &state->sleeping.places.items[body];
    *place = (*place & ~(Place)PLACE_KINEMATIC) | kind;
    Mover *mover = mover_of(state, body);
    if (mass)
        mover->spin = vec_mul(mover->spin, free_spin_axes(mover->locks));
    else
        remove_mass(mover);
    cn_refit_body(state, body, mass);
    note_joints_changed(&state->awake);
}

static bool plan_mass(cairn_world *world, uint32_t body, cairn_mass *mass) {
    const Catalog *catalog = &world->state.catalog;
    const Body *record = &catalog->bodies.items[body];
    FOR_COLLIDERS(collider, &world->state, body) {
        if (!cn_check_collider_shape(&world->last_error, catalog->colliders.items[collider].shape, true))
            return false;
    }
    *mass = !record->has_given_inertia
                ? cn_sum_mass(catalog, record->first_collider, NULL, NONE, record->given_mass)
            : record->latent == NONE ? record->mass
                                     : catalog->latents.items[record->latent].mass;
    return cn_check_mass(&world->last_error, "the body's mass", mass);
}

// For a body that will be admitted as this kind. A mover stays where it is unless it is parked.
static bool reserve_admission(cairn_world *world, uint32_t body, Place kind) {
    State *state = &world->state;
    const Place now = place_of(state, body), place = kind == PLACE_STATIC    ? kind
                                                     : is_parked(state, now) ? 0
                                                                             : now & PLACE_ASLEEP;
    return cn_reserve_boxes(&world->memory, state, place, count_colliders(state, body)) &&
           cn_reserve_movers(&world->memory, &state->awake, is_awake(place));
}

static bool change_kind(cairn_world *world, uint32_t body, cairn_body_kind kind) {
    State *state = &world->state;
    const Place old = place_of(state, body), wanted = place_for(kind);
    cairn_mass mass;
    if ((old & (PLACE_STATIC | PLACE_KINEMATIC)) == wanted) return true;
    if (kind == CAIRN_BODY_DYNAMIC && !plan_mass(world, body, &mass)) return false;
    if (!reserve_admission(world, body, wanted) ||
        !slots_reserve(&world->memory, &state->catalog.latents, &state->catalog.free_latents,
                       (uint32_t)(wanted == PLACE_STATIC)))
        return cn_fail_memory(&world->last_error, "changing a body's kind");
    cn_withdraw_body(state, body);
    convert(state, body, wanted, kind == CAIRN_BODY_DYNAMIC ? &mass : NULL);
    if (!(old & PLACE_DISABLED)) cn_admit_body(state, body);
    return true;
}

cairn_status cairn_body_set_kind(cairn_world *world, cairn_body body, cairn_body_kind kind) {
    const uint32_t index = body_to_change(world, body);
    if (index == NONE ||
        !cn_check_range(&world->last_error, "kind", kind, CAIRN_BODY_DYNAMIC, CAIRN_BODY_STATIC))
        return refusal(world);
    const FloatMode host = cn_float_mode_enter();
    const bool done = change_kind(world, index, kind);
    cn_float_mode_leave(host);
    return done ? CAIRN_OK : refusal(world);
}

// ---- Disabling

cairn_status cairn_body_set_enabled(cairn_world *world, cairn_body body, bool enabled) {
    const uint32_t index = body_to_change(world, body);
    if (index == NONE) return refusal(world);
    const Place place = place_of(&world->state, index);
    if (enabled == !(place & PLACE_DISABLED)) return CAIRN_OK;
    if (enabled && !reserve_admission(world, index, place & (PLACE_STATIC | PLACE_KINEMATIC))) {
        cn_fail_memory(&world->last_error, "enabling a body");
        return refusal(world);
    }
    const FloatMode host = cn_float_mode_enter();
    if (enabled)
        cn_admit_body(&world->state, index);
    else
        cn_withdraw_body(&world->state, index);
    cn_float_mode_leave(host);
    return CAIRN_OK;
}

bool cairn_body_is_enabled(const cairn_world *world, cairn_body body) {
    const uint32_t index = find_body(world, body);
    return index != NONE && !(place_of(&world->state, index) & PLACE_DISABLED);
}

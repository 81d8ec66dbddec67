// Reading bodies and colliders. The cache part says where each goes in the awake arrays; without it they go
// in order.
#include "dynamics/api/calls.h"
#include "dynamics/bounds.h"
#include "dynamics/graph.h"
#include "dynamics/mass.h"
#include "dynamics/saves/read.h"
#include "dynamics/tolerances.h"

// ---- Bodies

static bool place_awake(Loader *loader, const Mover *mover) {
    Awake *awake = &loader->state.awake;
    if (!loader->cache) {
        if (!cn_had_room(loader->lasting, cn_reserve_movers(loader->memory, awake, 1))) return false;
        array_push(&awake->movers)->body = NONE, *array_push(&awake->motions) = (Motion){.swing = 0};
    }
    const uint32_t index =
        loader->cache ? cn_read_index(loader->cache, "place", awake->movers.count) : awake->movers.count - 1;
    if (index == NONE || awake->movers.items[index].body != NONE)
        return cn_refuse(loader->lasting, "its place is taken");
    awake->movers.items[index] = *mover;
    loader->state.sleeping.places.items[mover->body] |= index;
    return cn_read_record(loader->cache, &cn_motion_cache_layout, &awake->motions.items[index]);
}

// It is parked until an island claims it.
static bool place_asleep(Loader *loader, const Mover *mover) {
    const uint32_t index = cn_add_loaded_sleeper(loader, mover);
    if (index != NONE) loader->state.sleeping.places.items[mover->body] |= PLACE_ASLEEP | index;
    return index != NONE;
}

uint32_t cn_add_loaded_sleeper(Loader *loader, const Mover *mover) {
    Sleeping *sleeping = &loader->state.sleeping;
    if (!cn_had_room(loader->lasting, cn_reserve_sleepers(loader->memory, sleeping, 1))) return NONE;
    *array_push(&sleeping->sleepers) = (Sleeper){{1, NONE}, *mover};
    *array_push(&sleeping->island_of) = NONE;
    return sleeping->sleepers.count - 1;
}

static bool read_mover(Loader *loader, uint32_t body, const Latent *traits) {
    Reader *lasting = loader->lasting;
    Mover mover = mover_with(body, traits);
    if (!cn_read_record(lasting, &cn_motion_layout, &mover)) return false;
    const Vec3 velocity = mover.velocity;
    mover.orientation = mover.pose.rotation;
    if (is_dynamic(place_of(&loader->state, body))) {
        if (!cn_vouch(lasting, cn_check_mass(lasting->error, "mass", &traits->mass))) return false;
        cn_set_mover_mass(&mover, &traits->mass);
    }
    mover.velocity = velocity, mover.leeway = -1;
    loader->state.catalog.bodies.items[body].mass = traits->mass;
    cn_read_record(loader->cache, &cn_mover_cache_layout, &mover);
    const bool awake = cn_read_flag(lasting, "awake");
    return is_sound(loader) && (awake ? place_awake(loader, &mover) : place_asleep(loader, &mover));
}

static bool read_body(Loader *loader, uint32_t index) {
    Reader *lasting = loader->lasting;
    Catalog *catalog = &loader->state.catalog;
    Body *body = &catalog->bodies.items[index];
    Place *place = &loader->state.sleeping.places.items[index];
    *body = (Body){read_slot(loader, "body", index), .first_collider = NONE, .first_joint = NONE,
                   .first_exemption = NONE, .latent = NONE};
    *place = PLACE_STATIC;
    if (!in_use(body->slot)) return is_sound(loader);
    catalog->body_count++;
    *place = place_for((cairn_body_kind)cn_read_u8(lasting, "kind", CAIRN_BODY_STATIC));
    if (!cn_read_flag(lasting, "enabled")) *place |= PLACE_DISABLED;
    cn_read_record(lasting, &cn_body_layout, body);
    Latent traits = default_latent();
    const bool has_traits = cn_read_flag(lasting, "has_traits");
    if (has_traits) cn_read_record(lasting, &cn_traits_layout, &traits);
    if (!is_sound(loader) || !cn_vouch(lasting, cn_check_total_mass(lasting->error, body->given_mass)))
        return false;
    if (!(*place & PLACE_STATIC)) {
        catalog->has_fast |= traits.fast;
        return read_mover(loader, index, &traits);
    }
    if (has_traits && cn_had_room(lasting, array_reserve_more(loader->memory, &catalog->latents, 1)))
        cn_keep_latent(catalog, index, &traits);
    return cn_read_records(lasting, "pose", &cn_pose_layout, &body->pose, 1);
}

bool cn_read_bodies(Loader *loader) {
    State *state = &loader->state;
    Awake *awake = &state->awake;
    const uint32_t count = read_list_length(loader, "bodies", MAX_OBJECTS, SLOT_BYTES),
                   awake_count = read_awake_count(loader);
    if (!fill_with_zeros(loader, &state->catalog.bodies, count) ||
        !fill_with_zeros(loader, &state->sleeping.places, count) ||
        !fill_with_zeros(loader, &awake->movers, awake_count) ||
        !fill_with_zeros(loader, &awake->motions, awake_count) ||
        !cn_had_room(loader->lasting, array_reserve(loader->memory, &awake->disturbed, count)))
        return false;
    for (uint32_t i = 0; i < awake_count; i++) awake->movers.items[i].body = NONE;
    for (uint32_t i = 0; i < count; i++)
        if (!read_body(loader, i)) return false;
    for (uint32_t i = 0; i < awake_count; i++)
        if (awake->movers.items[i].body == NONE)
            return cn_refuse(loader->lasting, "an awake body is missing");
    return true;
}

// ---- Colliders

// A saved box that is not one counts as none.
static Bounds read_box(const Loader *loader, const Collider *collider) {
    const State *state = &loader->state;
    const Bounds tight = cn_tight_bounds(collider, pose_of(state, collider->body));
    if (place_of(state, collider->body) & PLACE_STATIC) return tight;
    const Bounds everywhere = bounds_around(vec_zero(), vec_splat(1e19f)); // that the fastest body can reach
    Bounds box = bounds_empty();
    cn_read(loader->cache, "box", CAIRN_VALUE_FLOAT, &box, 6);
    const Vec3 size = vec_sub(box.max, box.min);
    return vec_is_finite(size) && vec_least(size) >= 0 && bounds_contain(&everywhere, &box)
               ? box
               : bounds_grown(tight, margin_for(collider->shape->slop, least_margin(&state->awake.settings)));
}

static bool place_proxy(Loader *loader, uint32_t collider, Bounds box) {
    Awake *awake = &loader->state.awake;
    if (!loader->cache) {
        if (!cn_had_room(loader->lasting, array_reserve_more(loader->memory, &awake->proxy_colliders, 1) &&
                                              array_reserve_more(loader->memory, &awake->boxes, 1) &&
                                              array_reserve_more(loader->memory, &awake->moved, 1)))
            return false;
        *array_push(&awake->proxy_colliders) = NONE, awake->boxes.count++, awake->moved.count++;
    }
    const uint32_t proxy =
        loader->cache ? cn_read_index(loader->cache, "proxy", awake->boxes.count) : awake->boxes.count - 1;
    if (proxy == NONE || awake->proxy_colliders.items[proxy] != NONE)
        return cn_refuse(loader->lasting, "its proxy is taken");
    awake->proxy_colliders.items[proxy] = collider, awake->boxes.items[proxy] = box;
    awake->moved.items[proxy] = !loader->cache || cn_read_flag(loader->cache, "moved");
    loader->state.sleeping.proxies.items[collider] = proxy;
    return is_sound(loader);
}

static bool read_collider(Loader *loader, uint32_t index) {
    Reader *lasting = loader->lasting;
    State *state = &loader->state;
    Collider *collider = &state->catalog.colliders.items[index];
    *collider = (Collider){read_slot(loader, "collider", index), .body = NONE, .next = UNLINKED};
    loader->boxes.items[index] = bounds_empty(), state->sleeping.proxies.items[index] = NONE;
    if (!in_use(collider->slot)) return is_sound(loader);
    collider->body = cn_read_body(loader, "body");
    collider->shape = cairn_shape_retain(cn_read_shape(&loader->shapes, "shape", false));
    if (!cn_read_record(lasting, &cn_collider_layout, collider)) return false;
    const Place place = place_of(state, collider->body);
    const cairn_transform transform = {vec_export(collider->transform.position),
                                       collider->transform.rotation};
    if (!cn_vouch(lasting, cn_check_collider_shape(lasting->error, collider->shape, is_dynamic(place)) &&
                               cn_place_collider(lasting->error, collider, transform) &&
                               cn_check_collider_settings(lasting->error, collider->density,
                                                          &collider->material, collider->flags)))
        return false;
    state->catalog.collider_count++, state->catalog.flags_seen |= collider->flags;
    if (cn_read_flag(loader->cache, "unseen")) collider->epoch = state->awake.epoch;
    if (!(place & PLACE_DISABLED)) loader->boxes.items[index] = read_box(loader, collider);
    return is_awake(place) && !(place & PLACE_DISABLED)
               ? place_proxy(loader, index, loader->boxes.items[index])
               : is_sound(loader);
}

bool cn_read_colliders(Loader *loader) {
    State *state = &loader->state;
    Awake *awake = &state->awake;
    const uint32_t count = read_list_length(loader, "colliders", MAX_OBJECTS, SLOT_BYTES),
                   awake_count = read_awake_count(loader);
    if (!fill_with_zeros(loader, &state->catalog.colliders, count) ||
        !fill_with_zeros(loader, &state->sleeping.proxies, count) ||
        !fill_with_zeros(loader, &loader->boxes, count) ||
        !fill_with_zeros(loader, &awake->proxy_colliders, awake_count) ||
        !fill_with_zeros(loader, &awake->boxes, awake_count) ||
        !fill_with_zeros(loader, &awake->moved, awake_count))
        return false;
    for (uint32_t i = 0; i < awake_count; i++) awake->proxy_colliders.items[i] = NONE;
    for (uint32_t i = 0; i < count; i++)
        if (!read_collider(loader, i)) return false;
    for (uint32_t i = 0; i < awake_count; i++)
        if (awake->proxy_colliders.items[i] == NONE)
            return cn_refuse(loader->lasting, "an awake collider is missing");
    return true;
}

#include "dynamics/saves/write.h"

#include "dynamics/graph.h"
#include "dynamics/handles.h"
#include "dynamics/joints/forms.h"
#include "dynamics/joints/path.h"
#include "dynamics/sleep.h"

typedef struct {
    Writer *lasting, *cache;
    const State *state;
} Output;

static void begin_object(const Output *out, const char *object, uint32_t number, uint64_t handle) {
    out->lasting->trail = out->cache->trail = trail_at(object, number, handle);
}

static void begin_list(const Output *out, const char *name, uint32_t count) {
    begin_object(out, name, NONE, 0);
    write_u32(out->lasting, "count", count);
}

static bool write_slot(Writer *writer, Slot slot) {
    write_u32(writer, "generation", slot.generation);
    return in_use(slot);
}

// ---- Bodies and colliders

void cn_write_body(Writer *writer, const State *state, uint32_t index) {
    const Body *body = &state->catalog.bodies.items[index];
    const Mover *mover = mover_of(state, index);
    if (!write_slot(writer, body->slot)) return;
    write_u8(writer, "kind", (uint32_t)kind_of_place(place_of(state, index)));
    write_flag(writer, "enabled", !(place_of(state, index) & PLACE_DISABLED));
    cn_write_record(writer, &cn_body_layout, body);
    if (write_flag(writer, "has_traits", mover || body->latent != NONE))
        cn_write_record(writer, &cn_traits_layout,
                        mover ? (Latent[]){traits_of(body, mover)}
                              : &state->catalog.latents.items[body->latent]);
    if (!mover) cn_write_records(writer, "pose", &cn_pose_layout, &body->pose, 1);
}

static void write_bodies(const Output *out) {
    const State *state = out->state;
    begin_list(out, "bodies", state->catalog.bodies.count);
    write_u32(out->cache, "awake_count", state->awake.movers.count);
    for (uint32_t i = 0; i < state->catalog.bodies.count; i++) {
        const Place place = place_of(state, i);
        begin_object(out, "body", i,
                     in_use(state->catalog.bodies.items[i].slot) ? body_handle(state, i).id : 0);
        cn_write_body(out->lasting, state, i);
        if (place & PLACE_STATIC) continue;
        cn_write_record(out->lasting, &cn_motion_layout, mover_at(state, place));
        cn_write_record(out->cache, &cn_mover_cache_layout, mover_at(state, place));
        if (!write_flag(out->lasting, "awake", is_awake(place))) continue;
        write_u32(out->cache, "place", place & PLACE_INDEX);
        cn_write_record(out->cache, &cn_motion_cache_layout,
                        &state->awake.motions.items[place & PLACE_INDEX]);
    }
}

void cn_write_collider(Writer *writer, const State *state, uint32_t index) {
    const Collider *collider = &state->catalog.colliders.items[index];
    if (!write_slot(writer, collider->slot)) return;
    write_u32(writer, "body", collider->body);
    writer->write_shape(writer, "shape", collider->shape);
    cn_write_record(writer, &cn_collider_layout, collider);
}

static void write_colliders(const Output *out) {
    const State *state = out->state;
    begin_list(out, "colliders", state->catalog.colliders.count);
    write_u32(out->cache, "awake_count", state->awake.boxes.count);
    for (uint32_t i = 0; i < state->catalog.colliders.count; i++) {
        const Collider *collider = &state->catalog.colliders.items[i];
        begin_object(out, "collider", i, in_use(collider->slot) ? collider_handle(state, i).id : 0);
        cn_write_collider(out->lasting, state, i);
        if (!in_use(collider->slot)) continue;
        const Place place = place_of(state, collider->body);
        write_flag(out->cache, "unseen", collider->epoch == state->awake.epoch);
        if (place & (PLACE_STATIC | PLACE_DISABLED)) continue;
        write_floats(out->cache, "box", (Bounds[]){cn_collider_box(state, i)}, sizeof(Bounds));
        if (!is_awake(place)) continue;
        write_u32(out->cache, "proxy", state->sleeping.proxies.items[i]);
        write_u8(out->cache, "moved", state->awake.moved.items[state->sleeping.proxies.items[i]]);
    }
}

// ---- Joints

static void define_path(Writer *lasting, Writer *cache, const void *object) {
    (void)cache;
    const cairn_path *path = object;
    write_flag(lasting, "closed", path->closed);
    write_u32(lasting, "knot_count", path->pieces + 1);
    for (const Knot *knot = path->knots; knot <= path->knots + path->pieces; knot++)
        write_floats(lasting, "point", &knot->point, sizeof(Vec3)),
            write_floats(lasting, "up", &knot->up, sizeof(Vec3));
}

static void write_path(Writer *writer, const cairn_path *path) {
    if (writer->shapes)
        cn_write_shared(writer, "path", SHARED_PATH, path, define_path);
    else
        cn_write(writer, "path", CAIRN_VALUE_DOUBLE, &path->knots[path->pieces].distance, 1);
}

void cn_write_joint(Writer *writer, const State *state, uint32_t index) {
    const Joint *joint = &state->catalog.joints.items[index];
    const JointDetail *detail = &state->catalog.joint_details.items[index];
    if (!write_slot(writer, joint->slot)) return;
    write_u8(writer, "kind", has_handle(joint) ? joint->kind : SAVED_ROW);
    cn_write(writer, "bodies", CAIRN_VALUE_U32, joint->bodies, JOINT_SIDES);
    if (joint->kind >= CAIRN_JOINT_CUSTOM) write_u32(writer, "next_row", detail->next_row);
    if (!has_handle(joint)) {
        cn_write_record(writer, &cn_row_layout, &detail->row.given);
        return;
    }
    cn_write_record(writer, &cn_joint_layout, joint);
    cn_write_record(writer, &cn_detail_layout, detail);
    if (has_carrier(joint->kind)) cn_write_record(writer, &cn_carrier_layout, detail);
    if (detail->path) write_path(writer, detail->path);
}

static void write_joints(const Output *out) {
    const State *state = out->state;
    begin_list(out, "joints", state->catalog.joints.count);
    write_u32(out->cache, "active_count", state->awake.joints.count);
    for (uint32_t i = 0; i < state->catalog.joints.count; i++) {
        const Joint *joint = &state->catalog.joints.items[i];
        const uint32_t active = state->sleeping.joint_places.items[i].active;
        begin_object(out, has_handle(joint) ? "joint" : "row", i,
                     in_use(joint->slot) && has_handle(joint) ? joint_handle(state, i).id : 0);
        cn_write_joint(out->lasting, state, i);
        if (!in_use(joint->slot)) continue;
        cn_write_record(out->lasting, &cn_load_layout, load_of(state, i));
        write_floats(out->cache, "strained", &load_of(state, i)->strained, sizeof(float));
        write_u32(out->cache, "place", active);
        if (active != NONE) write_u8(out->cache, "colour", state->awake.joints.items[active].colour);
    }
}

// ---- Lists

static void write_exemptions(const Output *out) {
    const Catalog *catalog = &out->state->catalog;
    begin_list(out, "exemptions", catalog->exemptions.count);
    for (uint32_t i = 0; i < catalog->exemptions.count; i++) {
        begin_object(out, "exemption", i, 0);
        if (write_flag(out->lasting, "used", in_use(catalog->exemptions.items[i].slot)))
            cn_write(out->lasting, "bodies", CAIRN_VALUE_U32, catalog->exemptions.items[i].bodies, 2);
    }
}

static void write_members(const Output *out) {
    const Catalog *catalog = &out->state->catalog;
    for (uint32_t body = 0; body < catalog->bodies.count; body++) {
        if (!in_use(catalog->bodies.items[body].slot)) continue;
        begin_object(out, "body", body, body_handle(out->state, body).id);
        for (BodyList list = 0; list < BODY_LISTS; list++) {
            for (uint32_t i = *head_of_list(catalog, list, body); i != NONE;
                 i = *cn_link_in_list(catalog, list, body, i))
                write_u32(out->lasting, name_of_list(list), i);
            write_u32(out->lasting, name_of_list(list), NONE);
        }
    }
}

#define WRITE_VACANT(out, name, array, list)                                                                 \
    write_vacant(out, name, &(array).raw, sizeof *(array).items, list)
static void write_vacant(const Output *out, const char *name, const RawArray *records, size_t size,
                         FreeList list) {
    begin_list(out, name, list.count);
    for (uint32_t i = 0, index = list.first; i < list.count; i++, index = slot_in(records, size, index)->next)
        write_u32(out->lasting, "slot", index);
}

// What calls have done that the next step is to deal with.
static void write_pending(const Output *out) {
    const State *state = out->state;
    const Catalog *catalog = &state->catalog;
    begin_list(out, "dying colliders", catalog->dying_colliders.count);
    FOR_LIST(i, catalog->colliders, catalog->dying_colliders.count ? catalog->dying_colliders.first : NONE) {
        write_u32(out->lasting, "slot", i);
        cn_write(out->lasting, "body", CAIRN_VALUE_U64, &catalog->colliders.items[i].last.body, 1);
        cn_write(out->lasting, "user", CAIRN_VALUE_U64 | CAIRN_VALUE_UNCOMPARED,
                 &catalog->colliders.items[i].last.user, 1);
    }
    begin_list(out, "changed bodies", state->awake.disturbed.count);
    for (uint32_t i = 0; i < state->awake.disturbed.count; i++) {
        write_u32(out->lasting, "body", state->awake.disturbed.items[i]);
        write_flag(out->lasting, "remade", place_of(state, state->awake.disturbed.items[i]) & PLACE_REMADE);
    }
    begin_list(out, "targets", state->awake.targets.count);
    for (uint32_t i = 0; i < state->awake.targets.count; i++) {
        const Target *target = &state->awake.targets.items[i];
        begin_object(out, "the target of body", i, body_handle(state, target->body).id);
        write_u32(out->lasting, "body", target->body);
        cn_write_record(out->lasting, &cn_target_layout, target);
    }
}

// ---- Contacts

static void write_manifold(const Output *out, const Manifold *manifold, uint8_t colour) {
    cn_write_record(out->lasting, &cn_manifold_layout, manifold);
    cn_write_record(out->cache, &cn_manifold_cache_layout, manifold);
    write_u8(out->cache, "colour", colour);
}

static void write_pair(const Output *out, const Pair *pair, const CollisionCache *cache) {
    cn_write(out->lasting, "colliders", CAIRN_VALUE_U32, pair->colliders, 2);
    cn_write_record(out->lasting, &cn_pair_layout, pair);
    write_flag(out->lasting, "flipped", pair->flipped);
    cn_write_record(out->cache, &cn_pair_cache_layout, pair);
    cn_write_record(out->cache, &cn_collision_cache_layout, cache);
    write_flag(out->cache, "waived", pair->waived);
}

static void write_awake_contacts(const Output *out) {
    const Awake *awake = &out->state->awake;
    begin_list(out, "contacts", awake->manifolds.count);
    for (uint32_t i = 0; i < awake->manifolds.count; i++) {
        begin_object(out, "contact", i, 0);
        write_manifold(out, &awake->manifolds.items[i], awake->links.items[i].colour);
    }
    begin_list(out, "pairs", awake->pairs.count);
    for (uint32_t i = 0; i < awake->pairs.count; i++) {
        const Pair *pair = &awake->pairs.items[i];
        begin_object(out, "pair", i, 0);
        write_pair(out, pair, &awake->caches.items[i]);
        write_flag(out->cache, "up_to_date", pair->step == (uint32_t)awake->steps + 1);
        FOR_MANIFOLDS(index, awake, pair) { write_u32(out->lasting, "contacts", index); }
        write_u32(out->lasting, "contacts", NONE);
    }
    write_u32(out->cache, "watched_count", awake->watched.count);
    cn_write(out->cache, "watched", CAIRN_VALUE_U32, awake->watched.items, awake->watched.count);
}

static void write_islands(const Output *out) {
    const Sleeping *sleeping = &out->state->sleeping;
    begin_list(out, "islands", sleeping->islands.count);
    for (uint32_t i = 0; i < sleeping->islands.count; i++) {
        const SleepingIsland *island = &sleeping->islands.items[i];
        uint32_t bodies = 0, contacts = 0;
        FOR_LIST(sleeper, sleeping->sleepers, island->first_sleeper) { bodies++; }
        FOR_LIST(contact, sleeping->contacts, island->first_contact) { contacts++; }
        begin_object(out, "island", i, 0);
        write_flag(out->lasting, "waking", island->waking);
        write_u32(out->lasting, "body_count", bodies);
        FOR_LIST(sleeper, sleeping->sleepers, island->first_sleeper) {
            write_u32(out->lasting, "bodies", sleeping->sleepers.items[sleeper].mover.body);
        }
        write_u32(out->lasting, "contact_count", contacts);
        FOR_LIST(index, sleeping->contacts, island->first_contact) {
            const SleepingContact *contact = &sleeping->contacts.items[index];
            write_pair(out, &contact->pair, &contact->cache);
            write_manifold(out, &contact->manifold, contact->link.colour);
        }
    }
    WRITE_VACANT(out, "vacant islands", sleeping->islands, sleeping->free_islands);
}

static void write_supplied(const Output *out) {
    const Awake *awake = &out->state->awake;
    begin_list(out, "supplied contacts", awake->supplied.count);
    write_u32(out->lasting, "solved", awake->supplied_before);
    for (uint32_t i = 0; i < awake->supplied.count; i++) {
        const Supplied *contact = &awake->supplied.items[i];
        begin_object(out, "supplied contact", i, 0);
        cn_write_record(out->lasting, &cn_supplied_layout, contact);
        cn_write(out->lasting, "points", CAIRN_VALUE_DOUBLE, contact->patch.points,
                 3 * (size_t)contact->patch.count);
        cn_write(out->lasting, "gaps", CAIRN_VALUE_FLOAT, contact->patch.gaps, contact->patch.count);
        if (i < awake->supplied_before) write_manifold(out, &contact->manifold, 0);
    }
}

// ---- The world

static void write_settings(const Output *out, const Rules *rules) {
    begin_object(out, "settings", NONE, 0);
    cn_write_record(out->lasting, &cn_settings_layout, &out->state->awake.settings);
    cn_write_record(out->lasting, &cn_clock_layout, &out->state->awake);
    cn_write_record(out->cache, &cn_catalog_cache_layout, &out->state->catalog);
    cn_write_record(out->cache, &cn_awake_cache_layout, &out->state->awake);
    write_u8(out->lasting, "dispatch_kinds", rules->has_dispatch ? SHAPE_KINDS : 0);
    if (!rules->has_dispatch) return;
    write_u8(out->lasting, "general", (uint32_t)rules->dispatch.general);
    for (int i = 0; i < SHAPE_KINDS * SHAPE_KINDS; i++)
        write_u8(out->lasting, "methods",
                 (uint32_t)rules->dispatch.pairs[i / SHAPE_KINDS][i % SHAPE_KINDS].method);
}

static void write_events(Writer *writer, const Events *events) {
    write_flag(writer, "unfinished", events->unfinished);
    for (int kind = 0; kind < EVENT_KINDS; kind++) {
        write_u32(writer, "count", events->kinds[kind].count);
        write_u32(writer, "shown_to", events->shown_to[kind]);
        write_u32(writer, "shown_from", events->shown_from[kind]);
        cn_write_records(writer, "events", &cn_event_layouts[kind], events->kinds[kind].items,
                         events->kinds[kind].count);
    }
}

void cn_write_state(Writer *lasting, Writer *cache, const State *state, const Rules *rules) {
    const Output out = {lasting, cache, state};
    const Catalog *catalog = &state->catalog;
    write_settings(&out, rules);
    write_bodies(&out);
    write_colliders(&out);
    write_joints(&out);
    write_exemptions(&out);
    write_members(&out);
    write_pending(&out);
    WRITE_VACANT(&out, "vacant bodies", catalog->bodies, catalog->free_bodies);
    WRITE_VACANT(&out, "vacant colliders", catalog->colliders, catalog->free_colliders);
    WRITE_VACANT(&out, "vacant joints", catalog->joints, catalog->free_joints);
    WRITE_VACANT(&out, "vacant exemptions", catalog->exemptions, catalog->free_exemptions);
    write_islands(&out);
    write_awake_contacts(&out);
    write_supplied(&out);
    // How the steps fall into calls decides which events are shown.
    if (!(lasting->omitted & CAIRN_VALUE_UNCOMPARED)) write_events(lasting, &state->awake.events);
}

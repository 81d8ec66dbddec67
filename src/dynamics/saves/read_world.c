// Reading a world's settings, lists, events and modules, and making what follows from the rest.
#include "dynamics/graph.h"
#include "dynamics/handles.h"
#include "dynamics/history/copy.h"
#include "dynamics/mass.h"
#include "dynamics/saves/read.h"

bool cn_fill_with_zeros(const Loader *loader, RawArray *array, size_t item_size, uint32_t count) {
    if (!is_sound(loader) ||
        !cn_had_room(loader->lasting, raw_array_resize(loader->memory, array, item_size, count)))
        return false;
    if (count) memset(array->items, 0, count * item_size);
    return true;
}

uint32_t cn_read_body_or_none(const Loader *loader, const char *name) {
    const Catalog *catalog = &loader->state.catalog;
    const uint32_t body = cn_read_link(loader->lasting, name, catalog->bodies.count);
    if (body == NONE || in_use(catalog->bodies.items[body].slot)) return body;
    cn_refuse(loader->lasting, "body %u is gone", body);
    return NONE;
}

uint32_t cn_read_body(const Loader *loader, const char *name) {
    const uint32_t body = cn_read_body_or_none(loader, name);
    if (body == NONE) cn_refuse(loader->lasting, "%s is missing", name);
    return body;
}

// ---- Settings

// Where the save has a function of the game's, the world's own stands in.
static bool read_dispatch(Loader *loader) {
    Reader *lasting = loader->lasting;
    Rules *rules = &loader->rules;
    const uint32_t kinds = cn_read_u8(lasting, "dispatch_kinds", SHAPE_KINDS);
    cairn_dispatch dispatch = cairn_dispatch_defaults();
    if (kinds) dispatch.general = (cairn_method)cn_read_u8(lasting, "general", CAIRN_METHOD_EPA);
    for (uint32_t i = 0; i < kinds * kinds; i++) {
        const cairn_algorithm *own = &rules->dispatch.pairs[i / kinds][i % kinds];
        const cairn_method method = (cairn_method)cn_read_u8(lasting, "methods", CAIRN_METHOD_FUNCTION);
        if (method != CAIRN_METHOD_FUNCTION)
            dispatch.pairs[i / kinds][i % kinds].method = method;
        else if (rules->has_dispatch && own->method == method)
            dispatch.pairs[i / kinds][i % kinds] = *own;
        else if (loader->input->report.skipped_functions++, !loader->input->def.partial)
            return cn_fail(
                lasting->error, CAIRN_UNSUPPORTED,
                "the save has a contact function for a %s and a %s, but the world's dispatch has none",
                cn_shape_name((cairn_shape_kind)(i / kinds)), cn_shape_name((cairn_shape_kind)(i % kinds)));
    }
    rules->has_dispatch = kinds > 0, rules->dispatch = dispatch;
    return is_sound(loader) && cn_vouch(lasting, cn_check_dispatch(lasting->error, &dispatch));
}

static bool read_settings(Loader *loader) {
    Awake *awake = &loader->state.awake;
    turn_to(loader, "settings", NONE);
    awake->epoch = 1;
    awake->has_stale_bounds = awake->has_lasting_forces = awake->has_passing_forces = true;
    cn_read_record(loader->lasting, &cn_settings_layout, &awake->settings);
    cn_read_record(loader->lasting, &cn_clock_layout, awake);
    cn_read_record(loader->cache, &cn_catalog_cache_layout, &loader->state.catalog);
    return cn_read_record(loader->cache, &cn_awake_cache_layout, awake) && read_dispatch(loader);
}

// ---- Lists

static bool read_exemptions(Loader *loader) {
    Catalog *catalog = &loader->state.catalog;
    const uint32_t count = read_list_length(loader, "exemptions", UNLINKED, 1);
    if (!fill_with_zeros(loader, &catalog->exemptions, count)) return false;
    for (uint32_t i = 0; i < count && is_sound(loader); i++) {
        Exemption *exemption = &catalog->exemptions.items[i];
        turn_to(loader, "exemption", i);
        *exemption =
            (Exemption){{cn_read_flag(loader->lasting, "used"), UNLINKED}, .next = {UNLINKED, UNLINKED}};
        for (int side = 0; side < 2 && in_use(exemption->slot); side++)
            exemption->bodies[side] = cn_read_body(loader, "bodies");
    }
    return is_sound(loader);
}

// Returns how many members it has.
static uint32_t read_body_list(const Loader *loader, BodyList list, uint32_t body) {
    const Catalog *catalog = &loader->state.catalog;
    const uint32_t limits[BODY_LISTS] = {catalog->colliders.count, catalog->joints.count,
                                         catalog->exemptions.count};
    uint32_t *link = head_of_list(catalog, list, body), count = 0;
    for (uint32_t member; (member = cn_read_link(loader->lasting, name_of_list(list), limits[list])) != NONE;
         count++) {
        uint32_t *next = cn_link_in_list(catalog, list, body, member);
        if (!next || *next != UNLINKED)
            return cn_refuse(loader->lasting, "one of its %s is not its own", name_of_list(list));
        *link = member, link = next, *link = NONE;
    }
    return count;
}

static bool read_members(Loader *loader) {
    const Catalog *catalog = &loader->state.catalog;
    uint64_t unlinked = catalog->collider_count;
    for (uint32_t i = 0; i < catalog->exemptions.count; i++)
        unlinked += in_use(catalog->exemptions.items[i].slot) ? 2 : 0;
    for (uint32_t i = 0; i < catalog->joints.count; i++)
        for (int side = 0; side < JOINT_SIDES; side++)
            unlinked +=
                in_use(catalog->joints.items[i].slot) && catalog->joints.items[i].bodies[side] != NONE;
    for (uint32_t body = 0; body < catalog->bodies.count && is_sound(loader); body++) {
        turn_to(loader, "body", body);
        for (BodyList list = 0; list < BODY_LISTS && in_use(catalog->bodies.items[body].slot); list++)
            unlinked -= read_body_list(loader, list, body);
    }
    turn_to(loader, "bodies", NONE);
    return unlinked ? cn_refuse(loader->lasting, "something is missing from their lists") : is_sound(loader);
}

// Adds a vacant slot to the end of a list, and returns its index; or NONE. `last` is the one before it.
static uint32_t read_vacant_slot(const Loader *loader, const RawArray *records, size_t size, FreeList *list,
                                 uint32_t last) {
    const uint32_t index = cn_read_index(loader->lasting, "slot", records->count);
    Slot *slot = index == NONE ? NULL : slot_in(records, size, index);
    if (!slot || in_use(*slot) || slot->next != UNLINKED) {
        cn_refuse(loader->lasting, "a slot is not vacant");
        return NONE;
    }
    *(list->count++ ? &slot_in(records, size, last)->next : &list->first) = index;
    slot->next = NONE;
    return index;
}

#define READ_VACANT(loader, name, array, list)                                                               \
    read_vacant(loader, name, &(array).raw, sizeof *(array).items, &(list))
static bool read_vacant(const Loader *loader, const char *name, const RawArray *records, size_t size,
                        FreeList *list) {
    for (uint32_t left = read_list_length(loader, name, records->count, sizeof(uint32_t)), last = NONE; left;
         left--) {
        if ((last = read_vacant_slot(loader, records, size, list, last)) == NONE) return false;
        if (slot_in(records, size, last)->generation >> GENERATION_BITS)
            return cn_refuse(loader->lasting, "a slot is worn out");
    }
    return is_sound(loader);
}

// ---- What calls have left for the next step

static bool read_dying(Loader *loader) {
    Catalog *catalog = &loader->state.catalog;
    for (uint32_t left = read_list_length(loader, "dying colliders", NONE, sizeof(uint32_t)), last = NONE;
         left; left--) {
        last = read_vacant_slot(loader, &catalog->colliders.raw, sizeof(Collider), &catalog->dying_colliders,
                                last);
        if (last == NONE) return false;
        Collider *collider = &catalog->colliders.items[last];
        cn_read(loader->lasting, "body", CAIRN_VALUE_U64, &collider->last.body, 1);
        cn_read(loader->lasting, "user", CAIRN_VALUE_U64, &collider->last.user, 1);
        collider->body = index_in(collider->last.body);
        if (collider->body >= catalog->bodies.count) return cn_refuse(loader->lasting, "one was on no body");
    }
    return is_sound(loader);
}

static bool read_changed(Loader *loader) {
    State *state = &loader->state;
    for (uint32_t left = read_list_length(loader, "changed bodies", NONE, sizeof(uint32_t)); left; left--) {
        const uint32_t body = cn_read_index(loader->lasting, "body", state->catalog.bodies.count);
        if (body == NONE || place_of(state, body) & PLACE_DISTURBED)
            return cn_refuse(loader->lasting, "one comes twice");
        state->sleeping.places.items[body] |=
            PLACE_DISTURBED | (cn_read_flag(loader->lasting, "remade") ? PLACE_REMADE : 0);
        *array_push(&state->awake.disturbed) = body;
    }
    return is_sound(loader);
}

static bool read_targets(Loader *loader) {
    State *state = &loader->state;
    const uint32_t count = read_list_length(loader, "targets", NONE, sizeof(Pose));
    if (!fill_with_zeros(loader, &state->awake.targets, count)) return false;
    for (uint32_t i = 0; i < count; i++) {
        Target *target = &state->awake.targets.items[i];
        turn_to(loader, "target", i);
        const Place place = place_of(state, target->body = cn_read_body(loader, "body"));
        if ((place & (PLACE_KINEMATIC | PLACE_DISABLED)) != PLACE_KINEMATIC ||
            mover_at(state, place)->target != NONE)
            return cn_refuse(loader->lasting, "its body cannot take it");
        mover_at(state, place)->target = i;
        cn_read_record(loader->lasting, &cn_target_layout, target);
    }
    return is_sound(loader);
}

// ---- Events and modules

static bool read_events(Loader *loader) {
    enum { EVENT_BYTES = 20 };
    Reader *lasting = loader->lasting;
    Events *events = &loader->state.awake.events;
    turn_to(loader, "events", NONE);
    events->unfinished = cn_read_flag(lasting, "unfinished");
    for (int kind = 0; kind < EVENT_KINDS; kind++) {
        const Layout *layout = &cn_event_layouts[kind];
        const uint32_t count = read_list_length(loader, "events", NONE, EVENT_BYTES);
        events->shown_to[kind] = cn_read_u32(lasting, "shown_to", count);
        events->shown_from[kind] = cn_read_u32(lasting, "shown_from", events->shown_to[kind]);
        if (!cn_fill_with_zeros(loader, &events->kinds[kind], layout->size, count)) return false;
        cn_read_records(lasting, "events", layout, events->kinds[kind].items, count);
    }
    return is_sound(loader);
}

static bool read_modules(Loader *loader) {
    Reader *lasting = loader->lasting;
    ModuleStates *modules = &loader->modules;
    const uint32_t shapes = read_list_length(loader, "modules", NONE, sizeof(uint32_t));
    if (!cn_had_room(lasting, array_reserve(loader->memory, &modules->shapes, shapes))) return false;
    while (modules->shapes.count < shapes)
        *array_push(&modules->shapes) = cairn_shape_retain(cn_read_shape(&loader->shapes, "shape", false));
    modules->count = cn_read_u32(lasting, "count", CAIRN_MAX_MODULES);
    for (ModuleState *state = modules->items; state < modules->items + modules->count && is_sound(loader);
         state++) {
        cn_read(lasting, "name", CAIRN_VALUE_U8, state->name, sizeof state->name);
        state->version = cn_read_u32(lasting, "version", NONE);
        state->first = modules->bytes.count, state->size = cn_read_count(lasting, "size", NONE, 1);
        if (!cn_is_module_name(state->name) || state->version == 0 ||
            (state > modules->items && strcmp(state[-1].name, state->name) >= 0))
            return cn_refuse(lasting, "one has no version, or no name of its own");
        if (state->size &&
            cn_had_room(lasting, array_resize(loader->memory, &modules->bytes, state->first + state->size)))
            cn_read(lasting, "state", CAIRN_VALUE_U8, modules->bytes.items + state->first, state->size);
    }
    loader->hooks_ran = cn_read_flag(loader->cache, "hooks_ran");
    return is_sound(loader);
}

// ---- What follows from the rest

// Of the enabled colliders that are static, or of those that are asleep.
static bool build_resting_tree(Loader *loader, Place kind, Bounds *boxes, ByteArray *scratch) {
    State *state = &loader->state;
    BoxSet set = {boxes, NULL, state->catalog.colliders.count, 0};
    for (uint32_t i = 0; i < set.count; i++) {
        boxes[i] = place_of(state, state->catalog.colliders.items[i].body) & kind ? loader->boxes.items[i]
                                                                                  : bounds_empty();
        set.gaps += is_gap(&boxes[i]);
    }
    Tree *tree = resting_tree(state, kind);
    if (!array_reserve(loader->memory, &tree->places, set.count)) return false;
    tree_expect_ids(tree, set.count);
    return cn_tree_build(loader->memory, tree, &set, scratch);
}

static bool finish(Loader *loader) {
    State *state = &loader->state;
    const BoxSet awake = awake_boxes(&state->awake);
    ARRAY(Bounds) boxes = {0};
    ByteArray scratch = {0};
    const bool built =
        array_reserve(loader->memory, &boxes, loader->boxes.count + 1) &&
        build_resting_tree(loader, PLACE_STATIC, boxes.items, &scratch) &&
        build_resting_tree(loader, PLACE_ASLEEP, boxes.items, &scratch) &&
        cn_tree_build(loader->memory, &state->awake.tree, &awake, &scratch) &&
        (loader->cache || array_reserve(loader->memory, &state->awake.joints, state->catalog.joints.count));
    array_release(loader->memory, &boxes);
    array_release(loader->memory, &scratch);
    for (uint32_t body = 0; body < state->catalog.bodies.count && built; body++) {
        if (mover_of(state, body)) cn_measure_mover(state, mover_of(state, body));
        if (!loader->cache) cn_activate_joints(state, body);
    }
    return cn_had_room(loader->lasting, built);
}

bool cn_read_world(Loader *loader) {
    Catalog *catalog = &loader->state.catalog;
    Sleeping *sleeping = &loader->state.sleeping;
    loader->lasting = &loader->input->lasting, loader->cache = loader->input->cache;
    return read_settings(loader) && cn_read_bodies(loader) && cn_read_colliders(loader) &&
           cn_read_joints(loader) && read_exemptions(loader) && read_members(loader) && read_dying(loader) &&
           read_changed(loader) && read_targets(loader) &&
           READ_VACANT(loader, "vacant bodies", catalog->bodies, catalog->free_bodies) &&
           READ_VACANT(loader, "vacant colliders", catalog->colliders, catalog->free_colliders) &&
           READ_VACANT(loader, "vacant joints", catalog->joints, catalog->free_joints) &&
           READ_VACANT(loader, "vacant exemptions", catalog->exemptions, catalog->free_exemptions) &&
           cn_read_islands(loader) &&
           READ_VACANT(loader, "vacant islands", sleeping->islands, sleeping->free_islands) &&
           cn_read_awake_contacts(loader) && cn_read_supplied(loader) && read_events(loader) &&
           read_modules(loader) && cn_check_end(loader->lasting) && cn_check_end(loader->cache) &&
           finish(loader);
}

void cn_release_loader(Loader *loader) {
    cn_release_state(loader->memory, &loader->state);
    cn_release_module_states(loader->memory, &loader->modules);
    cn_release_shape_reader(&loader->shapes);
    for (uint32_t i = 0; i < loader->paths.count; i++) cairn_path_release(loader->paths.items[i]);
    array_release(loader->memory, &loader->paths);
    array_release(loader->memory, &loader->boxes);
}

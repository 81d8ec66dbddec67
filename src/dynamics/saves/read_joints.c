// Reading joints, with their paths and rows.
#include "dynamics/api/joint_defs.h"
#include "dynamics/graph.h"
#include "dynamics/joints/path.h"
#include "dynamics/saves/read.h"

// ---- Paths

static const Layout up_layout = LAYOUT(Knot, UNIT(Knot, up));

// A knot's point gives the rest of it, but for its up.
static cairn_path *read_knots(const Loader *loader, bool closed, uint32_t count, cairn_vec3 *points) {
    Reader *lasting = loader->lasting;
    cairn_vec3 *ups = points + count;
    for (uint32_t i = 0; i < count; i++) {
        Knot knot;
        cn_read_floats(lasting, "point", &points[i], sizeof *points, GREATEST_VERTEX);
        if (!cn_read_record(lasting, &up_layout, &knot)) return NULL;
        ups[i] = vec_export(knot.up);
        if (i > 0 && vec_length(vec_sub(vec_import(points[i]), vec_import(points[i - 1]))) < LEAST_CHORD &&
            !(closed && i + 1 == count))
            cn_refuse(lasting, "two of its path's points coincide");
    }
    if (count < 2u + closed || !is_sound(loader)) {
        cn_refuse(lasting, "its path has too few knots");
        return NULL;
    }
    const cairn_path_def def = {
        .points = points, .ups = ups, .closed = closed, .allocator = loader->shapes.allocator};
    cairn_path *path = cn_make_path(&def, count - 1, lasting->error);
    for (uint32_t i = 0; path && i < count; i++) path->knots[i].up = vec_import(ups[i]);
    cn_vouch(lasting, path != NULL);
    return path;
}

// The loader keeps the reference.
static cairn_path *read_path(Loader *loader) {
    Reader *lasting = loader->lasting;
    const uint32_t number = cn_read_u32(lasting, "path", NONE);
    if (number < loader->paths.count) return loader->paths.items[number];
    if (number != DEFINED_HERE) cn_refuse(lasting, "its path has not been defined");
    const bool closed = cn_read_flag(lasting, "closed");
    const uint32_t count = cn_read_count(lasting, "knot_count", MAX_PATH_POINTS + 1, 2 * sizeof(cairn_vec3));
    ARRAY(cairn_vec3) points = {0};
    const bool has_room =
        cn_had_room(lasting, array_reserve(loader->memory, &points, 2 * (uint64_t)count + 1) &&
                                 array_reserve_more(loader->memory, &loader->paths, 1));
    cairn_path *path = has_room ? read_knots(loader, closed, count, points.items) : NULL;
    if (path) *array_push(&loader->paths) = path;
    array_release(loader->memory, &points);
    return path;
}

// ---- Joints

static bool check_axes(const Loader *loader, const Joint *joint, const JointDetail *detail) {
    for (cairn_axis i = 0; i < CAIRN_AXIS_COUNT; i++) {
        cairn_joint_axis axis = detail->axes[i];
        if (!has_axis(joint->kind, i) && (!is_held(&axis) || is_driven(&axis)))
            return cn_refuse(loader->lasting, "axes[%d] is set, but its kind has no such axis", (int)i);
        if (has_axis(joint->kind, i) &&
            !cn_vouch(loader->lasting,
                      cn_check_axis(&loader->state, loader->lasting->error, joint, detail, i, &axis)))
            return false;
    }
    return true;
}

static bool read_settings(Loader *loader, Joint *joint, JointDetail *detail) {
    Reader *lasting = loader->lasting;
    detail->ratio = 1;
    cn_read_record(lasting, &cn_joint_layout, joint);
    cn_read_record(lasting, &cn_detail_layout, detail);
    if (has_carrier(joint->kind)) {
        if (cn_read_record(lasting, &cn_carrier_layout, detail))
            cn_vouch(lasting, cn_check_ratio(lasting->error, joint->kind, detail->ratio));
    } else if (joint->bodies[CARRIER] != NONE) {
        cn_refuse(lasting, "its kind has no carrier");
    }
    if (joint->kind == CAIRN_JOINT_PATH) detail->path = cairn_path_retain(read_path(loader));
    loader->state.catalog.joint_count++;
    return is_sound(loader) && check_axes(loader, joint, detail);
}

static bool read_joint(Loader *loader, uint32_t index) {
    Reader *lasting = loader->lasting;
    State *state = &loader->state;
    Joint *joint = &state->catalog.joints.items[index];
    JointDetail *detail = &state->catalog.joint_details.items[index];
    JointPlace *place = &state->sleeping.joint_places.items[index];
    *joint = (Joint){
        .slot = read_slot(loader, "joint", index), .next = {UNLINKED, UNLINKED, UNLINKED}, .collide = true};
    *place = (JointPlace){fresh_load(), NONE}, detail->next_row = NONE;
    if (!in_use(joint->slot)) return is_sound(loader);
    const uint32_t kind = cn_read_u8(lasting, "kind", SAVED_ROW);
    if (kind >= JOINT_KINDS && kind != SAVED_ROW)
        return cn_refuse(lasting, "kind is %u, which is none", kind);
    joint->kind = (uint8_t)min_u32(kind, CUSTOM_ROW);
    for (int side = 0; side < JOINT_SIDES; side++) {
        joint->bodies[side] = cn_read_body_or_none(loader, "bodies");
        for (int other = 0; other < side && joint->bodies[side] != NONE; other++)
            if (joint->bodies[other] == joint->bodies[side])
                return cn_refuse(lasting, "it names a body twice");
    }
    if (joint->kind >= CAIRN_JOINT_CUSTOM)
        detail->next_row = cn_read_link(lasting, "next_row", state->catalog.joints.count);
    if (!has_handle(joint)) detail->row.given.cookie = DEF_COOKIE, detail->row.owner = NONE;
    if (!(has_handle(joint) ? read_settings(loader, joint, detail)
                            : cn_read_record(lasting, &cn_row_layout, &detail->row.given)))
        return false;
    cn_read_record(lasting, &cn_load_layout, &place->load);
    cn_read(loader->cache, "strained", CAIRN_VALUE_FLOAT, &place->load.strained, 1);
    const uint32_t active = cn_read_link(loader->cache, "place", state->awake.joints.count);
    if (active == NONE) return is_sound(loader);
    if (state->awake.joints.items[active].joint != NONE) return cn_refuse(lasting, "its place is taken");
    state->awake.joints.items[active] = (ActiveJoint){
        .joint = index, .colour = (uint8_t)cn_read_u8(loader->cache, "colour", OVERFLOW_COLOUR)};
    place->active = active;
    return is_sound(loader);
}

// A row takes its strength, and whether it is enabled, from its joint.
static bool claim_rows(Loader *loader, uint32_t owner) {
    Joint *joints = loader->state.catalog.joints.items;
    JointDetail *details = loader->state.catalog.joint_details.items;
    uint32_t rows[CAIRN_MAX_JOINT_ROWS], count = 0;
    FOR_ROWS(row, &loader->state, owner) {
        if (count == CAIRN_MAX_JOINT_ROWS || has_handle(&joints[row]) || details[row].row.owner != NONE)
            return cn_refuse(loader->lasting, "its rows are not its own");
        details[row].row.owner = owner, details[row].strength = details[owner].strength;
        joints[row].enabled = joints[owner].enabled;
        rows[count++] = row;
    }
    for (uint32_t i = 0; i < count; i++) {
        const cairn_joint_row *given = &details[rows[i]].row.given;
        if (!cn_vouch(loader->lasting, cn_check_row(loader->lasting->error, given, i, count))) return false;
        details[rows[i]].row.bound = given->bound_row < 0 ? NONE : rows[given->bound_row];
    }
    return true;
}

static bool finish_joint(Loader *loader, uint32_t index) {
    State *state = &loader->state;
    Joint *joint = &state->catalog.joints.items[index];
    const JointDetail *detail = &state->catalog.joint_details.items[index];
    const JointPlace *place = &state->sleeping.joint_places.items[index];
    if (!has_handle(joint) && detail->row.owner == NONE)
        return cn_refuse(loader->lasting, "it is a row of no joint");
    joint->traits = cn_joint_traits(joint, detail);
    state->catalog.has_watched_joints |= joint->traits.motorised || joint->traits.breakable;
    if (place->active == NONE) return true;
    bool moves = false;
    for (int side = 0; side < JOINT_SIDES; side++) moves |= is_dynamic(place_of(state, joint->bodies[side]));
    if (!moves || !cn_can_be_active(state, joint)) return cn_refuse(loader->lasting, "it cannot be awake");
    ActiveJoint *active = &state->awake.joints.items[place->active];
    *active = cn_active_joint(state, index, active->colour);
    return true;
}

bool cn_read_joints(Loader *loader) {
    State *state = &loader->state;
    Catalog *catalog = &state->catalog;
    const uint32_t count = read_list_length(loader, "joints", MAX_OBJECTS, SLOT_BYTES),
                   active = read_awake_count(loader);
    if (!fill_with_zeros(loader, &catalog->joints, count) ||
        !fill_with_zeros(loader, &catalog->joint_details, count) ||
        !fill_with_zeros(loader, &state->sleeping.joint_places, count) ||
        !fill_with_zeros(loader, &state->awake.joints, active))
        return false;
    for (uint32_t i = 0; i < active; i++) state->awake.joints.items[i].joint = NONE;
    for (uint32_t i = 0; i < count; i++)
        if (!read_joint(loader, i)) return false;
    for (uint32_t i = 0; i < active; i++)
        if (state->awake.joints.items[i].joint == NONE)
            return cn_refuse(loader->lasting, "an awake joint is missing");
    for (uint32_t i = 0; i < count; i++) {
        turn_to(loader, "joint", i);
        if (catalog->joints.items[i].kind == CAIRN_JOINT_CUSTOM && !claim_rows(loader, i)) return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        turn_to(loader, "joint", i);
        if (in_use(catalog->joints.items[i].slot) && !finish_joint(loader, i)) return false;
    }
    return true;
}

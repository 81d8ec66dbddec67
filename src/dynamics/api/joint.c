#include "core/lane_maths.h"
#include "core/precise.h"
#include "dynamics/api/calls.h"
#include "dynamics/graph.h"

cairn_joint_def cairn_joint_defaults(void) {
    return (cairn_joint_def){.cookie = DEF_COOKIE, .axis = {1, 0, 0}, .limits = {-PI, PI, PI}};
}

static uint32_t find_joint(const cairn_world *world, cairn_joint joint) {
    return cn_find(world, JOINT_HANDLE, joint.id, "joint");
}

static bool check_limits(cairn_error *error, cairn_joint_limits limits) {
    return cn_check_range(error, "limits.lower", (double)limits.lower, (double)-PI, (double)PI) &&
           cn_check_range(error, "limits.upper", (double)limits.upper, (double)limits.lower, (double)PI) &&
           cn_check_range(error, "limits.cone", (double)limits.cone, 0, (double)PI);
}

// ---- Creating and destroying

static bool find_ends(cairn_world *world, const cairn_joint_def *def, uint32_t bodies[2]) {
    const cairn_body handles[2] = {def->body_a, def->body_b};
    for (int side = 0; side < 2; side++) {
        bodies[side] = handles[side].id
                           ? cn_find(world, BODY_HANDLE, handles[side].id, side ? "body_b" : "body_a")
                           : NONE;
        if (handles[side].id && bodies[side] == NONE) return false;
    }
    return bodies[0] != bodies[1] ||
           cn_fail(&world->last_error, CAIRN_INVALID_ARGUMENT, "body_a and body_b are %s",
                   bodies[0] == NONE ? "both null" : "the same body");
}

// The rotation that takes x to `axis` by the shortest way, or if that is nearly half a turn, by way of -x.
static Quat frame_along(cairn_vec3 axis) {
    const Point given = precise(vec_import(axis));
    const Vec3 unit = precise_round(precise_scale(given, 1 / precise_length(given))),
               start = vec(sign_f(unit.x), 0, 0);
    const Quat turn = quat_unit(quat_of(vec_cross(start, unit), 1 + vec_dot(start, unit)));
    return unit.x < 0 ? quat_mul(turn, (Quat){0, 1, 0, 0}) : turn;
}

static bool plan_joint(cairn_world *world, const cairn_joint_def *def, Joint *joint) {
    cairn_error *error = &world->last_error;
    if (!cn_check_not_null(error, "def", def) || !cn_check_cookie(error, "cairn_joint_defaults", def->cookie))
        return false;
    *joint = (Joint){.user = def->user,
                     .kind = def->kind,
                     .world_origin = def->anchor,
                     .limits = def->limits,
                     .collide = def->collide};
    if (!cn_check_range(error, "kind", def->kind, 0, JOINT_KINDS - 1) ||
        !find_ends(world, def, joint->bodies) || !cn_check_point(error, "anchor", def->anchor) ||
        !check_limits(error, def->limits) ||
        !cn_check_vector(error, "axis", def->axis, (double)-FLT_MAX, (double)FLT_MAX))
        return false;
    if (vec_is_zero(vec_import(def->axis))) return cn_fail(error, CAIRN_INVALID_ARGUMENT, "axis is zero");
    const Pose frame = {def->anchor, frame_along(def->axis)}, origin = {def->anchor, quat_identity()};
    for (int side = 0; side < 2; side++)
        joint->frames[side] = pose_within(
            joint->bodies[side] == NONE ? &origin : pose_of(&world->state, joint->bodies[side]), &frame);
    Catalog *catalog = &world->state.catalog;
    if (!cn_check_room(error, "joints", catalog->joints.count, &catalog->free_joints)) return false;
    return (slots_reserve(&world->memory, &catalog->joints, &catalog->free_joints, 1) &&
            array_reserve(&world->memory, &world->state.sleeping.joint_places, catalog->joints.count + 1)) ||
           cn_fail_memory(error, "creating a joint");
}

static uint32_t add_joint(State *state, Joint *joint) {
    Catalog *catalog = &state->catalog;
    const uint32_t index = slot_take(&catalog->joints, &catalog->free_joints);
    joint->slot = catalog->joints.items[index].slot;
    for (int side = 0; side < 2; side++) {
        cn_disturb_body(state, joint->bodies[side]);
        if (joint->bodies[side] == NONE) continue;
        joint->next[side] = catalog->bodies.items[joint->bodies[side]].first_joint;
        catalog->bodies.items[joint->bodies[side]].first_joint = index;
    }
    catalog->joints.items[index] = *joint;
    catalog->joint_count++;
    state->sleeping.joint_places.count = catalog->joints.count;
    state->sleeping.joint_places.items[index] = (JointPlace){.active = NONE};
    return index;
}

cairn_joint cairn_joint_create(cairn_world *world, const cairn_joint_def *def, cairn_error *error) {
    const FloatMode host = cn_float_mode_enter();
    Joint record;
    const bool ready = world && plan_joint(world, def, &record);
    const cairn_joint joint =
        ready ? joint_handle(&world->state, add_joint(&world->state, &record)) : (cairn_joint){0};
    cn_float_mode_leave(host);
    cn_tell(world, ready, error);
    return joint;
}

static void unlink_joint(State *state, uint32_t index, uint32_t body) {
    cn_disturb_body(state, body);
    if (body == NONE) return;
    uint32_t *link = &state->catalog.bodies.items[body].first_joint;
    while (*link != index) {
        Joint *newer = &state->catalog.joints.items[*link];
        link = &newer->next[side_in_joint(newer, body)];
    }
    *link = next_joint(state, index, body);
    if (!is_awake(place_of(state, body))) return;
    FOR_COLLIDERS(collider, state, body) { // the two may collide from now on
        state->awake.moved.items[state->sleeping.proxies.items[collider]] = true;
    }
}

void cn_drop_joint(State *state, uint32_t index) {
    Joint *joint = &state->catalog.joints.items[index];
    cn_deactivate_joint(state, index);
    for (int side = 0; side < 2; side++) unlink_joint(state, index, joint->bodies[side]);
    state->catalog.joint_count--;
    joint->slot.generation++;
    recycle_slot(&state->catalog.free_joints, &joint->slot, index);
}

cairn_status cairn_joint_destroy(cairn_world *world, cairn_joint joint) {
    const uint32_t index = find_joint(world, joint);
    if (index == NONE) return refusal(world);
    cn_drop_joint(&world->state, index);
    return CAIRN_OK;
}

// ---- Reading

static const Joint *read_joint(const cairn_world *world, cairn_joint joint) {
    static const Joint none = {.bodies = {NONE, NONE}};
    const uint32_t index = find_joint(world, joint);
    return index == NONE ? &none : &world->state.catalog.joints.items[index];
}

static cairn_body body_on(const cairn_world *world, cairn_joint joint, int side) {
    const uint32_t body = read_joint(world, joint)->bodies[side];
    return body == NONE ? (cairn_body){0} : body_handle(&world->state, body);
}

bool cairn_joint_exists(const cairn_world *world, cairn_joint joint) {
    return cn_look_up(world, JOINT_HANDLE, joint.id) != NONE;
}
cairn_joint_kind cairn_joint_kind_of(const cairn_world *world, cairn_joint joint) {
    return read_joint(world, joint)->kind;
}
cairn_body cairn_joint_body_a(const cairn_world *world, cairn_joint joint) {
    return body_on(world, joint, 0);
}
cairn_body cairn_joint_body_b(const cairn_world *world, cairn_joint joint) {
    return body_on(world, joint, 1);
}
bool cairn_joint_collide(const cairn_world *world, cairn_joint joint) {
    return read_joint(world, joint)->collide;
}
cairn_joint_limits cairn_joint_limits_of(const cairn_world *world, cairn_joint joint) {
    return read_joint(world, joint)->limits;
}
uint64_t cairn_joint_user(const cairn_world *world, cairn_joint joint) {
    return read_joint(world, joint)->user;
}

// The solver's own arc tangent.
static float angle_of(float y, float x) {
    float angles[LANE_WIDTH];
    store_lanes(angles, arc_tangent(splat(y), splat(x)));
    return angles[0];
}

cairn_joint_state cairn_joint_state_of(const cairn_world *world, cairn_joint joint) {
    const uint32_t index = find_joint(world, joint);
    if (index == NONE) return (cairn_joint_state){0};
    const State *state = &world->state;
    const JointPlace *place = &state->sleeping.joint_places.items[index];
    const JointLoad *load =
        place->active == NONE ? &place->load : &state->awake.joints.items[place->active].load;
    const FloatMode host = cn_float_mode_enter();
    const Pose a = joint_frame(state, &state->catalog.joints.items[index], 0),
               b = joint_frame(state, &state->catalog.joints.items[index], 1);
    const Quat turn = quat_mul(quat_conjugate(a.rotation), b.rotation);
    const Vec3 axis_a = quat_rotate(a.rotation, vec_axis(0)), axis_b = quat_rotate(b.rotation, vec_axis(0));
    const cairn_joint_state result = {
        a.position,
        b.position,
        vec_export(axis_a),
        2 * angle_of(turn.x * sign_f(turn.w), fabsf(turn.w)),
        angle_of(vec_length(vec_cross(axis_a, axis_b)), vec_dot(axis_a, axis_b)),
        vec_export(load->force),
        vec_export(load->torque)};
    cn_float_mode_leave(host);
    return result;
}

// ---- Changing

cairn_status cairn_joint_set_limits(cairn_world *world, cairn_joint joint, cairn_joint_limits limits) {
    const uint32_t index = find_joint(world, joint);
    if (index == NONE || !check_limits(&world->last_error, limits)) return refusal(world);
    Joint *record = &world->state.catalog.joints.items[index];
    record->limits = limits;
    for (int side = 0; side < 2; side++) cn_disturb_body(&world->state, record->bodies[side]);
    return CAIRN_OK;
}

cairn_status cairn_joint_set_user(cairn_world *world, cairn_joint joint, uint64_t user) {
    const uint32_t index = find_joint(world, joint);
    if (index == NONE) return refusal(world);
    world->state.catalog.joints.items[index].user = user;
    world->state.catalog.stamp++;
    return CAIRN_OK;
}

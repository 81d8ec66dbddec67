// Making and destroying ragdolls.
#include "gameplay/ragdoll/ragdoll.h"

#define WIDEST_ANGLE 3 // rad

// ---- Records

// clang-format off
static const Layout rest_layout = LAYOUT(Transform, FLOATS(Transform, position, FARTHEST_BONE), UNIT(Transform, rotation));

static const Layout bone_layout = LAYOUT(Bone,
    FIELD(Bone, body, U64),
    FIELD(Bone, joint, U64),
    FIELD(Bone, parent, U32),
    RECORD(Bone, rest, rest_layout),
    UNIT(Bone, axes),
    BOUNDED(Bone, strength, FLOAT, 0, GREATEST_STRENGTH),
    BOUNDED(Bone, friction, FLOAT, 0, GREATEST_STRENGTH));

static const Layout ragdoll_layout = LAYOUT(Ragdoll,
    FIELD(Ragdoll, driven, BOOL),
    FIELD(Ragdoll, settled, BOOL),
    BOUNDED(Ragdoll, wait, FLOAT, 0, 10));

static const Layout bone_def_layout = LAYOUT(cairn_bone_def,
    FLOATS(cairn_bone_def, from, FARTHEST_BONE),
    FLOATS(cairn_bone_def, to, FARTHEST_BONE),
    BOUNDED(cairn_bone_def, mass, FLOAT, 0, 1e12),
    FLOATS(cairn_bone_def, up, FLT_MAX),
    FLOATS(cairn_bone_def, lower, WIDEST_ANGLE),
    FLOATS(cairn_bone_def, upper, WIDEST_ANGLE),
    BOUNDED(cairn_bone_def, strength, FLOAT, 0, GREATEST_STRENGTH),
    BOUNDED(cairn_bone_def, friction, FLOAT, 0, GREATEST_STRENGTH));
// clang-format on

static bool check_parent(cairn_error *error, int32_t parent, uint32_t index) {
    return cn_check_range(error, "parent", parent, index ? 0 : -1, (double)index - 1);
}

static bool check_loaded(cairn_error *error, Object object) {
    const Bone *bones = object.parts[0];
    for (uint32_t i = 0; i < object.entry->parts[0].count; i++)
        if (!check_parent(error, (int32_t)bones[i].parent, i)) return false;
    return cn_check_range(error, "bones", object.entry->parts[0].count, 1, CAIRN_MAX_BONES);
}

const Kind cn_ragdoll_kind = {
    {"ragdoll", &ragdoll_layout, 0, 0}, {{"bones", &bone_layout, 0, 0}}, CAIRN_MAX_BONES, check_loaded};

cairn_bone_def cairn_bone_defaults(void) {
    return (cairn_bone_def){.cookie = DEF_COOKIE,
                            .parent = -1,
                            .rest.rotation = quat_identity(),
                            .radius = 0.05f,
                            .axis = {0, 1, 0},
                            .lower = {-0.5f, -0.5f, -0.5f},
                            .upper = {0.5f, 0.5f, 0.5f},
                            .strength = 100,
                            .friction = 5};
}

cairn_ragdoll_def cairn_ragdoll_defaults(void) {
    return (cairn_ragdoll_def){.cookie = DEF_COOKIE,
                               .pose = pose_identity(),
                               .material = {.friction = 0.7f, .rolling_resistance = 0.5f},
                               .damping.angular = 1.5f,
                               .filter = cairn_collider_defaults().filter};
}

// ---- Checking

// The rotation that takes x to `axis`, and y as near as it can to `up`.
static Quat axes_along(Vec3 axis, Vec3 up) {
    const Vec3 across = vec_across(vec_unit_or(up, vec(0, 1, 0)), axis);
    return quat_of_axes(axis,
                        vec_length_squared(across) > 1e-6f ? vec_unit(across) : vec_perpendicular(axis));
}

static bool read_bone(cairn_error *error, const cairn_bone_def *def, uint32_t index, Bone *bone) {
    cairn_transform rest = def->rest;
    cairn_vec3 axis = def->axis;
    if (!cn_check_cookie(error, "cairn_bone_defaults", def->cookie) ||
        !check_parent(error, def->parent, index) ||
        !(check_transform(error, &rest) || cn_fail_within(error, "rest")) ||
        !cn_check_direction(error, "axis", &axis) || !cn_check_record(error, &bone_def_layout, def))
        return false;
    if (vec_least(vec_sub(vec_import(def->upper), vec_import(def->lower))) < 0)
        return cn_fail(error, CAIRN_INVALID_ARGUMENT, "lower is above upper");
    *bone = (Bone){.parent = (uint32_t)def->parent,
                   .rest = transform_import(rest),
                   .axes = axes_along(vec_import(axis), vec_import(def->up)),
                   .strength = def->strength,
                   .friction = def->friction};
    return true;
}

// ---- Bodies and joints

// A bone that is being made.
typedef struct {
    Pose pose;
    cairn_collider_def collider;
} Limb;

static bool shape_limb(Call *call, const cairn_ragdoll_def *def, const cairn_bone_def *bone, Limb *limb) {
    cairn_collider_def *collider = &limb->collider;
    *collider = cairn_collider_defaults();
    collider->material = def->material, collider->filter = def->filter;
    collider->shape = cairn_shape_retain(bone->shape);
    if (bone->shape) return true;
    const cairn_allocator allocator = cairn_world_allocator(call->world);
    const Vec3 from = vec_import(bone->from), span = vec_sub(vec_import(bone->to), from),
               y = vec_unit_or(span, vec(0, 1, 0));
    collider->transform =
        (cairn_transform){vec_export(vec_madd(from, span, 0.5f)), quat_of_axes(vec_perpendicular(y), y)};
    collider->shape = cairn_shape_capsule(bone->radius, vec_length(span) / 2, &allocator, &call->error);
    return collider->shape != NULL;
}

static bool add_body(Call *call, const cairn_ragdoll_def *def, const cairn_bone_def *given, const Limb *limb,
                     Bone *bone) {
    cairn_body_def body = cairn_body_defaults();
    body.position = limb->pose.position, body.rotation = limb->pose.rotation;
    body.mass = given->mass;
    body.damping = def->damping;
    body.user = def->user;
    body.velocity = def->velocity;
    bone->body = cairn_body_create(call->world, &body, &call->error);
    return bone->body.id && cairn_collider_create(call->world, bone->body, &limb->collider, &call->error).id;
}

static bool add_joint(Call *call, const cairn_bone_def *given, cairn_body parent, Bone *bone) {
    const Vec3 lower = vec_import(given->lower), upper = vec_import(given->upper);
    const bool hinged = lower.y == 0 && lower.z == 0 && upper.y == 0 && upper.z == 0;
    cairn_joint_def joint = cairn_joint_defaults(hinged ? CAIRN_JOINT_HINGE : CAIRN_JOINT_CONE_TWIST);
    joint.body_a = parent, joint.body_b = bone->body, joint.use_frames = true;
    joint.frames = (cairn_joint_frames){
        {precise(bone->rest.position), quat_mul(bone->rest.rotation, bone->axes)}, {{0, 0, 0}, bone->axes}};
    for (int i = 0; i < (hinged ? 1 : 3); i++) {
        joint.axes[CAIRN_AXIS_TWIST + i].lower = lower.raw[i];
        joint.axes[CAIRN_AXIS_TWIST + i].upper = upper.raw[i];
    }
    bone->joint = cairn_joint_create(call->world, &joint, &call->error);
    return bone->joint.id != 0;
}

static Pose shape_pose(const Limb *limb) {
    return pose_compose(&limb->pose, (Transform[]){transform_import(limb->collider.transform)});
}

static bool part_from_earlier(Call *call, const Bone *bones, const Limb *limbs, uint32_t index) {
    const cairn_query query = cairn_query_overlap(limbs[index].collider.shape, shape_pose(&limbs[index]));
    for (uint32_t i = 0; i < index; i++) {
        bool found = false;
        if (i != bones[index].parent)
            cairn_shape_find_any(limbs[i].collider.shape, shape_pose(&limbs[i]), &query, &found, NULL);
        if (found &&
            !cn_relay(call, cairn_body_set_ignoring(call->world, bones[i].body, bones[index].body, true)))
            return false;
    }
    return true;
}

// All that can be refused is found before the world is changed, so only memory can fail after that.
static bool plan(Call *call, const cairn_ragdoll_def *def, Bone *bones, Limb *limbs) {
    Pose frame = def->pose;
    cairn_error *error = &call->error;
    if (!cn_check_pose(error, "pose", &frame) || !cn_check_material(error, "material", def->material) ||
        !cn_check_range(error, "damping.linear", (double)def->damping.linear, 0, 1e6) ||
        !cn_check_range(error, "damping.angular", (double)def->damping.angular, 0, 1e6) ||
        !cn_check_vector(error, "velocity", def->velocity, -GREATEST_SPEED, GREATEST_SPEED))
        return false;
    for (uint32_t i = 0; i < def->bone_count; i++) {
        const cairn_bone_def *given = &def->bones[i];
        if (!read_bone(error, given, i, &bones[i]) || !shape_limb(call, def, given, &limbs[i]))
            return cn_fail_at(error, "bones", i);
        limbs[i].pose = pose_compose(i ? &limbs[bones[i].parent].pose : &frame, &bones[i].rest);
        const float mass = cairn_shape_mass(limbs[i].collider.shape, 1000).mass;
        if (!(mass > 0 || cn_fail(error, CAIRN_INVALID_ARGUMENT, "shape cannot be on a dynamic body")) ||
            !cn_check_point(error, "its position", limbs[i].pose.position) ||
            !cn_check_range(error, "mass", (double)(given->mass > 0 ? given->mass : mass), 1e-9, 1e12))
            return cn_fail_at(error, "bones", i);
    }
    return true;
}

static void destroy_bodies(cairn_world *world, const Bone *bones, uint32_t count) {
    while (count--)
        if (cairn_body_exists(world, bones[count].body)) cairn_body_destroy(world, bones[count].body);
}

static bool build(Call *call, const cairn_ragdoll_def *def, Bone *bones, const Limb *limbs) {
    for (uint32_t i = 0; i < def->bone_count; i++) {
        if (add_body(call, def, &def->bones[i], &limbs[i], &bones[i]) &&
            (i == 0 || add_joint(call, &def->bones[i], bones[bones[i].parent].body, &bones[i])) &&
            part_from_earlier(call, bones, limbs, i))
            continue;
        destroy_bodies(call->world, bones, i + 1);
        return false;
    }
    return true;
}

static uint64_t create(Call *call, const cairn_ragdoll_def *def) {
    Ragdoll ragdoll = {.entry.parts = {{0, def->bone_count}}};
    const size_t size = def->bone_count * (sizeof(Limb) + sizeof(Bone));
    Limb *limbs = cn_allocate(&call->gameplay->memory, size);
    if (!limbs) return cn_fail_memory(&call->error, "creating a ragdoll");
    memset(limbs, 0, size);
    Bone *bones = (Bone *)(limbs + def->bone_count);
    const bool built = plan(call, def, bones, limbs) && cn_reserve_object(call, RAGDOLLS, &ragdoll.entry) &&
                       build(call, def, bones, limbs);
    if (built) cn_unsettle(call->world, &(Skeleton){&ragdoll, bones, def->bone_count});
    const uint64_t id = built ? cn_add_object(call, RAGDOLLS, (Object){&ragdoll.entry, {bones}}) : 0;
    for (uint32_t i = 0; i < def->bone_count; i++) cairn_shape_release(limbs[i].collider.shape);
    cn_release(&call->gameplay->memory, limbs, size);
    return id;
}

cairn_ragdoll cairn_ragdoll_create(cairn_world *world, const cairn_ragdoll_def *def, cairn_error *error) {
    Call call;
    const bool ready = cn_begin_call(&call, world) && cn_check_def(&call, def, "cairn_ragdoll_defaults") &&
                       cn_check_range(&call.error, "bone_count", def->bone_count, 1, CAIRN_MAX_BONES) &&
                       cn_check_not_null(&call.error, "bones", def->bones);
    return (cairn_ragdoll){cn_end_creation(&call, ready ? create(&call, def) : 0, error)};
}

cairn_status cairn_ragdoll_destroy(cairn_world *world, cairn_ragdoll ragdoll) {
    Call call;
    const Skeleton skeleton = skeleton_of(world, cn_begin_call_on(&call, world, RAGDOLLS, ragdoll.id));
    destroy_bodies(world, skeleton.bones, skeleton.count);
    if (skeleton.ragdoll) cn_remove_entry(&call.gameplay->kept.tables[RAGDOLLS], &skeleton.ragdoll->entry);
    return cn_end_call(&call);
}

// ---- Reading

bool cairn_ragdoll_exists(const cairn_world *world, cairn_ragdoll ragdoll) {
    return cn_look_up_object(world, RAGDOLLS, ragdoll.id) != NULL;
}

uint32_t cairn_world_ragdolls(const cairn_world *world, cairn_ragdoll *ragdolls, uint32_t capacity) {
    return cn_list_objects(world, RAGDOLLS, ragdolls, capacity);
}

uint32_t cairn_ragdoll_bodies(const cairn_world *world, cairn_ragdoll ragdoll, cairn_body *bodies,
                              uint32_t capacity) {
    const Skeleton skeleton = skeleton_of(world, cn_find_object(world, RAGDOLLS, ragdoll.id));
    for (uint32_t i = 0; bodies && i < min_u32(capacity, skeleton.count); i++)
        bodies[i] =
            cairn_body_exists(world, skeleton.bones[i].body) ? skeleton.bones[i].body : (cairn_body){0};
    return skeleton.count;
}

uint32_t cairn_ragdoll_joints(const cairn_world *world, cairn_ragdoll ragdoll, cairn_joint *joints,
                              uint32_t capacity) {
    const Skeleton skeleton = skeleton_of(world, cn_find_object(world, RAGDOLLS, ragdoll.id));
    for (uint32_t i = 0; joints && i < min_u32(capacity, skeleton.count); i++)
        joints[i] =
            cairn_joint_exists(world, skeleton.bones[i].joint) ? skeleton.bones[i].joint : (cairn_joint){0};
    return skeleton.count;
}

#include "io/scene/place.h"

#include "cairn/world.h"
#include "core/error.h"
#include "core/float_mode.h"

// What stands for infinity where no lock can, as a multiple of the body's largest finite value. A tensor of
// floats keeps the small inertias beside less, unless its axes are the body's own.
#define HEAVY_RATIO 1e6f
#define HEAVY_RATIO_IF_TURNED 1e4f

// The sine of the angle within which an axis lies along one of the world's.
#define ALIGNED 1e-5f

// A body with more colliders gets them while it is static, so that it is not weighed again for each.
enum { FEW_COLLIDERS = 16 };

// ---- Infinite masses

uint32_t cn_infinite_axes(const cairn_scene_body *body) {
    return (body->inertia.x == INFINITY ? 1u : 0) | (body->inertia.y == INFINITY ? 2u : 0) |
           (body->inertia.z == INFINITY ? 4u : 0);
}

// With one finite inertia a body turns about that axis alone, which so stays where it is.
uint32_t cn_rotation_locks(const cairn_scene_body *body, Quat rotation) {
    const uint32_t stiff = cn_infinite_axes(body);
    if (count_axes(stiff) < 2) return 0;
    const Vec3 spin = vec_import(body->angular_velocity);
    if (stiff == ALL_AXES) return vec_is_zero(spin) ? CAIRN_LOCK_ROTATION : 0;
    const Vec3 own = quat_rotate(body->mass_frame.rotation, vec_axis((int)lowest_bit(~stiff)));
    const Vec3 axle = vec_abs(quat_rotate(rotation, own));
    const int along = vec_greatest_axis(axle);
    const bool exact =
        vec_length(vec_across(axle, vec_axis(along))) < ALIGNED &&
        vec_length(vec_across(spin, quat_rotate(body->pose.rotation, own))) <= ALIGNED * vec_length(spin);
    return exact ? CAIRN_LOCK_ROTATION & ~((uint32_t)CAIRN_LOCK_ROTATION_X << along) : 0;
}

// One that is infinite keeps its velocity: by locks if that is zero, and otherwise by being very heavy.
static cairn_mass finite_mass(const cairn_scene_body *body, cairn_body_def *def) {
    Vec3 inertia = vec_import(body->inertia);
    float largest = 0, mass = body->mass;
    for (int i = 0; i < 3; i++)
        largest = inertia.raw[i] == INFINITY ? largest : max_f(largest, inertia.raw[i]);
    if (largest == 0) largest = mass == INFINITY ? 1 : mass; // at a radius of gyration of 1 m
    def->locked_axes = cn_rotation_locks(body, def->rotation);
    const Quat turn = quat_unit(body->mass_frame.rotation);
    const float ratio = def->locked_axes                 ? 1
                        : vec_is_zero(quat_vector(turn)) ? HEAVY_RATIO
                                                         : HEAVY_RATIO_IF_TURNED;
    for (int i = 0; i < 3; i++)
        inertia.raw[i] = inertia.raw[i] == INFINITY ? ratio * largest : inertia.raw[i];
    if (mass == INFINITY) {
        const bool rests = vec_is_zero(vec_import(body->velocity));
        mass = rests ? largest : HEAVY_RATIO * HEAVY_RATIO * largest;
        def->locked_axes |= rests ? CAIRN_LOCK_X | CAIRN_LOCK_Y | CAIRN_LOCK_Z : 0, def->gravity_scale = 0;
    }
    const Mat3 rows = mat_of_quat(quat_conjugate(turn)); // R diag(inertia) R'
    const Vec3 x = vec_mul(rows.column[0], inertia), y = vec_mul(rows.column[1], inertia),
               z = vec_mul(rows.column[2], inertia);
    return (cairn_mass){mass,
                        body->mass_frame.position,
                        {vec_dot(x, rows.column[0]), vec_dot(y, rows.column[1]), vec_dot(z, rows.column[2]),
                         vec_dot(x, rows.column[1]), vec_dot(x, rows.column[2]), vec_dot(y, rows.column[2])}};
}

// ---- Placing

typedef struct {
    cairn_body handle;
    uint32_t collider_count;
} Placed;

typedef struct {
    const cairn_scene *scene;
    cairn_world *world;
    const cairn_placement *placement;
    ARRAY(Placed) bodies; // so far
    cairn_error *error;
} Placer;

static bool accepted(const Placer *placer, cairn_status status) {
    if (status != CAIRN_OK) *placer->error = cairn_world_last_error(placer->world);
    return status == CAIRN_OK;
}

static Pose in_world(const Placer *placer, const Pose *pose) {
    const Pose *origin = &placer->placement->pose;
    return (Pose){precise_add(origin->position, precise_rotate(origin->rotation, pose->position)),
                  quat_mul(origin->rotation, pose->rotation)};
}

static bool starts_static(const cairn_scene_body *body, const Placed *placed) {
    return body->kind == CAIRN_BODY_DYNAMIC && placed->collider_count > FEW_COLLIDERS;
}

static bool create_body(Placer *placer, uint32_t index) {
    const cairn_scene_body *body = &placer->scene->bodies[index];
    Placed *placed = &placer->bodies.items[index];
    const Pose pose = in_world(placer, &body->pose);
    cairn_body_def def = cairn_body_defaults();
    def.kind = starts_static(body, placed) ? CAIRN_BODY_STATIC : body->kind;
    def.position = pose.position, def.rotation = pose.rotation;
    placed->handle = cairn_body_create(placer->world, &def, placer->error);
    placer->bodies.count += placed->handle.id != 0;
    return placed->handle.id;
}

static bool create_collider(Placer *placer, uint32_t index) {
    const cairn_scene_collider *collider = &placer->scene->colliders[index];
    cairn_collider_def def = cairn_collider_defaults();
    def.shape = collider->shape, def.transform = collider->transform;
    def.material = collider->material;
    def.filter = collider->filter;
    def.flags = collider->sensor ? CAIRN_SENSOR : 0;
    const cairn_collider handle = cairn_collider_create(
        placer->world, placer->bodies.items[collider->body].handle, &def, placer->error);
    if (placer->placement->colliders) placer->placement->colliders[index] = handle;
    return handle.id;
}

// Last of all, because a new collider or centre of mass changes a body's velocity.
static bool set_in_motion(Placer *placer, uint32_t index) {
    const cairn_scene_body *body = &placer->scene->bodies[index];
    const Placed *placed = &placer->bodies.items[index];
    cairn_world *world = placer->world;
    const cairn_body handle = placed->handle;
    if (starts_static(body, placed) && !accepted(placer, cairn_body_set_kind(world, handle, body->kind)))
        return false;
    if (body->kind == CAIRN_BODY_DYNAMIC) {
        cairn_body_def def = {.rotation = cairn_body_pose(world, handle).rotation,
                              .gravity_scale = body->gravity_scale};
        const cairn_mass mass = finite_mass(body, &def);
        if (!accepted(placer, cairn_body_set_mass(world, handle, &mass)) ||
            !accepted(placer, cairn_body_set_locked_axes(world, handle, def.locked_axes)) ||
            !accepted(placer, cairn_body_set_gravity_scale(world, handle, def.gravity_scale)))
            return false;
    }
    const Quat turn = placer->placement->pose.rotation;
    return body->kind == CAIRN_BODY_STATIC ||
           (accepted(placer, cairn_body_set_velocity(
                                 world, handle, vec_export(quat_rotate(turn, vec_import(body->velocity))))) &&
            accepted(placer,
                     cairn_body_set_angular_velocity(
                         world, handle, vec_export(quat_rotate(turn, vec_import(body->angular_velocity))))));
}

static bool create_joint(Placer *placer, uint32_t index) {
    const cairn_scene_joint *joint = &placer->scene->joints[index];
    cairn_joint_def base = {.frames = joint->frames};
    if (joint->body_a == CAIRN_NO_INDEX)
        base.frames.a = in_world(placer, &base.frames.a);
    else
        base.body_a = placer->bodies.items[joint->body_a].handle;
    if (joint->body_b == CAIRN_NO_INDEX)
        base.frames.b = in_world(placer, &base.frames.b);
    else
        base.body_b = placer->bodies.items[joint->body_b].handle;
    const cairn_joint handle = cn_place_joint(joint, &base, placer->world, placer->error);
    if (placer->placement->joints) placer->placement->joints[index] = handle;
    return handle.id;
}

static bool place_all(Placer *placer, Blame *blame) {
    const cairn_scene *scene = placer->scene;
    const struct {
        bool (*place)(Placer *placer, uint32_t index);
        ObjectKind kind;
        uint32_t count;
    } passes[] = {{create_body, BODY_OBJECT, scene->body_count},
                  {create_collider, COLLIDER_OBJECT, scene->collider_count},
                  {set_in_motion, BODY_OBJECT, scene->body_count},
                  {create_joint, JOINT_OBJECT, scene->joint_count}};
    for (size_t pass = 0; pass < sizeof passes / sizeof *passes; pass++)
        for (*blame = (Blame){passes[pass].kind, 0}; blame->index < passes[pass].count; blame->index++)
            if (!passes[pass].place(placer, blame->index)) return false;
    return true;
}

static bool place_scene(const cairn_scene *scene, cairn_world *world, const cairn_placement *placement,
                        Blame *blame, cairn_error *error) {
    Memory memory = cn_memory_from(placement->allocator);
    Placer placer = {scene, world, placement, .error = error};
    *blame = (Blame){BODY_OBJECT, NONE};
    if (!array_reserve(&memory, &placer.bodies, scene->body_count))
        return cn_fail_memory(error, "placing a scene");
    Placed *bodies = placer.bodies.items;
    for (uint32_t i = 0; i < scene->body_count; i++) bodies[i] = (Placed){0};
    for (uint32_t i = 0; i < scene->collider_count; i++) bodies[scene->colliders[i].body].collider_count++;
    const bool placed = place_all(&placer, blame);
    for (uint32_t i = placer.bodies.count; i--;) {
        if (!placed) (void)cairn_body_destroy(world, bodies[i].handle);
        if (placed && placement->bodies) placement->bodies[i] = bodies[i].handle;
    }
    array_release(&memory, &placer.bodies);
    return placed;
}

bool cn_try_scene(const cairn_scene *scene, const cairn_allocator *allocator, Blame *blame,
                  cairn_error *error) {
    *blame = (Blame){BODY_OBJECT, NONE};
    if (!cn_check_scene(scene, error)) return false;
    cairn_world_def def = cairn_world_defaults();
    cairn_placement placement = cairn_placement_defaults();
    def.allocator = placement.allocator = allocator, def.gravity = scene->gravity;
    if (scene->step_length != 0) def.step_length = scene->step_length;
    cairn_world *world = cairn_world_create(&def, error);
    const bool placed = world && place_scene(scene, world, &placement, blame, error);
    cairn_world_destroy(world);
    return placed;
}

bool cn_fail_blaming(cairn_error *error, Blame blame) {
    static const char *const lists[OBJECT_KINDS] = {"bodies", "colliders", "joints"};
    return blame.index != NONE && cn_fail_at(error, lists[blame.kind], blame.index);
}

cairn_placement cairn_placement_defaults(void) {
    return (cairn_placement){.cookie = DEF_COOKIE, .pose = pose_identity()};
}

cairn_status cairn_scene_place(const cairn_scene *scene, cairn_world *world, const cairn_placement *placement,
                               cairn_error *error) {
    cairn_placement own = placement ? *placement : cairn_placement_defaults();
    cairn_error cause = {0};
    Blame blame = {BODY_OBJECT, NONE};
    const FloatMode host = cn_float_mode_enter();
    if (cn_check_scene(scene, &cause) && cn_check_not_null(&cause, "world", world) &&
        cn_check_cookie(&cause, "cairn_placement_defaults", own.cookie) &&
        cn_check_pose(&cause, "pose", &own.pose) && cn_check_allocator(&cause, own.allocator) &&
        !place_scene(scene, world, &own, &blame, &cause))
        cn_fail_blaming(&cause, blame);
    cn_float_mode_leave(host);
    if (error) *error = cause;
    return cause.status;
}

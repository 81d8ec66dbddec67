// Making and destroying bodies, and where they are.
#include "dynamics/api/calls.h"

#include "dynamics/graph.h"
#include "dynamics/joints/links.h"
#include "dynamics/mass.h"

cairn_body_def cairn_body_defaults(void) {
    const cairn_collider_def collider = cairn_collider_defaults();
    return (cairn_body_def){.cookie = DEF_COOKIE,
                            .rotation = {0, 0, 0, 1},
                            .gravity_scale = 1,
                            .can_sleep = true,
                            .density = collider.density,
                            .material = collider.material,
                            .filter = collider.filter};
}

// ---- Creating

// A def that has passed its checks.
typedef struct {
    const cairn_body_def *def;
    Place place;
    Pose pose;
    Collider collider;
    cairn_mass mass;
} Plan;

static bool check_motion(cairn_error *error, const cairn_body_def *def) {
    const bool moves =
        !vec_is_zero(vec_import(def->velocity)) || !vec_is_zero(vec_import(def->angular_velocity));
    return cn_check_vector(error, "velocity", def->velocity, -GREATEST_SPEED, GREATEST_SPEED) &&
           cn_check_vector(error, "angular_velocity", def->angular_velocity, -GREATEST_SPEED,
                           GREATEST_SPEED) &&
           (def->kind != CAIRN_BODY_STATIC || !moves ||
            cn_fail(error, CAIRN_INVALID_ARGUMENT, "a static body's velocity must be zero")) &&
           (def->mass == 0 || cn_check_range(error, "mass", (double)def->mass, (double)(float)LEAST_MASS,
                                             (double)(float)GREATEST_MASS)) &&
           cn_check_damping(error, def->damping) && cn_check_gravity_scale(error, def->gravity_scale) &&
           cn_check_locks(error, def->locked_axes);
}

static bool plan_body(cairn_world *world, const cairn_body_def *def, Plan *plan) {
    static const Place places[] = {[CAIRN_BODY_DYNAMIC] = 0,
                                   [CAIRN_BODY_KINEMATIC] = PLACE_KINEMATIC,
                                   [CAIRN_BODY_STATIC] = PLACE_STATIC};
    cairn_error *error = &world->last_error;
    if (!cn_check_not_null(error, "def", def) ||
        !cn_check_cookie(error, "cairn_body_defaults", def->cookie) ||
        !cn_check_range(error, "kind", def->kind, CAIRN_BODY_DYNAMIC, CAIRN_BODY_STATIC))
        return false;
    *plan = (Plan){.def = def, .place = places[def->kind], .pose = {def->position, def->rotation}};
    cairn_collider_def collider = cairn_collider_defaults();
    collider.shape = def->shape, collider.density = def->density, collider.material = def->material;
    collider.filter = def->filter, collider.report_contacts = def->report_contacts,
    collider.sensor = def->sensor;
    if (!cn_check_point(error, "position", def->position) ||
        !cn_check_rotation(error, "rotation", &plan->pose.rotation) || !check_motion(error, def) ||
        (def->shape && !cn_check_collider_def(error, &collider, is_dynamic(plan->place), &plan->collider)))
        return false;
    if (!is_dynamic(plan->place)) return true;
    plan->mass =
        cn_sum_mass(&world->state.catalog, NONE, def->shape ? &plan->collider : NULL, NONE, def->mass);
    return cn_check_mass(error, "the body's mass", &plan->mass);
}

static bool reserve_body(cairn_world *world, const Plan *plan) {
    State *state = &world->state;
    Catalog *catalog = &state->catalog;
    if (!cn_check_room(&world->last_error, "bodies", catalog->bodies.count, &catalog->free_bodies))
        return false;
    if (!slots_reserve(&world->memory, &catalog->bodies, &catalog->free_bodies, 1) ||
        !array_reserve(&world->memory, &state->sleeping.places, catalog->bodies.count + 1) ||
        !array_reserve(&world->memory, &state->awake.disturbed, catalog->bodies.count + 1) ||
        !cn_reserve_movers(&world->memory, &state->awake, is_awake(plan->place)))
        return cn_fail_memory(&world->last_error, "creating a body");
    return !plan->def->shape || cn_reserve_collider(world, plan->place);
}

static uint32_t add_body(State *state, const Plan *plan) {
    const cairn_body_def *def = plan->def;
    const uint32_t body = slot_take(&state->catalog.bodies, &state->catalog.free_bodies);
    Body *record = &state->catalog.bodies.items[body];
    *record = (Body){record->slot,           .pose = plan->pose,  .user = def->user,
                     .first_collider = NONE, .first_joint = NONE, .given_mass = def->mass};
    state->catalog.body_count++;
    if (body == state->sleeping.places.count) *array_push(&state->sleeping.places) = 0;
    Place *place = &state->sleeping.places.items[body];
    *place = (*place & PLACE_DISTURBED) | plan->place;
    if (is_awake(plan->place))
        cn_add_mover(state, &(Mover){.pose = plan->pose,
                                     .previous = plan->pose,
                                     .body = body,
                                     .gravity_scale = def->gravity_scale,
                                     .orientation = plan->pose.rotation,
                                     .principal = quat_identity(),
                                     .damping = def->damping,
                                     .locks = def->locked_axes,
                                     .can_sleep = def->can_sleep,
                                     .fast = def->fast});
    state->catalog.has_fast |= def->fast;
    if (def->shape) cn_add_collider(state, body, &plan->collider);
    cn_refit_body(state, body, is_dynamic(plan->place) ? &plan->mass : NULL);
    Mover *mover = mover_of(state, body);
    if (!mover) return body;
    const uint32_t locks = is_dynamic(plan->place) ? def->locked_axes : 0;
    mover->velocity = vec_mul(vec_import(def->velocity), free_axes(locks));
    mover->spin = vec_mul(vec_import(def->angular_velocity), free_spin_axes(locks));
    return body;
}

cairn_body cairn_body_create(cairn_world *world, const cairn_body_def *def, cairn_error *error) {
    const FloatMode host = cn_float_mode_enter();
    Plan plan;
    const bool ready = world && plan_body(world, def, &plan) && reserve_body(world, &plan);
    const cairn_body body =
        ready ? body_handle(&world->state, add_body(&world->state, &plan)) : (cairn_body){0};
    cn_float_mode_leave(host);
    cn_tell(world, ready, error);
    return body;
}

void cn_refit_body(State *state, uint32_t body, const cairn_mass *mass) {
    Mover *mover = mover_of(state, body);
    cn_disturb_body(state, body);
    if (!mover) return;
    if (mass) {
        state->catalog.bodies.items[body].mass = *mass;
        cn_set_mover_mass(mover, mass);
        note_joints_changed(&state->awake); // how they are solved follows the masses
    }
    cn_measure_mover(state, mover);
}

// ---- Destroying

cairn_status cairn_body_destroy(cairn_world *world, cairn_body body) {
    const uint32_t index = find_body(world, body);
    if (index == NONE) return refusal(world);
    State *state = &world->state;
    Body *record = &state->catalog.bodies.items[index];
    cn_disturb_body(state, index);
    cn_drop_joints_of(state, index);
    while (record->first_collider != NONE) {
        const uint32_t collider = record->first_collider;
        record->first_collider = state->catalog.colliders.items[collider].next;
        cn_drop_collider(state, collider);
    }
    const Place place = place_of(state, index);
    if (is_awake(place)) cn_remove_mover(state, place & PLACE_INDEX);
    if (place & PLACE_ASLEEP) mover_at(state, place)->body = NONE;
    state->sleeping.places.items[index] = PLACE_STATIC | PLACE_DISTURBED;
    state->catalog.body_count--;
    record->slot.generation++;
    recycle_slot(&state->catalog.free_bodies, &record->slot, index);
    return CAIRN_OK;
}

// ---- What it is

bool cairn_body_exists(const cairn_world *world, cairn_body body) {
    return cn_look_up(world, BODY_HANDLE, body.id) != NONE;
}

cairn_body_kind cairn_body_kind_of(const cairn_world *world, cairn_body body) {
    const uint32_t index = find_body(world, body);
    const Place place = index == NONE ? 0 : place_of(&world->state, index);
    return place & PLACE_STATIC      ? CAIRN_BODY_STATIC
           : place & PLACE_KINEMATIC ? CAIRN_BODY_KINEMATIC
                                     : CAIRN_BODY_DYNAMIC;
}

// A body's lists are newest first, so these fill from the back.
uint32_t cairn_body_colliders(const cairn_world *world, cairn_body body, cairn_collider *colliders,
                              uint32_t capacity) {
    const uint32_t index = find_body(world, body);
    uint32_t count = 0;
    if (index == NONE) return 0;
    FOR_COLLIDERS(collider, &world->state, index) { count++; }
    uint32_t at = count;
    FOR_COLLIDERS(collider, &world->state, index) {
        if (--at < capacity && colliders) colliders[at] = collider_handle(&world->state, collider);
    }
    return count;
}

uint32_t cairn_body_joints(const cairn_world *world, cairn_body body, cairn_joint *joints,
                           uint32_t capacity) {
    const uint32_t index = find_body(world, body);
    uint32_t count = 0;
    if (index == NONE) return 0;
    FOR_JOINTS(joint, &world->state, index) {
        count += has_handle(&world->state.catalog.joints.items[joint]);
    }
    uint32_t at = count;
    FOR_JOINTS(joint, &world->state, index) {
        if (!has_handle(&world->state.catalog.joints.items[joint])) continue;
        if (--at < capacity && joints) joints[at] = joint_handle(&world->state, joint);
    }
    return count;
}

cairn_status cairn_body_set_user(cairn_world *world, cairn_body body, uint64_t user) {
    const uint32_t index = find_body(world, body);
    if (index == NONE) return refusal(world);
    world->state.catalog.bodies.items[index].user = user;
    world->state.catalog.stamp++;
    return CAIRN_OK;
}

uint64_t cairn_body_user(const cairn_world *world, cairn_body body) {
    const uint32_t index = find_body(world, body);
    return index == NONE ? 0 : world->state.catalog.bodies.items[index].user;
}

// ---- Where it is

cairn_pose cairn_body_pose(const cairn_world *world, cairn_body body) {
    const uint32_t index = find_body(world, body);
    return index == NONE ? pose_identity() : *pose_of(&world->state, index);
}

cairn_pose cairn_body_render_pose(const cairn_world *world, cairn_body body) {
    const uint32_t index = find_body(world, body);
    if (index == NONE) return pose_identity();
    const float share = world->state.awake.interpolation;
    if (share == 1 || !is_awake(place_of(&world->state, index))) return *pose_of(&world->state, index);
    const FloatMode host = cn_float_mode_enter();
    const Mover *mover = mover_of(&world->state, index);
    const Pose pose = pose_between(&mover->previous, &mover->pose, share);
    cn_float_mode_leave(host);
    return pose;
}

cairn_point cairn_body_centre_of_mass(const cairn_world *world, cairn_body body) {
    const uint32_t index = find_body(world, body);
    if (index == NONE) return (Point){0, 0, 0};
    const FloatMode host = cn_float_mode_enter();
    const Mover *mover = mover_of(&world->state, index);
    const Point centre = mover ? centre_of(mover) : pose_of(&world->state, index)->position;
    cn_float_mode_leave(host);
    return centre;
}

static void teleport(State *state, uint32_t body, const Pose *pose) {
    Mover *mover = mover_of(state, body);
    if (mover) {
        mover->pose = mover->previous = *pose;
        mover->orientation = quat_mul(pose->rotation, mover->principal);
    } else {
        state->catalog.bodies.items[body].pose = *pose;
    }
    cn_disturb_body(state, body);
    cn_flag_joined_islands(state, body);
    FOR_COLLIDERS(collider, state, body) {
        cn_disturb_collider(state, collider);
        cn_refit_collider(state, collider);
        cn_disturb_collider(state, collider);
    }
}

cairn_status cairn_body_set_pose(cairn_world *world, cairn_body body, cairn_pose pose) {
    const uint32_t index = find_body(world, body);
    if (index == NONE) return refusal(world);
    const FloatMode host = cn_float_mode_enter();
    const bool valid = cn_check_pose(&world->last_error, "pose", &pose);
    if (valid) teleport(&world->state, index, &pose);
    cn_float_mode_leave(host);
    return valid ? CAIRN_OK : refusal(world);
}

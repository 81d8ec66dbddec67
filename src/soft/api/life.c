// Making, changing, moving and destroying soft bodies.
#include "soft/api/finding.h"

#include <inttypes.h>
#include <string.h>

cairn_soft_def cairn_soft_defaults(cairn_soft_kind kind) {
    const bool is_rope = kind == CAIRN_SOFT_ROPE, is_shell = kind == CAIRN_SOFT_SHELL;
    return (cairn_soft_def){DEF_COOKIE, kind, pose_identity(), .warp = {1, 0, 0},
                            .settings = {.stretch = is_shell ? 1000 : INFINITY,
                                         .shear = is_shell ? 500 : 2,
                                         .bend = is_rope ? 1e-3f : 1e-5f,
                                         .max_stretch = -1,
                                         .youngs_modulus = 1e5f,
                                         .poisson_ratio = 0.3f,
                                         .pressure = 100,
                                         .radius = is_rope ? 0.01f : 0.005f,
                                         .friction = 0.5f,
                                         .damping = 3,
                                         .drag = kind == CAIRN_SOFT_VOLUME ? 0 : 1,
                                         .lift = 1,
                                         .gravity_scale = 1,
                                         .can_sleep = true,
                                         .filter = cairn_collider_defaults().filter}};
}

cairn_soft_def cairn_rope_defaults(float length, uint32_t vertex_count) {
    cairn_soft_def def = cairn_soft_defaults(CAIRN_SOFT_ROPE);
    def.width = length, def.columns = vertex_count;
    return def;
}

cairn_soft_def cairn_cloth_defaults(float width, float length, uint32_t columns, uint32_t rows) {
    cairn_soft_def def = cairn_soft_defaults(CAIRN_SOFT_CLOTH);
    def.width = width, def.length = length, def.columns = columns, def.rows = rows;
    return def;
}

// ---- Finding

Soft *cn_find_soft(const cairn_world *world, cairn_soft soft) {
    Soft *found = world ? cn_look_up_soft(world->soft.bodies, soft.id) : NULL;
    if (found) return found;
    cairn_error error;
    cn_fail(&error, CAIRN_STALE_HANDLE, "soft (0x%" PRIx64 ") %s", soft.id,
            soft.id ? "is a stale handle: it was destroyed, or never made in this world"
                    : "is the null handle");
    cn_record_error(world, &error);
    return NULL;
}

uint32_t cn_find_particle(const cairn_world *world, const Soft *soft, uint32_t vertex) {
    cairn_error error;
    if (!soft) return NONE;
    const IndexArray *particles = &soft->work->fabric.pattern.particle_of;
    if (cn_check_range(&error, "vertex", vertex, 0, particles->count - 1) &&
        (particles->items[vertex] != NONE ||
         cn_fail(&error, CAIRN_INVALID_ARGUMENT,
                 "vertex %u is unused: nothing that has a size has it as a corner", vertex)))
        return particles->items[vertex];
    cn_record_error(world, &error);
    return NONE;
}

// ---- Life

static bool check_def(cairn_world *world, const cairn_soft_def *def, Pose *pose) {
    cairn_error *error = &world->last_error;
    if (!world->soft.bodies)
        return cn_fail(error, CAIRN_UNSUPPORTED,
                       "the module \"" SOFT_MODULE "\" has been removed from the world");
    if (!cn_check_not_null(error, "def", def) || !cn_check_cookie(error, "cairn_soft_defaults", def->cookie))
        return false;
    *pose = def->pose;
    return cn_check_range(error, "kind", def->kind, CAIRN_SOFT_ROPE, CAIRN_SOFT_VOLUME) &&
           cn_check_pose(error, "pose", pose) &&
           cn_check_vector(error, "velocity", def->velocity, (double)-FASTEST_PARTICLE,
                           (double)FASTEST_PARTICLE) &&
           cn_check_vector(error, "warp", def->warp, -1e9, 1e9) &&
           cn_check_range(error, "cell_size", (double)def->cell_size, 0, (double)FARTHEST_REST) &&
           cn_check_soft_settings(error, &def->settings);
}

static bool add_soft(cairn_world *world, const cairn_soft_def *def, Pose pose) {
    Softs *softs = world->soft.bodies;
    Pattern pattern;
    if (!cn_make_pattern(&softs->memory, def, &pattern, &world->last_error)) {
        cn_release_pattern(&softs->memory, &pattern);
        return false;
    }
    Soft soft = {.settings = def->settings,
                 pose.position,
                 true,
                 .work = cn_make_workspace(softs, &pattern, &world->last_error)};
    if (!soft.work) return false;
    if (!cn_make_particles(&softs->memory, &soft) ||
        !array_reserve_more(&softs->memory, &softs->kept.list, 1)) {
        cn_release_soft(&softs->memory, &soft);
        return fail_making(&world->last_error);
    }
    for (uint32_t i = 0; i < particle_count(&soft); i++) {
        soft.previous.items[i] = soft.particles.items[i].place =
            quat_rotate(pose.rotation, pattern.rest.items[i]);
        soft.particles.items[i].move = vec_import(def->velocity);
    }
    cn_weigh_particles(&soft), cn_fit_patches(&soft);
    soft.id = ++softs->kept.made << SOFT_SERIAL_SHIFT | SOFT_MARK | cairn_world_id(world);
    *array_push(&softs->kept.list) = soft;
    return true;
}

cairn_soft cairn_soft_create(cairn_world *world, const cairn_soft_def *def, cairn_error *error) {
    const FloatMode host = cn_float_mode_enter();
    Pose pose;
    const bool made = cn_may_change(world) && check_def(world, def, &pose) && add_soft(world, def, pose);
    cn_float_mode_leave(host);
    cn_tell(world, made, error);
    const Softs *softs = made ? world->soft.bodies : NULL;
    return (cairn_soft){softs ? softs->kept.list.items[softs->kept.list.count - 1].id : 0};
}

// Before it is moved or destroyed: whatever may lie on it, or hang from it, wakes.
static void disturb(cairn_world *world, const Soft *soft) {
    const Softs *softs = world->soft.bodies;
    const Bounds around = bounds_at(
        soft->origin, bounds_grown(soft->work->bounds, soft->settings.radius + soft->work->fabric.spacing));
    cn_flag_islands_in(&world->state, around);
    for (uint32_t i = 0; i < soft->pins.count; i++)
        flag_if_dynamic(&world->state, body_of_handle(&world->state, soft->pins.items[i].body));
    for (Soft *other = softs->kept.list.items; other < softs->kept.list.items + softs->kept.list.count;
         other++)
        if (bounds_overlap(&around, (Bounds[]){bounds_at(other->origin, other->work->bounds)}))
            wake_soft(other);
}

cairn_status cairn_soft_destroy(cairn_world *world, cairn_soft soft) {
    Soft *record = soft_to_change(world, soft);
    if (!record) return refusal(world);
    Softs *softs = world->soft.bodies;
    const FloatMode host = cn_float_mode_enter();
    disturb(world, record), cn_float_mode_leave(host);
    cn_release_soft(&softs->memory, record);
    memmove(record, record + 1,
            (size_t)(softs->kept.list.items + --softs->kept.list.count - record) * sizeof *record);
    return CAIRN_OK;
}

cairn_status cairn_soft_set_settings(cairn_world *world, cairn_soft soft,
                                     const cairn_soft_settings *settings) {
    Soft *record = soft_to_change(world, soft);
    if (!record || !cn_check_soft_settings(&world->last_error, settings)) return refusal(world);
    const FloatMode host = cn_float_mode_enter();
    disturb(world, record);
    record->settings = *settings;
    cn_weigh_particles(record), cn_fit_patches(record), cn_float_mode_leave(host);
    return wake_soft(record);
}

cairn_status cairn_soft_wake(cairn_world *world, cairn_soft soft) {
    Soft *record = soft_to_change(world, soft);
    return record ? wake_soft(record) : refusal(world);
}

// ---- Moving

static bool check_vectors(cairn_error *error, const char *field, const cairn_vec3 *vectors, uint32_t count,
                          float limit) {
    for (uint32_t i = 0; vectors && i < count; i++)
        if (!cn_check_vector(error, "vector", vectors[i], (double)-limit, (double)limit))
            return cn_fail_at(error, field, i);
    return true;
}

cairn_status cairn_soft_set_vertices(cairn_world *world, cairn_soft soft, cairn_point origin,
                                     const cairn_vec3 *positions, const cairn_vec3 *velocities,
                                     uint32_t count) {
    Soft *record = soft_to_change(world, soft);
    if (!record) return refusal(world);
    cairn_error *error = &world->last_error;
    const Fabric *fabric = &record->work->fabric;
    const uint32_t vertices = fabric->pattern.particle_of.count;
    if (!cn_check_point(error, "origin", origin) ||
        ((positions || velocities) && count != vertices &&
         !cn_fail(error, CAIRN_INVALID_ARGUMENT, "count is %u, but it has %u vertices", count, vertices)) ||
        !check_vectors(error, "positions", positions, count, 10 * FARTHEST_REST) ||
        !check_vectors(error, "velocities", velocities, count, FASTEST_PARTICLE))
        return refusal(world);
    const FloatMode host = cn_float_mode_enter();
    disturb(world, record);
    record->origin = origin;
    for (uint32_t i = 0; i < particle_count(record); i++) {
        const uint32_t vertex = fabric->vertex_of.items[i];
        Particle *particle = &record->particles.items[i];
        record->previous.items[i] = particle->place =
            positions ? vec_import(positions[vertex]) : fabric->pattern.rest.items[i];
        particle->move = velocities ? vec_import(velocities[vertex]) : vec_zero();
    }
    cn_fit_patches(record), cn_float_mode_leave(host);
    return wake_soft(record);
}

cairn_status cairn_soft_apply_impulse_at(cairn_world *world, cairn_soft soft, cairn_vec3 impulse,
                                         cairn_point point, float radius) {
    Soft *record = soft_to_change(world, soft);
    if (!record || !cn_check_vector(&world->last_error, "impulse", impulse, -1e15, 1e15) ||
        !cn_check_point(&world->last_error, "point", point) ||
        !cn_check_range(&world->last_error, "radius", (double)radius, 0, (double)INFINITY))
        return refusal(world);
    const FloatMode host = cn_float_mode_enter();
    Particle *const first = record->particles.items, *const end = first + particle_count(record);
    const Vec3 at = vec_between(record->origin, point), fastest = vec_splat(FASTEST_PARTICLE);
    float nearest = INFINITY, mass = 0;
    for (const Particle *particle = first; particle < end; particle++)
        nearest = min_f(nearest, vec_length(vec_sub(particle->place, at)));
    radius = max_f(radius, nearest);
    for (const Particle *particle = first; particle < end; particle++)
        if (vec_length(vec_sub(particle->place, at)) <= radius) mass += 1 / particle->weight;
    for (Particle *particle = first; particle < end; particle++)
        if (vec_length(vec_sub(particle->place, at)) <= radius)
            particle->move =
                vec_max(vec_min(vec_madd(particle->move, vec_import(impulse), 1 / mass), fastest),
                        vec_negate(fastest));
    cn_float_mode_leave(host);
    return wake_soft(record);
}

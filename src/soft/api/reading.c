// Reading and drawing soft bodies.
#include "dynamics/draw/pen.h"
#include "soft/api/finding.h"
#include "soft/group.h"

#include <string.h>

enum { SOFT_COLOUR = 0xF070A0, ASLEEP_COLOUR = 0x808890, PIN_COLOUR = 0xFFE040 };

bool cairn_soft_exists(const cairn_world *world, cairn_soft soft) {
    return world && cn_look_up_soft(world->soft.bodies, soft.id);
}

uint32_t cairn_world_softs(const cairn_world *world, cairn_soft *softs, uint32_t capacity) {
    const Softs *all = world ? world->soft.bodies : NULL;
    const uint32_t count = all ? all->kept.list.count : 0;
    for (uint32_t i = 0; softs && i < min_u32(count, capacity); i++) softs[i].id = all->kept.list.items[i].id;
    return count;
}

cairn_soft_settings cairn_soft_settings_of(const cairn_world *world, cairn_soft soft) {
    const Soft *record = cn_find_soft(world, soft);
    return record ? record->settings : (cairn_soft_settings){0};
}

// Within a step its particles are half way, and another thread may be moving them.
static const Soft *soft_to_read(const cairn_world *world, cairn_soft soft) {
    return !world || cn_may_read_contacts(world) ? cn_find_soft(world, soft) : NULL;
}

static uint32_t triangle_count(const Soft *soft) {
    return kind_of(soft) == CAIRN_SOFT_ROPE ? 0 : soft->work->fabric.faces.count;
}

cairn_soft_state cairn_soft_state_of(const cairn_world *world, cairn_soft soft) {
    const Soft *record = soft_to_read(world, soft);
    if (!record) return (cairn_soft_state){0};
    const FloatMode host = cn_float_mode_enter();
    const Workspace *work = record->work;
    const RigidMotion whole = cn_rigid_motion_of(record, NULL);
    const float volume = cn_enclosed_volume(record);
    const cairn_soft_state state = {
        kind_of(record),
        work->fabric.pattern.particle_of.count,
        triangle_count(record),
        record->awake,
        mass_of(record),
        point_add(record->origin, whole.centre),
        vec_export(whole.velocity),
        {point_add(record->origin, work->bounds.min), point_add(record->origin, work->bounds.max)},
        volume,
        kind_of(record) == CAIRN_SOFT_SHELL ? pressure_at(record, volume) : 0,
        cn_rate_of(record)};
    cn_float_mode_leave(host);
    return state;
}

static bool check_buffer(cairn_error *error, const Soft *soft, const cairn_soft_buffer *buffer) {
    return cn_check_not_null(error, "buffer", buffer) && cn_check_point(error, "origin", buffer->origin) &&
           (buffer->stride == 0 || cn_check_range(error, "stride", buffer->stride, sizeof(Vec3), 65536)) &&
           cn_check_range(error, "capacity", buffer->capacity, soft->work->fabric.pattern.particle_of.count,
                          UINT32_MAX);
}

// An unused vertex is drawn with the first particle.
static uint32_t drawn_particle(const Soft *soft, uint32_t vertex) {
    const uint32_t particle = soft->work->fabric.pattern.particle_of.items[vertex];
    return particle == NONE ? 0 : particle;
}

// A particle's sum is kept at its first vertex, which therefore comes after the rest of its own.
static void write_normals(const Soft *soft, float interpolation, char *normals, size_t stride) {
    const Fabric *fabric = &soft->work->fabric;
    cn_sum_areas(soft, interpolation, normals, stride, fabric->vertex_of.items);
    for (uint32_t i = fabric->pattern.particle_of.count; i--;) {
        Vec3 sum;
        memcpy(&sum, normals + fabric->vertex_of.items[drawn_particle(soft, i)] * stride, sizeof sum);
        memcpy(normals + i * stride, (Vec3[]){vec_unit_or(sum, vec_axis(1))}, sizeof sum);
    }
}

cairn_status cairn_soft_read(const cairn_world *world, cairn_soft soft, const cairn_soft_buffer *buffer) {
    const Soft *record = soft_to_read(world, soft);
    cairn_error error;
    if (!record)
        return !world ? CAIRN_INVALID_ARGUMENT : world->activity == IN_STEP ? CAIRN_BUSY : CAIRN_STALE_HANDLE;
    if (!check_buffer(&error, record, buffer)) return cn_record_error(world, &error);
    const FloatMode host = cn_float_mode_enter();
    const IndexArray *particles = &record->work->fabric.pattern.particle_of;
    const size_t stride = buffer->stride ? buffer->stride : sizeof(Vec3);
    const float interpolation = buffer->interpolate ? cairn_world_interpolation(world) : 1;
    const Vec3 shift = vec_between(buffer->origin, record->origin);
    for (uint32_t i = 0; buffer->positions && i < particles->count; i++)
        memcpy((char *)buffer->positions + i * stride,
               (Vec3[]){vec_add(shift, place_between(record, drawn_particle(record, i), interpolation))},
               sizeof(Vec3));
    if (buffer->normals) write_normals(record, interpolation, buffer->normals, stride);
    cn_float_mode_leave(host);
    return CAIRN_OK;
}

uint32_t cairn_soft_triangles(const cairn_world *world, cairn_soft soft, uint32_t *indices,
                              uint32_t capacity) {
    const Soft *record = cn_find_soft(world, soft);
    if (!record) return 0;
    const Fabric *fabric = &record->work->fabric;
    for (uint32_t i = 0; indices && i < 3 * min_u32(triangle_count(record), capacity); i++)
        indices[i] = fabric->pattern.drawn.count ? fabric->pattern.drawn.items[i]
                                                 : fabric->vertex_of.items[fabric->triangles.items[i]];
    return triangle_count(record);
}

cairn_point cairn_soft_position(const cairn_world *world, cairn_soft soft, uint32_t vertex) {
    const Soft *record = soft_to_read(world, soft);
    const uint32_t particle = cn_find_particle(world, record, vertex);
    if (!record || particle == NONE) return (Point){0, 0, 0};
    const FloatMode host = cn_float_mode_enter();
    const Point position = point_add(record->origin, record->particles.items[particle].place);
    cn_float_mode_leave(host);
    return position;
}

cairn_vec3 cairn_soft_velocity(const cairn_world *world, cairn_soft soft, uint32_t vertex) {
    const Soft *record = soft_to_read(world, soft);
    const uint32_t particle = cn_find_particle(world, record, vertex);
    return vec_export(!record || particle == NONE ? vec_zero() : record->particles.items[particle].move);
}

// ---- Drawing

static void draw_edges(const Soft *soft, const cairn_drawer *drawer, float interpolation,
                       cairn_colour colour) {
    const Fabric *fabric = &soft->work->fabric;
    for (uint32_t i = 0; i < 3 * fabric->faces.count; i++) {
        const Face *face = &fabric->faces.items[i / 3];
        if (face->owned & 8u << i % 3)
            drawer->line(
                drawer->context,
                point_add(soft->origin, place_between(soft, face->corners[i % 3], interpolation)),
                point_add(soft->origin, place_between(soft, face->corners[(i + 1) % 3], interpolation)),
                colour);
    }
}

void cn_draw_softs(void *context, const cairn_world *world, const cairn_drawer *drawer) {
    const Softs *softs = context;
    const float interpolation = drawer->interpolate ? cairn_world_interpolation(world) : 1;
    const Bounds view = {precise_round(drawer->view.min), precise_round(drawer->view.max)};
    for (uint32_t i = 0; i < softs->kept.list.count; i++) {
        const Soft *soft = &softs->kept.list.items[i];
        const cairn_colour colour =
            drawer->what & CAIRN_DRAW_SLEEP && !soft->awake ? ASLEEP_COLOUR : SOFT_COLOUR;
        if (!bounds_overlap(&view, (Bounds[]){bounds_at(soft->origin, soft->work->bounds)})) continue;
        if (drawer->what & CAIRN_DRAW_SHAPES)
            drawer->soft ? drawer->soft(drawer->context, (cairn_soft){soft->id}, colour)
                         : draw_edges(soft, drawer, interpolation, colour);
        if (drawer->what & CAIRN_DRAW_BOUNDS)
            cn_draw_box(&(Pen){drawer, {soft->origin, quat_identity()}, colour}, soft->work->bounds);
        for (uint32_t k = 0; drawer->what & CAIRN_DRAW_JOINTS && k < soft->pins.count; k++)
            drawer->point(
                drawer->context,
                point_add(soft->origin, place_between(soft, soft->pins.items[k].particle, interpolation)),
                PIN_COLOUR);
    }
}

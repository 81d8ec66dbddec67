// Poses to draw, between those of the last two steps.
#include "dynamics/api/calls.h"

#include <string.h>

Pose cn_render_pose(const State *state, uint32_t body) {
    const Place place = place_of(state, body);
    const float share = state->awake.interpolation;
    if (share == 1 || !is_awake(place) || place & PLACE_DISABLED) return *pose_of(state, body);
    const Mover *mover = mover_at(state, place);
    return pose_between(&mover->previous, &mover->pose, share);
}

cairn_pose cairn_body_render_pose(const cairn_world *world, cairn_body body) {
    const uint32_t index = find_body(world, body);
    if (index == NONE) return pose_identity();
    const FloatMode host = cn_float_mode_enter();
    const Pose pose = cn_render_pose(&world->state, index);
    cn_float_mode_leave(host);
    return pose;
}

// Where poses go: an array of them, or matrices about an origin.
typedef struct {
    cairn_pose *poses;
    uint8_t *matrices;
    size_t stride;
    Point origin;
} Output;

enum { MATRIX_FLOATS = 16 };

// `pose` is null for a stale handle.
static void write_pose(const Output *output, uint32_t index, const Pose *pose) {
    if (output->poses) {
        output->poses[index] = pose ? *pose : pose_identity();
        return;
    }
    float matrix[MATRIX_FLOATS] = {0};
    if (pose) {
        const Mat3 axes = mat_of_quat(pose->rotation);
        const Vec3 columns[4] = {axes.column[0], axes.column[1], axes.column[2],
                                 vec_between(output->origin, pose->position)};
        UNROLL for (int i = 0; i < 4; i++) memcpy(matrix + 4 * i, &columns[i], sizeof *columns);
        matrix[MATRIX_FLOATS - 1] = 1;
    }
    memcpy(output->matrices + index * output->stride, matrix, sizeof matrix);
}

static cairn_status write_poses(const cairn_world *world, const cairn_body *bodies, uint32_t count,
                                const Output *output, const char *field) {
    cairn_error error;
    if (!cn_check_not_null(&error, "world", world) ||
        (count &&
         (!cn_check_not_null(&error, "bodies", bodies) ||
          !cn_check_not_null(&error, field, output->poses ? (void *)output->poses : output->matrices))))
        return cn_record_error(world, &error);
    const FloatMode host = cn_float_mode_enter();
    uint32_t first_stale = NONE;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t body = body_of_handle(&world->state, bodies[i]);
        if (body == NONE) first_stale = min_u32(first_stale, i);
        write_pose(output, i, body == NONE ? NULL : (Pose[]){cn_render_pose(&world->state, body)});
    }
    cn_float_mode_leave(host);
    if (first_stale == NONE) return CAIRN_OK;
    (void)cn_find_listed_body(world, bodies, first_stale);
    return CAIRN_STALE_HANDLE;
}

cairn_status cairn_bodies_render_poses(const cairn_world *world, const cairn_body *bodies, uint32_t count,
                                       cairn_pose *poses) {
    return write_poses(world, bodies, count, &(Output){.poses = poses}, "poses");
}

cairn_status cairn_bodies_render_matrices(const cairn_world *world, const cairn_body *bodies, uint32_t count,
                                          cairn_point origin, void *matrices, uint32_t stride) {
    const uint32_t size = MATRIX_FLOATS * sizeof(float);
    cairn_error error;
    if (!cn_check_point(&error, "origin", origin) ||
        (stride && !cn_check_range(&error, "stride", stride, size, UINT32_MAX)))
        return cn_record_error(world, &error);
    return write_poses(world, bodies, count, &(Output){NULL, matrices, stride ? stride : size, origin},
                       "matrices");
}

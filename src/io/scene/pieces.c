#include "io/scene/pieces.h"

#include "core/error.h"

// Beyond this no size that a file can state gives a shape that a world can hold.
#define GREATEST_SCALE 1e30

cairn_shape *cn_keep_shape(Reading *reading, cairn_shape *shape, const cairn_error *cause) {
    OwnedScene *scene = reading->scene;
    if (shape && array_reserve_more(&scene->memory, &scene->shapes, 1))
        return *array_push(&scene->shapes) = shape;
    if (shape || cause->status == CAIRN_OUT_OF_MEMORY)
        cn_reject_memory(reading);
    else
        cn_reject(reading, cause->status == CAIRN_INVALID_ARGUMENT ? CAIRN_BAD_FILE : cause->status,
                  "no shape can be made of it in metres: %s", cause->message);
    cairn_shape_release(shape);
    return NULL;
}

Pose cn_pose_of(Reading *reading, const Frame *frame) {
    cairn_error cause;
    for (int i = 0; i < 3; i++)
        if (!(precise_length(frame->axes[i]) < GREATEST_SCALE))
            cn_reject(reading, CAIRN_LIMIT_EXCEEDED, "its scale in the world is over %g", GREATEST_SCALE);
    if (!cn_check_point(&cause, "position", frame->origin))
        cn_reject(reading, CAIRN_LIMIT_EXCEEDED, "it is too far out in the world: %s", cause.message);
    return failed(reading) ? pose_identity() : cn_frame_pose(frame);
}

void cn_bound_point(Reading *reading, Point p) {
    Point *low = &reading->scene->view.bounds.min, *high = &reading->scene->view.bounds.max;
    *low = (Point){p.x < low->x ? p.x : low->x, p.y < low->y ? p.y : low->y, p.z < low->z ? p.z : low->z};
    *high =
        (Point){p.x > high->x ? p.x : high->x, p.y > high->y ? p.y : high->y, p.z > high->z ? p.z : high->z};
}

void cn_bound_convex(Reading *reading, const Piece *piece) {
    for (int side = 0; piece->shape && side < 6; side++) {
        const Vec3 way =
            quat_unrotate(piece->pose.rotation, vec_scale(vec_axis(side / 2), side % 2 ? -1 : 1));
        const Point farthest = precise(vec_import(cairn_shape_support(piece->shape, vec_export(way))));
        cn_bound_point(reading,
                       precise_add(piece->pose.position, precise_rotate(piece->pose.rotation, farthest)));
    }
}

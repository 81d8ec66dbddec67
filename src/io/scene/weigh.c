#include "io/scene/weigh.h"

#include "cairn/draw.h"
#include "io/scene/place.h"

// Three equal masses at the middles of a triangle's sides have its inertia. The result is for 1 kg.
static cairn_mass weigh_surface(Reading *reading, const cairn_shape *shape) {
    cairn_tessellation fine = cairn_tessellation_defaults();
    fine.segments = 64;
    ARRAY(cairn_triangle) triangles = {0};
    uint32_t count = 0;
    MassSum sum = {0};
    const bool ready = cairn_shape_triangles(shape, &fine, NULL, 0, &count, NULL) == CAIRN_OK &&
                       cn_spend(reading, count) && array_resize(reading->source.memory, &triangles, count) &&
                       cairn_shape_triangles(shape, &fine, triangles.items, count, &count, NULL) == CAIRN_OK;
    for (uint32_t i = 0; ready && i < count; i++) {
        Point p[3];
        for (int k = 0; k < 3; k++) p[k] = precise(vec_import(triangles.items[i].corners[k]));
        const double area = precise_length(precise_area(p[0], p[1], p[2]));
        for (int k = 0; k < 3; k++)
            cn_add_mass(&sum, area, precise_scale(precise_add(p[k], p[(k + 1) % 3]), 0.5), &(Sym3){0},
                        quat_identity());
    }
    if (!ready) cn_reject_memory(reading);
    array_release(reading->source.memory, &triangles);
    return cn_total_mass(sum, 1);
}

// Once for each shape.
static const cairn_mass *surface_of(Reading *reading, const cairn_shape *shape) {
    const uintptr_t key = (uintptr_t)shape;
    void **slot = cn_slot(reading, &reading->shapes, KEY_OF(key));
    if (slot && !*slot && (*slot = cn_take(reading, 1, sizeof(cairn_mass))))
        *(cairn_mass *)*slot = weigh_surface(reading, shape);
    return slot ? *slot : NULL;
}

void cn_weigh_piece(Reading *reading, int32_t body, const Piece *piece, Filling filling, MassSum *sum) {
    if (!piece->shape || failed(reading)) return;
    const cairn_mass solid = cairn_shape_mass(piece->shape, 1),
                     *spread = filling.hollow ? surface_of(reading, piece->shape) : &solid;
    if (!spread || !(solid.mass > 0)) return;
    const Pose local = cn_pose_seen_from(&body_at(reading, body)->pose, &piece->pose);
    const Sym3 gyration = sym_scale(spread->inertia, 1 / spread->mass);
    cn_add_mass(
        sum, filling.mass > 0 ? filling.mass : filling.density * (double)solid.mass,
        precise_add(local.position, precise_rotate(local.rotation, precise(vec_import(spread->centre)))),
        &gyration, local.rotation);
}

void cn_settle_mass(Reading *reading, int32_t index, const MassSum *sum, const StatedMass *stated) {
    if (failed(reading)) return;
    cairn_scene_body *body = body_at(reading, index);
    const bool is_anchored = isinf(stated->mass);
    const cairn_mass found = cn_total_mass(*sum, is_anchored ? 1 : (float)stated->mass);
    if (sum->mass == 0 && !(stated->mass > 0 && stated->has_inertia) && !is_anchored)
        cn_note(reading, "a moving body has no shape to weigh, so what it does not state is that of a ball "
                         "of 1 kg and 1 m across");
    body->mass = is_anchored ? INFINITY : found.mass;
    body->mass_frame.position = found.centre;
    body->inertia = vec_export(is_anchored ? vec_splat(INFINITY)
                                           : cn_principal_axes(&found.inertia, &body->mass_frame.rotation));
    const cairn_transform frame = transform_seen_from(&body->pose, &(Pose){stated->centre, stated->axes});
    if (stated->has_centre) body->mass_frame.position = frame.position;
    if (stated->has_inertia) {
        body->inertia = vec_export(precise_round(stated->inertia));
        body->mass_frame.rotation = frame.rotation;
    }

    const uint32_t stiff_axes = cn_infinite_axes(body);
    if (is_anchored && stiff_axes == ALL_AXES)
        *body = (cairn_scene_body){body->name,           body->node,
                                   CAIRN_BODY_KINEMATIC, body->pose,
                                   body->velocity,       body->angular_velocity,
                                   .gravity_scale = 1,   .mass_frame.rotation = quat_identity()};
    else if (stiff_axes && !cn_rotation_locks(body, body->pose.rotation))
        cn_note(reading, "an infinite inertia that no lock of a world axis can stand for is made very large");
}

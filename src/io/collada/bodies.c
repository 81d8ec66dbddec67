// A rigid body: its shapes, materials and mass.
#include "io/collada/document.h"

// Two <technique_common>s. The instance's fields override the body's.
typedef struct {
    const Element *instance, *body;
} Fields;

static const Element *field(Collada *collada, Fields fields, const char *name) {
    const Element *own = cn_child(collada, fields.instance, name);
    return own ? own : cn_child(collada, fields.body, name);
}

// ---- Shapes

// If the holder names one.
static void read_material(Collada *collada, const Element *holder, cairn_material *material) {
    const Element *element = cn_child(collada, holder, "physics_material");
    if (!element)
        element = cn_follow(collada, cn_child(collada, holder, "instance_physics_material"), "url",
                            "physics_material");
    if (!element) return;
    const Element *common = cn_child(collada, element, "technique_common");
    const double static_friction = cn_read_size(collada, cn_child(collada, common, "static_friction"), 0);
    const double friction = cn_read_size(collada, cn_child(collada, common, "dynamic_friction"), 0);
    const double restitution = cn_read_size(collada, cn_child(collada, common, "restitution"), 0);
    cn_set_material(at(collada->reading, element, NULL), material, static_friction, friction, restitution);
}

// Some exporters write one number for a circle.
static void read_radii(Collada *collada, const Element *solid, const char *name, double radii[2]) {
    const Element *element = cn_need_child(collada, solid, name);
    Span rest = element ? element->text : span_of("");
    take_word(&rest);
    if (span_size(after_spaces(rest)))
        cn_read_numbers(collada, element, radii, 2, SIZES);
    else
        radii[0] = radii[1] = cn_read_size(collada, element, 0);
}

static Solid read_round(Collada *collada, const Element *element, Frame *frame) {
    const bool tapers = starts_with(span_of(element->name), "tapered_");
    Solid solid = {.kind = is_named(element, "sphere")        ? SOLID_SPHERE
                           : strstr(element->name, "capsule") ? SOLID_CAPSULE
                                                              : SOLID_CYLINDER};
    read_radii(collada, element, tapers ? "radius1" : "radius", solid.top);
    read_radii(collada, element, tapers ? "radius2" : "radius", solid.bottom);
    if (solid.kind != SOLID_SPHERE)
        solid.half.y = cn_read_size(collada, cn_need_child(collada, element, "height"), 0) / 2;
    if (solid.kind == SOLID_CYLINDER && collada->by_old_blender) {
        solid.half.y *= 2, *frame = cn_compose(*frame, cn_frame_of_turn((Point){1, 0, 0}, -90));
        cn_note(at(collada->reading, element, NULL),
                "this old Blender means a cylinder or cone along z and twice as high, so it is read so; its "
                "radius may not be its mesh's");
    }
    return solid;
}

// Ax + By + Cz + D = 0
static Solid read_plane(Collada *collada, const Element *element, Frame *frame) {
    double e[4] = {0, 1, 0, 0};
    cn_read_numbers(collada, cn_need_child(collada, element, "equation"), e, 4, FINITE);
    const double length = precise_length(point_of(e));
    if (isnormal(length)) {
        const Point y = precise_scale(point_of(e), 1 / length),
                    across = precise_cross(y, fabs(y.z) < 0.5 ? (Point){0, 0, 1} : (Point){1, 0, 0});
        const Point x = precise_scale(across, 1 / precise_length(across));
        *frame =
            cn_compose(*frame, cn_frame_of_axes(x, y, precise_cross(x, y), precise_scale(y, -e[3] / length)));
    } else {
        cn_reject(collada->reading, CAIRN_BAD_FILE, "its normal has no length");
    }
    return (Solid){.kind = SOLID_PLANE, .half = {HUGE_VAL, 0, HUGE_VAL}};
}

static Piece read_piece(Collada *collada, const Element *shape, const Frame *body_frame, bool is_dynamic) {
    Reading *reading = collada->reading;
    Frame frame = cn_content_frame(collada, shape, body_frame);
    FOR_CHILDREN (child, collada, shape) {
        Solid solid = {.kind = SOLID_BOX};
        double half[3] = {0};
        if (is_named(child, "instance_geometry")) {
            // The geometry has its own basis.
            frame = cn_compose(frame, cn_invert(cn_space_of(collada, shape).basis));
            return cn_geometry_piece(collada, cn_follow(collada, child, "url", "geometry"), CAIRN_USE_LEVEL,
                                     &frame);
        }
        if (is_named(child, "box"))
            cn_read_numbers(collada, cn_need_child(collada, child, "half_extents"), half, 3, SIZES),
                solid.half = point_of(half);
        else if (is_named(child, "plane"))
            solid = read_plane(collada, child, &frame);
        else if (is_named(child, "sphere") || is_named(child, "cylinder") || is_named(child, "capsule") ||
                 is_named(child, "tapered_cylinder") || is_named(child, "tapered_capsule"))
            solid = read_round(collada, child, &frame);
        else
            continue;
        return cn_solid_piece(at(reading, child, NULL), solid, &frame, !is_dynamic);
    }
    cn_note(at(reading, shape, NULL), "a shape with no geometry is skipped");
    return (Piece){0};
}

static void read_shape(Collada *collada, const Element *shape, cairn_scene_collider collider,
                       const Frame *frame, MassSum *sum) {
    Reading *reading = collada->reading;
    const bool is_dynamic = body_at(reading, collider.body)->kind == CAIRN_BODY_DYNAMIC;
    const Piece piece = read_piece(collada, shape, frame, is_dynamic);
    read_material(collada, shape, &collider.material);
    cn_scene_collider(at(reading, shape, NULL), collider, &piece);
    if (!is_dynamic) return;
    const double unit = cn_space_of(collada, shape).unit;
    const Element *mass = cn_child(collada, shape, "mass"), *density = cn_child(collada, shape, "density");
    Filling filling = {.mass = cn_read_size(collada, mass, 0)};
    filling.density = density ? cn_read_size(collada, density, 0) / (unit * unit * unit)
                      : mass  ? 0
                              : USUAL_DENSITY;
    filling.hollow = cn_read_boolean(collada, cn_child(collada, shape, "hollow"), false);
    cn_weigh_piece(at(reading, shape, NULL), collider.body, &piece, filling, sum);
}

// ---- Mass and motion

static StatedMass read_mass(Collada *collada, Fields fields, const Frame *frame) {
    Reading *reading = collada->reading;
    const Element *mass_frame = field(collada, fields, "mass_frame"),
                  *inertia = field(collada, fields, "inertia");
    const Space space = cn_space_of(collada, inertia ? inertia : fields.body);
    const Frame placed =
        mass_frame ? cn_content_frame(collada, mass_frame, frame) : cn_compose(*frame, space.basis);
    const Pose pose = cn_pose_of(reading, &placed);
    StatedMass stated = {.mass = cn_read_size(collada, field(collada, fields, "mass"), 0),
                         .has_centre = mass_frame,
                         .centre = pose.position,
                         .axes = pose.rotation};
    double moments[3] = {0};
    cn_read_numbers(collada, inertia, moments, 3, UNBOUNDED);
    stated.has_inertia = moments[0] != 0 || moments[1] != 0 || moments[2] != 0;
    if (inertia && !stated.has_inertia) cn_note(reading, "an inertia of all zeros is taken as not stated");
    for (int i = 0; i < 3; i++) {
        if (moments[i] < 0)
            cn_reject(reading, CAIRN_BAD_FILE, "it has %g, but no inertia may be negative", moments[i]);
        moments[i] = moments[i] == 0 ? HUGE_VAL : moments[i] * space.unit * space.unit;
    }
    stated.inertia = point_of(moments);
    return stated;
}

static void read_velocities(Collada *collada, const Element *common, int32_t index) {
    double velocity[3] = {0}, spin[3] = {0};
    cn_read_numbers(collada, cn_child(collada, common, "velocity"), velocity, 3, FINITE);
    cn_read_numbers(collada, cn_child(collada, common, "angular_velocity"), spin, 3, FINITE);
    const Space space = cn_space_of(collada, common);
    const Vec3 linear = precise_round(frame_vector(&space.basis, point_of(velocity)));
    const Vec3 angular = precise_round(precise_scale(frame_vector(&space.basis, point_of(spin)),
                                                     (collada->by_bullet ? 1 : DEGREE) / space.unit));
    cairn_scene_body *body = body_at(collada->reading, index);
    if (body->kind == CAIRN_BODY_DYNAMIC)
        body->velocity = vec_export(linear), body->angular_velocity = vec_export(angular);
    else if (!vec_is_zero(linear) || !vec_is_zero(angular))
        cn_note(at(collada->reading, common, NULL), "the velocity of a body that is not dynamic is skipped");
}

static cairn_body_kind kind_of(Collada *collada, Fields fields) {
    if (!cn_read_boolean(collada, field(collada, fields, "dynamic"), true)) return CAIRN_BODY_STATIC;
    if (cn_read_size(collada, field(collada, fields, "mass"), 1) > 0) return CAIRN_BODY_DYNAMIC;
    cn_note(collada->reading, "a dynamic body with a mass of 0 is static");
    return CAIRN_BODY_STATIC;
}

int32_t cn_collada_body(Collada *collada, const Element *instance, const Element *rigid_body,
                        const char *name, NodePlace place) {
    Reading *reading = collada->reading;
    const Fields fields = {cn_child(collada, instance, "technique_common"),
                           cn_need_child(collada, rigid_body, "technique_common")};
    const cairn_body_kind kind = kind_of(collada, fields);
    const int32_t body = cn_scene_body(at(reading, rigid_body, NULL), name, place.index, kind, &place.frame);
    if (failed(reading)) return CAIRN_NO_INDEX;
    cairn_scene_collider collider = cn_plain_collider(name, body);
    read_material(collada, fields.body, &collider.material);
    read_material(collada, fields.instance, &collider.material);
    MassSum sum = {0};
    FOR_CHILDREN (shape, collada, cn_child(collada, fields.instance, "shape") ? fields.instance : fields.body)
        if (is_named(shape, "shape")) read_shape(collada, shape, collider, &place.frame, &sum);
    read_velocities(collada, fields.instance, body);
    if (kind != CAIRN_BODY_DYNAMIC) return body;
    const StatedMass stated = read_mass(collada, fields, &place.frame);
    cn_settle_mass(at(reading, rigid_body, NULL), body, &sum, &stated);
    return body;
}

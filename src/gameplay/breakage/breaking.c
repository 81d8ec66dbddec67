#include "gameplay/breakage/breaking.h"

#include "core/inertia.h"

bool cn_check_breakable_body(Call *call, cairn_body body, bool to_be_cut) {
    if (!cn_check_body(call, "body", body)) return false;
    cairn_collider collider;
    const uint32_t count = cairn_body_colliders(call->world, body, &collider, 1);
    if (count != 1)
        return cn_fail(&call->error, CAIRN_INVALID_ARGUMENT, "body has %u colliders, but must have one",
                       count);
    return !to_be_cut ||
           cairn_shape_describe(cairn_collider_shape(call->world, collider)).kind <= CAIRN_SHAPE_CUSTOM ||
           cn_fail(&call->error, CAIRN_UNSUPPORTED,
                   "body is not convex, so it needs pieces that are cut already");
}

uint32_t cn_count_pieces(cairn_error *error, const cairn_shape *pieces) {
    const uint32_t count = cairn_shape_describe(pieces).child_count;
    if (count == 0)
        return cn_fail(error, CAIRN_INVALID_ARGUMENT, "pieces is %s", pieces ? "not a compound" : "null");
    if (count > CAIRN_MAX_PIECES)
        return cn_fail(error, CAIRN_LIMIT_EXCEEDED, "pieces has %u children, but may have at most %d", count,
                       CAIRN_MAX_PIECES);
    return cairn_shape_mass(pieces, 1).mass > 0
               ? count
               : cn_fail(error, CAIRN_INVALID_ARGUMENT, "pieces has a child that cannot be dynamic");
}

// The pieces' inertia is not quite the body's, if that was round or was given its own. So their spin is the
// one that has its angular momentum.
static Vec3 spin_to_keep(const cairn_mass *whole, Quat whole_rotation, const cairn_mass *pieces,
                         Quat rotation, Vec3 spin) {
    if (whole->mass == 0) return spin;
    const Vec3 momentum =
        quat_rotate(whole_rotation, sym_apply(&whole->inertia, quat_unrotate(whole_rotation, spin)));
    Quat principal;
    const Vec3 inertia = cn_principal_axes(&pieces->inertia, &principal);
    const Quat axes = quat_mul(rotation, principal);
    return quat_rotate(axes, vec_mul(quat_unrotate(axes, momentum), vec_reciprocal(inertia)));
}

// A round shape's pieces have flat faces, so their centre of mass is a little off its own, which would change
// its angular momentum. More than a tenth of the radius of gyration is a centre that the game has set.
static bool is_faceting(Vec3 off_centre, const cairn_mass *pieces) {
    const float squared_radius =
        (pieces->inertia.xx + pieces->inertia.yy + pieces->inertia.zz) / (2 * pieces->mass);
    return vec_dot(off_centre, off_centre) < 0.01f * squared_radius;
}

// All that the pieces have in common. Its velocity is that of their centre.
static cairn_body_def piece_like(const cairn_world *world, cairn_body body, const cairn_shape *pieces,
                                 Flight flight) {
    const cairn_collider collider = first_collider(world, body);
    const cairn_transform place = cairn_collider_transform(world, collider);
    const Pose own = cairn_body_pose(world, body),
               pose = pose_compose(&own, &(Transform){vec_import(place.position), place.rotation});
    const cairn_mass whole = cairn_body_mass(world, body);
    cairn_body_def def = cairn_body_defaults();
    def.position = pose.position, def.rotation = pose.rotation;
    def.density = whole.mass > 0 ? whole.mass / cairn_shape_mass(pieces, 1).mass
                                 : cairn_collider_density(world, collider);
    def.material = cairn_collider_material(world, collider);
    def.filter = cairn_collider_filter(world, collider);
    def.flags = cairn_collider_flags(world, collider), def.user = cairn_body_user(world, body);
    def.enabled = cairn_body_is_enabled(world, body);
    if (cairn_body_kind_of(world, body) != CAIRN_BODY_STATIC) {
        def.damping = cairn_body_damping(world, body);
        def.gravity_scale = cairn_body_gravity_scale(world, body);
        def.can_sleep = cairn_body_can_sleep(world, body), def.fast = cairn_body_is_fast(world, body);
        def.locked_axes = cairn_body_locked_axes(world, body);
    }
    const cairn_mass mass = cairn_shape_mass(pieces, def.density);
    const Vec3 off_centre =
        vec_between(cairn_body_centre_of_mass(world, body), pose_apply(&pose, vec_import(mass.centre)));
    if (whole.mass > 0 && is_faceting(off_centre, &mass))
        def.position = point_add(def.position, vec_negate(off_centre));
    def.velocity = vec_export(whole.mass > 0 ? flight.velocity
                                             : vec_add(flight.velocity, vec_cross(flight.spin, off_centre)));
    def.angular_velocity = vec_export(spin_to_keep(&whole, own.rotation, &mass, pose.rotation, flight.spin));
    return def;
}

bool cn_break_body(Call *call, cairn_body body, const cairn_shape *pieces, Flight flight,
                   uint32_t dropped_flags, cairn_body *bodies) {
    const uint32_t count = cairn_shape_describe(pieces).child_count;
    cairn_body_def *defs = cn_allocate(&call->gameplay->memory, count * sizeof *defs);
    if (!defs) return cn_fail_memory(&call->error, "breaking a body");
    const cairn_body_def like = piece_like(call->world, body, pieces, flight);
    const Pose frame = {like.position, like.rotation};
    const Vec3 centre = vec_import(cairn_shape_mass(pieces, 1).centre);
    for (uint32_t i = 0; i < count; i++) {
        const cairn_child child = cairn_shape_child(pieces, i);
        const Transform place = {vec_import(child.transform.position), child.transform.rotation};
        const Pose pose = pose_compose(&frame, &place);
        const Vec3 arm = quat_rotate(
            frame.rotation,
            vec_sub(transform_apply(place, vec_import(cairn_shape_mass(child.shape, 1).centre)), centre));
        defs[i] = like, defs[i].shape = child.shape, defs[i].flags &= ~dropped_flags;
        defs[i].position = pose.position, defs[i].rotation = pose.rotation;
        defs[i].velocity =
            vec_export(vec_add(vec_import(like.velocity), vec_cross(vec_import(like.angular_velocity), arm)));
    }
    const bool done = cn_relay(call, cairn_bodies_create(call->world, defs, count, bodies));
    if (done) cairn_body_destroy(call->world, body);
    cn_release(&call->gameplay->memory, defs, count * sizeof *defs);
    return done;
}

cairn_status cairn_body_break(cairn_world *world, cairn_body body, const cairn_shape *pieces,
                              cairn_body *bodies) {
    Call call;
    cairn_body unwanted[CAIRN_MAX_PIECES];
    if (cn_begin_call(&call, world) && cn_check_breakable_body(&call, body, false) &&
        cn_count_pieces(&call.error, pieces))
        cn_break_body(&call, body, pieces, flight_of(world, body), 0, bodies ? bodies : unwanted);
    return cn_end_call(&call);
}

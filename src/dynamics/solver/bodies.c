#include "dynamics/solver/bodies.h"

#include "core/error.h"

// A light link in a taut chain would swing faster than a substep can follow: its period is 2 pi sqrt(I /
// tension). So no inertia counts as less than this many times h^2 tension.
#define TAUT_INERTIA 4.0f

// Impossible demands can make a body's speed grow without bound. Past this many m/s or rad/s it has
// overflowed, which is caught before infinities can reach the trees.
#define RUNAWAY_SPEED 1e10f

// R diag(d) R'
FORCE_INLINE Sym3 turned_diagonal(Quat orientation, Vec3 d) {
    if (d.x == d.y && d.y == d.z) return (Sym3){.xx = d.x, .yy = d.x, .zz = d.x};
    const Mat3 r = mat_of_quat(orientation);
    const Vec3 x = vec(r.column[0].x, r.column[1].x, r.column[2].x),
               y = vec(r.column[0].y, r.column[1].y, r.column[2].y);
    const Vec3 z = vec(r.column[0].z, r.column[1].z, r.column[2].z), dx = vec_mul(d, x), dy = vec_mul(d, y);
    return (Sym3){vec_dot(dx, x), vec_dot(dy, y), vec_dot(vec_mul(d, z), z),
                  vec_dot(dx, y), vec_dot(dx, z), vec_dot(dy, z)};
}

// A lock is a bearing that takes any torque about its axis. That is not the inverse with its row struck out,
// but the inverse with that axis eliminated: W - W e e' W / (e' W e).
static void eliminate_axis(Sym3 *w, int axis) {
    const Vec3 column = sym_apply(w, vec_axis(axis)), kept = vec_sub(vec_splat(1), vec_axis(axis));
    if (!(column.raw[axis] > 0)) return;
    const Vec3 share = vec_scale(column, 1 / column.raw[axis]);
    *w = (Sym3){
        kept.x * (w->xx - share.x * column.x),          kept.y * (w->yy - share.y * column.y),
        kept.z * (w->zz - share.z * column.z),          kept.x * kept.y * (w->xy - share.x * column.y),
        kept.x * kept.z * (w->xz - share.x * column.z), kept.y * kept.z * (w->yz - share.y * column.z)};
}

static Sym3 inverse_inertia(Quat orientation, Vec3 inertia, uint32_t locks) {
    if ((locks & CAIRN_LOCK_ROTATION) == CAIRN_LOCK_ROTATION) return (Sym3){0};
    Sym3 inverse = turned_diagonal(orientation, vec_reciprocal(inertia));
    for (int axis = 0; axis < 3 && locks & CAIRN_LOCK_ROTATION; axis++)
        if (locks & (uint32_t)CAIRN_LOCK_ROTATION_X << axis) eliminate_axis(&inverse, axis);
    return inverse;
}

Screw cn_response_to(const Mover *mover, Vec3 linear, Vec3 angular) {
    const Sym3 inverse = inverse_inertia(mover->orientation, mover->inertia, mover->locks);
    return (Screw){vec_mul(vec_scale(linear, mover->inverse_mass), free_axes(mover->locks)), 0,
                   sym_apply(&inverse, angular), 0};
}

Screw cn_speeds_after(const Mover *mover, Vec3 impulse, Vec3 angular_impulse) {
    const Screw change = cn_response_to(mover, impulse, angular_impulse);
    return (Screw){vec_add(change.linear, mover->velocity), 0, vec_add(change.angular, mover->spin), 0};
}

static Vec3 taut_inertia(const Pass *pass, const Mover *mover) {
    return vec_max(mover->inertia, vec_splat(TAUT_INERTIA * pass->h * pass->h * mover->tension));
}

static void load_dynamics(const Pass *pass, const Mover *mover, uint32_t slot) {
    const Bodies *bodies = &pass->bodies;
    const Vec3 inertia = taut_inertia(pass, mover);
    const Vec3 free = free_axes(mover->locks), inverse_masses = vec_scale(free, mover->inverse_mass);
    const Vec3 inverse = vec_reciprocal(inertia);
    const Sym3 w = mover->locks ? inverse_inertia(mover->orientation, inertia, mover->locks)
                                : turned_diagonal(mover->orientation, inverse);
    const Vec3 gravity = vec_mul(vec_scale(pass->state->awake.settings.gravity, mover->gravity_scale), free);
    const float lock_give = mover->locks ? mover->inverse_mass : 0;
    const float spin_lock_give =
        mover->locks ? 1 / (vec_greatest(inertia) + mover->reach * mover->reach / lock_give) : 0;
    bodies->response[slot] = (Response){inverse_masses, mover->inverse_mass,   vec(w.xx, w.yy, w.zz),
                                        lock_give,      vec(w.xy, w.xz, w.yz), spin_lock_give};
    bodies->acceleration[slot] =
        (Screw){vec_add(gravity, vec_mul(inverse_masses, mover->force)), 0, sym_apply(&w, mover->torque), 0};
    const bool tumbles = inertia.x != inertia.z && !(mover->locks & CAIRN_LOCK_ROTATION);
    bodies->attitude[slot] = (Attitude){mover->orientation, inertia, tumbles, inverse, 0};
    bodies->damping[slot] =
        (Screw){vec_splat(mover->damping.linear), 0, vec_splat(mover->damping.angular), 0};
    if (mover->damping.linear + mover->damping.angular > 0) shared_set(pass->flag, true);
}

void cn_load_bodies(const Pass *pass, uint32_t used, uint32_t begin, uint32_t end) {
    static const Mover nothing = {.orientation = {0, 0, 0, 1}};
    const Bodies *bodies = &pass->bodies;
    for (uint32_t slot = begin; slot < end; slot++) {
        const Mover *mover = slot != FIXED_SLOT && slot < used
                                 ? &pass->state->awake.movers.items[pass->movers[slot]]
                                 : &nothing;
        if (slot + MOVERS_AHEAD < used)
            prefetch_record(&pass->state->awake.movers.items[pass->movers[slot + MOVERS_AHEAD]],
                            offsetof(Mover, lasting_force));
        bodies->velocity[slot] = (Screw){mover->velocity, 0, mover->spin, 0};
        bodies->moved[slot] = (Screw){0};
        if (pass->has_joints) bodies->last[slot] = bodies->velocity[slot];
        if (mover->inverse_mass > 0) {
            load_dynamics(pass, mover, slot);
            continue;
        }
        bodies->response[slot] = (Response){0};
        bodies->acceleration[slot] = bodies->damping[slot] = (Screw){0};
        bodies->attitude[slot] = (Attitude){.orientation = mover->orientation};
    }
}

static float size_of(const Screw *screw) {
    return vec_length_squared(screw->linear) + vec_length_squared(screw->angular);
}

static bool has_run_away(const Bodies *bodies, uint32_t slot) {
    const Quat q = bodies->attitude[slot].orientation;
    return !(size_of(&bodies->velocity[slot]) + size_of(&bodies->moved[slot]) <
                 RUNAWAY_SPEED * RUNAWAY_SPEED &&
             quat_dot(q, q) > 0.5f && bodies->before[slot].spare <= FLT_MAX);
}

// Inertia that tension adds starts at rest, so the body keeps its angular momentum. If it kept its spin,
// every jerk would give it energy.
static void take_on_inertia(const Pass *pass, Vec3 old, Mover *mover) {
    const Vec3 inertia = vec_max(taut_inertia(pass, mover), old);
    if (vec_is_zero(vec_sub(inertia, old))) return;
    const Vec3 momentum = vec_mul(old, quat_unrotate(mover->orientation, mover->spin));
    mover->spin = vec_mul(quat_rotate(mover->orientation, vec_mul(momentum, vec_reciprocal(inertia))),
                          free_spin_axes(mover->locks));
}

static void note_overflow(const Pass *pass, Mover *mover) {
    mover->overflow = OVERFLOWED;
    shared_set(&pass->state->awake.overflows, true);
}

static void store_body(const Pass *pass, uint32_t slot, float rate, Mover *mover, Motion *motion) {
    const Bodies *bodies = &pass->bodies;
    const Quat orientation = bodies->attitude[slot].orientation;
    mover->previous = mover->pose;
    if (has_run_away(bodies, slot)) {
        note_overflow(pass, mover);
        return;
    }
    Vec3 shift = motion->shift = bodies->moved[slot].linear;
    if (!same_rotation(orientation, mover->orientation)) {
        mover->pose.rotation =
            mover->principal.w == 1 ? orientation : quat_mul(orientation, quat_conjugate(mover->principal));
        mover->orientation = orientation;
        if (!vec_is_zero(mover->centre)) // the origin swings about the centre
            shift = vec_add(shift, vec_sub(quat_rotate(mover->previous.rotation, mover->centre),
                                           quat_rotate(mover->pose.rotation, mover->centre)));
    }
    // Adding 0 drops a zero's sign.
    mover->pose.position = point_add(mover->pose.position, vec_add(shift, vec_zero()));
    const Point at = mover->pose.position;
    if (fabs(at.x) > MAX_COORDINATE || fabs(at.y) > MAX_COORDINATE || fabs(at.z) > MAX_COORDINATE)
        note_overflow(pass, mover);
    mover->acceleration = vec_scale(vec_sub(bodies->velocity[slot].linear, mover->velocity), rate);
    mover->spin_acceleration = vec_scale(vec_sub(bodies->velocity[slot].angular, mover->spin), rate);
    mover->velocity = bodies->velocity[slot].linear;
    mover->spin = bodies->velocity[slot].angular;
    mover->tension = bodies->before[slot].spare;
    if (mover->tension > 0 && mover->inverse_mass > 0)
        take_on_inertia(pass, bodies->attitude[slot].inertia, mover);
    motion->swung = vec_length(bodies->moved[slot].angular) * mover->core_reach;
}

void cn_store_bodies(const Pass *pass, uint32_t begin, uint32_t end) {
    Awake *awake = &pass->state->awake;
    const float rate = 1 / pass->dt;
    for (uint32_t slot = max_u32(begin, FIXED_SLOT + 1); slot < min_u32(end, pass->slot_count); slot++)
        store_body(pass, slot, rate, &awake->movers.items[pass->movers[slot]],
                   &awake->motions.items[pass->movers[slot]]);
}

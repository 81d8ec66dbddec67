// The parts that joints of rows are assembled from, and then each form's assembly. In the equations x is a
// centre of mass, r the arm from it to an anchor, and d the vector from one anchor to the other.
#include "dynamics/joints/angles.h"
#include "dynamics/joints/path.h"
#include "dynamics/joints/rows.h"

// m. Anchors that are nearer have no direction between them.
#define LEAST_DISTANCE 1e-6f

// rad. A turn that is smaller has no axis.
#define LEAST_TURN 1e-9f

// The cosine from which an axle counts as lined up with its mounting: 0.8 degrees.
#define LINED_UP 0.9999f

// A frame as it stands.
typedef struct {
    LaneVec arm, at; // from its body's centre, and from where a's began the step
    LaneQuat rotation;
    LaneVec axes[3];
    LaneVec spin, velocity, acceleration; // in the latest drift; the last is w x (w x r)
} Placed;

static void turn_frame(Placed *frame, LaneQuat rotation) {
    frame->rotation = rotation;
    q_axes(rotation, frame->axes);
}

static void move_anchor(Placed *frame, const Stance *stance, LaneVec offset, LaneVec arm) {
    frame->arm = arm, frame->at = v_add(v_add(offset, stance->moved.linear), arm);
    frame->spin = stance->last.angular, frame->velocity = at_arm(stance->last, arm);
    frame->acceleration = v_cross(frame->spin, v_cross(frame->spin, arm));
}

// ---- Parts that measure lengths. Each fills in J for two bodies, C, and (dJ/dt) V as the bias.

// A force along n that acts on each body at the given arm.
static void pull_along(Row *row, LaneVec n, LaneVec arm_a, LaneVec arm_b) {
    row->on[0] = (LaneScrew){v_sub(v_zero(), n), v_cross(n, arm_a)};
    row->on[1] = (LaneScrew){n, v_cross(arm_b, n)};
}

// The point:  C = n . d,  for each of the world's axes n.
static void measure_point(Axis axes[3], const Placed *a, const Placed *b) {
    for (int i = 0; i < 3; i++) {
        const LaneVec n = {splat((float)(i == 0)), splat((float)(i == 1)), splat((float)(i == 2))};
        pull_along(&axes[i].row, n, a->arm, b->arm);
        axes[i].row.position = v_dot(n, v_sub(b->at, a->at));
        axes[i].row.bias = v_dot(n, v_sub(b->acceleration, a->acceleration));
    }
}

// The slide:  C = n . d,  for an axis n that turns with a. Its force acts on both at b's anchor, and seen
// from a that anchor has a Coriolis and a centrifugal acceleration.
static void measure_slide(Row *row, const Placed *a, const Placed *b, LaneVec n) {
    const LaneVec d = v_sub(b->at, a->at), velocity = v_sub(b->velocity, a->velocity);
    const LaneVec apparent = v_cross(a->spin, v_msub(v_cross(a->spin, d), velocity, splat(2)));
    pull_along(row, n, v_add(a->arm, d), b->arm);
    row->position = v_dot(n, d);
    row->bias = v_dot(n, v_add(v_sub(b->acceleration, a->acceleration), apparent));
}

// The distance:  C = |d|.  Motion across d at the speed v lengthens it at v^2 / |d|, for up to a radian a
// drift.
static void measure_distance(Row *row, const Placed *a, const Placed *b, Lane lead) {
    const LaneVec d = v_sub(b->at, a->at), velocity = v_sub(b->velocity, a->velocity);
    const Lane length = v_length(d);
    const LaneVec n =
        v_choose(greater(length, splat(LEAST_DISTANCE)), v_scale(d, reciprocal(length)), a->axes[0]);
    const Lane across = v_length(v_cross(velocity, n));
    pull_along(row, n, a->arm, b->arm);
    row->position = length;
    row->bias = madd(v_dot(n, v_sub(b->acceleration, a->acceleration)), square(across),
                     reciprocal(most(length, mul(across, add(lead, lead)))));
}

// How fast the direction of a vector of this size changes, as the vector's tip moves `across` it: up to a
// radian a drift.
static LaneVec swerve_of(LaneVec across, Lane size, Lane lead) {
    const Lane least_size = most(mul(v_length(across), add(lead, lead)), splat(LEAST_DISTANCE));
    return v_scale(across, divide(one(), most(size, least_size)));
}

// The tube:  C = |x_a x d|.  It is a slide toward b's anchor from the line, which swerves as that goes round.
static void measure_tube(Row *row, const Placed *a, const Placed *b, Lane lead) {
    const LaneVec d = v_sub(b->at, a->at);
    const LaneVec out = v_madd(v_scale(a->axes[1], v_dot(d, a->axes[1])), a->axes[2], v_dot(d, a->axes[2]));
    const Lane radius = v_length(out);
    const LaneVec n =
        v_choose(greater(radius, splat(LEAST_DISTANCE)), v_scale(out, reciprocal(radius)), a->axes[1]);
    const LaneVec tangent = v_cross(a->axes[0], n),
                  velocity = v_sub(v_sub(b->velocity, a->velocity), v_cross(a->spin, d));
    const LaneVec across = v_scale(tangent, v_dot(velocity, tangent));
    measure_slide(row, a, b, n);
    row->position = radius;
    row->bias = add(row->bias, v_dot(across, swerve_of(across, radius, lead)));
}

// Two rows across a distance, which have no position. Tension T makes it as stiff as T / |d| that way.
static void measure_across(Axis *axes, const Placed *a, const Placed *b) {
    const LaneVec n = axes[0].row.on[1].linear, first = v_perpendicular(n);
    for (int i = 1; i < 3; i++) {
        pull_along(&axes[i].row, i == 1 ? first : v_cross(n, first), a->arm, b->arm);
        axes[i].row.position = axes[i].row.bias = zero();
    }
}

// ---- Parts that measure angles

// `swerve` is how fast the turn's axis changes.
static void turn_about(Row *row, Turn turn, const Placed *a, const Placed *b, LaneVec swerve) {
    row->on[0] = (LaneScrew){v_zero(), v_sub(v_zero(), turn.axis)};
    row->on[1] = (LaneScrew){v_zero(), turn.axis};
    row->position = turn.angle;
    row->bias = v_dot(v_sub(b->spin, a->spin), swerve);
}

// The gimbal:  b swings about a pin p on a, and twists about its own x, with  C = x_b . p = 0.  Both angles
// can go round and round. With the swing locked it is a hinge, and with the twist too a weld.
static void measure_gimbal(RowBlock *block, const Placed *a, const Placed *b) {
    const Mask about_z = greater(block->ratio, zero());
    const LaneVec x = b->axes[0], pin = v_choose(about_z, a->axes[2], a->axes[1]);
    const LaneVec pin_b = v_choose(about_z, b->axes[2], b->axes[1]), square_axis = v_cross(x, pin);
    const LaneVec x_swerve = v_cross(b->spin, x), pin_swerve = v_cross(a->spin, pin);
    const Lane sign = choose(about_z, splat(-1), one());
    block->angles[0] =
        nearest_turn(arc_tangent(v_dot(square_axis, pin_b), v_dot(pin, pin_b)), block->angles[0]);
    block->angles[1] =
        nearest_turn(arc_tangent(v_dot(square_axis, a->axes[0]), v_dot(x, a->axes[0])), block->angles[1]);
    turn_about(&block->axes[CAIRN_AXIS_TWIST].row, (Turn){x, block->angles[0]}, a, b, x_swerve);
    const Turn turns[2] = {{pin, block->angles[1]}, {v_scale(square_axis, sign), mul(v_dot(x, pin), sign)}};
    const LaneVec swerves[2] = {pin_swerve,
                                v_scale(v_add(v_cross(x_swerve, pin), v_cross(x, pin_swerve)), sign)};
    for (int i = 0; i < 2; i++)
        turn_about(&block->axes[CAIRN_AXIS_SWING_Y + i].row,
                   (Turn){v_choose(about_z, turns[1 - i].axis, turns[i].axis),
                          choose(about_z, turns[1 - i].angle, turns[i].angle)},
                   a, b, v_choose(about_z, swerves[1 - i], swerves[i]));
}

// The twist and swings of angles.h, whose axes turn with the mean of the bodies' spins.
static void measure_swings(RowBlock *block, Form form, const Placed *a, const Placed *b) {
    const Swing swing = measure_swing(a->axes, b->axes[0]);
    block->angles[0] = twist_angle(a->rotation, b->rotation, block->angles[0]);
    const Turn turns[4] = {{twist_axis(a->axes[0], b->axes[0]), block->angles[0]},
                           swing_toward(&swing, one(), zero()),
                           swing_toward(&swing, zero(), one()),
                           measure_cone(&swing, block->cone, block->cone_normal)};
    for (int i = CAIRN_AXIS_TWIST; i < shape_of(form).rows; i++) {
        const Turn turn = turns[i - CAIRN_AXIS_TWIST];
        turn_about(&block->axes[i].row, turn, a, b,
                   v_cross(v_scale(v_add(a->spin, b->spin), splat(0.5f)), turn.axis));
    }
}

// The swing's size:  C = the angle from x_a to x_b, about the direction of x_a x x_b.
static void measure_swing_size(Row *row, const Placed *a, const Placed *b, Lane lead) {
    const LaneVec x_a = a->axes[0], x_b = b->axes[0];
    const Swing swing = measure_swing(a->axes, x_b);
    const LaneVec change = v_add(v_cross(v_cross(a->spin, x_a), x_b), v_cross(x_a, v_cross(b->spin, x_b)));
    const LaneVec across = v_msub(change, swing.along, v_dot(change, swing.along));
    turn_about(row, (Turn){swing.along, swing.angle}, a, b,
               swerve_of(across, v_length(v_cross(x_a, x_b)), lead));
}

// The whole rotation from a to b, the short way.
typedef struct {
    Turn turn;         // in a's axes
    Lane sine, cosine; // of half its angle
} Rotation;

static Rotation rotation_between(const Placed *a, const Placed *b) {
    const LaneQuat q = q_mul(q_conjugate(a->rotation), b->rotation);
    const Lane sine = v_length(q.v), half = arc_tangent(sine, magnitude(q.w));
    const LaneVec axis = v_scale(q.v, mul(reciprocal(sine), choose(less(q.w, zero()), splat(-1), one())));
    const LaneVec x = {one(), zero(), zero()};
    return (Rotation){
        {v_choose(greater(sine, splat(LEAST_TURN)), axis, x), add(half, half)}, sine, magnitude(q.w)};
}

// As a vector.
static void measure_rotation(Axis axes[3], const Placed *a, const Placed *b) {
    const Turn whole = rotation_between(a, b).turn;
    const LaneVec turn = v_scale(whole.axis, whole.angle);
    const Lane angles[3] = {turn.x, turn.y, turn.z};
    for (int i = 0; i < 3; i++) turn_about(&axes[i].row, (Turn){a->axes[i], angles[i]}, a, b, v_zero());
}

// Its size:  C = its angle.  Its axis n turns with a, and toward the relative spin w across it at
// w / (2 tan(C / 2)).
static void measure_rotation_size(Row *row, const Placed *a, const Placed *b, Lane lead) {
    const Rotation whole = rotation_between(a, b);
    const LaneVec n = q_rotate(a->rotation, whole.turn.axis), spin = v_sub(b->spin, a->spin);
    const LaneVec across = v_scale(v_msub(spin, n, v_dot(spin, n)), whole.cosine);
    turn_about(row, (Turn){n, whole.turn.angle}, a, b,
               v_add(v_cross(a->spin, n), swerve_of(across, add(whole.sine, whole.sine), lead)));
}

// The axle:  a wheel's twist on its mounting. While the two are not lined up the twist means little, so the
// spin is summed in its place, and what that differs by is kept as the slip.
static void measure_axle(Row *row, const Placed *mounting, const Placed *wheel, Lane *angle, Lane *slip,
                         float drifted) {
    const LaneVec x = wheel->axes[0];
    const Lane summed = madd(*angle, v_dot(v_sub(wheel->spin, mounting->spin), x), splat(drifted));
    const Lane twist = twist_angle(mounting->rotation, wheel->rotation, sub(summed, *slip));
    const Mask lined_up = greater(v_dot(x, mounting->axes[0]), splat(LINED_UP));
    *angle = choose(lined_up, add(twist, *slip), summed);
    *slip = choose(lined_up, *slip, nearest_turn(sub(summed, twist), zero()));
    turn_about(row, (Turn){x, *angle}, mounting, wheel, v_zero());
}

// ---- Assemblies

// C = share_a C_a + share_b C_b, where each is measured from the carrier.
static void couple(Row *row, const Row parts[2], Lane share_a, Lane share_b) {
    row->on[0] = s_scale(parts[0].on[1], share_a), row->on[1] = s_scale(parts[1].on[1], share_b);
    row->on[CARRIER] = s_add(s_scale(parts[0].on[0], share_a), s_scale(parts[1].on[0], share_b));
    row->position = madd(mul(parts[0].position, share_a), parts[1].position, share_b);
    row->bias = madd(mul(parts[0].bias, share_a), parts[1].bias, share_b);
}

static void measure_coupling(RowBlock *block, Form form, const Placed frames[JOINT_FRAMES], Clock clock) {
    Row parts[2];
    for (int i = 0; i < 2; i++) {
        const Placed *mounting = &frames[CARRIER + i];
        if (form == PULLEY_FORM)
            measure_distance(&parts[i], mounting, &frames[i], splat(clock.lead));
        else if (form == RACK_FORM && i == 1)
            measure_slide(&parts[i], mounting, &frames[i], mounting->axes[0]);
        else
            measure_axle(&parts[i], mounting, &frames[i], &block->angles[i], &block->slips[i], clock.drifted);
    }
    couple(&block->axes[0].row, parts, form == PULLEY_FORM ? one() : negate(block->ratio),
           form == PULLEY_FORM ? block->ratio : one());
}

typedef struct {
    Vec3 position;
    float distance;
    Quat rotation;
    Vec3 curvature;
    float unused;
    Vec3 turning;
    float also_unused;
} PathRows;

// Splines differ from lane to lane, so they are followed one by one.
static void follow_paths(RowBlock *block, LaneVec point, PathRows found[LANE_WIDTH],
                         const float *at[LANE_WIDTH]) {
    float *to[LANE_WIDTH];
    for (int i = 0; i < LANE_WIDTH; i++) at[i] = to[i] = (float *)&found[i];
    scatter_vector(to, ROW(PathRows, position), v_snapped(point), zero());
    for (int i = 0; i < LANE_WIDTH; i++) {
        PathPoint near = {.frame.rotation = quat_identity()};
        if (block->paths[i]) {
            block->places[i] = cn_path_follow(block->paths[i], found[i].position, block->places[i]);
            near = cn_path_point(block->paths[i], block->places[i]);
        }
        found[i] = (PathRows){near.frame.position,
                              (float)(near.distance - block->starts[i]),
                              near.frame.rotation,
                              near.curvature,
                              0,
                              near.turning,
                              0};
    }
}

// The path:  slides and swings from the path's frame at the point nearest to b. At the speed v that point has
// the acceleration v^2 curvature, and its frame the spin v turning.
static void measure_path(RowBlock *block, Placed *a, const Stance *stance_a, const Placed *b) {
    PathRows found[LANE_WIDTH];
    const float *at[LANE_WIDTH];
    Lane distance;
    const LaneQuat base = a->rotation;
    follow_paths(block, q_rotate(q_conjugate(base), v_sub(b->at, a->at)), found, at);
    const LaneVec nearest = q_rotate(base, gather_vector(at, ROW(PathRows, position), &distance));
    const LaneVec curvature = q_rotate(base, gather_vector(at, ROW(PathRows, curvature), NULL));
    const LaneVec turning = q_rotate(base, gather_vector(at, ROW(PathRows, turning), NULL));
    move_anchor(a, stance_a, block->frames[0].offset, v_add(a->arm, nearest));
    turn_frame(a, q_mul(base, gather_quat(at, ROW(PathRows, rotation))));

    const Lane speed = v_dot(a->axes[0], v_sub(b->velocity, a->velocity));
    for (int i = 0; i < 3; i++) {
        Row *row = &block->axes[i].row;
        measure_slide(row, a, b, a->axes[i]);
        row->bias = msub(row->bias, square(speed), v_dot(a->axes[i], curvature));
    }
    Row *along = &block->axes[CAIRN_AXIS_X].row;
    along->position = add(along->position, distance);
    a->spin = v_madd(a->spin, turning, speed);
    measure_swings(block, PATH_FORM, a, b);
    for (int i = CAIRN_AXIS_TWIST; i < CAIRN_AXIS_COUNT; i++) {
        Row *row = &block->axes[i].row;
        const Lane share = v_dot(row->on[1].angular, turning);
        for (int side = 0; side < 2; side++)
            row->on[side] = s_sub(row->on[side], s_scale(along->on[side], share));
    }
}

// A custom row's J stands for the whole step:  C = error + J D - speed t.
static void measure_custom_row(RowBlock *block, const Stance stances[JOINT_SIDES], Clock clock) {
    Row *row = &block->axes[0].row;
    const LaneScrew moved[JOINT_SIDES] = {stances[0].moved, stances[1].moved, stances[CARRIER].moved};
    row->position =
        msub(add(block->error, rate_of(row, moved, JOINT_SIDES)), block->speed, splat(clock.elapsed));
    row->bias = negate(block->speed);
}

static void measure_form(RowBlock *block, Form form, Placed frames[JOINT_FRAMES], const Stance *stance_a,
                         Clock clock) {
    Placed *a = &frames[0], *b = &frames[1];
    switch (form) {
    case PATH_FORM: measure_path(block, a, stance_a, b); return;
    case DISTANCE_FORM:
    case TAUT_FORM:
        measure_distance(&block->axes[0].row, a, b, splat(clock.lead));
        if (form == TAUT_FORM) measure_across(block->axes, a, b);
        return;
    case TUBE_FORM: measure_tube(&block->axes[0].row, a, b, splat(clock.lead)); return;
    case SWING_FORM: measure_swing_size(&block->axes[0].row, a, b, splat(clock.lead)); return;
    case TURN_FORM: measure_rotation_size(&block->axes[0].row, a, b, splat(clock.lead)); return;
    case GEAR_FORM:
    case RACK_FORM:
    case PULLEY_FORM: measure_coupling(block, form, frames, clock); return;
    default: break;
    }
    if (shape_of(form).slides)
        for (int i = 0; i < 3; i++) measure_slide(&block->axes[i].row, a, b, a->axes[i]);
    else
        measure_point(block->axes, a, b);
    if (has_gimbal(form))
        measure_gimbal(block, a, b);
    else if (form == TARGET_FORM)
        measure_rotation(&block->axes[CAIRN_AXIS_TWIST], a, b);
    else if (form != POINT_FORM)
        measure_swings(block, form, a, b);
}

void KERNEL(measure_joints)(RowBlock *block, Form form, const Stance stances[JOINT_SIDES], Clock clock) {
    if (form == CUSTOM_FORM) {
        measure_custom_row(block, stances, clock);
        return;
    }
    Placed frames[JOINT_FRAMES];
    Lane spin_squared = zero();
    for (int i = 0; i < JOINT_FRAMES; i++) {
        if (i >= CARRIER && shape_of(form).frames == CARRIER) break;
        const LaneFrame *frame = &block->frames[i];
        const Stance *stance = &stances[i < CARRIER ? i : CARRIER];
        move_anchor(&frames[i], stance, frame->offset, q_rotate(stance->orientation, frame->anchor));
        turn_frame(&frames[i], q_mul(stance->orientation, frame->rotation));
        spin_squared = most(spin_squared, v_dot(frames[i].spin, frames[i].spin));
    }
    measure_form(block, form, frames, &stances[0], clock);
    block->sides[0].arm =
        shape_of(form).slides ? v_add(frames[0].arm, v_sub(frames[1].at, frames[0].at)) : frames[0].arm;
    block->sides[1].arm = frames[1].arm;
    const Lane lead = series_lead(spin_squared, splat(clock.lead));
    for (int i = 0; i < shape_of(form).rows; i++)
        block->axes[i].row.bias = mul(block->axes[i].row.bias, lead);
}

void KERNEL(gather_joints)(RowBlock *block, Form form, const JointRows *const described[LANE_WIDTH]) {
    const float *at[LANE_WIDTH];
    Lane four[4];
    for (int i = 0; i < LANE_WIDTH; i++) {
        at[i] = (const float *)described[i];
        block->paths[i] = described[i]->path, block->places[i] = described[i]->place;
        block->starts[i] = described[i]->origins[CAIRN_AXIS_X];
    }
    for (int i = 0; i < shape_of(form).frames; i++) {
        const int frame = i * ROW(JointRows, frames[1]);
        block->frames[i] = (LaneFrame){gather_vector(at, frame + ROW(FrameRows, anchor), NULL),
                                       gather_vector(at, frame + ROW(FrameRows, offset), NULL),
                                       gather_quat(at, frame + ROW(FrameRows, rotation))};
    }
    for (int side = 0; side < JOINT_SIDES; side++) {
        const int term = side * ROW(JointRows, terms[1]);
        block->sides[side].arm = v_zero();
        if (form == CUSTOM_FORM)
            block->axes[0].row.on[side] =
                (LaneScrew){gather_vector(at, term + ROW(JointRows, terms[0].linear), NULL),
                            gather_vector(at, term + ROW(JointRows, terms[0].angular), NULL)};
    }
    gather_four(at, ROW(JointRows, angles), four);
    block->angles[0] = four[0], block->angles[1] = four[1];
    block->slips[0] = four[2], block->slips[1] = four[3];
    gather_four(at, ROW(JointRows, ratio), four);
    block->ratio = four[0], block->error = four[1], block->speed = four[2], block->repeats = four[3];
    gather_cone(at, ROW(JointRows, cone), block->cone);
}

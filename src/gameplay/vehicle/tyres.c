// Springs, tyres and brakes, four wheels at a time.
#include "core/lane_maths.h"
#include "core/levers.h"
#include "gameplay/vehicle/drive.h"

_Static_assert(LANE_WIDTH == QUAD, "four wheels fill the lanes");

// m/s. Slip is measured against no less than this, and anti-lock brakes let a slower wheel lock.
#define CRAWLING_SPEED 1.0f

LANE_INLINE Lane get(const Four four) { return load_lanes(four); }
LANE_INLINE LaneVec get_vector(const FourVectors *v) {
    return (LaneVec){get(v->raw[0]), get(v->raw[1]), get(v->raw[2])};
}
// ---- The bodies

// The motion of each footprint on the chassis, less the ground's: its velocity, or else its displacement.
LANE_INLINE LaneVec motion_at(const Drive *drive, uint32_t index, const cairn_coupled_body *bodies,
                              bool velocity) {
    const LaneVec linear = v_splat(vec_import(velocity ? bodies->velocity : bodies->moved));
    const LaneVec angular = v_splat(vec_import(velocity ? bodies->angular_velocity : bodies->turned));
    const LaneVec own = v_add(linear, v_cross(angular, get_vector(&drive->quads[index].arm)));
    if (!drive->ground_moves) return own;
    FourVectors under = {{{0}}};
    for (uint32_t i = 0; i < QUAD && index * QUAD + i < drive->rig.wheel_count; i++) {
        const Footprint *footprint = &drive->footprints[index * QUAD + i];
        if (!footprint->member) continue;
        const cairn_coupled_body *ground = &bodies[footprint->member];
        const Vec3 motion =
            vec_add(vec_import(velocity ? ground->velocity : ground->moved),
                    vec_cross(vec_import(velocity ? ground->angular_velocity : ground->turned),
                              footprint->ground_arm));
        for (int axis = 0; axis < 3; axis++) under.raw[axis][i] = motion.raw[axis];
    }
    return v_sub(own, get_vector(&under));
}

// Writes each lane's vector as a row, and returns their sum.
LANE_INLINE Vec3 add_up(LaneVec v, Four rows[QUAD]) {
    Four sum;
    scatter_vector((float *[]){rows[0], rows[1], rows[2], rows[3]}, 0, v, zero());
    store_lanes(sum, add(add(get(rows[0]), get(rows[1])), add(get(rows[2]), get(rows[3]))));
    return vec(sum[0], sum[1], sum[2]);
}

LANE_INLINE void push(const Drive *drive, uint32_t index, cairn_coupled_body *bodies,
                      const Lane forces[DIRECTIONS], float kick) {
    const Quad *quad = &drive->quads[index];
    LaneVec impulse = v_zero();
    UNROLL for (int k = 0; k < DIRECTIONS; k++) impulse =
        v_madd(impulse, get_vector(&quad->directions[k]), mul(forces[k], splat(kick)));
    Four each[QUAD], moments[QUAD];
    give_impulse(bodies, add_up(impulse, each), add_up(v_cross(get_vector(&quad->arm), impulse), moments));
    for (uint32_t i = 0; drive->ground_moves && i < QUAD && index * QUAD + i < drive->rig.wheel_count; i++) {
        const Footprint *footprint = &drive->footprints[index * QUAD + i];
        const Vec3 back = vec(-each[i][0], -each[i][1], -each[i][2]);
        if (footprint->member)
            give_impulse(&bodies[footprint->member], back, vec_cross(footprint->ground_arm, back));
    }
}

void cn_apply_tyres(const Drive *drive, uint32_t index, cairn_coupled_body *bodies, float kick) {
    Quad *quad = &drive->quads[index];
    const LaneVec velocity = motion_at(drive, index, bodies, true);
    const Lane over_ground =
        sub(v_dot(velocity, get_vector(&quad->directions[ALONG])), get(quad->belts[ALONG]));
    store_lanes(quad->speed, choose(greater(get(quad->touching), zero()), over_ground, get(quad->speed)));
    push(drive, index, bodies,
         (Lane[]){get(quad->forces[ALONG]), get(quad->forces[ACROSS]), get(quad->forces[NORMAL])}, kick);
}

// ---- The spring

LANE_INLINE Lane reach_now(const Drive *drive, uint32_t index, const cairn_coupled_body *bodies) {
    const Quad *quad = &drive->quads[index];
    return madd(get(quad->reach),
                v_dot(motion_at(drive, index, bodies, false), get_vector(&quad->directions[NORMAL])),
                get(quad->stretch));
}

void cn_kick_tyres(const Drive *drive, uint32_t index, const cairn_coupled_body *bodies, float kick) {
    Quad *quad = &drive->quads[index];
    const Lane torque = msub(get(quad->brake_torque), get(quad->radius), get(quad->forces[ALONG]));
    store_lanes(quad->spin, madd(get(quad->spin), torque, mul(splat(kick), get(quad->mobility))));
    store_lanes(quad->length, clamp(reach_now(drive, index, bodies), zero(), get(quad->travel)));
}

// How much more each spring is compressed than its partner.
LANE_INLINE Lane twist_of(const Drive *drive, uint32_t index) {
    const Quad *quad = &drive->quads[index];
    Four across = {0};
    for (uint32_t i = 0; i < QUAD && index * QUAD + i < drive->rig.wheel_count; i++) {
        const uint32_t partner = drive->footprints[index * QUAD + i].partner;
        across[i] = OF_WHEEL(drive, travel, partner) - OF_WHEEL(drive, length, partner);
    }
    return sub(sub(get(quad->travel), get(quad->length)), get(across));
}

// F = k x + bar (x - its partner's) - c dl/dt, with the length l and the compression x, taken where it is
// going. The ground's load does the same work, so it is F times the stretch. At full compression it is a
// contact.
LANE_INLINE Lane find_load(const Drive *drive, uint32_t index, Lane reach, Lane rate, Lane kick) {
    const Quad *quad = &drive->quads[index];
    const Lane stretch = get(quad->stretch), stiffness = get(quad->stiffness), bar = get(quad->anti_roll),
               held = get(quad->forces[NORMAL]);
    const Lane compression = sub(get(quad->travel), reach),
               response = mul(get(quad->responses[NORMAL]), kick), drift = splat(drive->drift);
    const Lane gain = mul(madd(get(quad->damping), madd(stiffness, bar, splat(2)), drift), square(stretch));
    const Lane sprung =
        msub(mul(madd(mul(stiffness, compression), bar, twist_of(drive, index)), stretch), gain, rate);
    const Lane soft = add(held, divide(sub(sprung, held), madd(one(), gain, response)));
    const Lane stopped =
        sub(held, divide(add(rate, divide(positive_part(reach), mul(stretch, drift))), response));
    return mul(positive_part(most(choose(greater(compression, zero()), soft, zero()), stopped)),
               get(quad->touching));
}

// ---- The tyre and the brake

// A tyre as two rows, each of which wants  slip + give F = 0,  with both forces within `grip` together.
typedef struct {
    Lane slips[2], gives[2], responses[2]; // m/s; m/s for each N; m/s for each N more, over this kick
    Lane held[2], grip;
} Tread;

// Up to its peak, at a slip s of 1, it gives s (2 - s) of its grip. Then it fades, until at 3 it is sliding.
LANE_INLINE void find_grip(const Quad *quad, Lane speed, Lane load, Tread *tread) {
    const Lane along = mul(tread->slips[ALONG], get(quad->sharpness[ALONG])),
               across = mul(tread->slips[ACROSS], get(quad->sharpness[ACROSS]));
    const Lane slip = divide(root(madd(square(along), across, across)), most(speed, splat(CRAWLING_SPEED)));
    const Lane faded = clamp(mul(sub(slip, one()), splat(0.5f)), zero(), one());
    const Lane friction = msub(get(quad->friction), mul(get(quad->friction), get(quad->fading)), faded);
    tread->grip = mul(friction, load);
    // The give goes by the load as it was, so that it need not wait for the spring's.
    const Lane give =
        divide(speed, most(mul(mul(friction, get(quad->forces[NORMAL])), sub(splat(2), least(slip, one()))),
                           splat(1e-12f)));
    UNROLL for (int i = 0; i < 2; i++) tread->gives[i] = mul(get(quad->peaks[i]), give);
}

// A sliding tyre takes the same mass both ways, or its force would not oppose its slip.
LANE_INLINE void find_forces(const Tread *tread, Lane forces[2]) {
    Lane excess[2], masses[2];
    UNROLL for (int i = 0; i < 2; i++) {
        excess[i] = madd(tread->slips[i], tread->gives[i], tread->held[i]);
        masses[i] = divide(one(), add(tread->responses[i], tread->gives[i]));
        forces[i] = msub(tread->held[i], excess[i], masses[i]);
    }
    const Mask slides = greater(madd(square(forces[0]), forces[1], forces[1]), square(tread->grip));
    if (!any(slides)) return;
    Lane sliding[2];
    UNROLL for (int i = 0; i < 2; i++) sliding[i] =
        msub(tread->held[i], excess[i], least(masses[0], masses[1]));
    const Lane share = share_within(root(madd(square(sliding[0]), sliding[1], sliding[1])), tread->grip);
    UNROLL for (int i = 0; i < 2; i++) forces[i] = choose(slides, mul(sliding[i], share), forces[i]);
}

// A light wheel would pass little between its brake and its tyre in one visit, so the two are solved
// together. The brake holds the wheel if it can; otherwise it gives all that it has, and the wheel turns
// freely under the tyre.
LANE_INLINE void solve_brakes(Quad *quad, Tread tread, Lane speed, Lane kick, Lane forces[DIRECTIONS]) {
    const Lane radius = get(quad->radius), turning = mul(kick, get(quad->mobility)),
               old = get(quad->brake_torque);
    const Lane rolling = mul(get(quad->rolling), forces[NORMAL]), strength = add(get(quad->braking), rolling);
    const Mask eases =
        both(greater(get(quad->anti_lock), zero()), greater(magnitude(speed), splat(CRAWLING_SPEED)));
    const Lane held_spin = choose(eases, divide(msub(speed, speed, get(quad->peaks[ALONG])), radius), zero());
    const Lane low = choose(both(eases, less(speed, zero())), rolling, negate(strength));
    const Lane high = choose(both(eases, greater(speed, zero())), negate(rolling), strength);
    Lane spin = get(quad->spin), needed = add(old, divide(sub(held_spin, spin), turning)),
         braked[2] = {zero(), zero()};
    // The most that the tyre can change it.
    const Lane doubt = mul(radius, add(tread.grip, magnitude(tread.held[ALONG])));
    const Mask may_hold = both(less_equal(low, add(needed, doubt)), less_equal(sub(needed, doubt), high));
    if (any(may_hold)) {
        tread.slips[ALONG] = msub(speed, held_spin, radius);
        find_forces(&tread, braked);
        needed = choose(may_hold, madd(needed, radius, sub(braked[ALONG], tread.held[ALONG])), needed);
    }
    const Lane torque = clamp(needed, low, high);
    spin = madd(spin, sub(torque, old), turning);
    tread.slips[ALONG] = msub(speed, spin, radius);
    tread.responses[ALONG] = madd(tread.responses[ALONG], square(radius), turning);
    find_forces(&tread, forces);
    UNROLL for (int i = 0; i < 2; i++) forces[i] =
        choose(both(may_hold, equal(torque, needed)), braked[i], forces[i]);
    store_lanes(quad->brake_torque, torque);
    store_lanes(quad->spin, msub(spin, mul(radius, turning), sub(forces[ALONG], tread.held[ALONG])));
}

void cn_solve_tyres(const Drive *drive, uint32_t index, cairn_coupled_body *bodies,
                    const cairn_substep *substep) {
    Quad *quad = &drive->quads[index];
    const Lane kick = splat(substep->kick), radius = get(quad->radius);
    const LaneVec velocity = motion_at(drive, index, bodies, true);
    Lane rates[DIRECTIONS], forces[DIRECTIONS];
    Tread tread;
    UNROLL for (int k = 0; k < DIRECTIONS; k++) rates[k] = v_dot(velocity, get_vector(&quad->directions[k]));
    UNROLL for (int i = 0; i < 2; i++) {
        tread.slips[i] = rates[i] = sub(rates[i], get(quad->belts[i]));
        tread.responses[i] = mul(get(quad->responses[i]), kick), tread.held[i] = get(quad->forces[i]);
    }
    forces[NORMAL] = find_load(drive, index, reach_now(drive, index, bodies), rates[NORMAL], kick);
    tread.slips[ALONG] = msub(rates[ALONG], get(quad->spin), radius);
    find_grip(quad, magnitude(rates[ALONG]), forces[NORMAL], &tread);
    solve_brakes(quad, tread, rates[ALONG], kick, forces);

    store_lanes(quad->speed, choose(greater(get(quad->touching), zero()), rates[ALONG], get(quad->speed)));
    store_lanes(quad->slips[ALONG], msub(rates[ALONG], get(quad->spin), radius));
    store_lanes(quad->slips[ACROSS], rates[ACROSS]);
    store_lanes(quad->angle, madd(get(quad->angle), get(quad->spin), splat(substep->drift)));
    UNROLL for (int k = 0; k < DIRECTIONS; k++) {
        const Lane held = get(quad->forces[k]);
        store_lanes(quad->forces[k], forces[k]), forces[k] = sub(forces[k], held);
    }
    push(drive, index, bodies, forces, substep->kick);
}

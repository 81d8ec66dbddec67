// Solves joints of rows. A visit measures the rows (measure.c), eliminates the locked ones (system.h)
// and gives each other row what its law asks (law.h).
#include "dynamics/joints/row_visit.h"
#include "dynamics/joints/system.h"
#include "dynamics/solver/posting.h"

// Rows that are not locked are visited in turn, this many times.
enum { LAW_PASSES = 3 };

// A target's rows are first solved with this many times their shared limit, to find the direction of its
// force.
#define UNSHARED 1e6f

// The direct solver works in doubles, so its rows need only this share of the regulariser.
#define DIRECT_SHARE 1e-3f

// ---- Carrying

// Renews what is carried, and lets any excess act once. The direct solver takes back an excess by itself.
static void limit_carry(const Visit *visit, Mask active) {
    RowBlock *block = visit->block;
    Lane kept = one();
    renew_carried(visit);
    for (int i = 0; i < 2; i++)
        kept = least(
            kept, share_carried(block->carried[i].linear, unit_swing_squared(visit->pass, &block->sides[i],
                                                                             v_length(block->sides[i].arm))));
    kept = choose(active, kept, one());
    if (!any(less(kept, one()))) return;
    LaneScrew before[JOINT_SIDES], excess[JOINT_SIDES];
    for (int i = 0; i < visit->sides; i++)
        excess[i] = s_scale(block->carried[i], mul(sub(one(), kept), splat(visit->pass->kick)));
    gather_sides(visit, visit->pass->bodies.before, before);
    apply(visit, visit->pass->bodies.before, before, excess);
    for (int i = 0; i < visit->rows; i++) block->axes[i].force = mul(block->axes[i].force, kept);
    renew_carried(visit);
}

// `impulse` is on b, about its centre.
static void add_to_total(RowBlock *block, LaneScrew impulse) {
    impulse.angular = v_sub(impulse.angular, v_cross(block->sides[1].arm, impulse.linear));
    block->total = s_add(block->total, impulse);
}

// ---- Laws that follow other forces

// |f| <= share |f of the bounding row|
static void bound_custom_row(const Pass *pass, RowBlock *block) {
    float shown[LANE_WIDTH], bounded[LANE_WIDTH];
    for (int i = 0; i < LANE_WIDTH; i++) {
        bounded[i] = (float)(block->bounding[i] != NULL);
        shown[i] = block->bounding[i] ? block->bounding[i][(pass->kicks + 1) % 2] : 0;
    }
    const Lane bound = choose(greater(load_lanes(bounded), zero()),
                              mul(block->ratio, magnitude(load_lanes(shown))), splat(NO_LIMIT));
    block->axes[0].law.least_force = clamp(block->force_limits[0], negate(bound), bound);
    block->axes[0].law.most_force = clamp(block->force_limits[1], negate(bound), bound);
}

// A light body on a taut line swings across it faster than a substep can follow. As a spring with no offset,
// the line's stiffness that way gives no force but the damping that pull_of adds to what is too stiff.
static void steady_taut_line(RowBlock *block) {
    const Axis *along = &block->axes[0];
    for (int i = 1; i < 3; i++) {
        block->axes[i].law.spring.stiffness =
            mul(positive_part(negate(along->force)), reciprocal(along->row.position));
        block->driven[i] = true;
    }
}

// ---- Solving. The sweep and the push are the same equations, for velocities and for displacements.

typedef struct {
    System system;
    LaneScrew now[JOINT_SIDES]; // V or D
    Lane offsets[MAX_ROWS];     // a row's rate is J now + offset
    Lane carried[MAX_ROWS];     // the impulse that it has already given
    Lane free[MAX_ROWS];        // its rate with none
    Demand demands[MAX_ROWS];
    Cushion cushions[MAX_ROWS]; // of the rows that are cushioned, in a sweep
} Problem;

static void pose_problem(const Visit *visit, Problem *problem) {
    System *system = &problem->system;
    system->count = visit->rows;
    for (int i = 0; i < visit->rows; i++)
        system->rates[i] =
            add(rate_of(&visit->block->axes[i].row, problem->now, visit->sides), problem->offsets[i]);
    find_responses(system, visit->block, visit->sides);
    eliminate_locked(system);
}

LANE_INLINE Lane impulse_of(const Problem *problem, int row) {
    return add(problem->carried[row], problem->system.changes[row]);
}

LANE_INLINE Lane free_rate(const Problem *problem, int row) {
    return msub(problem->system.rates[row], response_of(&problem->system, row), impulse_of(problem, row));
}

static void obey_laws(const Visit *visit, Problem *problem, bool with_drives) {
    for (int turn = 0; turn < (visit->rows > 1 ? LAW_PASSES : 1); turn++) {
        for (int i = 0; i < visit->rows; i++) {
            if (!is_open(&problem->system, i)) continue;
            const Lane free = problem->free[i] = free_rate(problem, i);
            if (with_drives && visit->block->cushioned[i])
                choose_ending(&problem->cushions[i], &problem->demands[i], free);
            const Lane driven =
                with_drives && visit->block->driven[i] ? drive_impulse(&problem->demands[i], free) : zero();
            change_row(&problem->system, i,
                       sub(within_limits(&problem->demands[i], free, driven), problem->carried[i]));
        }
    }
}

// A target's three rows share one limit, on the size of their impulse. Each gets its part of that as its own.
static void share_limit(Problem *problem, int first, Lane limit) {
    const LaneVec whole = {impulse_of(problem, first), impulse_of(problem, first + 1),
                           impulse_of(problem, first + 2)};
    const Lane size = v_length(whole), share = share_within(size, limit),
               spare = mul(positive_part(sub(limit, size)), splat(0.5f));
    for (int i = first; i < first + 3; i++) {
        const Lane impulse = mul(impulse_of(problem, i), share);
        problem->demands[i].most = add(spare, magnitude(impulse));
        problem->demands[i].least = negate(problem->demands[i].most);
        change_row(&problem->system, i, sub(impulse, problem->carried[i]));
    }
    for (int i = first; i < first + 3; i++) problem->free[i] = free_rate(problem, i);
}

// Completes the impulses, gives them to the bodies, and returns b's.
static LaneScrew settle(const Visit *visit, Problem *problem, Screw *screws, Mask active) {
    LaneScrew impulses[JOINT_SIDES];
    Lane *changes = problem->system.changes;
    complete_locked(&problem->system);
    for (int i = 0; i < visit->rows; i++) changes[i] = choose(active, changes[i], zero());
    spread(visit, changes, impulses);
    apply(visit, screws, problem->now, impulses);
    return impulses[1];
}

// ---- Handing rows to the direct solver, and taking back what it found

static void post_rows(const Visit *visit, const Problem *problem, bool with_drives) {
    const RowBlock *block = visit->block;
    const System *system = &problem->system;
    for (int i = 0; i < visit->rows && any(greater(block->is_direct, zero())); i++) {
        const Lane least_give = mul(system->floors[i], splat(DIRECT_SHARE));
        Terms terms = {negate(problem->offsets[i]), least_give, splat(-NO_LIMIT), splat(NO_LIMIT),
                       impulse_of(problem, i)};
        if (is_open(system, i)) {
            Piece piece = piece_of(&problem->demands[i], problem->free[i], impulse_of(problem, i));
            if (with_drives && block->cushioned[i]) piece = within_cushion(&problem->cushions[i], piece);
            const Mask locked = system->locked[i];
            terms.wanted = choose(
                locked, terms.wanted,
                add(terms.wanted, madd(problem->free[i], response_of(system, i), impulse_of(problem, i))));
            terms.give = add(least_give, choose(locked, zero(), piece.give));
            terms.least = choose(locked, terms.least, piece.least);
            terms.most = choose(locked, terms.most, piece.most);
        }
        post_equations(visit->pass, block->equations, (uint32_t)i, block->sides, block->axes[i].row.on,
                       visit->sides, terms);
    }
}

static void absorb_block(const Visit *visit) {
    RowBlock *block = visit->block;
    if (!any(greater(block->is_direct, zero()))) return;
    Lane changes[MAX_ROWS] = {zero()};
    LaneScrew impulses[JOINT_SIDES];
    for (int i = 0; i < visit->rows; i++) {
        changes[i] = gather_changes(visit->pass, block->equations, (uint32_t)i);
        block->axes[i].force = madd(block->axes[i].force, changes[i], splat(1 / visit->pass->kick));
    }
    spread(visit, changes, impulses);
    add_to_total(block, impulses[1]);
    renew_carried(visit);
    show_forces(visit, visit->pass->kicks);
}

// ---- The sweep

// The kick applied the carried forces along the rows of the last sweep. This moves them to the new.
static void follow_bodies(const Visit *visit, LaneScrew velocities[JOINT_SIDES]) {
    const Pass *pass = visit->pass;
    RowBlock *block = visit->block;
    LaneScrew old[JOINT_SIDES];
    for (int i = 0; i < visit->sides; i++) old[i] = block->carried[i];
    measure(visit, (Clock){pass->lead, (float)pass->kicks * pass->h, pass->kicks ? pass->h : 0});
    renew_carried(visit);
    for (int i = 0; i < visit->sides; i++)
        velocities[i] =
            s_add(velocities[i], response_to(&block->sides[i],
                                             s_scale(s_sub(block->carried[i], old[i]), splat(pass->kick))));
    add_to_total(block, s_scale(block->carried[1], splat(pass->kick)));
    if (visit->form == CUSTOM_FORM) bound_custom_row(pass, block);
    if (visit->form == TAUT_FORM) steady_taut_line(block);
}

static void find_demands(const Visit *visit, Problem *problem) {
    const RowBlock *block = visit->block;
    LaneScrew last[JOINT_SIDES];
    gather_sides(visit, visit->pass->bodies.last, last);
    for (int i = 0; i < visit->rows; i++) {
        const Axis *axis = &block->axes[i];
        Demand *demand = &problem->demands[i];
        if (!is_open(&problem->system, i)) continue;
        *demand =
            limits_demand(visit->pass, &axis->law, axis->row.position, response_of(&problem->system, i));
        if (!block->driven[i]) continue;
        const Lane last_rate = sub(rate_of(&axis->row, last, visit->sides), block->speed);
        add_drives(visit->pass, &axis->law, axis->row.position, last_rate, demand);
        if (block->cushioned[i])
            find_cushion(visit->pass, &axis->soft_limits, axis->row.position, last_rate, demand,
                         &problem->cushions[i]);
        if (visit->form != TARGET_FORM) continue;
        demand->most = mul(demand->most, splat(UNSHARED)), demand->least = negate(demand->most);
    }
}

static void carry_forces(const Visit *visit, const Problem *problem, Mask active) {
    RowBlock *block = visit->block;
    for (int i = 0; i < visit->rows; i++) {
        Axis *axis = &block->axes[i];
        axis->force = choose(active, mul(impulse_of(problem, i), splat(1 / visit->pass->kick)), axis->force);
        if (!block->driven[i] || !is_open(&problem->system, i)) continue;
        const Mask held = piece_of(&problem->demands[i], problem->free[i], impulse_of(problem, i)).held;
        axis->held =
            choose(but_not(active, problem->system.locked[i]), choose(held, one(), zero()), axis->held);
    }
    limit_carry(visit, but_not(active, greater(block->is_direct, zero())));
    show_forces(visit, visit->pass->kicks);
}

static void sweep_block(const Visit *visit) {
    const Pass *pass = visit->pass;
    RowBlock *block = visit->block;
    const Mask active = in_this_round(pass, block->repeats);
    if (!any(active)) return;
    Problem problem;
    gather_sides(visit, pass->bodies.velocity, problem.now);
    if (pass->round == 0) follow_bodies(visit, problem.now);
    for (int i = 0; i < visit->rows; i++) {
        const Axis *axis = &block->axes[i];
        problem.system.locked[i] = equal(axis->law.lower, axis->law.upper);
        problem.offsets[i] = axis->row.bias, problem.carried[i] = mul(axis->force, splat(pass->kick));
    }
    pose_problem(visit, &problem);
    find_demands(visit, &problem);
    obey_laws(visit, &problem, true);
    for (int first = 0; first < visit->rows && visit->form == TARGET_FORM; first += 3)
        share_limit(&problem, first, mul(block->axes[first].law.most_force, splat(pass->kick)));
    add_to_total(block, settle(visit, &problem, pass->bodies.velocity, active));
    carry_forces(visit, &problem, active);
    if (pass->round == 0) post_rows(visit, &problem, true);
}

// ---- The push

static void push_block(const Visit *visit) {
    const Pass *pass = visit->pass;
    const RowBlock *block = visit->block;
    const Mask active = in_this_round(pass, block->repeats);
    if (!any(active)) return;
    Problem problem;
    LaneScrew before[JOINT_SIDES];
    Lane lows[MAX_ROWS], highs[MAX_ROWS]; // the least and the most that it should move each row
    gather_sides(visit, pass->bodies.moved, problem.now);
    for (int i = 0; i < visit->sides; i++)
        before[i] = note_tension(pass, &block->sides[i],
                                 mul(v_length(block->carried[i].linear), v_length(block->sides[i].arm)));
    for (int i = 0; i < visit->rows; i++) {
        const Axis *axis = &block->axes[i];
        const Lane far =
            splat(pass->dt * (axis_of_row(visit->form, i) < CAIRN_AXIS_TWIST ? CLOSING_SPEED : CLOSING_SPIN));
        lows[i] = least(sub(axis->law.lower, axis->row.position), far);
        highs[i] = most(sub(axis->law.upper, axis->row.position), negate(far));
        const Mask locked = either(equal(axis->law.lower, axis->law.upper), greater(axis->held, zero()));
        const Lane error = add(positive_part(lows[i]), least(highs[i], zero()));
        problem.system.locked[i] = locked, problem.carried[i] = zero();
        problem.offsets[i] =
            negate(add(rate_of(&axis->row, before, visit->sides), choose(locked, error, zero())));
    }
    pose_problem(visit, &problem);
    for (int i = 0; i < visit->rows; i++) {
        const Lane response = response_of(&problem.system, i);
        if (is_open(&problem.system, i))
            problem.demands[i] = (Demand){
                .response = response, .mass = reciprocal(response), .slowest = lows[i], .fastest = highs[i]};
    }
    obey_laws(visit, &problem, false);
    (void)settle(visit, &problem, pass->bodies.moved, active);
    if (pass->round == 0) post_rows(visit, &problem, false);
}

DEFINE_ROW_KERNEL(sweep)
DEFINE_ROW_KERNEL(absorb)
DEFINE_ROW_KERNEL(push)

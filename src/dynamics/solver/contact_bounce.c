// Restitution: one impulse, at the moment that an unloaded manifold would close. Impact events are measured
// at the same moment.
#include "dynamics/solver/contact_block.h"

// m/s. Slower impacts are dead, so that bouncing ends.
#define BOUNCE_SPEED 1.0f

typedef struct {
    Lane x, y, room;
    Mask closes;
} Impact;

// The mean of the points, weighted by how far each would overshoot in the next drift.
static Impact find_impact(const ContactBlock *block, const Components *motion, float ahead) {
    Lane total = zero(), x = zero(), y = zero(), room = zero();
    for (const ContactPoint *point = block->points; point < block->points + block->point_count; point++) {
        const Lane weight =
            if_present(point, positive_part(negate(madd(point->room, splat(ahead),
                                                        along_normal_at(*motion, point->x, point->y)))));
        total = add(total, weight);
        x = madd(x, weight, point->x), y = madd(y, weight, point->y), room = madd(room, weight, point->room);
    }
    const Lane share = reciprocal(total);
    return (Impact){mul(x, share), mul(y, share), mul(room, share), greater(total, zero())};
}

// At the time of the positions, which the velocities are ahead of. Also gives the acceleration there.
static Lane speed_before(const Pass *pass, const ContactBlock *block, const Components *motion,
                         const Impact *impact, Lane *fall) {
    *fall = along_normal_at(relative_in(block, pass->bodies.acceleration), impact->x, impact->y);
    return msub(along_normal_at(*motion, impact->x, impact->y), *fall, splat(pass->lead));
}

// For impact events.
static void note_blow(const Pass *pass, ContactBlock *block) {
    const Components motion = relative_in(block, pass->bodies.velocity);
    const Impact impact = find_impact(block, &motion, pass->ahead);
    if (!any(impact.closes)) return;
    Lane fall;
    const Lane speed = negate(speed_before(pass, block, &motion, &impact, &fall));
    const Mask faster = both(impact.closes, greater(speed, block->blow_speed));
    block->blow_speed = choose(faster, speed, block->blow_speed);
    block->blow_x = choose(faster, impact.x, block->blow_x);
    block->blow_y = choose(faster, impact.y, block->blow_y);
}

// The bounce comes `room` early. With acceleration a over that distance, the speed that leaves the right
// energy is w' = sqrt(e^2 w^2 + 2 (1 - e^2) a room).
static bool bounce_block(const Pass *pass, ContactBlock *block) {
    Mask bouncing = greater(block->restitution, zero());
    for (uint32_t i = 0; i < block->point_count; i++)
        bouncing = but_not(bouncing, greater(block->points[i].force, zero()));
    if (!any(bouncing)) return false;
    const Components motion = relative_in(block, pass->bodies.velocity);
    const Impact impact = find_impact(block, &motion, pass->ahead);
    bouncing = both(bouncing, impact.closes);
    if (!any(bouncing)) return false;
    Lane fall;
    const Lane before = speed_before(pass, block, &motion, &impact, &fall);
    bouncing = both(bouncing, less(before, splat(-BOUNCE_SPEED)));
    if (!any(bouncing)) return false;

    const Lane kept = square(block->restitution),
               head_start = mul(mul(splat(2), least(fall, zero())), impact.room);
    const Lane after = root(positive_part(madd(mul(kept, square(before)), sub(one(), kept), head_start)));
    Side sides[2] = {block->sides[0], block->sides[1]};
    for (int i = 0; i < 2; i++) KERNEL(renew_inertia)(pass, &sides[i], &block->restitution);
    const LaneScrew press = unit_press(block, impact.x, impact.y);
    const Lane amount = choose(bouncing, mul(sub(after, before), mass_for(block, sides, press)), zero());
    exchange_in(pass->bodies.velocity, sides, s_scale(press, amount));
    exchange_in(pass->bodies.before, sides, s_scale(press, amount));
    block->impulse = add(block->impulse, amount);
    return true;
}

// Raises the flag if anything bounced.
void KERNEL(bounce_contacts)(const Pass *pass, const Run *run, uint32_t begin, uint32_t end) {
    ContactBlock *blocks = run->blocks;
    for (ContactBlock *block = blocks + begin; block < blocks + end; block++) {
        if (block->tumbles && pass->round == 0) KERNEL(renew_masses)(pass, block);
        if (block->listens) note_blow(pass, block);
        if (block->bounces && bounce_block(pass, block)) shared_set(pass->flag, true);
    }
}

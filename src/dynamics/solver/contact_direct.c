// The contacts on a body whose group is solved directly take part, with a row for each point that bears.
// Otherwise they would feel that body alone, and not the machine that it is a part of. Friction is left to
// the sweep.
#include "dynamics/solver/contact_block.h"
#include "dynamics/solver/posting.h"

// The share of its least response by which a row gives, in case locks leave it none of its own.
#define CONTACT_GIVE 1e-4f

// False if no lane has one.
static bool find_equations(const Pass *pass, const Run *run, uint32_t index, uint32_t equations[LANE_WIDTH]) {
    bool found = false;
    for (uint32_t i = 0, which = index * LANE_WIDTH; i < LANE_WIDTH; i++, which++) {
        equations[i] = which < run->count ? pass->contact_equations[run->constraints[which].index] : NONE;
        found |= equations[i] != NONE;
    }
    return found;
}

// In the lanes where it `bears`, the point is `wanted` to move so much, and has `given` an impulse that it
// can take back.
static void post_point(const Pass *pass, const ContactBlock *block, const uint32_t equations[LANE_WIDTH],
                       uint32_t index, Mask bears, Lane wanted, Lane given) {
    const ContactPoint *point = &block->points[index];
    const LaneScrew press = unit_press(block, point->x, point->y);
    const LaneScrew on[2] = {s_scale(about_centre(&block->sides[0], press), splat(-1)),
                             about_centre(&block->sides[1], press)};
    post_equations(pass, equations, index, block->sides, on, 2,
                   (Terms){wanted, mul(least_response(block), splat(CONTACT_GIVE)),
                           choose(bears, negate(given), zero()), choose(bears, splat(FLT_MAX), zero()),
                           given});
}

// A point bears if it has a force, or is not moving as it should.
LANE_INLINE void post_block(const Pass *pass, const ContactBlock *block, const uint32_t equations[LANE_WIDTH],
                            bool pushing) {
    LaneScrew screws[2];
    gather_both(pushing ? pass->bodies.moved : pass->bodies.velocity, block->sides, screws);
    const Components motion = components_of(block, relative(block->sides, screws));
    for (uint32_t i = 0; i < block->point_count; i++) {
        const ContactPoint *point = &block->points[i];
        const Lane now = along_normal_at(motion, point->x, point->y);
        const Lane wanted = pushing
                                ? add(now, least(depth_of(block, point, now), splat(PUSH_SPEED * pass->dt)))
                                : mul(point->room, splat(-1 / pass->ahead));
        const Lane given = pushing ? zero() : mul(point->force, splat(pass->kick));
        post_point(pass, block, equations, i,
                   greater(if_present(point, most(given, sub(wanted, now))), zero()), wanted, given);
    }
}

LANE_INLINE void post_run(const Pass *pass, const Run *run, uint32_t begin, uint32_t end, bool pushing) {
    for (uint32_t index = begin, equations[LANE_WIDTH]; index < end; index++)
        if (find_equations(pass, run, index, equations))
            post_block(pass, (const ContactBlock *)run->blocks + index, equations, pushing);
}

void KERNEL(post_contacts)(const Pass *pass, const Run *run, uint32_t begin, uint32_t end) {
    post_run(pass, run, begin, end, false);
}
void KERNEL(post_overlaps)(const Pass *pass, const Run *run, uint32_t begin, uint32_t end) {
    post_run(pass, run, begin, end, true);
}

void KERNEL(absorb_contacts)(const Pass *pass, const Run *run, uint32_t begin, uint32_t end) {
    for (uint32_t index = begin, equations[LANE_WIDTH]; index < end; index++) {
        if (!find_equations(pass, run, index, equations)) continue;
        ContactBlock *block = (ContactBlock *)run->blocks + index;
        for (uint32_t i = 0; i < block->point_count; i++)
            block->points[i].force = positive_part(
                madd(block->points[i].force, gather_changes(pass, equations, i), splat(1 / pass->kick)));
    }
}

// Overlap is removed by moving bodies, never by giving them speed, so it adds no energy. A manifold pushes
// once, from the centre of its overlap: point by point it would tilt a stack.
#include "dynamics/solver/contact_block.h"

static void push_block(const Pass *pass, const ContactBlock *block) {
    LaneScrew moved[2];
    gather_both(pass->bodies.moved, block->sides, moved);
    const Components motion = components_of(block, relative(block->sides, moved));
    Lane total = zero(), squares = zero(), x = zero(), y = zero();
    for (const ContactPoint *point = block->points; point < block->points + block->point_count; point++) {
        const Lane depth = depth_of(block, point, along_normal_at(motion, point->x, point->y));
        total = add(total, depth), squares = madd(squares, depth, depth);
        x = madd(x, depth, point->x), y = madd(y, depth, point->y);
    }
    if (!any(greater(total, zero()))) return;
    const Lane share = reciprocal(total), distance = least(mul(squares, share), splat(PUSH_SPEED * pass->dt));
    const LaneScrew press = unit_press(block, mul(x, share), mul(y, share));
    exchange(block->sides, moved, s_scale(press, mul(distance, mass_for(block, block->sides, press))));
    scatter_both(pass->bodies.moved, block->sides, moved);
}

void KERNEL(push_contacts)(const Pass *pass, const Run *run, uint32_t begin, uint32_t end) {
    for (uint32_t index = begin; index < end; index++)
        push_block(pass, (const ContactBlock *)run->blocks + index);
}

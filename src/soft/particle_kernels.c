// The passes that take each particle alone: moving it on, and keeping it off plain walls.
#include "soft/lane_particles.h"

void KERNEL(advance_particles)(const Sweep *sweep, bool is_first, uint32_t begin, uint32_t end) {
    const Lane farthest = splat(FASTEST_PARTICLE * sweep->h), least_move = negate(farthest);
    FOR_LANES(first, begin, end) {
        Particle *particles = sweep->particles + first;
        const float *urges = urges_at(sweep, first);
        Lane weight;
        const LaneVec place = row_of(particles, PLACE, &weight);
        LaneVec move = row_of(particles, MOVE, NULL);
        if (!is_first) set_row(particles, PLACE, v_add(place, move), weight);
        move = v_add(move, v_splat(sweep->fall));
        if (sweep->bends_ahead) move = v_add(move, three_at(urges, URGE_BENDING));
        if (sweep->in_air) {
            const LaneVec axis = three_at(urges, URGE_AXIS), through = v_sub(move, v_splat(sweep->wind));
            move = v_msub(v_msub(move, through, load_lanes(urges + (size_t)URGE_EVEN * BLOCK)), axis,
                          mul(v_dot(axis, through), splat(sweep->is_rope ? -1 : 1)));
        }
        set_row(particles, MOVE,
                (LaneVec){clamp(move.x, least_move, farthest), clamp(move.y, least_move, farthest),
                          clamp(move.z, least_move, farthest)},
                zero());
    }
}

void KERNEL(look_ahead)(const Sweep *sweep, Particle *bent, float moves, uint32_t begin, uint32_t end) {
    FOR_LANES(first, begin, end) {
        Lane weight;
        const LaneVec place = row_of(sweep->particles + first, PLACE, &weight);
        set_row(bent + first, PLACE,
                v_madd(place, row_of(sweep->particles + first, MOVE, NULL), splat(moves)), weight);
        set_row(bent + first, MOVE, v_zero(), zero());
    }
}

void KERNEL(keep_bending)(const Sweep *sweep, const Particle *bent, float share, uint32_t begin,
                          uint32_t end) {
    FOR_LANES(first, begin, end) {
        store_three(urges_at(sweep, first), URGE_BENDING,
                    v_scale(row_of(bent + first, MOVE, NULL), splat(share)));
    }
}

// As `press` in contact/walls.c.
uint32_t KERNEL(press_walls)(Particle *particles, const float *watches, float travel, float taken, float h) {
    uint32_t left = 0;
    for (uint32_t first = 0; first < BLOCK; first += LANE_WIDTH) {
        const float *numbers = watches + first;
        const LaneVec place = row_of(particles + first, PLACE, NULL),
                      move = row_of(particles + first, MOVE, NULL);
        const LaneVec strayed = v_add(v_sub(place, three_at(numbers, WATCH_FROM)), move),
                      normal = three_at(numbers, WATCH_NORMAL), run = three_at(numbers, WATCH_RUN),
                      relative = v_sub(move, run);
        const Lane leeway = sub(load_lanes(numbers + (size_t)WATCH_LIMIT * BLOCK), splat(travel)),
                   friction = load_lanes(numbers + (size_t)WATCH_FRICTION * BLOCK);
        const Mask other =
            either(less(least(leeway, friction), zero()), greater(v_dot(strayed, strayed), square(leeway)));
        const Lane gap = sub(v_dot(normal, v_msub(place, run, splat(taken))),
                             load_lanes(numbers + (size_t)WATCH_OFFSET * BLOCK));
        const Lane opening = v_dot(relative, normal),
                   depth = sub(least(negate(gap), splat(PARTING_SPEED * h)), opening);
        const Mask pressed = but_not(greater(depth, zero()), other);
        left |= mask_bits(other) << first;
        if (!any(pressed)) continue;
        const LaneVec slip = v_msub(relative, normal, opening);
        const LaneVec kept =
            v_msub(v_madd(move, normal, depth), slip, share_within(v_length(slip), mul(friction, depth)));
        set_row(particles + first, MOVE, v_choose(pressed, kept, move), zero());
    }
    return left;
}

// From its box, and so zero within that.
LANE_INLINE LaneVec away_from(const Slab *slab, LaneVec place) {
    const LaneVec from = v_sub(place, v_splat(slab->origin));
    LaneVec away = v_zero();
    UNROLL for (int k = 0; k < 3; k++) {
        const LaneVec axis = v_splat(slab->axes.column[k]);
        const Lane along = v_dot(from, axis);
        away =
            v_madd(away, axis, sub(along, clamp(along, splat(slab->low.raw[k]), splat(slab->high.raw[k]))));
    }
    return away;
}

// As `find_walls`, for the particles that are close to at most one thing.
uint32_t KERNEL(look_around)(const Lookaround *around, const Particle *particles, float *watches,
                             int32_t against[BLOCK]) {
    uint32_t left = 0;
    for (uint32_t first = 0; first < BLOCK; first += LANE_WIDTH) {
        const LaneVec place = row_of(particles + first, PLACE, NULL);
        const Lane pace =
            madd(splat(around->stride), v_length(row_of(particles + first, MOVE, NULL)), splat(around->h));
        const Lane radius = splat(around->radius), slide = add(splat(around->nearness), pace),
                   close = add(radius, slide);
        Lane nearest = splat(FLT_MAX), next = nearest, friction = zero(), which = zero();
        LaneVec way = v_zero();
        for (uint32_t i = 0; i < around->count; i++) {
            const LaneVec away = away_from(&around->slabs[i], place);
            const Lane distance = sub(v_length(away), splat(around->slabs[i].radius));
            const Mask nearer = less(distance, nearest);
            next = least(next, most(distance, nearest));
            nearest = least(nearest, distance);
            way = v_choose(nearer, away, way);
            friction = choose(nearer, splat(around->slabs[i].friction), friction);
            which = choose(nearer, splat((float)i), which);
        }
        const Mask walled = less(nearest, close);
        const Lane length = v_length(way),
                   farthest = madd(slide, pace, splat(1.5f * (float)around->substeps));
        const LaneVec normal = v_choose(walled, v_scale(way, over(one(), length)), v_zero());
        float *numbers = watches + first;
        store_three(numbers, WATCH_FROM, place);
        store_three(numbers, WATCH_NORMAL, normal);
        store_three(numbers, WATCH_RUN, v_zero());
        store_lanes(numbers + (size_t)WATCH_LIMIT * BLOCK,
                    choose(walled, slide, least(sub(nearest, radius), farthest)));
        store_lanes(numbers + (size_t)WATCH_OFFSET * BLOCK,
                    choose(walled, sub(v_dot(normal, place), sub(nearest, radius)), zero()));
        store_lanes(numbers + (size_t)WATCH_FRICTION * BLOCK, choose(walled, friction, zero()));
        store_whole(against + first, choose(walled, which, splat(-1)));
        left |= mask_bits(either(less(next, close),
                                 both(walled, either(less(friction, zero()), less(length, splat(1e-6f))))))
                << first;
    }
    return left;
}

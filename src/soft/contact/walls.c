// Particles against obstacles.
#include "soft/contact/contact.h"

enum { MOST_SIGHTINGS = 12 };

Wall cn_wall_at(const SoftGroup *group, const Obstacle *obstacles, uint32_t obstacle, Nearness near,
                float radius) {
    const Carrier *carrier = &group->carriers[obstacles[obstacle].carrier];
    const Vec3 arm =
        vec_sub(vec_sub(near.point, obstacles[obstacle].centre), vec_import(carrier->body.moved));
    return (Wall){near.normal,
                  vec_dot(near.normal, vec_sub(near.point, carried_so_far(carrier, arm))) + radius, arm,
                  obstacle};
}

// A ball would otherwise roll round its dimple for ever.
static void resist_rolling(Carrier *carrier, float most) {
    const Vec3 spin = vec_import(carrier->body.angular_velocity), axis = vec_unit_or(spin, vec_zero());
    const float response =
        max_f(vec_dot(axis, sym_apply(&carrier->body.inverse_inertia, axis)), LEAST_RESPONSE);
    give_to_carrier(carrier,
                    (Impulse){vec_zero(), vec_scale(axis, -min_f(vec_dot(spin, axis) / response, most))});
}

FORCE_INLINE Vec3 press(const SoftGroup *group, const Obstacle *obstacle, const Wall *wall, float gap,
                        Vec3 move, float weight) {
    Carrier *carrier = &group->carriers[obstacle->carrier];
    const float h = group->h;
    Vec3 relative = vec_sub(move, carried_move(carrier, wall->arm, h));
    const float depth = shortfall(gap, vec_dot(relative, wall->normal), h);
    if (!(depth > 0)) return vec_zero();
    const float load = depth / (weight + response_of(carrier, wall->arm, wall->normal));
    const Vec3 shove = vec_scale(wall->normal, load);
    if (carrier->is_dynamic) {
        shove_carrier(carrier, wall->arm, vec_negate(shove), h);
        relative = vec_sub(move, carried_move(carrier, wall->arm, h));
    }
    const Vec3 slip = vec_across(vec_madd(relative, obstacle->belt, -h), wall->normal);
    const float length = max_f(vec_length(slip), 1e-15f);
    const Vec3 direction = vec_scale(slip, 1 / length);
    const Vec3 drag =
        vec_scale(direction, min_f(length / (weight + response_of(carrier, wall->arm, direction)),
                                   obstacle->friction * load));
    shove_carrier(carrier, wall->arm, drag, h);
    if (carrier->is_dynamic && obstacle->rolling_arm > 0)
        resist_rolling(carrier, min_f(2 * obstacle->friction, 1) * obstacle->rolling_arm * load / h);
    return vec_sub(shove, drag);
}

Vec3 cn_press_on_wall(const SoftGroup *group, const Obstacle *obstacle, const Wall *wall, float gap,
                      Vec3 move, float weight) {
    return press(group, obstacle, wall, gap, move, weight);
}

// ---- Finding them

typedef struct {
    Nearness near;
    uint32_t obstacle;
} Sighting;

typedef struct {
    const SoftGroup *group;
    const Soft *soft;
    const Obstacle *obstacles;
    uint32_t particle;
    Vec3 place;
    float close; // m within which an obstacle may become a wall
    float clear; // m to the nearest that will not
    uint32_t count;
    Sighting sightings[MOST_SIGHTINGS + 1]; // nearest first
} Lookout;

static bool sight(void *context, uint32_t obstacle) {
    Lookout *lookout = context;
    if (lookout->soft->work->burials.count &&
        cn_is_buried(lookout->soft, lookout->particle, lookout->obstacles[obstacle].body))
        return true;
    const Nearness near =
        cn_measure_point(lookout->group, &lookout->obstacles[obstacle], lookout->place, lookout->close);
    if (!(near.distance < lookout->close)) {
        lookout->clear = min_f(near.distance, lookout->clear);
        return true;
    }
    uint32_t at = lookout->count;
    for (; at && near.distance < lookout->sightings[at - 1].near.distance; at--)
        lookout->sightings[at] = lookout->sightings[at - 1];
    lookout->sightings[at] = (Sighting){near, obstacle};
    lookout->count += lookout->count < MOST_SIGHTINGS;
    return true;
}

// What lies behind a nearer wall that moves as it does would only trip the particle, as a floor's seams
// would.
static bool is_hidden(const Lookout *lookout, uint32_t walls, const Sighting *sighting, float tolerance) {
    for (const Sighting *wall = lookout->sightings; wall < lookout->sightings + walls; wall++)
        if (lookout->obstacles[wall->obstacle].carrier == lookout->obstacles[sighting->obstacle].carrier &&
            vec_dot(wall->near.normal, vec_sub(sighting->near.point, wall->near.point)) < tolerance)
            return true;
    return false;
}

static void set_watch(const SoftGroup *group, const Soft *soft, uint32_t particle, float leeway,
                      uint32_t walls) {
    const Workspace *work = soft->work;
    const Wall *wall = &work->walls.items[particle];
    const Obstacle *obstacle = walls ? &work->obstacles.items[wall->obstacle] : NULL;
    const bool is_plain = walls == 1 && !group->carriers[obstacle->carrier].is_dynamic;
    const Vec3 normal = is_plain ? wall->normal : vec_zero(), from = soft->particles.items[particle].place;
    const Vec3 run = is_plain
                         ? vec_madd(carried_move(&group->carriers[obstacle->carrier], wall->arm, group->h),
                                    vec_across(obstacle->belt, normal), group->h)
                         : normal;
    float *watch = watch_of(work->watches.items, particle);
    UNROLL for (size_t k = 0; k < 3; k++)
        watch[(WATCH_FROM + k) * BLOCK] = from.raw[k],
                                 watch[(WATCH_NORMAL + k) * BLOCK] = normal.raw[k],
                                 watch[(WATCH_RUN + k) * BLOCK] = run.raw[k];
    watch[(size_t)WATCH_LIMIT * BLOCK] = leeway + group->travel - group->stride;
    watch[(size_t)WATCH_OFFSET * BLOCK] = is_plain ? wall->offset : 0;
    watch[(size_t)WATCH_FRICTION * BLOCK] = is_plain ? obstacle->friction : walls ? OTHER_WALLS : 0;
    work->wall_counts.items[particle] = (uint8_t)walls;
}

// It looks as far as it is likely to go in the rest of the step, so that one in the open looks only once.
static void find_walls(const SoftGroup *group, const Soft *soft, uint32_t particle, Vec3 move) {
    const Workspace *work = soft->work;
    const float radius = soft->settings.radius, pace = vec_length(move) + group->stride,
                slide = nearness_for(soft) + pace;
    Lookout lookout;
    lookout.group = group;
    lookout.soft = soft;
    lookout.particle = particle;
    lookout.obstacles = work->obstacles.items;
    lookout.place = soft->particles.items[particle].place;
    lookout.close = radius + slide;
    lookout.clear = lookout.close + 1.5f * pace * (float)(group->substeps - group->taken);
    lookout.count = 0;
    if (work->pin_of.items[particle] == NONE)
        cn_visit_obstacles(work, bounds_around(lookout.place, vec_splat(lookout.clear)), sight, &lookout);
    uint32_t walls = 0;
    for (uint32_t i = 0; i < lookout.count; i++) {
        const Sighting sighting = lookout.sightings[i];
        if (is_hidden(&lookout, walls, &sighting, radius / 8)) continue;
        if (walls == MOST_WALLS) {
            lookout.clear = sighting.near.distance;
            break;
        }
        work->walls.items[walls * particle_count(soft) + particle] =
            cn_wall_at(group, lookout.obstacles, sighting.obstacle, sighting.near, radius);
        lookout.sightings[walls++] = sighting;
    }
    set_watch(group, soft, particle, min_f(lookout.clear - radius, walls ? slide : INFINITY), walls);
}

void cn_find_first_walls(const SoftGroup *group, const Soft *soft, uint32_t begin, uint32_t end) {
    const Workspace *work = soft->work;
    Slab slabs[FEW_OBSTACLES];
    Lookaround around = {slabs,         0,       group->substeps, soft->settings.radius, nearness_for(soft),
                         group->stride, group->h};
    for (; around.count < min_u32(work->obstacles.count, FEW_OBSTACLES) &&
           work->obstacles.items[around.count].kind == SLAB;
         around.count++)
        slabs[around.count] = work->obstacles.items[around.count].slab;
    for (uint32_t first = begin * BLOCK; first < end * BLOCK; first += BLOCK) {
        int32_t against[BLOCK] = {0};
        float *watches = watch_of(work->watches.items, first);
        const uint32_t left =
            around.count < work->obstacles.count
                ? UINT32_MAX
                : group->kernels->look_around(&around, soft->particles.items + first, watches, against);
        for (uint32_t i = first; i < min_u32(first + BLOCK, particle_count(soft)); i++) {
            const float *normal = watches + (size_t)WATCH_NORMAL * BLOCK + i % BLOCK;
            if (left >> i % BLOCK & 1 || work->pin_of.items[i] != NONE ||
                (work->burials.count && cn_is_buried(soft, i, (cairn_body){0}))) {
                find_walls(group, soft, i, vec_scale(soft->particles.items[i].move, group->h));
                continue;
            }
            work->wall_counts.items[i] = against[i % BLOCK] >= 0;
            work->walls.items[i] =
                (Wall){vec(normal[0], normal[BLOCK], normal[(size_t)2 * BLOCK]),
                       watches[WATCH_OFFSET * BLOCK + i % BLOCK], vec_zero(), (uint32_t)against[i % BLOCK]};
        }
    }
}

static void solve_particle(const SoftGroup *group, const Soft *soft, uint32_t index) {
    const Workspace *work = soft->work;
    Particle *particle = &soft->particles.items[index];
    const float *watch = watch_of(work->watches.items, index),
                leeway = watch[(size_t)WATCH_LIMIT * BLOCK] - group->travel;
    const Vec3 from = vec(watch[0], watch[BLOCK], watch[(size_t)2 * BLOCK]);
    if (leeway < 0 ||
        vec_length_squared(vec_add(vec_sub(particle->place, from), particle->move)) > leeway * leeway)
        find_walls(group, soft, index, particle->move);
    for (uint32_t k = work->wall_counts.items[index]; k--;) {
        const Wall *wall = &work->walls.items[k * particle_count(soft) + index];
        const Obstacle *obstacle = &work->obstacles.items[wall->obstacle];
        shove_particle(particle, press(group, obstacle, wall, gap_to(group, obstacle, wall, particle->place),
                                       particle->move, particle->weight));
    }
}

void cn_solve_walls(const SoftGroup *group, const Soft *soft, uint32_t begin, uint32_t end) {
    for (uint32_t first = begin * BLOCK; first < end * BLOCK; first += BLOCK) {
        uint32_t left =
            group->kernels->walls(soft->particles.items + first, watch_of(soft->work->watches.items, first),
                                  group->travel, (float)group->taken, group->h);
        for (; left && first + lowest_bit(left) < particle_count(soft); left &= left - 1)
            solve_particle(group, soft, first + lowest_bit(left));
    }
}

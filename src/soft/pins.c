// Pins, and the tethers that lead to them. A pinned particle is brought back in each substep, and what that
// takes is the force on its pin.
#include "soft/group.h"

#include <string.h>

#define HEAVIEST_PINNED 1024.0f // times its own mass

// A load that is put out of its tether's reach is drawn in by this share of the excess a second. So from
// under a metre it arrives more slowly than gravity can stop it.
#define REELING_RATE 5.0f
#define REELED_AT_ONCE 0.002f // m

static bool is_on_dynamic(const SoftGroup *group, const Hold *hold) {
    return hold->carrier != NONE &&
           group->softs->carriers.items[group->first_carrier + hold->carrier].is_dynamic;
}

// The pin holds its particle short of its point, by the excess that this step is to leave.
static void pay_out(const SoftGroup *group, const Soft *soft, uint32_t pin) {
    Hold *hold = &soft->work->holds.items[pin];
    const Tether tether = soft->work->tethers.items[soft->pins.items[pin].particle];
    if (!is_on_dynamic(group, hold) || tether.pin == NONE) return;
    const Hold *other = &soft->work->holds.items[tether.pin];
    const Vec3 from = vec_madd(vec_add(other->centre, other->arm), other->lag,
                               is_on_dynamic(group, other) ? 0 : 1),
               span = vec_sub(from, vec_add(hold->centre, hold->arm));
    const float excess = vec_length(span) - (1 + tether_slack(soft)) * tether.length - REELED_AT_ONCE;
    if (!(excess > 0)) return;
    const float dt = group->h * (float)group->substeps;
    const Vec3 short_by = vec_scale(vec_unit_or(span, vec_zero()), excess / (1 + REELING_RATE * dt));
    hold->centre = vec_add(hold->centre, short_by), hold->lag = vec_sub(hold->lag, short_by);
}

bool cn_plan_holds(SoftGroup *group, Soft *soft) {
    Softs *softs = group->softs;
    Workspace *work = soft->work;
    if (!array_resize(&softs->memory, &work->holds, soft->pins.count) ||
        !array_resize(&softs->memory, &work->pin_of, particle_count(soft)))
        return false;
    memset(work->pin_of.items, 0xFF, work->pin_of.count * sizeof(uint32_t));
    for (uint32_t i = 0; i < soft->pins.count; i++) {
        const Pin *pin = &soft->pins.items[i];
        Hold *hold = &work->holds.items[i];
        *hold = (Hold){.carrier = NONE};
        if (!is_holding(softs->world, pin)) continue;
        hold->carrier = pin->body.id ? cn_find_carrier(group, pin->body) : 0;
        if (hold->carrier == NONE) return false;
        const Pose pose = pin->body.id ? cairn_body_pose(softs->world, pin->body) : pose_identity();
        const Point point = pin->body.id ? pose_apply(&pose, precise_round(pin->point)) : pin->point;
        const Point centre =
            hold->carrier ? softs->carriers.items[group->first_carrier + hold->carrier].centre : point;
        hold->centre = vec_between(soft->origin, centre), hold->arm = vec_between(centre, point);
        hold->lag = vec_sub(soft->particles.items[pin->particle].place, vec_add(hold->centre, hold->arm));
        work->pin_of.items[pin->particle] = i;
    }
    if (tether_slack(soft) == INFINITY) return true;
    if (!cn_plan_tethers(&softs->memory, soft)) return false;
    for (uint32_t i = 0; i < soft->pins.count; i++) pay_out(group, soft, i);
    return true;
}

void cn_aim_holds(const SoftGroup *group, Soft *soft) {
    const float lagging = 1 - (float)(group->taken + 1) / (float)group->substeps;
    for (Hold *hold = soft->work->holds.items;
         soft->pins.count && hold < soft->work->holds.items + soft->pins.count; hold++) {
        if (hold->carrier == NONE) continue;
        const Carrier *carrier = &group->carriers[hold->carrier];
        hold->lever = carrier->moves ? quat_rotate(carrier->turn, hold->arm) : hold->arm;
        hold->at = vec_madd(vec_add(hold->centre, vec_add(vec_import(carrier->body.moved), hold->lever)),
                            hold->lag, lagging);
    }
}

// From a place to where a pin will be at the end of this substep.
static Vec3 toward_hold(const SoftGroup *group, const Hold *hold, Vec3 place) {
    return vec_add(vec_sub(hold->at, place),
                   carried_move(&group->carriers[hold->carrier], hold->lever, group->h));
}

static void shove_hold(const SoftGroup *group, Hold *hold, Vec3 shove) {
    shove_carrier(&group->carriers[hold->carrier], hold->lever, shove, group->h);
    hold->shoves = vec_add(hold->shoves, shove);
}

// How much farther than the group's own reckoning the rigid solver will take a pin, by the end of its drift.
static Vec3 overrun_of(const SoftGroup *group, const Hold *hold) {
    const Carrier *carrier = &group->carriers[hold->carrier];
    if (!carrier->is_dynamic) return vec_zero();
    const Vec3 before = vec_add(carrier->start.linear, vec_cross(carrier->start.angular, hold->lever));
    return vec_add(carried_move(carrier, hold->lever, group->h * (float)(group->inner - 1)),
                   vec_sub(before, carried_so_far(carrier, hold->lever)));
}

// Between two pins a tether joins their bodies, so a light rope bears a heavy load. Those move only in the
// rigid solver's substeps, so it acts once in each, and over all of it.
static void join_bodies(const SoftGroup *group, Hold *own, Hold *other, float limit) {
    if ((group->taken + 1) % group->inner) return;
    const Vec3 span = vec_sub(vec_add(toward_hold(group, other, own->at), overrun_of(group, other)),
                              vec_add(toward_hold(group, own, own->at), overrun_of(group, own)));
    const Vec3 direction = vec_unit_or(span, vec_zero());
    const float excess = vec_length(span) - limit,
                response = response_of(&group->carriers[own->carrier], own->lever, direction) +
                           response_of(&group->carriers[other->carrier], other->lever, direction);
    if (excess <= 0 || response < LEAST_RESPONSE) return;
    const Vec3 shove = vec_scale(direction, excess / (response * (float)group->inner));
    shove_hold(group, own, shove), shove_hold(group, other, vec_negate(shove));
}

void cn_pull_tethers(const SoftGroup *group, Soft *soft) {
    const Workspace *work = soft->work;
    const float scale = 1 + tether_slack(soft);
    for (uint32_t i = 0; scale < INFINITY && i < particle_count(soft); i++) {
        const Tether tether = work->tethers.items[i];
        if (tether.pin == NONE) continue;
        Particle *particle = &soft->particles.items[i];
        Hold *hold = &work->holds.items[tether.pin];
        const Vec3 span = vec_sub(toward_hold(group, hold, particle->place), particle->move);
        const float limit = scale * tether.length;
        if (work->pin_of.items[i] != NONE) {
            join_bodies(group, &work->holds.items[work->pin_of.items[i]], hold, limit);
        } else if (vec_length_squared(span) > limit * limit) {
            const float length = vec_length(span);
            const Vec3 direction = vec_scale(span, 1 / length);
            const Vec3 shove = vec_scale(
                direction, (length - limit) / (particle->weight + response_of(&group->carriers[hold->carrier],
                                                                              hold->lever, direction)));
            shove_particle(particle, shove), shove_hold(group, hold, vec_negate(shove));
        }
    }
}

// A dynamic body answers differently along each axis, so those are taken in turn.
void cn_hold_pins(const SoftGroup *group, Soft *soft) {
    for (uint32_t i = 0; i < soft->pins.count; i++) {
        Hold *hold = &soft->work->holds.items[i];
        if (hold->carrier == NONE) continue;
        Particle *particle = &soft->particles.items[soft->pins.items[i].particle];
        const Carrier *carrier = &group->carriers[hold->carrier];
        for (int axis = 0; axis < 3; axis++) {
            const float gap = toward_hold(group, hold, particle->place).raw[axis] - particle->move.raw[axis];
            const Vec3 shove = vec_scale(
                vec_axis(axis), gap / (particle->weight + response_of(carrier, hold->lever, vec_axis(axis))));
            shove_particle(particle, shove), shove_hold(group, hold, vec_negate(shove));
        }
    }
}

// It takes no more than its share of its body's mass, or that would be pulled too hard.
void cn_steady_pins(const SoftGroup *group, Soft *soft) {
    cn_hold_pins(group, soft);
    for (uint32_t i = 0; i < soft->pins.count; i++) {
        Hold *hold = &soft->work->holds.items[i];
        Particle *particle = &soft->particles.items[soft->pins.items[i].particle];
        float response = 0;
        hold->move = particle->move, hold->weight = particle->weight;
        if (hold->carrier == NONE) continue;
        for (int axis = 0; axis < 3; axis++)
            response += response_of(&group->carriers[hold->carrier], hold->lever, vec_axis(axis));
        particle->weight =
            clamp_f(response * (float)soft->pins.count, hold->weight / HEAVIEST_PINNED, hold->weight);
    }
}

void cn_ease_pins(Soft *soft) {
    for (uint32_t i = 0; i < soft->pins.count; i++) {
        const Hold *hold = &soft->work->holds.items[i];
        Particle *particle = &soft->particles.items[soft->pins.items[i].particle];
        particle->move =
            vec_madd(hold->move, vec_sub(particle->move, hold->move), hold->weight / particle->weight);
        particle->weight = hold->weight;
    }
}

void cn_finish_pins(const SoftGroup *group, Soft *soft) {
    const float per_shove = 1 / (group->h * group->h * (float)group->substeps);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < soft->pins.count; i++) {
        const Hold *hold = &soft->work->holds.items[i];
        const Vec3 force = vec_scale(hold->shoves, per_shove);
        soft->pins.items[i].force = vec_is_finite(force) ? force : vec_zero();
        const cairn_body body = soft->pins.items[i].body;
        if (!body.id || cairn_body_exists(group->softs->world, body))
            soft->pins.items[kept++] = soft->pins.items[i];
    }
    soft->pins.count = kept;
}

// Making and reading pins.
#include "soft/api/finding.h"

#include <string.h>

// The first whose particle is not less.
static uint32_t place_of_pin(const Soft *soft, uint32_t particle) {
    uint32_t low = 0;
    for (uint32_t high = soft->pins.count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (soft->pins.items[middle].particle < particle)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// Null if it has none.
static Pin *pin_on(const Soft *soft, uint32_t particle) {
    const uint32_t at = particle == NONE ? NONE : place_of_pin(soft, particle);
    return at != NONE && at < soft->pins.count && soft->pins.items[at].particle == particle
               ? &soft->pins.items[at]
               : NULL;
}

static void let_go(cairn_world *world, const Pin *pin) {
    flag_if_dynamic(&world->state, body_of_handle(&world->state, pin->body));
}

static cairn_status put_pin(cairn_world *world, Soft *soft, Pin pin) {
    Pin *old = pin_on(soft, pin.particle);
    if (old) {
        let_go(world, old), old->body = pin.body, old->point = pin.point;
        return wake_soft(soft);
    }
    Softs *softs = world->soft.bodies;
    if (!array_reserve_more(&softs->memory, &soft->pins, 1))
        return cn_fail_memory(&world->last_error, "adding a pin"), refusal(world);
    const uint32_t at = place_of_pin(soft, pin.particle);
    memmove(soft->pins.items + at + 1, soft->pins.items + at, (soft->pins.count++ - at) * sizeof pin);
    soft->pins.items[at] = pin;
    return wake_soft(soft);
}

cairn_status cairn_soft_pin(cairn_world *world, cairn_soft soft, uint32_t vertex, cairn_body body) {
    Soft *record = soft_to_change(world, soft);
    const uint32_t particle = cn_find_particle(world, record, vertex);
    if (!record || particle == NONE || (body.id && find_body(world, body) == NONE)) return refusal(world);
    const FloatMode host = cn_float_mode_enter();
    Point point = point_add(record->origin, record->particles.items[particle].place);
    if (body.id) point = precise(pose_unapply(pose_of(&world->state, index_in(body)), point));
    const cairn_status status = put_pin(world, record, (Pin){particle, body, point, vec_zero()});
    cn_float_mode_leave(host);
    return status;
}

cairn_status cairn_soft_set_pin(cairn_world *world, cairn_soft soft, cairn_pin pin) {
    Soft *record = soft_to_change(world, soft);
    const uint32_t particle = cn_find_particle(world, record, pin.vertex);
    if (!record || particle == NONE || (pin.body.id && find_body(world, pin.body) == NONE) ||
        !cn_check_point(&world->last_error, "point", pin.point))
        return refusal(world);
    return put_pin(world, record, (Pin){particle, pin.body, pin.point, vec_zero()});
}

cairn_status cairn_soft_unpin(cairn_world *world, cairn_soft soft, uint32_t vertex) {
    Soft *record = soft_to_change(world, soft);
    const uint32_t particle = cn_find_particle(world, record, vertex);
    if (!record || particle == NONE) return refusal(world);
    Pin *pin = pin_on(record, particle);
    if (pin) {
        let_go(world, pin);
        memmove(pin, pin + 1, (size_t)(record->pins.items + --record->pins.count - pin) * sizeof *pin);
    }
    return wake_soft(record);
}

static bool holds(const cairn_world *world, const Pin *pin) {
    return !pin->body.id || cairn_body_exists(world, pin->body);
}

uint32_t cairn_soft_pins(const cairn_world *world, cairn_soft soft, cairn_pin *pins, uint32_t capacity) {
    const Soft *record = cn_find_soft(world, soft);
    uint32_t count = 0;
    for (uint32_t i = 0; record && i < record->pins.count; i++) {
        const Pin *pin = &record->pins.items[i];
        if (!holds(world, pin)) continue;
        if (pins && count < capacity)
            pins[count] =
                (cairn_pin){record->work->fabric.vertex_of.items[pin->particle], pin->body, pin->point};
        count++;
    }
    return count;
}

cairn_vec3 cairn_soft_pin_force(const cairn_world *world, cairn_soft soft, uint32_t vertex) {
    const Soft *record = cn_find_soft(world, soft);
    const Pin *pin = record ? pin_on(record, cn_find_particle(world, record, vertex)) : NULL;
    return vec_export(pin && holds(world, pin) ? pin->force : vec_zero());
}

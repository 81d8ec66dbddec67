// How a group and the rigid solver share a dynamic body.
//
// After each kick the group takes over the body's velocity, and goes through the coming drift in its own
// substeps. The solver would go on with what it is given as a force, and its contacts expect that. So the
// body is brought level with the impulse of the last drift, and each substep then takes its part of that back
// as it gives its own. A steady load thus changes nothing.
//
// The last kick has no drift, but its half of gravity must be borne. It gets half of the last impulse on
// credit, and the next step begins with the other half.
#include "dynamics/api/calls.h"
#include "soft/group.h"

static Impulse impulse_madd(Impulse a, Impulse b, float share) {
    return (Impulse){vec_madd(a.linear, b.linear, share), vec_madd(a.angular, b.angular, share)};
}

// ---- Planning

// NONE if it has none.
static uint32_t look_up_carrier(const SoftGroup *group, cairn_body body) {
    const Softs *softs = group->softs;
    const uint32_t number =
        index_in(body) < softs->carrier_of.count ? softs->carrier_of.items[index_in(body)] : NONE;
    return number < group->carrier_count &&
                   softs->carriers.items[group->first_carrier + number].handle.id == body.id
               ? number
               : NONE;
}

uint32_t cn_find_carrier(SoftGroup *group, cairn_body body) {
    Softs *softs = group->softs;
    const State *state = &softs->world->state;
    const Place place = place_of(state, body_of_handle(state, body));
    if (place & (PLACE_STATIC | PLACE_DISABLED)) return 0;
    const uint32_t found = look_up_carrier(group, body);
    if (found != NONE) return found;
    if (!array_reserve_more(&softs->memory, &softs->carriers, 1) ||
        !array_reserve(&softs->memory, &softs->carrier_of, index_in(body) + 1))
        return NONE;
    while (softs->carrier_of.count <= index_in(body)) *array_push(&softs->carrier_of) = NONE;
    const Mover *mover = mover_at(state, place);
    *array_push(&softs->carriers) =
        (Carrier){{.velocity = vec_export(mover->velocity), vec_export(mover->spin)},
                  body,
                  centre_of(mover),
                  quat_identity(),
                  .moves = true,
                  is_dynamic(place)};
    return softs->carrier_of.items[index_in(body)] = group->carrier_count++;
}

// ---- In the rigid solver

static void take_over(Carrier *carrier, const cairn_coupled_body *body, const cairn_substep *substep) {
    const Impulse none = {vec_zero(), vec_zero()};
    const Impulse had = substep->index ? impulse_madd(none, carrier->carried, substep->kick)
                                       : impulse_madd(none, carrier->held, 0.5f);
    carrier->body = *body, carrier->given = none;
    carrier->start = (Impulse){vec_import(body->moved), vec_import(body->turned)};
    give_to_carrier(carrier,
                    impulse_madd(impulse_madd(none, had, -1), carrier->held, substep->drift > 0 ? 1 : 0.5f));
    carrier->carried = impulse_madd(carrier->carried, carrier->given, 1 / substep->kick);
    carrier->given = none;
}

static void hand_back(Carrier *carrier, cairn_coupled_body *body, const cairn_substep *substep) {
    body->velocity = carrier->body.velocity, body->angular_velocity = carrier->body.angular_velocity;
    carrier->carried = impulse_madd(carrier->carried, carrier->given, 1 / substep->kick);
    carrier->held = impulse_madd(carrier->held, carrier->given, 1);
}

static void follow_kick(void *context, const cairn_substep *substep, cairn_coupled_body *bodies) {
    SoftGroup *group = context;
    Carrier *const end = group->carriers + group->carrier_count;
    cairn_coupled_body *body = bodies;
    if (substep->index == 0) cn_begin_group(group);
    for (Carrier *carrier = group->carriers; carrier < end; carrier++)
        if (carrier->is_dynamic) take_over(carrier, body++, substep);
    for (uint32_t i = 0; substep->drift > 0 && i < group->inner; i++)
        cn_take_substep(group, NULL, group->taken);
    for (Carrier *carrier = group->carriers; carrier < end; carrier++)
        if (carrier->is_dynamic) hand_back(carrier, bodies++, substep);
}

// While any of its soft bodies is restless, so are the rigid ones. They then fall asleep together.
bool cn_couple_group(SoftGroup *group) {
    Softs *softs = group->softs;
    Carrier *carriers = softs->carriers.items + group->first_carrier;
    cairn_coupling_def def = cairn_coupling_defaults();
    bool restless = false;
    if (!array_renew(&softs->memory, &softs->coupled, group->carrier_count)) return false;
    FOR_MEMBERS(soft, group) {
        restless |= soft->rest_time == 0 || soft->signature != soft->work->signature;
        def.holds |= soft->work->held;
        for (uint32_t i = 0; i < soft->credits.count; i++) {
            const uint32_t number = look_up_carrier(group, soft->credits.items[i].body);
            if (number != NONE && carriers[number].is_dynamic)
                carriers[number].held =
                    impulse_madd(carriers[number].held, soft->credits.items[i].impulse, 1);
        }
    }
    for (uint32_t i = 0; i < group->carrier_count; i++) {
        if (!carriers[i].is_dynamic) continue;
        *array_push(&softs->coupled) = carriers[i].handle;
        if (restless) cairn_body_wake(softs->world, carriers[i].handle);
    }
    group->is_coupled = softs->coupled.count;
    def.bodies = softs->coupled.items, def.body_count = softs->coupled.count;
    def.solve = follow_kick, def.context = group;
    return !group->is_coupled ||
           (array_reserve(&softs->memory, &group->members[0]->credits, def.body_count) &&
            cairn_world_add_coupling(softs->world, &def) == CAIRN_OK);
}

// The first of a group keeps them for all.
void cn_keep_credits(const SoftGroup *group) {
    FOR_MEMBERS(soft, group) { soft->credits.count = 0; }
    for (const Carrier *carrier = group->carriers; carrier < group->carriers + group->carrier_count;
         carrier++) {
        const Impulse held = carrier->held;
        if (carrier->is_dynamic && !vec_is_zero(held.linear) && vec_is_finite(held.linear) &&
            vec_is_finite(held.angular))
            *array_push(&group->members[0]->credits) = (Credit){carrier->handle, held};
    }
}

// ---- In the group's substeps

float cn_stride_of_carriers(const SoftGroup *group) {
    float speed = 0;
    for (const Carrier *carrier = group->carriers + 1; carrier < group->carriers + group->carrier_count;
         carrier++)
        speed = max_f(speed, vec_length(vec_import(carrier->body.velocity)) +
                                 vec_length(vec_import(carrier->body.angular_velocity)) * carrier->reach);
    return speed * group->h;
}

void cn_aim_carriers(SoftGroup *group) {
    const Impulse none = {vec_zero(), vec_zero()};
    for (Carrier *carrier = group->carriers + 1; carrier < group->carriers + group->carrier_count;
         carrier++) {
        if (carrier->is_dynamic)
            give_to_carrier(carrier, impulse_madd(none, carrier->held, -1 / (float)group->inner));
        carrier->turn = quat_of_turn(vec_import(carrier->body.turned));
    }
    group->stride = cn_stride_of_carriers(group), group->travel += group->stride;
}

void cn_move_carriers(SoftGroup *group) {
    for (Carrier *carrier = group->carriers + 1; carrier < group->carriers + group->carrier_count;
         carrier++) {
        cairn_coupled_body *body = &carrier->body;
        body->moved = vec_export(vec_madd(vec_import(body->moved), vec_import(body->velocity), group->h));
        body->turned =
            vec_export(vec_madd(vec_import(body->turned), vec_import(body->angular_velocity), group->h));
    }
}

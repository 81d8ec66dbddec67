#include "dynamics/filter.h"

#include "dynamics/handles.h"

static bool senses(const Collider *sensor, const Collider *visitor, Place visitors) {
    return !is_sensor(visitor) && (!(visitors & PLACE_STATIC) || sensor->flags & CAIRN_SENSE_STATIC);
}

static bool kinds_meet(const State *state, const Collider *a, const Collider *b) {
    const Place of_a = place_of(state, a->body), of_b = place_of(state, b->body);
    if ((of_a | of_b) & PLACE_DISABLED) return false;
    if (is_sensor(a)) return senses(a, b, of_b);
    if (is_sensor(b)) return senses(b, a, of_a);
    if ((a->flags & CAIRN_MEET_DYNAMIC_ONLY && !is_dynamic(of_b)) ||
        (b->flags & CAIRN_MEET_DYNAMIC_ONLY && !is_dynamic(of_a)))
        return false;
    return is_dynamic(of_a) || is_dynamic(of_b) ||
           ((a->flags | b->flags) & CAIRN_REPORT_CONTACTS && !(of_a & of_b & PLACE_STATIC));
}

static bool is_parted_by_joint(const State *state, uint32_t a, uint32_t b) {
    const uint32_t moving = place_of(state, b) & PLACE_STATIC ? a : b;
    FOR_JOINTS(index, state, moving) {
        const Joint *joint = &state->catalog.joints.items[index];
        const bool joins = (joint->bodies[0] == a && joint->bodies[1] == b) ||
                           (joint->bodies[0] == b && joint->bodies[1] == a);
        if (joins && joint->enabled && !joint->collide) return true;
    }
    return false;
}

bool cn_filters_allow(const State *state, const Rules *rules, uint32_t collider_a, uint32_t collider_b) {
    const Collider *a = &state->catalog.colliders.items[collider_a],
                   *b = &state->catalog.colliders.items[collider_b];
    if (a->body == b->body || !filters_meet(&a->filter, &b->filter) ||
        is_parted_by_joint(state, a->body, b->body) ||
        (state->catalog.exemptions.count && cn_find_exemption(&state->catalog, a->body, b->body) != NONE))
        return false;
    // The order in which a search finds the two must not show.
    return !((a->flags | b->flags) & CAIRN_CALL_FILTER) || !rules->callbacks.filter ||
           rules->callbacks.filter(rules->callbacks.context, rules->world,
                                   collider_handle(state, min_u32(collider_a, collider_b)),
                                   collider_handle(state, max_u32(collider_a, collider_b)));
}

bool cn_may_collide(const State *state, const Rules *rules, uint32_t collider_a, uint32_t collider_b) {
    const Collider *colliders = state->catalog.colliders.items;
    return kinds_meet(state, &colliders[collider_a], &colliders[collider_b]) &&
           cn_filters_allow(state, rules, collider_a, collider_b);
}

// ---- Bodies that ignore each other

// It would be in both lists, so the search ends with the shorter.
uint32_t cn_find_exemption(const Catalog *catalog, uint32_t body_a, uint32_t body_b) {
    uint32_t of_a = catalog->bodies.items[body_a].first_exemption,
             of_b = catalog->bodies.items[body_b].first_exemption;
    while (of_a != NONE && of_b != NONE) {
        const Exemption *a = &catalog->exemptions.items[of_a], *b = &catalog->exemptions.items[of_b];
        if (a->bodies[!side_in_exemption(a, body_a)] == body_b) return of_a;
        if (b->bodies[!side_in_exemption(b, body_b)] == body_a) return of_b;
        of_a = next_exemption(catalog, of_a, body_a), of_b = next_exemption(catalog, of_b, body_b);
    }
    return NONE;
}

void cn_add_exemption(Catalog *catalog, uint32_t body_a, uint32_t body_b) {
    const uint32_t index = slot_take(&catalog->exemptions, &catalog->free_exemptions);
    Body *a = &catalog->bodies.items[body_a], *b = &catalog->bodies.items[body_b];
    mark_record(&catalog->changed.exemptions, index);
    catalog->exemptions.items[index] =
        (Exemption){{1, NONE}, {body_a, body_b}, {a->first_exemption, b->first_exemption}};
    a->first_exemption = b->first_exemption = index;
}

void cn_drop_exemption(Catalog *catalog, uint32_t index) {
    Exemption *exemption = &catalog->exemptions.items[index];
    for (int side = 0; side < 2; side++) {
        const uint32_t body = exemption->bodies[side];
        mark_record(&catalog->changed.bodies, body);
        uint32_t *link = &catalog->bodies.items[body].first_exemption;
        while (*link != index) {
            Exemption *newer = &catalog->exemptions.items[*link];
            mark_record(&catalog->changed.exemptions, *link);
            link = &newer->next[side_in_exemption(newer, body)];
        }
        *link = exemption->next[side];
    }
    mark_record(&catalog->changed.exemptions, index);
    exemption->slot.generation = 0;
    list_push(&catalog->free_exemptions, &exemption->slot, index);
}

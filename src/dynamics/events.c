#include "dynamics/events.h"

#include "dynamics/handles.h"

#include <string.h>

bool cn_reserve_events(State *state, Memory *memory) {
    const Awake *awake = &state->awake;
    uint32_t count = 0;
    for (uint32_t i = 0; state->catalog.has_reported && i < awake->pairs.count; i++)
        count += awake->pairs.items[i].reports || awake->pairs.items[i].touching;
    return array_reserve_more(memory, &state->awake.events, count);
}

static cairn_body owner_handle(const State *state, uint32_t index) {
    const Collider *collider = &state->catalog.colliders.items[index];
    return in_use(collider->slot) ? body_handle(state, collider->body) : collider->last_body;
}

void cn_report_touch(State *state, Pair *pair, bool touching) {
    const uint32_t a = pair->colliders[0], b = pair->colliders[1];
    pair->touching = touching;
    *array_push(&state->awake.events) =
        (cairn_contact_event){touching ? CAIRN_CONTACT_BEGIN : CAIRN_CONTACT_END, collider_handle(state, a),
                              collider_handle(state, b), owner_handle(state, a), owner_handle(state, b)};
}

static bool is_touching(const Awake *awake, const Pair *pair) {
    for (uint32_t index = pair->manifold; index != NONE; index = awake->links.items[index].next) {
        const Manifold *manifold = &awake->manifolds.items[index];

        if (manifold->impulse > 0 || is_touch(manifold->clearance, manifold->slop, pair->touching))
            return true;
    }
    return pair->meets;
}

void cn_report_contacts(State *state) {
    for (uint32_t i = 0; state->catalog.has_reported && i < state->awake.pairs.count; i++) {
        Pair *pair = &state->awake.pairs.items[i];
        if ((pair->reports || pair->touching) && is_touching(&state->awake, pair) != pair->touching)
            cn_report_touch(state, pair, !pair->touching);
    }
}

static void drop_published(RawArray *events, size_t size, uint32_t *published) {
    events->count -= *published;
    if (events->count)
        memmove(events->items, (char *)events->items + *published * size, events->count * size);
    *published = 0;
}

void cn_forget_events(Awake *awake) {
    drop_published(&awake->events.raw, sizeof *awake->events.items, &awake->events_published);
    drop_published(&awake->breaks.raw, sizeof *awake->breaks.items, &awake->breaks_published);
}

void cn_publish_events(Awake *awake) {
    awake->events_published = awake->events.count, awake->breaks_published = awake->breaks.count;
}

#include "dynamics/events.h"

#include "dynamics/graph.h"
#include "dynamics/handles.h"

#include <string.h>

bool cn_reserve_pair_events(Awake *awake, Memory *memory) {
    uint64_t contacts = 0, sensors = 0, impacts = 0;
    FOR_WATCHED_PAIRS(pair, awake) {
        *(pair->flags & CAIRN_SENSOR ? &sensors : &contacts) += pair->unsolved ? MAX_CROSSINGS : 1;
        impacts += pair->flags & CAIRN_REPORT_IMPACTS && !pair->unsolved;
    }
    return array_reserve_more(memory, &awake->events.contacts, contacts) &&
           array_reserve_more(memory, &awake->events.sensors, sensors) &&
           array_reserve_more(memory, &awake->events.impacts, impacts);
}

// A mover may fall asleep or overflow, but not both.
bool cn_reserve_body_events(Awake *awake, Memory *memory) {
    return array_reserve_more(memory, &awake->events.bodies, awake->movers.count) &&
           array_reserve_more(memory, &awake->events.moves,
                              awake->settings.reports.moves ? awake->movers.count : 0);
}

// ---- Pairs

// One side of an event.
typedef struct {
    cairn_collider collider;
    cairn_body body;
    uint64_t user;
} Party;

static Party party_of(const State *state, uint32_t index) {
    const Collider *collider = &state->catalog.colliders.items[index];
    if (!in_use(collider->slot))
        return (Party){collider_handle(state, index), collider->last.body, collider->last.user};
    return (Party){collider_handle(state, index), body_handle(state, collider->body),
                   state->catalog.bodies.items[collider->body].user};
}

void cn_toggle_touch(State *state, Pair *pair) {
    Events *events = &state->awake.events;
    const cairn_phase phase = pair->touching ? CAIRN_END : CAIRN_BEGIN;
    if (!pair->touching) pair->flipped = is_sensor(&state->catalog.colliders.items[pair->colliders[1]]);
    pair->touching = !pair->touching;
    const Party a = party_of(state, pair->colliders[pair->flipped]),
                b = party_of(state, pair->colliders[!pair->flipped]);
    if (pair->flags & CAIRN_SENSOR)
        *array_push(&events->sensors) =
            (cairn_sensor_event){phase, a.collider, b.collider, a.body, b.body, a.user, b.user};
    else
        *array_push(&events->contacts) =
            (cairn_contact_event){phase, a.collider, b.collider, a.body, b.body, a.user, b.user};
}

static bool is_touching(const Awake *awake, const Pair *pair) {
    FOR_MANIFOLDS(index, awake, pair) {
        const Manifold *manifold = &awake->manifolds.items[index];
        if (manifold->impulse > 0 || is_touch(manifold->clearance, manifold->slop, pair->touching))
            return true;
    }
    return false;
}

static void report_impact(State *state, const Pair *pair, const Blow *blows) {
    const Awake *awake = &state->awake;
    uint32_t fastest = NONE;
    float impulse = 0;
    FOR_MANIFOLDS(index, awake, pair) {
        if (!(awake->manifolds.items[index].impulse > 0)) continue;
        impulse += awake->manifolds.items[index].impulse;
        if (fastest == NONE || blows[index].speed > blows[fastest].speed) fastest = index;
    }
    if (fastest == NONE || blows[fastest].speed < awake->settings.reports.impact_speed) return;
    const Manifold *manifold = &awake->manifolds.items[fastest];
    const Party a = party_of(state, pair->colliders[0]), b = party_of(state, pair->colliders[1]);
    // A static body takes the other's centre, as that stood when the manifold was made.
    const Mover *of_a = mover_of(state, pair->bodies[0]), *of_b = mover_of(state, pair->bodies[1]);
    if (!of_a && !of_b) return;
    const Point centre = of_a ? centre_of(of_a) : pose_apply(&of_b->previous, of_b->centre);
    *array_push(&state->awake.events.impacts) = (cairn_impact){a.collider,
                                                               b.collider,
                                                               a.body,
                                                               b.body,
                                                               a.user,
                                                               b.user,
                                                               point_add(centre, blows[fastest].arm),
                                                               vec_export(manifold->normal),
                                                               blows[fastest].speed,
                                                               impulse,
                                                               manifold->arms[1].material_id,
                                                               manifold->arms[2].material_id};
}

void cn_report_contacts(State *state, const Blow *blows) {
    FOR_WATCHED_PAIRS(pair, &state->awake) {
        if (pair->unsolved) continue;
        if ((pair->flags & CAIRN_REPORT_CONTACTS || pair->touching) &&
            is_touching(&state->awake, pair) != pair->touching)
            cn_toggle_touch(state, pair);
        if (blows && pair->flags & CAIRN_REPORT_IMPACTS) report_impact(state, pair, blows);
    }
}

// ---- Bodies

void cn_report_body(State *state, uint32_t body, cairn_body_change change) {
    *array_push(&state->awake.events.bodies) =
        (cairn_body_event){change, body_handle(state, body), state->catalog.bodies.items[body].user};
}

void cn_report_moves(State *state) {
    Awake *awake = &state->awake;
    for (uint32_t i = 0; i < awake->movers.count && awake->settings.reports.moves; i++) {
        Mover *mover = &awake->movers.items[i];
        if (same_pose(&mover->pose, &mover->previous)) continue;
        const cairn_body body = body_handle(state, mover->body);
        if (mover->move >= awake->events.moves.count ||
            awake->events.moves.items[mover->move].body.id != body.id)
            mover->move = awake->events.moves.count++;
        awake->events.moves.items[mover->move] =
            (cairn_move){body, state->catalog.bodies.items[mover->body].user, mover->pose};
    }
}

// ---- What the game is shown

void cn_open_events(Events *events) {
    for (int kind = 0; kind < EVENT_KINDS && !events->unfinished; kind++)
        events->kinds[kind].count = events->shown_from[kind] = events->shown_to[kind] = 0;
    events->unfinished = true;
}

void cn_show_new_events(Events *events) {
    cn_hide_events(events);
    for (int kind = 0; kind < EVENT_KINDS; kind++) events->shown_to[kind] = events->kinds[kind].count;
    events->shown_from[MOVES] = 0;
}

void cn_hide_events(Events *events) { memcpy(events->shown_from, events->shown_to, sizeof events->shown_to); }

void cn_close_events(Events *events) {
    cn_show_new_events(events);
    memset(events->shown_from, 0, sizeof events->shown_from);
    events->unfinished = false;
}

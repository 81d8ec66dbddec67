// Stage: report events.
#ifndef CAIRN_DYNAMICS_EVENTS_H
#define CAIRN_DYNAMICS_EVENTS_H

#include "dynamics/state.h"

// A touch begins within the first of these gaps and ends beyond the second, so that it does not flicker.
#define BEGINNING_SLOPS 0.5f
#define ENDING_SLOPS 2.0f

static inline bool is_touch(float gap, float slop, bool was_touching) {
    return gap < (was_touching ? ENDING_SLOPS : BEGINNING_SLOPS) * slop;
}

// The most events that an unsolved pair gives in a step: in and out, on each of two legs.
enum { MAX_CROSSINGS = 4 };

// Room for all that the watched pairs can report in a step, and for all that the movers can.
bool cn_reserve_pair_events(Awake *awake, Memory *memory);
bool cn_reserve_body_events(Awake *awake, Memory *memory);

// Reports the beginning of a pair's touch, or its end if it has begun.
void cn_toggle_touch(State *state, Pair *pair);

void cn_report_body(State *state, uint32_t body, cairn_body_change change);

// After the solver, which knows whether a contact that was only expected came about. `blows` is by manifold,
// and null if nothing was solved.
void cn_report_contacts(State *state, const Blow *blows);

void cn_report_moves(State *state);

// ---- What the game is shown

// As a call begins: drops the events of the last, if that finished.
void cn_open_events(Events *events);
void cn_show_new_events(Events *events);
void cn_hide_events(Events *events);
void cn_close_events(Events *events); // and shows them all

#endif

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

// Room for one event from each pair that can give one.
bool cn_reserve_events(State *state, Memory *memory);

void cn_report_touch(State *state, Pair *pair, bool touching);

// After the solver, which knows whether a contact that was only expected came about.
void cn_report_contacts(State *state);

// Drops the events that the caller has been shown, and later shows it the new ones.
void cn_forget_events(Awake *awake);
void cn_publish_events(Awake *awake);

#endif

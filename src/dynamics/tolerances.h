// The lengths that decide what counts as near, touching or at rest. Each follows the size of the shapes, so
// that dice and boulders work with the same settings.
#ifndef CAIRN_DYNAMICS_TOLERANCES_H
#define CAIRN_DYNAMICS_TOLERANCES_H

#include "dynamics/state.h"

// Contacts are made this many slops early, and at least LEAST_MARGIN metres, on top of a step's travel.
#define MARGIN_SLOPS 10.0f
#define LEAST_MARGIN 0.005f

// A long step needs a margin that covers the fall of a body from rest, twice over.
static inline float least_margin(const Settings *settings) {
    const float dt = (float)settings->step_length;
    return max_f(LEAST_MARGIN, vec_length(settings->gravity) * dt * dt);
}

static inline float margin_for(float slop, float least) { return max_f(MARGIN_SLOPS * slop, least); }

// A collider's centre cannot reach a surface in a step unless it starts sunk by this share of its inner
// radius, or moves by as much.
#define CROSSING_SHARE 0.4f

// A body rests while none of its points is faster than this, in m/s, nor than its own reach a second.
#define REST_SPEED 0.02f

// s that every body of an island must have rested for it to sleep. A swing turns round more quickly.
#define SLEEP_DELAY 0.5f

#endif

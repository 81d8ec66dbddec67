// The game's say in a step: its callbacks and its table of algorithms. They hold addresses, so are not state.
#ifndef CAIRN_DYNAMICS_RULES_H
#define CAIRN_DYNAMICS_RULES_H

#include "cairn/callbacks.h"
#include "dynamics/state.h"

struct Rules {
    const cairn_world *world; // for the callbacks
    cairn_callbacks callbacks;
    bool has_dispatch; // else the defaults
    cairn_dispatch dispatch;
};

static inline const cairn_dispatch *dispatch_of(const Rules *rules) {
    return rules->has_dispatch ? &rules->dispatch : NULL;
}

#endif

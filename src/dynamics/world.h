// A world: its state, and the scratch that each stage keeps between steps so that a warm step allocates
// nothing.
#ifndef CAIRN_DYNAMICS_WORLD_H
#define CAIRN_DYNAMICS_WORLD_H

#include "cairn/world.h"
#include "dynamics/contacts.h"
#include "dynamics/pairs.h"
#include "dynamics/sleep.h"
#include "dynamics/solver/solve.h"

struct cairn_world {
    State state;
    Modules modules;
    Memory memory;
    Tasks *tasks;
    PairScratch pairs;
    ContactScratch contacts;
    Groups groups;
    Islands islands;
    Solver solver;
    SleepScratch sleep;
    cairn_profile profile;
    SharedCount error_lock; // getters may fail on several threads at once
    cairn_error last_error;
    bool has_dispatch; // else the defaults
    cairn_dispatch dispatch;
};

// One fixed step. False, with no body moved, if memory ran out.
bool cn_step(cairn_world *world);

// The stages of a step that find contacts and report them. False if memory ran out.
bool cn_update_contacts(cairn_world *world);

#endif

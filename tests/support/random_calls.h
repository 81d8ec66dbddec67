// Random calls of everything that changes a world, valid and not. A new call of that kind belongs here.
#ifndef CAIRN_TESTS_RANDOM_CALLS_H
#define CAIRN_TESTS_RANDOM_CALLS_H

#include "cairn/cairn.h"
#include "support/testing.h"

enum { MAX_RANDOM_BODIES = 1024 };

// It must outlive its world, whose hooks point to it.
typedef struct {
    Random random;
    uint32_t population; // of bodies, that the calls tend to
    bool in_hook;
    uint32_t hooks;
    bool keeps_hooks; // which a restore would not put back
    cairn_body dead;  // the latest to be destroyed
} Caller;

// The world's first body, which is its floor, is left alone. Returns whether the call may have shown new
// events.
bool make_random_call(cairn_world *world, Caller *caller);

// One that must be refused. Returns its status.
cairn_status make_bad_call(cairn_world *world, Caller *caller);

// Replaces `to` by way of a save. If that is `aged`, the caches are rebuilt.
void load_from(cairn_world *to, const cairn_world *from, bool aged);

// A step or a frame, of any length.
void pass_random_time(cairn_world *world, Caller *caller);

#endif

// A world: its state, and the scratch that each stage keeps between steps so that a warm step allocates
// nothing.
#ifndef CAIRN_DYNAMICS_WORLD_H
#define CAIRN_DYNAMICS_WORLD_H

#include "cairn/world.h"
#include "collision/query/search.h"
#include "dynamics/contacts.h"
#include "dynamics/history/hash.h"
#include "dynamics/history/modules.h"
#include "dynamics/overlaps.h"
#include "dynamics/pairs.h"
#include "dynamics/rules.h"
#include "dynamics/sleep.h"
#include "dynamics/solver/solve.h"

typedef struct {
    cairn_hook *function; // null once it is removed
    void *context;
    cairn_moment moment;
} Hook;

// The boxes of static bodies that one call is creating.
typedef struct {
    ARRAY(Bounds) boxes;
    IndexArray ids;
    WordArray keys;
} Arrivals;

static inline void release_arrivals(Memory *memory, Arrivals *arrivals) {
    array_release(memory, &arrivals->boxes);
    array_release(memory, &arrivals->ids);
    array_release(memory, &arrivals->keys);
}

// How rays reach the soft bodies, which a later layer holds.
typedef struct {
    void *bodies; // null without that layer
    const uint32_t *count;
    void (*search)(const void *bodies, const cairn_query_filter *filter, Search *search);
} SoftLayer;

// What the call that is under way is doing, and so what a call from within it may do.
typedef enum { IDLE, IN_HOOK, IN_STEP } Activity;

struct cairn_world {
    State state;
    Couplings couplings;
    Rules rules;
    Modules modules;
    SoftLayer soft;
    ARRAY(Hook) hooks;
    Activity activity;
    bool hooks_ran;   // before a step that has not been taken yet, for lack of memory
    bool modules_run; // their parts of a step
    bool doomed;      // a hook has destroyed it
    Memory memory;
    Tasks *tasks;
    cairn_job_system jobs; // given by the host, unless `submit` is null
    Arrivals arrivals;
    PairScratch pairs;
    ContactScratch contacts;
    OverlapScratch overlaps;
    Groups groups;
    Islands islands;
    Solver solver;
    KeySet waived;
    SleepScratch sleep;
    cairn_profile profile;
    SharedCount error_lock; // getters may fail on several threads at once
    cairn_error last_error;
    History history;
    HashCache hashes;
};

// A world with no modules. `def` may be null.
cairn_world *cn_create_world(const cairn_world_def *def, cairn_error *error);

// One fixed step, of `steps_left` in its call. False, with no body moved, if memory ran out.
bool cn_step(cairn_world *world, uint32_t steps_left);

// The stages of a step that find contacts and report them. False if memory ran out.
bool cn_update_contacts(cairn_world *world);

#endif

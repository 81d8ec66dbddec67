// How later layers take part in a step although this one never includes them. Any callback may be null.
// Their state joins snapshots and saves as the game's does, as a module.
#ifndef CAIRN_DYNAMICS_EXTENSIONS_H
#define CAIRN_DYNAMICS_EXTENSIONS_H

#include "cairn/types.h"

typedef struct Islands Islands;
typedef struct Pass Pass;

typedef struct {
    void *self;
    // Reserves what its other calls will need; false if memory ran out. A step that is tried again calls it
    // again.
    bool (*before_step)(void *self);
    // Calls cn_link_bodies for the bodies that it couples, so that they are solved together and sleep
    // together.
    void (*link)(void *self, Islands *islands);
    // After each kick of a batch of islands and before its sweep, on any thread. A change to a body's
    // velocity alone is carried on as a force; the same change to `before` makes it act once.
    void (*substep)(void *self, const Pass *pass);
    void (*after_step)(void *self);
} Extension;

enum { MAX_EXTENSIONS = 8 };

typedef struct {
    uint32_t count;
    Extension items[MAX_EXTENSIONS];
} Extensions;

// False if the world has MAX_EXTENSIONS already.
bool cn_world_add_extension(cairn_world *world, Extension extension);

#endif

// How later layers take part in a step although this one never includes them. Any callback may be null.
#ifndef CAIRN_DYNAMICS_MODULES_H
#define CAIRN_DYNAMICS_MODULES_H

#include "cairn/types.h"
#include "core/array.h"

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
    // Appends its state to `bytes`; false if memory ran out.
    bool (*save)(const void *self, Memory *memory, ByteArray *bytes);
    // Called twice with what `save` wrote: to make room, which may fail, and then with `commit` to take it.
    bool (*restore)(void *self, const uint8_t *bytes, size_t size, bool commit);
    uint64_t (*hash)(const void *self);
} Module;

enum { MAX_MODULES = 8 };

typedef struct {
    uint32_t count;
    Module items[MAX_MODULES];
} Modules;

// False if the world has MAX_MODULES already.
bool cn_world_add_module(cairn_world *world, Module module);

#endif

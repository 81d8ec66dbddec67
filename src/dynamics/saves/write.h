// A state as bytes. Trees, maps and all else that follows from the rest are left out.
#ifndef CAIRN_DYNAMICS_SAVES_WRITE_H
#define CAIRN_DYNAMICS_SAVES_WRITE_H

#include "collision/cooked/cooked.h"
#include "dynamics/rules.h"
#include "dynamics/saves/layouts.h"

// What only a call changes of a slot's object. The hash uses these too.
void cn_write_body(Writer *writer, const State *state, uint32_t index);
void cn_write_collider(Writer *writer, const State *state, uint32_t index);
void cn_write_joint(Writer *writer, const State *state, uint32_t index);

// All but the modules. `lasting` has a SharedTable.
void cn_write_state(Writer *lasting, Writer *cache, const State *state, const Rules *rules);

#endif

// Copying a state, or the part of it that differs. Shapes and paths are shared.
#ifndef CAIRN_DYNAMICS_HISTORY_COPY_H
#define CAIRN_DYNAMICS_HISTORY_COPY_H

#include "dynamics/history/tracks.h"

// Each makes room so that a copy cannot fail. A snapshot gets all the room that its world has, so that it
// grows only when that does; but at first not that of arrays which stand nearly empty, as the awake ones do
// while all is asleep.
bool cn_reserve_to_restore(Memory *memory, State *to, const State *from);
bool cn_reserve_to_snapshot(Memory *memory, State *to, const State *from, bool is_first);

// The versions are null unless both are of one lineage and up to date. The caller then copies them too.
void cn_copy_state(State *to, const Versions *to_versions, const State *from, const Versions *from_versions);
void cn_copy_versions(Versions *to, const Versions *from);

void cn_release_state(Memory *memory, State *state);

#endif

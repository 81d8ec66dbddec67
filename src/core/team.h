// A team: threads that go through one function together, and share each loop that it comes to.
//
// A parallel loop has to be handed out and gathered in, which takes several trips between the cores' caches.
// In a team every member knows the next loop already, and only waits to hear that the last is done. That
// suits hundreds of loops of a few microseconds each, such as the colours of a large island.
//
// A member does the share of any that is slow or absent. So members may come late or never, and one that is
// late passes straight through the loops that are over.
#ifndef CAIRN_CORE_TEAM_H
#define CAIRN_CORE_TEAM_H

#include "core/tasks.h"

typedef struct Member Member;

// Every member must come to the same loops in the same order. So outside them it writes only its own
// variables, and acts only on what no later loop changes.
typedef void TeamFunction(void *context, Member *member);

// With one thread, the member is null.
void cn_run_team(Tasks *tasks, TeamFunction *function, void *context);

// Returns once all `count` items are done, by whichever members. A chunk has at most `grain` items, unless
// the member is null, and may begin anywhere. So with a `grain` of `count` or more, one member does them in
// order.
void cn_team_for(Member *member, uint32_t count, uint32_t grain, ChunkFunction *function, void *context);

#endif

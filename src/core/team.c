#include "core/team.h"

#include "core/atomic.h"
#include "core/compiler.h"

#include <stdalign.h>

// How many times a member waits for another before it looks for work that it could take over. Looking slows
// the other down, and taking moves the data to another core.
enum { PATIENCE = 8 };

// The items of one thread's shares, counted over all loops so far. Those who wait read only `done`.
typedef struct {
    alignas(CACHE_LINE) _Atomic uint64_t taken;
    alignas(CACHE_LINE) _Atomic uint64_t done;
} Seat;

typedef struct {
    TeamFunction *function;
    void *context;
    uint32_t size;
    SharedCount finished;
    Seat seats[MAX_THREADS];
} Team;

struct Member {
    Seat *seats;
    uint32_t seat, team_size;
    uint64_t ends[MAX_THREADS]; // by seat: what its counts will be once this loop is over
};

typedef struct {
    uint32_t count, grain, seats;
    ChunkFunction *function;
    void *context;
} Loop;

static uint32_t share_start(const Loop *loop, uint32_t seat) {
    return (uint32_t)((uint64_t)loop->count * seat / loop->seats);
}

// Does what is left of a seat's share, and returns how many items that was.
static uint32_t work_at(const Member *member, const Loop *loop, uint32_t index) {
    Seat *seat = &member->seats[index];
    const uint64_t end = member->ends[index];
    uint64_t taken = atomic_load_explicit(&seat->taken, memory_order_relaxed);
    uint32_t done = 0;
    while (taken < end) {
        const uint32_t left = (uint32_t)(end - taken), size = min_u32(left, loop->grain);
        if (!atomic_compare_exchange_weak_explicit(&seat->taken, &taken, taken + size, memory_order_relaxed,
                                                   memory_order_relaxed))
            continue;
        const uint32_t begin = share_start(loop, index + 1) - left;
        loop->function(loop->context, begin, begin + size, member->seat);
        taken += size, done += size;
    }
    if (done) atomic_fetch_add_explicit(&seat->done, done, memory_order_release);
    return done;
}

static bool is_done(const Member *member, uint32_t seat) {
    return atomic_load_explicit(&member->seats[seat].done, memory_order_acquire) >= member->ends[seat];
}

void cn_team_for(Member *member, uint32_t count, uint32_t grain, ChunkFunction *function, void *context) {
    if (count == 0) return;
    if (!member) {
        function(context, 0, count, 0);
        return;
    }
    const Loop loop = {count, grain, min_u32(member->team_size, (count - 1) / grain + 1), function, context};
    for (uint32_t seat = 0; seat < loop.seats; seat++)
        member->ends[seat] += share_start(&loop, seat + 1) - share_start(&loop, seat);
    if (member->seat < loop.seats) (void)work_at(member, &loop, member->seat);
    uint32_t waits = 0;
    for (uint32_t turn = 1; turn <= loop.seats; turn++) {
        const uint32_t seat = (member->seat + turn) % loop.seats;
        for (; waits < PATIENCE && !is_done(member, seat); waits++) cn_wait_a_little(waits);
        if (!is_done(member, seat)) (void)work_at(member, &loop, seat);
    }
    for (uint32_t seat = 0; seat < loop.seats; seat++)
        while (!is_done(member, seat)) cn_wait_a_little(waits++);
}

static void join(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)begin, (void)end;
    Team *team = context;
    if (shared_get(&team->finished)) return;
    team->function(team->context, &(Member){team->seats, worker, team->size, .ends = {0}});
    shared_set(&team->finished, true);
}

void cn_run_team(Tasks *tasks, TeamFunction *function, void *context) {
    if (cn_tasks_threads(tasks) == 1) {
        function(context, NULL);
        return;
    }
    Team team;
    team.function = function, team.context = context, team.size = cn_tasks_threads(tasks);
    atomic_init(&team.finished, false);
    for (uint32_t i = 0; i < team.size; i++)
        atomic_init(&team.seats[i].taken, 0), atomic_init(&team.seats[i].done, 0);
    cn_parallel_for(tasks, team.size, 1, join, &team);
}

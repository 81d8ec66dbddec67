// A ring of snapshots of the latest seconds.
#include "viewer/viewer.h"

enum { STEPS_A_MOMENT = 4 };

// A large world keeps fewer moments.
#define MOST_BYTES 512e6

void forget_past(Past *past) {
    for (uint32_t i = 0; i < MAX_MOMENTS; i++) cairn_snapshot_destroy(past->moments[i].snapshot);
    *past = (Past){0};
}

static Moment *newest(Past *past) { return &past->moments[(past->first + past->count - 1) % MAX_MOMENTS]; }

void note_present(Past *past, cairn_world *world, const Hand *hand) {
    const uint64_t steps = cairn_world_counters(world).steps;
    if (past->count && steps < newest(past)->steps + STEPS_A_MOMENT) return;
    const double each = past->count ? (double)cairn_snapshot_bytes(newest(past)->snapshot) : 0;
    cairn_snapshot *oldest = NULL;
    while (past->count == MAX_MOMENTS || (past->count > 1 && past->count * each > MOST_BYTES)) {
        cairn_snapshot_destroy(oldest);
        oldest = past->moments[past->first].snapshot, past->moments[past->first].snapshot = NULL;
        past->first = (past->first + 1) % MAX_MOMENTS, past->count--;
    }
    past->count++;
    Moment *moment = newest(past);
    *moment = (Moment){oldest ? oldest : cairn_snapshot_create(NULL, NULL), steps, *hand};
    if (cairn_world_snapshot(world, moment->snapshot) != CAIRN_OK) forget_past(past);
}

void rewind_past(Past *past, cairn_world *world, Hand *hand) {
    if (past->count > 1 && newest(past)->steps == cairn_world_counters(world).steps) {
        cairn_snapshot_destroy(newest(past)->snapshot);
        newest(past)->snapshot = NULL;
        past->count--;
    }
    if (past->count && cairn_world_restore(world, newest(past)->snapshot, CAIRN_KEEP_TIME) == CAIRN_OK)
        *hand = newest(past)->hand;
}

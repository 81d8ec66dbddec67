// What has changed since when. A track is some of the state's arrays with the marks that they share. Now and
// then the marks that are set are given a new version and cleared. A world never gives a version twice, and a
// restore brings back the old versions with the old records. So wherever two states of one world agree on a
// version, they agree on the records that it stands for, whatever was rolled back in between.
#ifndef CAIRN_DYNAMICS_HISTORY_TRACKS_H
#define CAIRN_DYNAMICS_HISTORY_TRACKS_H

#include "dynamics/state.h"

typedef enum {
    BODY_TRACK,
    COLLIDER_TRACK,
    JOINT_TRACK,
    SLEEPER_TRACK,
    HASHED_TRACKS,
    LATENT_TRACK = HASHED_TRACKS,
    EXEMPTION_TRACK,
    STATIC_NODE_TRACK,
    STATIC_ID_TRACK,
    PLACE_TRACK,
    PROXY_TRACK,
    JOINT_PLACE_TRACK,
    CONTACT_TRACK,
    ISLAND_TRACK,
    SLEEPING_NODE_TRACK,
    SLEEPING_ID_TRACK,
    AWAKE_NODE_TRACK,
    AWAKE_ID_TRACK,
    PAIRING_TRACK,
    TRACKS,
    UNTRACKED = TRACKS, // a step changes all of it
} Track;

// Every array, for code that treats them alike.
typedef struct {
    size_t offset, item_size; // in State
    Track track;
} StateArray;

const StateArray *cn_state_arrays(uint32_t *count);

static inline RawArray *array_in(const State *state, const StateArray *entry) {
    return (RawArray *)((const char *)state + entry->offset);
}

Marks *cn_marks_of(const State *state, Track track);

// The marks that stand for any of an array's records.
static inline uint32_t marks_in_use(uint32_t count) {
    return min_u32(count / MARK_RUN + (count % MARK_RUN > 0), MARK_COUNT);
}

typedef struct {
    uint32_t newest[TRACKS];
    uint32_t by_mark[TRACKS][MARK_COUNT];
} Versions;

// Tells one world's versions from another's. A snapshot holds a reference, so its address is not used again
// meanwhile.
typedef struct {
    SharedCount references;
    cairn_allocator allocator;
} Lineage;

void cn_release_lineage(Lineage *lineage); // null is ignored

typedef struct {
    Lineage *lineage; // null until a snapshot needs one
    uint64_t clock;   // its low half is the latest version
    Versions versions;
} History;

// Turns the marks of the first `tracks` into versions.
void cn_date_changes(History *history, State *state, Track tracks);

void cn_mark_everything(State *state);

#endif

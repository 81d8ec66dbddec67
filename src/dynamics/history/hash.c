#include "dynamics/history/hash.h"

#include "dynamics/saves/write.h"
#include "dynamics/sleep.h"

typedef enum { MOVER_SALT = HASHED_TRACKS, WAKING_SALT, CONTACT_SALT, LOAD_SALT } Salt;

static uint64_t seed(uint32_t salt, uint32_t index) { return mix_word(1, (uint64_t)salt << 32 | index); }

static Writer hasher(uint64_t hash) {
    return (Writer){
        .hash = hash, .omitted = CAIRN_VALUE_UNCOMPARED | VALUE_UNHASHED, .write_shape = cn_sketch_shape};
}

// ---- What is awake. Each run of members has no padding.

static uint64_t hash_mover(const Mover *mover) {
    uint64_t hash = mix_bytes(seed(MOVER_SALT, mover->body), &mover->pose, sizeof mover->pose);
    hash =
        mix_bytes(hash, &mover->gravity_scale, offsetof(Mover, orientation) - offsetof(Mover, gravity_scale));
    hash = mix_bytes(hash, &mover->damping, sizeof mover->damping);
    return mix_word(hash, mover->locks << 2 | (uint32_t)mover->can_sleep << 1 | mover->fast);
}

static uint64_t hash_awake(const Awake *awake) {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < awake->movers.count; i++) sum += hash_mover(&awake->movers.items[i]);
    for (uint32_t i = 0; i < awake->manifolds.count; i++) {
        const Manifold *manifold = &awake->manifolds.items[i];
        sum += mix_bytes(seed(CONTACT_SALT, awake->links.items[i].bodies[1]), &manifold->shear,
                         offsetof(Manifold, gaps) - offsetof(Manifold, shear));
    }
    for (uint32_t i = 0; i < awake->joints.count; i++)
        sum += mix_bytes(seed(LOAD_SALT, awake->joints.items[i].joint), &awake->joints.items[i].load,
                         offsetof(JointLoad, strained));
    return sum;
}

// ---- The rest

static uint64_t hash_record(const State *state, Track track, uint32_t index) {
    if (track == SLEEPER_TRACK) {
        const Mover *mover = &state->sleeping.sleepers.items[index].mover;
        const bool is_kept = mover->body != NONE && mover_of(state, mover->body) == mover;
        return is_kept ? mix_word(hash_mover(mover), SLEEPER_TRACK) : 0;
    }
    Writer writer = hasher(seed(track, index));
    (track == BODY_TRACK       ? cn_write_body
     : track == COLLIDER_TRACK ? cn_write_collider
                               : cn_write_joint)(&writer, state, index);
    return writer.hash;
}

// The sum for a mark that is set is not kept, since it has no version yet.
static uint64_t hash_track(const State *state, const History *history, HashCache *cache, Track track,
                           uint32_t count) {
    const Marks *marks = cn_marks_of(state, track);
    uint64_t total = 0;
    for (uint32_t mark = 0; mark < marks_in_use(count); mark++) {
        const uint32_t version = history->versions.by_mark[track][mark];
        uint64_t sum = 0;
        if (!is_marked(marks, mark) && version && cache->versions[track][mark] == version) {
            total += cache->sums[track][mark];
            continue;
        }
        FOR_MARKED_RUNS(first, mark, count) {
            for (size_t i = first; i < first + MARK_RUN && i < count; i++)
                sum += hash_record(state, track, (uint32_t)i);
        }
        if (!is_marked(marks, mark)) cache->versions[track][mark] = version, cache->sums[track][mark] = sum;
        total += sum;
    }
    return total;
}

uint64_t cn_hash_state(const State *state, const History *history, HashCache *cache) {
    const Catalog *catalog = &state->catalog;
    const uint32_t counts[HASHED_TRACKS] = {catalog->bodies.count, catalog->colliders.count,
                                            catalog->joints.count, state->sleeping.sleepers.count};
    uint64_t sum = hash_awake(&state->awake);
    FOR_WAKING_SLEEPERS(sleeper, &state->sleeping) {
        sum += seed(WAKING_SALT, state->sleeping.sleepers.items[sleeper].mover.body);
    }
    spin_lock(&cache->lock);
    if (cache->round != history->clock >> 32) memset(cache->versions, 0, sizeof cache->versions);
    cache->round = (uint32_t)(history->clock >> 32);
    for (Track track = 0; track < HASHED_TRACKS; track++)
        sum += hash_track(state, history, cache, track, counts[track]);
    spin_unlock(&cache->lock);
    Writer writer = hasher(sum);
    cn_write_record(&writer, &cn_settings_layout, &state->awake.settings);
    return writer.hash;
}

#include "dynamics/history/tracks.h"

#define ENTRY(member, track)                                                                                 \
    { offsetof(State, member), sizeof *((State *)NULL)->member.items, track }
#define WHOLE(member) ENTRY(member, UNTRACKED)

// clang-format off
static const StateArray arrays[] = {
    ENTRY(catalog.bodies, BODY_TRACK), ENTRY(catalog.colliders, COLLIDER_TRACK),
    ENTRY(catalog.joints, JOINT_TRACK), ENTRY(catalog.joint_details, JOINT_TRACK),
    ENTRY(catalog.latents, LATENT_TRACK), ENTRY(catalog.exemptions, EXEMPTION_TRACK),
    ENTRY(catalog.tree.nodes, STATIC_NODE_TRACK), ENTRY(catalog.tree.places, STATIC_ID_TRACK),

    ENTRY(sleeping.places, PLACE_TRACK), ENTRY(sleeping.proxies, PROXY_TRACK),
    ENTRY(sleeping.joint_places, JOINT_PLACE_TRACK),
    ENTRY(sleeping.sleepers, SLEEPER_TRACK), ENTRY(sleeping.island_of, SLEEPER_TRACK),
    ENTRY(sleeping.contacts, CONTACT_TRACK), ENTRY(sleeping.islands, ISLAND_TRACK),
    ENTRY(sleeping.tree.nodes, SLEEPING_NODE_TRACK), ENTRY(sleeping.tree.places, SLEEPING_ID_TRACK),

    ENTRY(awake.tree.nodes, AWAKE_NODE_TRACK), ENTRY(awake.tree.places, AWAKE_ID_TRACK),
    ENTRY(awake.proxy_colliders, AWAKE_ID_TRACK), ENTRY(awake.boxes, AWAKE_ID_TRACK),
    ENTRY(awake.pair_keys.cells, PAIRING_TRACK), ENTRY(awake.caches, PAIRING_TRACK), ENTRY(awake.links, PAIRING_TRACK),
    ENTRY(awake.watched, PAIRING_TRACK), ENTRY(awake.watch_places, PAIRING_TRACK),
    WHOLE(awake.movers), WHOLE(awake.motions), WHOLE(awake.moved), WHOLE(awake.pairs),
    WHOLE(awake.manifolds), WHOLE(awake.joints),
    WHOLE(awake.disturbed), WHOLE(awake.targets), WHOLE(awake.supplied),
    WHOLE(awake.events.contacts), WHOLE(awake.events.sensors), WHOLE(awake.events.impacts),
    WHOLE(awake.events.moves), WHOLE(awake.events.bodies), WHOLE(awake.events.breaks),
};
// clang-format on

const StateArray *cn_state_arrays(uint32_t *count) {
    *count = sizeof arrays / sizeof *arrays;
    return arrays;
}

Marks *cn_marks_of(const State *state, Track track) {
    static const size_t offsets[TRACKS] = {
        [BODY_TRACK] = offsetof(State, catalog.changed.bodies),
        [COLLIDER_TRACK] = offsetof(State, catalog.changed.colliders),
        [JOINT_TRACK] = offsetof(State, catalog.changed.joints),
        [LATENT_TRACK] = offsetof(State, catalog.changed.latents),
        [EXEMPTION_TRACK] = offsetof(State, catalog.changed.exemptions),
        [STATIC_NODE_TRACK] = offsetof(State, catalog.tree.changed_nodes),
        [STATIC_ID_TRACK] = offsetof(State, catalog.tree.changed_ids),
        [PLACE_TRACK] = offsetof(State, sleeping.changed.places),
        [PROXY_TRACK] = offsetof(State, sleeping.changed.proxies),
        [JOINT_PLACE_TRACK] = offsetof(State, sleeping.changed.joint_places),
        [SLEEPER_TRACK] = offsetof(State, sleeping.changed.sleepers),
        [CONTACT_TRACK] = offsetof(State, sleeping.changed.contacts),
        [ISLAND_TRACK] = offsetof(State, sleeping.changed.islands),
        [SLEEPING_NODE_TRACK] = offsetof(State, sleeping.tree.changed_nodes),
        [SLEEPING_ID_TRACK] = offsetof(State, sleeping.tree.changed_ids),
        [AWAKE_NODE_TRACK] = offsetof(State, awake.tree.changed_nodes),
        [AWAKE_ID_TRACK] = offsetof(State, awake.tree.changed_ids),
        [PAIRING_TRACK] = offsetof(State, awake.changed_pairing),
    };
    return (Marks *)((const char *)state + offsets[track]);
}

void cn_mark_everything(State *state) {
    for (Track track = 0; track < TRACKS; track++) mark_all(cn_marks_of(state, track));
}

void cn_release_lineage(Lineage *lineage) {
    if (lineage && shared_drop(&lineage->references))
        lineage->allocator.release(lineage->allocator.context, lineage, sizeof *lineage);
}

static void date_track(Versions *versions, Track track, Marks *marks, uint32_t version) {
    for (size_t word = 0; word < MARK_WORDS; word++) {
        uint32_t *row = versions->by_mark[track] + 64 * word;
        uint64_t bits = marks->bits[word];
        if (bits == 0) continue;
        marks->bits[word] = 0, versions->newest[track] = version;
        if (bits == UINT64_MAX)
            for (int i = 0; i < 64; i++) row[i] = version;
        else
            for (; bits; bits &= bits - 1) row[lowest_bit(bits)] = version;
    }
}

void cn_date_changes(History *history, State *state, Track tracks) {
    if ((uint32_t)++history->clock == 0) { // the versions have run out, so they start again in a new lineage
        cn_release_lineage(history->lineage);
        history->lineage = NULL;
        cn_mark_everything(state);
        tracks = TRACKS;
    }
    for (Track track = 0; track < tracks; track++)
        date_track(&history->versions, track, cn_marks_of(state, track), (uint32_t)history->clock);
}

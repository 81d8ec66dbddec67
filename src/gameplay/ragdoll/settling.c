// Limp joints would let a fallen ragdoll sag and rock for many seconds. So once it is nearly still they get
// some friction. They go without while it tumbles, since a joint with only limits is several times as quick
// to solve.
#include "gameplay/ragdoll/ragdoll.h"

// m/s. It settles when all its bones have been slower than the first for SETTLING_TIME, and is limp again
// when any is faster than the second.
#define SETTLING_SPEED 0.6f
#define STIRRING_SPEED 1.5f
#define SETTLING_TIME 0.2f

// s for which one that is new, or has just been posed, is limp in any case. It may be standing, and about to
// fall.
#define FALLING_TIME 1.0f

static void set_settled(cairn_world *world, const Skeleton *skeleton, bool settled) {
    if (settled == skeleton->ragdoll->settled) return;
    skeleton->ragdoll->settled = settled;
    for (const Bone *bone = skeleton->bones; bone < skeleton->bones + skeleton->count; bone++) {
        for (int i = 0; i < angle_count(world, bone); i++) {
            cairn_joint_axis axis = cairn_joint_axis_of(world, bone->joint, CAIRN_AXIS_TWIST + i);
            axis.friction = settled ? bone->friction : 0;
            cairn_joint_set_axis(world, bone->joint, CAIRN_AXIS_TWIST + i, axis);
        }
    }
}

void cn_unsettle(cairn_world *world, const Skeleton *skeleton) {
    set_settled(world, skeleton, false);
    skeleton->ragdoll->wait = FALLING_TIME;
}

// Negative if it sleeps.
static float fastest_bone(const cairn_world *world, const Skeleton *skeleton) {
    float fastest = -1;
    for (const Bone *bone = skeleton->bones; bone < skeleton->bones + skeleton->count; bone++) {
        if (!cairn_body_exists(world, bone->body)) continue;
        if (!cairn_body_is_awake(world, bone->body)) return fastest;
        fastest = max_f(fastest, vec_length(vec_import(cairn_body_velocity(world, bone->body))));
    }
    return fastest;
}

void cn_settle_ragdolls(Gameplay *gameplay, cairn_world *world) {
    const Table *table = &gameplay->kept.tables[RAGDOLLS];
    const float dt = (float)cairn_world_step_length(world);
    for (uint32_t i = 0; i < table->records.count; i++) {
        Ragdoll *ragdoll = (Ragdoll *)entry_at(table, i);
        const Skeleton skeleton = {ragdoll, parts_of(table, &ragdoll->entry, 0),
                                   ragdoll->entry.parts[0].count};
        const float speed = ragdoll->driven ? -1 : fastest_bone(world, &skeleton);
        if (speed < 0) continue;
        ragdoll->wait = max_f(ragdoll->wait - dt, speed > SETTLING_SPEED ? SETTLING_TIME : 0);
        set_settled(world, &skeleton, ragdoll->settled ? speed < STIRRING_SPEED : ragdoll->wait == 0);
    }
}

#include "broadphase/pairs/choice.h"

enum {
    FEW_BOXES = 64, // for brute force
    TREE_COST = 6,  // of looking up one box, in boxes that the grid takes as long for
    RECENT = 0x7,   // the searches in which a box must not have moved, to count as resting
    KD_FROM = 16,   // of the watched boxes that may be restless for the k-d tree to take over,
    KD_UNTIL = 24,  // and for it to go on
    KD_LEAST_BOXES = 256,
    MOST_TESTS_A_BOX = 128, // by the grid, beyond which the k-d tree is likely to be quicker
};

#define SAME_DENSITY 4.0f // within this factor

cairn_pair_algorithm cn_choose_by_motion(Choice *choice, const BoxSet *set, uint32_t moved, bool keeps_tree) {
    if (set->count <= FEW_BOXES) return CAIRN_PAIRS_BRUTE;
    if (keeps_tree) return (uint64_t)moved * TREE_COST < set->count ? CAIRN_PAIRS_TREE : CAIRN_PAIRS_GRID;
    if (set->count < KD_LEAST_BOXES) return CAIRN_PAIRS_GRID;
    uint32_t ids[WATCHED_BOXES], restless = 0;
    const uint32_t watched = cn_sample_boxes(set, ids, WATCHED_BOXES);
    for (uint32_t i = 0; i < watched; i++) {
        choice->moves[i] = (uint8_t)(choice->moves[i] << 1 | set->moved[ids[i]]) & RECENT;
        restless += choice->moves[i] != 0;
    }
    choice->mostly_resting = restless <= (choice->mostly_resting ? KD_UNTIL : KD_FROM);
    return choice->mostly_resting ? CAIRN_PAIRS_KD : CAIRN_PAIRS_GRID;
}

// Boxes in the volume of one, if they were spread as the survey has it.
static float density_of(const BoxSet *set, const Survey *survey) {
    const Vec3 room = vec_add(room_in(survey), vec_splat(1));
    return (float)(set->count - set->gaps) / (room.x * room.y * room.z);
}

void cn_judge_grid(Choice *choice, const BoxSet *set, const Survey *survey, const Bins *bins) {
    choice->grid_failed_at =
        bins->tests > (uint64_t)MOST_TESTS_A_BOX * set->count ? density_of(set, survey) : 0;
}

bool cn_defeats_grid(const Choice *choice, const BoxSet *set, const Survey *survey) {
    const float density = density_of(set, survey);
    return density < choice->grid_failed_at * SAME_DENSITY && density > choice->grid_failed_at / SAME_DENSITY;
}

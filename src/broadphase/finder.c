#include "broadphase/finder.h"

#include "broadphase/pairs/sweep.h"
#include "core/error.h"

enum { BOXES_A_SURVEY = 1 << 16 }; // searched between two surveys, which then take a hundredth of the time

const char *cairn_pair_algorithm_name(cairn_pair_algorithm algorithm) {
    static const char names[CAIRN_PAIR_ALGORITHM_COUNT][6] = {"auto", "tree", "sweep", "axes",
                                                              "grid", "kd",   "brute"};
    return algorithm >= 0 && algorithm < CAIRN_PAIR_ALGORITHM_COUNT ? names[algorithm] : "unknown";
}

bool cn_check_algorithm(cairn_error *error, const char *field, cairn_pair_algorithm algorithm) {
    return cn_check_range(error, field, algorithm, 0, CAIRN_PAIR_ALGORITHM_COUNT - 1);
}

static void keep_survey_fresh(Finder *finder, const BoxSet *set) {
    const uint32_t count = set->count - set->gaps, before = finder->surveyed_count;
    finder->boxes_since_survey += count;
    if (finder->boxes_since_survey < BOXES_A_SURVEY && count < before + before / 4 &&
        count > before - before / 4)
        return;
    finder->survey = cn_survey(set);
    finder->surveyed_count = count, finder->boxes_since_survey = 0;
}

cairn_pair_algorithm cn_plan_search(Finder *finder, const BoxSet *set, uint32_t moved, bool keeps_tree) {
    cairn_pair_algorithm algorithm = finder->setting;
    if (algorithm == CAIRN_PAIRS_AUTOMATIC)
        algorithm = cn_choose_by_motion(&finder->choice, set, moved, keeps_tree);
    if (algorithm != CAIRN_PAIRS_TREE && algorithm != CAIRN_PAIRS_BRUTE) keep_survey_fresh(finder, set);
    if (finder->setting == CAIRN_PAIRS_AUTOMATIC && algorithm == CAIRN_PAIRS_GRID &&
        cn_defeats_grid(&finder->choice, set, &finder->survey))
        algorithm = CAIRN_PAIRS_KD;
    if (algorithm != finder->latest) finder->kd_tree.built = finder->axes.built = false;
    finder->moved = moved;
    return finder->latest = algorithm;
}

bool cn_find_box_pairs(Finder *finder, const BoxSearch *search, const Tree *tree) {
    const Survey *survey = &finder->survey;
    switch (finder->latest) {
    case CAIRN_PAIRS_TREE: cn_tree_find_pairs(tree, search, finder->moved); return true;
    case CAIRN_PAIRS_SWEEP: return cn_sweep_pairs(search, survey, &finder->bins);
    case CAIRN_PAIRS_AXES: return cn_axes_pairs(search, survey, &finder->bins, &finder->axes);
    case CAIRN_PAIRS_KD: return cn_kd_tree_pairs(search, survey, &finder->bins, &finder->kd_tree);
    case CAIRN_PAIRS_GRID:
        if (!cn_grid_pairs(search, survey, &finder->bins, &finder->grid)) return false;
        cn_judge_grid(&finder->choice, &search->set, survey, &finder->bins);
        return true;
    default: cn_brute_force_pairs(search); return true;
    }
}

void cn_forget_boxes(Finder *finder) {
    finder->latest = CAIRN_PAIRS_AUTOMATIC;
    finder->surveyed_count = 0;
}

void cn_release_finder(Memory *memory, Finder *finder) {
    cn_release_bins(memory, &finder->bins);
    cn_release_kd_tree(memory, &finder->kd_tree);
    cn_release_axes(memory, &finder->axes);
}

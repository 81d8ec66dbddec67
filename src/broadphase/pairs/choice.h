// The automatic choice. It picks only algorithms that can start from nothing in about the time of a search or
// two, so a switch drops no frame.
#ifndef CAIRN_BROADPHASE_PAIRS_CHOICE_H
#define CAIRN_BROADPHASE_PAIRS_CHOICE_H

#include "broadphase/pairs/bins.h"
#include "broadphase/pairs/survey.h"

enum { WATCHED_BOXES = 64 };

typedef struct {
    uint8_t moves[WATCHED_BOXES]; // of a sample: a bit for each recent search, the latest lowest
    bool mostly_resting;
    float grid_failed_at; // the density at which it last did; 0 if it has not
} Choice;

// By the number of boxes, and how many of them move.
cairn_pair_algorithm cn_choose_by_motion(Choice *choice, const BoxSet *set, uint32_t moved, bool keeps_tree);

// One size of cell does not suit boxes that are spread very unevenly. The grid's own sweeps show that, and it
// is then passed over for as long as the survey stays much the same.
void cn_judge_grid(Choice *choice, const BoxSet *set, const Survey *survey, const Bins *bins);
bool cn_defeats_grid(const Choice *choice, const BoxSet *set, const Survey *survey);

#endif

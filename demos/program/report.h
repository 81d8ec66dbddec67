// What a run found, and how it is printed.
#ifndef CAIRN_DEMOS_REPORT_H
#define CAIRN_DEMOS_REPORT_H

#include "program/program.h"

typedef struct {
    const char *subject;
    cairn_counters counters;
    cairn_pair_algorithm broad_phase; // that ran last
    uint64_t hash;
    uint32_t steps_taken; // in this run; a saved world has had more
    double step_seconds, slowest_seconds, stage_seconds[CAIRN_STAGE_COUNT]; // summed, but for the slowest
    uint64_t closed_form_calls, gjk_calls, xenocollide_calls;
    bool has_level;
    uint32_t dropped, at_rest, fell_off, passed_through;
} Report;

void add_step_to_report(Report *report, const cairn_profile *profile);
int print_report(const Report *report, bool json);

#endif

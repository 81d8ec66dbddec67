#include "program/report.h"

#include <inttypes.h>

void add_step_to_report(Report *report, const cairn_profile *profile) {
    report->steps_taken++;
    report->step_seconds += profile->step_seconds;
    if (profile->step_seconds > report->slowest_seconds) report->slowest_seconds = profile->step_seconds;
    for (int stage = 0; stage < CAIRN_STAGE_COUNT; stage++)
        report->stage_seconds[stage] += profile->stage_seconds[stage];
    report->closed_form_calls += profile->closed_form_calls;
    report->gjk_calls += profile->gjk_calls;
    report->xenocollide_calls += profile->xenocollide_calls;
}

static double ms_a_step(const Report *report, double seconds) {
    return report->steps_taken ? 1e3 * seconds / report->steps_taken : 0;
}

static json_t *json_of_report(const Report *report) {
    const cairn_counters *counters = &report->counters;
    char hash[17];
    (void)snprintf(hash, sizeof hash, "%016" PRIx64, report->hash);
    json_t *stages = json_object();
    for (cairn_stage stage = 0; stage < CAIRN_STAGE_COUNT; stage++)
        json_object_set_new(stages, cairn_stage_name(stage),
                            json_real(ms_a_step(report, report->stage_seconds[stage])));
    json_t *calls =
        json_pack("{sI sI sI}", "closed_form", (json_int_t)report->closed_form_calls, "gjk",
                  (json_int_t)report->gjk_calls, "xenocollide", (json_int_t)report->xenocollide_calls);
    json_t *level =
        !report->has_level
            ? json_null()
            : json_pack("{si si si si}", "dropped", (int)report->dropped, "at_rest", (int)report->at_rest,
                        "fell_off", (int)report->fell_off, "passed_through", (int)report->passed_through);
    return json_pack(
        "{so sI si si ss ss si si si si so sf sf so so sI ss}",
        // clang-format off
                     "scene", json_of_name(report->subject),
                     "steps", (json_int_t)counters->steps,
                     "threads", (int)counters->threads,
                     "lanes", (int)counters->lanes,
                     "instruction_set", counters->instruction_set,
                     "pairs", cairn_pair_algorithm_name(report->broad_phase),
                     "bodies", (int)counters->bodies,
                     "awake_bodies", (int)counters->awake_bodies,
                     "joints", (int)counters->joints,
                     "contacts", (int)(counters->contacts + counters->sleeping_contacts),
                     "level", level,
                     "step_ms", ms_a_step(report, report->step_seconds),
                     "slowest_step_ms", 1e3 * report->slowest_seconds,
                     "stage_ms", stages,
                     "calls", calls,
                     "peak_bytes", (json_int_t)counters->peak_bytes,
                     "hash", hash);
    // clang-format on
}

int print_report(const Report *report, bool json) {
    if (json) return print_json(json_of_report(report));
    const cairn_counters *counters = &report->counters;
    printf("steps      %" PRIu64 ", on %u thread%s and %u lane%s (%s)\n", counters->steps, counters->threads,
           counters->threads == 1 ? "" : "s", counters->lanes, counters->lanes == 1 ? "" : "s",
           counters->instruction_set);
    printf("bodies     %u, of which %u awake\n", counters->bodies, counters->awake_bodies);
    if (report->has_level)
        printf("dropped    %u: %u at rest on the level, %u fell off it, %u passed through it\n",
               report->dropped, report->at_rest, report->fell_off, report->passed_through);
    if (counters->joints) printf("joints     %u\n", counters->joints);
    printf("contacts   %u, of which %u awake\n", counters->contacts + counters->sleeping_contacts,
           counters->contacts);
    printf("time       %.3f ms a step; the slowest took %.3f\n", ms_a_step(report, report->step_seconds),
           1e3 * report->slowest_seconds);
    for (cairn_stage stage = 0; stage < CAIRN_STAGE_COUNT; stage++)
        printf("  %-8s %.3f\n", cairn_stage_name(stage), ms_a_step(report, report->stage_seconds[stage]));
    printf("calls      %" PRIu64 " closed form, %" PRIu64 " GJK, %" PRIu64 " XenoCollide\n",
           report->closed_form_calls, report->gjk_calls, report->xenocollide_calls);
    printf("memory     %.1f MB at most\n", (double)counters->peak_bytes / 1e6);
    printf("hash       %016" PRIx64 "\n", report->hash);
    return STATUS_DONE;
}

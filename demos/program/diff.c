// cairn diff
#include "program/program.h"

// As with diff(1), 1 means that they differ, so any trouble is 2.
enum { SAME = 0, DIFFERENT = 1, TROUBLE = 2 };

static int print_difference(const cairn_difference *difference, bool json) {
    if (json)
        return print_json(!difference->found ? json_pack("{sb}", "same", true)
                                             : json_pack("{sb sb ss ss s[ss]}", "same", false, "in_cache",
                                                         difference->in_cache, "object", difference->object,
                                                         "field", difference->field, "values",
                                                         difference->values[0], difference->values[1]));
    if (difference->found)
        printf("%s: %s%s is %s in the first, and %s in the second\n", difference->object,
               difference->in_cache ? "the cached " : "", difference->field, difference->values[0],
               difference->values[1]);
    else
        puts("the worlds are the same");
    return STATUS_DONE;
}

int diff_command(const Options *options) {
    static Stage stages[2];
    cairn_difference difference = {.found = false};
    int status = STATUS_DONE;
    for (int i = 0; i < 2 && status == STATUS_DONE; i++)
        status =
            open_save(&stages[i], &(Options){.subject = i ? options->other : options->subject, .threads = 1});
    if (status == STATUS_DONE &&
        cairn_world_compare(stages[0].world, stages[1].world, &difference) != CAIRN_OK)
        status = complain(STATUS_FAILED, "%s", cairn_world_last_error(stages[0].world).message);
    if (status == STATUS_DONE) status = print_difference(&difference, options->json);
    for (int i = 0; i < 2; i++) clear_stage(&stages[i]);
    return status != STATUS_DONE ? TROUBLE : difference.found ? DIFFERENT : SAME;
}

// cairn run
#include "program/report.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// A body that is awake only because its heap is counts as at rest below this speed, in m/s.
#define REST_SPEED 0.02f

enum { STEPS_A_REDRAW = 10 };

// A body that can move.
typedef struct {
    cairn_body body;
    uint32_t number; // among all bodies, in the order that they were made
    cairn_point centre;
    bool passed_through;
} Watched;

typedef struct {
    const Options *options;
    Stage stage;
    Watched *watched;
    uint32_t watched_count;
    cairn_body *known; // every body, by id
    uint32_t known_count, made_count;
    FILE *trace;
    bool has_names; // some body that moves has one
    Report report;
} Run;

// ---- Setting up

static int compare_handles(const void *a, const void *b) {
    const uint64_t first = ((const cairn_body *)a)->id, second = ((const cairn_body *)b)->id;
    return (first > second) - (first < second);
}

// Those that are new since the last call join the list, and those that have been destroyed leave it.
static int watch_bodies(Run *run) {
    const cairn_world *world = run->stage.world;
    const uint32_t count = cairn_world_bodies(world, NULL, 0);
    cairn_body *bodies = calloc(count + 1, sizeof *bodies);
    Watched *watched = calloc(count + 1, sizeof *watched);
    if (!bodies || !watched)
        return free(bodies), free(watched), complain(STATUS_FAILED, "out of memory while listing the bodies");
    uint32_t kept = 0;
    for (uint32_t i = 0; i < run->watched_count; i++)
        if (cairn_body_exists(world, run->watched[i].body)) watched[kept++] = run->watched[i];
    cairn_world_bodies(world, bodies, count);
    for (uint32_t i = 0; i < count; i++) {
        if (run->known && bsearch(&bodies[i], run->known, run->known_count, sizeof *bodies, compare_handles))
            continue;
        const uint32_t number = run->made_count++;
        if (cairn_body_kind_of(world, bodies[i]) != CAIRN_BODY_STATIC)
            watched[kept++] =
                (Watched){bodies[i], number, cairn_body_centre_of_mass(world, bodies[i]), false};
    }
    qsort(bodies, count, sizeof *bodies, compare_handles);
    free(run->known), free(run->watched);
    run->known = bodies, run->known_count = count, run->watched = watched, run->watched_count = kept;
    return STATUS_DONE;
}

// ---- The trace

static int fail_trace(const Run *run) {
    return complain(STATUS_FAILED, "%s: cannot write: %s", run->options->trace, strerror(errno));
}

static const char *name_of(const Run *run, const Watched *watched) {
    return watched->number < run->stage.name_count ? run->stage.names[watched->number] : "";
}

// Always quoted, and after an apostrophe if a spreadsheet would take it for a formula.
static bool trace_name(FILE *trace, const char *name) {
    const char first = name[strspn(name, " ")];
    bool written = fputs(first && strchr("=+-@", first) ? ",\"'" : ",\"", trace) >= 0;
    for (; *name; name++) written &= (*name != '"' || fputc('"', trace) >= 0) && fputc(*name, trace) >= 0;
    return written && fputc('"', trace) >= 0;
}

static int open_trace(Run *run) {
    for (uint32_t i = 0; i < run->stage.name_count; i++) make_printable(run->stage.names[i]);
    for (uint32_t i = 0; i < run->watched_count; i++)
        run->has_names |= *name_of(run, &run->watched[i]) != '\0';
    if (check_output(run->options, "--trace", run->options->trace) != STATUS_DONE) return STATUS_USAGE;
    run->trace = fopen(run->options->trace, "w");
    return run->trace &&
                   fprintf(run->trace, "step,body,x,y,z,qx,qy,qz,qw%s\n", run->has_names ? ",name" : "") >= 0
               ? STATUS_DONE
               : fail_trace(run);
}

// With enough digits to give back the same bits.
static bool trace_step(const Run *run, uint32_t step) {
    for (const Watched *watched = run->watched; run->trace && watched < run->watched + run->watched_count;
         watched++) {
        const cairn_pose pose = cairn_body_pose(run->stage.world, watched->body);
        if (fprintf(run->trace, "%u,%u,%.17g,%.17g,%.17g,%.9g,%.9g,%.9g,%.9g", step, watched->number,
                    pose.position.x, pose.position.y, pose.position.z, (double)pose.rotation.x,
                    (double)pose.rotation.y, (double)pose.rotation.z, (double)pose.rotation.w) < 0 ||
            (run->has_names && !trace_name(run->trace, name_of(run, watched))) || fputc('\n', run->trace) < 0)
            return false;
    }
    return true;
}

// ---- The level

// A body has passed through if the path of its centre has met the front of a triangle.
static void check_passages(Run *run) {
    const cairn_query_filter level_only = level_filter();
    for (Watched *watched = run->watched; watched < run->watched + run->watched_count; watched++) {
        const cairn_point from = watched->centre,
                          to = watched->centre = cairn_body_centre_of_mass(run->stage.world, watched->body);
        const cairn_vec3 path = {(float)(to.x - from.x), (float)(to.y - from.y), (float)(to.z - from.z)};
        cairn_hit hit;
        if (path.x == 0 && path.y == 0 && path.z == 0) continue;
        cairn_world_cast_ray(run->stage.world, from, path, &level_only, &hit);
        watched->passed_through |= hit.found;
    }
}

static void count_outcomes(Run *run) {
    Report *report = &run->report;
    report->has_level = true;
    for (const Watched *watched = run->watched; watched < run->watched + run->watched_count; watched++) {
        const cairn_vec3 v = cairn_body_velocity(run->stage.world, watched->body);
        if (watched->number < run->stage.first_dropped) continue;
        report->dropped++;
        if (watched->passed_through)
            report->passed_through++;
        else if (watched->centre.y < run->stage.level_bounds.min.y)
            report->fell_off++;
        else if (run->options->steps && v.x * v.x + v.y * v.y + v.z * v.z < REST_SPEED * REST_SPEED)
            report->at_rest++;
    }
}

// ---- Running

static int take_steps(Run *run) {
    cairn_world *world = run->stage.world;
    const uint32_t steps = run->options->steps;
    const bool on_terminal = isatty(STDERR_FILENO);
    bool stepped = true, traced = trace_step(run, 0);
    int status = STATUS_DONE;
    for (uint32_t step = 1; step <= steps && stepped && traced && status == STATUS_DONE; step++) {
        stepped = cairn_world_step(world) == CAIRN_OK;
        status = check_script(&run->stage);
        if (run->trace && status == STATUS_DONE) status = watch_bodies(run);
        const cairn_profile profile = cairn_world_profile(world);
        add_step_to_report(&run->report, &profile);
        if (run->stage.has_level) check_passages(run);
        traced = trace_step(run, step);
        if (on_terminal && step % STEPS_A_REDRAW == 1)
            (void)fprintf(stderr, "\rstep %u of %u, %u bodies awake\033[K", step, steps,
                          cairn_world_counters(world).awake_bodies);
    }
    if (on_terminal) (void)fputs("\r\033[K", stderr);
    if (!stepped) return complain(STATUS_FAILED, "%s", cairn_world_last_error(world).message);
    return traced ? status : fail_trace(run);
}

int run_command(const Options *options) {
    Run run = {.options = options, .report.subject = options->subject};
    int status = open_stage(&run.stage, options);
    // A save may carry on in place, unless that would lose a part of it.
    if (status == STATUS_DONE && options->save && (!is_save(options->subject) || run.stage.is_incomplete))
        status = check_output(options, "--save", options->save);
    if (status == STATUS_DONE) status = watch_bodies(&run);
    if (status == STATUS_DONE && options->trace) status = open_trace(&run);
    if (status == STATUS_DONE) status = take_steps(&run);
    if (run.trace && fclose(run.trace) != 0 && status == STATUS_DONE) status = fail_trace(&run);
    if (status == STATUS_DONE && options->save &&
        cairn_world_save_file(run.stage.world, options->save) != CAIRN_OK)
        status = complain(STATUS_FAILED, "%s", cairn_world_last_error(run.stage.world).message);
    if (status == STATUS_DONE) {
        if (run.stage.has_level) count_outcomes(&run);
        run.report.counters = cairn_world_counters(run.stage.world);
        run.report.broad_phase = cairn_world_profile(run.stage.world).broad_phase;
        run.report.hash = cairn_world_hash(run.stage.world);
        status = print_report(&run.report, options->json);
    }
    free(run.watched), free(run.known);
    clear_stage(&run.stage);
    return status;
}

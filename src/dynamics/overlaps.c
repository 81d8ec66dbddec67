#include "dynamics/overlaps.h"

#include "collision/query/impact.h"
#include "core/sort.h"
#include "dynamics/course.h"
#include "dynamics/pair_contact.h"
#include "dynamics/pairs.h"

// A pair that moves by less than this share of its thinner shape's inner radius cannot pass through in a
// step.
#define PASSING_SHARE 0.5f

// A crossing is a key that sorts by time, then by pair, and last by the order within the pair.
enum { PAIRS_A_CHUNK = 64, ORDER_BITS = 2, TIME_SHIFT = 32 + ORDER_BITS, TICKS = 1 << 24 };

// ---- One pair

// A body's actual path, with the corner where it was deflected.
typedef struct {
    Path path;
    Vec3 bend;
    float bend_time;
} Course;

static Course course_of(const State *state, uint32_t body) {
    const Mover *mover = mover_of(state, body);
    const bool bent = mover && mover->strayed;
    return (Course){actual_path(state, body), bent ? mover->bend : vec_zero(),
                    bent ? mover->bend_time : 0.5f};
}

static Vec3 detour_at(const Course *course, float time) {
    return vec_scale(course->bend, min_f(time / course->bend_time, (1 - time) / (1 - course->bend_time)));
}

// A collider's straight way from one time to another, which may be earlier.
static Path leg_of(const Course *course, const Collider *collider, float from, float to) {
    const Path *whole = &course->path;
    const Vec3 detour = detour_at(course, from);
    Pose start = cn_path_pose(whole, (double)from);
    start.position = point_add(start.position, detour);
    return (Path){collider_pose(collider, &start),
                  point_add(whole->pivot, vec_madd(detour, whole->shift, from)),
                  vec_madd(vec_sub(detour_at(course, to), detour), whole->shift, to - from),
                  vec_scale(whole->turn, to - from), vec_zero()};
}

typedef struct {
    const Collider *colliders[2];
    Course courses[2];
    CollisionPair shapes; // as they ended
    CollisionCache *cache;
    CollisionCounts *calls;
    bool inside;
    float slack;
    uint32_t count;
    float times[MAX_CROSSINGS];
} Passage;

static void cross_at(Passage *passage, float time) {
    passage->times[passage->count] = passage->count ? max_f(time, passage->times[passage->count - 1]) : time;
    passage->count++;
    passage->inside = !passage->inside;
}

// Also finds how far they may move before that can change.
static bool ends_inside(Passage *passage, const CollisionPair *shapes) {
    Collision found;
    cn_collide(shapes, passage->cache, &found, passage->calls);
    const float gap = collision_gap(&found);
    const bool inside = is_touch(gap, shapes->slop, passage->inside);
    passage->slack = inside ? ENDING_SLOPS * shapes->slop - max_f(gap, 0)
                            : (found.count ? gap : found.clearance) - BEGINNING_SLOPS * shapes->slop;
    return inside;
}

static Flight flight_of(const Passage *passage, float from, float to) {
    return (Flight){passage->shapes.shape_a,
                    passage->shapes.shape_b,
                    leg_of(&passage->courses[0], passage->colliders[0], from, to),
                    leg_of(&passage->courses[1], passage->colliders[1], from, to),
                    passage->shapes.slop,
                    0};
}

// The time of leaving is that of the first touch on the way back.
static void follow_leg(Passage *passage, float from, float to) {
    const Flight forth = flight_of(passage, from, to), back = flight_of(passage, to, from);
    CollisionPair shapes = passage->shapes;
    if (to < 1) shapes.pose_a = back.path_a.start, shapes.pose_b = back.path_b.start;
    const Impact entry = passage->inside ? (Impact){0} : cn_first_impact(&forth);
    if (entry.found) cross_at(passage, from + entry.time * (to - from));
    if (ends_inside(passage, &shapes) == passage->inside) return;
    cross_at(passage, passage->inside ? to + cn_first_impact(&back).time * (from - to) : to);
}

static Passage passage_of(const State *state, const Rules *rules, const Pair *pair, CollisionCache *cache,
                          CollisionCounts *calls) {
    const Collider *colliders = state->catalog.colliders.items;
    Passage passage = {{&colliders[pair->colliders[0]], &colliders[pair->colliders[1]]},
                       .shapes = shapes_of(state, pair, LEAST_MARGIN),
                       .cache = cache,
                       .calls = calls,
                       .inside = pair->touching};
    passage.shapes.dispatch = dispatch_of(rules);
    return passage;
}

static void follow_courses(const State *state, Passage *passage) {
    Course *courses = passage->courses;
    for (int side = 0; side < 2; side++) courses[side] = course_of(state, passage->colliders[side]->body);
    const Course *bent = &courses[vec_length_squared(courses[1].bend) > vec_length_squared(courses[0].bend)];
    const float corner = vec_is_zero(bent->bend) ? 0 : bent->bend_time;
    if (corner > 0) follow_leg(passage, 0, corner);
    follow_leg(passage, corner, 1);
}

// ---- All pairs

typedef struct {
    State *state;
    const Rules *rules;
    WordArray *crossings;
    bool stepped;
    SharedCount count, lock;
    ContactCounts *counts;
} Job;

static void note_crossings(uint64_t *keys, const Passage *passage, uint32_t index) {
    for (uint32_t i = 0; i < passage->count; i++)
        keys[i] = (uint64_t)(clamp_f(passage->times[i], 0, 1) * TICKS) << TIME_SHIFT |
                  (uint64_t)index << ORDER_BITS | i;
}

static uint32_t index_of(uint64_t crossing) { return (uint32_t)(crossing >> ORDER_BITS); }

// No less than any point of one has moved, as the other sees it.
static float distance_moved(const State *state, const Pair *pair) {
    const Motion *a = motion_of(state, pair->bodies[0]), *b = motion_of(state, pair->bodies[1]);
    float distance = vec_length(vec_sub(b->shift, a->shift)) + a->swung + b->swung;
    for (int side = 0; side < 2; side++) {
        const Place place = place_of(state, pair->bodies[side]);
        if (is_awake(place) && mover_at(state, place)->strayed)
            distance += 2 * vec_length(mover_at(state, place)->bend);
    }
    return distance;
}

static void follow_pair(Job *job, uint32_t index, ContactCounts *counts) {
    Awake *awake = &job->state->awake;
    Pair *pair = &awake->pairs.items[index];
    const float moved = job->stepped ? distance_moved(job->state, pair) : 0;
    pair->slack -= moved;
    if (pair->slack >= 0) return;
    Passage passage = passage_of(job->state, job->rules, pair, &awake->caches.items[index], &counts->calls);
    if (moved >
        PASSING_SHARE * min_f(passage.shapes.shape_a->inner_radius, passage.shapes.shape_b->inner_radius))
        follow_courses(job->state, &passage);
    else if (ends_inside(&passage, &passage.shapes) != passage.inside)
        cross_at(&passage, 1);
    pair->slack = max_f(passage.slack, 0);
    counts->pairs++;
    if (passage.count)
        note_crossings(job->crossings->items + shared_add(&job->count, passage.count), &passage, index);
}

static void follow_chunk(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    Job *job = context;
    const Awake *awake = &job->state->awake;
    ContactCounts counts = {0};
    for (const uint32_t *index = awake->watched.items + begin; index < awake->watched.items + end; index++)
        if (awake->pairs.items[*index].unsolved) follow_pair(job, *index, &counts);
    spin_lock(&job->lock);
    cn_add_counts(job->counts, counts);
    spin_unlock(&job->lock);
}

static bool reserve_crossings(OverlapScratch *scratch, Memory *memory, uint32_t pairs) {
    return array_reserve(memory, &scratch->crossings, (uint64_t)pairs * MAX_CROSSINGS) &&
           array_reserve(memory, &scratch->spare, (uint64_t)pairs * MAX_CROSSINGS);
}

bool cn_prepare_overlaps(const Awake *awake, OverlapScratch *scratch, Memory *memory) {
    return reserve_crossings(scratch, memory, awake->watched.count);
}

void cn_follow_overlaps(State *state, OverlapScratch *scratch, Tools tools, bool stepped,
                        ContactCounts *counts) {
    Job job = {state, tools.rules, &scratch->crossings, stepped, .counts = counts};
    cn_parallel_for(tools.tasks, state->awake.watched.count, PAIRS_A_CHUNK, follow_chunk, &job);
    if (counts->pairs) mark_all(&state->awake.changed_pairing);
    const uint32_t count = shared_get(&job.count);
    cn_sort_keys(scratch->crossings.items, scratch->spare.items, count);
    for (uint32_t i = 0; i < count; i++)
        cn_toggle_touch(state, &state->awake.pairs.items[index_of(scratch->crossings.items[i])]);
}

// ---- Sensors that a stray had no pair with

// What a call has changed since may not have been there at the time.
static bool note_missed(void *context, uint32_t other) {
    Gathering *trail = context;
    const Collider *colliders = trail->state->catalog.colliders.items;
    return !((colliders[trail->collider].flags | colliders[other].flags) & CAIRN_SENSOR) ||
           place_of(trail->state, colliders[other].body) & PLACE_DISTURBED ||
           cn_gather_new_pair(trail, other);
}

static bool find_missed(const State *state, WordArray *missed, Tools tools) {
    Gathering trail = {state, tools, missed, .has_room = true};
    missed->count = 0;
    for (uint32_t i = 0; i < state->awake.movers.count; i++) {
        const Mover *mover = &state->awake.movers.items[i];
        if (!mover->strayed || place_of(state, mover->body) & PLACE_DISTURBED) continue;
        const Path path = actual_path(state, mover->body);
        const Bounds bounds = bounds_swept(path_bounds(mover, &path), mover->bend);
        FOR_COLLIDERS(collider, state, mover->body) {
            trail.collider = collider;
            cn_visit_colliders(state, bounds, note_missed, &trail);
        }
    }
    return trail.has_room;
}

static Pair passing_pair(const State *state, uint64_t key, bool touching) {
    const Collider *colliders = state->catalog.colliders.items;
    const uint32_t a = (uint32_t)(key >> 32), b = (uint32_t)key;
    return (Pair){{a, b},
                  {colliders[a].body, colliders[b].body},
                  .flags = CAIRN_SENSOR,
                  .touching = touching,
                  .flipped = is_sensor(&colliders[b])};
}

bool cn_look_back(State *state, OverlapScratch *scratch, Tools tools) {
    Awake *awake = &state->awake;
    WordArray *missed = &scratch->missed;
    if (!shared_get(&awake->strays)) return true;
    if (!find_missed(state, missed, tools) || !reserve_crossings(scratch, tools.memory, missed->count) ||
        !array_reserve_more(tools.memory, &awake->events.sensors, (uint64_t)missed->count * MAX_CROSSINGS))
        return false;
    cn_sort_keys(missed->items, scratch->spare.items, missed->count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < missed->count; i++) {
        if (i > 0 && missed->items[i] == missed->items[i - 1]) continue;
        const Pair pair = passing_pair(state, missed->items[i], false);
        CollisionCache cache = {0};
        CollisionCounts calls = {0};
        Passage passage = passage_of(state, tools.rules, &pair, &cache, &calls);
        follow_courses(state, &passage);
        passage.count -= passage.inside; // it is about to get a pair, which will report that
        if (passage.count) note_crossings(scratch->crossings.items + count, &passage, i);
        count += passage.count;
    }
    cn_sort_keys(scratch->crossings.items, scratch->spare.items, count);
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t crossing = scratch->crossings.items[i];
        Pair pair = passing_pair(state, missed->items[index_of(crossing)], crossing % 2);
        cn_toggle_touch(state, &pair);
    }
    for (uint32_t i = 0; i < awake->movers.count; i++) awake->movers.items[i].strayed = false;
    shared_set(&awake->strays, false);
    return true;
}

void cn_release_overlap_scratch(Memory *memory, OverlapScratch *scratch) {
    array_release(memory, &scratch->crossings);
    array_release(memory, &scratch->spare);
    array_release(memory, &scratch->missed);
}

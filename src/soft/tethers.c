// Each particle's distance from the nearest pin, along the body at rest: Dijkstra's search from all the pins
// at once. A particle is reached twice, by pins of different rigid bodies. Paths follow edges and cross
// hinges, so they are never too short, and on a grid at most 8% too long.
#include "soft/group.h"

#include <string.h>

typedef struct {
    uint32_t to, next; // the second is from the same particle
    float length;
} Road;

typedef struct {
    float length;
    uint32_t particle, pin;
} Arrival;

typedef struct {
    Memory *memory;
    const Soft *soft;
    IndexArray first_road;
    ARRAY(Road) roads;
    ARRAY(Arrival) heap;
    ARRAY(Tether) seconds;
} Survey;

static void add_road(Survey *survey, uint32_t a, uint32_t b, float length) {
    for (int way = 0; way < 2; way++) {
        uint32_t *first = &survey->first_road.items[way ? a : b];
        *array_push(&survey->roads) = (Road){way ? b : a, *first, length};
        *first = survey->roads.count - 1;
    }
}

// From tip to tip with the hinge laid flat, if that crosses its edge.
static void add_crossing(Survey *survey, const uint32_t *stored) {
    uint32_t corners[4];
    for (size_t k = 0; k < 4; k++) corners[k] = stored[k * BLOCK] / PARTICLE_FLOATS;
    const Vec3 *rest = survey->soft->work->fabric.pattern.rest.items;
    if (corners[0] == particle_count(survey->soft)) return;
    const Vec3 edge = vec_sub(rest[corners[1]], rest[corners[0]]), axis = vec_unit(edge);
    const Vec3 a = vec_sub(rest[corners[2]], rest[corners[0]]),
               b = vec_sub(rest[corners[3]], rest[corners[0]]);
    const float height = vec_length(vec_across(a, axis)), across = height + vec_length(vec_across(b, axis));
    const float along = vec_dot(vec_sub(b, a), axis), foot = vec_dot(a, axis) + along * height / across;
    if (foot >= 0 && foot <= vec_length(edge))
        add_road(survey, corners[2], corners[3], sqrtf(along * along + across * across));
}

static bool lay_roads(Survey *survey) {
    const Fabric *fabric = &survey->soft->work->fabric;
    const Vec3 *rest = fabric->pattern.rest.items;
    const uint32_t hinges = fabric->hinges.corners == 4 ? fabric->hinges.particles.count / 4 : 0;
    if (!array_resize(survey->memory, &survey->first_road, fabric->pattern.rest.count) ||
        !array_reserve(survey->memory, &survey->roads, 2 * (3 * (uint64_t)fabric->faces.count + hinges)))
        return false;
    memset(survey->first_road.items, 0xFF, survey->first_road.count * sizeof(uint32_t));
    for (uint32_t i = 0; i < 3 * fabric->faces.count; i++) {
        const Face *face = &fabric->faces.items[i / 3];
        const uint32_t a = face->corners[i % 3], b = face->corners[(i + 1) % 3];
        if (face->owned & 8u << i % 3) add_road(survey, a, b, vec_length(vec_sub(rest[a], rest[b])));
    }
    for (uint32_t i = 0; i < hinges; i++)
        add_crossing(survey, fabric->hinges.particles.items + (size_t)i / BLOCK * 4 * BLOCK + i % BLOCK);
    return true;
}

static bool expect(Survey *survey, Arrival arrival) {
    if (!array_reserve_more(survey->memory, &survey->heap, 1)) return false;
    Arrival *heap = survey->heap.items;
    uint32_t at = survey->heap.count++;
    for (; at && arrival.length < heap[(at - 1) / 2].length; at = (at - 1) / 2) heap[at] = heap[(at - 1) / 2];
    heap[at] = arrival;
    return true;
}

static Arrival take_nearest(Survey *survey) {
    Arrival *heap = survey->heap.items;
    const uint32_t count = --survey->heap.count;
    const Arrival nearest = heap[0], last = heap[count];
    uint32_t at = 0;
    for (uint32_t child = 1; child < count; at = child, child = 2 * child + 1) {
        child += child + 1 < count && heap[child + 1].length < heap[child].length;
        if (last.length <= heap[child].length) break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return nearest;
}

// Where an arrival would go, or null if the particle has no more use for it.
static Tether *place_for(const Survey *survey, uint32_t particle, uint32_t pin) {
    const Pin *pins = survey->soft->pins.items;
    Tether *first = &survey->soft->work->tethers.items[particle], *second = &survey->seconds.items[particle];
    return first->pin == NONE                                                     ? first
           : second->pin == NONE && pins[first->pin].body.id != pins[pin].body.id ? second
                                                                                  : NULL;
}

static bool search(Survey *survey) {
    const Workspace *work = survey->soft->work;
    for (uint32_t i = 0; i < work->tethers.count; i++) {
        work->tethers.items[i] = survey->seconds.items[i] = (Tether){NONE, 0};
        if (work->pin_of.items[i] != NONE && !expect(survey, (Arrival){0, i, work->pin_of.items[i]}))
            return false;
    }
    while (survey->heap.count) {
        const Arrival arrival = take_nearest(survey);
        Tether *tether = place_for(survey, arrival.particle, arrival.pin);
        if (!tether) continue;
        *tether = (Tether){arrival.pin, arrival.length};
        for (uint32_t i = survey->first_road.items[arrival.particle]; i != NONE;
             i = survey->roads.items[i].next) {
            const Road road = survey->roads.items[i];
            if (place_for(survey, road.to, arrival.pin) &&
                !expect(survey, (Arrival){arrival.length + road.length, road.to, arrival.pin}))
                return false;
        }
    }
    for (uint32_t i = 0; i < work->tethers.count; i++)
        if (work->pin_of.items[i] != NONE) work->tethers.items[i] = survey->seconds.items[i];
    return true;
}

// Two words for each pin.
static uint64_t word_for(const Soft *soft, uint32_t index) {
    const Pin *pin = &soft->pins.items[index / 2];
    return index % 2                                            ? pin->body.id
           : soft->work->holds.items[index / 2].carrier == NONE ? NONE
                                                                : pin->particle;
}

bool cn_plan_tethers(Memory *memory, Soft *soft) {
    Workspace *work = soft->work;
    bool same = work->tethered.count == 2 * soft->pins.count;
    for (uint32_t i = 0; same && i < work->tethered.count; i++)
        same = work->tethered.items[i] == word_for(soft, i);
    if (same) return true;
    Survey survey = {.memory = memory, soft};
    const bool done = array_renew(memory, &work->tethered, 2 * (uint64_t)soft->pins.count) &&
                      array_resize(memory, &work->tethers, particle_count(soft)) &&
                      array_resize(memory, &survey.seconds, particle_count(soft)) && lay_roads(&survey) &&
                      search(&survey);
    for (uint32_t i = 0; done && i < 2 * soft->pins.count; i++)
        *array_push(&work->tethered) = word_for(soft, i);
    array_release(memory, &survey.first_road), array_release(memory, &survey.roads);
    array_release(memory, &survey.heap), array_release(memory, &survey.seconds);
    return done;
}

#include "dynamics/history/copy.h"

#include <string.h>

// Declares `entry`, once in a function.
#define FOR_EACH_ARRAY()                                                                                     \
    uint32_t array_count;                                                                                    \
    for (const StateArray *entry = cn_state_arrays(&array_count); array_count--; entry++)

bool cn_reserve_to_restore(Memory *memory, State *to, const State *from) {
    FOR_EACH_ARRAY() {
        if (!raw_array_reserve(memory, array_in(to, entry), entry->item_size, array_in(from, entry)->count))
            return false;
    }
    return array_reserve(memory, &to->awake.disturbed, from->catalog.bodies.count) &&
           array_reserve(memory, &to->awake.watched, from->awake.pairs.count);
}

static bool has_room_for(const State *to, const State *from) {
    FOR_EACH_ARRAY() {
        if (array_in(to, entry)->capacity < array_in(from, entry)->count) return false;
    }
    return true;
}

bool cn_reserve_to_snapshot(Memory *memory, State *to, const State *from, bool is_first) {
    enum { SPARE_BYTES = 2048 };
    if (!is_first && has_room_for(to, from)) return true;
    FOR_EACH_ARRAY() {
        const RawArray *array = array_in(from, entry);
        const uint64_t ample = 2 * (uint64_t)array->count + SPARE_BYTES / entry->item_size;
        if (!raw_array_reserve(memory, array_in(to, entry), entry->item_size,
                               is_first && ample < array->capacity ? ample : array->capacity))
            return false;
    }
    return true;
}

// ---- One array

// A core waits on memory through a large copy. With several streams under way it waits a quarter less than
// memcpy does.
static void copy_bytes(char *to, const char *from, size_t size) {
    enum { STREAMS = 4, LEAD = 512, LEAST_STREAMED = 1 << 18 };
    const size_t stream = size < LEAST_STREAMED ? 0 : size / STREAMS / CACHE_LINE * CACHE_LINE;
    for (size_t line = 0; line < stream; line += CACHE_LINE) {
        UNROLL for (size_t i = 0; i < STREAMS; i++) {
            const size_t at = i * stream + line;
            prefetch_past(from + at, LEAD), prefetch_to_write(to + at, LEAD);
            memcpy(to + at, from + at, CACHE_LINE);
        }
    }
    memcpy(to + STREAMS * stream, from + STREAMS * stream, size - STREAMS * stream);
}

// Passes a reference from one geometry to another. Either may be null.
static void pass_reference(const StateArray *entry, const void *old, const void *next) {
    if (entry->offset == offsetof(State, catalog.colliders)) {
        cairn_shape *before = old ? ((const Collider *)old)->shape : NULL,
                    *after = next ? ((const Collider *)next)->shape : NULL;
        if (before != after) cairn_shape_retain(after), cairn_shape_release(before);
    } else {
        cairn_path *before = old ? ((const JointDetail *)old)->path : NULL,
                   *after = next ? ((const JointDetail *)next)->path : NULL;
        if (before != after) cairn_path_retain(after), cairn_path_release(before);
    }
}

// A record that is past the end of `from` only gives up its geometry.
static void copy_records(const StateArray *entry, RawArray *to, const RawArray *from, size_t first,
                         size_t end) {
    const size_t size = entry->item_size, copied = end < from->count ? end : from->count;
    if (entry->offset == offsetof(State, catalog.colliders) ||
        entry->offset == offsetof(State, catalog.joint_details))
        for (size_t i = first; i < end; i++)
            pass_reference(entry, i < to->count ? (char *)to->items + i * size : NULL,
                           i < from->count ? (char *)from->items + i * size : NULL);
    if (first < copied)
        copy_bytes((char *)to->items + first * size, (char *)from->items + first * size,
                   (copied - first) * size);
}

// Of the records that both have. Neighbouring marks that differ make one copy.
static void copy_differing(const StateArray *entry, RawArray *to, const uint32_t *own, const RawArray *from,
                           const uint32_t *other) {
    const uint32_t count = min_u32(to->count, from->count), marks = marks_in_use(count);
    for (uint32_t mark = 0; mark < marks; mark++) {
        const size_t first_mark = mark;
        while (mark < marks && own[mark] != other[mark]) mark++;
        if (mark == first_mark) continue;
        FOR_MARKED_RUNS(first, first_mark, count) {
            const size_t end = first + (mark - first_mark) * MARK_RUN;
            copy_records(entry, to, from, first, end < count ? end : count);
        }
    }
}

// ---- All of them

void cn_copy_state(State *to, const Versions *to_versions, const State *from, const Versions *from_versions) {
    const State own = *to;
    *to = *from;
    FOR_EACH_ARRAY() {
        RawArray array = *array_in(&own, entry);
        const RawArray *source = array_in(from, entry);
        const Track track = to_versions ? entry->track : UNTRACKED;
        if (track != UNTRACKED && to_versions->newest[track] != from_versions->newest[track])
            copy_differing(entry, &array, to_versions->by_mark[track], source, from_versions->by_mark[track]);
        copy_records(entry, &array, source, track == UNTRACKED ? 0 : min_u32(array.count, source->count),
                     max_u32(array.count, source->count));
        *array_in(to, entry) = (RawArray){array.items, source->count, array.capacity};
    }
}

void cn_copy_versions(Versions *to, const Versions *from) {
    for (Track track = 0; track < TRACKS; track++) {
        if (to->newest[track] == from->newest[track]) continue;
        to->newest[track] = from->newest[track];
        memcpy(to->by_mark[track], from->by_mark[track], sizeof to->by_mark[track]);
    }
}

void cn_release_state(Memory *memory, State *state) {
    FOR_EACH_ARRAY() {
        RawArray *array = array_in(state, entry);
        copy_records(entry, array, &(RawArray){0}, 0, array->count);
        cn_array_release(memory, array, entry->item_size);
    }
}

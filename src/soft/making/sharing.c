// Finding the edges and faces that cells share.
#include "core/sort.h"
#include "soft/making/pattern.h"

// Two stable sorts, by the lower halves of the keys and then by the upper.
bool cn_order_by_keys(Memory *memory, const WordArray *keys, IndexArray *order) {
    const uint32_t count = keys->count;
    WordArray room = {0};
    const bool done = array_resize(memory, order, count) && array_resize(memory, &room, 3 * (uint64_t)count);
    if (done && count) {
        uint64_t *lower = room.items, *upper = lower + count, *spare = upper + count;
        for (uint32_t i = 0; i < count; i++) lower[i] = keys->items[i] << 32 | i;
        cn_sort_by_upper_half(lower, spare, count);
        for (uint32_t i = 0; i < count; i++) upper[i] = keys->items[(uint32_t)lower[i]] >> 32 << 32 | i;
        cn_sort_by_upper_half(upper, spare, count);
        for (uint32_t i = 0; i < count; i++) order->items[i] = (uint32_t)lower[(uint32_t)upper[i]];
    }
    array_release(memory, &room);
    return done;
}

// Links each number to the next that has its key, and the last of those to the first.
static bool link_equals(Memory *memory, const WordArray *keys, IndexArray *next) {
    IndexArray order = {0};
    const bool done = cn_order_by_keys(memory, keys, &order) && array_resize(memory, next, keys->count);
    for (uint32_t i = 0, first = 0; done && i < order.count; i++) {
        const bool last =
            i + 1 == order.count || keys->items[order.items[i + 1]] != keys->items[order.items[i]];
        next->items[order.items[i]] = order.items[last ? first : i + 1];
        if (last) first = i + 1;
    }
    array_release(memory, &order);
    return done;
}

bool cn_link_sides(Memory *memory, const IndexArray *triangles, IndexArray *next) {
    WordArray keys = {0};
    bool done = array_resize(memory, &keys, triangles->count);
    for (uint32_t i = 0; done && i < keys.count; i++)
        keys.items[i] = key_of(0, triangles->items[i], triangles->items[side_after(i)]);
    done = done && link_equals(memory, &keys, next);
    array_release(memory, &keys);
    return done;
}

// Face 4t + k of tetrahedron t is the one without its corner k.
static uint32_t face_corner(const IndexArray *tetrahedra, uint32_t face, int corner) {
    static const uint8_t corners[4][3] = {{1, 2, 3}, {0, 3, 2}, {0, 1, 3}, {0, 2, 1}};
    return tetrahedra->items[face / 4 * 4 + corners[face % 4][corner]];
}

bool cn_find_skin(Memory *memory, const IndexArray *tetrahedra, IndexArray *triangles) {
    WordArray keys = {0};
    IndexArray next = {0};
    bool done = array_resize(memory, &keys, tetrahedra->count);
    for (uint32_t i = 0; done && i < keys.count; i++)
        keys.items[i] = key_of(face_corner(tetrahedra, i, 0), face_corner(tetrahedra, i, 1),
                               face_corner(tetrahedra, i, 2));
    done = done && link_equals(memory, &keys, &next);
    for (uint32_t i = 0; done && i < next.count; i++) {
        if (next.items[i] != i) continue;
        done = array_reserve_more(memory, triangles, 3);
        for (int k = 0; done && k < 3; k++) *array_push(triangles) = face_corner(tetrahedra, i, k);
    }
    array_release(memory, &keys), array_release(memory, &next);
    return done;
}

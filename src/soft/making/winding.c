// Turning triangles to agree with their neighbours, and closed pieces to face out.
#include "core/bounds.h"
#include "core/precise.h"
#include "soft/making/pattern.h"

enum { UNSEEN, KEPT, TURNED };
enum { MOST_WITH_HOLLOWS = 256 }; // pieces that are searched for the one round another

typedef struct {
    double volume; // negative if it faces in
    Bounds bounds;
    bool is_wrong;
} Piece;

typedef struct {
    Pattern *pattern;
    IndexArray next, queue;
    ByteArray fates; // by triangle
    IndexArray piece_of;
    ARRAY(Piece) pieces;
    double area;
} Winding;

static uint8_t other_fate(uint8_t fate) { return (uint8_t)(KEPT + TURNED - fate); }

static bool refuse_edge(const Pattern *pattern, uint32_t side, const char *fault, cairn_error *error) {
    const Vec3 a = pattern->rest.items[pattern->cells.items[side]],
               b = pattern->rest.items[pattern->cells.items[side_after(side)]];
    return cn_fail(error, CAIRN_INVALID_ARGUMENT,
                   "the triangles must be closed, but the edge from (%g, %g, %g) to (%g, %g, %g) %s",
                   (double)a.x, (double)a.y, (double)a.z, (double)b.x, (double)b.y, (double)b.z, fault);
}

// Goes through the piece that holds a triangle. Most of its triangles keep their winding.
static bool wind_piece(Winding *winding, uint32_t first, cairn_error *error) {
    const uint32_t *corners = winding->pattern->cells.items, *next = winding->next.items;
    const bool closed = is_closed(winding->pattern->kind);
    uint8_t *fates = winding->fates.items;
    uint32_t turned = 0;
    winding->queue.count = 0, *array_push(&winding->queue) = first, fates[first] = KEPT;
    for (uint32_t i = 0; i < 3 * winding->queue.count; i++) {
        const uint32_t own = winding->queue.items[i / 3], side = 3 * own + i % 3, other = next[side];
        const uint8_t fate = corners[side] == corners[other] ? other_fate(fates[own]) : fates[own];
        const char *fault = other == side         ? "borders a hole, or a triangle that has no area"
                            : next[other] != side ? "has more than two"
                            : fates[other / 3] && fates[other / 3] != fate
                                ? "shows that they have only one side"
                                : NULL;
        if (fault && closed) return refuse_edge(winding->pattern, side, fault, error);
        if (fault || fates[other / 3]) continue;
        fates[other / 3] = fate, turned += fate == TURNED, *array_push(&winding->queue) = other / 3;
    }
    for (uint32_t i = 0; 2 * turned > winding->queue.count && i < winding->queue.count; i++)
        fates[winding->queue.items[i]] = other_fate(fates[winding->queue.items[i]]);
    return true;
}

// ---- Closed pieces

static bool measure_piece(Memory *memory, Winding *winding, cairn_error *error) {
    const Vec3 *rest = winding->pattern->rest.items;
    Piece piece = {.bounds = bounds_empty()};
    for (uint32_t i = 0; i < winding->queue.count; i++) {
        const uint32_t triangle = winding->queue.items[i],
                       *cell = winding->pattern->cells.items + 3 * (size_t)triangle;
        const Vec3 at[3] = {rest[cell[0]], rest[cell[1]], rest[cell[2]]};
        const Point twice = precise_area(precise(at[0]), precise(at[1]), precise(at[2]));
        const double volume = precise_dot(twice, precise_sub(precise(at[0]), precise(rest[0]))) / 6;
        piece.volume += winding->fates.items[triangle] == TURNED ? -volume : volume;
        for (int k = 0; k < 3; k++) piece.bounds = bounds_with_point(piece.bounds, at[k]);
        winding->area += precise_length(twice) / 2;
        winding->piece_of.items[triangle] = winding->pieces.count;
    }
    if (!array_reserve_more(memory, &winding->pieces, 1)) return fail_making(error);
    *array_push(&winding->pieces) = piece;
    return true;
}

// A piece is the wall of a hollow if it lies within a larger one and faces the other way.
static bool faces_wrongly(const Winding *winding, const Piece *piece) {
    const Piece *outermost = piece;
    for (uint32_t i = 0; i < min_u32(winding->pieces.count, MOST_WITH_HOLLOWS); i++) {
        const Piece *other = &winding->pieces.items[i];
        if (fabs(other->volume) > fabs(outermost->volume) && bounds_contain(&other->bounds, &piece->bounds))
            outermost = other;
    }
    return outermost->volume < 0;
}

static bool face_out(Winding *winding, cairn_error *error) {
    double volume = 0;
    for (uint32_t i = 0; i < winding->pieces.count; i++) {
        Piece *piece = &winding->pieces.items[i];
        piece->is_wrong = faces_wrongly(winding, piece);
        volume += piece->is_wrong ? -piece->volume : piece->volume;
    }
    for (uint32_t i = 0; i < winding->fates.count; i++)
        if (winding->pieces.items[winding->piece_of.items[i]].is_wrong)
            winding->fates.items[i] = other_fate(winding->fates.items[i]);
    return volume > 1e-6 * winding->area * sqrt(winding->area) ||
           cn_fail(error, CAIRN_INVALID_ARGUMENT, "the triangles enclose no volume");
}

bool cn_orient(Memory *memory, Pattern *pattern, cairn_error *error) {
    const uint32_t count = pattern->cells.count / 3;
    const bool closed = is_closed(pattern->kind);
    Winding winding = {.pattern = pattern};
    bool done =
        (cn_link_sides(memory, &pattern->cells, &winding.next) &&
         array_resize(memory, &winding.fates, count) && array_reserve(memory, &winding.queue, count) &&
         array_resize(memory, &winding.piece_of, closed ? count : 0)) ||
        fail_making(error);
    for (uint32_t i = 0; done && i < winding.fates.count; i++) winding.fates.items[i] = UNSEEN;
    for (uint32_t i = 0; done && i < winding.fates.count; i++)
        done = winding.fates.items[i] ||
               (wind_piece(&winding, i, error) && (!closed || measure_piece(memory, &winding, error)));
    done = done && (!closed || face_out(&winding, error));
    for (uint32_t i = 0; done && i < winding.fates.count; i++)
        if (winding.fates.items[i] == TURNED) turn_over(pattern->cells.items + 3 * (size_t)i);
    array_release(memory, &winding.next), array_release(memory, &winding.queue);
    array_release(memory, &winding.fates), array_release(memory, &winding.piece_of);
    array_release(memory, &winding.pieces);
    return done;
}

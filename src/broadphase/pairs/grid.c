#include "broadphase/pairs/grid.h"

#include "broadphase/kernels/kernels.h"

// A cell is from this many to that many boxes wide. Narrow cells repeat many boxes, and wide ones could hold
// a whole group of boxes that the survey has taken to be spread out.
#define NARROWEST_CELL 4.0f
#define WIDEST_CELL 24.0f

#define WANTED_WINDOW                                                                                        \
    3.0f // boxes that start within the length of one, so that a sweep seldom takes a second step

enum { FEWEST_BOXES_A_BIN = 64, MOST_BOXES_A_BIN = 2048 }; // the second fits the cache

typedef struct {
    const BoxSearch *search;
    int axis; // of the sweep
    CellRuler rulers[2];
    uint32_t wrap[2]; // the bits of a cell's number that pick its bin
} Layout;

static uint32_t bins_in(const Layout *layout) { return (layout->wrap[0] + 1) * (layout->wrap[1] + 1); }

static Layout plan_grid(const BoxSearch *search, const Survey *survey, uint32_t halvings) {
    const Vec3 room = room_in(survey);
    Layout layout = {search, .axis = vec_greatest_axis(room)};
    const int across[2] = {(layout.axis + 1) % 3, (layout.axis + 2) % 3};
    float widths[2] = {room.raw[across[0]], room.raw[across[1]]}; // of a bin, in boxes
    for (uint32_t boxes = search->set.count - search->set.gaps; bins_in(&layout) < MOST_BINS; boxes /= 2) {
        const int wider = widths[1] > widths[0];
        const bool pays = boxes >= 2 * FEWEST_BOXES_A_BIN && widths[wider] >= 1.25f * NARROWEST_CELL &&
                          (float)boxes > WANTED_WINDOW * room.raw[layout.axis];
        if (!pays && boxes <= MOST_BOXES_A_BIN) break;
        layout.wrap[wider] = 2 * layout.wrap[wider] + 1, widths[wider] /= 2;
    }
    for (int k = 0; k < 2; k++) widths[k] = clamp_f(widths[k], NARROWEST_CELL, WIDEST_CELL);
    for (; halvings && bins_in(&layout) > 1; halvings--) {
        const int finer = layout.wrap[1] > layout.wrap[0];
        layout.wrap[finer] /= 2, widths[finer] *= 2;
    }
    for (int k = 0; k < 2; k++)
        layout.rulers[k] = (CellRuler){across[k], survey->centre.raw[across[k]],
                                       1 / (widths[k] * survey->size.raw[across[k]])};
    return layout;
}

static inline uint32_t bin_at(const Layout *layout, int32_t u, int32_t v) {
    return ((uint32_t)u & layout->wrap[0]) * (layout->wrap[1] + 1) + ((uint32_t)v & layout->wrap[1]);
}

// Into every bin but its home. It covers at most one turn of the grid along each axis.
static void deal_visits(const Layout *layout, Dealer *dealer, const CellSpans spans[2], uint32_t i,
                        uint32_t id) {
    const BoxSet *set = &layout->search->set;
    const uint32_t tag = home_tag(set, id);
    const uint32_t last_u = min_u32((uint32_t)(spans[0].last[i] - spans[0].first[i]), layout->wrap[0]);
    const uint32_t last_v = min_u32((uint32_t)(spans[1].last[i] - spans[1].first[i]), layout->wrap[1]);
    for (uint32_t left = (last_u + 1) * (last_v + 1) - 1, u = last_u, v = last_v; left; left--) {
        const uint32_t visits = (uint32_t)(u > 0) << layout->rulers[0].axis | (uint32_t)(v > 0)
                                                                                  << layout->rulers[1].axis;
        deal(dealer, bin_at(layout, spans[0].first[i] + (int32_t)u, spans[1].first[i] + (int32_t)v),
             &set->boxes[id], tag | visits * VISITS);
        u -= v == 0, v = v ? v - 1 : last_v;
    }
}

// Which boxes straddle a border cannot be predicted, so they are listed with no branch and seen to
// afterwards.
static void deal_into_columns(void *context, Dealer *shared_dealer, uint32_t begin, uint32_t end) {
    const Layout layout = *(const Layout *)context;
    const BoxSet set = layout.search->set;
    Dealer dealer = *shared_dealer;
    for (uint32_t block = begin; block < end && !is_overflowing(&dealer); block += CELL_BLOCK) {
        const uint32_t count = min_u32(end - block, CELL_BLOCK);
        CellSpans spans[2];
        uint32_t straddlers[CELL_BLOCK], straddling = 0;
        layout.search->kernels->find_cells(set.boxes + block, count, layout.rulers, spans);
        for (uint32_t i = 0; i < count; i++) {
            const int32_t more_cells =
                (spans[0].last[i] - spans[0].first[i]) | (spans[1].last[i] - spans[1].first[i]);
            prefetch_past(&set.boxes[block + i], CELL_BLOCK * sizeof(Bounds));
            if (more_cells < 0) continue;
            deal(&dealer, bin_at(&layout, spans[0].first[i], spans[1].first[i]), &set.boxes[block + i],
                 home_tag(&set, block + i));
            straddlers[straddling] = i;
            straddling += more_cells > 0;
        }
        for (uint32_t k = 0; k < straddling; k++)
            deal_visits(&layout, &dealer, spans, straddlers[k], block + straddlers[k]);
    }
    *shared_dealer = dealer;
}

bool cn_grid_pairs(const BoxSearch *search, const Survey *survey, Bins *bins, Grid *grid) {
    for (;; grid->halvings++) {
        Layout layout = plan_grid(search, survey, grid->halvings);
        const Dealing dealing = cn_deal_boxes(search, bins, bins_in(&layout), deal_into_columns, &layout);
        if (dealing == TOO_MANY_ENTRIES) continue;
        if (dealing != DEALT || !cn_visit_rows(search, bins, (RowVisit){.axis = layout.axis})) return false;
        // Twice the bins make about twice the extra entries.
        if (grid->halvings && bins->dealt < search->set.count + search->set.count / 3) grid->halvings--;
        return true;
    }
}

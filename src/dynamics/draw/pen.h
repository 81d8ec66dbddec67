// The lines that debug drawing is made of.
#ifndef CAIRN_DYNAMICS_DRAW_PEN_H
#define CAIRN_DYNAMICS_DRAW_PEN_H

#include "cairn/draw.h"
#include "dynamics/state.h"

// It draws in a frame, with a colour.
typedef struct {
    const cairn_drawer *drawer;
    Pose frame;
    cairn_colour colour;
} Pen;

static inline void draw_line(const Pen *pen, Vec3 from, Vec3 to) {
    pen->drawer->line(pen->drawer->context, pose_apply(&pen->frame, from), pose_apply(&pen->frame, to),
                      pen->colour);
}

static inline bool is_in_view(const cairn_drawer *drawer, Point point) {
    return point_is_within(&drawer->view, point);
}

static inline Bounds view_bounds(const cairn_drawer *drawer) {
    return bounds_union(bounds_at(drawer->view.min, (Bounds){0}), bounds_at(drawer->view.max, (Bounds){0}));
}

void cn_draw_box(const Pen *pen, Bounds box);
void cn_draw_point(const Pen *pen, Vec3 at);

// A shape at the pen's frame, in lines.
void cn_draw_outline(const Pen *pen, const cairn_shape *shape);

// Its frames and limits.
void cn_draw_joint(const cairn_drawer *drawer, const State *state, uint32_t joint);

#endif

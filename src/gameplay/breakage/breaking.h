// Replacing a body by its pieces.
#ifndef CAIRN_GAMEPLAY_BREAKAGE_BREAKING_H
#define CAIRN_GAMEPLAY_BREAKAGE_BREAKING_H

#include "gameplay/calls.h"

typedef struct {
    Vec3 velocity, spin;
} Flight;

static inline Flight flight_of(const cairn_world *world, cairn_body body) {
    return (Flight){vec_import(cairn_body_velocity(world, body)),
                    vec_import(cairn_body_angular_velocity(world, body))};
}

// Whether it is a body with one collider, which is convex if it has `to_be_cut`.
bool cn_check_breakable_body(Call *call, cairn_body body, bool to_be_cut);

// Returns how many children it has, or zero if it will not do.
uint32_t cn_count_pieces(cairn_error *error, const cairn_shape *pieces);

// Both have been checked, and the body is taken to be in this flight. `bodies` gets a handle for each piece,
// whose collider has the body's flags less `dropped_flags`.
bool cn_break_body(Call *call, cairn_body body, const cairn_shape *pieces, Flight flight,
                   uint32_t dropped_flags, cairn_body *bodies);

#endif

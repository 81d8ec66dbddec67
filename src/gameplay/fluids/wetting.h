// How much of a shape is under water, and what that makes of its motion. All is in world axes, about the
// body's centre of mass. A motion, or a force with its torque, is six numbers.
#ifndef CAIRN_GAMEPLAY_FLUIDS_WETTING_H
#define CAIRN_GAMEPLAY_FLUIDS_WETTING_H

#include "gameplay/fluids/skins.h"

typedef struct {
    Entry entry;
    cairn_water_def def; // `up` is of unit length
} Water;

// The water as it is now.
typedef struct {
    uint64_t id;
    cairn_water_def def;
    cairn_waves waves; // with no function if it is still
    double time;
    // m above the surface at which drag begins. Otherwise what draws less than a step's fall would never stop
    // hopping.
    float margin;
} Sea;

static inline Sea sea_of(const Gameplay *gameplay, const Water *water) {
    return (Sea){water->entry.id, water->def, water->def.wave_height > 0 ? gameplay->waves : (cairn_waves){0},
                 gameplay->kept.water_time, 0};
}

// How deep a point is, and how the waves move the water there.
typedef struct {
    float depth;
    Vec3 velocity;
} Sounding;

Sounding cn_sound(const Sea *sea, Point point);

// Under the still surface.
static inline float still_depth(const cairn_water_def *water, Point point) {
    return (float)precise_dot(precise_sub(water->surface, point), precise(vec_import(water->up)));
}

// Lists in `nearby` the dynamic colliders whose bounds the water may reach. False if memory ran out.
bool cn_find_bathers(Gameplay *gameplay, const cairn_world *world, const cairn_water_def *water);

typedef struct {
    float at[6][6];
} Matrix6;

// With J = (n, r x n) for a normal n at the arm r, a motion V moves the surface outward at J . V.
typedef struct {
    float volume;
    Vec3 moment; // the integral of r over that
    // Of J J' over the water plane, with n up: a displacement D gains (up, 0) . plane D of volume.
    Matrix6 plane;
    Matrix6 facing; // of J J' / 2 over the wet surface: the area that it shows to each motion
    float area;     // of the wet surface
    float spread;   // the integral of r^2 over that
    Vec3 flow;      // and of the waves' velocity
    bool breaks_surface;
} Wetting;

void cn_wet(const Sea *sea, const Skin *skin, const Pose *pose, Point centre, Wetting *wetting);

#endif

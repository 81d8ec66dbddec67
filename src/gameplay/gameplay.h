// The module that holds a world's characters, vehicles, ragdolls, fluids and breakable bodies.
//
// Before a step each kind plans into scratch and adds its couplings, which can be done again if memory runs
// out. Its state changes only within the solver or after it.
#ifndef CAIRN_GAMEPLAY_GAMEPLAY_H
#define CAIRN_GAMEPLAY_GAMEPLAY_H

#include "cairn/cairn.h"
#include "core/maths.h"
#include "gameplay/table.h"

typedef enum { CHARACTERS, VEHICLES, RAGDOLLS, WATERS, AIRFOILS, THRUSTERS, BREAKABLES, KINDS } KindNumber;

extern const Kind cn_character_kind, cn_vehicle_kind, cn_ragdoll_kind, cn_water_kind, cn_airfoil_kind,
    cn_thruster_kind, cn_breakable_kind;
extern const Layout cn_air_layout;

// From its lowest bit, an id is 16 bits of the world's id, 4 of kind, and the count of changes.
enum { KIND_PLACE = 16, SERIAL_SHIFT = 20 };

#define DEFAULT_AIR ((cairn_air){.density = 1.2f})

// All that is saved.
typedef struct {
    uint64_t changes;  // objects made, and settings of the world's; each new id has this in it
    double water_time; // s
    cairn_air air;
    Table tables[KINDS];
    ARRAY(cairn_breakage) breakages;
    ARRAY(cairn_body) pieces;
} Kept;

typedef ARRAY(cairn_nearby_collider) NearbyArray;

typedef struct {
    Kept kept, offered; // the second is what a load has checked, and holds no references
    cairn_waves waves;
    Memory memory;
    // Scratch.
    ARRAY(struct Stride) strides;
    ARRAY(struct Surroundings) surroundings; // by thread
    ARRAY(struct Drive) drives;
    ARRAY(struct Footprint) footprints;
    ARRAY(struct Quad) quads;
    ARRAY(struct Float) floats;
    ARRAY(struct Skin) skins;
    ARRAY(struct Jet) jets;
    NearbyArray nearby;
} Gameplay;

#define GAMEPLAY_MODULE "cairn.gameplay"

bool cn_add_gameplay(cairn_world *world, cairn_error *error);

// ---- Each kind's part in a step. Those before it return false if memory ran out.

bool cn_plan_characters(Gameplay *gameplay, cairn_world *world);
void cn_finish_characters(Gameplay *gameplay, cairn_world *world);
void cn_release_surroundings(Gameplay *gameplay);

bool cn_plan_vehicles(Gameplay *gameplay, cairn_world *world);
void cn_draw_wheels(void *gameplay, const cairn_world *world, const cairn_drawer *drawer);

bool cn_plan_water(Gameplay *gameplay, cairn_world *world);
bool cn_plan_air(Gameplay *gameplay, cairn_world *world);

void cn_settle_ragdolls(Gameplay *gameplay, cairn_world *world);

void cn_break_struck_bodies(Gameplay *gameplay, cairn_world *world);

// Of those arrays whose items only their own kind knows.
void cn_release_drives(Gameplay *gameplay);
void cn_release_floats(Gameplay *gameplay);
void cn_release_jets(Gameplay *gameplay);

#endif

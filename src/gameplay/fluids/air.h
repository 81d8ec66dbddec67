// What a world keeps of airfoils and thrusters. Each def's body is that of its entry.
#ifndef CAIRN_GAMEPLAY_FLUIDS_AIR_H
#define CAIRN_GAMEPLAY_FLUIDS_AIR_H

#include "gameplay/calls.h"

typedef struct {
    Entry entry;
    cairn_airfoil_def def;
} Airfoil;

typedef struct {
    Entry entry;
    cairn_thruster_def def;
} Thruster;

#endif

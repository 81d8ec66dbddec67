// One step of one character, planned from the world as it stands. Planning changes nothing else.
#ifndef CAIRN_GAMEPLAY_CHARACTER_STRIDE_H
#define CAIRN_GAMEPLAY_CHARACTER_STRIDE_H

#include "core/levers.h"
#include "gameplay/character/obstacles.h"

enum { MAX_PUSHED = 4 };

// A dynamic body that it stands on or walks into.
typedef struct {
    cairn_body body;
    Vec3 arm, direction; // from the body's centre; the way that it is pushed
    float speed;         // that a push aims for, or at which the character and its ground part
    float most, force;   // N
    Lever lever;
} Touch;

typedef struct Stride {
    uint64_t id;
    bool active, planned;
    Gait gait;
    float mass, dt;
    Touch support; // with no body if the ground is not dynamic
    float stamp;   // m/s that the character lost in landing on that, or gained in jumping from it
    uint32_t push_count;
    Touch pushes[MAX_PUSHED];
} Stride;

// False if the surroundings had no room.
bool cn_plan_stride(Scout *scout, Stride *stride);

#endif

// The shaders in shaders/, linked in pairs.
#ifndef CAIRN_DEMOS_PROGRAMS_H
#define CAIRN_DEMOS_PROGRAMS_H

#include "app/common.h"

typedef enum {
    SHADOW_PROGRAM,
    SHAPE_PROGRAM,
    SKY_PROGRAM,
    LINE_PROGRAM,
    OCCLUSION_PROGRAM,
    COMPOSE_PROGRAM,
    FLAT_PROGRAM,
    PROGRAMS
} Program;

// Each texture stays on a unit of its own, which the shaders' samplers are set to.
typedef enum { SHADOW_UNIT, DEPTH_UNIT, COLOUR_UNIT, OCCLUSION_UNIT, FONT_UNIT, SAMPLED_UNITS } Unit;

bool link_programs(GLuint programs[PROGRAMS], cairn_error *error);

#endif

// A frame, in passes: shadows; solid shapes, sky, glass and lines, all multisampled; occlusion; and what lies
// over it.
#ifndef CAIRN_DEMOS_RENDERER_H
#define CAIRN_DEMOS_RENDERER_H

#include "app/batches.h"
#include "app/programs.h"

typedef struct {
    cairn_vec3 from, to; // from the eye
    Tint tint;           // with its width in half points
} Line;

typedef struct {
    float corners[4], glyph[4];
    Tint tint;
} Flat;

typedef enum { HIDDEN_LINES, X_RAY_LINES, LINE_KINDS } LineKind; // the second show faintly through shapes

// What is to be drawn.
typedef struct {
    Batches batches;
    List lines[LINE_KINDS], flats;
} Contents;

typedef enum {
    SHADOW_TARGET,
    SAMPLED_TARGET,
    RESOLVED_TARGET,
    OCCLUSION_TARGET,
    PICTURE_TARGET,
    TARGETS
} Target;

// Its objects go with the context.
typedef struct {
    GLuint programs[PROGRAMS], targets[TARGETS];
    GLuint textures[FONT_UNIT], sampled_colours, sampled_depths, picture;
    GLuint frame, stream, line_array, flat_array, empty_array;
    int width, height;
} Renderer;

bool renderer_start(Renderer *renderer, cairn_error *error);

// In pixels. False if OpenGL cannot draw a picture of that size.
bool renderer_resize(Renderer *renderer, int width, int height);

// Into the picture's target. Returns the number of draw calls.
uint32_t renderer_draw(const Renderer *renderer, const Contents *contents, const Camera *camera,
                       const Light *light, const Input *input);

#endif

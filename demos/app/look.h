// How the application layer draws a body: its user value is a colour, 0xRRGGBB, and one of these finishes.
// Zero leaves the choice to the layer. This header needs no OpenGL, so a scene that is only stepped can use
// it.
#ifndef CAIRN_DEMOS_LOOK_H
#define CAIRN_DEMOS_LOOK_H

enum {
    FINISH_SHIFT = 24,
    MATTE = 0 << FINISH_SHIFT,
    METAL = 1 << FINISH_SHIFT,
    TILED = 2 << FINISH_SHIFT,   // in squares of a metre, to give a sense of scale
    TERRAIN = 3 << FINISH_SHIFT, // the colour where it is level, and rock where it is steep
    GLASS = 4 << FINISH_SHIFT,   // and so casts no shadow
};

#endif

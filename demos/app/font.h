// Letters in a texture: from a TrueType font of the system's, or failing that from stb's own small one.
#ifndef CAIRN_DEMOS_FONT_H
#define CAIRN_DEMOS_FONT_H

#include "app/renderer.h"

#include <stb_truetype.h>

enum { FIRST_LETTER = ' ', LETTERS = '~' - ' ' + 1 };

typedef struct {
    stbtt_bakedchar letters[LETTERS];
    float density; // pixels a point
} Font;

// False if memory ran out. CAIRN_FONT names a font to try first.
bool font_load(Font *font, float density);

// Adds the letters to `flats`, unless that is null, and returns their width.
float font_write(const Font *font, float x, float y, const char *text, Tint tint, List *flats);

#endif

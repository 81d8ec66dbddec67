#include "app/font.h"

#include <math.h>
#include <stb_easy_font.h>
#include <string.h>

enum { ATLAS_SIZE = 512, GREATEST_FILE = 1 << 25 };

#define LETTER_HEIGHT 14.5f // points
#define BASELINE 13.5f

// Null if it cannot be read, or does not start as a TrueType font does.
static unsigned char *read_font(const char *path) {
    FILE *file = path ? fopen(path, "rb") : NULL;
    if (!file) return NULL;
    unsigned char *bytes = calloc(GREATEST_FILE, 1);
    if (bytes &&
        (fread(bytes, 1, GREATEST_FILE, file) == GREATEST_FILE || stbtt_GetFontOffsetForIndex(bytes, 0) != 0))
        free(bytes), bytes = NULL;
    (void)fclose(file);
    return bytes;
}

static bool bake_true_type(Font *font, unsigned char *atlas) {
    const char *chosen = getenv("CAIRN_FONT");
    const char *const paths[] = {chosen, "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf",
                                 "/usr/share/fonts/TTF/DejaVuSans.ttf",
                                 "/usr/share/fonts/dejavu-sans-fonts/DejaVuSans.ttf"};
    bool baked = false;
    for (size_t i = chosen ? 0 : 1; i < (chosen ? 1 : sizeof paths / sizeof *paths) && !baked; i++) {
        unsigned char *bytes = read_font(paths[i]);
        baked = bytes && stbtt_BakeFontBitmap(bytes, 0, LETTER_HEIGHT * font->density, atlas, ATLAS_SIZE,
                                              ATLAS_SIZE, FIRST_LETTER, LETTERS, font->letters) > 0;
        free(bytes);
    }
    return baked;
}

// Its letters are made of rectangles, which are filled in.
static void bake_easy_font(Font *font, unsigned char *atlas) {
    enum { CELL = 16, CELLS_A_ROW = 10, ASCENT = 8 };
    struct {
        float x, y, z;
        unsigned char colour[4];
    } corners[256];
    const int scale = (int)fminf(ceilf(font->density), 3);
    memset(atlas, 0, ATLAS_SIZE * ATLAS_SIZE);
    for (int i = 0; i < LETTERS; i++) {
        char text[2] = {(char)(FIRST_LETTER + i)};
        const int left = i % CELLS_A_ROW * CELL * scale, top = i / CELLS_A_ROW * CELL * scale;
        for (int quad = stb_easy_font_print(0, 0, text, NULL, corners, sizeof corners); quad--;)
            for (int y = (int)corners[4 * quad].y * scale; y < (int)corners[4 * quad + 2].y * scale; y++)
                for (int x = (int)corners[4 * quad].x * scale; x < (int)corners[4 * quad + 2].x * scale; x++)
                    atlas[(top + y) * ATLAS_SIZE + left + x] = UINT8_MAX;
        font->letters[i] = (stbtt_bakedchar){(uint16_t)left,
                                             (uint16_t)top,
                                             (uint16_t)(left + CELL * scale),
                                             (uint16_t)(top + CELL * scale),
                                             0,
                                             (float)(-ASCENT * scale),
                                             (float)(stb_easy_font_width(text) * scale)};
    }
}

bool font_load(Font *font, float density) {
    unsigned char *atlas = calloc(ATLAS_SIZE, ATLAS_SIZE);
    GLuint texture;
    if (!atlas) return false;
    font->density = density;
    if (!bake_true_type(font, atlas)) bake_easy_font(font, atlas);
    glGenTextures(1, &texture);
    glActiveTexture(GL_TEXTURE0 + FONT_UNIT);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, ATLAS_SIZE, ATLAS_SIZE, 0, GL_RED, GL_UNSIGNED_BYTE, atlas);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    free(atlas);
    return true;
}

float font_write(const Font *font, float x, float y, const char *text, Tint tint, List *flats) {
    const float density = font->density;
    float pen_x = x * density, pen_y = (y + BASELINE) * density;
    for (; *text; text++) {
        const int letter = (unsigned char)*text - FIRST_LETTER;
        stbtt_aligned_quad q;
        stbtt_GetBakedQuad(font->letters, ATLAS_SIZE, ATLAS_SIZE,
                           letter >= 0 && letter < LETTERS ? letter : '?' - FIRST_LETTER, &pen_x, &pen_y, &q,
                           true);
        Flat *flat = flats ? list_add(flats, sizeof *flat) : NULL;
        if (flat)
            *flat = (Flat){{q.x0 / density, q.y0 / density, q.x1 / density, q.y1 / density},
                           {q.s0, q.t0, q.s1, q.t1},
                           tint};
    }
    return pen_x / density - x;
}

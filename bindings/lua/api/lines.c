// Debug drawing, as a list of lines for the script's own renderer.
#include "api/types.h"

typedef struct {
    cairn_point from, to;
    cairn_colour colour;
} Line;

DECLARE_TYPE(line, Line);
DECLARE_TYPE(drawn, uint32_t);
CAIRN_TYPE(drawer);

STRUCT(line, FIELD(line, from, point), FIELD(line, to, point), FIELD(line, colour, u32));
SET(drawn, "shapes", "sleep", "islands", "bounds", "trees", "contacts", "impulses", "colours", "joints");
DEF(drawer, cairn_drawer_defaults(), FIELD(drawer, what, drawn), FIELD(drawer, view, bounds),
    FIELD(drawer, mark_size, float), FIELD(drawer, impulse_scale, float),
    FIELD(drawer, interpolate, boolean));

typedef struct {
    Line *lines;
    uint32_t capacity, count;
} Sheet;

static void keep_line(void *context, cairn_point from, cairn_point to, cairn_colour colour) {
    Sheet *sheet = context;
    if (sheet->count < sheet->capacity) sheet->lines[sheet->count] = (Line){from, to, colour};
    sheet->count += sheet->count < UINT32_MAX;
}

static uint32_t draw_lines(Call *call, Line *lines, uint32_t capacity) {
    Sheet sheet = {lines, capacity, 0};
    cairn_drawer drawer = OPTION(2, drawer);
    drawer.context = &sheet, drawer.line = keep_line;
    cl_check_status(call, cairn_world_draw(WORLD, &drawer));
    return sheet.count;
}

#define CLASS world
#define METHODS(METHOD) METHOD(draw, GIVE_LIST(line, draw_lines(call, ROOM)))
DEFINE_METHODS(draw_methods, METHODS);

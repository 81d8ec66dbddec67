#include "program/height_map.h"

#include "cairn/cairn.h"

#include <math.h>
#include <png.h>
#include <stdlib.h>

enum { MOST_SAMPLES = 16385, MOST_INFLATION = 1032 }; // along a side; by deflate

// libpng leaves by a jump, so what must outlast that is not on its caller's stack.
typedef struct {
    png_structp png;
    png_infop info;
    uint8_t *pixels;
    float *heights;
    uint32_t columns, rows;
    HeightMap *map;
    cairn_error *error;
} Decoder;

static void leave(png_structp png, cairn_status status, const char *prefix, const char *cause) {
    cairn_error *error = ((Decoder *)png_get_error_ptr(png))->error;
    error->status = status;
    (void)snprintf(error->message, sizeof error->message, "%s%s", prefix, cause);
    png_longjmp(png, 1);
}

static void on_error(png_structp png, const char *cause) {
    leave(png, CAIRN_BAD_FILE, "it is a damaged or truncated PNG: ", cause);
}
static void on_warning(png_structp png, const char *cause) { (void)png, (void)cause; }

static void add_note(HeightMap *map, const char *text) {
    map->notes[map->scene.note_count++] = (cairn_scene_note){text, 1};
}

static void read_header(Decoder *decoder, uint64_t size) {
    png_structp png = decoder->png;
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_read_info(png, decoder->info);
    const uint32_t columns = decoder->columns = png_get_image_width(png, decoder->info),
                   rows = decoder->rows = png_get_image_height(png, decoder->info);
    const int depth = png_get_bit_depth(png, decoder->info), type = png_get_color_type(png, decoder->info);
    if (columns < 2 || rows < 2 || columns > MOST_SAMPLES || rows > MOST_SAMPLES)
        leave(png, CAIRN_LIMIT_EXCEEDED, "", "a heightfield needs from 2 to 16385 pixels a side");
    if (depth < 8 || type == PNG_COLOR_TYPE_PALETTE)
        leave(png, CAIRN_UNSUPPORTED, "", "it has a palette or under 8 bits; save it as 16-bit grey");
    if ((uint64_t)png_get_rowbytes(png, decoder->info) * rows > MOST_INFLATION * size)
        leave(png, CAIRN_BAD_FILE, "", "it states more pixels than a file of its size can hold");
    if (depth == 8) add_note(decoder->map, "it has only 8 bits, so its slopes are steps; 16 are better");
    if (type & PNG_COLOR_MASK_ALPHA) add_note(decoder->map, "its transparency is skipped");
    png_set_strip_alpha(png), png_set_expand_16(png), png_set_interlace_handling(png);
    png_read_update_info(png, decoder->info);
}

// No gamma is applied: a sample is a height, and not a shade.
static void read_heights(Decoder *decoder, float height) {
    png_structp png = decoder->png;
    const size_t row_size = png_get_rowbytes(png, decoder->info), pixel_size = row_size / decoder->columns,
                 count = (size_t)decoder->columns * decoder->rows;
    decoder->pixels = calloc(decoder->rows, row_size), decoder->heights = calloc(count, sizeof(float));
    if (!decoder->pixels || !decoder->heights)
        leave(png, CAIRN_OUT_OF_MEMORY, "", "out of memory while reading");
    for (int pass = png_get_interlace_type(png, decoder->info) == PNG_INTERLACE_NONE
                        ? 1
                        : PNG_INTERLACE_ADAM7_PASSES;
         pass--;)
        for (size_t row = 0; row < decoder->rows; row++)
            png_read_row(png, decoder->pixels + row * row_size, NULL);
    png_read_end(png, NULL);
    for (size_t i = 0; i < count; i++) {
        const uint8_t *pixel = decoder->pixels + i * pixel_size;
        for (size_t k = 2; k < 6 && pixel_size >= 6; k++)
            if (pixel[k] != pixel[k % 2])
                leave(png, CAIRN_UNSUPPORTED, "",
                      "it is in colour, so its heights are in doubt; save it as 16-bit grey");
        decoder->heights[i] = (float)((double)height * (pixel[0] << 8 | pixel[1]) / UINT16_MAX);
    }
}

static bool decode(Decoder *decoder, FILE *file, uint64_t size, float height) {
    if (setjmp(png_jmpbuf(decoder->png))) return false;
    png_init_io(decoder->png, file);
    read_header(decoder, size);
    read_heights(decoder, height);
    return true;
}

static double area_of(const cairn_heightfield_def *def) {
    const double cell = (double)def->cell_width;
    double area = 0;
    for (size_t row = 0; row + 1 < def->rows; row++) {
        const float *near = def->heights + row * def->columns, *far = near + def->columns;
        for (size_t i = 0; i + 1 < def->columns; i++)
            area += hypot(hypot((double)(near[i + 1] - near[i]), (double)(far[i] - near[i])), cell) +
                    hypot(hypot((double)(far[i + 1] - far[i]), (double)(far[i + 1] - near[i + 1])), cell);
    }
    return area * cell / 2;
}

static void make_scene(HeightMap *map, const cairn_heightfield_def *def, cairn_error *error) {
    const cairn_collider_def plain = cairn_collider_defaults();
    cairn_shape *shape = cairn_shape_heightfield(def, NULL, error);
    map->body = (cairn_scene_body){
        .name = "terrain", .node = CAIRN_NO_INDEX, .kind = CAIRN_BODY_STATIC, .pose.rotation.w = 1};
    map->collider =
        (cairn_scene_collider){"terrain", 0, shape, plain.transform, plain.material, plain.filter, false};
    cairn_scene *scene = &map->scene;
    scene->bodies = &map->body, scene->colliders = &map->collider, scene->notes = map->notes;
    scene->body_count = scene->collider_count = 1;
    scene->gravity = cairn_world_defaults().gravity, scene->bounds = cairn_shape_describe(shape).bounds;
    scene->triangles = 2 * (uint64_t)(def->columns - 1) * (def->rows - 1), scene->area = area_of(def);
}

bool read_height_map(HeightMap *map, FILE *file, uint64_t size, float cell, float height,
                     cairn_error *error) {
    *map = (HeightMap){0};
    *error = (cairn_error){CAIRN_OUT_OF_MEMORY, "out of memory while reading"};
    Decoder decoder = {.map = map, .error = error};
    decoder.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &decoder, on_error, on_warning);
    decoder.info = png_create_info_struct(decoder.png);
    const bool decoded = decoder.info && decode(&decoder, file, size, height);
    png_destroy_read_struct(&decoder.png, &decoder.info, NULL);
    free(decoder.pixels);
    cairn_heightfield_def def = cairn_heightfield_defaults();
    def.columns = decoder.columns, def.rows = decoder.rows, def.heights = decoder.heights;
    def.cell_width = def.cell_depth = cell;
    if (decoded) make_scene(map, &def, error);
    free(decoder.heights);
    return map->collider.shape;
}

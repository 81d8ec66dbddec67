// Saving and loading a shape on its own.
#include "collision/cooked/cooked.h"
#include "core/bytes/file.h"

cairn_status cairn_shape_save(const cairn_shape *shape, cairn_bytes *bytes, cairn_error *error) {
    cairn_error own;
    if (!error) error = &own;
    if (!cn_check_not_null(error, "shape", shape) || !cn_check_not_null(error, "bytes", bytes))
        return error->status;
    Memory memory = cn_memory_from(&shape->allocator);
    Writer cache = {.memory = &memory};
    SharedTable table = {.memory = &memory, .cache = &cache};
    Writer lasting = {.memory = &memory, .shapes = &table};
    cn_begin_container(&lasting);
    cn_write_shape(&lasting, "shape", (cairn_shape *)shape);
    array_release(&memory, &table.cells);
    if (cn_seal_container(SAVED_SHAPE, &lasting, &cache, bytes, error)) cn_succeed(error);
    return error->status;
}

cairn_status cairn_shape_save_file(const cairn_shape *shape, const char *path, cairn_error *error) {
    cairn_error own;
    cairn_bytes bytes;
    if (!error) error = &own;
    if (cairn_shape_save(shape, &bytes, error) == CAIRN_OK) (void)cn_replace_file(path, &bytes, error);
    return error->status;
}

static cairn_shape *load(Input *input, const uint8_t *bytes, size_t size) {
    if (!cn_open_container(input, SAVED_SHAPE, bytes, size)) return NULL;
    Memory memory = cn_memory_from(input->def.allocator);
    ShapeReader reader = {.input = input, .memory = &memory, .allocator = input->def.allocator};
    const FloatMode host = cn_float_mode_enter();
    input->trail = trail_at("its shape", NONE, 0);
    cairn_shape *shape = cn_read_shape(&reader, "shape", false);
    shape = cn_check_end(&input->lasting) && cn_check_end(input->cache) ? cairn_shape_retain(shape) : NULL;
    cn_float_mode_leave(host);
    cn_release_shape_reader(&reader);
    return shape;
}

static cairn_shape *hand_over(const Input *input, cairn_shape *shape, cairn_load_report *report,
                              cairn_error *error) {
    if (shape && report) *report = input->report;
    if (error) *error = input->error;
    return shape;
}

cairn_shape *cairn_shape_load(const void *data, size_t size, const cairn_load_def *def,
                              cairn_load_report *report, cairn_error *error) {
    Input input;
    return hand_over(&input, cn_begin_input(&input, def) ? load(&input, data, size) : NULL, report, error);
}

cairn_shape *cairn_shape_load_file(const char *path, const cairn_load_def *def, cairn_load_report *report,
                                   cairn_error *error) {
    Input input;
    if (!cn_begin_input(&input, def) || !cn_check_not_null(&input.error, "path", path))
        return hand_over(&input, NULL, report, error);
    Memory memory = cn_memory_from(input.def.allocator);
    ByteArray bytes = {0};
    cairn_shape *shape = cn_read_save_file(&input, SAVED_SHAPE, path, &memory, &bytes)
                             ? load(&input, bytes.items, bytes.count)
                             : NULL;
    array_release(&memory, &bytes);
    if (!shape) cn_fail_in_file(&input.error, path);
    return hand_over(&input, shape, report, error);
}

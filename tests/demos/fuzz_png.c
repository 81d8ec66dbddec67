// A libFuzzer target for the program's reader of heightfields.
#define _POSIX_C_SOURCE 200809L // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
#include "program/height_map.h"

#include <png.h>
#include <stdlib.h>

// The linker sends the reader here, so that checksums do not stop every changed input at the door.
void __real_png_read_info(png_structp png, png_infop info);
void __wrap_png_read_info(png_structp png, png_infop info);
void __wrap_png_read_info(png_structp png, png_infop info) {
    png_set_crc_action(png, PNG_CRC_QUIET_USE, PNG_CRC_QUIET_USE);
    png_set_option(png, PNG_IGNORE_ADLER32, PNG_OPTION_ON);
    __real_png_read_info(png, info);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    FILE *file = size ? fmemopen((void *)data, size, "rb") : NULL;
    if (!file) return 0;
    HeightMap map;
    cairn_error error;
    const bool read = read_height_map(&map, file, size, 1, 50, &error);
    if (read ? map.scene.bounds.min.y < 0 || map.scene.bounds.max.y > 50 : !*error.message) abort();
    cairn_shape_release(map.collider.shape);
    return fclose(file);
}

#ifndef CAIRN_DEMOS_PICTURE_H
#define CAIRN_DEMOS_PICTURE_H

#include "app/common.h"

// Writes a framebuffer as a PNG.
bool write_picture(GLuint framebuffer, int width, int height, const char *path, cairn_error *error);

#endif

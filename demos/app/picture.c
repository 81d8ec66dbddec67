#include "app/picture.h"

#include <errno.h>
#include <png.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { CHANNELS = 3 };

static bool write_file(png_image *image, const void *pixels, const char *path, const char *mode) {
    FILE *file = fopen(path, mode);
    if (!file) return false;
    const bool written = png_image_write_to_stdio(
        image, file, false, pixels, -(png_int_32)image->width * CHANNELS, NULL); // bottom row first
    const int cause = errno;
    const bool closed = fclose(file) == 0;
    if (!written) errno = cause;
    return written && closed;
}

// A plain file is written beside its place and moved there. Anything else, such as a pipe or a link, is
// written through.
static bool replace_file(png_image *image, const void *pixels, const char *path) {
    struct stat old;
    char draft[4200];
    const bool exists = lstat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) return write_file(image, pixels, path, "wb");
    if (exists && access(path, W_OK) != 0) return false;
    (void)snprintf(draft, sizeof draft, "%.4096s.%ld", path, (long)getpid());
    if (write_file(image, pixels, draft, "wbx") && rename(draft, path) == 0) return true;
    const int cause = errno;
    if (cause != EEXIST) (void)remove(draft);
    errno = cause;
    return false;
}

bool write_picture(GLuint framebuffer, int width, int height, const char *path, cairn_error *error) {
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)width,
                       .height = (png_uint_32)height,
                       .format = PNG_FORMAT_RGB};
    void *pixels = malloc((size_t)width * (size_t)height * CHANNELS);
    char cause[128];
    if (!pixels) return fail(error, path, "out of memory");
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(0, 0, width, height, GL_RGB, GL_UNSIGNED_BYTE, pixels);
    const bool drawn = glGetError() == GL_NO_ERROR, written = drawn && replace_file(&image, pixels, path);
    (void)snprintf(cause, sizeof cause, "cannot write: %s",
                   drawn ? strerror(errno) : "OpenGL failed to draw it");
    free(pixels);
    return written || fail(error, path, cause);
}

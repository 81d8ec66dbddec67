// What the parts of the application layer share.
#ifndef CAIRN_DEMOS_APP_COMMON_H
#define CAIRN_DEMOS_APP_COMMON_H

#include "app/app.h"

#include <epoxy/gl.h>
#include <stdio.h>
#include <stdlib.h>

// Returns false.
static inline bool fail(cairn_error *error, const char *what, const char *cause) {
    if (!error) return false;
    error->status = CAIRN_SYSTEM_ERROR;
    (void)snprintf(error->message, sizeof error->message, "%.240s: %.240s", what, cause);
    return false;
}

// A list of one frame's records, which keeps its room for the next.
typedef struct {
    void *items;
    uint32_t count, capacity;
} List;

// Room for one more, or null: what does not fit in memory is not drawn.
static inline void *list_add(List *list, size_t size) {
    if (list->count == list->capacity) {
        const uint32_t capacity = 2 * list->capacity + 16;
        void *items = capacity > list->capacity ? realloc(list->items, capacity * size) : NULL;
        if (!items) return NULL;
        list->items = items, list->capacity = capacity;
    }
    return (char *)list->items + list->count++ * size;
}

// Of the bound array buffer, for the bound vertex array. Bytes are read as shares of 255.
static inline void set_attribute(GLuint index, GLint count, GLenum type, size_t stride, size_t offset,
                                 bool by_instance) {
    glEnableVertexAttribArray(index);
    glVertexAttribPointer(index, count, type, type == GL_UNSIGNED_BYTE, (GLsizei)stride,
                          (const void *)offset); // NOLINT(performance-no-int-to-ptr)
    glVertexAttribDivisor(index, by_instance);
}

typedef struct {
    uint8_t red, green, blue, extra;
} Tint;

static inline Tint tint_of(uint32_t rgb, uint32_t extra) {
    return (Tint){(uint8_t)(rgb >> 16), (uint8_t)(rgb >> 8), (uint8_t)rgb, (uint8_t)extra};
}

#endif

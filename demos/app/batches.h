// A frame's shapes, gathered by shape so that all the instances of one take one draw call.
#ifndef CAIRN_DEMOS_BATCHES_H
#define CAIRN_DEMOS_BATCHES_H

#include "app/common.h"

typedef enum { SOLID, CLEAR, OPACITIES } Opacity;

typedef struct {
    cairn_vec3 position; // from the eye
    cairn_quat rotation;
    Tint tint; // with its finish
} Instance;

typedef struct {
    cairn_vec3 position, normal;
    float material;
} Vertex;

// One shape's triangles, which are kept for as long as each frame draws it; or with no shape, a mesh for one
// frame.
typedef struct {
    cairn_shape *shape;
    GLuint vertex_array, vertices;
    GLsizei vertex_count;
    cairn_vec3 edges; // the half extents, if it is a box
    bool round, two_sided;
    List instances[OPACITIES];
    size_t offsets[OPACITIES]; // in the buffer of instances
} Batch;

typedef struct {
    List list;       // of Batch
    uint32_t *table; // by a hash of the shape: one more than its place in the list, or 0
    uint32_t table_size;
    GLuint instances;
} Batches;

void batches_add(Batches *batches, const cairn_shape *shape, Opacity opacity, Instance instance);

// Three corners for each triangle, measured from the eye.
void batches_add_mesh(Batches *batches, const Vertex *corners, uint32_t count, Tint tint);

// Hands the instances to OpenGL, and drops the shapes that have none.
void batches_upload(Batches *batches, FrameFacts *facts);

// With the program in use. Returns the number of draw calls.
uint32_t batches_draw(const Batches *batches, GLuint program, Opacity opacity);

void batches_clear(Batches *batches);
void batches_release(Batches *batches);

#endif

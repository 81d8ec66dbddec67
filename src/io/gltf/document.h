// A glTF file while it is read, and the reader's parts in the order that they build on each other.
#ifndef CAIRN_IO_GLTF_DOCUMENT_H
#define CAIRN_IO_GLTF_DOCUMENT_H

#include "io/gltf/fields.h"
#include "io/gltf/gltf.h"
#include "io/scene/weigh.h"

typedef struct Node {
    json_t *json, *physics; // the second may be null
    struct Node *parent, *first_child, *next_sibling;
    Frame local, world; // the second is in metres, with y up
    bool is_reached, in_scene, is_animated;
    bool trigger_is_taken; // by a compound one above it
    int32_t owner;         // the body that takes its colliders, if it is not one of its own
    Mesh *whole_mesh;      // with its descendants', once that is made
    MassSum mass;          // of the body that it makes
} Node;

typedef struct {
    Reading *reading;
    json_t *root;
    Span binary; // a GLB's chunk; null if there is none
    double unit;
    Frame basis;
    List buffers, views, accessors, meshes, skins, nodes;
    List shapes, materials, filters, joints;
    Node *node_array;
    Table decoded; // what has been made of a JSON object, by its address
} Gltf;

static inline Node *node_at(const Gltf *gltf, int32_t index) {
    return index < 0 ? NULL : &gltf->node_array[index];
}
static inline int32_t number_of(const Gltf *gltf, const Node *node) {
    return (int32_t)(node - gltf->node_array);
}

// Where the thing of one kind that is made of an object is kept, or null once anything has failed.
static inline void **decoded_slot(Gltf *gltf, const json_t *object, uintptr_t kind) {
    const uintptr_t key[2] = {(uintptr_t)object, kind};
    return object ? cn_slot(gltf->reading, &gltf->decoded, KEY_OF(key)) : NULL;
}

// document.c: parses the file, checks its version and extensions, and finds its lists.
void cn_open_gltf(Gltf *gltf);

// accessors.c: the elements of the accessor that a field names, as floats or as indices. Empty if it is
// absent.
typedef struct {
    union {
        float *reals;
        uint32_t *wholes;
    };
    uint32_t count;
    bool present;
} Elements;
Elements cn_gltf_reals(Gltf *gltf, const json_t *object, const char *key, const char *type);
Elements cn_gltf_indices(Gltf *gltf, const json_t *object, const char *key);

// nodes.c: links the nodes, finds their frames, and marks those of the scene. Returns its first root.
Node *cn_link_nodes(Gltf *gltf);

// meshes.c: in the node's space, morphed and skinned as it says. Null if it has none.
Mesh *cn_gltf_own_mesh(Gltf *gltf, Node *node);
Mesh *cn_gltf_whole_mesh(Gltf *gltf, Node *node);
Mesh *cn_gltf_bare_mesh(Gltf *gltf, const json_t *mesh); // with no node

// colliders.c
void cn_name_systems(Gltf *gltf);
void cn_gltf_collider(Gltf *gltf, Node *node, int32_t body);
void cn_gltf_trigger(Gltf *gltf, Node *node, int32_t body);

// joints.c: once every node has its body.
void cn_gltf_joint(Gltf *gltf, const Node *node);

#endif

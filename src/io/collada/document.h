// A COLLADA file while it is read, and the reader's parts in the order that they build on each other.
//
// Frames are kept in metres with y up. So the transforms T of an element whose basis is C count as C T C^-1,
// and what it holds is placed by one more C.
#ifndef CAIRN_IO_COLLADA_DOCUMENT_H
#define CAIRN_IO_COLLADA_DOCUMENT_H

#include "io/collada/xml.h"
#include "io/scene/weigh.h"

typedef struct {
    Reading *reading;
    Document *document; // the scene's own
    Table documents;    // the others, by path
    uint32_t steps;     // through lists of children, which are charged for by the handful
    bool by_bullet, by_old_blender;
    IndexArray node_parents;
    Table records; // of the physics, by the addresses of an instance and an element
} Collada;

// ---- values.c. An element may be null, and the results are null or the fallback once anything has failed.

Element *cn_first_child(Collada *collada, const Element *element);
Element *cn_next_child(Collada *collada, const Element *child);
Element *cn_child(Collada *collada, const Element *element, const char *name);
Element *cn_need_child(Collada *collada, const Element *element, const char *name);

#define FOR_CHILDREN(child, collada, element)                                                                \
    for (Element * (child) = cn_first_child(collada, element); child; (child) = cn_next_child(collada, child))

// The element of that name that an attribute's URL leads to. The second takes an empty or absent one as null.
Element *cn_follow(Collada *collada, const Element *element, const char *attribute, const char *name);
Element *cn_follow_if_set(Collada *collada, const Element *element, const char *attribute, const char *name);

// Exactly `count` numbers. False, with `values` as they were, if the element is null.
typedef enum { FINITE, SIZES, UNBOUNDED } Numbers; // the second are not negative either
bool cn_read_numbers(Collada *collada, const Element *element, double *values, uint32_t count, Numbers kind);
double cn_read_size(Collada *collada, const Element *element, double fallback);
bool cn_read_boolean(Collada *collada, const Element *element, bool fallback);
uint32_t cn_whole_attribute(Collada *collada, const Element *element, const char *name, uint32_t fallback);

// Takes the next of an element's whole numbers from `rest`. False at the end.
bool cn_take_whole(Collada *collada, const Element *element, Span *rest, uint32_t *value);

// Blames a word of an element's text, on its own line.
bool cn_reject_word(Collada *collada, const Element *element, Span word, const char *cause);

// ---- spaces.c

typedef struct {
    double unit; // m
    cairn_up up;
    Frame basis;
} Space;

// By the nearest asset, or as the caller says.
Space cn_space_of(Collada *collada, const Element *element);

// Its children's transforms together, and the frame of what it holds when it stands within `outer`.
Frame cn_local_frame(Collada *collada, const Element *element);
Frame cn_content_frame(Collada *collada, const Element *element, const Frame *outer);

// ---- geometry.c: a <geometry> under a frame, as a hull if it is a convex one.
Piece cn_geometry_piece(Collada *collada, Element *geometry, cairn_mesh_use use, const Frame *frame);

// ---- nodes.c

// Where a node is first in the visual scene. One that is not in it has CAIRN_NO_INDEX.
typedef struct {
    Frame frame;
    int32_t index;
} NodePlace;

// With `as_bodies`, each of its meshes is made one.
void cn_read_nodes(Collada *collada, Element *visual_scene, bool as_bodies);
NodePlace cn_node_place(Collada *collada, const Element *node);

// Has each node move with the nearest above it that is a body's target.
void cn_hand_down_bodies(Collada *collada);

// Marks an element that is being instanced, and refuses a cycle or too deep a chain. Unmark it afterwards.
bool cn_enter(Collada *collada, const Element *instance, Element *element, uint32_t depth);

// ---- bodies.c: one <instance_rigid_body> of a <rigid_body>.
int32_t cn_collada_body(Collada *collada, const Element *instance, const Element *rigid_body,
                        const char *name, NodePlace place);

// ---- constraints.c

// A body, or CAIRN_NO_INDEX for the world, and the space that an attachment's transforms are in.
typedef struct {
    int32_t body;
    Frame frame;
} Anchor;

void cn_collada_constraint(Collada *collada, const Element *constraint, const Element *const attachments[2],
                           const Anchor anchors[2]);

// ---- models.c
void cn_read_physics(Collada *collada, const Element *scene);

#endif

// Adds nodes, bodies, colliders and joints to the scene that is being read. Each remembers the present place
// in the file. An index that is returned is CAIRN_NO_INDEX once anything has failed.
#ifndef CAIRN_IO_SCENE_OBJECTS_H
#define CAIRN_IO_SCENE_OBJECTS_H

#include "io/scene/pieces.h"

static inline cairn_scene_body *body_at(const Reading *reading, int32_t body) {
    return &reading->scene->bodies.items[body];
}

// The scene's own copy, as UTF-8. Here and below a name must last as long as the reading. Never null.
const char *cn_keep_name(Reading *reading, const char *name);

int32_t cn_scene_node(Reading *reading, const char *name, const char *id);

// At rest, and not yet weighed.
int32_t cn_scene_body(Reading *reading, const char *name, int32_t node, cairn_body_kind kind,
                      const Frame *frame);

// With the engine's own material and filter.
cairn_scene_collider cn_plain_collider(const char *name, int32_t body);

// Gives it the piece's shape and place. A piece with no shape adds nothing.
void cn_scene_collider(Reading *reading, cairn_scene_collider collider, const Piece *piece);

// Takes any coefficients of zero or more, and notes those that a world cannot.
void cn_set_material(Reading *reading, cairn_material *material, double static_friction, double friction,
                     double restitution);

// In a file with no physics: a body at `frame` for one piece, which was made as the caller asked.
void cn_add_plain_body(Reading *reading, const char *name, int32_t node, const Frame *frame,
                       const Piece *piece);

// In a file with physics: says so if the caller asked for hulls or parts.
void cn_note_unused_option(Reading *reading);

// Its limits and drives are copied, and turned to metres from `unit`. Its frames are taken from these two,
// which are in the scene's space.
void cn_scene_joint(Reading *reading, cairn_scene_joint joint, const Frame frames[2], double unit);

// A reader's last call, while it can still name a place: it fills in the view, and tries it in a world.
void cn_finish_scene(Reading *reading);

#endif

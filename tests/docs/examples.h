// What the manual's fragments take for granted.
#ifndef CAIRN_TESTS_EXAMPLES_H
#define CAIRN_TESTS_EXAMPLES_H

#include "cairn/cairn.h"

typedef struct {
    cairn_world *world;
    cairn_body a, b, carrier;
    cairn_collider ground;
    cairn_shape *capsule, *mesh;
    cairn_pose pose;
    float heights[81];
    cairn_error error;
} Props;

#define TAKE_PROPS                                                                                           \
    cairn_world *world = props->world;                                                                       \
    cairn_body a = props->a, b = props->b, carrier = props->carrier, player = a;                             \
    cairn_collider ground = props->ground;                                                                   \
    cairn_shape *capsule = props->capsule, *mesh = props->mesh;                                              \
    cairn_pose pose = props->pose;                                                                           \
    const float *heights = props->heights;                                                                   \
    cairn_error *error = &props->error

void play_footstep(uint32_t material);
void keep(cairn_shape *shape);
cairn_support_function lens;
cairn_contact_function lens_on_plane;

typedef void Example(Props *props);

// Each ends with null.
extern Example *const joints_examples[], *const queries_examples[], *const shapes_examples[];

#endif

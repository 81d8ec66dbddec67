#include "support/ram_scene.h"

#include <stdlib.h>

static cairn_body add(cairn_world *world, cairn_shape *shape, cairn_body_kind kind, cairn_point position) {
    cairn_body_def def = cairn_body_defaults();
    def.shape = shape, def.kind = kind, def.position = position,
    def.flags = CAIRN_REPORT_CONTACTS | CAIRN_REPORT_IMPACTS;
    const cairn_body body = cairn_body_create(world, &def, NULL);
    if (!body.id) abort();
    return body;
}

// Each limb hangs from the top of its capsule. Knees and elbows are hinges.
static void add_ragdoll(cairn_world *world, cairn_shape *limb, cairn_point at) {
    static const struct {
        int parent;
        double x, y;
    } parts[] = {{-1, 0, 0},        {0, 0, 0.4},     {1, 0, 0.8},     {0, -0.12, -0.4},
                 {3, -0.12, -0.8},  {0, 0.12, -0.4}, {5, 0.12, -0.8}, {1, -0.25, 0.35},
                 {7, -0.25, -0.05}, {1, 0.25, 0.35}, {9, 0.25, -0.05}};
    cairn_body bodies[sizeof parts / sizeof *parts];
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        const cairn_point centre = {at.x + parts[i].x, at.y + parts[i].y, at.z + 0.02 * (double)i};
        bodies[i] = add(world, limb, CAIRN_BODY_DYNAMIC, centre);
        if (parts[i].parent < 0) continue;
        cairn_joint_def def =
            cairn_joint_defaults(parts[i].parent > 1 ? CAIRN_JOINT_HINGE : CAIRN_JOINT_CONE_TWIST);
        def.body_a = bodies[parts[i].parent], def.body_b = bodies[i];
        def.anchor = (cairn_point){centre.x, centre.y + (i < 3 ? -0.2 : 0.2), centre.z};
        for (cairn_axis axis = CAIRN_AXIS_TWIST;
             axis <= (parts[i].parent > 1 ? CAIRN_AXIS_TWIST : CAIRN_AXIS_SWING_Z); axis++)
            def.axes[axis].lower = -0.5f, def.axes[axis].upper = 1;
        if (!cairn_joint_create(world, &def, NULL).id) abort();
    }
}

void build_ram_scene(cairn_world *world, int ragdolls) {
    cairn_shape *ground = cairn_shape_box((cairn_vec3){200, 1, 200}, NULL, NULL),
                *ram = cairn_shape_box((cairn_vec3){0.5f, 1, 1.5f}, NULL, NULL),
                *crate = cairn_shape_box((cairn_vec3){0.25f, 0.25f, 0.25f}, NULL, NULL),
                *limb = cairn_shape_capsule(0.08f, 0.11f, NULL, NULL);
    add(world, ground, CAIRN_BODY_STATIC, (cairn_point){0, -1, 0});
    cairn_body_set_velocity(world, add(world, ram, CAIRN_BODY_KINEMATIC, (cairn_point){-6, 1.01, 0.1}),
                            (cairn_vec3){5, 0, 0});
    for (int i = 0; i < 200; i++) {
        const int column = i / 40, layer = i / 8 % 5;
        add(world, crate, CAIRN_BODY_DYNAMIC,
            (cairn_point){0.55 * column, 0.25 + 0.5 * layer, 0.55 * (i % 8) - 2});
    }
    for (int i = 0; i < ragdolls; i++) {
        const int row = i / 4;
        add_ragdoll(world, limb, (cairn_point){1.0 * row, 4 + 0.25 * (i % 3), 1.0 * (i % 4) - 1.5});
    }
    cairn_world_set_reports(world, (cairn_reports){.moves = true, .sleep = true, .impact_speed = 1});
    cairn_shape_release(ground), cairn_shape_release(ram), cairn_shape_release(crate),
        cairn_shape_release(limb);
}

static uint64_t fold(uint64_t hash, const void *from, const void *to) {
    for (const unsigned char *byte = from; byte < (const unsigned char *)to; byte++)
        hash = (hash ^ *byte) * UINT64_C(0x100000001B3);
    return hash;
}

// From the second field to the last, an event has no padding.
#define FOLD_EVENTS(hash, list, first, second, last)                                                         \
    for (uint32_t i = 0, count = (list).count; i < count; i++)                                               \
    (hash) = fold(fold(hash, &(list).events[i].first, &(list).events[i].first + 1),                          \
                  &(list).events[i].second, &(list).events[i].last + 1)

uint64_t hash_events(const cairn_world *world, uint64_t hash) {
    FOLD_EVENTS(hash, cairn_world_contact_events(world), phase, collider_a, user_b);
    FOLD_EVENTS(hash, cairn_world_sensor_events(world), phase, sensor, visitor_user);
    FOLD_EVENTS(hash, cairn_world_impacts(world), collider_a, collider_b, material_b);
    FOLD_EVENTS(hash, cairn_world_moves(world), body, user, pose);
    FOLD_EVENTS(hash, cairn_world_body_events(world), change, body, user);
    FOLD_EVENTS(hash, cairn_world_joint_breaks(world), joint, body_a, user);
    return hash;
}

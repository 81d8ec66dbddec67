// What the readers' tests share. Their files are strings, with apostrophes in place of quotation marks.
#ifndef CAIRN_TESTS_IO_READING_H
#define CAIRN_TESTS_IO_READING_H

#include "cairn/io.h"
#include "support/worlds.h"

#include <stdio.h>

#define HALF_TURN 3.14159265358979323846 // rad
#define ROOT_HALF "0.7071067811865476"

enum { MOST_PLACED = 64 };

// The latest file, and its scene in a world that has its gravity. Each reading frees the one before.
static struct {
    char text[1 << 16];
    cairn_read_def def;
    cairn_error error;
    cairn_scene *scene;
    cairn_world *world;
    cairn_body bodies[MOST_PLACED];
    cairn_joint joints[MOST_PLACED];
} latest;

static inline int forget_latest(void **state) {
    (void)state;
    cairn_scene_destroy(latest.scene), cairn_world_destroy(latest.world);
    latest.scene = NULL, latest.world = NULL;
    return 0;
}

// The options of the next reading alone.
static inline cairn_read_def *next_options(void) {
    if (!latest.def.cookie) latest.def = cairn_read_defaults();
    return &latest.def;
}

static inline const cairn_scene *try_bytes(const char *name, const void *bytes, size_t size) {
    forget_latest(NULL);
    latest.scene = cairn_scene_read_memory(bytes, size, name, next_options(), &latest.error);
    latest.def.cookie = 0;
    if (!latest.scene || latest.scene->body_count > MOST_PLACED) return latest.scene;
    cairn_world_def def = cairn_world_defaults();
    cairn_placement placement = cairn_placement_defaults();
    def.gravity = latest.scene->gravity, placement.bodies = latest.bodies, placement.joints = latest.joints;
    latest.world = make_world(def);
    assert_ok(cairn_scene_place(latest.scene, latest.world, &placement, NULL));
    return latest.scene;
}

static inline __attribute__((format(printf, 2, 3))) const cairn_scene *try_text(
    const char *name, const char *format, ...) {
    va_list values;
    va_start(values, format);
    const int size = vsnprintf(latest.text, sizeof latest.text, format, values);
    va_end(values);
    assert_between(size, 0, sizeof latest.text - 1);
    for (char *mark = latest.text; (mark = strchr(mark, '\''));) *mark = '"';
    return try_bytes(name, latest.text, (size_t)size);
}

static inline const cairn_scene *check_read(const cairn_scene *scene, const char *file, int line) {
    if (!scene) print_error("%s\n", latest.error.message), _fail(file, line);
    return scene;
}

#define must_read(attempt) check_read(attempt, __FILE__, __LINE__)

#define assert_refused(attempt, wanted, part)                                                                \
    (assert_null(attempt), assert_contains(latest.error.message, part),                                      \
        assert_int_equal(latest.error.status, wanted))

// How many cases the note with these words counts.
static inline uint32_t noted(const char *part) {
    for (uint32_t i = 0; i < latest.scene->note_count; i++)
        if (strstr(latest.scene->notes[i].text, part)) return latest.scene->notes[i].count;
    return 0;
}

#define assert_triple(value, want_x, want_y, want_z, tolerance)                                              \
    (assert_near((value).x, want_x, tolerance), assert_near((value).y, want_y, tolerance),                   \
        assert_near((value).z, want_z, tolerance))

#define assert_bounds(x0, y0, z0, x1, y1, z1)                                                                \
    (assert_triple(latest.scene->bounds.min, x0, y0, z0, 1e-5),                                              \
        assert_triple(latest.scene->bounds.max, x1, y1, z1, 1e-5))

static inline cairn_shape_info shape_of(uint32_t collider) {
    assert_true(collider < latest.scene->collider_count);
    return cairn_shape_describe(latest.scene->colliders[collider].shape);
}

// How far down from y = 100 the first front face is, to 0.1 mm, or -1.
static inline double depth_at(double x, double z) {
    cairn_hit hit;
    assert_ok(cairn_world_cast_ray(latest.world, point(x, 100, z), vector(0, -200, 0), NULL, &hit));
    return hit.found ? round((100 - hit.point.y) * 1e4) / 1e4 : -1;
}

// ---- glTF

// It is followed by its object, and one more brace.
#define PHYSICS "'extensions':{'KHR_physics_rigid_bodies':"

// The lists of its nodes, of its shapes and of the physics extension, and any more fields after a comma. It
// has no scene, so every node is read.
static inline const cairn_scene *try_gltf(
    const char *nodes, const char *shapes, const char *physics, const char *more) {
    return try_text("a.gltf",
        "{'asset':{'version':'2.0'},'nodes':[%s],'extensions':{'KHR_implicit_shapes':{'shapes':[%s]},"
        "'KHR_physics_rigid_bodies':{%s}}%s}",
        nodes, shapes, physics, more);
}

// ---- COLLADA

#define VERTICES(numbers, accessor)                                                                          \
    "<source id='s'><float_array id='f'>" numbers                                                            \
    "</float_array><technique_common><accessor source='#f' " accessor                                        \
    "/></technique_common></source><vertices id='v'>"                                                        \
    "<input semantic='POSITION' source='#s'/></vertices>"
#define CORNERS "<input semantic='VERTEX' source='#v' offset='0'/>"

// What is in its asset, more libraries, what is in its visual scene, and what is in its physics scene. The
// scene comes first, so that every reference points forward.
static inline const cairn_scene *try_collada(
    const char *asset, const char *libraries, const char *nodes, const char *physics) {
    return try_text("a.dae",
        "<?xml version='1.0'?>\n<COLLADA version='1.4.1'><asset>%s</asset>\n<scene>"
        "<instance_physics_scene url='#P'/><instance_visual_scene url='#V'/>"
        "</scene>\n<library_physics_scenes><physics_scene id='P'>%s</physics_scene>"
        "</library_physics_scenes>\n<library_visual_scenes>"
        "<visual_scene id='V'>%s</visual_scene></library_visual_scenes>\n%s</COLLADA>",
        asset, physics, nodes, libraries);
}

#endif

// Steers 500 characters or 100 cars at random over a level, on one thread.
//   play-ENGINE [LEVEL.obj]
// Prints a row for each crowd: its name, the mean ms of a whole step with its orders, the mean m/s that its
// members made, and how many left the level. With a file, only the characters run, in that level.
#include "cairn/io.h"
#include "clock.h"
#include "scenes/scene.h"

#include <stdio.h>
#include <stdlib.h>

enum { CHARACTERS = 500, CARS = 100, STEPS = 1200, STEPS_AN_ORDER = 60 };

// Hills, with terraces of 0.2 m and some cliffs, in a bowl.
static float town(float x, float z) {
    const float hills = 1.5f * sinf(0.15f * x) * cosf(0.12f * z),
                rim = fmaxf(fmaxf(fabsf(x), fabsf(z)) - 56, 0);
    return 0.2f * floorf(5 * hills) + (sinf(0.5f * x) * sinf(0.45f * z) > 0.85f ? 2.0f : 0) + 3 * rim;
}

static float downs(float x, float z) {
    const float rim = fmaxf(hypotf(x, z) - 180, 0);
    return 1.2f * sinf(0.07f * x) * cosf(0.06f * z) + 0.05f * sinf(0.9f * x + 0.7f * z) + 0.02f * rim * rim;
}

static Point above_ground(double x, double z, double clearance) {
    return (Point){x, 20 + clearance - 40 * engine_cast_ray((Point){x, 20, z}, (Vec){0, -40, 0}), z};
}

// A point on a level triangle, each as likely as it is large.
static Point spot_on(const cairn_geometry *level) {
    for (;;) {
        const uint32_t *corners =
            level->indices + 3 * (size_t)random_between(0, (float)level->triangle_count - 1);
        const cairn_vec3 a = level->vertices[corners[0]], b = level->vertices[corners[1]],
                         c = level->vertices[corners[2]];
        const float level_area = ((b.z - a.z) * (c.x - a.x) - (b.x - a.x) * (c.z - a.z)) / 2;
        const float u = random_between(0.1f, 0.45f), v = random_between(0.1f, 0.45f);
        if (a.y == b.y && a.y == c.y && level_area > random_between(1, 30))
            return (Point){a.x + u * (b.x - a.x) + v * (c.x - a.x), a.y + 0.1,
                           a.z + u * (b.z - a.z) + v * (c.z - a.z)};
    }
}

static Point homes[CHARACTERS];

// Returns the height of its lowest point.
static float add_level(const char *path) {
    if (!path) {
        add_static(body_at(terrain(160, 0.75f, town), 0, 0, 0));
        for (int i = 0; i < 150; i++)
            add_static(body_at(box(random_between(0.3f, 2), 2.5f, random_between(0.3f, 2)),
                               random_between(-55, 55), 0, random_between(-55, 55)));
        engine_built();
        for (int i = 0; i < CHARACTERS; i++)
            homes[i] = above_ground(random_between(-54, 54), random_between(-54, 54), 0.3);
        return -2;
    }
    cairn_error error;
    cairn_geometry *level = cairn_geometry_read_file(path, NULL, &error);
    if (!level) (void)fprintf(stderr, "%s\n", error.message), exit(EXIT_FAILURE);
    const Vec *points = (const Vec *)level->vertices;
    float lowest = INFINITY;
    for (uint32_t i = 0; i < level->vertex_count; i++) lowest = fminf(lowest, points[i].y);
    const ShapeDesc mesh = {MESH, .points = points, .point_count = (int)level->vertex_count,
                            .indices = (const int *)level->indices,
                            .triangle_count = (int)level->triangle_count};
    add_static(body_at(engine_add_shape(&mesh), 0, 0, 0));
    engine_built();
    for (int i = 0; i < CHARACTERS; i++) homes[i] = spot_on(level);
    cairn_geometry_destroy(level);
    return lowest;
}

static void run_crowd(const char *name, int count, float lowest, void (*order)(int), Point (*place)(int)) {
    static Point places[CHARACTERS];
    double elapsed = 0, travelled = 0;
    int lost = 0;
    for (int step = -STEPS_AN_ORDER; step < STEPS; step++) {
        for (int i = 0; i < count; i++) places[i] = place(i);
        const double start = milliseconds();
        for (int i = (step + STEPS_AN_ORDER) % STEPS_AN_ORDER; i < count; i += STEPS_AN_ORDER) order(i);
        engine_step(DT);
        if (step < 0) continue;
        elapsed += milliseconds() - start;
        for (int i = 0; i < count; i++)
            travelled += hypot(place(i).x - places[i].x, place(i).z - places[i].z);
    }
    for (int i = 0; i < count; i++) lost += place(i).y < lowest - 2;
    printf("%s %.4f %.2f %d\n", name, elapsed / STEPS, travelled / count / STEPS / DT, lost);
    engine_end();
}

// One that has strayed turns for home.
static void order_character(int index) {
    const Point at = engine_character_position(index), home = homes[index];
    const float any = random_between(0, (float)(2 * PI)),
                heading = distance(at, home) > 5 ? (float)atan2(home.z - at.z, home.x - at.x) : any,
                speed = random_between(1, 5);
    engine_walk(index, (Vec){speed * cosf(heading), 0, speed * sinf(heading)},
                random_between(0, 1) < 0.1f ? 4 : 0);
}

static void walk(const char *path) {
    begin(G, 1, true);
    const float lowest = add_level(path);
    for (int i = 0; i < CHARACTERS; i++) engine_add_character(homes[i]);
    run_crowd("characters", CHARACTERS, lowest, order_character, engine_character_position);
}

static int first_chassis;

static void order_car(int index) {
    engine_drive(index, random_between(0, 0.5f), random_between(-0.4f, 0.4f));
}
static Point place_of_car(int index) { return engine_state(first_chassis + index).position; }

static void drive(bool by_shape) {
    begin(G, 1, true);
    first_chassis = add_static(body_at(terrain(250, 2, downs), 0, 0, 0)) + 1;
    engine_built();
    const int chassis = box(0.85f, 0.25f, 2);
    for (int i = 0; i < CARS; i++) {
        const int row = i / 10;
        const Point at = above_ground(25 * (i % 10) - 112, 25 * row - 112, 0.8);
        BodyDesc body = body_at(chassis, at.x, at.y, at.z);
        body.density = 1300 / 3.4f, body.rotation = turn((Vec){0, 1, 0}, random_between(0, (float)(2 * PI)));
        engine_add_car(add(body), by_shape);
    }
    run_crowd(by_shape ? "cars_by_shape" : "cars_by_ray", CARS, -2, order_car, place_of_car);
}

int main(int count, char **words) {
    walk(count > 1 ? words[1] : NULL);
    if (count == 1) drive(false), drive(true);
    return 0;
}

// Scenes that are timed. Each has a fault figure, so that speed cannot be
// bought with a wrong simulation.
#include "scene.h"

#include <stddef.h>

static const Vec X = {1, 0, 0}, Y = {0, 1, 0}, Z = {0, 0, 1};
static int first_mover;
static Point top_start;

static double top_drift(void) { return distance(engine_state(body_count() - 1).position, top_start); }

static void note_top(void) { top_start = engine_state(body_count() - 1).position; }

// 1,240 cubes in one square pyramid: a single large island.
static void pyramid(void) {
    add_ground();
    const int cube = box(0.5f, 0.5f, 0.5f);
    for (int level = 0; level < 15; level++)
        for (int i = 0; i < 15 - level; i++)
            for (int k = 0; k < 15 - level; k++)
                add(body_at(cube, 1.05 * (i + level / 2.0), 0.5 + level, 1.05 * (k + level / 2.0)));
    note_top();
}

static void add_walls(int count, int a_row) {
    add_ground();
    const int cube = box(0.5f, 0.5f, 0.5f);
    for (int wall = 0; wall < count; wall++)
        for (int level = 0; level < 10; level++)
            for (int i = 0; i < 10 - level; i++)
                add(body_at(cube, 12.0 * (wall % a_row) - 6 * a_row + i + level / 2.0, 0.5 + level,
                            4.0 * (wall / a_row) - 2 * a_row));
    note_top();
}

// 100 triangular walls of 55 cubes: many islands.
static void walls(void) { add_walls(100, 10); }

static void add_pit(void) {
    add_ground();
    const int wall = box(13, 30, 1);
    for (int side = 0; side < 4; side++) {
        const Quat q = turn(Y, side * PI / 2);
        const Vec p = rotate(q, (Vec){0, 30, 13});
        BodyDesc body = body_at(wall, p.x, p.y, p.z);
        body.rotation = q;
        add_static(body);
    }
}

// Layers of side x side bodies, drawn in turn from `kinds` shapes.
static void pour(int count, int side, double spacing, double bottom, int first_shape, int kinds) {
    first_mover = body_count();
    for (int n = 0; n < count; n++) {
        const double x = (n % side - (side - 1) / 2.0) * spacing + random_between(-0.04f, 0.04f);
        const double z = (n / side % side - (side - 1) / 2.0) * spacing + random_between(-0.04f, 0.04f);
        BodyDesc body = body_at(first_shape + n % kinds, x, bottom + n / (side * side) * spacing, z);
        body.rotation = random_rotation();
        add(body);
    }
}

static double count_movers(bool (*lost)(Point)) {
    int count = 0;
    for (int i = first_mover; i < body_count(); i++) count += lost(engine_state(i).position);
    return count;
}

static bool outside_pit(Point p) { return !(fabs(p.x) < 12 && fabs(p.z) < 12 && p.y > 0 && p.y < 30); }
static double left_pit(void) { return count_movers(outside_pit); }

static void spheres(void) {
    add_pit();
    pour(6000, 20, 1.15, 1, sphere(0.5f), 1);
}

static void rocks(void) {
    add_pit();
    const int first = rock(0.6f);
    for (int i = 1; i < 7; i++) rock(0.6f);
    pour(4000, 17, 1.35, 1, first, 7);
}

static int add_four_shapes(void) {
    const int first = sphere(0.5f);
    box(0.4f, 0.3f, 0.5f);
    capsule(0.3f, 0.4f);
    rock(0.6f);
    return first;
}

// What most games hold: a hundred awake bodies.
static void small(void) {
    add_pit();
    pour(100, 5, 1.6, 1, add_four_shapes(), 4);
}

static float hills(float x, float z) {
    return 1.5f * sinf(0.25f * x) * cosf(0.2f * z) + 0.002f * (x * x + z * z);
}
static bool under_hills(Point p) { return !(p.y > hills(p.x, p.z) - 0.1); }
static double fell_through(void) { return count_movers(under_hills); }

// 2,000 mixed bodies on 32,768 triangles.
static void hillside(void) {
    add_static(body_at(terrain(128, 1, hills), 0, 0, 0));
    pour(2000, 25, 2.2, 6, add_four_shapes(), 4);
}

static bool outside_drum(Point p) { return !(hypot(p.x, p.y) < 11.4 && fabs(p.z) < 6); }
static double left_drum(void) { return count_movers(outside_drum); }

// 2,500 cubes stirred by a turning paddle: contacts never settle.
static void mixer(void) {
    const int stave = box(2.4f, 0.5f, 7), cap = box(13, 13, 0.5f);
    for (int i = 0; i < 16; i++) {
        const Quat q = turn(Z, i * PI / 8);
        const Vec p = rotate(q, (Vec){0, -11.5f, 0});
        BodyDesc body = body_at(stave, p.x, p.y, 0);
        body.rotation = q;
        add_static(body);
    }
    add_static(body_at(cap, 0, 0, -6.5));
    add_static(body_at(cap, 0, 0, 6.5));
    BodyDesc paddle = body_at(box(9, 0.3f, 4.5f), 0, 0, 0);
    paddle.motion = KINEMATIC;
    paddle.spin = (Vec){0, 0, 0.7f};
    add(paddle);
    const int cube = box(0.25f, 0.25f, 0.25f);
    pour(1250, 12, 0.9, -8.3, cube, 1);
    const int lower_half = first_mover;
    pour(1250, 12, 0.9, 1.0, cube, 1);
    first_mover = lower_half;
}

// An 11-part figure, standing at the origin with its arms out.
static const struct {
    int parent;
    Vec centre, anchor;
    float radius, half_height;
    bool arm, hinge;
} parts[] = {
    {-1, {0, 1.00f, 0}, {0, 0, 0}, 0.13f, 0.03f, false, false},
    {0, {0, 1.36f, 0}, {0, 1.17f, 0}, 0.14f, 0.06f, false, false},
    {1, {0, 1.72f, 0}, {0, 1.58f, 0}, 0.10f, 0.03f, false, false},
    {0, {-0.1f, 0.68f, 0}, {-0.1f, 0.89f, 0}, 0.07f, 0.14f, false, false},
    {3, {-0.1f, 0.25f, 0}, {-0.1f, 0.46f, 0}, 0.06f, 0.15f, false, true},
    {0, {0.1f, 0.68f, 0}, {0.1f, 0.89f, 0}, 0.07f, 0.14f, false, false},
    {5, {0.1f, 0.25f, 0}, {0.1f, 0.46f, 0}, 0.06f, 0.15f, false, true},
    {1, {-0.32f, 1.45f, 0}, {-0.17f, 1.45f, 0}, 0.05f, 0.10f, true, false},
    {7, {-0.62f, 1.45f, 0}, {-0.47f, 1.45f, 0}, 0.045f, 0.10f, true, true},
    {1, {0.32f, 1.45f, 0}, {0.17f, 1.45f, 0}, 0.05f, 0.10f, true, false},
    {9, {0.62f, 1.45f, 0}, {0.47f, 1.45f, 0}, 0.045f, 0.10f, true, true},
};
enum { PARTS = sizeof parts / sizeof *parts };

// 240 ragdolls in 48 heaps.
static void ragdolls(void) {
    add_ground();
    int shapes[PARTS];
    for (int i = 0; i < PARTS; i++) shapes[i] = capsule(parts[i].radius, parts[i].half_height);
    for (int n = 0; n < 240; n++) {
        const int base = body_count();
        const double x = 4.0 * (n % 8) + random_between(-0.2f, 0.2f), y = 0.3 + 1.95 * (n / 48);
        const double z = 4.0 * (n / 8 % 6) + random_between(-0.2f, 0.2f);
        for (int i = 0; i < PARTS; i++) {
            const Vec c = parts[i].centre, a = parts[i].anchor;
            BodyDesc body = body_at(shapes[i], x + c.x, y + c.y, z + c.z);
            if (parts[i].arm) body.rotation = turn(Z, PI / 2);
            add(body);
            if (parts[i].parent < 0) continue;
            const Vec axis = parts[i].arm != parts[i].hinge ? X : Y;
            join((JointDesc){parts[i].hinge ? HINGE : CONE_TWIST,
                             base + parts[i].parent,
                             base + i,
                             {x + a.x, y + a.y, z + a.z},
                             axis,
                             0.8f,
                             parts[i].hinge ? 1.2f : 0.4f});
        }
    }
}

// A 60 x 60 net on 7,080 ball joints, held by its rim.
static void net(void) {
    enum { SIDE = 60 };
    const int knot = sphere(0.3f);
    for (int i = 0; i < SIDE; i++)
        for (int k = 0; k < SIDE; k++) {
            BodyDesc body = body_at(knot, i, 0, k);
            const bool rim_row = i == 0 || i == SIDE - 1, rim_column = k == 0 || k == SIDE - 1;
            if (rim_row || (rim_column && i % 2 == 0)) body.motion = STATIC;
            const int self = add(body);
            if (i > 0) join((JointDesc){BALL, self - SIDE, self, {i - 0.5, 0, k}, X, 0, 0});
            if (k > 0 && !rim_row) join((JointDesc){BALL, self - 1, self, {i, 0, k - 0.5}, X, 0, 0});
        }
}

static bool under_ground(Point p) { return !(p.y > 0); }
static double sank(void) { return count_movers(under_ground); }

// 40,000 static posts and 10,000 crates that soon sleep, around 200 lively balls.
static void city(void) {
    add_ground();
    const int post = box(0.2f, 1, 0.2f), crate = box(0.4f, 0.4f, 0.4f), ball = sphere(0.3f);
    for (int n = 0; n < 40000; n++)
        add_static(body_at(post, 1.9 * (n % 200) - 190, 1, 1.9 * (n / 200) - 190));
    BodyDesc roof = body_at(box(30, 0.5f, 30), 0, 5, 0);
    roof.restitution = 0.95f;
    add_static(roof);
    first_mover = body_count();
    for (int n = 0; n < 10000; n++)
        add(body_at(crate, 3.8 * (n % 100) - 189.05, 0.4, 3.8 * (n / 100) - 189.05));
    for (int n = 0; n < 200; n++) {
        BodyDesc body = body_at(ball, 2.0 * (n % 20) - 20, random_between(10, 20), 2.0 * (n / 20) - 10);
        body.restitution = 0.95f;
        add(body);
    }
    engine_built();
    run(180);
}

static int rays_missed;

static void shooting_range(void) {
    hillside();
    engine_built();
    run(180);
    rays_missed = 0;
}

// 5,000 nearest-hit rays, on the calling thread, all aimed at the ground.
static void volley(void) {
    for (int n = 0; n < 5000; n++) {
        Point from = {0, 8, 0};
        Vec reach = {0, -14, 0};
        from.x = random_between(-30, 30);
        from.z = random_between(-30, 30);
        reach.x = random_between(-30, 30);
        reach.z = random_between(-30, 30);
        rays_missed += engine_cast_ray(from, reach) >= 1;
    }
}

static double missed(void) { return rays_missed; }

const SpeedScene speed_scenes[] = {
    {"pyramid", 300, false, pyramid, NULL, top_drift, 0.1},
    {"walls", 200, false, walls, NULL, top_drift, 0.1},
    {"spheres", 240, false, spheres, NULL, left_pit, 0},
    {"rocks", 240, false, rocks, NULL, left_pit, 0},
    {"hillside", 300, false, hillside, NULL, fell_through, 0},
    {"mixer", 400, false, mixer, NULL, left_drum, 0},
    {"ragdolls", 300, false, ragdolls, NULL, widest_joint_gap, 0.02},
    {"net", 200, false, net, NULL, widest_joint_gap, 0.15},
    {"small", 1200, false, small, NULL, left_pit, 0},
    {"city", 600, true, city, NULL, sank, 0},
    {"rays", 60, true, shooting_range, volley, missed, 0},
    {NULL, 0, false, NULL, NULL, NULL, 0},
};

// ---- Scenes of other kinds, to show that speed is general

// 2,000 logs, drums and planks.
static void lumber(void) {
    add_pit();
    const int first = cylinder(0.2f, 0.7f);
    box(0.75f, 0.06f, 0.2f);
    cylinder(0.4f, 0.3f);
    box(0.5f, 0.08f, 0.3f);
    pour(2000, 13, 1.7, 1, first, 4);
}

// 120 chains of 24 hinged links, let fall from level.
static void chains(void) {
    add_ground();
    const int link = box(0.2f, 0.06f, 0.1f);
    for (int chain = 0; chain < 120; chain++) {
        const double x = 11.0 * (chain % 4), y = random_between(6, 12), z = chain / 4;
        int last = add_static(body_at(link, x, y, z));
        for (int i = 1; i <= 24; i++) {
            const int next = add(body_at(link, x + 0.4 * i, y, z));
            join((JointDesc){HINGE, last, next, {x + 0.4 * i - 0.2, y, z}, Z, 0, 1});
            last = next;
        }
    }
}

// Sixteen sleeping towers of 192 cubes, which heavy balls reach one after another.
static void collapse(void) {
    add_ground();
    const int cube = box(0.5f, 0.5f, 0.5f), ball = sphere(1.5f);
    first_mover = body_count();
    for (int n = 0; n < 16 * 192; n++)
        add(body_at(cube, 1.02 * (n % 4), 0.5 + n / 16 % 12, 1.02 * (n / 4 % 4) + 20.0 * (n / 192) - 150));
    for (int tower = 0; tower < 16; tower++) {
        BodyDesc body = body_at(ball, -15.0 - 5 * tower, 1.5, 20.0 * tower - 148.5);
        body.density = 8000, body.velocity = (Vec){15, 0, 0}, body.spin = (Vec){0, 0, -10};
        add(body);
    }
}

const SpeedScene other_scenes[] = {
    {"lumber", 300, false, lumber, NULL, left_pit, 0},
    {"chains", 300, false, chains, NULL, widest_joint_gap, 0.05},
    {"collapse", 600, true, collapse, NULL, sank, 0},
    {NULL, 0, false, NULL, NULL, NULL, 0},
};

// ---- Scenes that bench/limits sets against each other

static void more_walls(void) { add_walls(1000, 32); }

static void add_deck(Motion motion) {
    add_ground();
    BodyDesc deck = body_at(box(21, 0.5f, 21), 0, 0.5, 0);
    deck.motion = motion;
    add(deck);
    const int crate = box(0.4f, 0.4f, 0.4f);
    for (int n = 0; n < 1000; n++) add(body_at(crate, 1.25 * (n % 32) - 19.5, 1.4, 1.25 * (n / 32) - 19.5));
    note_top();
}

static void static_deck(void) { add_deck(STATIC); }
static void dynamic_deck(void) { add_deck(DYNAMIC); }

// `small` in the middle of a field of pebbles, which are given time to fall asleep.
static void small_among(int pebbles, Motion motion) {
    add_pit();
    const int pebble = box(0.1f, 0.1f, 0.1f);
    for (int n = 0, added = 0; added < pebbles; n++) {
        BodyDesc body = body_at(pebble, 0.38 * (n % 1024) - 194, 0.1, 0.38 * (n / 1024) - 194);
        body.motion = motion;
        if (fmax(fabs(body.position.x), fabs(body.position.z)) > 15) add(body), added++;
    }
    engine_built();
    run(40);
    pour(100, 5, 1.6, 1, add_four_shapes(), 4);
}

static void small_alone(void) { small_among(0, STATIC); }
static void small_among_static(void) { small_among(1000000, STATIC); }
static void small_among_sleepers(void) { small_among(1000000, DYNAMIC); }

// One island of 10,590 cubes falls asleep, and a ball from high above wakes it.
static void waking(void) {
    add_ground();
    const int cube = box(0.5f, 0.5f, 0.5f);
    first_mover = body_count();
    for (int level = 0; level < 5; level++)
        for (int n = 0, side = 48 - level; n < side * side; n++)
            add(body_at(cube, 1.05 * (n % side + level / 2.0), 0.5 + level, 1.05 * (n / side + level / 2.0)));
    add(body_at(sphere(0.5f), 25, 25, 25));
}

// Among 20,000 sleeping crates, heavy balls wake a few at a time for as long as they roll.
static void bowling(void) {
    add_ground();
    const int crate = box(0.3f, 0.3f, 0.3f), ball = sphere(1);
    first_mover = body_count();
    for (int n = 0; n < 20000; n++) add(body_at(crate, 0.9 * (n % 200) - 90, 0.3, 1.5 * (n / 200) - 75));
    for (int n = 0; n < 25; n++) {
        BodyDesc body = body_at(ball, -100, 1, 6.0 * n - 74.2);
        body.density = 100000, body.velocity = (Vec){9, 0, 0}, body.spin = (Vec){0, 0, -9};
        add(body);
    }
}

const SpeedScene limit_scenes[] = {
    {"more_walls", 200, false, more_walls, NULL, top_drift, 0.1},
    {"static_deck", 200, false, static_deck, NULL, top_drift, 0.1},
    {"dynamic_deck", 200, false, dynamic_deck, NULL, top_drift, 0.1},
    {"small_alone", 200, true, small_alone, NULL, left_pit, 0},
    {"small_among_static", 200, true, small_among_static, NULL, left_pit, 0},
    {"small_among_sleepers", 200, true, small_among_sleepers, NULL, left_pit, 0},
    {"waking", 240, true, waking, NULL, sank, 0},
    {"bowling", 900, true, bowling, NULL, sank, 0},
    {NULL, 0, false, NULL, NULL, NULL, 0},
};

#include "support/busy_scene.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    cairn_world *world;
    uint32_t retries;
    cairn_shape *shapes[4];
} Builder;

// Whether a call must be made again. Any failure but for memory ends the test.
static bool again(Builder *builder, bool done) {
    const cairn_error error = cairn_world_last_error(builder->world);
    if (!done && (error.status != CAIRN_OUT_OF_MEMORY || !strstr(error.message, "out of memory"))) {
        (void)fprintf(stderr, "the busy scene was refused: %s\n", error.message);
        abort();
    }
    builder->retries += !done;
    return !done;
}

static cairn_body_def def_at(cairn_shape *shape, double x, double y, double z) {
    cairn_body_def def = cairn_body_defaults();
    def.shape = shape;
    def.position = (cairn_point){x, y, z};
    def.flags = CAIRN_REPORT_CONTACTS;
    return def;
}

static cairn_body add(Builder *builder, cairn_body_def def) {
    cairn_body body;
    do body = cairn_body_create(builder->world, &def, NULL);
    while (again(builder, body.id));
    return body;
}

static cairn_body add_owning(Builder *builder, cairn_body_def def, cairn_body_kind kind) {
    def.kind = kind;
    const cairn_body body = add(builder, def);
    cairn_shape_release(def.shape);
    return body;
}

static cairn_shape *box(float x, float y, float z) {
    return cairn_shape_box((cairn_vec3){x, y, z}, NULL, NULL);
}

static void add_terrain(Builder *builder) {
    static const int corners[6][2] = {{0, 0}, {0, 1}, {1, 0}, {0, 1}, {1, 1}, {1, 0}};
    cairn_vec3 vertices[6 * 64];
    for (int i = 0; i < 6 * 64; i++) {
        const int x = i / 48 + corners[i % 6][0] - 4, z = i / 6 % 8 + corners[i % 6][1] - 4;
        vertices[i] = (cairn_vec3){(float)x, (float)(x * x + z * z + (x & z & 1) * 3) / 16, (float)z};
    }
    cairn_mesh_def mesh = cairn_mesh_defaults();
    mesh.vertices = vertices, mesh.vertex_count = 6 * 64, mesh.triangle_count = 128;
    add_owning(builder, def_at(cairn_shape_mesh(&mesh, NULL, NULL), -20, 1, 0), CAIRN_BODY_STATIC);
    for (int i = 0; i < 40; i++) {
        const int layer = i / 9;
        cairn_body_def def =
            def_at(builder->shapes[i % 4], -21 + i % 3 + 0.01 * i, 2.5 + layer, i / 3 % 3 - 1.0);
        def.rotation = (cairn_quat){(float)(i % 5), 1, (float)(i % 3), 2};
        def.material.restitution = i % 3 == 0 ? 0.6f : 0;
        def.material.friction_combine = (cairn_combine)(i % 7);
        def.material.rolling_resistance = i % 8 == 0 ? 0.1f : 0;
        def.damping.angular = i % 7 == 0 ? 0.5f : 0;
        def.locked_axes = i % 13 == 1 ? CAIRN_LOCK_Z | CAIRN_LOCK_ROTATION_X : 0;
        add(builder, def);
    }
}

static cairn_joint add_joint(Builder *builder, const cairn_joint_def *def) {
    cairn_joint joint;
    do joint = cairn_joint_create(builder->world, def, NULL);
    while (again(builder, joint.id));
    return joint;
}

static void add_chain(Builder *builder, double z, float last_density) {
    cairn_body last = {0};
    for (int i = 0; i < 7; i++) {
        cairn_body_def link = def_at(builder->shapes[1 + i % 2], 20.5 + i, 3, z);
        if (i == 6) link.density = last_density;
        cairn_joint_def joint = cairn_joint_defaults(i % 3);
        for (cairn_axis axis = CAIRN_AXIS_TWIST;
             i % 3 && axis <= (i % 3 == 1 ? CAIRN_AXIS_TWIST : CAIRN_AXIS_SWING_Z); axis++)
            joint.axes[axis].lower = -0.4f, joint.axes[axis].upper = 0.7f;
        joint.anchor = (cairn_point){20 + i, 3, z}, joint.axis = (cairn_vec3){1, 0.25f, 0.5f};
        joint.body_a = last, joint.body_b = last = add(builder, link);
        if (i == 3 && last_density == 1000) joint.strength.force = 5000;
        add_joint(builder, &joint);
    }
}

static void add_tyre(Builder *builder, cairn_joint joint, cairn_body body, cairn_body ground) {
    cairn_joint_row rows[2] = {cairn_joint_row_defaults(), cairn_joint_row_defaults()};
    rows[0].b = (cairn_row_term){body, {0, 1, 0}, {0.1f, 0, 0}}, rows[0].min_force = 0, rows[0].error = 0.2f;
    rows[1].b = (cairn_row_term){body, {1, 0, 0}, {0, 0, 0.3f}}, rows[1].speed = 0.5f;
    rows[1].c = (cairn_row_term){ground, {-1, 0, 0}, {0, 0, 0}}, rows[1].bound_row = 0,
    rows[1].bound_share = 0.5f;
    while (again(builder, cairn_joint_set_rows(builder->world, joint, rows, 2) == CAIRN_OK)) continue;
}

// A joint of every kind. In the first row they are plain, in the second driven, and in the third each is on
// the last body of the second row, and has soft limits.
static void add_machines(Builder *builder) {
    static const cairn_axis driven[] = {4, 3, 5, 0, -1, 0, 4, 1, 2, 3, 0, 0, 0, -1, 1, 4, 3, -1};
    cairn_path_def track = cairn_path_defaults();
    track.points = (const cairn_vec3[]){{0, 0, 0}, {1, -0.5f, 0.5f}, {0, -1, 1}, {-1, -0.5f, 0.5f}},
    track.count = 4, track.closed = true;
    cairn_path *path = cairn_path_create(&track, NULL);
    for (cairn_joint_kind kind = 0; kind <= CAIRN_JOINT_CUSTOM; kind++) {
        cairn_body bodies[3];
        for (int row = 0; row < 3; row++) {
            const cairn_point at = {-30 + 4 * kind, 1.5, 50 + 1.5 * row};
            cairn_joint_def def = cairn_joint_defaults(kind);
            def.body_b = bodies[row] =
                add(builder, def_at(builder->shapes[1 + row % 2], at.x + 0.25, at.y, at.z));
            def.anchor = def.pulley_a = at, def.axis = (cairn_vec3){1, 0.25f, 0.5f};
            def.anchor_b = (cairn_point){at.x + 0.5, at.y, at.z},
            def.pulley_b = (cairn_point){at.x + 1, 3, at.z};
            if (row == 2) def.body_a = bodies[1];
            if (row == 2 && kind >= CAIRN_JOINT_GEAR && kind <= CAIRN_JOINT_PULLEY)
                def.carrier = bodies[0], def.ratio = 1.5f;
            if (kind == CAIRN_JOINT_PATH)
                def.path = path, def.use_frames = true,
                def.frames.a.position = row < 2 ? at : (cairn_point){0, 0, 1};
            if (row && driven[kind] >= 0)
                def.axes[driven[kind]] = (cairn_joint_axis){
                    -0.5f, 4, {.frequency = 0.5f},
                    0.25f, 3, {row, 1, 0.5, 400, .spring.damping = (float)(kind % 2 * 100)}};
            if (row == 0 && kind >= CAIRN_JOINT_TUBE && driven[kind] >= 0)
                def.axes[driven[kind]].lower = 0.1f, def.axes[driven[kind]].upper = 0.3f;
            if (row == 2 && driven[kind] >= 0 && kind != CAIRN_JOINT_CONE_TWIST)
                def.axes[driven[kind]].upper = 0.2f,
                def.axes[driven[kind]].limit_spring = (cairn_spring){kind % 3 ? 2e3f : 1e9f, 50, 1, 0.5f};
            const cairn_joint joint = add_joint(builder, &def);
            if (kind == CAIRN_JOINT_CUSTOM) add_tyre(builder, joint, def.body_b, def.body_a);
        }
    }
    cairn_path_release(path);
}

static void add_deck(Builder *builder) {
    const cairn_body deck =
        add_owning(builder, def_at(box(3.5f, 0.25f, 3.5f), 0, 0.25, 30), CAIRN_BODY_DYNAMIC);
    cairn_collider_def mast = cairn_collider_defaults();
    mast.shape = builder->shapes[2];
    mast.transform = (cairn_transform){{3.25f, 1, 3.25f}, {0.25f, 0, 0.5f, 1}};
    while (again(builder, cairn_collider_create(builder->world, deck, &mast, NULL).id)) continue;
    for (int i = 0; i < 36; i++) {
        const int row = i / 6;
        add(builder, def_at(builder->shapes[1], i % 6 - 2.5, 0.75, 27.5 + row));
    }
}

static cairn_vec3 diamond_support(void *context, cairn_vec3 d) {
    (void)context;
    if (d.y * d.y > d.x * d.x && d.y * d.y > d.z * d.z) return (cairn_vec3){0, d.y < 0 ? -0.3f : 0.3f, 0};
    return d.x * d.x > d.z * d.z ? (cairn_vec3){d.x < 0 ? -0.3f : 0.3f, 0, 0}
                                 : (cairn_vec3){0, 0, d.z < 0 ? -0.3f : 0.3f};
}

cairn_shape *make_busy_shape(void *context, const void *recipe, uint32_t size) {
    (void)context;
    cairn_custom_def def = cairn_custom_defaults();
    def.support = diamond_support, def.recipe = recipe, def.recipe_size = size;
    return size == 4 && memcmp(recipe, "gem", size) == 0 ? cairn_shape_custom(&def, NULL, NULL) : NULL;
}

// A closed mesh with a dent in it.
static cairn_shape *arrowhead(void) {
    cairn_mesh_def mesh = cairn_mesh_defaults();
    mesh.vertices = (const cairn_vec3[]){
        {0.4f, 0, 0}, {-0.2f, 0, -0.35f}, {-0.2f, 0, 0.35f}, {0, 0.6f, 0}, {0, 0.25f, 0}};
    mesh.indices = (const uint32_t[]){0, 1, 3, 1, 2, 3, 2, 0, 3, 1, 0, 4, 2, 1, 4, 0, 2, 4};
    mesh.vertex_count = 5, mesh.triangle_count = 6;
    return cairn_shape_mesh(&mesh, NULL, NULL);
}

// The other kinds of shape, some of them fast and spinning, on a heightfield.
static void add_curiosities(Builder *builder) {
    float heights[49];
    for (int i = 0; i < 49; i++) {
        const int x = i % 7 - 3, z = i / 7 - 3;
        heights[i] = (float)(x * x + z * z) / 8;
    }
    cairn_heightfield_def field = cairn_heightfield_defaults();
    field.columns = field.rows = 7, field.heights = heights;
    add_owning(builder, def_at(cairn_shape_heightfield(&field, NULL, NULL), -3, 0.5, -33), CAIRN_BODY_STATIC);
    cairn_shape *mesh = arrowhead();
    cairn_shape *shapes[] = {cairn_shape_cylinder(0.3f, 0.2f, NULL, NULL),
                             cairn_shape_cone(0.3f, 0.3f, NULL, NULL),
                             cairn_shape_tapered_capsule(0.1f, 0.2f, 0.2f, NULL, NULL),
                             cairn_shape_rounded_hull(builder->shapes[3], 0.05f, NULL, NULL),
                             make_busy_shape(NULL, "gem", 4),
                             cairn_shape_scaled(mesh, (cairn_vec3){-1, 0.75f, 1.25f}, NULL, NULL),
                             cairn_shape_decompose(mesh, NULL, NULL, NULL),
                             mesh};
    for (int i = 0; i < 8; i++) {
        cairn_body_def def = def_at(shapes[i], 0.5 * (i % 3), 1.5 + 0.75 * i, -30);
        def.fast = i % 2, def.velocity.y = i % 3 ? 0 : -40, def.angular_velocity.z = 6.0f * (float)i;
        add_owning(builder, def, CAIRN_BODY_DYNAMIC);
    }
}

static bool let_meet(void *context, const cairn_world *world, cairn_collider a, cairn_collider b) {
    return (void)context, (void)world, (a.id + b.id) % 4 != 0;
}

static bool hold_from_above(void *context, const cairn_world *world, cairn_contact *contact) {
    (void)context;
    return cairn_body_pose(world, contact->body_b).position.y >
           cairn_body_pose(world, contact->body_a).position.y;
}

// A belt that carries things through sensors and onto a sieve, with a one-way shelf above it.
static void add_factory(Builder *builder) {
    cairn_body_def def = def_at(box(3, 0.25f, 1), 40, 1, -20);
    def.material = (cairn_material){.friction = 0.4f, .static_friction = 0.9f, .surface_velocity = {3, 0, 0}};
    const cairn_body belt = add_owning(builder, def, CAIRN_BODY_STATIC);
    def = def_at(box(2, 0.1f, 2), 45, 0.7, -20), def.flags = CAIRN_CALL_FILTER;
    add_owning(builder, def, CAIRN_BODY_STATIC);
    def = def_at(box(1, 0.01f, 1), 39, 2.5, -20), def.flags = CAIRN_EDIT_CONTACTS;
    add_owning(builder, def, CAIRN_BODY_STATIC);
    for (int i = 0; i < 8; i++) {
        def = def_at(box(0.05f, 2, 2), 38.5 + i, 2, -20),
        def.flags = CAIRN_SENSOR | (i % 2 ? CAIRN_SENSE_STATIC : 0);
        add_owning(builder, def, CAIRN_BODY_STATIC);
        def = def_at(builder->shapes[i % 4], 38 + 0.7 * i, 1.7, -20), def.flags |= CAIRN_REPORT_IMPACTS;
        def.velocity = (cairn_vec3){i == 4 ? -90.0f : 0, i < 2 ? 6.0f : 0, 0},
        def.material.restitution = i == 4 ? 1.0f : 0;
        const cairn_body load = add(builder, def);
        while (again(builder, cairn_body_set_ignoring(builder->world, belt, load, i == 7) == CAIRN_OK))
            continue;
    }
    cairn_world_set_callbacks(builder->world, (cairn_callbacks){let_meet, hold_from_above, NULL});
    cairn_world_set_reports(builder->world, (cairn_reports){true, true, 0.5f});
}

uint32_t build_busy_scene(cairn_world *world, int crates) {
    const cairn_vec3 corners[] = {{0.4f, 0, 0},     {-0.3f, 0.1f, 0}, {0, 0.35f, 0.1f},
                                  {0.1f, -0.3f, 0}, {0, 0, 0.4f},     {0, 0.1f, -0.3f}};
    Builder builder = {world,
                       0,
                       {cairn_shape_sphere(0.3f, NULL, NULL), box(0.3f, 0.25f, 0.35f),
                        cairn_shape_capsule(0.15f, 0.25f, NULL, NULL),
                        cairn_shape_hull(corners, 6, NULL, NULL)}};
    add_owning(&builder, def_at(box(100, 1, 100), 0, -1, 0), CAIRN_BODY_STATIC);
    cairn_body_def ram = def_at(box(0.5f, 1, 2), -4, 1, 0);
    ram.velocity.x = 3, ram.angular_velocity.y = 0.25f;
    add_owning(&builder, ram, CAIRN_BODY_KINEMATIC);
    add_terrain(&builder);
    add_chain(&builder, 0, 1000);
    add_chain(&builder, 5, 100000);
    add_deck(&builder);
    add_curiosities(&builder);
    for (int i = 0; i < crates; i++) {
        const int column = i / 24, layer = i / 8 % 3;
        add(&builder,
            def_at(builder.shapes[1], 0.61 * column + 0.2 * layer, 0.25 + 0.5 * layer, 0.71 * (i % 8) - 2.5));
    }
    add_machines(&builder);
    add_factory(&builder);
    for (int i = 0; i < 4; i++) cairn_shape_release(builder.shapes[i]);
    return builder.retries;
}

// It streams a fence in and out, through the heap of crates.
static void stream_fence(Builder *builder, bool in) {
    enum { POSTS = 40, MARK = 99, LISTED = 1024 };
    cairn_body_def defs[POSTS];
    cairn_body bodies[LISTED];
    cairn_shape *post = box(0.1f, 0.2f, 0.1f);
    uint32_t count = 0;
    for (int i = 0; i < POSTS; i++) {
        defs[i] = def_at(post, 0.5 * i - 10, 0, 3);
        defs[i].kind = CAIRN_BODY_STATIC, defs[i].user = MARK, defs[i].gravity_scale = (float)(i % 2);
    }
    while (in && again(builder, cairn_bodies_create(builder->world, defs, POSTS, bodies) == CAIRN_OK))
        continue;
    for (uint32_t i = 0, all = cairn_world_bodies(builder->world, bodies, LISTED); i < all && !in; i++)
        if (cairn_body_user(builder->world, bodies[i]) == MARK) bodies[count++] = bodies[i];
    cairn_bodies_destroy(builder->world, bodies, count);
    cairn_shape_release(post);
}

static void hold_up(Builder *builder, cairn_body body) {
    cairn_contact_def def = cairn_contact_defaults();
    def.body_b = body,
    def.patch = (cairn_patch){{0, 1, 0}, 1, {cairn_body_pose(builder->world, body).position}, {0}};
    while (again(builder, cairn_world_add_contacts(builder->world, &def, 1) == CAIRN_OK)) continue;
}

// Over each 60 steps a body goes through every kind, and is disabled for a while.
static void transform(Builder *builder, cairn_body body, uint64_t step) {
    cairn_world *world = builder->world;
    cairn_pose target = cairn_body_pose(world, body);
    cairn_explosion_def blast = cairn_explosion_defaults();
    blast.position = target.position, target.position.y += 0.05;
    const cairn_body_kind kind = step < 10 || step >= 40 ? CAIRN_BODY_DYNAMIC
                                 : step < 30             ? CAIRN_BODY_KINEMATIC
                                                         : CAIRN_BODY_STATIC;
    while (again(builder, cairn_body_set_kind(world, body, kind) == CAIRN_OK)) continue;
    while (again(builder, cairn_body_set_enabled(world, body, step < 25 || step >= 35) == CAIRN_OK)) continue;
    while (step / 10 == 1 && again(builder, cairn_body_set_target(world, body, target) == CAIRN_OK)) continue;
    if (step >= 40 && step < 50) hold_up(builder, body);
    if (step == 55) cairn_world_explode(world, &blast);
}

uint32_t step_busy_scene(cairn_world *world) {
    enum { LISTED = 100 };
    Builder builder = {.world = world};
    cairn_body bodies[LISTED];
    const uint64_t step = cairn_world_counters(world).steps;
    cairn_world_bodies(world, bodies, LISTED);
    const cairn_body chosen = bodies[4 + step * 7 % 80];
    if (step % 50 == 45) cairn_body_destroy(world, chosen);
    if (step % 50 == 47) add_owning(&builder, def_at(box(0.2f, 0.2f, 0.2f), 0.1, 3, 30), CAIRN_BODY_DYNAMIC);
    if (step % 40 == 39) cairn_body_apply_force(world, chosen, (cairn_vec3){0, 4000, 500});
    if (step % 30 == 12) stream_fence(&builder, step % 60 == 12);
    transform(&builder, bodies[3], step % 60);
    while (again(&builder, cairn_world_step(world) == CAIRN_OK)) continue;
    return builder.retries;
}

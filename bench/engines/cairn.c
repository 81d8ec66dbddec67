// Cairn behind engine.h, with its public API and default settings. bench/README.md lists the variables
// that it reads.
#include "cairn/cairn.h"

#include "engine.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static cairn_world *world;
static cairn_shape **shapes;
static cairn_body *bodies;
static cairn_character *characters;
static cairn_vehicle *cars;
static cairn_soft cloth;
static int shape_count, body_count, character_count, car_count;
static int reporters; // dynamic bodies that are yet to ask for events
static double stage_seconds[CAIRN_STAGE_COUNT];
static bool profiling;

static struct {
    cairn_body_def *defs;
    cairn_body *bodies;
    uint32_t count;
} stream;

static void require(bool done, const cairn_error *error) {
    if (done) return;
    (void)fprintf(stderr, "cairn: %s\n", error ? error->message : cairn_world_last_error(world).message);
    exit(EXIT_FAILURE);
}

// Doubles the array whenever its count reaches a power of two.
static void *with_room(void *items, int count, size_t size) {
    if (count & (count - 1)) return items;
    void *grown = realloc(items, size * (size_t)(count ? 2 * count : 1));
    if (!grown) abort();
    return grown;
}

static cairn_vec3 vector(Vec v) { return (cairn_vec3){v.x, v.y, v.z}; }
static cairn_point point(Point p) { return (cairn_point){p.x, p.y, p.z}; }

void engine_begin(Vec gravity, int threads, bool sleep) {
    const char *lanes = getenv("CAIRN_LANES"), *reporting = getenv("CAIRN_REPORTERS");
    cairn_error error;
    cairn_world_def def = cairn_world_defaults();
    def.gravity = vector(gravity);
    def.threads = (uint32_t)threads;
    def.sleep = sleep;
    if (lanes) def.lanes = (uint32_t)strtoul(lanes, NULL, 10);
    for (const char *name = getenv("CAIRN_BROADPHASE"); name && def.broad_phase < CAIRN_PAIR_ALGORITHM_COUNT;
         def.broad_phase++)
        if (strcmp(name, cairn_pair_algorithm_name(def.broad_phase)) == 0) break;
    reporters = reporting ? (int)strtol(reporting, NULL, 10) : 0;
    profiling = getenv("CAIRN_PROFILE") != NULL;
    world = cairn_world_create(&def, &error);
    require(world, &error);
}

// Beyond engine.h: the cairn program takes these scenes' worlds from here.
cairn_world *engine_world(void);
cairn_world *engine_world(void) { return world; }

static cairn_shape *make_shape(const ShapeDesc *shape, cairn_error *error) {
    const cairn_vec3 *points = (const cairn_vec3 *)shape->points;
    cairn_mesh_def mesh = cairn_mesh_defaults();
    switch (shape->kind) {
    case SPHERE: return cairn_shape_sphere(shape->radius, NULL, error);
    case BOX: return cairn_shape_box(vector(shape->half), NULL, error);
    case CAPSULE: return cairn_shape_capsule(shape->radius, shape->half_height, NULL, error);
    case HULL: return cairn_shape_hull(points, (uint32_t)shape->point_count, NULL, error);
    case MESH:
        mesh.vertices = points;
        mesh.vertex_count = (uint32_t)shape->point_count;
        mesh.indices = (const uint32_t *)shape->indices;
        mesh.triangle_count = (uint32_t)shape->triangle_count;
        return cairn_shape_mesh(&mesh, NULL, error);
    default: return cairn_shape_cylinder(shape->radius, shape->half_height, NULL, error);
    }
}

int engine_add_shape(const ShapeDesc *shape) {
    cairn_error error;
    shapes = with_room(shapes, shape_count, sizeof(cairn_shape *));
    shapes[shape_count] = make_shape(shape, &error);
    require(shapes[shape_count], &error);
    return shape_count++;
}

static cairn_body_def def_of(const BodyDesc *body) {
    static const cairn_body_kind kinds[] = {
        [DYNAMIC] = CAIRN_BODY_DYNAMIC, [STATIC] = CAIRN_BODY_STATIC, [KINEMATIC] = CAIRN_BODY_KINEMATIC};
    cairn_body_def def = cairn_body_defaults();
    def.kind = kinds[body->motion];
    def.shape = shapes[body->shape];
    def.position = point(body->position);
    def.rotation = (cairn_quat){body->rotation.x, body->rotation.y, body->rotation.z, body->rotation.w};
    def.velocity = vector(body->velocity);
    def.angular_velocity = vector(body->spin);
    def.density = body->density;
    def.fast = body->fast;
    def.material.friction = body->friction;
    def.material.restitution = body->restitution;
    return def;
}

int engine_add_body(const BodyDesc *body) {
    cairn_body_def def = def_of(body);
    if (body->motion == DYNAMIC && reporters-- > 0) def.flags = CAIRN_REPORT_CONTACTS | CAIRN_REPORT_IMPACTS;
    bodies = with_room(bodies, body_count, sizeof *bodies);
    bodies[body_count] = cairn_body_create(world, &def, NULL);
    require(bodies[body_count].id, NULL);
    return body_count++;
}

void engine_add_joint(const JointDesc *joint) {
    static const cairn_joint_kind kinds[] = {
        [BALL] = CAIRN_JOINT_BALL, [HINGE] = CAIRN_JOINT_HINGE, [CONE_TWIST] = CAIRN_JOINT_CONE_TWIST};
    cairn_joint_def def = cairn_joint_defaults(kinds[joint->kind]);
    def.body_a = bodies[joint->a];
    def.body_b = bodies[joint->b];
    def.anchor = point(joint->anchor);
    def.axis = vector(joint->axis);
    for (cairn_axis i = CAIRN_AXIS_SWING_Y; i <= CAIRN_AXIS_SWING_Z && joint->kind == CONE_TWIST; i++)
        def.axes[i].lower = -(def.axes[i].upper = joint->cone);
    if (joint->kind == CONE_TWIST || joint->limit > 0)
        def.axes[CAIRN_AXIS_TWIST].lower = -(def.axes[CAIRN_AXIS_TWIST].upper = joint->limit);
    require(cairn_joint_create(world, &def, NULL).id, NULL);
}

void engine_built(void) {}

void engine_step(float dt) {
    require(cairn_world_set_step_length(world, (double)dt) == CAIRN_OK && cairn_world_step(world) == CAIRN_OK,
            NULL);
    if (!profiling || cairn_world_counters(world).steps == 1) return;
    for (cairn_stage stage = 0; stage < CAIRN_STAGE_COUNT; stage++)
        stage_seconds[stage] += cairn_world_profile(world).stage_seconds[stage];
}

BodyState engine_state(int body) {
    const cairn_pose pose = cairn_body_pose(world, bodies[body]);
    const cairn_vec3 v = cairn_body_velocity(world, bodies[body]),
                     w = cairn_body_angular_velocity(world, bodies[body]);
    return (BodyState){{pose.position.x, pose.position.y, pose.position.z},
                       {pose.rotation.x, pose.rotation.y, pose.rotation.z, pose.rotation.w},
                       {v.x, v.y, v.z},
                       {w.x, w.y, w.z}};
}

float engine_cast_ray(Point from, Vec reach) {
    cairn_hit hit;
    require(cairn_world_cast_ray(world, point(from), vector(reach), NULL, &hit) == CAIRN_OK, NULL);
    return hit.fraction;
}

void engine_prepare_stream(const BodyDesc *descs, int count) {
    free(stream.defs), free(stream.bodies);
    stream.count = (uint32_t)count;
    stream.defs = malloc(stream.count * sizeof *stream.defs),
    stream.bodies = malloc(stream.count * sizeof *stream.bodies);
    if (!stream.defs || !stream.bodies) abort();
    for (int i = 0; i < count; i++) stream.defs[i] = def_of(&descs[i]);
}

void engine_stream_in(void) {
    require(cairn_bodies_create(world, stream.defs, stream.count, stream.bodies) == CAIRN_OK, NULL);
}
void engine_stream_out(void) {
    require(cairn_bodies_destroy(world, stream.bodies, stream.count) == CAIRN_OK, NULL);
}

void engine_add_character(Point soles) {
    cairn_character_def def = cairn_character_defaults();
    def.position = point(soles);
    characters = with_room(characters, character_count, sizeof *characters);
    characters[character_count] = cairn_character_create(world, &def, NULL);
    require(characters[character_count++].id, NULL);
}

void engine_walk(int character, Vec velocity, float jump_speed) {
    cairn_character_walk(world, characters[character], vector(velocity));
    cairn_character_jump(world, characters[character], jump_speed);
}

Point engine_character_position(int character) {
    const cairn_point at = cairn_character_state_of(world, characters[character]).position;
    return (Point){at.x, at.y, at.z};
}

void engine_add_car(int chassis, bool by_shape) {
    cairn_wheel_def wheels[4];
    cairn_axle_def axles[2];
    cairn_vehicle_def def = cairn_car_defaults(wheels, axles);
    def.chassis = bodies[chassis], def.settings.probe = by_shape ? CAIRN_PROBE_SHAPE : CAIRN_PROBE_RAY;
    cars = with_room(cars, car_count, sizeof *cars);
    cars[car_count] = cairn_vehicle_create(world, &def, NULL);
    require(cars[car_count++].id, NULL);
}

void engine_drive(int car, float throttle, float steering) {
    cairn_vehicle_set_controls(world, cars[car],
                               (cairn_vehicle_controls){.throttle = throttle, .steering = steering});
}

void engine_add_cloth(int side, float size, Point centre, int substeps) {
    cairn_soft_def def = cairn_cloth_defaults(size, size, (uint32_t)side, (uint32_t)side);
    def.pose.position = point(centre), def.settings.rate = 60 * (float)substeps, def.settings.friction = 0.6f;
    cloth = cairn_soft_create(world, &def, NULL);
    require(cloth.id, NULL);
}

Point engine_cloth_point(int index) {
    const cairn_point at = cairn_soft_position(world, cloth, (uint32_t)index);
    return (Point){at.x, at.y, at.z};
}

// The mean ms of each stage, from the step after the first.
static void print_profile(void) {
    const double steps = (double)cairn_world_counters(world).steps - 1;
    for (cairn_stage stage = 0; stage < CAIRN_STAGE_COUNT; stage++)
        (void)fprintf(stderr, "%s %.4f%c", cairn_stage_name(stage), 1e3 * stage_seconds[stage] / steps,
                      stage + 1 < CAIRN_STAGE_COUNT ? ' ' : '\n');
}

void engine_end(void) {
    if (profiling) print_profile();
    cairn_world_destroy(world);
    while (shape_count) cairn_shape_release(shapes[--shape_count]);
    free(shapes);
    free(bodies), free(characters), free(cars);
    world = NULL, shapes = NULL, bodies = NULL, characters = NULL, cars = NULL;
    body_count = character_count = car_count = 0;
}

// Dragging and shooting.
#include "viewer/viewer.h"

// In distances from the eye to the focus, so that they suit a scene of any size.
#define FARTHEST_GRAB 50.0f
#define SHOT_RADIUS 0.018f
#define SHOT_SPEED 2.5f // a second

#define GRIP_STRENGTH 1500.0f // N for each kg held
#define SHOT_DENSITY 4000.0f

// By its nearest vertex, unless that is pinned already.
static void pinch(Hand *hand, const cairn_world *world, const cairn_hit *hit) {
    double nearest = (double)INFINITY;
    for (uint32_t i = cairn_soft_state_of(world, hit->soft).vertex_count; i--;) {
        const cairn_point at = cairn_soft_position(world, hit->soft, i);
        const double distance = hypot(hypot(at.x - hit->point.x, at.y - hit->point.y), at.z - hit->point.z);
        if (distance < nearest) nearest = distance, hand->vertex = i;
    }
    const cairn_vec3 force = cairn_soft_pin_force(world, hit->soft, hand->vertex);
    if (force.x == 0 && force.y == 0 && force.z == 0) hand->soft = hit->soft;
}

static void grab(Hand *hand, cairn_world *world, const Camera *camera, cairn_vec3 ray) {
    const float farthest = FARTHEST_GRAB * camera->distance;
    const cairn_query query = cairn_query_ray(
        camera_eye(camera), (cairn_vec3){ray.x * farthest, ray.y * farthest, ray.z * farthest});
    cairn_hit hits[8];
    uint32_t count, i = 0;
    cairn_world_find_all(world, &query, NULL, hits, sizeof hits / sizeof *hits, &count);
    if (count > sizeof hits / sizeof *hits) count = sizeof hits / sizeof *hits;
    while (i < count && !hits[i].soft.id &&
           cairn_body_user(world, hits[i].body) >> FINISH_SHIFT << FINISH_SHIFT == GLASS)
        i++;
    if (i == count) return;
    hand->reach = hits[i].fraction * farthest;
    if (hits[i].soft.id) pinch(hand, world, &hits[i]);
    if (hits[i].soft.id || cairn_body_kind_of(world, hits[i].body) != CAIRN_BODY_DYNAMIC) return;

    cairn_joint_def def = cairn_joint_defaults(CAIRN_JOINT_TARGET);
    def.body_b = hits[i].body, def.anchor = hits[i].point;
    def.axes[CAIRN_AXIS_X].motor.max_force = GRIP_STRENGTH * cairn_body_mass(world, def.body_b).mass;
    // So that what hangs from the mouse soon stops swinging.
    def.axes[CAIRN_AXIS_TWIST].motor = (cairn_motor){CAIRN_MOTOR_VELOCITY, .max_force = INFINITY,
                                                     .spring = {.frequency = 0.4f, .damping_ratio = 1}};
    hand->grip = cairn_joint_create(world, &def, NULL);
}

// The oldest shot makes way for the newest.
static void shoot(Hand *hand, cairn_world *world, const Camera *camera, cairn_vec3 ray) {
    const float speed = SHOT_SPEED * camera->distance;
    cairn_body *shot = &hand->shots[hand->shot_count++ % MAX_SHOTS];
    cairn_body_def def = cairn_body_defaults();
    def.shape = cairn_shape_sphere(SHOT_RADIUS * camera->distance, NULL, NULL);
    def.position = point_along(camera_eye(camera), ray, 0.1f * camera->distance);
    def.velocity = (cairn_vec3){speed * ray.x, speed * ray.y, speed * ray.z};
    def.density = SHOT_DENSITY, def.material.rolling_resistance = 0.1f, def.fast = true, def.user = IRON;
    if (shot->id) cairn_body_destroy(world, *shot);
    *shot = cairn_body_create(world, &def, NULL);
    cairn_shape_release(def.shape);
}

void use_hand(Hand *hand, cairn_world *world, App *app, bool free_to_grab, bool shoots) {
    const Input *input = app_input(app);
    const Camera *camera = app_camera(app);
    const cairn_vec3 ray = camera_ray(camera, input);
    const bool lets_go = !input->held[MOUSE_LEFT] || input->presses[MOUSE_LEFT];
    if (hand->grip.id && lets_go) cairn_joint_destroy(world, hand->grip), hand->grip.id = 0;
    if (hand->soft.id && lets_go) cairn_soft_unpin(world, hand->soft, hand->vertex), hand->soft.id = 0;
    if (input->presses[MOUSE_LEFT] && input->held[MOUSE_LEFT] && free_to_grab) grab(hand, world, camera, ray);
    const cairn_point target = point_along(camera_eye(camera), ray, hand->reach);
    if (hand->grip.id) cairn_joint_set_target(world, hand->grip, (cairn_pose){target, {0, 0, 0, 1}});
    if (hand->soft.id) cairn_soft_set_pin(world, hand->soft, (cairn_pin){hand->vertex, .point = target});
    if (shoots) shoot(hand, world, camera, ray);
}

void draw_hand(const Hand *hand, const cairn_world *world, App *app) {
    if (!cairn_joint_exists(world, hand->grip)) return;
    const cairn_joint_state grip = cairn_joint_state_of(world, hand->grip);
    app_draw_line(app, grip.frame_a.position, grip.frame_b.position, 0xFFFFFF);
}

// Dragging and shooting.
#include "viewer/viewer.h"

// In distances from the eye to the focus, so that they suit a scene of any size.
#define FARTHEST_GRAB 50.0f
#define SHOT_RADIUS 0.018f
#define SHOT_SPEED 2.5f // a second

#define GRIP_STRENGTH 1500.0f // N for each kg held
#define SHOT_DENSITY 4000.0f

static void grab(Hand *hand, cairn_world *world, const Camera *camera, cairn_vec3 ray) {
    const float farthest = FARTHEST_GRAB * camera->distance;
    const cairn_query query = cairn_query_ray(
        camera_eye(camera), (cairn_vec3){ray.x * farthest, ray.y * farthest, ray.z * farthest});
    cairn_hit hits[8];
    uint32_t count, i = 0;
    cairn_world_find_all(world, &query, NULL, hits, sizeof hits / sizeof *hits, &count);
    if (count > sizeof hits / sizeof *hits) count = sizeof hits / sizeof *hits;
    while (i < count && cairn_body_user(world, hits[i].body) >> FINISH_SHIFT << FINISH_SHIFT == GLASS) i++;
    if (i == count || cairn_body_kind_of(world, hits[i].body) != CAIRN_BODY_DYNAMIC) return;

    cairn_joint_def def = cairn_joint_defaults(CAIRN_JOINT_TARGET);
    def.body_b = hits[i].body, def.anchor = hits[i].point;
    def.axes[CAIRN_AXIS_X].motor.max_force = GRIP_STRENGTH * cairn_body_mass(world, def.body_b).mass;
    // So that what hangs from the mouse soon stops swinging.
    def.axes[CAIRN_AXIS_TWIST].motor = (cairn_motor){CAIRN_MOTOR_VELOCITY, .max_force = INFINITY,
                                                     .spring = {.frequency = 0.4f, .damping_ratio = 1}};
    hand->grip = cairn_joint_create(world, &def, NULL);
    hand->reach = hits[i].fraction * farthest;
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
    if (hand->grip.id && (!input->held[MOUSE_LEFT] || input->presses[MOUSE_LEFT]))
        cairn_joint_destroy(world, hand->grip), hand->grip.id = 0;
    if (input->presses[MOUSE_LEFT] && input->held[MOUSE_LEFT] && free_to_grab) grab(hand, world, camera, ray);
    if (hand->grip.id)
        cairn_joint_set_target(world, hand->grip,
                               (cairn_pose){point_along(camera_eye(camera), ray, hand->reach), {0, 0, 0, 1}});
    if (shoots) shoot(hand, world, camera, ray);
}

void draw_hand(const Hand *hand, const cairn_world *world, App *app) {
    if (!cairn_joint_exists(world, hand->grip)) return;
    const cairn_joint_state grip = cairn_joint_state_of(world, hand->grip);
    app_draw_line(app, grip.frame_a.position, grip.frame_b.position, 0xFFFFFF);
}

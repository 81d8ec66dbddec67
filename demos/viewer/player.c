// Playing: the keys become the stage's pad, and the camera follows what they steer. A scene with no player of
// its own gets a walker.
#include "viewer/viewer.h"

#define WALKING_DISTANCE 12.0f // m to the focus, which sets the reach of shadows and haze
#define WALKING_WIDENING 0.45f // rad
#define EYE_DEPTH 0.15f        // m below the top of the head
#define TURN_RATE 2.2f         // rad/s
#define CHASE_RATE 2.5f        // 1/s at which the camera swings in behind

// On the level under the focus, or else where a body would be dropped.
static cairn_point find_start(Stage *stage, const Camera *camera) {
    const cairn_query_filter filter = level_filter();
    cairn_point spot;
    cairn_hit hit;
    if (stage->has_level && find_open_floor(stage, &spot)) return (cairn_point){spot.x, spot.y + 0.1, spot.z};
    const cairn_point eye = camera_eye(camera);
    cairn_world_cast_ray(stage->world, eye, (cairn_vec3){0, -1e4f, 0}, &filter, &hit);
    return hit.found ? hit.point : eye;
}

static void add_guest(Viewer *viewer, const Camera *camera) {
    cairn_character_def def = cairn_character_defaults();
    def.position = find_start(viewer->stage, camera), def.user = BLUE;
    viewer->hand.guest = cairn_character_create(viewer->stage->world, &def, NULL);
}

static cairn_body body_played(const Viewer *viewer) {
    const cairn_world *world = viewer->stage->world;
    if (cairn_character_exists(world, viewer->hand.guest))
        return cairn_character_body(world, viewer->hand.guest);
    return cairn_body_exists(world, viewer->stage->player) ? viewer->stage->player : (cairn_body){0};
}

void set_playing(Viewer *viewer, bool playing) {
    Stage *stage = viewer->stage;
    Camera *camera = app_camera(viewer->app);
    if (cairn_character_exists(stage->world, viewer->hand.guest))
        cairn_character_destroy(stage->world, viewer->hand.guest);
    if (playing && !stage->player.id) add_guest(viewer, camera);
    stage->pad = (Pad){.is_held = playing};
    if (!playing || cairn_body_character(stage->world, body_played(viewer)).id)
        camera_look(camera, stage->eye, stage->focus);
    camera->flying = playing && cairn_body_character(stage->world, body_played(viewer)).id;
    if (camera->flying)
        camera->distance = WALKING_DISTANCE, camera->pitch = 0.1f, camera->widening = WALKING_WIDENING;
    else if (playing)
        camera->distance = 13, camera->pitch = 0.3f;
}

void read_pad(Viewer *viewer, const Input *input) {
    Stage *stage = viewer->stage;
    Camera *camera = app_camera(viewer->app);
    const bool *held = input->held;
    if (held[MOUSE_RIGHT]) camera_turn(camera, input->moved_x, input->moved_y);
    camera->yaw += TURN_RATE * (float)input->seconds * (float)(held[KEY_LEFT] - held[KEY_RIGHT]);
    stage->pad = (Pad){true,           (float)(held['W'] - held['S']),   (float)(held['D'] - held['A']),
                       camera->yaw,    held[' '] || input->presses[' '], held['C'],
                       held[KEY_SHIFT]};
    if (cairn_character_exists(stage->world, viewer->hand.guest)) walk_by_pad(stage, viewer->hand.guest);
}

void follow_player(Viewer *viewer, const Input *input) {
    const cairn_world *world = viewer->stage->world;
    const cairn_body body = body_played(viewer);
    Camera *camera = app_camera(viewer->app);
    if (!body.id) { // it was rewound to before there was one
        set_playing(viewer, false);
        return;
    }
    const cairn_pose pose = cairn_body_render_pose(world, body);
    const cairn_character character = cairn_body_character(world, body);
    if (character.id) {
        const cairn_character_def def = cairn_character_def_of(world, character);
        const float height =
            cairn_character_state_of(world, character).crouching ? def.crouch_height : def.height;
        camera_stand(camera, point_along(pose.position, def.settings.up, height - EYE_DEPTH));
        return;
    }
    const cairn_quat q = pose.rotation;
    const float behind = atan2f(-2 * (q.x * q.z + q.w * q.y), 2 * (q.x * q.x + q.y * q.y) - 1);
    camera->focus = point_along(pose.position, Y_AXIS, 1.2f);
    if (!input->held[MOUSE_RIGHT])
        camera->yaw += remainderf(behind - camera->yaw, (float)TURN) *
                       (input->seconds > 0 ? fminf(CHASE_RATE * (float)input->seconds, 1) : 1);
}

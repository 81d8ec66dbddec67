// The application layer's camera, which needs no window.
#include "app/camera.h"
#include "support/testing.h"

static const cairn_point eye = {1e6 + 3, 12, 4}, focus = {1e6, 0, 0}; // 13 m apart

static double apart(cairn_point a, cairn_point b) { return hypot(hypot(a.x - b.x, a.y - b.y), a.z - b.z); }

static Camera steered(bool flying, Input input) {
    Camera camera = {.flying = flying};
    camera_look(&camera, eye, focus);
    input.width = 800, input.height = 600;
    camera_steer(&camera, &input);
    return camera;
}

TEST(the_middle_of_the_window_looks_at_the_focus) {
    const Camera camera = steered(false, (Input){0});
    Input input = {.width = 800, .height = 600, .mouse_x = 400, .mouse_y = 300};
    const cairn_vec3 middle = camera_ray(&camera, &input);
    assert_near(apart(camera_eye(&camera), eye), 0, 1e-5);
    assert_near(apart(point_along(eye, middle, 13), focus), 0, 1e-5);
    input.mouse_y = 0;
    const cairn_vec3 top = camera_ray(&camera, &input);
    assert_near(asinf(top.y) - asinf(middle.y), FIELD_OF_VIEW / 2, 1e-5);
}

TEST(an_orbit_keeps_the_focus_and_a_flight_the_eye) {
    const Input drag = {.moved_x = 90, .moved_y = -40, .held[MOUSE_RIGHT] = true};
    const Camera orbiting = steered(false, drag), flying = steered(true, drag);
    assert_near(apart(orbiting.focus, focus), 0, 0);
    assert_near(apart(camera_eye(&orbiting), focus), 13, 1e-5);
    assert_at_least(apart(camera_eye(&orbiting), eye), 2);
    assert_near(apart(camera_eye(&flying), eye), 0, 1e-5);
    assert_at_least(apart(flying.focus, focus), 2);
}

TEST(forward_is_level_in_an_orbit_and_along_the_view_in_flight) {
    const Input forward = {.seconds = 0.5, .held['W'] = true};
    const Camera orbiting = steered(false, forward), flying = steered(true, forward);
    const double way = apart(flying.focus, focus);
    assert_at_least(way, 1);
    assert_near(apart(camera_eye(&flying), focus), 13 - way, 1e-5);
    assert_near(apart(orbiting.focus, (cairn_point){focus.x - 0.6 * way, 0, -0.8 * way}), 0, 1e-5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_middle_of_the_window_looks_at_the_focus),
        cmocka_unit_test(an_orbit_keeps_the_focus_and_a_flight_the_eye),
        cmocka_unit_test(forward_is_level_in_an_orbit_and_along_the_view_in_flight),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

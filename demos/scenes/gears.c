// A train of gears that one motor drives, with a crank and a piston at two of them. Gear joints do the
// meshing, so the teeth are only for show.
#include "scenes/scenes.h"

enum { GEARS = 7, MOST_TEETH = 36, SPOKES = 5, MACHINE = -1 };

#define MODULE 0.08 // m of a gear's diameter for each tooth
#define ROD 2.4     // m

static const struct {
    int teeth, driver;
    double bearing; // rad, from its driver
    uint32_t look;
} train[GEARS] = {
    {12, 0, 0, RED},      {36, 0, 0.35, BRASS}, {16, 1, -0.55, STEEL}, {26, 2, 0.5, 0xD9824E | METAL},
    {22, 0, 2.75, BRASS}, {10, 1, 2.0, BLUE},   {14, 5, 0.7, STEEL}};

static cairn_shape *gear_shape(Stage *stage, int teeth, cairn_shape *tooth, cairn_shape *stud) {
    const float radius = (float)(MODULE * teeth / 2);
    const cairn_quat facing = rotation_about(X_AXIS, TURN / 4);
    cairn_child parts[2 + SPOKES + MOST_TEETH] = {
        {cylinder_shape(stage, radius - 0.085f, 0.1f), {{0, 0, 0}, facing}},
        {cylinder_shape(stage, 0.13f, 0.16f), {{0, 0, 0}, facing}}};
    for (int i = 0; i < SPOKES + teeth; i++) {
        const double angle = i < SPOKES ? TURN * i / SPOKES : TURN * (i - SPOKES) / teeth;
        const float reach = i < SPOKES ? 0.55f * radius : radius - 0.02f;
        parts[2 + i] = (cairn_child){i < SPOKES ? stud : tooth,
                                     {{reach * (float)cos(angle), reach * (float)sin(angle), 0},
                                      i < SPOKES ? facing : rotation_about(Z_AXIS, angle)}};
    }
    return compound_shape(stage, parts, (const uint16_t[2 + SPOKES + MOST_TEETH]){0, 1, 1, 1, 1, 1, 1},
                          (uint32_t)(2 + SPOKES + teeth));
}

static cairn_body add_part(Stage *stage, cairn_body_def def, double angle) {
    def.rotation = rotation_about(Z_AXIS, angle);
    def.filter.group = MACHINE;
    return add_body(stage, def);
}

// It starts at the top of its stroke.
static void add_piston(Stage *stage, cairn_body gear, cairn_point axle, double crank) {
    const cairn_point pin = {axle.x, axle.y + crank, 0.3}, head = {axle.x, pin.y + ROD, 0.3};
    const cairn_body rod = add_part(
        stage, body_at(capsule_shape(stage, 0.07f, (float)ROD / 2), pin.x, pin.y + ROD / 2, pin.z, IRON), 0);
    const cairn_body piston =
        add_part(stage, body_at(cylinder_shape(stage, 0.33f, 0.25f), head.x, head.y, head.z, STEEL), 0);
    add_joint(stage, joint_at(CAIRN_JOINT_HINGE, gear, rod, pin, Z_AXIS));
    add_joint(stage, joint_at(CAIRN_JOINT_BALL, rod, piston, head, Z_AXIS));
    add_joint(stage, joint_at(CAIRN_JOINT_SLIDER, FIXED_WORLD, piston, head, Y_AXIS));
    cairn_body_def sleeve = body_at(cylinder_shape(stage, 0.37f, (float)crank + 0.35f), head.x,
                                    head.y - crank, head.z, 0x70C0E8 | GLASS);
    sleeve.kind = CAIRN_BODY_STATIC;
    add_part(stage, sleeve, 0);
}

void build_gears(Stage *stage) {
    add_ground(stage);
    add_static(stage, body_at(box_shape(stage, 5, 2.9f, 0.1f), 2, 2.9, -0.3, 0x23405C));
    cairn_shape *tooth = box_shape(stage, 0.09f, 0.045f, 0.09f), *stud = cylinder_shape(stage, 0.06f, 0.115f);
    cairn_body gears[GEARS] = {0};
    cairn_point axles[GEARS] = {{0, 1.5, 0}};
    double phases[GEARS] = {0};
    for (int i = 0; i < GEARS; i++) {
        const int driver = train[i].driver;
        const double bearing = train[i].bearing,
                     apart = i ? MODULE * (train[i].teeth + train[driver].teeth) / 2 : 0;
        const double ratio = -(double)train[driver].teeth / train[i].teeth;
        axles[i] =
            (cairn_point){axles[driver].x + apart * cos(bearing), axles[driver].y + apart * sin(bearing), 0};
        if (i)
            phases[i] = bearing + TURN / 2 + TURN / 2 / train[i].teeth +
                        ratio * (phases[driver] - bearing); // a gap faces each tooth
        gears[i] = add_part(
            stage,
            body_at(gear_shape(stage, train[i].teeth, tooth, stud), axles[i].x, axles[i].y, 0, train[i].look),
            phases[i]);

        cairn_joint_def axle = joint_at(CAIRN_JOINT_HINGE, FIXED_WORLD, gears[i], axles[i], Z_AXIS);
        if (i == 0)
            axle.axes[CAIRN_AXIS_TWIST].motor =
                (cairn_motor){CAIRN_MOTOR_VELOCITY, .speed = 4, .max_force = 5000};
        add_joint(stage, axle);
        cairn_joint_def mesh = joint_at(CAIRN_JOINT_GEAR, gears[driver], gears[i], axles[i], Z_AXIS);
        mesh.ratio = (float)ratio;
        if (i) add_joint(stage, mesh);
    }
    add_piston(stage, gears[3], axles[3], 0.6);
    add_piston(stage, gears[4], axles[4], 0.5);
    look_at(stage, (cairn_point){-1.5, 3.8, 9.8}, (cairn_point){1.7, 2.75, 0});
}

// A constraint's limits and springs. It twists about z and a scene's joint about x, so its frames are turned
// to make its z, x and y the joint's x, y and z.
#include "io/collada/document.h"

typedef struct {
    cairn_scene_limit limits[6];
    cairn_scene_drive drives[6];
    uint32_t limit_count, drive_count;
} Rules;

static void read_rules(Collada *collada, const Element *common, bool angular, Rules *rules) {
    const Element *range =
        cn_child(collada, cn_child(collada, common, "limits"), angular ? "swing_cone_and_twist" : "linear");
    const Element *spring =
        cn_child(collada, cn_child(collada, common, "spring"), angular ? "angular" : "linear");
    const double measure = angular && !collada->by_bullet ? DEGREE : 1;
    double low[3] = {0}, high[3] = {0}, target = 0;
    cn_read_numbers(collada, cn_child(collada, range, "min"), low, 3, UNBOUNDED);
    cn_read_numbers(collada, cn_child(collada, range, "max"), high, 3, UNBOUNDED);
    cn_read_numbers(collada, cn_child(collada, spring, "target_value"), &target, 1, FINITE);
    const double stiffness = cn_read_size(collada, cn_child(collada, spring, "stiffness"), spring ? 1 : 0);
    const double damping = cn_read_size(collada, cn_child(collada, spring, "damping"), 0);
    for (uint32_t axis = 0; axis < 3; axis++) {
        const double lower = low[(axis + 2) % 3], upper = high[(axis + 2) % 3];
        if (lower > upper && !collada->by_bullet)
            cn_note(at(collada->reading, range, NULL), "an axis whose min is over its max is free");
        if (lower <= upper && !(isinf(lower) && isinf(upper)))
            rules->limits[rules->limit_count++] = (cairn_scene_limit){
                angular, 1u << axis, (float)(lower * measure), (float)(upper * measure), INFINITY, 0};
        if ((lower != upper || isinf(lower)) && (stiffness > 0 || damping > 0))
            rules->drives[rules->drive_count++] =
                (cairn_scene_drive){.angular = angular,
                                    .axis = axis,
                                    .position = (float)(target * measure),
                                    .stiffness = (float)(stiffness / measure),
                                    .damping = (float)(damping / measure),
                                    .max_force = INFINITY};
    }
}

void cn_collada_constraint(Collada *collada, const Element *constraint, const Element *const attachments[2],
                           const Anchor anchors[2]) {
    const Element *common = cn_child(collada, constraint, "technique_common");
    const Frame twist_first =
        cn_frame_of_axes((Point){0, 0, 1}, (Point){1, 0, 0}, (Point){0, 1, 0}, (Point){0, 0, 0});
    Frame frames[2];
    for (int side = 0; side < 2; side++)
        frames[side] =
            cn_compose(cn_content_frame(collada, attachments[side], &anchors[side].frame), twist_first);
    for (int side = 0; side < 2; side++)
        if (!attachments[side]) frames[side] = frames[!side]; // the world, where the other stands
    Rules rules = {0};
    read_rules(collada, common, false, &rules);
    read_rules(collada, common, true, &rules);
    cairn_scene_joint joint = {
        .name = cn_attribute(constraint, cn_attribute(constraint, "name") ? "name" : "sid"),
        .body_a = anchors[0].body,
        .body_b = anchors[1].body,
        .limits = rules.limits,
        .drives = rules.drives,
        .limit_count = rules.limit_count,
        .drive_count = rules.drive_count};
    joint.enabled = cn_read_boolean(collada, cn_child(collada, common, "enabled"), true);
    joint.collide = !cn_read_boolean(collada, cn_child(collada, common, "interpenetrate"), false);
    const double unit = cn_space_of(collada, constraint).unit;
    if (!failed(collada->reading))
        cn_scene_joint(at(collada->reading, constraint, NULL), joint, frames, unit);
}

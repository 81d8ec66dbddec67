#include "core/bytes/layout.h"

#include "core/error.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

const Layout cn_pose_layout =
    LAYOUT(cairn_pose, BOUNDED(cairn_pose, position, DOUBLE, -FARTHEST_SAVED, FARTHEST_SAVED),
           UNIT(cairn_pose, rotation));

// Whatever takes it normalises the rotation.
const Layout cn_transform_layout =
    LAYOUT(cairn_transform, FIELD(cairn_transform, position, FLOAT), FIELD(cairn_transform, rotation, FLOAT));

// clang-format off
const Layout cn_material_layout = LAYOUT(cairn_material,
    BOUNDED(cairn_material, friction, FLOAT, 0, GREATEST_FRICTION),
    BOUNDED(cairn_material, static_friction, FLOAT, 0, GREATEST_FRICTION),
    BOUNDED(cairn_material, restitution, FLOAT, 0, 1),
    BOUNDED(cairn_material, rolling_resistance, FLOAT, 0, GREATEST_FRICTION),
    FLOATS(cairn_material, surface_velocity, GREATEST_SPEED),
    BOUNDED(cairn_material, friction_combine, U8, 0, CAIRN_COMBINE_DEFAULT_AVERAGE),
    BOUNDED(cairn_material, restitution_combine, U8, 0, CAIRN_COMBINE_DEFAULT_AVERAGE),
    VALUES(cairn_material, user_id, "user_id", CAIRN_VALUE_U32 | CAIRN_VALUE_UNCOMPARED, 0, 0));
// clang-format on

void cn_name_object(const Trail *trail, char name[NAME_SIZE]) {
    if (trail->handle)
        (void)snprintf(name, NAME_SIZE, "%s 0x%" PRIx64, trail->object, trail->handle);
    else if (trail->number != NONE)
        (void)snprintf(name, NAME_SIZE, "%s %" PRIu32, trail->object, trail->number);
    else
        (void)snprintf(name, NAME_SIZE, "%s", trail->object);
}

static void append_name(char name[NAME_SIZE], const char *part, uint32_t index) {
    size_t length = strlen(name);
    (void)snprintf(name + length, NAME_SIZE - length, "%s%s", length ? "." : "", part);
    length = strlen(name);
    if (index != NONE) (void)snprintf(name + length, NAME_SIZE - length, "[%" PRIu32 "]", index);
}

void cn_name_field(const Trail *trail, const char *field, uint32_t index, char name[NAME_SIZE]) {
    name[0] = '\0';
    for (uint32_t i = 0; i < trail->depth; i++)
        append_name(name, trail->holders[i].name, trail->holders[i].index);
    append_name(name, field, index);
}

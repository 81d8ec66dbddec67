// The air, airfoils and thrusters.
#include "api/types.h"

CAIRN_TYPE(air);
CAIRN_TYPE(airfoil_def);
CAIRN_TYPE(thruster_def);

STRUCT(air, FIELD(air, density, float), FIELD(air, wind, vec3));
DEF(airfoil_def, cairn_airfoil_defaults(), FIELD(airfoil_def, body, body),
    FIELD(airfoil_def, transform, transform), FIELD(airfoil_def, areas, vec3),
    FIELD(airfoil_def, drag, float), FIELD(airfoil_def, spin_lift, float),
    FIELD(airfoil_def, wing_area, float), FIELD(airfoil_def, lift_slope, float),
    FIELD(airfoil_def, stall_angle, float), FIELD(airfoil_def, induced_drag, float));
DEF(thruster_def, cairn_thruster_defaults(), FIELD(thruster_def, body, body),
    FIELD(thruster_def, position, vec3), FIELD(thruster_def, force, vec3),
    FIELD(thruster_def, throttle, float), FIELD(thruster_def, needs_water, boolean));

#define CLASS world
#define WORLD_METHODS(METHOD)                                                                                \
    METHOD(air, GIVE(air, cairn_world_air(WORLD)))                                                           \
    METHOD(set_air, DO(cairn_world_set_air(WORLD, EDIT(2, air, cairn_world_air(WORLD)))))                    \
    METHOD(create_airfoil, GIVE(airfoil, cairn_airfoil_create(WORLD, &ARG(2, airfoil_def), CAUSE)))          \
    METHOD(airfoils, GIVE_LIST(airfoil, cairn_world_airfoils(WORLD, ROOM)))                                  \
    METHOD(create_thruster, GIVE(thruster, cairn_thruster_create(WORLD, &ARG(2, thruster_def), CAUSE)))      \
    METHOD(thrusters, GIVE_LIST(thruster, cairn_world_thrusters(WORLD, ROOM)))
DEFINE_METHODS(world_air_methods, WORLD_METHODS);
#undef CLASS

#define CLASS airfoil
#define AIRFOIL_METHODS(METHOD)                                                                              \
    METHOD(destroy, DO(cairn_airfoil_destroy(SELF)))                                                         \
    METHOD(exists, GIVE(boolean, IS_LIVING &&cairn_airfoil_exists(SELF)))                                    \
    METHOD(def, GIVE(airfoil_def, cairn_airfoil_def_of(SELF)))                                               \
    METHOD(set, DO(cairn_airfoil_set(SELF, &EDIT(2, airfoil_def, cairn_airfoil_def_of(SELF)))))
DEFINE_METHODS(airfoil_methods, AIRFOIL_METHODS);
#undef CLASS

#define CLASS thruster
#define THRUSTER_METHODS(METHOD)                                                                             \
    METHOD(destroy, DO(cairn_thruster_destroy(SELF)))                                                        \
    METHOD(exists, GIVE(boolean, IS_LIVING &&cairn_thruster_exists(SELF)))                                   \
    METHOD(def, GIVE(thruster_def, cairn_thruster_def_of(SELF)))                                             \
    METHOD(set, DO(cairn_thruster_set(SELF, &EDIT(2, thruster_def, cairn_thruster_def_of(SELF)))))           \
    METHOD(set_throttle, DO(cairn_thruster_set_throttle(SELF, ARG(2, float))))
DEFINE_METHODS(thruster_methods, THRUSTER_METHODS);

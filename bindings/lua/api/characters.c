// Characters.
#include "api/types.h"

CAIRN_TYPE(character_settings);
CAIRN_TYPE(character_def);
CAIRN_TYPE(footing);
CAIRN_TYPE(character_state);

ENUMERATION(footing, "air", "ground", "steep");
STRUCT(character_settings, FIELD(character_settings, up, vec3), FIELD(character_settings, gravity, float),
       FIELD(character_settings, slope_limit, float), FIELD(character_settings, step_height, float),
       FIELD(character_settings, stick_distance, float), FIELD(character_settings, acceleration, float),
       FIELD(character_settings, air_acceleration, float), FIELD(character_settings, push_force, float));
DEF(character_def, cairn_character_defaults(), FIELD(character_def, position, point),
    FIELD(character_def, radius, float), FIELD(character_def, height, float),
    FIELD(character_def, crouch_height, float), FIELD(character_def, skin, float),
    FIELD(character_def, mass, float), FIELD(character_def, filter, filter), FIELD(character_def, user, u64),
    FIELD(character_def, settings, character_settings));
STRUCT(character_state, FIELD(character_state, position, point), FIELD(character_state, velocity, vec3),
       FIELD(character_state, footing, footing), FIELD(character_state, crouching, boolean),
       FIELD(character_state, ground, body), FIELD(character_state, ground_point, point),
       FIELD(character_state, ground_normal, vec3), FIELD(character_state, ground_velocity, vec3),
       FIELD(character_state, ground_material, u32));

#define CLASS world
#define WORLD_METHODS(METHOD)                                                                                \
    METHOD(create_character,                                                                                 \
           GIVE(character, cairn_character_create(WORLD, &OPTION(2, character_def), CAUSE)))                 \
    METHOD(characters, GIVE_LIST(character, cairn_world_characters(WORLD, ROOM)))
DEFINE_METHODS(world_character_methods, WORLD_METHODS);
#undef CLASS

#define CLASS body
#define BODY_METHODS(METHOD) METHOD(character, GIVE(character, cairn_body_character(SELF)))
DEFINE_METHODS(body_character_methods, BODY_METHODS);
#undef CLASS

#define CLASS character
#define METHODS(METHOD)                                                                                      \
    METHOD(destroy, DO(cairn_character_destroy(SELF)))                                                       \
    METHOD(exists, GIVE(boolean, IS_LIVING &&cairn_character_exists(SELF)))                                  \
    METHOD(body, GIVE(body, cairn_character_body(SELF)))                                                     \
    METHOD(walk, DO(cairn_character_walk(SELF, ARG(2, vec3))))                                               \
    METHOD(jump, DO(cairn_character_jump(SELF, ARG(2, float))))                                              \
    METHOD(crouch, DO(cairn_character_crouch(SELF, ARG(2, boolean))))                                        \
    METHOD(launch, DO(cairn_character_launch(SELF, ARG(2, vec3))))                                           \
    METHOD(set_settings, DO(cairn_character_set_settings(                                                    \
                             SELF, EDIT(2, character_settings, cairn_character_def_of(SELF).settings))))     \
    METHOD(def, GIVE(character_def, cairn_character_def_of(SELF)))                                           \
    METHOD(state, GIVE(character_state, cairn_character_state_of(SELF)))
DEFINE_METHODS(character_methods, METHODS);

// The fields of a saved world's records. docs/save-format.md defines the lasting ones, which may never change
// within a version of the format. Those of the cache part may, and the simulation's version then does.
#ifndef CAIRN_DYNAMICS_SAVES_LAYOUTS_H
#define CAIRN_DYNAMICS_SAVES_LAYOUTS_H

#include "core/bytes/layout.h"
#include "dynamics/state.h"

// ---- Lasting

extern const Layout cn_settings_layout, cn_clock_layout;
extern const Layout cn_body_layout, cn_traits_layout, cn_motion_layout,
    cn_target_layout; // Body, Latent, Mover, Target
extern const Layout cn_collider_layout;
extern const Layout cn_joint_layout, cn_detail_layout, cn_carrier_layout, cn_row_layout, cn_load_layout;
extern const Layout cn_pair_layout, cn_manifold_layout, cn_supplied_layout;
extern const Layout cn_event_layouts[EVENT_KINDS];

// ---- In the cache

extern const Layout cn_awake_cache_layout, cn_catalog_cache_layout, cn_mover_cache_layout,
    cn_motion_cache_layout;
extern const Layout cn_pair_cache_layout, cn_collision_cache_layout, cn_manifold_cache_layout;

enum { SAVED_ROW = 255 }; // the kind of a row, which leaves room for more kinds of joint

// ---- The lists that a body heads

typedef enum { COLLIDER_LIST, JOINT_LIST, EXEMPTION_LIST, BODY_LISTS } BodyList;

static inline const char *name_of_list(BodyList list) {
    return list == COLLIDER_LIST ? "colliders" : list == JOINT_LIST ? "joints" : "exemptions";
}

static inline uint32_t *head_of_list(const Catalog *catalog, BodyList list, uint32_t body) {
    Body *record = &catalog->bodies.items[body];
    return list == COLLIDER_LIST ? &record->first_collider
           : list == JOINT_LIST  ? &record->first_joint
                                 : &record->first_exemption;
}

// The link after a member, or null if that is not on the body.
uint32_t *cn_link_in_list(const Catalog *catalog, BodyList list, uint32_t body, uint32_t member);

static inline Slot *slot_in(const RawArray *records, size_t size, uint32_t index) {
    return (Slot *)((char *)records->items + index * size);
}

#endif

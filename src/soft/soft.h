// The module that holds a world's soft bodies.
//
// Before a step it plans into scratch, which can be done again if memory runs out. Bodies that may touch form
// a group. One that is near dynamic bodies is a coupling of those, and takes its substeps within the rigid
// solver's. The rest take theirs after it.
#ifndef CAIRN_SOFT_SOFT_H
#define CAIRN_SOFT_SOFT_H

#include "broadphase/tree.h"
#include "cairn/body.h"
#include "cairn/coupling.h"
#include "cairn/nearby.h"
#include "collision/query/search.h"
#include "core/bytes/layout.h"
#include "soft/making/fabric.h"

#define SOFT_MODULE "cairn.soft"

// From its lowest bit, an id is 16 bits of the world's id, 4 that no other kind has, and the count of bodies
// made.
enum { SOFT_MARK = 15 << 16, SOFT_SERIAL_SHIFT = 20 };

#define FARTHEST_PARTICLE 1e7f // m from its body's origin

typedef struct {
    uint32_t particle;
    cairn_body body;
    Point point;
    Vec3 force;
} Pin;

typedef struct {
    Vec3 linear, angular;
} Impulse;

// What a rigid body has been given ahead of the next step; see carriers.c.
typedef struct {
    cairn_body body;
    Impulse impulse;
} Credit;

// All that a soft body can do without, since it follows from the rest. A restore keeps it if the pattern is
// the same.
typedef struct {
    uint32_t references;
    Fabric fabric;
    // Round its patches. Between steps it is current.
    Tree tree;
    ARRAY(Bounds) boxes;
    ByteArray moved; // all ones
    Bounds bounds;
    // By particle, for the pins that are listed.
    ARRAY(struct Tether) tethers;
    WordArray tethered;
    // For one step.
    ARRAY(struct Obstacle) obstacles;
    ARRAY(Bounds) obstacle_boxes;
    Tree obstacle_tree; // if there are more than a few
    ARRAY(float) watches;
    ByteArray wall_counts;
    ARRAY(struct Wall) walls;
    ARRAY(struct Poke) pokes;
    ARRAY(struct Hold) holds; // by pin
    IndexArray pin_of;        // by particle, or NONE
    ARRAY(struct Burial) burials;
    ARRAY(float) urges;
    VecArray areas;
    Vec3 spin; // of a shell, before its elements are swept
    ARRAY(Particle) bent;
    uint32_t bend_period; // in substeps
    ARRAY(struct Roaming) roamings;
    ARRAY(struct Facet) facets;
    Bounds reach;       // outside which it meets nothing
    Vec3 fastest;       // m/s along each axis
    float heaviest;     // kg, of the dynamic bodies there but the one that it hangs from
    float darting;      // the substeps a second in which the small ones among those go half their thickness
    uint64_t signature; // of its surroundings
    bool stirred;       // something that moves is near, or its surroundings have changed
    bool held;          // by a pin or by something that stays put
    uint32_t link;      // toward the first of its group
    Sweep sweep;
} Workspace;

typedef struct {
    uint64_t id;
    cairn_soft_settings settings;
    Point origin; // from which its particles are measured; it follows them
    bool awake;
    float rest_time;           // s
    uint64_t signature;        // of its surroundings in the latest step
    ARRAY(Particle) particles; // with spare ones up to a whole block
    VecArray previous;         // their places a step ago
    ARRAY(Pin) pins;           // in the order of their particles
    ARRAY(Credit) credits;
    Workspace *work;
} Soft;

typedef struct {
    uint64_t made;
    ARRAY(Soft) list; // in the order of their ids
} Roster;

typedef struct {
    Roster kept, offered; // the second is what a load has checked, or else what it replaced
    cairn_world *world;
    Memory memory;
    // Scratch.
    ARRAY(struct SoftGroup) groups;
    ARRAY(Soft *) members; // group by group
    ARRAY(struct Carrier) carriers;
    ARRAY(struct Touch) touches;
    IndexArray carrier_of; // by rigid body, if that carrier agrees
    ARRAY(cairn_body) coupled;
    ARRAY(cairn_nearby_collider) nearby;
    ARRAY(cairn_piece) pieces;
    WordArray keys;
    ByteArray bytes;
} Softs;

// As a joint does, a pin holds nothing while its body is disabled.
static inline bool is_holding(const cairn_world *world, const Pin *pin) {
    return !pin->body.id || (cairn_body_exists(world, pin->body) && cairn_body_is_enabled(world, pin->body));
}

static inline uint32_t particle_count(const Soft *soft) { return soft->work->fabric.pattern.rest.count; }
static inline cairn_soft_kind kind_of(const Soft *soft) { return soft->work->fabric.pattern.kind; }

static inline float mass_of(const Soft *soft) {
    static const float densities[] = {0.1f, 0.2f, 0.2f, 1000};
    return soft->settings.mass > 0 ? soft->settings.mass
                                   : clamp_f(densities[kind_of(soft)] * soft->work->fabric.size, 1e-6f, 1e9f);
}

static inline void face_corners(const Soft *soft, const Face *face, Vec3 corners[3]) {
    for (int k = 0; k < 3; k++) corners[k] = soft->particles.items[face->corners[k]].place;
}

// Between a step ago, at 0, and now, at 1.
static inline Vec3 place_between(const Soft *soft, uint32_t particle, float share) {
    const Vec3 now = soft->particles.items[particle].place;
    return share == 1 ? now : vec_madd(now, vec_sub(soft->previous.items[particle], now), 1 - share);
}

static inline uint32_t patch_end(const Fabric *fabric, uint32_t patch) {
    return min_u32((patch + 1) * PATCH, fabric->faces.count);
}

// ---- body.c

// Takes over a pattern, even if it fails.
Workspace *cn_make_workspace(Softs *softs, Pattern *pattern, cairn_error *error);

// Gives a body with a workspace its arrays, for the caller to fill.
bool cn_make_particles(Memory *memory, Soft *soft);

// After its settings or its particles have changed.
void cn_weigh_particles(Soft *soft);
void cn_fit_patches(Soft *soft);

void cn_release_workspace(Memory *memory, Soft *soft);
void cn_release_soft(Memory *memory, Soft *soft);

// The substeps a second that it needs.
float cn_rate_of(const Soft *soft);
float cn_bending_rate(const Soft *soft); // for that alone; it may be infinite

// What the rigid bodies near it ask for, which may be less.
float cn_rate_under_load(const Soft *soft);

// Lame's first and second moduli, in Pa.
typedef struct {
    float mu, lambda;
} Moduli;
Moduli cn_moduli_of(const cairn_soft_settings *settings);

// ---- module.c and saving.c

bool cn_add_soft_bodies(cairn_world *world, cairn_error *error);

bool cn_check_soft_settings(cairn_error *error, const cairn_soft_settings *settings);
void cn_save_softs(void *context, cairn_writer *writer);
cairn_status cn_load_softs(void *context, cairn_reader *reader, bool commit);

// Null if there is none, or `softs` is null.
Soft *cn_look_up_soft(const Softs *softs, uint64_t id);

void cn_draw_softs(void *context, const cairn_world *world, const cairn_drawer *drawer);
void cn_search_softs(const void *bodies, const cairn_query_filter *filter, Search *search);

// ---- The step

bool cn_plan_softs(void *context, cairn_world *world);
void cn_finish_softs(void *context, cairn_world *world);
void cn_drop_obstacles(Workspace *work);

// Of the arrays whose items only the step knows.
void cn_release_workspace_scratch(Memory *memory, Workspace *work);
void cn_release_module_scratch(Softs *softs);

#endif

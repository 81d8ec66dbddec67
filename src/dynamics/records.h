// The records that a world is made of. They link to each other by index and hold no address but a shape's or
// a path's.
#ifndef CAIRN_DYNAMICS_RECORDS_H
#define CAIRN_DYNAMICS_RECORDS_H

#include "cairn/body.h"
#include "collision/contact/collide.h"

// What a handle is checked against.
typedef struct {
    uint32_t generation; // odd while in use
    uint32_t next;       // in a list of those that are not
} Slot;

// ---- Bodies

typedef struct {
    Slot slot;
    union {
        Pose pose;       // of a static body
        cairn_mass mass; // of a dynamic one
    };
    uint64_t user;
    uint32_t first_collider, first_joint; // the newest
    float given_mass;                     // to be spread by the colliders' densities; or 0
    bool has_given_inertia;               // `mass` is the user's, whatever the colliders are
} Body;

// Where a body's moving state is, and what the hot loops need to know of it without looking there.
typedef uint32_t Place;
enum {
    PLACE_INDEX = (1 << 24) - 1, // among the awake movers, or the sleepers
    PLACE_STATIC = 1 << 24,
    PLACE_ASLEEP = 1 << 25,
    PLACE_KINEMATIC = 1 << 26,
    PLACE_DISTURBED = 1 << 27, // changed by a call, so that its pairs and joints need another look
};

static inline bool is_awake(Place place) { return !(place & (PLACE_STATIC | PLACE_ASLEEP)); }
static inline bool is_dynamic(Place place) { return !(place & (PLACE_STATIC | PLACE_KINEMATIC)); }
static inline bool is_awake_dynamic(Place place) { return is_awake(place) && is_dynamic(place); }

// No two constraints of a colour share a dynamic body. Those that find none free get OVERFLOW_COLOUR.
enum { COLOURS = 32, OVERFLOW_COLOUR = COLOURS };
typedef enum { CONTACT_COLOURS, JOINT_COLOURS } Palette;

// The moving state of a dynamic or kinematic body.
typedef struct {
    Pose pose;
    Vec3 centre; // of mass, in the body's frame
    uint32_t body;
    float inverse_mass;
    float gravity_scale;
    Vec3 velocity, spin, force, torque;
    Quat orientation; // of the principal axes. It is what is integrated, and the pose's rotation follows it.
    Vec3 inertia;     // about those axes; y is the middle one
    Quat principal;   // the axes, in the body's frame
    cairn_damping damping;
    uint32_t locks;
    float tension;       // N m; force times arm, summed over its joints
    float core_reach;    // m from the centre to the farthest point that turning moves
    float reach;         // m from the centre to the farthest point
    float inner_radius;  // the least of its shapes'
    float leeway;        // m that it can move before a collider may leave its box; negative if unknown
    float rest_time;     // s
    uint32_t colours[2]; // by palette, a bit for each in use
    SharedCount watched; // not zero if this step's contacts may not hold it, so that it is to be swept
    bool can_sleep, fast;
    Pose previous;
} Mover;

// 1 on each axis whose bit, among the lowest three, is not set; else 0.
static inline Vec3 free_axes(uint32_t locks) {
    return vec((float)!(locks & 1), (float)!(locks & 2), (float)!(locks & 4));
}
static inline Vec3 free_spin_axes(uint32_t locks) { return free_axes(locks >> 3); }

// How far an awake body goes, in m. Turning counts by the most that it moves any point.
typedef struct {
    Vec3 travel; // expected of the coming step
    float swing;
    Vec3 shift; // in the latest step
    float swung;
    float turn; // rad, expected of the coming step
} Motion;

typedef struct {
    Slot slot;
    cairn_shape *shape;
    cairn_material material;
    uint32_t body;
    bool at_origin; // its transform is the identity
    bool reports, sensor;
    Transform transform;
    float density;
    uint32_t next; // older, on the same body
    cairn_filter filter;
    union {
        uint64_t user;
        cairn_body last_body; // once destroyed, for the events that end its contacts
    };
    uint64_t epoch; // in which it was made
} Collider;

// ---- Contacts

// Two colliders whose boxes overlap. The first is static or kinematic, or else the larger.
typedef struct {
    uint32_t colliders[2], bodies[2];
    float slack;       // m of relative motion for which the latest result stands
    uint32_t step;     // the low bits of the count of steps for which it is up to date
    uint32_t manifold; // the first, or NONE
    bool reports, touching;
    bool unsolved; // it has a sensor or no dynamic body, and so never a manifold
    bool meets;    // for such a pair: whether its shapes touch
} Pair;

// The gap of a point that a manifold does not have.
#define NO_POINT 1e9f

// Up to four points with one normal, in rows of four floats for the lanes. Vectors are in world axes.
typedef struct {
    Vec3 normal;
    float friction;
    Vec3 offset; // an arm from b's centre, plus this, is the arm from a's
    float restitution;
    Vec3 shear;  // the carried friction force on b
    float twist; // and torque about the normal
    float forces[MAX_POINTS], gaps[MAX_POINTS];
    float slop, rolling_arm; // m
    float impulse;           // N s along the normal, over the latest step
    float clearance;         // m; the least gap at the start or the end of that step, whichever is wider
    struct {
        Vec3 vector;
        float violent; // of the first arm: 1 if a body may turn far within the step. Otherwise 0.
    } arms[MAX_POINTS], rolling_torque;
} Manifold;

// A manifold's place in the graph of constraints.
typedef struct {
    uint32_t bodies[2];
    uint32_t pair, next; // the pair's next manifold
    uint8_t colour;
    bool single; // it has one point
} Link;

#endif

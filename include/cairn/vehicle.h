/* Wheels, springs and an engine for a dynamic body; docs/vehicles.md shows a car. Thread and error rules are
 * in world.h. The wheels are not bodies: each looks for the ground once a step, as the chassis' first
 * collider would meet it, and its forces are solved in every substep. */
#ifndef CAIRN_VEHICLE_H
#define CAIRN_VEHICLE_H

#include "joint.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct cairn_vehicle {
    uint64_t id;
} cairn_vehicle;

enum { CAIRN_MAX_WHEELS = 255, CAIRN_MAX_GEARS = 18, CAIRN_CURVE_POINTS = 9 };

/* Its grip rises with slip to a peak, and then falls, until at three times that slip it is sliding. */
typedef struct cairn_tyre {
    /* At the peak. It is combined with the ground's as any material's is, so the default of 2.4 gives 1.1 on
     * the default material. */
    float friction;
    cairn_combine friction_combine;
    float sliding_share;      /* of the peak's grip, 0 to 1; 0.8 */
    float peak_slip_ratio;    /* slip along the wheel over its speed, 0 to 1; 0.1. With 0 it is rigid. */
    float peak_slip_angle;    /* the same across it; 0.12 */
    float rolling_resistance; /* as a share of the load, 0 to 1; 0.012 */
} cairn_tyre;

typedef struct cairn_wheel_def {
    uint32_t cookie;     /* set by cairn_wheel_defaults */
    cairn_vec3 position; /* of its hub in the chassis' frame, with the spring fully compressed */
    float radius, width; /* m; 0.33 and 0.22 */
    float inertia;       /* kg m^2; 1.2 */
    float travel;        /* m down from there to where the spring is slack; 0.3 */
    /* Its frequency is for an equal share of the chassis' mass; 1.5 Hz, with a damping ratio of 0.5. */
    cairn_spring spring;
    /* rad to the right at full steering, from -1.4 to 1.4; 0. That is for a wheel on the centre line: each
     * turns so that its axle points at the centre of the turn. */
    float max_steer;
    float brake_torque, handbrake_torque; /* N m; 1800 and 0 */
    cairn_tyre tyre;
} cairn_wheel_def;

/* A differential and an anti-roll bar. A wheel is on at most one axle, and needs none. */
typedef struct cairn_axle_def {
    uint32_t left, right; /* wheels; the same one twice for a bicycle's */
    float drive_share;    /* of the engine's torque, in proportion to the other axles' */
    float lock_torque; /* N m that keeps the two together: 0 is an open differential, and INFINITY locks it */
    float anti_roll;   /* N on each wheel for each m by which their springs' lengths differ */
} cairn_axle_def;

/* Speeds are in rad/s. The clutch works by itself. */
typedef struct cairn_engine {
    float torque;                    /* N m; 300 */
    float curve[CAIRN_CURVE_POINTS]; /* shares of that, at even steps of speed from zero to `max_speed` */
    float idle_speed, max_speed;     /* 90 and 680 */
    float inertia;                   /* kg m^2; 0.12 */
    float braking_torque;            /* N m at `max_speed` with no throttle; 60 */
} cairn_engine;

/* A ratio is of the engine's speed to the wheels', from 0.001 to 10,000. */
typedef struct cairn_gearbox {
    uint32_t gear_count;           /* of forward gears, at least 1; 5 */
    float ratios[CAIRN_MAX_GEARS]; /* each less than the one before; 12, 7.6, 5.4, 4.2 and 3.4 */
    float reverse_ratio;           /* 12 */
    float shift_time;              /* s with no drive; 0.25 */
    bool automatic;                /* true */
} cairn_gearbox;

typedef int32_t cairn_wheel_probe;
enum {
    CAIRN_PROBE_RAY = 0,  /* through the hub */
    CAIRN_PROBE_SHAPE = 1 /* a cast of the whole wheel, which rides over kerbs and cracks, and costs more */
};

typedef struct cairn_vehicle_settings {
    cairn_vec3 forward, up; /* in the chassis' frame, of any length; +z and +y */
    cairn_wheel_probe probe;
    cairn_engine engine;
    cairn_gearbox gearbox;
    float centre_lock_torque; /* as an axle's `lock_torque`, between each driven axle and the next; 0 */
    /* Aids. */
    float steering_time;   /* s from straight to full steering; 0.25 */
    float cornering_limit; /* m/s^2; at speed it steers no more than would give this; 11. May be INFINITY. */
    bool anti_lock;        /* the brake, but not the handbrake, keeps to the tyres' peak; true */
    bool traction_control; /* so does the engine; true */
} cairn_vehicle_settings;

typedef struct cairn_vehicle_def {
    uint32_t cookie; /* set by cairn_vehicle_defaults */
    cairn_body chassis;
    const cairn_wheel_def *wheels; /* copied, as are the axles */
    uint32_t wheel_count;          /* at least 1 */
    const cairn_axle_def *axles;
    uint32_t axle_count;
    cairn_vehicle_settings settings;
} cairn_vehicle_def;

typedef struct cairn_vehicle_controls {
    /* -1 to 1. An automatic gearbox takes the sign as the way to go: it brakes first, and then changes gear.
     * A manual one takes the size. */
    float throttle;
    float brake, handbrake; /* 0 to 1 */
    float steering;         /* -1 to 1, from left to right */
    int32_t gear;           /* for a manual gearbox: -1 is reverse and 0 is neutral */
} cairn_vehicle_controls;

typedef struct cairn_vehicle_state {
    float speed;         /* m/s forward, in the world */
    float engine_speed;  /* rad/s */
    float engine_torque; /* N m */
    float steering;      /* as far as it has followed the controls */
    int32_t gear;
} cairn_vehicle_state;

typedef struct cairn_wheel_state {
    /* In the chassis' frame, for a wheel that is modelled as it stands when straight, about its hub. */
    cairn_transform transform;
    float spin;        /* rad/s, forward */
    float steer;       /* rad to the right */
    float compression; /* m */
    /* Where it stood as the latest step began; zeros in the air. */
    cairn_body ground;
    cairn_point point;
    cairn_vec3 normal;
    uint32_t material;             /* a user_id */
    float load;                    /* N along the normal */
    float drive_force, side_force; /* N, forward and to the right */
    float drive_slip, side_slip;   /* m/s of its tread over the ground, likewise */
} cairn_wheel_state;

cairn_wheel_def cairn_wheel_defaults(void);

/* With no chassis, wheels or axles. */
cairn_vehicle_def cairn_vehicle_defaults(void);

/* A car that drives all four wheels, for a chassis of about 1,300 kg whose origin is its centre of mass. It
 * fills the arrays, front and left first, and the def points to them. */
cairn_vehicle_def cairn_car_defaults(cairn_wheel_def wheels[4], cairn_axle_def axles[2]);

/* Returns the null handle on failure. */
cairn_vehicle cairn_vehicle_create(cairn_world *world, const cairn_vehicle_def *def, cairn_error *error);

/* The chassis stays. Destroying that destroys the vehicle too, and while it is disabled or not dynamic the
 * vehicle does nothing. */
cairn_status cairn_vehicle_destroy(cairn_world *world, cairn_vehicle vehicle);

/* Sets no error. */
bool cairn_vehicle_exists(const cairn_world *world, cairn_vehicle vehicle);

cairn_body cairn_vehicle_chassis(const cairn_world *world, cairn_vehicle vehicle);

/* Writes up to `capacity` handles, oldest first, and returns how many there are in all. */
uint32_t cairn_world_vehicles(const cairn_world *world, cairn_vehicle *vehicles, uint32_t capacity);

/* They last until they are set again. */
cairn_status cairn_vehicle_set_controls(cairn_world *world, cairn_vehicle vehicle,
                                        cairn_vehicle_controls controls);
cairn_vehicle_controls cairn_vehicle_controls_of(const cairn_world *world, cairn_vehicle vehicle);

cairn_status cairn_vehicle_set_settings(cairn_world *world, cairn_vehicle vehicle,
                                        const cairn_vehicle_settings *settings);
cairn_vehicle_settings cairn_vehicle_settings_of(const cairn_world *world, cairn_vehicle vehicle);

cairn_status cairn_vehicle_set_wheel(cairn_world *world, cairn_vehicle vehicle, uint32_t index,
                                     const cairn_wheel_def *wheel);
cairn_status cairn_vehicle_set_axle(cairn_world *world, cairn_vehicle vehicle, uint32_t index,
                                    cairn_axle_def axle);

/* Sets the chassis going forward at this many m/s, with the wheels rolling to match. */
cairn_status cairn_vehicle_set_speed(cairn_world *world, cairn_vehicle vehicle, float speed);

cairn_vehicle_state cairn_vehicle_state_of(const cairn_world *world, cairn_vehicle vehicle);

/* Each writes up to `capacity`, and returns how many there are in all. */
uint32_t cairn_vehicle_wheels(const cairn_world *world, cairn_vehicle vehicle, cairn_wheel_def *wheels,
                              uint32_t capacity);
uint32_t cairn_vehicle_axles(const cairn_world *world, cairn_vehicle vehicle, cairn_axle_def *axles,
                             uint32_t capacity);
uint32_t cairn_vehicle_wheel_states(const cairn_world *world, cairn_vehicle vehicle,
                                    cairn_wheel_state *states, uint32_t capacity);

#ifdef __cplusplus
}
#endif
#endif

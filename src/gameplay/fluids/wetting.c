// By the divergence theorem, the volume under any surface of heights is the integral of depth (-n . up) over
// the wet part of the skin alone, since the depth is zero over the water plane. Depth is taken as linear in
// each triangle, so the midpoints of the edges integrate everything exactly.
#include "gameplay/fluids/wetting.h"

enum { CUTS_A_WAVE = 8, MAX_HALVINGS = 12 };

Sounding cn_sound(const Sea *sea, Point point) {
    const float depth = still_depth(&sea->def, point), most = sea->def.wave_height;
    if (!sea->waves.function) return (Sounding){depth, vec_zero()};
    const Point above = point_add(point, vec_scale(vec_import(sea->def.up), depth));
    const cairn_wave wave = sea->waves.function(sea->waves.context, (cairn_water){sea->id}, above, sea->time);
    const Vec3 velocity = vec_import(wave.velocity);
    return (Sounding){depth + (isfinite(wave.height) ? clamp_f(wave.height, -most, most) : 0),
                      vec_length(velocity) < (float)GREATEST_SPEED ? velocity : vec_zero()};
}

// The upper half of weight J J'.
static void add_square(Matrix6 *sum, Vec3 normal, Vec3 arm, float weight) {
    const Vec3 moment = vec_cross(arm, normal);
    const float j[6] = {normal.x, normal.y, normal.z, moment.x, moment.y, moment.z};
    for (int i = 0; i < 6; i++)
        for (int k = i; k < 6; k++) sum->at[i][k] += weight * j[i] * j[k];
}

// ---- Triangles

typedef struct {
    Vec3 arm;
    Sounding water;
} Corner;

typedef struct {
    const Sea *sea;
    Point centre;
    Vec3 up;
    float depth;   // of the centre, under the still surface
    float longest; // m^2; the square of the longest edge that is not cut
    Wetting *sum;
} Dipper;

static Corner corner_at(const Dipper *dipper, Vec3 arm) {
    if (dipper->sea->waves.function)
        return (Corner){arm, cn_sound(dipper->sea, point_add(dipper->centre, arm))};
    return (Corner){arm, {dipper->depth - vec_dot(arm, dipper->up), vec_zero()}};
}

static Corner between(const Corner *a, const Corner *b, float share) {
    return (Corner){vec_madd(a->arm, vec_sub(b->arm, a->arm), share),
                    {a->water.depth + (b->water.depth - a->water.depth) * share,
                     vec_madd(a->water.velocity, vec_sub(b->water.velocity, a->water.velocity), share)}};
}

// A triangle as three points of equal weight.
typedef struct {
    Vec3 area; // along its normal, for each
    Corner middles[3];
} Samples;

// The triangles of the part that is deeper than `level`. Returns how many.
static int sample_below(const Corner corners[3], float level, Samples samples[2]) {
    Corner wet[4];
    int count = 0;
    for (int i = 0; i < 3; i++) {
        const Corner *from = &corners[i], *to = &corners[(i + 1) % 3];
        if (from->water.depth > level) wet[count++] = *from;
        if ((from->water.depth > level) != (to->water.depth > level))
            wet[count++] =
                between(from, to, (from->water.depth - level) / (from->water.depth - to->water.depth));
    }
    for (int i = 2; i < count; i++) {
        const Corner *a = &wet[0], *b = &wet[i - 1], *c = &wet[i];
        samples[i - 2] =
            (Samples){vec_scale(vec_cross(vec_sub(b->arm, a->arm), vec_sub(c->arm, a->arm)), 1.0f / 6),
                      {between(a, b, 0.5f), between(b, c, 0.5f), between(c, a, 0.5f)}};
    }
    return count ? count - 2 : 0;
}

static void add_columns(const Dipper *dipper, const Samples *samples) {
    const float under = -vec_dot(samples->area, dipper->up);
    Wetting *sum = dipper->sum;
    for (const Corner *at = samples->middles; at < samples->middles + 3; at++) {
        const float column = under * at->water.depth;
        sum->volume += column;
        sum->moment = vec_madd(sum->moment, vec_madd(at->arm, dipper->up, at->water.depth / 2), column);
        add_square(&sum->plane, dipper->up, at->arm, under);
    }
}

static void add_surface(const Dipper *dipper, const Samples *samples) {
    const float area = vec_length(samples->area);
    Wetting *sum = dipper->sum;
    for (const Corner *at = samples->middles; at < samples->middles + 3 && area > 1e-18f; at++) {
        sum->area += area, sum->spread += area * vec_length_squared(at->arm);
        sum->flow = vec_madd(sum->flow, at->water.velocity, area);
        add_square(&sum->facing, vec_scale(samples->area, 1 / area), at->arm, area / 2);
    }
}

static void clip(const Dipper *dipper, const Corner corners[3]) {
    Samples samples[2];
    for (int i = 0; i < 3; i++) dipper->sum->breaks_surface |= corners[i].water.depth <= 0;
    for (int i = sample_below(corners, 0, samples); i--;) add_columns(dipper, &samples[i]);
    for (int i = sample_below(corners, -dipper->sea->margin, samples); i--;) add_surface(dipper, &samples[i]);
}

// Halves the longest edge until the waves are straight along each.
static void dip(const Dipper *dipper, const Corner corners[3], int halvings) {
    int longest = 0;
    float lengths[3];
    for (int i = 0; i < 3; i++) {
        lengths[i] =
            vec_length_squared(vec_across(vec_sub(corners[(i + 1) % 3].arm, corners[i].arm), dipper->up));
        if (lengths[i] > lengths[longest]) longest = i;
    }
    if (lengths[longest] <= dipper->longest || halvings == MAX_HALVINGS) {
        clip(dipper, corners);
        return;
    }
    const Corner *a = &corners[longest], *b = &corners[(longest + 1) % 3], *c = &corners[(longest + 2) % 3];
    const Corner middle = corner_at(dipper, vec_scale(vec_add(a->arm, b->arm), 0.5f));
    dip(dipper, (Corner[]){*a, middle, *c}, halvings + 1);
    dip(dipper, (Corner[]){middle, *b, *c}, halvings + 1);
}

static void wet_triangles(const Dipper *dipper, const Skin *skin, const Pose *pose) {
    const Mat3 axes = mat_of_quat(pose->rotation);
    const Vec3 origin = vec_between(dipper->centre, pose->position);
    Wetting *sum = dipper->sum;
    for (uint32_t i = 0; i < skin->count; i++) {
        Corner corners[3];
        for (int k = 0; k < 3; k++)
            corners[k] = corner_at(
                dipper, vec_add(origin, mat_apply(&axes, vec_import(skin->triangles[i].corners[k]))));
        dipper->sea->waves.function ? dip(dipper, corners, 0) : clip(dipper, corners);
    }
    sum->volume *= skin->fullness, sum->moment = vec_scale(sum->moment, skin->fullness);
    if (sum->breaks_surface && sum->volume > 0) return;
    // Deep down, the sums would be the small differences of large numbers.
    sum->volume = sum->breaks_surface ? 0 : skin->volume;
    sum->moment = vec_scale(vec_add(origin, mat_apply(&axes, skin->centre)), sum->volume);
    sum->plane = (Matrix6){0};
}

// ---- A sphere, whose wet part is a cap of height h. All its normals pass through its middle.

static void wet_sphere(const Dipper *dipper, float r, Vec3 middle) {
    const Sounding water = corner_at(dipper, middle).water;
    const float h = clamp_f(water.depth + r, 0, 2 * r),
                damp = clamp_f(water.depth + r + dipper->sea->margin, 0, 2 * r);
    const float rim = 1 - damp / r; // the cosine of its edge, from below
    const Vec3 up = dipper->up, across = vec_perpendicular(up);
    Wetting *sum = dipper->sum;
    sum->volume = PI * h * h * (r - h / 3), sum->area = 2 * PI * r * damp, sum->breaks_surface = h < 2 * r;
    sum->moment = vec_madd(vec_scale(middle, sum->volume), up, -PI / 4 * h * h * (2 * r - h) * (2 * r - h));
    sum->spread = sum->area * (r * r + vec_length_squared(middle));
    sum->flow = vec_scale(water.velocity, sum->area);
    const float upward = PI / 3 * r * r * (1 - rim * rim * rim),
                sideways = max_f(sum->area / 2 - upward, 0) / 2;
    add_square(&sum->facing, up, middle, upward);
    add_square(&sum->facing, across, middle, sideways);
    add_square(&sum->facing, vec_cross(up, across), middle, sideways);
    add_square(&sum->plane, up, middle, PI * h * (2 * r - h));
}

void cn_wet(const Sea *sea, const Skin *skin, const Pose *pose, Point centre, Wetting *wetting) {
    const float longest = sea->def.wave_length / CUTS_A_WAVE;
    const Dipper dipper = {
        sea, centre, vec_import(sea->def.up), still_depth(&sea->def, centre), longest * longest, wetting};
    *wetting = (Wetting){.volume = 0};
    if (skin->radius > 0 && (!sea->waves.function || skin->radius < longest))
        wet_sphere(&dipper, skin->radius, vec_between(centre, pose->position));
    else
        wet_triangles(&dipper, skin, pose);
    for (int i = 0; i < 6; i++)
        for (int k = 0; k < i; k++) {
            wetting->plane.at[i][k] = wetting->plane.at[k][i];
            wetting->facing.at[i][k] = wetting->facing.at[k][i];
        }
}

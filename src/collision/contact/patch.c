// Each shape offers the face that looks most nearly along the normal. Seen along the normal, the two overlap
// in a polygon, whose corners are the candidates. That one rule covers a face on a face, an edge or a vertex,
// and crossed edges too, and gives the whole manifold at once.
#include "collision/contact/patch.h"

// A face is no use if the cosine between its normal and the contact's is under this.
#define LEAST_ALIGNMENT 0.3f

// Straight sides lie along each other, and get two points, if the sine of their angle is under this.
#define ALONGSIDE_SINE 0.25f

// ---- Clipping, after Sutherland and Hodgman

// Keeps where outward . x <= limit. Returns the outline that holds the result.
static Outline *clip_polygon(Outline *in, Outline *out, Vec3 outward, float limit) {
    float heights[sizeof in->corners / sizeof *in->corners], highest = -INFINITY;
    for (uint32_t i = 0; i < in->count; i++)
        highest = max_f(highest, heights[i] = vec_dot(outward, in->corners[i]) - limit);
    if (highest <= 0) return in;
    out->count = 0;
    // A segment is not closed, or it would cross twice.
    for (uint32_t i = 0, last = in->count > 2 ? in->count - 1 : 0;
         i < in->count && out->count < 2 * MAX_FACE_CORNERS; last = i++) {
        if ((heights[last] > 0) != (heights[i] > 0))
            out->corners[out->count++] =
                vec_madd(in->corners[last], vec_sub(in->corners[i], in->corners[last]),
                         heights[last] / (heights[last] - heights[i]));
        out->corners[out->count] = in->corners[i];
        out->count += heights[i] <= 0;
    }
    return out;
}

void cn_clip_face(const Face *incident, Vec3 shift, const Face *reference, Vec3 direction, float tolerance,
                  Outline *outline) {
    Outline spare, *now = outline;
    outline->count = incident->count;
    for (uint32_t i = 0; i < incident->count; i++) outline->corners[i] = vec_add(incident->corners[i], shift);
    for (uint32_t i = 0, last = reference->count - 1; i < reference->count && now->count; last = i++) {
        const Vec3 outward = vec_cross(vec_sub(reference->corners[i], reference->corners[last]), direction);
        const float limit = vec_dot(outward, reference->corners[i]) + tolerance * vec_length(outward);
        now = clip_polygon(now, now == outline ? &spare : outline, outward, limit);
    }
    if (now == outline) return;
    outline->count = spare.count;
    for (uint32_t i = 0; i < spare.count; i++) outline->corners[i] = spare.corners[i];
}

// ---- Candidates, first as points on b's core with gaps between the cores

// The ends of the stretch where two straight sides run together, as on logs. Where one has strayed sideways
// by s, their round surfaces are s^2 / 2R further apart, and meet nearer the thinner.
static void overlap_lines(const Difference *difference, const Separation *separation, const Face *of_a,
                          const Face *of_b, float widest, Candidates *candidates) {
    const Vec3 normal = separation->normal, start = vec_sub(of_a->corners[0], difference->shift);
    const Vec3 along_a = vec_sub(of_a->corners[1], of_a->corners[0]),
               along_b = vec_sub(of_b->corners[1], of_b->corners[0]);
    const float square_a = vec_length_squared(along_a), both = vec_dot(along_a, along_b),
                rise = vec_dot(along_a, normal);
    const float sine_squared = ALONGSIDE_SINE * ALONGSIDE_SINE;
    if (both * both <= (1 - sine_squared) * square_a * vec_length_squared(along_b) ||
        rise * rise > sine_squared * square_a)
        return;
    const float first = vec_dot(along_a, vec_sub(of_b->corners[0], start)); // b's first end, along a
    if (max_f(first, first + both) < 0 || min_f(first, first + both) > square_a) return;
    for (int end = 0; end < 2; end++) {
        const Vec3 point =
            vec_madd(of_b->corners[0], along_b, clamp_f(((float)end * square_a - first) / both, 0, 1));
        const Vec3 from_a =
            vec_madd(vec_sub(point, start), along_a, -vec_dot(along_a, vec_sub(point, start)) / square_a);
        const Vec3 strayed = vec_across(from_a, normal);
        const float radii = difference->a->inner_radius + difference->b->inner_radius;
        const float gap = vec_dot(from_a, normal) + vec_length_squared(strayed) / (2 * radii);
        if (gap <= widest)
            add_candidate(candidates, vec_madd(point, strayed, -difference->b->inner_radius / radii),
                          max_f(gap, separation->gap));
    }
}

static void overlap_faces(const Difference *difference, const Separation *separation, float tolerance,
                          float widest, Candidates *candidates) {
    const Vec3 normal = separation->normal;
    Face of_a, of_b;
    cn_convex_face(difference->a, separation->support.of_a, normal, &of_a);
    cn_convex_face(difference->b, separation->support.of_b, vec_negate(normal), &of_b);
    if (of_a.count == 2 && of_b.count == 2)
        overlap_lines(difference, separation, &of_a, &of_b, widest, candidates);
    const float alignment_a = vec_dot(of_a.normal, normal), alignment_b = -vec_dot(of_b.normal, normal);
    if (max_f(alignment_a, alignment_b) < LEAST_ALIGNMENT) return;

    const bool on_a = alignment_a + 1e-5f >= alignment_b; // rounding should not swap parallel faces
    const Face *reference = on_a ? &of_a : &of_b;
    const float stretch = 1 / (on_a ? alignment_a : alignment_b);
    Outline outline;
    cn_clip_face(on_a ? &of_b : &of_a, on_a ? difference->shift : vec_negate(difference->shift), reference,
                 on_a ? normal : vec_negate(normal), tolerance, &outline);
    for (uint32_t i = 0; i < outline.count; i++) {
        const Vec3 corner = outline.corners[i];
        const float gap = vec_dot(reference->normal, vec_sub(corner, reference->corners[0])) * stretch;
        if (gap > widest) continue;
        add_candidate(candidates, on_a ? vec_sub(corner, difference->shift) : vec_madd(corner, normal, gap),
                      max_f(gap, separation->gap));
    }
}

Vec3 cn_find_candidates(const Encounter *encounter, const Difference *difference,
                        const Separation *separation, Candidates *candidates) {
    const Vec3 normal = separation->normal;
    const float radii = difference->a->radius + difference->b->radius;
    candidates->count = 0;
    if (difference->b->core_reach > 0)
        overlap_faces(difference, separation, encounter->slop / 20, encounter->range + radii, candidates);
    if (separation->has_witness &&
        least_gap(candidates->gaps, candidates->count) > separation->gap + encounter->slop / 4) {
        const Vec3 on_b = vec_sub(vec_madd(separation->witness, normal, separation->gap), difference->shift);
        add_candidate(candidates, difference->b->core_reach > 0 ? on_b : difference->b->centre,
                      separation->gap);
    }
    // A plane that b has flown past is no nearer for that.
    const float flown = max_f(-vec_dot(normal, difference->shift), 0);
    for (uint32_t i = 0; i < candidates->count; i++) {
        candidates->points[i] = vec_madd(candidates->points[i], normal, -difference->b->radius);
        candidates->gaps[i] += flown - radii;
    }
    return vec_madd(difference->shift, normal, -max_f(separation->gap - radii, 0));
}

// ---- Choosing

static void keep_point(const Candidates *candidates, uint32_t index, Patch *patch) {
    patch->points[patch->count] = candidates->points[index];
    patch->gaps[patch->count++] = candidates->gaps[index];
}

// The deepest point. Among those about as deep, the choice leans one fixed way, so that it is the same next
// step.
static uint32_t deepest_point(const Candidates *candidates, Vec3 normal) {
    const Vec3 skew = vec_cross(normal, vec(0.0006f, 0.0005f, 0.0008f));
    uint32_t best = 0;
    float best_score = INFINITY;
    for (uint32_t i = 0; i < candidates->count; i++) {
        const float score = candidates->gaps[i] + vec_dot(candidates->points[i], skew);
        best = score < best_score ? i : best;
        best_score = min_f(score, best_score);
    }
    return best;
}

// The deepest, the farthest from it, and the widest on either side of their line.
void cn_choose_points(const Candidates *candidates, Vec3 normal, float slop, Patch *patch) {
    patch->normal = normal;
    patch->count = 0;
    patch->materials[0] = patch->materials[1] = NULL;
    if (candidates->count == 1) {
        keep_point(candidates, 0, patch);
        return;
    }
    const uint32_t first = deepest_point(candidates, normal);
    uint32_t farthest = first, left = first, right = first;
    float length_squared = 0, most_left = 0, most_right = 0;
    for (uint32_t i = 0; i < candidates->count; i++) {
        const float distance_squared =
            vec_length_squared(vec_sub(candidates->points[i], candidates->points[first]));
        farthest = distance_squared > length_squared ? i : farthest;
        length_squared = max_f(distance_squared, length_squared);
    }
    keep_point(candidates, first, patch);
    if (length_squared <= slop * slop) return;
    const Vec3 across = vec_cross(normal, vec_sub(candidates->points[farthest], candidates->points[first]));
    for (uint32_t i = 0; i < candidates->count; i++) {
        const float area = vec_dot(across, vec_sub(candidates->points[i], candidates->points[first]));
        left = area > most_left ? i : left, right = area < most_right ? i : right;
        most_left = max_f(area, most_left), most_right = min_f(area, most_right);
    }
    if (most_right * most_right > slop * slop * length_squared) keep_point(candidates, right, patch);
    keep_point(candidates, farthest, patch);
    if (most_left * most_left > slop * slop * length_squared) keep_point(candidates, left, patch);
}

void cn_make_patch(const Encounter *encounter, const Difference *difference, const Separation *separation,
                   Collision *result) {
    Candidates candidates;
    const Vec3 approach = cn_find_candidates(encounter, difference, separation, &candidates);
    if (candidates.count == 0) return;
    Patch *patch = &result->patches[result->count++];
    patch->approach = approach;
    cn_choose_points(&candidates, separation->normal, encounter->slop, patch);
}

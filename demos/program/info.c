// cairn info
#include "program/program.h"

#include <inttypes.h>
#include <math.h>

static const char *const kind_names[] = {"dynamic", "kinematic", "static"};

// Sums over a scene. Triggers have no volume.
typedef struct {
    uint32_t kinds[3], closed, open; // bodies; colliders
    uint64_t solid_triangles, points;
    double volume, mass;
    bool has_bounds;
} Facts;

static bool has_mass(const cairn_scene_body *body) {
    return body->kind == CAIRN_BODY_DYNAMIC && isfinite(body->mass);
}

static Facts measure(const cairn_scene *scene) {
    Facts facts = {.has_bounds = scene->triangles > 0};
    for (uint32_t i = 0; i < scene->body_count; i++) {
        facts.kinds[scene->bodies[i].kind]++;
        if (has_mass(&scene->bodies[i])) facts.mass += (double)scene->bodies[i].mass;
    }
    for (uint32_t i = 0; i < scene->collider_count; i++) {
        const cairn_shape_info info = cairn_shape_describe(scene->colliders[i].shape);
        facts.has_bounds |= info.kind != CAIRN_SHAPE_PLANE;
        if (info.kind == CAIRN_SHAPE_MESH)
            facts.solid_triangles += info.face_count, facts.points += info.vertex_count;
        if (info.kind == CAIRN_SHAPE_HEIGHTFIELD)
            facts.solid_triangles += scene->triangles, facts.points += (uint64_t)info.columns * info.rows;
        if (!scene->colliders[i].sensor)
            facts.volume += info.volume, facts.closed += info.closed, facts.open += !info.closed;
    }
    return facts;
}

// ---- JSON

static json_t *json_of_point(cairn_point p) { return json_pack("[fff]", p.x, p.y, p.z); }

static json_t *json_of_bodies(const cairn_scene *scene) {
    json_t *list = json_array();
    for (const cairn_scene_body *body = scene->bodies; body != scene->bodies + scene->body_count; body++)
        json_array_append_new(list, json_pack("{so so ss so so}", "name", json_of_name(body->name), "node",
                                              body->node == CAIRN_NO_INDEX
                                                  ? json_null()
                                                  : json_of_name(scene->nodes[body->node].name),
                                              "kind", kind_names[body->kind], "mass",
                                              has_mass(body) ? json_real((double)body->mass) : json_null(),
                                              "position", json_of_point(body->pose.position)));
    return list;
}

static json_t *json_of_facts(const Options *options, const cairn_scene *scene, const Facts *facts) {
    json_t *notes = json_array();
    for (uint32_t i = 0; i < scene->note_count; i++)
        json_array_append_new(notes, json_pack("{so sI}", "text", json_of_name(scene->notes[i].text), "count",
                                               (json_int_t)scene->notes[i].count));
    json_t *bounds = facts->has_bounds ? json_pack("{so so}", "min", json_of_point(scene->bounds.min), "max",
                                                   json_of_point(scene->bounds.max))
                                       : json_null();
    return json_pack("{so sI sI sI sI sI sI sI so sf sb so sf so so*}",
                     // clang-format off
                     "file", json_of_name(options->subject),
                     "bodies", (json_int_t)scene->body_count,
                     "static_bodies", (json_int_t)facts->kinds[CAIRN_BODY_STATIC],
                     "colliders", (json_int_t)scene->collider_count,
                     "joints", (json_int_t)scene->joint_count,
                     "triangles", (json_int_t)scene->triangles,
                     "solid_triangles", (json_int_t)facts->solid_triangles,
                     "points", (json_int_t)facts->points,
                     "bounds", bounds,
                     "area", scene->area,
                     "closed", facts->closed && !facts->open,
                     "volume", facts->closed ? json_real(facts->volume) : json_null(),
                     "mass", facts->mass,
                     "notes", notes,
                     "body_list", options->list_bodies ? json_of_bodies(scene) : NULL);
    // clang-format on
}

// ---- Text

static void print_facts(const cairn_scene *scene, const Facts *facts) {
    const cairn_point low = scene->bounds.min, high = scene->bounds.max;
    printf("bodies     %u: %u dynamic, %u kinematic, %u static\n", scene->body_count, facts->kinds[0],
           facts->kinds[1], facts->kinds[2]);
    printf("colliders  %u\njoints     %u\ntriangles  %" PRIu64, scene->collider_count, scene->joint_count,
           scene->triangles);
    if (facts->solid_triangles < scene->triangles)
        printf(" (%" PRIu64 " are degenerate or repeated)", scene->triangles - facts->solid_triangles);
    printf("\npoints     %" PRIu64 "\n", facts->points);
    if (facts->has_bounds)
        printf("bounds     %.7g %.7g %.7g to %.7g %.7g %.7g\n", low.x, low.y, low.z, high.x, high.y, high.z);
    else
        puts("bounds     none");
    printf("area       %.7g\n", scene->area);
    if (facts->closed)
        printf("volume     %.7g%s\n", facts->volume, facts->open ? ", less what is open" : "");
    else
        puts("volume     none: the surface is open");
    printf("mass       %.7g\n", facts->mass);
}

static void print_bodies(const cairn_scene *scene) {
    for (uint32_t i = 0; i < scene->body_count; i++) {
        const cairn_scene_body *body = &scene->bodies[i];
        const cairn_point at = body->pose.position;
        char name[256];
        (void)snprintf(name, sizeof name, "%s", body->name);
        make_printable(name);
        printf("body %-5u %-9s at %.7g %.7g %.7g", i, kind_names[body->kind], at.x, at.y, at.z);
        if (body->kind == CAIRN_BODY_DYNAMIC) printf(", %.7g kg", (double)body->mass);
        printf("%s%s\n", *name ? ": " : "", name);
    }
}

int info_command(const Options *options) {
    SceneFile file;
    int status = read_scene_file(&file, options);
    if (status != STATUS_DONE) return status;
    const Facts facts = measure(file.scene);
    if (options->json)
        status = print_json(json_of_facts(options, file.scene, &facts));
    else
        print_facts(file.scene, &facts);
    if (options->list_bodies && !options->json) print_bodies(file.scene);
    close_scene_file(&file);
    return status;
}

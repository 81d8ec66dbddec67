// The file as a whole: who wrote it, which scenes it shows, and what it asks of its world.
#include "io/collada/collada.h"

#include "io/collada/document.h"

static bool mentions(const Element *element, const char *word) {
    return element && strstr((const char *)element->text.begin, word);
}

// Two exporters bend the format, and can be known only by their names.
static void find_exporter(Collada *collada) {
    FOR_CHILDREN (contributor, collada, collada->document->root->asset) {
        const Element *tool = cn_child(collada, contributor, "authoring_tool");
        collada->by_bullet |=
            mentions(tool, "Bullet") || mentions(cn_child(collada, contributor, "author"), "Bullet Physics");
        collada->by_old_blender |= mentions(tool, "Illusoft");
        if (collada->by_bullet && tool)
            cn_note(at(collada->reading, tool, NULL),
                    "Bullet wrote it, so limits and spins are taken to be in radians");
    }
}

static void read_settings(Collada *collada, const Element *physics_scene) {
    Reading *reading = collada->reading;
    cairn_scene *scene = &reading->scene->view;
    const Element *common = cn_child(collada, physics_scene, "technique_common");
    const Space space = cn_space_of(collada, physics_scene);
    double gravity[3] = {0};
    if (cn_read_numbers(collada, cn_child(collada, common, "gravity"), gravity, 3, FINITE))
        scene->gravity = vec_export(precise_round(frame_vector(&space.basis, point_of(gravity))));
    const double step = cn_read_size(collada, cn_child(collada, common, "time_step"), 0);
    if (step >= 1e-6 && step <= 1)
        scene->step_length = step;
    else if (step != 0)
        cn_note(reading, "a time step of %g s is skipped", step);
    const bool like_earth = fabs(precise_length(point_of(gravity)) - 9.81) < 0.25;
    if (reading->def->unit == 0 && space.unit != 1 &&
        (like_earth || (collada->by_old_blender && space.unit == 0.01)))
        cn_note(at(reading, cn_child(collada, collada->document->root->asset, "unit"), NULL),
                "the unit is %g m, but %s; if it was built in metres, read it with a unit of 1", space.unit,
                like_earth ? "gravity is the Earth's only in metres"
                           : "this old Blender says so of every file");
}

// Whether a physics scene instances any model. The first one's settings are the scene's.
static bool find_physics(Collada *collada, const Element *scene) {
    uint32_t count = 0;
    bool has_models = false;
    FOR_CHILDREN (instance, collada, scene) {
        if (!is_named(instance, "instance_physics_scene")) continue;
        const Element *physics_scene = cn_follow(collada, instance, "url", "physics_scene");
        if (count++)
            cn_note(collada->reading, "several physics scenes are read as one, with the first's gravity");
        else
            read_settings(collada, physics_scene);
        has_models |= cn_child(collada, physics_scene, "instance_physics_model") != NULL;
    }
    return has_models;
}

static void note_libraries(Collada *collada, bool has_physics) {
    FOR_CHILDREN (library, collada, collada->document->root) {
        at(collada->reading, library, NULL);
        if (is_named(library, "library_animations")) cn_note(collada->reading, "animations are not played");
        if (is_named(library, "library_force_fields") && library->first_child)
            cn_note(collada->reading, "force fields are skipped");
        if (is_named(library, "library_physics_models") && library->first_child && !has_physics)
            cn_note(collada->reading,
                    "the scene instances none of these, so it is read as a file with no physics");
    }
}

static void read_document(Collada *collada) {
    Reading *reading = collada->reading;
    const Element *root = collada->document->root, *scene = cn_child(collada, root, "scene");
    if (!is_named(root, "COLLADA"))
        cn_reject(at(reading, root, NULL), CAIRN_BAD_FILE, "the root is not <COLLADA>");
    const char *version = cn_attribute(root, "version");
    if (version && !starts_with(span_of(version), "1.4") && !starts_with(span_of(version), "1.5"))
        cn_reject(at(reading, root, "version"), CAIRN_UNSUPPORTED,
                  "it is \"%s\", and only 1.4 and 1.5 are read", quoted(version).text);
    find_exporter(collada);
    cn_space_of(collada, root); // which checks its asset
    const bool has_physics = find_physics(collada, scene);
    note_libraries(collada, has_physics);
    Element *visual =
        cn_follow(collada, cn_child(collada, scene, "instance_visual_scene"), "url", "visual_scene");
    if (!visual && !has_physics) {
        visual = cn_child(collada, cn_child(collada, root, "library_visual_scenes"), "visual_scene");
        cn_note(at(reading, root, NULL), "it instances no scene, so %s",
                visual ? "its first visual one is read" : "nothing is read");
    }
    cn_read_nodes(collada, visual, !has_physics);
    if (has_physics) cn_read_physics(collada, scene), cn_note_unused_option(reading);
}

void cn_read_collada(Reading *reading) {
    reading->locate = cn_locate_element;
    Collada collada = {reading, .document = cn_parse_xml(reading, "", reading->source.bytes)};
    if (collada.document) read_document(&collada);
    array_release(reading->source.memory, &collada.node_parents);
    cn_finish_scene(reading);
}

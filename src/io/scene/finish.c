// The end of a reading: the scene gets its public view, and is tried in a world.
#include "io/scene/objects.h"
#include "io/scene/place.h"

static void publish(OwnedScene *scene) {
    cairn_scene *view = &scene->view;
    view->bodies = scene->bodies.items, view->body_count = scene->bodies.count;
    view->colliders = scene->colliders.items, view->collider_count = scene->colliders.count;
    view->joints = scene->joints.items, view->joint_count = scene->joints.count;
    view->nodes = scene->nodes.items, view->node_count = scene->nodes.count;
    view->notes = scene->notes.items, view->note_count = scene->notes.count;
    if (view->bounds.min.x > view->bounds.max.x) view->bounds = (cairn_bounds){0};
}

// Asking a world now blames the place in the file, and not a later placement.
void cn_finish_scene(Reading *reading) {
    publish(reading->scene);
    cairn_error cause;
    Blame blame;
    if (failed(reading) || cn_try_scene(&reading->scene->view, allocator_of(reading), &blame, &cause)) return;
    reading->where = blame.index == NONE ? (Where){0} : reading->origins[blame.kind].items[blame.index];
    if (cause.status == CAIRN_OUT_OF_MEMORY) cn_reject_memory(reading);
    cn_reject(reading, cause.status == CAIRN_INVALID_ARGUMENT ? CAIRN_BAD_FILE : cause.status,
              "a world cannot take it: %s", cause.message);
}

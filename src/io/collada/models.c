// Instances of physics models. Every body is made first, since a constraint may name one in any model.
#include "io/collada/document.h"

// One copy of a model. The whole scene is the null one.
typedef struct Copy {
    struct Copy *outer, *next;
    const Element *instance, *model;
    const Element *parent; // the node that places it, if any
    Frame frame;
} Copy;

// What an element has become within a copy: a body, a copy, or the latest constraint of a sid.
typedef struct {
    Anchor anchor;
    const void *item;
    uint32_t count;
} Record;

static Record *record_of(Collada *collada, const Copy *copy, const Element *element) {
    const void *key[2] = {copy, element};
    void **slot =
        cn_spend(collada->reading, 1) ? cn_slot(collada->reading, &collada->records, KEY_OF(key)) : NULL;
    if (slot && !*slot) *slot = cn_take(collada->reading, 1, sizeof(Record));
    return slot ? *slot : NULL;
}

static Element *with_sid(Collada *collada, const Element *model, const char *name, Span sid) {
    Element *found =
        model && cn_spend(collada->reading, span_size(sid) / 16) ? cn_table_find(&model->sids, sid) : NULL;
    while (found && !is_named(found, name) && cn_spend(collada->reading, 1)) found = found->same_sid;
    return failed(collada->reading) ? NULL : found;
}

// ---- Bodies

// Old Blender names none, and has one to a model.
static const Element *body_of_instance(Collada *collada, const Copy *copy, const Element *instance) {
    const char *sid = cn_attribute(instance, "body");
    const Element *found = sid ? with_sid(collada, copy->model, "rigid_body", span_of(sid)) : NULL;
    uint32_t count = 0;
    FOR_CHILDREN (child, collada, sid ? NULL : copy->model)
        if (is_named(child, "rigid_body")) found = child, count++;
    Reading *reading = at(collada->reading, instance, "body");
    if (sid && !found)
        cn_reject(reading, CAIRN_BAD_FILE, "\"%s\" names no <rigid_body> of its model", quoted(sid).text);
    if (!sid && count != 1)
        cn_reject(reading, CAIRN_BAD_FILE, "the attribute is missing, and the model has %u bodies", count);
    if (sid && found && found->same_sid && is_named(found->same_sid, "rigid_body"))
        cn_note(reading, "several bodies have the sid \"%s\"; the first is used", quoted(sid).text);
    return found;
}

// A target that is not under the model's parent already is put there.
static NodePlace place_of_body(Collada *collada, const Copy *copy, const Element *target) {
    NodePlace place = cn_node_place(collada, target);
    const Element *above = target;
    while (above && above != copy->parent) above = above->parent;
    if (!above) place.frame = cn_compose(copy->frame, place.frame);
    return place;
}

static void read_body(Collada *collada, const Copy *copy, const Element *instance) {
    const Element *rigid_body = body_of_instance(collada, copy, instance),
                  *target = cn_follow_if_set(collada, instance, "target", "node");
    if (failed(collada->reading)) return;
    const NodePlace place = place_of_body(collada, copy, target);
    const char *name = cn_attribute(rigid_body, cn_attribute(rigid_body, "name") ? "name" : "sid");
    const Anchor anchor = {cn_collada_body(collada, instance, rigid_body, name, place), place.frame};
    cairn_scene_node *node =
        place.index == CAIRN_NO_INDEX ? NULL : &collada->reading->scene->nodes.items[place.index];
    if (node && node->body == CAIRN_NO_INDEX) node->body = anchor.body;
    for (bool more = true; more && !failed(collada->reading); more = copy, copy = copy ? copy->outer : NULL) {
        Record *records[2] = {record_of(collada, copy, rigid_body),
                              target ? record_of(collada, copy, target) : NULL};
        for (int i = 0; i < 2; i++)
            if (records[i] && records[i]->count++ == 0) records[i]->anchor = anchor;
    }
}

// Each copy joins the list at `link`, and the list's new end is returned.
static Copy **read_copies(Collada *collada, const Element *holder, Copy *outer, Copy **link, uint32_t depth) {
    FOR_CHILDREN (instance, collada, holder) {
        Element *model = is_named(instance, "instance_physics_model")
                             ? cn_follow(collada, instance, "url", "physics_model")
                             : NULL;
        if (!model || !cn_enter(collada, instance, model, depth)) continue;
        const Element *parent = cn_follow_if_set(collada, instance, "parent", "node");
        const Frame frame = parent  ? cn_node_place(collada, parent).frame
                            : outer ? outer->frame
                                    : frame_identity();
        Record *record =
            cn_spend(collada->reading, OBJECT_ITEMS) ? record_of(collada, outer, instance) : NULL;
        Copy *copy = cn_take(collada->reading, 1, sizeof *copy);
        if (!copy || !record) break;
        *copy = (Copy){outer, NULL, instance, model, parent || !outer ? parent : outer->parent, frame};
        record->item = *link = copy;
        if (!cn_child(collada, instance, "instance_rigid_body") && cn_child(collada, model, "rigid_body"))
            cn_note(at(collada->reading, instance, NULL),
                    "it lists none of its model's bodies, so none is made");
        FOR_CHILDREN (child, collada, instance)
            if (is_named(child, "instance_rigid_body")) read_body(collada, copy, child);
        link = read_copies(collada, model, copy, &copy->next, depth + 1);
        model->is_entered = false;
    }
    return link;
}

// ---- Constraints

// A sid, "./sid", "#model/sid", "instance/sid", or the id of a node or a body. `copy` may move inward.
static const Element *find_attached(Collada *collada, const Copy **copy, const Element *attachment,
                                    const char *reference) {
    const Document *document = attachment->document;
    const bool is_id = *reference == '#';
    const char *start = reference + is_id + 2 * starts_with(span_of(reference), "./"),
               *slash = strrchr(start, '/');
    const Span last = span_of(slash ? slash + 1 : start),
               first = {(const uint8_t *)start, (const uint8_t *)slash};
    if (slash) {
        const Element *instance =
            is_id ? NULL : with_sid(collada, (*copy)->model, "instance_physics_model", first);
        const Record *inner = instance ? record_of(collada, *copy, instance) : NULL;
        if (inner && inner->item) *copy = inner->item;
        return with_sid(collada,
                        inner && inner->item ? (*copy)->model
                                             : cn_element_by_id(document, "physics_model", first),
                        "rigid_body", last);
    }
    const Element *body = with_sid(collada, (*copy)->model, "rigid_body", last),
                  *node = cn_element_by_id(document, "node", last);
    return node && (is_id || !body) ? node : body ? body : cn_element_by_id(document, "rigid_body", last);
}

// False if it names a body that was not made.
static bool find_anchor(Collada *collada, const Copy *copy, const Element *attachment, Anchor *anchor) {
    Reading *reading = collada->reading;
    const char *reference = cn_attribute(attachment, "rigid_body");
    *anchor = (Anchor){CAIRN_NO_INDEX, copy->frame};
    if (!reference || !*reference || same_text(reference, "#")) return true;
    const Element *element = cn_spend(reading, strlen(reference) / 16)
                                 ? find_attached(collada, &copy, attachment, reference)
                                 : NULL;
    at(reading, attachment, "rigid_body");
    if (!element)
        return cn_reject(reading, CAIRN_BAD_FILE, "\"%s\" names no body and no node", quoted(reference).text);
    const Record *record = record_of(collada, copy, element);
    while (record && !record->count && copy) record = record_of(collada, copy = copy->outer, element);
    if (record && record->count > 1)
        cn_note(reading, "\"%s\" has several instances; the first is used", quoted(reference).text);
    if (record && record->count) {
        *anchor = record->anchor;
        return true;
    }
    if (!is_named(element, "node")) {
        cn_note(reading, "a constraint on a body that is not instanced is skipped");
        return false;
    }
    const NodePlace place = cn_node_place(collada, element);
    *anchor = (Anchor){place.index == CAIRN_NO_INDEX ? CAIRN_NO_INDEX
                                                     : reading->scene->nodes.items[place.index].body,
                       place.frame};
    return true;
}

// Bullet gives several constraints one sid. Each instance of it then takes the next.
static void read_constraint(Collada *collada, const Copy *copy, const Element *instance) {
    const char *sid = cn_attribute(instance, "constraint");
    const Element *constraint = sid ? with_sid(collada, copy->model, "rigid_constraint", span_of(sid)) : NULL;
    if (!constraint)
        cn_reject(at(collada->reading, instance, "constraint"), CAIRN_BAD_FILE,
                  "\"%s\" names no <rigid_constraint> of its model", quoted(sid ? sid : "").text);
    Record *record = record_of(collada, copy, constraint);
    if (!record || !constraint) return;
    const Element *latest = record->item;
    if (latest)
        constraint =
            latest->same_sid && is_named(latest->same_sid, "rigid_constraint") ? latest->same_sid : latest;
    record->item = constraint;
    const Element *const attachments[2] = {cn_child(collada, constraint, "ref_attachment"),
                                           cn_child(collada, constraint, "attachment")};
    Anchor anchors[2];
    if (find_anchor(collada, copy, attachments[0], &anchors[0]) &&
        find_anchor(collada, copy, attachments[1], &anchors[1]))
        cn_collada_constraint(collada, constraint, attachments, anchors);
}

void cn_read_physics(Collada *collada, const Element *scene) {
    Copy *first = NULL, **link = &first;
    FOR_CHILDREN (instance, collada, scene)
        if (is_named(instance, "instance_physics_scene"))
            link = read_copies(collada, cn_follow(collada, instance, "url", "physics_scene"), NULL, link, 1);
    cn_hand_down_bodies(collada);
    for (const Copy *copy = first; copy; copy = copy->next)
        FOR_CHILDREN (instance, collada, copy->instance)
            if (is_named(instance, "instance_rigid_constraint")) read_constraint(collada, copy, instance);
}

// A COLLADA file as a tree of elements, less the parts that have no bearing on physics.
#ifndef CAIRN_IO_COLLADA_XML_H
#define CAIRN_IO_COLLADA_XML_H

#include "io/scene/reading.h"

typedef struct Element Element;

typedef struct {
    const char *path; // from the scene's folder; "" for its own file
    Element *root;
    Table ids; // for each name of element, a table of those with an id
} Document;

struct Element {
    const char *name;
    const char **attributes; // names and values in turn, then null
    Span text;               // of one with no children
    uint32_t line;
    bool id_repeats, is_entered; // the second while an instance of it is being made
    Document *document;
    Element *parent, *first_child, *next_sibling;
    Element *asset;    // the child of that name
    Table sids;        // the first child with each
    Element *same_sid; // the next sibling with this one's
    void *made;        // what a reader has made of it
};

// Null once anything has failed. The tree lasts as long as the reading.
Document *cn_parse_xml(Reading *reading, const char *path, Span bytes);

// Null if it is absent, or if the element is.
const char *cn_attribute(const Element *element, const char *name);

Element *cn_element_by_id(const Document *document, const char *name, Span id);

static inline bool is_named(const Element *element, const char *name) {
    return same_text(element->name, name);
}

// For a Reading.
void cn_locate_element(const void *context, Where where, Location *location);

#endif

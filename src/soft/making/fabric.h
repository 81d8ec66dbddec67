// All that follows from a pattern: masses, elements, and the faces that collide. Nothing here changes.
#ifndef CAIRN_SOFT_MAKING_FABRIC_H
#define CAIRN_SOFT_MAKING_FABRIC_H

#include "soft/kernels.h"
#include "soft/making/pattern.h"

enum { PATCH = 8 }; // faces that lie together, and are one leaf of a tree

// A triangle of the surface, or a rope's segment with its last corner twice.
typedef struct {
    uint32_t corners[3];
    uint32_t number : 26; // among the triangles
    uint32_t owned : 6;   // a bit for each corner, and then each edge, that no earlier face has
} Face;

typedef struct {
    Pattern pattern;
    ARRAY(float) shares;  // of the mass, by particle
    IndexArray vertex_of; // by particle: the first
    Elements facings;     // in the particles' order, and of one colour: a face that each is a corner of
    IndexArray triangles; // of particles, in the caller's order
    ARRAY(Face) faces;    // patch by patch
    Elements cells, hinges;
    Elements quads;        // most of a sheet's triangles are here, since a pair takes fewer loads
    float size;            // its length, area or volume
    float spacing, widest; // m; the mean and the longest edge of a face
    float volume;          // m^3 that it encloses
    float swelling;        // as `cells.stiffness`, for a volume's second modulus
} Fabric;

// From its pattern, which may hold anything. It must be released even if this fails.
bool cn_weave(Memory *memory, Fabric *fabric, cairn_error *error);
void cn_release_fabric(Memory *memory, Fabric *fabric);

// ---- Stages. Each returns false if memory ran out.

bool cn_make_cells(Memory *memory, Fabric *fabric, const IndexArray *next_sides);
bool cn_make_hinges(Memory *memory, Fabric *fabric, const IndexArray *next_sides);

typedef struct {
    uint32_t corners[4];
    float numbers[SOLID_NUMBERS];
} Element;

typedef ARRAY(Element) ElementArray;

// The spare particle comes after the last.
bool cn_colour_elements(Memory *memory, const ElementArray *list, uint32_t particle_count,
                        Elements *elements);

#endif

// Splits a face into triangles.
#ifndef CAIRN_IO_MESH_POLYGON_H
#define CAIRN_IO_MESH_POLYGON_H

#include "core/array.h"

// A corner of the face as it is seen along its normal.
typedef struct {
    double x, y;
    uint32_t vertex;
    uint32_t previous, next; // round the outline; NONE once clipped
    uint32_t next_in_cell;
    uint32_t ticket; // its latest place in the queue
} Corner;

// Scratch that serves all the faces of a file. It starts as all zeros.
typedef struct {
    ARRAY(Corner) corners;
    IndexArray cells, queue;
    uint64_t corners_seen, tests_made, bridge_tests;
} Splitter;

// On entry `indices` holds the face's `count` vertices, at least 3, with room for 3 (count - 2); on return
// it holds count - 2 triangles that wind as the face does. They cover the face exactly unless it crosses
// itself. Fails with CAIRN_OUT_OF_MEMORY, or CAIRN_LIMIT_EXCEEDED once the faces have cost too many tests.
cairn_status cn_split_face(Splitter *splitter, Memory *memory, const cairn_vec3 *vertices, uint32_t *indices,
                           uint32_t count);

// Makes one outline of a face with holes. `corners` holds the outline and then each hole, none of them empty,
// and `starts` has where the holes begin. It fails in the same ways, and if a hole is not inside.
cairn_status cn_bridge_holes(Splitter *splitter, Memory *memory, const cairn_vec3 *vertices,
                             IndexArray *corners, const IndexArray *starts);

#define TOO_INTRICATE "a face of %u corners is too intricate to split; export it as triangles"

void cn_splitter_release(Splitter *splitter, Memory *memory);

#endif

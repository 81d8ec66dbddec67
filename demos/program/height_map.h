// A grey PNG as a scene of one heightfield. Its columns run along x and its rows along z, from the origin.
#ifndef CAIRN_DEMOS_HEIGHT_MAP_H
#define CAIRN_DEMOS_HEIGHT_MAP_H

#include "cairn/scene.h"

#include <stdio.h>

enum { MOST_MAP_NOTES = 2 };

// It must not move. The collider's shape is the caller's to release.
typedef struct {
    cairn_scene scene;
    cairn_scene_body body;
    cairn_scene_collider collider;
    cairn_scene_note notes[MOST_MAP_NOTES];
} HeightMap;

// From a file of `size` bytes. `cell` is the m between samples, and `height` those from black to white.
// Neither the message nor the notes name the file.
bool read_height_map(HeightMap *map, FILE *file, uint64_t size, float cell, float height, cairn_error *error);

#endif

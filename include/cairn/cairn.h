/* Cairn, a 3D rigid-body physics engine for games. This header includes the whole core library. */
#ifndef CAIRN_CAIRN_H
#define CAIRN_CAIRN_H

#include "body.h"
#include "broad_phase.h"
#include "callbacks.h"
#include "collider.h"
#include "compound.h"
#include "contact.h"
#include "draw.h"
#include "events.h"
#include "explosion.h"
#include "heightfield.h"
#include "joint.h"
#include "joint_rows.h"
#include "mesh.h"
#include "module.h"
#include "path.h"
#include "query.h"
#include "save.h"
#include "shape.h"
#include "snapshot.h"
#include "types.h"
#include "world.h"

#endif

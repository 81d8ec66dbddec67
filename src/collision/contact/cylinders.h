// Two exact short cuts for pairs with a cylinder, on whose curves GJK takes ten iterations or more.
#ifndef CAIRN_COLLISION_CONTACT_CYLINDERS_H
#define CAIRN_COLLISION_CONTACT_CYLINDERS_H

#include "collision/contact/difference.h"

// Replaces a plane that was the widest a moment ago by the one that is now, if that is along a flat face or
// between straight sides, and its gap is over `least_gap`. Returns whether it did.
bool cn_renew_cylinder_plane(const Encounter *encounter, const Difference *difference, float least_gap,
                             Separation *separation);

#endif

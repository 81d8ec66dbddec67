// Bullet's dynamic bounding volume tree, in its deferred mode: the faster one when most boxes move.
#include "pairs.h"

#include <btBulletCollisionCommon.h>
#include <cstring>
#include <vector>

static btDefaultCollisionConfiguration configuration;
static btCollisionDispatcher dispatcher(&configuration);
static btDbvtBroadphase tree;
static std::vector<btBroadphaseProxy *> proxies;
static std::vector<Bounds> last;

static btVector3 vector(const float *v) { return btVector3(v[0], v[1], v[2]); }

void pairs_begin(const Bounds *boxes, int count, int) {
    tree.m_deferedcollide = true;
    last.assign(boxes, boxes + count);
    for (const Bounds &b : last)
        proxies.push_back(
            tree.createProxy(vector(b.min), vector(b.max), BOX_SHAPE_PROXYTYPE, nullptr, 1, 1, &dispatcher));
    tree.optimize();
}

size_t pairs_update(const Bounds *boxes, int count) {
    for (int i = 0; i < count; i++) {
        if (!std::memcmp(&last[i], &boxes[i], sizeof(Bounds))) continue;
        last[i] = boxes[i];
        tree.setAabb(proxies[i], vector(boxes[i].min), vector(boxes[i].max), &dispatcher);
    }
    tree.calculateOverlappingPairs(&dispatcher);
    return tree.getOverlappingPairCache()->getNumOverlappingPairs();
}

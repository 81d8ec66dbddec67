// Bullet, as Debian's libbullet-dev builds it: one thread, 10 solver iterations.
#include "engine.h"

#include <BulletSoftBody/btSoftBodyHelpers.h>
#include <BulletSoftBody/btSoftBodyRigidBodyCollisionConfiguration.h>
#include <BulletSoftBody/btSoftRigidDynamicsWorld.h>
#include <btBulletDynamicsCommon.h>
#include <cmath>
#include <memory>
#include <vector>

namespace {
struct Shape {
    std::unique_ptr<btTriangleMesh> mesh;
    std::unique_ptr<btCollisionShape> shape;
    float volume = 0, inner_radius = 0;
};

// Only cloth needs the soft world, which would slow the rest.
#ifdef WITH_CLOTH
using Configuration = btSoftBodyRigidBodyCollisionConfiguration;
using Dynamics = btSoftRigidDynamicsWorld;
#else
using Configuration = btDefaultCollisionConfiguration;
using Dynamics = btDiscreteDynamicsWorld;
#endif

struct World {
    std::vector<Shape> shapes;
    std::vector<std::unique_ptr<btRigidBody>> bodies;
    std::vector<std::unique_ptr<btTypedConstraint>> joints;
    std::vector<btRigidBody *> kinematic;
    std::unique_ptr<btSoftBody> cloth;
    Configuration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btDbvtBroadphase broadphase;
    btSequentialImpulseConstraintSolver solver;
    Dynamics dynamics{&dispatcher, &broadphase, &solver, &configuration};
    bool sleep = true;
};

std::unique_ptr<World> world;

template <class T> btVector3 vector(T v) { return btVector3(v.x, v.y, v.z); }
Vec vec(const btVector3 &v) { return {v.x(), v.y(), v.z()}; }
} // namespace

void engine_begin(Vec gravity, int, bool sleep) {
    world = std::make_unique<World>();
    world->dynamics.setGravity(vector(gravity));
    world->dynamics.setForceUpdateAllAabbs(false);
    world->sleep = sleep;
}

int engine_add_shape(const ShapeDesc *d) {
    Shape s;
    const float r = d->radius, ball = 4 * SIMD_PI / 3 * r * r * r,
                tube = 2 * SIMD_PI * r * r * d->half_height;
    s.inner_radius = r;
    switch (d->kind) {
    case SPHERE:
        s.shape = std::make_unique<btSphereShape>(r);
        s.volume = ball;
        break;
    case BOX:
        s.shape = std::make_unique<btBoxShape>(vector(d->half));
        s.volume = 8 * d->half.x * d->half.y * d->half.z;
        s.inner_radius = std::fmin(d->half.x, std::fmin(d->half.y, d->half.z));
        break;
    case CAPSULE:
        s.shape = std::make_unique<btCapsuleShape>(r, 2 * d->half_height);
        s.volume = ball + tube;
        break;
    case CYLINDER:
        s.shape = std::make_unique<btCylinderShape>(btVector3(r, d->half_height, r));
        s.volume = tube;
        break;
    case HULL: // Bullet does not compute a hull's volume: about half its bounding ball's.
        s.shape = std::make_unique<btConvexHullShape>(&d->points->x, d->point_count, sizeof(Vec));
        s.volume = 2 * std::pow(vector(d->points[0]).length(), 3);
        break;
    case MESH:
        s.mesh = std::make_unique<btTriangleMesh>();
        for (const int *i = d->indices; i < d->indices + 3 * d->triangle_count; i += 3)
            s.mesh->addTriangle(vector(d->points[i[0]]), vector(d->points[i[1]]), vector(d->points[i[2]]));
        s.shape = std::make_unique<btBvhTriangleMeshShape>(s.mesh.get(), true);
        break;
    }
    world->shapes.push_back(std::move(s));
    return int(world->shapes.size()) - 1;
}

int engine_add_body(const BodyDesc *d) {
    const Shape &s = world->shapes[d->shape];
    const float mass = d->motion == DYNAMIC ? d->density * s.volume : 0;
    btVector3 inertia(0, 0, 0);
    if (mass > 0) s.shape->calculateLocalInertia(mass, inertia);
    btRigidBody::btRigidBodyConstructionInfo info(mass, nullptr, s.shape.get(), inertia);
    const Quat q = d->rotation;
    info.m_startWorldTransform = btTransform(btQuaternion(q.x, q.y, q.z, q.w), vector(d->position));
    info.m_friction = std::sqrt(d->friction); // Bullet multiplies the two bodies' values.
    info.m_restitution = std::sqrt(d->restitution);
    auto *body = world->bodies.emplace_back(std::make_unique<btRigidBody>(info)).get();
    body->setLinearVelocity(vector(d->velocity));
    body->setAngularVelocity(vector(d->spin));
    if (d->motion == KINEMATIC) {
        body->setCollisionFlags(btCollisionObject::CF_KINEMATIC_OBJECT);
        world->kinematic.push_back(body);
    }
    if (d->motion == KINEMATIC || (d->motion == DYNAMIC && !world->sleep))
        body->setActivationState(DISABLE_DEACTIVATION);
    if (d->fast) {
        body->setCcdMotionThreshold(s.inner_radius);
        body->setCcdSweptSphereRadius(0.8f * s.inner_radius);
    }
    world->dynamics.addRigidBody(body);
    return int(world->bodies.size()) - 1;
}

void engine_add_joint(const JointDesc *d) {
    btRigidBody &a = *world->bodies[d->a], &b = *world->bodies[d->b];
    const btVector3 joint_axis = d->kind == HINGE ? btVector3(0, 0, 1) : btVector3(1, 0, 0);
    const btTransform frame(shortestArcQuat(joint_axis, vector(d->axis)), vector(d->anchor));
    const btTransform in_a = a.getWorldTransform().inverse() * frame,
                      in_b = b.getWorldTransform().inverse() * frame;
    if (d->kind == BALL) {
        world->joints.push_back(
            std::make_unique<btPoint2PointConstraint>(a, b, in_a.getOrigin(), in_b.getOrigin()));
    } else if (d->kind == HINGE) {
        auto hinge = std::make_unique<btHingeConstraint>(a, b, in_a, in_b);
        if (d->limit > 0) hinge->setLimit(-d->limit, d->limit);
        world->joints.push_back(std::move(hinge));
    } else {
        auto cone = std::make_unique<btConeTwistConstraint>(a, b, in_a, in_b);
        cone->setLimit(d->cone, d->cone, d->limit);
        world->joints.push_back(std::move(cone));
    }
    world->dynamics.addConstraint(world->joints.back().get(), true);
}

void engine_built(void) { world->broadphase.optimize(); }

void engine_step(float dt) {
    for (btRigidBody *body : world->kinematic) {
        btTransform next;
        btTransformUtil::integrateTransform(body->getWorldTransform(), body->getLinearVelocity(),
                                            body->getAngularVelocity(), dt, next);
        body->setWorldTransform(next);
    }
    world->dynamics.stepSimulation(dt, 0);
}

BodyState engine_state(int index) {
    const btRigidBody &body = *world->bodies[index];
    const btVector3 p = body.getWorldTransform().getOrigin();
    const btQuaternion q = body.getWorldTransform().getRotation();
    return {{p.x(), p.y(), p.z()},
            {q.x(), q.y(), q.z(), q.w()},
            vec(body.getLinearVelocity()),
            vec(body.getAngularVelocity())};
}

float engine_cast_ray(Point from, Vec reach) {
    btCollisionWorld::ClosestRayResultCallback hit(vector(from), vector(from) + vector(reach));
    world->dynamics.rayTest(hit.m_rayFromWorld, hit.m_rayToWorld, hit);
    return hit.m_closestHitFraction;
}

#ifdef WITH_CLOTH
// Threads and diagonals, and no bending.
void engine_add_cloth(int side, float size, Point centre, int substeps) {
    const btVector3 at = vector(centre), x(size / 2, 0, 0), z(0, 0, size / 2);
    btSoftBodyWorldInfo &info = world->dynamics.getWorldInfo();
    info.m_gravity = world->dynamics.getGravity();
    world->cloth.reset(btSoftBodyHelpers::CreatePatch(info, at - x - z, at + x - z, at - x + z, at + x + z,
                                                      side, side, 0, true));
    world->cloth->setTotalMass(0.2f * size * size);
    world->cloth->getCollisionShape()->setMargin(0.005f);
    world->cloth->m_cfg.kDF = 0.6f;
    if (substeps) world->cloth->m_cfg.piterations = substeps;
    btSoftBodyHelpers::ReoptimizeLinkOrder(world->cloth.get());
    world->dynamics.addSoftBody(world->cloth.get());
}

Point engine_cloth_point(int index) {
    const btVector3 at = world->cloth->m_nodes[index].m_x;
    return {at.x(), at.y(), at.z()};
}
#endif

void engine_end(void) { world.reset(); }

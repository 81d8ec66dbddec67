// Jolt, with its default 10 velocity and 2 position iterations.
#include "engine.h"

#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemThreadPool.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Character/CharacterVirtual.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/BroadPhase/ObjectVsBroadPhaseLayerFilterTable.h>
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/GroupFilter.h>
#include <Jolt/Physics/Collision/ObjectLayerPairFilterTable.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/CylinderShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Constraints/HingeConstraint.h>
#include <Jolt/Physics/Constraints/PointConstraint.h>
#include <Jolt/Physics/Constraints/SwingTwistConstraint.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/Physics/SoftBody/SoftBodyCreationSettings.h>
#include <Jolt/Physics/SoftBody/SoftBodyMotionProperties.h>
#include <Jolt/Physics/Vehicle/WheeledVehicleController.h>
#include <Jolt/RegisterTypes.h>
#include <algorithm>
#include <memory>
#include <vector>

using namespace JPH;

namespace {
enum { FIXED, MOVING };

// A body's group is its number; bodies that share a joint do not collide.
struct Joined : GroupFilter {
    std::vector<std::vector<uint32>> neighbours;
    bool CanCollide(const CollisionGroup &a, const CollisionGroup &b) const override {
        if (!a.GetGroupFilter() || !b.GetGroupFilter()) return true;
        const auto &near = neighbours[a.GetGroupID()];
        return std::find(near.begin(), near.end(), b.GetGroupID()) == near.end();
    }
};

struct Walker {
    Ref<CharacterVirtual> character;
    Vec3 wish;
    float jump;
};

struct World {
    BroadPhaseLayerInterfaceTable layers{2, 2};
    ObjectLayerPairFilterTable pairs{2};
    std::unique_ptr<ObjectVsBroadPhaseLayerFilterTable> trees;
    TempAllocatorImpl scratch{256 << 20};
    std::unique_ptr<JobSystemThreadPool> jobs;
    PhysicsSystem system;
    Ref<Joined> joined = new Joined;
    std::vector<RefConst<Shape>> shapes;
    std::vector<Body *> bodies;
    std::vector<BodyCreationSettings> stream;
    std::vector<BodyID> streamed;
    std::vector<Walker> walkers;
    std::vector<Ref<VehicleConstraint>> cars;
    Body *cloth = nullptr;
    bool sleep = true;
};

std::unique_ptr<World> world;

Vec3 vector(Vec v) { return Vec3(v.x, v.y, v.z); }
RVec3 point(Point p) { return RVec3(Real(p.x), Real(p.y), Real(p.z)); }
Vec vec(Vec3 v) { return {v.GetX(), v.GetY(), v.GetZ()}; }

RefConst<Shape> make_shape(const ShapeDesc &d) {
    switch (d.kind) {
    case SPHERE: return new SphereShape(d.radius);
    case BOX:
        return new BoxShape(vector(d.half), std::min(cDefaultConvexRadius, vector(d.half).ReduceMin() / 2));
    case CAPSULE: return new CapsuleShape(d.half_height, d.radius);
    case CYLINDER: return new CylinderShape(d.half_height, d.radius);
    case HULL: {
        Array<Vec3> points;
        for (int i = 0; i < d.point_count; i++) points.push_back(vector(d.points[i]));
        return ConvexHullShapeSettings(points).Create().Get().GetPtr();
    }
    case MESH: break;
    }
    VertexList vertices;
    IndexedTriangleList triangles;
    for (int i = 0; i < d.point_count; i++)
        vertices.emplace_back(d.points[i].x, d.points[i].y, d.points[i].z);
    for (const int *i = d.indices; i < d.indices + 3 * d.triangle_count; i += 3)
        triangles.emplace_back(i[0], i[1], i[2], 0);
    return MeshShapeSettings(vertices, triangles).Create().Get().GetPtr();
}
} // namespace

void engine_begin(Vec gravity, int threads, bool sleep) {
    if (!Factory::sInstance) {
        RegisterDefaultAllocator();
        Factory::sInstance = new Factory;
        RegisterTypes();
    }
    world = std::make_unique<World>();
    world->layers.MapObjectToBroadPhaseLayer(FIXED, BroadPhaseLayer(FIXED));
    world->layers.MapObjectToBroadPhaseLayer(MOVING, BroadPhaseLayer(MOVING));
    world->pairs.EnableCollision(MOVING, FIXED);
    world->pairs.EnableCollision(MOVING, MOVING);
    world->trees = std::make_unique<ObjectVsBroadPhaseLayerFilterTable>(world->layers, 2, world->pairs, 2);
    world->jobs = std::make_unique<JobSystemThreadPool>(cMaxPhysicsJobs, cMaxPhysicsBarriers, threads - 1);
    world->system.Init(65536, 0, 65536, 40960, world->layers, *world->trees, world->pairs);
    world->system.SetGravity(vector(gravity));
    world->sleep = sleep;
}

int engine_add_shape(const ShapeDesc *d) {
    world->shapes.push_back(make_shape(*d));
    return int(world->shapes.size()) - 1;
}

static BodyCreationSettings settings_of(const BodyDesc *d) {
    const EMotionType motions[] = {EMotionType::Dynamic, EMotionType::Static, EMotionType::Kinematic};
    const Shape *shape = world->shapes[d->shape];
    const ::Quat q = d->rotation;
    BodyCreationSettings s(shape, point(d->position), JPH::Quat(q.x, q.y, q.z, q.w).Normalized(),
                           motions[d->motion], d->motion == STATIC ? FIXED : MOVING);
    s.mLinearVelocity = vector(d->velocity);
    s.mAngularVelocity = vector(d->spin);
    s.mFriction = d->friction;
    s.mRestitution = d->restitution;
    s.mLinearDamping = s.mAngularDamping = 0;
    s.mAllowSleeping = world->sleep;
    if (d->fast) s.mMotionQuality = EMotionQuality::LinearCast;
    if (d->motion == DYNAMIC) {
        s.mOverrideMassProperties = EOverrideMassProperties::CalculateInertia;
        s.mMassPropertiesOverride.mMass = d->density * shape->GetVolume();
    }
    return s;
}

int engine_add_body(const BodyDesc *d) {
    BodyInterface &bodies = world->system.GetBodyInterfaceNoLock();
    world->bodies.push_back(bodies.CreateBody(settings_of(d)));
    world->joined->neighbours.emplace_back();
    bodies.AddBody(world->bodies.back()->GetID(),
                   d->motion == STATIC ? EActivation::DontActivate : EActivation::Activate);
    return int(world->bodies.size()) - 1;
}

void engine_add_joint(const JointDesc *d) {
    Body &a = *world->bodies[d->a], &b = *world->bodies[d->b];
    const Vec3 axis = vector(d->axis), across = axis.GetNormalizedPerpendicular();
    if (d->kind == BALL) {
        PointConstraintSettings s;
        s.mPoint1 = s.mPoint2 = point(d->anchor);
        world->system.AddConstraint(s.Create(a, b));
    } else if (d->kind == HINGE) {
        HingeConstraintSettings s;
        s.mPoint1 = s.mPoint2 = point(d->anchor);
        s.mHingeAxis1 = s.mHingeAxis2 = axis;
        s.mNormalAxis1 = s.mNormalAxis2 = across;
        if (d->limit > 0) s.mLimitsMin = -(s.mLimitsMax = d->limit);
        world->system.AddConstraint(s.Create(a, b));
    } else {
        SwingTwistConstraintSettings s;
        s.mPosition1 = s.mPosition2 = point(d->anchor);
        s.mTwistAxis1 = s.mTwistAxis2 = axis;
        s.mPlaneAxis1 = s.mPlaneAxis2 = across;
        s.mNormalHalfConeAngle = s.mPlaneHalfConeAngle = d->cone;
        s.mTwistMinAngle = -(s.mTwistMaxAngle = d->limit);
        world->system.AddConstraint(s.Create(a, b));
    }
    a.SetCollisionGroup(CollisionGroup(world->joined, d->a, 0));
    b.SetCollisionGroup(CollisionGroup(world->joined, d->b, 0));
    world->joined->neighbours[d->a].push_back(d->b);
    world->joined->neighbours[d->b].push_back(d->a);
}

void engine_built(void) { world->system.OptimizeBroadPhase(); }

// They have no inner bodies and do not meet each other, which is Jolt's quickest way.
void engine_add_character(Point soles) {
    CharacterVirtualSettings s;
    s.mShape = new CapsuleShape(0.6f, 0.3f);
    s.mShapeOffset = Vec3(0, 0.9f, 0);
    s.mMaxSlopeAngle = DegreesToRadians(45);
    s.mSupportingVolume = Plane(Vec3::sAxisY(), -0.3f);
    world->walkers.push_back(
        {new CharacterVirtual(&s, point(soles), JPH::Quat::sIdentity(), &world->system), Vec3::sZero(), 0});
}

void engine_walk(int character, Vec velocity, float jump_speed) {
    world->walkers[character].wish = vector(velocity), world->walkers[character].jump = jump_speed;
}

Point engine_character_position(int character) {
    const RVec3 p = world->walkers[character].character->GetPosition();
    return {p.GetX(), p.GetY(), p.GetZ()};
}

static void move(Walker &walker, float dt) {
    CharacterVirtual &character = *walker.character;
    const Vec3 gravity = world->system.GetGravity();
    const bool grounded = character.GetGroundState() == CharacterBase::EGroundState::OnGround &&
                          character.GetLinearVelocity().GetY() < 0.1f;
    character.SetLinearVelocity(walker.wish +
                                Vec3(0, grounded ? walker.jump : character.GetLinearVelocity().GetY(), 0) +
                                gravity * dt);
    walker.jump = 0;
    CharacterVirtual::ExtendedUpdateSettings s;
    s.mWalkStairsStepUp = Vec3(0, 0.3f, 0), s.mStickToFloorStepDown = Vec3(0, -0.3f, 0);
    character.ExtendedUpdate(dt, gravity, s, world->system.GetDefaultBroadPhaseLayerFilter(MOVING),
                             world->system.GetDefaultLayerFilter(MOVING), {}, {}, world->scratch);
}

void engine_add_car(int chassis, bool by_shape) {
    VehicleConstraintSettings s;
    auto *controller = new WheeledVehicleControllerSettings;
    s.mController = controller;
    controller->mEngine.mMaxTorque = 300;
    controller->mDifferentials.resize(2), s.mAntiRollBars.resize(2);
    for (int i = 0; i < 4; i++) {
        auto *wheel = new WheelSettingsWV;
        wheel->mPosition = Vec3(i % 2 ? -0.8f : 0.8f, 0, i < 2 ? 1.3f : -1.3f);
        wheel->mRadius = 0.33f, wheel->mWidth = 0.22f, wheel->mMaxSteerAngle = i < 2 ? 0.6f : 0;
        wheel->mSuspensionMinLength = 0, wheel->mSuspensionMaxLength = 0.3f;
        s.mWheels.push_back(wheel);
        VehicleDifferentialSettings &differential = controller->mDifferentials[i / 2];
        VehicleAntiRollBar &bar = s.mAntiRollBars[i / 2];
        differential.mLeftWheel = bar.mLeftWheel = i & 2, differential.mRightWheel = bar.mRightWheel = i | 1;
        differential.mEngineTorqueRatio = 0.5f;
    }
    auto *car = new VehicleConstraint(*world->bodies[chassis], s);
    if (by_shape)
        car->SetVehicleCollisionTester(new VehicleCollisionTesterCastCylinder(MOVING));
    else
        car->SetVehicleCollisionTester(new VehicleCollisionTesterRay(MOVING));
    world->system.AddConstraint(car), world->system.AddStepListener(car);
    world->cars.push_back(car);
}

void engine_drive(int car, float throttle, float steering) {
    static_cast<WheeledVehicleController *>(world->cars[car]->GetController())
        ->SetDriverInput(throttle, steering, 0, 0);
    world->system.GetBodyInterfaceNoLock().ActivateBody(world->cars[car]->GetVehicleBody()->GetID());
}

void engine_step(float dt) {
    for (Walker &walker : world->walkers) move(walker, dt);
    if (world->system.Update(dt, 1, &world->scratch, world->jobs.get()) != EPhysicsUpdateError::None)
        std::abort();
}

BodyState engine_state(int index) {
    const Body &body = *world->bodies[index];
    const RVec3 p = body.GetPosition();
    const JPH::Quat q = body.GetRotation();
    return {{p.GetX(), p.GetY(), p.GetZ()},
            {q.GetX(), q.GetY(), q.GetZ(), q.GetW()},
            vec(body.GetLinearVelocity()),
            vec(body.GetAngularVelocity())};
}

float engine_cast_ray(Point from, Vec reach) {
    RayCastResult hit;
    return world->system.GetNarrowPhaseQueryNoLock().CastRay({point(from), vector(reach)}, hit)
               ? hit.mFraction
               : 1;
}

void engine_prepare_stream(const BodyDesc *descs, int count) {
    world->stream.clear();
    for (int i = 0; i < count; i++) world->stream.push_back(settings_of(&descs[i]));
    world->streamed.resize(count);
}

void engine_stream_in(void) {
    BodyInterface &bodies = world->system.GetBodyInterfaceNoLock();
    BodyID *ids = world->streamed.data();
    const int count = int(world->stream.size());
    for (int i = 0; i < count; i++) ids[i] = bodies.CreateBody(world->stream[i])->GetID();
    bodies.AddBodiesFinalize(ids, count, bodies.AddBodiesPrepare(ids, count), EActivation::DontActivate);
}

void engine_stream_out(void) {
    BodyInterface &bodies = world->system.GetBodyInterfaceNoLock();
    bodies.RemoveBodies(world->streamed.data(), int(world->streamed.size()));
    bodies.DestroyBodies(world->streamed.data(), int(world->streamed.size()));
}

// Stiff threads, and soft diagonals and bends; the bends are its cheaper kind, by distance.
void engine_add_cloth(int side, float size, Point centre, int substeps) {
    Ref<SoftBodySharedSettings> shared = new SoftBodySharedSettings;
    const float spacing = size / float(side - 1);
    for (int i = 0; i < side * side; i++) {
        shared->mVertices.emplace_back(
            Float3(spacing * float(i % side) - size / 2, 0, spacing * float(i / side) - size / 2),
            Float3(0, 0, 0), 1 / (0.2f * spacing * spacing));
        if (i % side == side - 1 || i / side == side - 1) continue;
        shared->mFaces.emplace_back(i, i + side, i + side + 1),
            shared->mFaces.emplace_back(i, i + side + 1, i + 1);
    }
    const SoftBodySharedSettings::VertexAttributes compliances(0, 0.5f, 10);
    shared->CreateConstraints(&compliances, 1);
    shared->Optimize();
    SoftBodyCreationSettings settings(shared, point(centre), JPH::Quat::sIdentity(), MOVING);
    settings.mFriction = 0.6f, settings.mVertexRadius = 0.005f, settings.mAllowSleeping = world->sleep;
    if (substeps) settings.mNumIterations = substeps;
    world->cloth = world->system.GetBodyInterface().CreateSoftBody(settings);
    world->system.GetBodyInterface().AddBody(world->cloth->GetID(), EActivation::Activate);
}

Point engine_cloth_point(int index) {
    const auto *motion = static_cast<const SoftBodyMotionProperties *>(world->cloth->GetMotionProperties());
    const RVec3 at = world->cloth->GetCenterOfMassTransform() * motion->GetVertex(index).mPosition;
    return {at.GetX(), at.GetY(), at.GetZ()};
}

void engine_end(void) { world.reset(); }

-- Makes a world with one object of every class, and gives them by class.
local cairn, t = require "cairn", require "testing"

return function()
    local world = t.yard()
    local all = {world = world, shape = cairn.box {1, 0.4, 2}, path = cairn.path {points = {{0, 0, 0}, {1, 0, 0}, {2, 1, 0}}}}
    all.body = world:create_body {shape = all.shape, position = {0, 0.8, 0}, density = 200}
    all.collider = all.body:colliders()[1]
    all.joint = world:create_joint {kind = "hinge", body_b = t.crate(world, {position = {9, 3, 0}}), anchor = {8, 3, 0}}
    all.soft = world:create_soft {kind = "cloth", columns = 3, rows = 3, width = 1, length = 1, pose = {position = {5, 1, 0}}}
    all.character = world:create_character {position = {-5, 0, 0}}
    local car, puppet = cairn.car_defaults(), cairn.humanoid_defaults(1.7, 60)
    car.chassis, puppet.pose.position.z = all.body, 9
    all.vehicle, all.ragdoll = world:create_vehicle(car), world:create_ragdoll(puppet)
    all.water = world:create_water {surface = {0, 0.2, 0}, wave_height = 0.1, wave_length = 8}
    world:set_waves {{height = 0.1}}
    all.airfoil, all.thruster = world:create_airfoil {body = all.body}, world:create_thruster {body = all.body}
    all.snapshot = world:snapshot()
    if cairn.read_scene then all.scene = cairn.read_scene("v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 3 2\n", "patch.obj") end
    return all
end

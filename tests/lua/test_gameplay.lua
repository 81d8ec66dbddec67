-- Gameplay and soft bodies, against mechanics.
local cairn, t = require "cairn", require "testing"
local test, near, same, run, yard, crate = t.test, t.near, t.same, t.run, t.yard, t.crate

test("a character walks and jumps", function()
    local world, floor = yard()
    local hero, top = world:create_character(), 0
    hero:walk {2, 0, 0}
    run(world, 60)
    same({hero:state().footing, hero:state().ground, hero:body():character()}, {"ground", floor, hero})
    near(hero:state().velocity.x, 2, 1e-3)
    hero:jump(4)
    for _ = 1, 60 do world:step() top = math.max(top, hero:state().position.y) end
    near(top, 16 / 2 / 9.81, 0.05)
end)

test("a car's wheels bear its weight, and it drives", function()
    local world, def = yard(), cairn.car_defaults()
    def.chassis = world:create_body {shape = cairn.box {0.85, 0.4, 2.2}, position = {0, 0.8, 0}, mass = 1200}
    local car, load = world:create_vehicle(def), 0
    run(world, 120)
    for _, wheel in ipairs(car:wheel_states()) do load = load + wheel.load end
    near(load, 1200 * 9.81, 120)
    car:set_wheel(4, {brake_torque = 7})
    same({car:wheels()[4].brake_torque, car:axles()[2].right}, {7, 4})
    car:set_controls {throttle = 1}
    run(world, 120)
    assert(car:state().speed > 4)
end)

test("a ragdoll has its mass, and takes a pose", function()
    local world = cairn.world()
    local puppet, mass = world:create_ragdoll(cairn.humanoid_defaults(1.8, 80)), 0
    for _, body in ipairs(puppet:bodies()) do mass = mass + body:mass().mass end
    near(mass, 80, 0.01)
    local head = puppet:bodies()[cairn.bones.head]
    local before = head:pose().position.y
    puppet:set_pose({position = {0, 10, 0}}, puppet:get_pose())
    near(head:pose().position.y, before + 10, 1e-4)
end)

test("a crate floats as Archimedes says, and waves lift the surface", function()
    local world = cairn.world()
    local sea, box = world:create_water {density = 1000}, crate(world, {density = 100})
    run(world, 600)
    near(sea:measure(box).volume, 0.1, 0.003)
    sea:set {wave_height = 0.5, wave_length = 8}
    world:set_waves {{height = 0.5, length = 8, speed = 0}}
    for x = 0, 8, 0.5 do near(sea:depth {x, 0, 0}, 0.5 * math.sin(x * math.pi / 4), 1e-6) end
end)

test("a thruster accelerates its body", function()
    local world = cairn.world {gravity = {0, 0, 0}}
    local box = crate(world, {})
    world:create_thruster {body = box, force = {2000, 0, 0}}:set_throttle(0.5)
    run(world, 60)
    near(box:velocity().x, 1, 1e-3)
end)

test("broken pieces keep the mass", function()
    local world = yard()
    local vase, mass = crate(world, {position = {0, 0.6, 0}, velocity = {0, -10, 0}}), 0
    vase:set_breakable {threshold = 100, piece_count = 30}
    repeat world:step() until world:breakages()[1] or world:counters().steps > 9
    same({world:breakages()[1].body, vase:exists(), #world:breakages()[1].pieces}, {vase, false, 30})
    for _, piece in ipairs(world:breakages()[1].pieces) do mass = mass + piece:mass().mass end
    near(mass, 1000, 1)
    same(#crate(world, {}):break_into(cairn.box {0.5, 0.5, 0.5}:fracture {site_count = 20}), 20)
end)

test("a hanging rope weighs on its pin", function()
    local world, positions, normals = cairn.world(), {}, {}
    local rope = world:create_soft {kind = "rope", vertices = {{0, 0, 0}, {0, -1, 0}, {0, -2, 0}}, settings = {mass = 2}}
    rope:pin(1)
    run(world, 30)
    near(math.abs(rope:pin_force(1).y), 2 * 9.81, 0.2)
    same({rope:read(positions, normals), #positions, #normals, rope:pins()[1].vertex}, {3, 9, 9, 1})
    near(positions[8], -2, 1e-3)
    local cloth = world:create_soft {kind = "cloth", columns = 5, rows = 5, width = 1, length = 1}
    same({#cloth:triangles(), math.min(table.unpack(cloth:triangles()))}, {96, 1})
end)

t.test("a breakable's fields change one at a time", function()
    local crate = t.crate(cairn.world(), {})
    crate:set_breakable {threshold = 5, generations = 2}
    crate:set_breakable {piece_count = 4}
    t.same(crate:breakable().threshold, 5)
    t.same(crate:breakable().piece_count, 4)
end)

t.finish()

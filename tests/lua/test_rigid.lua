-- Worlds, shapes, bodies, joints, queries, events and history, against mechanics.
local cairn, t = require "cairn", require "testing"
local test, near, same, refused, run, yard, crate = t.test, t.near, t.same, t.refused, t.run, t.yard, t.crate

test("a thrown ball follows its parabola", function()
    local world = cairn.world {gravity = {x = 0, y = -10, z = 0}, step_length = 0.01}
    local ball = world:create_body {shape = cairn.sphere(0.1), position = {1e6, 0, 0}, velocity = {3, 20, 0}}
    run(world, 100)
    near(ball:pose().position.x, 1e6 + 3, 1e-4)
    near(ball:pose().position.y, 15, 1e-3)
    world:advance(0.025)
    near(world:interpolation(), 0.5, 1e-5)
    same(world:counters().steps, 102)
end)

test("each shape has its volume", function()
    local corners = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}
    local cube = cairn.box {0.5, 0.5, 0.5}
    for shape, volume in pairs {
        [cairn.sphere(1)] = 4 / 3 * math.pi,
        [cairn.capsule(1, 1)] = 10 / 3 * math.pi,
        [cairn.cylinder(1, 1)] = 2 * math.pi,
        [cairn.cone(1, 1.5)] = math.pi,
        [cairn.hull(corners)] = 1 / 6,
        [cairn.mesh {vertices = corners, indices = {1, 3, 2, 1, 2, 4, 1, 4, 3, 2, 3, 4}}] = 1 / 6,
        [cairn.compound {children = {{shape = cube}, {shape = cube, transform = {position = {2, 0, 0}}}}}] = 2,
        [cairn.hull(corners):scaled {1, 2, 3}] = 1,
        [cairn.load_shape(cube:save())] = 1,
    } do
        near(shape:mass(1).mass, volume, 1e-4)
    end
    same(#cube:triangles(), 12)
end)

test("a heightfield counts from 1, and has holes", function()
    local field = cairn.heightfield {columns = 3, rows = 2, heights = {0, 1, 2, 0, 1, 2}, cells = {1, cairn.hole}}
    local function drop(x) return field:find_nearest({}, {kind = "ray", pose = {position = {x, 5, 0.5}}, reach = {0, -9, 0}}) end
    near(drop(0.5).point.y, 0.5, 1e-3)
    same(drop(1.5), nil)
    near(field:with_heights({column = 1, row = 2, columns = 1, rows = 1}, {1.5}):height(1, 2), 1.5, 1e-3)
end)

test("a body is always the same value, and a setter changes only what it names", function()
    local world = yard()
    local body = crate(world, {position = {1, 2, 3}, material = {restitution = 0.25}, locked_axes = {"x", "rotation_y"}})
    local names = {[body] = "crate"}
    same(names[world:bodies()[2]], "crate")
    same(world:handle("body", body:id()), body)
    body:set_pose {rotation = cairn.rotation({0, 1, 0}, math.pi)}
    same(body:pose().position, {x = 1, y = 2, z = 3})
    local collider = body:colliders()[1]
    collider:set_material {friction = 2}
    same({collider:material().friction, collider:material().restitution}, {2, 0.25})
    same(body:locked_axes(), {x = true, rotation_y = true})
end)

test("what a getter gives, its setter takes and keeps", function()
    local objects, count = require "menagerie"(), 0
    objects.world:step()
    for kind, object in pairs(objects) do
        for name in pairs(debug.getmetatable(object).__index) do
            local getter = name == "set" and object.def or object[name:match "^set_(.*)" or ""]
            local has_value, value = pcall(getter, object)
            if has_value and type(value) ~= "userdata" and name ~= "set_target" and name ~= "set_rows" and name ~= "set_ratio" then
                object[name](object, value)
                if name ~= "set_mass" then same({[kind .. ":" .. name] = getter(object)}, {[kind .. ":" .. name] = value}) end
                count = count + 1
            end
        end
    end
    assert(count > 35, count)
end)

test("a motor turns a hinge, and a weak joint breaks", function()
    local world = cairn.world()
    local wheel, lamp = crate(world, {}), crate(world, {position = {5, 0, 0}})
    local motor = {mode = "velocity", speed = 2, max_force = 1e6}
    local hinge = world:create_joint {kind = "hinge", body_b = wheel, axis = {0, 1, 0}, axes = {twist = {motor = motor}}}
    local hook = world:create_joint {kind = "ball", body_b = lamp, anchor = {5, 1, 0}, strength = {force = 100}}
    world:step()
    same(world:joint_breaks()[1].joint, hook)
    run(world, 59)
    near(hinge:state().axes.twist.position, 2, 0.02)
    near(math.abs(hinge:state().force.y), 9810, 10)
    hinge:set_motor("twist", {speed = -1})
    run(world, 5)
    near(wheel:angular_velocity().y, -1, 1e-3)
end)

test("queries find what geometry says", function()
    local world, floor = yard()
    local box = crate(world, {position = {0, 2, 0}})
    local hit = world:cast_ray({0, 10, 0}, {0, -20, 0})
    same({hit.body, hit.normal.y}, {box, 1})
    near(hit.point.y, 2.5, 1e-5)
    same(world:cast_ray({0, 10, 0}, {0, -20, 0}, {ignored_bodies = {box}}).body, floor)
    local hits = world:cast_rays {{origin = {0, 10, 0}, reach = {0, 1, 0}}, {origin = {5, 10, 0}, reach = {0, -20, 0}}}
    same({hits[1], hits[2].body}, {false, floor})
    local cast = {kind = "cast", shape = cairn.sphere(1), pose = {position = {0, 10, 0}}, reach = {0, -10, 0}}
    near(world:find_nearest(cast).fraction, 0.65, 1e-3)
    for i = 1, 40 do crate(world, {position = {i, 20, 0}}) end
    same(#world:find_all {kind = "ray", pose = {position = {0, 20, 0}}, reach = {50, 0, 0}}, 40)
    near(cairn.collide {shape_a = cairn.sphere(1), shape_b = cairn.sphere(1), pose_b = {position = {1.5, 0, 0}}}[1].gaps[1], -0.5, 1e-6)
end)

test("a fall through a sensor gives its events", function()
    local world, floor = yard {reports = {sleep = true}}
    local box = crate(world, {position = {0, 5.5, 0}, flags = {"report_contacts", "report_impacts"}})
    crate(world, {kind = "static", position = {0, 3, 0}, flags = "sensor"})
    local told = {}
    for _ = 1, 200 do
        world:step()
        for _, event in ipairs(world:sensor_events()) do told[#told + 1] = event.visitor_body == box and event.phase end
        for _, event in ipairs(world:contact_events()) do told[#told + 1] = "touch " .. event.phase end
        for _, event in ipairs(world:impacts()) do told[#told + 1] = math.floor(event.speed + 0.5) end
        for _, event in ipairs(world:body_events()) do told[#told + 1] = event.change end
    end
    same(told, {"begin", "end", "touch begin", 10, "slept"})
    same(box:contacts()[1].body_a, floor)
    same(#world:draw {what = "bounds"} % 12, 0)
end)

test("poses fill a reused table, and make no garbage", function()
    local world, poses = cairn.world(), {}
    local bodies = {}
    for i = 1, 200 do bodies[i] = crate(world, {position = {2 * i, 0, 0}}) end
    same({world:read_poses(poses), #poses, poses[7 * 199 + 1], poses[7]}, {200, 1400, 400, 1})
    collectgarbage "stop"
    world:step()
    local before = collectgarbage "count"
    for _ = 1, 20 do world:step() world:read_poses(poses) world:read_poses(poses, bodies) end
    local after = collectgarbage "count"
    collectgarbage "restart"
    same(after, before)
    world:read_poses(poses, {bodies[3]})
    same({#poses, poses[1]}, {7, 6})
end)

test("hooks run each step, and their errors reach the caller", function()
    local world, calls = cairn.world(), 0
    local box = crate(world, {})
    local function hover() calls = calls + 1 box:apply_force {0, 9810, 0} end
    world:add_hook("before_step", hover)
    world:advance(3.5 / 60)
    same(calls, 3)
    near(box:velocity().y, 0, 1e-5)
    world:remove_hook("before_step", hover)
    world:add_hook("after_step", function(own) own:step() end)
    refused("step", world.step, world)
    same({calls, world:counters().steps}, {3, 4})
end)

test("a game lends its world, and steps it itself", function()
    local world, calls = host.world(), 0
    same(host.world(), world)
    world:add_hook("after_step", function() calls = calls + 1 assert(calls ~= 2, "second") end)
    same(host.step(), nil)
    assert(host.step():find "second")
    same({host.step(), calls}, {nil, 3})
    refused("the game's", world.destroy, world)
end)

test("a restore and a load carry on bit for bit", function()
    local world = require "menagerie"().world
    run(world, 5)
    local snapshot, save = world:snapshot(), world:save()
    local function play(which) crate(which, {position = {0, 9, 0}}) run(which, 10) return which:hash() end
    local hash, other = play(world), cairn.world()
    world:restore(snapshot)
    other:set_waves(world:waves())
    other:load(save)
    same({play(world), play(other)}, {hash, hash})
    same(world:compare(other), nil)
    other:set_gravity {0, -1, 0}
    assert(world:compare(other).field:find "gravity")
end)

test("what no script can reach is collected, and no sooner", function()
    local gone = setmetatable({}, {__mode = "k"})
    local kept
    do
        local world, shape = cairn.world(), cairn.sphere(2)
        kept, gone[world], gone[shape], gone[cairn.world()] = world:create_body {shape = shape}, "kept", "shape", "lost"
    end
    collectgarbage() collectgarbage()
    same({select(2, next(gone)), next(gone, next(gone))}, {"kept"})
    same(kept:colliders()[1]:shape():describe().radius, 2)
    do local closing <close> = kept:world() end
    same(kept:exists(), false)
end)

t.test("a def inherits the fields that it lacks", function()
    local world, Thing = cairn.world(), {kind = "static", shape = cairn.sphere(1), position = {7, 7, 7}, greet = print}
    local Wall = setmetatable({material = {friction = 0.25}}, {__index = Thing})
    local wall = world:create_body(setmetatable({position = {1, 2, 3}}, {__index = Wall}))
    t.same(wall:kind(), "static")
    t.same(wall:pose().position.y, 2)
    t.same(wall:colliders()[1]:material().friction, 0.25)
    assert(world:create_joint(setmetatable({body_b = t.crate(world, {})}, {__index = {kind = "hinge"}})))
end)

t.finish()

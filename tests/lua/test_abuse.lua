-- No script can crash the host. These count most under the sanitizers.
local cairn, t, menagerie = require "cairn", require "testing", require "menagerie"
local random = math.random

local function sorted_keys(map)
    local keys = {}
    for key in next, map do keys[#keys + 1] = key end -- some tables here refuse pairs
    table.sort(keys, function(a, b) return tostring(a) < tostring(b) end)
    return keys
end

local function pick(list) return list[random(#list)] end

-- Every method as {class, name}, but those that touch files.
local classes, calls = sorted_keys(menagerie()), {}
for class, object in pairs(menagerie()) do
    for name, value in pairs(debug.getmetatable(object).__index) do
        if type(value) == "function" and not name:find "file" then calls[#calls + 1] = {class, name} end
    end
end
for name, value in pairs(cairn) do
    if type(value) == "function" and not name:find "file" then calls[#calls + 1] = {"cairn", name} end
end
table.sort(calls, function(a, b) return a[1] .. a[2] < b[1] .. b[2] end)

local loop = {}
loop[1], loop.shape, loop.children = loop, loop, loop
local PLAIN = {0, 1, 2, 3, -1, 0.5, 300, 2 ^ 32, math.mininteger, 1e-40, 1e300, math.huge, 0 / 0, true, false, "", "x", "twist",
    "static", "body", "before_step", ("z"):rep(2000), "a\0b", "%s%n", print, io.stdout, coroutine.create(print), loop, {}, {{}},
    {0, 1, 0}, {0, 0, 0, 1}, {1, 2, 3, 4, 5, 6}, {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {[1] = 1, [2] = 2, [4] = 4},
    setmetatable({}, {__index = error, __len = error, __newindex = error, __pairs = error})}

-- Arguments with which a call gets past its checks.
local function sound_arguments(all)
    local up, car, corners = {0, 1, 0}, cairn.car_defaults(), {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}
    local query = {kind = "overlap", shape = all.shape, distance = 30}
    car.chassis = all.body
    return {
        box = {{1, 1, 1}}, hull = {corners}, path = {{points = corners}}, humanoid_defaults = {1.7, 60},
        mesh = {{vertices = corners, indices = {1, 2, 3}, material_indices = {1}, materials = {{}}}},
        heightfield = {{columns = 2, rows = 2, heights = {0, 0, 0, 1}, cells = {1}}},
        compound = {{children = {{shape = all.shape}, {shape = all.shape}}}},
        collide = {{shape_a = all.shape, shape_b = all.shape}}, load_shape = {all.shape:save()},
        read_scene = {"v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 3 2\n", "a.obj"}, place = {all.world},
        create_body = {{shape = all.shape}}, create_bodies = {{{shape = all.shape}, {}}}, destroy_bodies = {{all.body}},
        create_collider = {{shape = all.shape}}, create_vehicle = {car}, create_ragdoll = {cairn.humanoid_defaults(1.7, 60)},
        create_joint = {{kind = "path", body_b = all.body, path = all.path}},
        create_soft = {{kind = "shell", vertices = corners, indices = {1, 3, 2, 1, 2, 4, 1, 4, 3, 2, 3, 4}}},
        create_airfoil = {{body = all.body}}, create_thruster = {{body = all.body}},
        cast_ray = {{0, 9, 0}, {0, -20, 0}, {ignored_bodies = {all.body}}}, cast_rays = {{{reach = up}, {reach = up}}},
        find_all = {query}, find_nearest = {query}, read_poses = {{}, {all.body}}, read = {{}, {}},
        restore = {all.snapshot}, load = {all.world:save()}, copy = {all.world}, compare = {all.world},
        break_into = {all.shape:fracture()}, set_breakable = {{pieces = all.shape:fracture()}},
        drive = {all.ragdoll:get_pose()}, set_wheel = {1, {}}, set_axle = {1, {}}, set_waves = {{{height = 0.1}}},
        add_contacts = {{{body_b = all.body, patch = {normal = up, points = {{0, 0, 0}}, gaps = {0}}}}},
        handle = {"body", all.body:id()}, add_hook = {"after_step", function() all.body:destroy() end},
    }
end

local function spoil(value, any)
    if type(value) ~= "table" or not next(value) or random(4) == 1 then return any() end
    local key = pick(sorted_keys(value))
    value[key] = spoil(value[key], any)
    return value
end

local function invoke(all, class, name, arguments)
    if class == "cairn" then return pcall(cairn[name], table.unpack(arguments, 1, 4)) end
    return pcall(all[class][name], all[class], table.unpack(arguments, 1, 4))
end

local function is_whole(world)
    local saved, save = pcall(world.save, world)
    return not saved or cairn.world():load(save)
end

t.test("any function takes any arguments", function()
    local outcomes = {[true] = 0, [false] = 0}
    for seed = 1, t.by_effort(15, 60, 2000) do
        math.randomseed(seed)
        local all = menagerie()
        local sound = sound_arguments(all)
        local function any() return ({pick(PLAIN), pick(PLAIN), all[pick(classes)]})[random(4)] end
        for _ = 1, 400 do
            local class, name = table.unpack(pick(calls))
            local arguments = sound[name] or {any(), any(), any()}
            if sound[name] and random(2) == 1 then arguments[1], sound[name] = spoil(arguments[1], any), nil end
            if class ~= "world" or name ~= "destroy" or random(20) == 1 then
                local passed = invoke(all, class, name, arguments)
                outcomes[passed] = outcomes[passed] + 1
            end
        end
        assert(is_whole(all.world))
    end
    assert(outcomes[true] > outcomes[false] / 4 and outcomes[false] > 1000)
end)

-- A chain of finalizers, each of which makes the next, keeps one due at nearly every allocation.
t.test("a finalizer may destroy anything in the middle of a call", function()
    local struck = 0
    for _, call in ipairs(calls) do
        for delay = 1, t.by_effort(2, 2, 8) do
            local all, left = menagerie(), math.huge
            local arguments = sound_arguments(all)[call[2]] or {}
            local function arm()
                setmetatable({}, {__gc = function()
                    left = left - 1
                    if left > 0 then return arm() end
                    if left < 0 then return end
                    struck = struck + 1
                    for _, object in pairs(all) do pcall(debug.getmetatable(object).__gc, object) end
                end})
            end
            collectgarbage("incremental", 4, 1000, 30) -- a whole cycle at every chance
            collectgarbage()
            arm()
            left = delay
            invoke(all, call[1], call[2], arguments)
            left = 0
            collectgarbage("incremental", 200, 100, 13)
        end
    end
    assert(struck > 50, struck)
end)

t.test("a hook may do anything", function()
    local all = menagerie()
    for _, call in ipairs(calls) do
        if not all.body:exists() then all = menagerie() end
        local arguments = sound_arguments(menagerie())[call[2]] or {}
        local function hook() invoke(all, call[1], call[2], arguments) end
        all.world:add_hook("before_step", hook)
        pcall(all.world.advance, all.world, 2 / 60)
        pcall(all.world.remove_hook, all.world, "before_step", hook)
    end
    local world = cairn.world()
    world:add_hook("after_step", coroutine.yield)
    t.refused("yield", coroutine.wrap(function() world:step() end))
    local function dig() local inner = cairn.world() inner:add_hook("before_step", dig) inner:step() end
    t.refused("overflow", dig)
end)

t.test("any of Lua's allocations may fail", function()
    local function play()
        local all = menagerie()
        all.world:add_hook("after_step", function(world) world:contacts() end)
        all.world:step()
        all.world:load(all.world:save())
    end
    local allowed = 0
    collectgarbage "stop" -- Lua drops a finalizer that it has no memory to call
    while not host.starve(allowed, play) do allowed = allowed + t.by_effort(7, 3, 1) end
    collectgarbage "restart"
    assert(allowed > 300, allowed)
end)

t.finish()

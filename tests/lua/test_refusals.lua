-- A mistake is a Lua error that names the line, the function and the cause, and it changes nothing.
local cairn, t = require "cairn", require "testing"

local all = require "menagerie"()
local world, body, stranger, dead = all.world, all.body, t.crate(cairn.world(), {}), t.crate(all.world, {})
dead:destroy()

for cause, mistake in pairs {
    ["positon"] = function() world:create_body {positon = {0, 1, 0}} end,
    ["material.friction"] = function() world:create_body {material = {friction = "high"}} end,
    ["kinematic"] = function() world:create_body {kind = "moving"} end,
    ["position"] = function() world:create_body {position = {0, 0 / 0, 0}} end,
    ["density"] = function() world:create_bodies {{shape = all.shape}, {shape = all.shape, density = -1}} end,
    ["radius"] = function() cairn.sphere(-1) end,
    ["three"] = function() body:set_velocity {1, 2} end,
    ["a joint"] = function() body:set_ignoring(all.joint, true) end,
    ["colon"] = function() world.step() end,
    ["another world"] = function() body:set_ignoring(stranger, true) end,
    ["destroyed"] = function() dead:pose() end,
    ["kind"] = function() world:create_joint {body_b = body} end,
    ["heights"] = function() cairn.heightfield {columns = 9, rows = 9, heights = {1}} end,
    ["has 0 items"] = function() cairn.heightfield {columns = 2, rows = 2, heights = {}} end,
    ["__len"] = function() world:destroy_bodies(setmetatable({}, {__len = function() return 1 end})) end,
    ["__index"] = function() world:create_body(setmetatable({}, {__index = print})) end,
    ["inherits"] = function() local loop = {} loop.__index = loop world:create_body(setmetatable({}, setmetatable(loop, loop))) end,
    ["as many"] = function() world:add_contacts {{body_b = body, patch = {normal = {0, 1, 0}, points = {{0, 0, 0}, {1, 0, 0}}, gaps = {0}}}} end,
    ["vertex"] = function() all.soft:set_pin {point = {0, 0, 0}} end,
    ["indices"] = function() cairn.mesh {vertices = {{0, 0, 0}}, indices = {0, 1, 2}} end,
    ["whole"] = function() world:set_substeps(2.5) end,
    ["has 4"] = function() all.vehicle:set_wheel(5, {}) end,
    ["function"] = function() world:add_hook("before_step", 7) end,
    ["at most 16"] = function() world:set_waves {{}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}} end,
    ["Cairn"] = function() world:load "nonsense that is longer than the header of a save" end,
} do
    t.test(cause, function()
        local hash = world:hash()
        t.refused(cause, mistake)
        t.refused("test_refusals.lua:", mistake)
        t.same(world:hash(), hash)
    end)
end

t.finish()

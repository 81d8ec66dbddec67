-- A scene for `cairn view` and `cairn run`. Change it and save, and the viewer starts it again.
local cairn = require "cairn"
local world = ...

world:create_body {kind = "static", shape = cairn.box {20, 0.5, 20}, position = {0, -0.5, 0}}
local plank = world:create_body {shape = cairn.box {3, 0.1, 0.6}, position = {0, 0.8, 0}, density = 300}
world:create_joint {kind = "hinge", body_b = plank, anchor = {0, 0.8, 0}, axis = {0, 0, 1}}

local crate = cairn.box {0.2, 0.2, 0.2}
for i = 1, 4 do
    world:create_body {shape = crate, position = {0.45 * i - 3.2, 1.1, 0}, density = 100}
end

world:add_hook("before_step", function()
    if world:counters().steps == 10 then
        world:create_body {shape = cairn.sphere(0.5), position = {2.4, 6, 0}}
    end
end)

return {eye = {0, 4, 11}, focus = {0, 2.5, 0}, caption = "A ball lands on a seesaw"}

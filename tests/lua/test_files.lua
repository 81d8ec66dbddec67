-- Artists' files and saves.
local cairn, t = require "cairn", require "testing"
local test, near, same, refused = t.test, t.near, t.same, t.refused
local SQUARE = "v 0 0 0\nv 0 0 2\nv 2 0 2\nv 2 0 0\nf 1 2 3 4\n"

test("geometry makes a mesh", function()
    local mesh = cairn.mesh(cairn.read_geometry(SQUARE, "square.obj", {unit = 0.5}))
    same({mesh:describe().face_count, mesh:describe().bounds.max.x}, {2, 1})
end)

test("a scene is placed, and survives glTF", function()
    local scene = cairn.read_scene_file "../io/samples/door.dae"
    for _, each in ipairs {scene, cairn.read_scene((scene:write "glb"))} do
        local world, facts = cairn.world(), each:describe()
        local placed = each:place(world, {position = {100, 0, 0}})
        same({#placed.bodies, #placed.joints}, {#world:bodies(), 1})
        local index = each:find_body(facts.bodies[2].name)
        near(placed.bodies[index]:pose().position.x, facts.bodies[2].pose.position.x + 100, 1e-6)
    end
    same(scene:find_body "nothing", nil)
end)

test("a save goes to a file and back, and bad files are refused", function()
    local world, other, path = t.yard(), cairn.world(), os.tmpname()
    world:save_file(path)
    other:load_file(path)
    same(other:hash(), world:hash())
    refused("", cairn.load_shape_file, path)
    os.remove(path)
    refused(path, other.load_file, other, path)
    refused("bad.obj", cairn.read_scene, "f 1 2 3\n", "bad.obj")
    refused("zero", world.save_file, world, path .. "\0.txt")
end)

t.finish()

-- What the Lua tests share. Each file calls `test` for its cases, and ends with `finish`.
local cairn = require "cairn"
local testing, failures = {}, 0

function testing.test(name, body)
    local passed, cause = xpcall(body, debug.traceback)
    print((passed and "ok    " or "FAIL  ") .. name .. (passed and "" or "\n" .. tostring(cause)))
    failures = failures + (passed and 0 or 1)
end

function testing.finish() assert(failures == 0, failures .. " failed") end

function testing.by_effort(short, usual, full)
    return ({short = short, full = full})[os.getenv "CAIRN_TEST_EFFORT"] or usual
end

function testing.near(value, want, tolerance)
    if not (math.abs(value - want) <= tolerance) then error(value .. " is not near " .. want, 2) end
end

-- Tables are compared by what they hold.
local function difference(a, b, place)
    if type(a) ~= "table" or type(b) ~= "table" then
        return a ~= b and ("%s is %s, not %s"):format(place, a, b)
    end
    for _, side in ipairs {a, b} do
        for key in pairs(side) do
            local found = difference(a[key], b[key], place .. "." .. key)
            if found then return found end
        end
    end
end

function testing.same(value, want)
    local found = difference(value, want, "it")
    if found then error(found, 2) end
end

function testing.refused(cause, call, ...)
    local passed, message = pcall(call, ...)
    if passed or not message:find(cause, 1, true) then error(("%s lacks '%s'"):format(message, cause), 2) end
end

function testing.run(world, steps)
    for _ = 1, steps do world:step() end
end

-- The world, and its floor, whose top is at y = 0.
function testing.yard(def)
    local world = cairn.world(def)
    return world, world:create_body {kind = "static", shape = cairn.box {100, 1, 100}, position = {0, -1, 0}}
end

-- Of a metre and 1000 kg.
function testing.crate(world, def)
    def.shape = cairn.box {0.5, 0.5, 0.5}
    return world:create_body(def)
end

return testing

-- `Time`: the simulation's clock. Scripts have no other.

local options = require("options")
local sandbox = require("sandbox")
local storage = require("storage")
local text = require("library.text")

local clock, tonumber = storage.time, tonumber

local KEYS = { "tick", "frame", "time", "fixedDeltaTime", "deltaTime", "isResimulating" }

local function read(_, key)
    if key == "tick" then
        return (tonumber(clock.tick))
    elseif key == "frame" then
        return (tonumber(clock.frame))
    elseif key == "time" then
        return tonumber(clock.tick) * clock.tickSeconds
    elseif key == "fixedDeltaTime" then
        return clock.tickSeconds
    elseif key == "deltaTime" then
        return clock.frameSeconds
    elseif key == "isResimulating" then
        return storage.isResimulating[0]
    end
    sandbox.raise(
        string.format('Time has no "%s"%s', text.tostring(key), options.didYouMean(key, KEYS))
    )
end

return { library = sandbox.readOnly(setmetatable({}, { __index = read }), "Time"), keys = KEYS }

-- A coroutine that waits across ticks holds state that no snapshot has, and code that no reload
-- replaces. The first one to be resumed that way gets a warning.

local protected = require("library.protected")
local raise = require("sandbox").raise
local warn = require("native.loading").warn

local clock = require("storage").time

local WARNING = "a coroutine that began in tick %.0f is resumed in tick %.0f, and neither "
    .. "rollback nor reload can reach what it holds; wait with a timer, as in "
    .. 'self:after(seconds, "Method") (this is said once)'

---@type table<thread, number>
local firstTicks = setmetatable({}, { __mode = "k" })

protected.watchResumes(function(thread)
    local tick = tonumber(clock.tick)
    local firstTick = firstTicks[thread]
    if not firstTick then
        firstTicks[thread] = tick
    elseif firstTick ~= tick then
        protected.watchResumes(nil)
        -- Raising is what finds the script's line.
        local _, located = pcall(raise, string.format(WARNING, firstTick, tick))
        warn(located)
    end
end)

return true

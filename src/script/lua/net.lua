-- `Net`: the side that a script runs on, and who plays there.

local native = require("native.net")
local options = require("options")
local sandbox = require("sandbox")
local text = require("library.text")

local PROPERTIES = { "isServer", "localPlayer", "sender" }

local function read(_, key)
    if key == "isServer" or key == "localPlayer" or key == "sender" then
        return native[key]()
    end
    local hint = options.didYouMean(key, { "owner", "players", unpack(PROPERTIES) })
    sandbox.raise(string.format('Net has no "%s"%s', text.tostring(key), hint))
end

local library = setmetatable({ owner = native.owner, players = native.players }, { __index = read })

return { library = sandbox.readOnly(library, "Net"), keys = PROPERTIES }

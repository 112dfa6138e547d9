-- What a script can reach, and how it is compiled. Everything that scripts share is read-only.

local base = require("library.base")
local errors = require("native.errors")
local frozen = require("library.frozen")
local types = require("library.types")
local values = require("values")

local sandbox = {
    compile = require("compiler").compile,
    declareType = types.declare,
    raise = errors.raise,
    traceback = errors.traceback,
}

---Freezes a library table in place, and hides its metatable if it has one.
---@generic T: table
---@param library T
---@param name string
---@return T
function sandbox.readOnly(library, name)
    local metatable = debug.getmetatable(library)
    if metatable and metatable.__metatable == nil then
        metatable.__metatable = types.LOCKED
    end
    return frozen.freeze(library, name)
end

---Call this once a script's error has been caught. The heap asks for a collection by itself, but
---that may come too early: while a coroutine that failed is still on the stack.
---@param problem string
function sandbox.recover(problem)
    if string.find(problem, "^not enough memory") then
        collectgarbage()
    end
end

local libraries = {
    bit32 = require("library.bit32"),
    buffer = require("library.buffer"),
    coroutine = require("library.protected").coroutine,
    debug = base.debug,
    math = require("library.math").library,
    string = require("library.string"),
    table = require("library.table").library,
    utf8 = require("native.utf8"),
}

local function copyInto(target, source)
    for name, value in pairs(source) do
        target[name] = value
    end
    return target
end

-- The internal modules keep the originals, with their faster raw entries.
local standard = copyInto({}, base.globals)
for name, library in pairs(copyInto(libraries, values.libraries)) do
    standard[name] = sandbox.readOnly(copyInto({}, library), name)
end

debug.setmetatable("", { __index = libraries.string, __metatable = types.LOCKED })

---A script's own globals. They are copies, so reading one is a plain table lookup.
---@param extra table<string, any>?
---@return table
function sandbox.newGlobals(extra)
    local globals = copyInto(copyInto({}, standard), extra or {})
    globals._G = globals
    return globals
end

return sandbox

-- What a query takes besides classes: `optional`, `without`, `targeting` and `includeInactive`.
--
-- A script holds a token, which is the same each time that it asks, so a loop makes no garbage.

local bindings = require("bindings")
local sandbox = require("sandbox")
local typeof = require("library.types").typeof

local byClass, format, raise = bindings.byClass, string.format, sandbox.raise

---All of a term but its target. Terms of the same shape share a query.
---@class TermShape
---@field binding Binding? nil in `includeInactive`
---@field optional boolean?
---@field excluded boolean?
---@field hasTarget boolean?
---@field token userdata? if it has no target
---@field tokens table<userdata, userdata>? by target

---@type table<userdata, TermShape>, table<userdata, userdata>
local shapes, targets = setmetatable({}, { __mode = "k" }), setmetatable({}, { __mode = "k" })

local prototype = newproxy(true)
sandbox.declareType(getmetatable(prototype), "QueryTerm")

---@param shape TermShape
---@param target userdata?
---@return userdata
local function newToken(shape, target)
    local token = newproxy(prototype)
    shapes[token], targets[token] = shape, target
    return token
end

---@param class any
---@param functionName string
---@return Binding
local function checkClass(class, functionName)
    local binding, kind = byClass[class], typeof(class)
    if not binding then
        local hint = kind == "ComponentValue"
            and "; to name a target, use World.targeting(class, target)" or ""
        raise(format("%s expects component classes, got %s%s", functionName, kind, hint))
    end
    return binding --[[@as Binding]]
end

---@param binding Binding
---@param target any
---@param functionName string
local function checkTarget(binding, target, functionName)
    if not binding.isRelationship then
        local problem = "%s takes one class, and a target only for a relationship, which %s is not"
        raise(format(problem, functionName, binding.name))
    elseif type(target) ~= "userdata" or typeof(target) ~= "GameObject" then
        local problem = "%s expects an object as the target of %s, got %s"
        raise(format(problem, functionName, binding.name, typeof(target)))
    end
end

---@param functionName string
---@param role { optional: boolean?, excluded: boolean? }
---@return fun(class: table, target: userdata?): userdata
local function termMaker(functionName, role)
    ---@type table<table, TermShape>, table<table, TermShape>
    local plain, targeted = {}, {}
    local needsTarget = not role.optional and not role.excluded

    local function make(class, target)
        local binding, hasTarget = checkClass(class, functionName), needsTarget or target ~= nil
        local known = hasTarget and targeted or plain
        local shape = known[class] or {
            binding = binding,
            optional = role.optional,
            excluded = role.excluded,
            hasTarget = hasTarget,
        }
        if hasTarget then
            checkTarget(binding, target, functionName)
            shape.tokens = shape.tokens or setmetatable({}, { __mode = "kv" })
        end
        local token = newToken(shape, target)
        if hasTarget then
            shape.tokens[target] = token
        else
            shape.token = token
        end
        known[class] = shape
        return token
    end

    return function(class, target)
        if target == nil then
            local shape = plain[class]
            return shape and shape.token or make(class, nil)
        end
        local shape = targeted[class]
        return shape and shape.tokens[target] or make(class, target)
    end
end

return {
    checkClass = checkClass,
    shapes = shapes,
    targets = targets,
    includeInactive = newToken({}),
    optional = termMaker("World.optional", { optional = true }),
    targeting = termMaker("World.targeting", {}),
    without = termMaker("World.without", { excluded = true }),
}

-- From the arguments of `Component.define` to a definition, which src/script/definitions.c reads.

local bindings = require("bindings")
local construction = require("construction")
local fieldList = require("field_list")
local frozen = require("library.frozen")
local operators = require("operators")
local options = require("options")
local raise = require("sandbox").raise
local schemas = require("native.schemas")
local typeof = require("library.types").typeof

local expect, format = options.expect, string.format

---@class Definition
---@field name string
---@field fields FieldSpec[]
---@field isOrdered boolean whether the order of the fields was written
---@field requirements string[]
---@field requiredValues userdata[] the constructed values among what it requires
---@field schema userdata to check constructed values against, until it is registered
---@field binding Binding
---@field place string the script's file and line
---@field callbacks integer
---@field [string] any the options

local SHORT_FORM = {
    __call = expect.callable,
    container = expect.table,
    defaults = expect.table,
    description = expect.text,
    init = expect.callable,
    migrate = expect.callable,
    new = expect.callable,
    order = options.wholeNumber(-2 ^ 31, 2 ^ 31 - 1),
    relationship = {
        "true, or a table such as { exclusive = true }",
        function(value)
            return type(value) == "boolean" or type(value) == "table"
        end,
    },
    required = expect.boolean,
    requires = expect.table,
    version = options.wholeNumber(0, 2 ^ 31 - 1),
    was = expect.names,
}

local LONG_FORM = { name = expect.text, fields = expect.table }
for key, expectation in pairs(SHORT_FORM) do
    LONG_FORM[key] = expectation
end

local RELATIONSHIP = { exclusive = expect.boolean, cascade = expect.boolean }

---@param read Definition
---@param place string
local function readRequirements(read, place)
    local given = read.requires or {}
    if bindings.byClass[given] then
        raise(
            format("%s: `requires` takes a list, as in { %s }", place, bindings.byClass[given].name)
        )
    end
    local list = frozen.contents(given)
    options.checkList(list, place .. ": `requires`")
    read.requirements, read.requiredValues = {}, {}
    for position = 1, math.max(table.maxn(list), operators.writtenLength(given)) do
        local entry = rawget(list, position)
        local record = construction.records[entry]
        local binding = record and record.binding or bindings.byClass[entry]
        if not binding then
            local problem =
                "%s: entry %d of `requires` must be a class or a constructed value, got %s"
            raise(format(problem, place, position, typeof(entry)))
        end
        read.requirements[position] = binding and binding.name
        read.requiredValues[position] = record and construction.copy(record) or false
    end
end

---@param first any
---@param fields any
---@param given any
---@return Definition read, string place
local function readEitherForm(first, fields, given)
    local isLong = type(first) == "table"
    if isLong and type(rawget(frozen.contents(first), "define")) == "function" then
        raise("call Component.define with a dot, and not a colon")
    end
    local name = isLong and rawget(frozen.contents(first), "name") or not isLong and first or nil
    options.check(name, expect.text, "Component.define: the name")
    local place = format('cannot define "%s"', name)
    if isLong and (fields ~= nil or given ~= nil) then
        raise(place .. ": the long form is one table, and takes no further arguments")
    end
    local read = options.read(isLong and first or given, isLong and LONG_FORM or SHORT_FORM, place)
    if isLong then
        read.fields, read.isOrdered = fieldList.fromList(read.fields or {}, place)
    else
        options.check(fields == nil and {} or fields, expect.table, place .. ": its fields")
        read.name = name
        read.fields, read.isOrdered = fieldList.fromMap(fields or {}, place)
    end
    return read, place
end

local definition = {}

---@param first any
---@param fields any
---@param given any
---@return Definition
function definition.read(first, fields, given)
    local read, place = readEitherForm(first, fields, given)
    if read.defaults then
        fieldList.applyDefaults(read.fields, read.isOrdered, read.defaults, place)
    end
    if read.init and #read.fields == 0 and not read.new then
        raise(place .. ": it has an `init`, but neither fields nor a `new` of its own")
    end
    if type(read.relationship) == "table" then
        local kind = options.read(read.relationship, RELATIONSHIP, place .. ": `relationship`")
        read.exclusive, read.cascade = kind.exclusive, kind.cascade
    end
    readRequirements(read, place)
    read.schema = schemas.check(read)
    return read
end

return definition

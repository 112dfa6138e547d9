-- What the translator passes on about the fields in a call to Component.define.

local operators, sandbox = require("operators"), require("sandbox")

local function writtenIn(source)
    local keys
    local Component = {}
    function Component.define(_, fields)
        keys = operators.writtenFields(fields)
    end
    assert(sandbox.compile("fields.luau", source, sandbox.newGlobals({ Component = Component })))()
    return keys and table.concat(keys, " ")
end

assert(writtenIn("Component.define('a', { z = 1, target = nil, b = misspelt })") == "z target b")
assert(writtenIn("Component.define('a', { ['odd key'] = 1, ['c' .. 1] = 2, 3 }, {})") == "odd key")
assert(writtenIn("Component.define('a', { b = { inner = 1 }, a = 2, b = 3 })") == "b a")
assert(writtenIn("Component.define<<T>>('a', ({ b = 1, a = 2 } :: any))") == "b a")
assert(writtenIn("local Component = Component; Component.define('a', { b = 1 })") == "b")
assert(writtenIn("Component.define('a', {})") == "")
assert(writtenIn("local fields = { b = 1 }; Component.define('a', fields)") == nil)

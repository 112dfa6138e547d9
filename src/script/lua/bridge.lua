-- What src/script/scripts.c takes from the VM, by these names.

local arrayView = require("array_view")
local bindings = require("bindings")
local values = require("values")

require("coroutine_watch")

return {
    arrayView = arrayView.new,
    bind = bindings.bind,
    byClass = bindings.byClass,
    byName = bindings.byName,
    byTag = bindings.byTag,
    collect = collectgarbage,
    constructed = require("construction").records,
    guardWrites = bindings.guardWrites,
    listOf = arrayView.listOf,
    loader = require("loader"),
    refresh = bindings.refresh,
    runAll = require("dispatch").runAll,
    steps = require("budget").steps,
    systems = require("systems").byName,
    traceback = require("sandbox").traceback,
    typeof = require("library.types").typeof,
    vectors = {
        vector = values.Vector,
        Vector4 = values.Vector4,
        Quaternion = values.Quaternion,
        Color = values.Color,
    },
}

-- The immutable values: vector, Vector4, Quaternion and Color.
--
-- Each is an FFI struct of constant floats. Compiled code keeps them in registers, and a script
-- can reach nothing through one but its components. The four fields are the constructors, which
-- check nothing; `libraries` holds what scripts get.

local types = require("library.types")

return {
    Vector = types.Vector,
    Vector4 = types.Vector4,
    Quaternion = types.Quaternion,
    Color = types.Color,
    libraries = {
        vector = require("library.vector"),
        Vector4 = require("library.vector4"),
        Quaternion = require("library.quaternion"),
        Color = require("library.color"),
    },
}

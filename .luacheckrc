std = "luajit"
max_line_length = 100
self = false -- a method need not use its instance
exclude_files = { "build*/" }

-- The VM gives the runtime's own modules the FFI as a global.
files["src/script/lua"] = { read_globals = { "ffi" } }

-- Game scripts see the script interface, which the runtime under src/script/lua provides.
stds.instar = {
    read_globals = {
        "Color", "Component", "Field", "GameObject", "Host", "Quaternion", "Random", "Shape",
        "Time", "Transform", "World", "typeof", "vector", "warn",
        "ColorSequence", "NumberSequence", "ParticleEmitter", "ValueType",
    },
}
for _, folder in ipairs({ "bench", "examples", "fuzz", "src/cli/template", "tests" }) do
    files[folder] = { std = "+instar" }
end

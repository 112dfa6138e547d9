local Holder = Component.define("game.holder", { bag = Field.table() })

local TEXTS = {
    "", "a", "1", "true", "null", "$", "$$", "$entries", "$vec3", "$object", "$sequence", "$id", "kind",
    "keypoints", 'say "hi"\n\\', "grüße 😀", "\1",
}
local NUMBERS = { 0, 1, 2, 3, -1, 0.1, 1e-300, 1.7976931348623157e308, 2 ^ 53, 5e-324 }

local function pick(list)
    return list[math.random(#list)]
end

local function randomKey(objects)
    local x = math.random()
    return pick({
        pick(TEXTS), pick(TEXTS), pick(NUMBERS), x, x < 0.5, vector.create(x, 0, 1), Vector4.new(x, 1, 2, 3),
        Quaternion.identity, Color.new(x, 0, 1, 0.5), pick(objects), pick(objects):get(Transform),
    })
end

local function randomValue(objects, depth)
    local shape = math.random(depth > 0 and 6 or 3)
    if shape == 1 and math.random(4) == 1 then
        return pick({ NumberSequence.new(math.random()), ColorSequence.new({ math.random(), 0, 1 }) })
    elseif shape <= 3 then
        return randomKey(objects)
    end
    local made = {}
    for index = 1, math.random(0, 5) do
        local key = if shape == 4 then index elseif shape == 5 then pick(TEXTS) else randomKey(objects)
        made[key] = randomValue(objects, depth - 1)
    end
    return made
end

-- Text that is the same for equal values, also where a load has replaced the objects.
local function describe(value)
    local kind = typeof(value)
    if kind == "GameObject" or kind == "Component" then
        return kind .. " " .. (if kind == "GameObject" then value.id else Component.id(value))
    elseif kind ~= "table" then
        return string.format("%s %q", kind, tostring(value))
    end
    local entries = {}
    for key, entry in pairs(ValueType.serialize(value) or value) do
        table.insert(entries, describe(key) .. " = " .. describe(entry))
    end
    table.sort(entries)
    return "{" .. table.concat(entries, ", ") .. "}"
end

test("random values come through a field, a write-back and a file unchanged", function()
    math.randomseed(4)
    local objects, expected = { GameObject.spawn("a"), GameObject.spawn("b") }, {}
    for index = 1, 300 do
        local value = randomValue(objects, 4)
        GameObject.spawn(tostring(index), Holder):get(Holder).bag = value
        expected[index] = describe(value)
    end
    local function expectAll()
        local checksum, count = Host.checksum(), 0
        for object, holder in World.query(Holder) do
            expectEqual(describe(holder.bag), expected[tonumber(object.name)])
            count += 1
        end
        expectEqual(count, #expected)
        expectEqual(Host.checksum(), checksum)
    end
    expectAll()
    local text = Host.save()
    assert(Host.open(text))
    expectAll()
    expectEqual(Host.save(), text)
    expectEqual(Host.logs(), "")
end)

local function spawn(class)
    return GameObject.spawn("flame", class):get(class)
end

local function ramp(top)
    return { kind = "NumberSequence", keypoints = { { time = 0, value = 0 }, { time = 1, value = top } } }
end

local function defineFlame()
    return Component.define("game.flame", {
        size = Field.numberSequence(NumberSequence.new(1, 3)),
        tint = Field.colorSequence(),
        extra = Field.table({ fade = ramp(8) }),
    })
end

test("a sequence field holds the live form with its methods, and accepts either form", function()
    local flame = spawn(defineFlame())
    expectEqual(flame.size:evaluate(0.5), 2)
    expectEqual(ValueType.kindOf(flame.tint), "ColorSequence")
    flame.size = ramp(10)
    assert(ValueType.isLive(flame.size))
    expectEqual(flame.size:evaluate(0.5), 5)
    flame.size = { __h = NumberSequence.new(7).__h }
    expectEqual(flame.size:evaluate(0), 7)
end)

test("a sequence field refuses another type, a made-up handle and anything else", function()
    local flame = spawn(defineFlame())
    local refused = {
        { ColorSequence.new({ 1, 0, 0 }), "expected a NumberSequence, got a ColorSequence" },
        { { kind = "NumberSequence", __h = 1 }, "not the handle of a sequence" },
        { 3, "expected a NumberSequence, got number" },
        { nil, "expected a NumberSequence, got nil" },
    }
    for _, case in refused do
        expectError(function()
            flame.size = case[1]
        end, "game.flame.size", case[2])
    end
    expectEqual(flame.size:evaluate(1), 3)
    expectError(function()
        Component.define("game.wrong", { tint = Field.colorSequence(ramp(1)) })
    end, 'field "tint"', "expected a ColorSequence")
    expectError(function()
        Component.define("game.wrong", { tint = Field.value("ColourSequence") })
    end, 'did you mean "ColorSequence"')
end)

test("a sequence in a table is live and has no methods until it is bound", function()
    local Flame = defineFlame()
    local flame, other = spawn(Flame), spawn(Flame)
    flame.extra.grow = NumberSequence.new(2)
    Host.step()
    assert(ValueType.isLive(flame.extra.fade))
    expectEqual(flame.extra.fade.evaluate, nil)
    assert(rawequal(ValueType.bind(flame.extra.fade, "NumberSequence"), flame.extra.fade))
    expectEqual(flame.extra.fade:evaluate(0.5), 4)
    Host.step()
    expectEqual(flame.extra.fade:evaluate(0.5), 4)
    expectEqual(flame.extra.grow.evaluate, nil)
    expectEqual(other.extra.fade.evaluate, nil)
end)

test("a binding lasts across collections and restores, and is no part of the state", function()
    local Glow = Component.define("game.glow", { curve = Field.table(ramp(8)) })
    spawn(Glow)
    local function curve()
        return GameObject.find("flame"):get(Glow).curve
    end
    local before, checksum = Host.snapshot(), Host.checksum()
    ValueType.bind(curve(), "NumberSequence")
    expectEqual(Host.checksum(), checksum)
    local after = Host.snapshot()
    Host.step(40)
    collectgarbage("collect")
    expectEqual(curve():evaluate(1), 8)
    GameObject.find("flame"):get(Glow).curve = NumberSequence.new(1)
    expectEqual(curve().evaluate, nil)

    GameObject.find("flame"):destroy()
    for _ = 1, 1000 do
        local passing = spawn(Glow)
        ValueType.bind(passing.curve, "NumberSequence")
        Host.step()
        passing.gameObject:destroy()
    end
    for _, snapshot in { after, before } do
        Host.restore(snapshot)
        expectEqual(curve():evaluate(1), 8)
    end
end)

test("a file has keypoints and no handle, at any depth", function()
    local Flame = defineFlame()
    local flame = spawn(Flame)
    flame.tint = ColorSequence.new({ 1, 0.1, 0 }, Color.new(0, 0, 1, 0.5))
    flame.extra = { { { NumberSequence.new({ { 0, 1, 0.25 }, { 1, 2 } }) } } }
    local tint, text = flame.tint, Host.save()
    expectText(text, '{"time": 0, "value": [1, 0.1, 0]}', '"value": 1, "envelope": 0.25}')
    expectEqual(string.find(text, "__h"), nil)
    assert(Host.open(text))
    expectEqual(Host.save(), text)
    flame = GameObject.find("flame"):get(Flame)
    expectEqual(flame.tint, tint)
    expectEqual(ValueType.keypoints(flame.extra[1][1][1])[1].envelope, 0.25)
end)

test("a sequence field migrates as other fields do, and a change of type resets it", function()
    local source = 'Component.define("game.flame", { size = Field.%s })'
    expectLoad("flame", source:format("numberSequence(NumberSequence.new(1))"))
    local Flame = Component.find("game.flame")
    local changed, untouched = spawn(Flame), spawn(Flame)
    changed.size = ramp(5)
    expectLoad("flame", source:format("numberSequence(NumberSequence.new(2), { tuning = true })"))
    expectEqual(changed.size:evaluate(1), 5)
    expectEqual(untouched.size:evaluate(1), 2)
    expectLoad("flame", [[Component.define("game.flame", { size = Field.numberSequence() }, {
        version = 1,
        migrate = function(new, old) new.size = NumberSequence.new(old.size:evaluate(1) * 2) end,
    })]])
    expectEqual(changed.size:evaluate(0), 10)
    expectLoad("flame", source:format("colorSequence(ColorSequence.new({ 1, 0, 0 }))"))
    expectEqual(changed.size, ColorSequence.new({ 1, 0, 0 }))
end)

test("a binding outlasts an assignment of the same sequence in the same callback", function()
    local glow = spawn(Component.define("game.glow", { curve = Field.table(ramp(8)) }))
    glow.curve = ValueType.bind(glow.curve, "NumberSequence")
    expectEqual(glow.curve:evaluate(1), 8)
end)

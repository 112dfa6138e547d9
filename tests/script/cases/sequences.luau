local function ramp()
    return NumberSequence.new({
        { time = 0, value = 0, envelope = 0.5 },
        { time = 0.25, value = 10 },
        { time = 1, value = 4, envelope = 0 },
    })
end

local function refuses(keypoints, ...)
    expectError(function()
        NumberSequence.new(keypoints)
    end, "NumberSequence.new: ", ...)
end

test("one value makes a flat curve", function()
    for _, time in { 0, 0.3, 1 } do
        expectEqual(NumberSequence.new(0.1):evaluate(time), 0.1)
        expectEqual(ColorSequence.new({ 1, 0.2, 0 }):evaluate(time), Color.new(1, 0.2, 0))
    end
end)

test("two values are the start and the end", function()
    expectEqual(NumberSequence.new(2, 4):evaluate(0.5), 3)
    local fade = ColorSequence.new({ 1, 0, 0 }, Color.new(0, 0, 1, 0))
    expectEqual(fade:evaluate(0.25), Color.new(0.75, 0, 0.25, 0.75))
end)

test("evaluate interpolates between keypoints and clamps", function()
    local curve = ramp()
    local expected = { [-5] = 0, [0] = 0, [0.125] = 5, [0.25] = 10, [0.625] = 7, [1] = 4, [9] = 4 }
    for time, value in expected do
        expectEqual(curve:evaluate(time), value)
    end
    expectEqual(curve:evaluate(math.huge), 4)
    expectEqual(curve:evaluate(0 / 0), 0)
    expectEqual(select("#", curve:evaluate(0)), 1)
end)

test("keypoints that share a time make a step", function()
    local step = NumberSequence.new({ { 0, 1 }, { 0.5, 1 }, { 0.5, 2 }, { 1, 2 } })
    expectEqual(step:evaluate(0.499), 1)
    expectEqual(step:evaluate(0.5), 2)
end)

test("a hot loop evaluates as a cold one does", function()
    local numbers, colors = NumberSequence.new(0, 1024), ColorSequence.new({ 0, 0, 0 }, { 1, 1, 1 })
    for index = 0, 1024 do
        expectEqual(numbers:evaluate(index / 1024), index)
        expectEqual(colors:evaluate(index / 1024).g, index / 1024)
    end
end)

test("a colour is a list, a keyed table or a Color, and all are the same curve", function()
    local expected = ColorSequence.new({ 0.1, 0.2, 0.3 })
    for _, color in
        { { r = 0.1, g = 0.2, b = 0.3 }, { 0.1, 0.2, 0.3, 1 }, Color.new(0.1, 0.2, 0.3) }
    do
        expectEqual(ColorSequence.new(color).__h, expected.__h)
        local keypoints = { { time = 0, value = color }, { 1, color } }
        expectEqual(ColorSequence.new(keypoints).__h, expected.__h)
    end
    expectEqual(table.concat(expected:serialize().keypoints[1].value, " "), "0.1 0.2 0.3")
end)

test("a bad colour is refused with the cause", function()
    local function refusesColor(color, ...)
        expectError(function()
            ColorSequence.new(color)
        end, ...)
    end
    refusesColor({ 1, 0 }, "`b` must be a number, got nil")
    refusesColor({ 1, 0, 0, 1, 1 }, "at most 4 entries")
    refusesColor({ red = 1, g = 0, b = 0 }, 'no key "red" in a colour')
    refusesColor("red", "expected a Color, got string", "{ r, g, b }")
    refusesColor(vector.create(1, 0, 0), "expected a Color, got vector")
    refusesColor({ 1e39, 0, 0 }, "fit a float")
    refusesColor({ { 0, { 1, 1, 1 } }, { time = 1, value = { 1, 1, 1 }, envelope = 1 } }, "envelope")
end)

test("times run from 0 to 1 and never descend", function()
    refuses({ { 0.1, 1 }, { 1, 1 } }, "keypoint 1: the time is 0.1, and the first must be 0")
    refuses({ { 0, 1 }, { 0.9, 1 } }, "keypoint 2: the time is 0.9, and the last must be 1")
    refuses({ { 0, 1 }, { 0.6, 1 }, { 0.5, 1 }, { 1, 1 } }, "keypoint 3", "in order of time")
    refuses({ { 0, 1 }, { 2, 1 } }, "from 0 to 1")
    refuses({ { 0, 1 }, { 0 / 0, 1 }, { 1, 1 } }, "keypoint 2", "from 0 to 1")
    refuses({ { 0, 1 } }, "at least two keypoints")
    refuses({}, "at least two keypoints")
end)

test("a misspelt or malformed keypoint is refused with the way out", function()
    local last = { time = 1, value = 1 }
    refuses({ { t = 0, v = 1 }, last }, 'keypoint 1: there is no key "t"', "`time`, `value` and")
    refuses({ { time = 0, vaule = 1 }, last }, 'did you mean "value"?')
    refuses({ { time = 0 }, last }, "`value` must be a number, got nil")
    refuses({ { time = "0", value = 1 }, last }, "`time` must be a number, got string")
    refuses({ { 0, 1, -1 }, last }, "envelope is -1")
    refuses({ { 0, math.huge }, last }, "must be finite")
    refuses({ { 0, value = 1 }, last }, "no named ones")
    refuses({ 0, 1 }, "keypoint 1: expected { time = ..., value = ... }, got number")
    refuses(last, "must be a list")
end)

test("new counts its arguments", function()
    expectError(NumberSequence.new, "takes one value, two values")
    expectError(function()
        NumberSequence.new(1, 2, 3)
    end, "takes one value, two values")
end)

test("a sequence has at most 1024 keypoints", function()
    local function line(count)
        local keypoints = {}
        for index = 1, count do
            keypoints[index] = { (index - 1) / (count - 1), index }
        end
        return keypoints
    end
    local longest = NumberSequence.new(line(1024))
    for index = 1, 1024 do
        expectEqual(longest:evaluate((index - 1) / 1023), index)
    end
    refuses(line(1025), "1025 keypoints, and the limit is 1024")
end)

test("frozen tables read like any other", function()
    local keypoints = table.freeze({ table.freeze({ 0, 1 }), table.freeze({ time = 1, value = 3 }) })
    local curve = NumberSequence.new(keypoints)
    expectEqual(curve:evaluate(0.5), 2)
    expectEqual(ValueType.revive(table.freeze(curve:serialize())), curve)
end)

test("each form holds its own key and not the other's", function()
    local live = ramp()
    local payload = live:serialize()
    expectEqual(live.kind, "NumberSequence")
    expectEqual(payload.kind, "NumberSequence")
    assert(type(rawget(live, "__h")) == "number" and rawget(live, "keypoints") == nil)
    assert(rawget(payload, "__h") == nil and getmetatable(payload) == nil)
    expectEqual(payload.keypoints[1].envelope, 0.5)
    expectEqual(payload.keypoints[2].time, 0.25)
    expectEqual(live.keypoints[3].value, 4)
    assert(ValueType.isLive(live) and not ValueType.isPayload(live))
    assert(ValueType.isPayload(payload) and not ValueType.isLive(payload))
    expectEqual(ValueType.kindOf(live), "NumberSequence")
    expectEqual(ValueType.kindOf(payload), "NumberSequence")
end)

test("equal curves are equal, and print their keypoints", function()
    expectEqual(ramp(), ramp())
    expectEqual(NumberSequence.new(ramp():serialize()), ramp())
    expectEqual(NumberSequence.new(-0), NumberSequence.new(0))
    assert(NumberSequence.new(1) ~= NumberSequence.new(2))
    expectEqual(tostring(ramp()), "NumberSequence(0: 0, 0.25: 10, 1: 4)")
    expectEqual(`{ColorSequence.new({ 1, 0, 0.5 })}`, "ColorSequence(0: {1, 0, 0.5}, 1: {1, 0, 0.5})")
end)

test("changing a payload leaves the curve alone", function()
    local live = ramp()
    live:serialize().keypoints[2].value = 99
    expectEqual(live:evaluate(0.25), 10)
end)

test("a method called with a dot says so", function()
    expectError(function()
        ramp().evaluate(0.5)
    end, "call it with a colon")
    expectError(function()
        ramp():evaluate()
    end, "number expected, got nil")
end)

test("ValueType is also a module", function()
    expectEqual(require("modules.value_type"), ValueType)
end)

test("what is no sequence gives nil or false", function()
    local others = { 1, "NumberSequence", true, {}, { kind = "sword", keypoints = {} }, { __h = 1 } }
    for index = 0, #others do
        local other = others[index]
        assert(ValueType.isLive(other) == false and ValueType.isPayload(other) == false)
        for _, name in { "kindOf", "keypoints", "serialize", "revive" } do
            expectEqual(ValueType[name](other), nil)
        end
    end
end)

test("serialize and revive undo each other, and take only their own form", function()
    local payload = ValueType.serialize(ramp())
    expectEqual(ValueType.revive(payload), ramp())
    expectEqual(ValueType.revive(payload):evaluate(0.25), 10)
    expectEqual(ValueType.serialize(payload), nil)
    expectEqual(ValueType.revive(ramp()), nil)
end)

test("keypoints reads either form, and a bare handle of a given kind", function()
    local bare = { __h = ramp().__h }
    expectEqual(ValueType.keypoints(ramp())[2].value, 10)
    expectEqual(ValueType.keypoints(ramp():serialize())[2].value, 10)
    expectEqual(ValueType.keypoints(bare, "NumberSequence")[2].value, 10)
    expectError(function()
        ValueType.keypoints(bare, "ColorSequence")
    end, "expected a ColorSequence, got a NumberSequence")
    expectError(function()
        ValueType.keypoints(bare, "NumberSequnce")
    end, 'did you mean "NumberSequence"?')
end)

test("a made-up handle is an error", function()
    for _, handle in { 0, 1, 2, 13, -1, 1.5, 1e300, 0 / 0, "1", ramp().__h + 1 } do
        local fake = { kind = "NumberSequence", __h = handle }
        for _, use in { ValueType.serialize, ValueType.keypoints, ValueType.bind, ramp().evaluate } do
            expectError(function()
                use(fake, if use == ramp().evaluate then 0 else nil)
            end, "`__h` is not the handle of a sequence")
        end
    end
end)

test("withRevived rebuilds every payload and leaves its argument alone", function()
    local payload, plain = ramp():serialize(), { 1, 2 }
    local map = { size = payload, live = ramp(), plain = plain, deep = { list = { payload } } }
    local revived, count = ValueType.withRevived(map)
    expectEqual(count, 2)
    expectEqual(revived.size:evaluate(0.25), 10)
    expectEqual(revived.deep.list[1], ramp())
    assert(rawequal(revived.plain, plain) and rawequal(revived.live, map.live))
    assert(rawequal(map.size, payload) and rawequal(map.deep.list[1], payload))
    assert(ValueType.isPayload(payload))
end)

test("withRevived gives back a map without payloads as it is", function()
    local map = { size = ramp(), rate = 4, deep = { {} } }
    local same, count = ValueType.withRevived(map)
    assert(rawequal(same, map))
    expectEqual(count, 0)
end)

test("withRevived names a bad payload, and refuses a map that holds itself", function()
    expectError(function()
        ValueType.withRevived({ look = { size = { kind = "NumberSequence", keypoints = {} } } })
    end, "map.look.size: there must be at least two keypoints")
    local loop = {}
    loop.left, loop.right = loop, loop
    expectError(function()
        ValueType.withRevived(loop)
    end, "holds itself")
end)

test("bind puts the methods on that very table", function()
    for _, stored in { { kind = "NumberSequence", __h = ramp().__h }, { __h = ramp().__h } } do
        expectEqual(stored.evaluate, nil)
        assert(rawequal(ValueType.bind(stored, "NumberSequence"), stored))
        expectEqual(stored:evaluate(0.25), 10)
        assert(ValueType.isLive(stored))
    end
    expectEqual(ValueType.bind(ramp():serialize()):evaluate(0.25), 10)
end)

test("bind refuses what is no sequence of that kind", function()
    expectError(function()
        ValueType.bind(ramp(), "ColorSequence")
    end, "expected a ColorSequence, got a NumberSequence")
    expectError(function()
        ValueType.bind(nil, "ColorSequence")
    end, "expected a sequence, got nil")
    expectError(function()
        ValueType.bind({ gold = 1 }, "ColorSequence")
    end, "got a plain table")
end)

local function spawnEmitter()
    return GameObject.spawn("sparks", ParticleEmitter):get(ParticleEmitter)
end

test("ParticleEmitter is a global, and brings a Transform", function()
    expectEqual(Component.find("ParticleEmitter"), ParticleEmitter)
    local emitter = spawnEmitter()
    assert(emitter.gameObject:get(Transform))
    expectEqual(emitter.rate, 10)
    expectEqual(emitter.color:evaluate(0), Color.new(1, 1, 1))
    expectEqual(emitter.size:evaluate(1), 1)
    expectEqual(emitter.transparency:evaluate(1), 0)
    expectEqual(emitter.squash:evaluate(1), 0)
end)

test("its sequences take either form and hold the live one", function()
    local emitter, shrink = spawnEmitter(), NumberSequence.new(2, 0)
    for _, field in { "size", "transparency", "squash" } do
        for _, form in { shrink, shrink:serialize() } do
            emitter[field] = NumberSequence.new(1)
            emitter[field] = form
            assert(ValueType.isLive(emitter[field]))
            expectEqual(emitter[field], shrink)
        end
    end
    emitter.color = { kind = "ColorSequence", keypoints = { { 0, { 1, 0, 0 } }, { 1, { 0, 0, 1 } } } }
    expectEqual(emitter.color:evaluate(0.5), Color.new(0.5, 0, 0.5))
end)

test("it is constructed from named values", function()
    local fire = ColorSequence.new({ 1, 1, 0 }, { 1, 0, 0 })
    local value = ParticleEmitter.new({
        rate = 40,
        lifetime = 0.3,
        color = fire:serialize(),
        size = NumberSequence.new(3),
    })
    local emitter = GameObject.spawn("fire", value):get(ParticleEmitter)
    expectEqual(emitter.lifetime, 0.3)
    expectEqual(emitter.color, fire)
    expectEqual(emitter.size:evaluate(0), 3)
end)

test("a wrong value is refused and the field keeps its own", function()
    local emitter = spawnEmitter()
    local function refuses(field, value, cause)
        local before = emitter[field]
        expectError(function()
            emitter[field] = value
        end, field, cause)
        expectEqual(emitter[field], before)
    end
    refuses("color", NumberSequence.new(1), "expected a ColorSequence, got a NumberSequence")
    refuses("size", 2, "expected a NumberSequence, got number")
    refuses("size", { kind = "NumberSequence", __h = 1 }, "not the handle of a sequence")
    refuses("rate", -1, "below the minimum")
    refuses("spread", 361, "above the maximum")
end)

test("a burst asked for in FixedUpdate fires in that tick", function()
    expectLoad("gun.luau", [[
        local Gun = Component.define("gun", {}, { requires = { ParticleEmitter }, order = 100 })
        function Gun:FixedUpdate() self.gameObject:get(ParticleEmitter).bursts += 1 end
    ]])
    local gun = GameObject.spawn("gun", Component.find("gun"))
    Host.step(1)
    expectEqual(gun:get(ParticleEmitter).bursts, 0)
end)

test("a scene holds keypoints and no handle", function()
    local emitter = spawnEmitter()
    emitter.size = NumberSequence.new({ { 0, 0.1, 0.05 }, { 0.3, 2 }, { 1, 0 } })
    emitter.color = ColorSequence.new({ 0.1, 0.2, 0.3 }, Color.new(1, 0, 0, 0.5))
    local size, color = emitter.size, emitter.color
    Host.step(30)
    local text = Host.save()
    expectText(text, "keypoints")
    assert(not string.find(text, "__h", 1, true))
    assert(Host.open(text))
    emitter = GameObject.find("sparks"):get(ParticleEmitter)
    expectEqual(emitter.size, size)
    expectEqual(emitter.color, color)
    expectEqual(Host.save(), text)
end)

test("particles roll back, through a hot reload too", function()
    local source = 'Component.define("idle", { count = 0 })'
    expectLoad("idle.luau", source)
    spawnEmitter().spread = 360
    Host.step(20)
    local snapshot = Host.snapshot()
    Host.step(20)
    local expected = Host.checksum()
    Host.restore(snapshot)
    expectLoad("idle.luau", source .. " -- edited")
    Host.step(20)
    expectEqual(Host.checksum(), expected)
end)

test("particles take nothing from a script's random numbers", function()
    math.randomseed(7)
    local expected = math.random()
    math.randomseed(7)
    spawnEmitter().spread = 360
    Host.step(30)
    expectEqual(math.random(), expected)
end)

test("rounding, signs and parts", function()
    equal(math.round(2.5) + math.round(-0.5) * 10, -7)
    equal(math.round(0.49999999999999994), 0)
    equal(`{math.sign(-3)} {math.sign(0 / 0)} {math.sign(0.1)}`, "-1 0 1")
    equal(table.concat({ math.modf(-1.5) }, " "), "-1 -0.5")
    equal(table.concat({ math.modf(-math.huge) }, " "), "-inf -0")
    equal(tostring(math.ceil(-0.7)), "-0")
    equal(math.max(1, 5, 2, 7, 3) + math.min(4, math.huge, 2), 9)
    fails("bad argument #1 to 'max'", math.max)
    equal(math.fmod(-7, 3), -1)
    equal(math.ldexp(math.frexp(0.1)), 0.1)
end)

test("ranges", function()
    equal(`{math.clamp(5, 0, 3)} {math.clamp(-5, 0, 3)} {math.clamp("2", 0, 3)}`, "3 0 2")
    fails("max must be greater than or equal to min", math.clamp, 1, 2, 0)
    equal(math.lerp(1e17, 0.1, 1), 0.1)
    equal(math.map(5, 0, 10, 100, 200), 150)
    assert(math.isnan(math.nan) and math.isinf(-math.huge) and not math.isfinite(0 / 0))
end)

test("logarithms and angles are exact where they can be", function()
    equal(math.log(2 ^ 29, 2), 29)
    equal(math.log(1000, 10), 3)
    equal(math.deg(math.pi), 180)
    equal(math.rad(180), math.pi)
    equal(math.pow(2, -2), 0.25)
end)

test("noise is zero on the lattice, smooth between, and repeats", function()
    equal(math.noise(3, -4, 5), 0)
    equal(math.noise(0.5, 0.5), -0.25)
    -- The value that is widely quoted for Perlin's reference implementation.
    assert(math.abs(math.noise(3.14, 42, 7) - 0.13692) < 1e-5)
    equal(math.noise(-0.25, 0.5), math.noise(255.75, 0.5))
    for x = -3, 3, 0.01 do
        assert(math.abs(math.noise(x, 0.3, 0.7) - math.noise(x + 0.01, 0.3, 0.7)) < 0.04)
    end
    assert(math.isnan(math.noise(math.huge)))
end)

test("random covers its range evenly and follows its seed", function()
    local counts = { [-1] = 0, [0] = 0, 0 }
    for _ = 1, 3000 do
        counts[math.random(-1, 1)] += 1
        local fraction = math.random()
        assert(fraction >= 0 and fraction < 1 and math.random(1.5) == 1)
    end
    for _, count in counts do
        assert(count > 900 and count < 1100)
    end
    math.randomseed(-7)
    local first = math.random(2 ^ 40)
    math.randomseed(-7)
    equal(math.random(2 ^ 40), first)
    fails("interval is empty", math.random, 0)
    fails("interval is empty", math.random, 2, 1)
end)

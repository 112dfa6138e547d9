-- Scripts that use other scripts.

test("a path is relative to the script, with or without its ending", function()
    expectLoad("scripts/lib/speeds.luau", "return {}")
    expectLoad("scripts/lib/old.lua", "return 'old'")
    expectLoad("scripts/kit/init.luau", "return 'kit'")
    expectLoad("scripts/enemies/seeker.luau", [[
        local speeds = require("../lib/speeds")
        for _, path in { "../lib/speeds.luau", "./../lib/./speeds", "lib/speeds", "lib.speeds" } do
            assert(require(path) == speeds, path)
        end
        assert(require("../lib/old") == "old" and require("../kit") == "kit")
    ]])
end)

test("a module runs once, however many require it", function()
    expectLoad("shared.luau", "print('ran') return {}")
    expectLoad("a.luau", "return require('./shared')")
    expectLoad("b.luau", "return require('./shared')")
    expectEqual(require("./a"), require("./b"))
    expectEqual(Host.logs(), "ran\n")
end)

test("each script has its own globals", function()
    expectLoad("a.luau", "score = 1 return function() return score end")
    expectLoad("b.luau", "assert(score == nil and Host == nil) score = 2")
    expectEqual(require("./a")(), 1)
end)

test("a missing module and a path out of the project are refused", function()
    expectLoadError("scripts/a.luau", "require('./absent')", "scripts/a.luau:1", "scripts/absent.luau")
    expectLoadError("scripts/a.luau", "require('../../outside')", "out of the project")
    expectLoadError("scripts/a.luau", "require('/outside')", "within the project")
    expectLoadError("scripts/a.luau", "require(5)", "path")
end)

test("a cycle is named in full and changes nothing", function()
    expectLoad("c.luau", "return 1")
    expectLoad("b.luau", "return require('./c')")
    expectLoad("a.luau", "return require('./b')")
    expectLoadError("c.luau", "return require('./a')", "cycle", "a.luau -> b.luau -> c.luau -> a.luau")
    expectLoadError("self.luau", "require('./self')", "self.luau -> self.luau")
    expectEqual(require("./a"), 1)
end)

test("a top level cannot yield to a coroutine that requires it", function()
    expectLoad("slow.luau", "return 1")
    expectLoad("eager.luau", "coroutine.wrap(function() require('./slow') end)()")
    expectLoadError("slow.luau", "Component.define('half', {}) coroutine.yield()", "slow.luau:1", "yield")
    expectLoad("slow.luau", [[
        if coroutine.isyieldable() then coroutine.yield() end
        return 2
    ]])
    expectEqual(require("./slow"), 2)
end)

local function startChain()
    expectLoad("speeds.luau", "return { walk = 1 }")
    expectLoad("middle.luau", "return { walk = require('./speeds').walk }")
    expectLoad("walker.luau", [[
        local walk = require("./middle").walk
        assert(walk < 100, "too fast")
        local Walker = Component.define("walker", { x = 0, reloads = 0 })
        function Walker:Update() self.x += walk end
        function Walker:OnReload() self.reloads += 1 end
    ]])
    expectLoad("bystander.luau", "print('bystander ran')")
    Host.logs()
    local Walker = Component.find("walker")
    return GameObject.spawn("one", Walker):get(Walker)
end

test("saving a module reloads the scripts that use it, and no others", function()
    local walker = startChain()
    expectLoad("speeds.luau", "return { walk = 10 }")
    Host.step()
    expectEqual(walker.x, 10)
    expectEqual(walker.reloads, 1)
    assert(not Host.logs():find("bystander"))
end)

test("a dependent that fails takes the module's reload back with it", function()
    local walker = startChain()
    expectLoadError("speeds.luau", "return { walk = 500 }", "walker.luau:2: too fast")
    Host.step()
    expectEqual(walker.x, 1)
    expectEqual(walker.reloads, 0)
    expectEqual(require("./speeds").walk, 1)
    expectEqual(require("./middle").walk, 1)
    expectLoad("speeds.luau", "return { walk = 2 }")
    expectEqual(require("./middle").walk, 2)
end)

test("a script that stops requiring a module is no longer reloaded with it", function()
    local walker = startChain()
    expectLoad("middle.luau", "return { walk = 3 }")
    expectLoad("speeds.luau", "return {}")
    expectEqual(walker.reloads, 1)
end)

test("pcall around require cannot hide a broken module", function()
    expectLoad("module.luau", "return 1")
    expectLoad("a_user.luau", "pcall(require, './module')")
    expectLoadError("module.luau", "error('broken')", "broken")
    expectEqual(require("./module"), 1)
end)

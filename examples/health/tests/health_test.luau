--!strict
local Health = require("../scripts/health")

assert(not pcall(Health, 140, 100), "init refuses too much health")

GameObject.spawn("player", Health(80)):get(Health):hurt(30, "lava")
assert(Host.open(Host.save()))
local health = GameObject.find("player"):get(Health)
assert(health.current == 50 and health.lastHit.cause == "lava", "a save keeps every field")

health:hurt(50, "lava")
Host.step(1)
assert(GameObject.find("player") == nil, "at zero the object is destroyed")
print("health works")

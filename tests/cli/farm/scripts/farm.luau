-- A game with every sort of state that a script can make. The files beside it were written from this
-- very text, so it does not change.

local Ledger = Component.define("farm.ledger", {
    born = 0,
    died = 0,
    fed = 0,
    changes = 0,
    met = 0,
    bells = 0,
    joined = 0,
    sweeps = 0,
    diary = Field.table({}),
})
local Animal = Component.define("farm.animal", {
    food = Field.i32(20, { min = 0 }),
    mood = Field.enum({ "calm", "angry" }, "calm"),
    home = GameObject,
    rival = Field.component(),
    coat = Field.colorSequence(),
    bag = Field.table({ seeds = 0 }),
}, { requires = { Transform } })
local Follows = Component.define({
    name = "farm.follows",
    relationship = { exclusive = true },
    fields = { { "since", "uint32_t" } },
})
-- Its rows are many and wide, so that they take several batches of a save game.
local Stone = Component.define("farm.stone", { number = Field.u16(0), faces = Field.f64(0, { count = 20 }) })
local Keeper = Component.define("farm.keeper", { barn = GameObject })
local Clumsy = Component.define("farm.clumsy", { steps = 0 })
local Feed = Event.define("farm.feed", { amount = Field.i32(1) })

local function ledger()
    return World.singleton(Ledger)
end

local function anyAnimal(): any
    local wanted = math.random(math.max(World.count(Animal), 1))
    for _, animal in World.query(Animal, World.includeInactive) do
        wanted -= 1
        if wanted == 0 then
            return animal
        end
    end
    return nil
end

function Animal:Start()
    self:every(0.1, "Starve")
end

function Animal:Starve()
    self.food = math.max(self.food - 3, 0)
end

function Animal:OnFeed(feed)
    self.food += feed.amount
    self.bag.seeds += 1
    ledger().fed += 1
end

function Animal:FixedUpdate()
    local transform = self.gameObject:get(Transform)
    transform.position += vector.create(math.random(-1, 1) + Input.axis("wind"), math.random(-1, 1), 0)
    ledger().met += #World.near(transform.position, 3.5, Animal)
end

Event.observe(Animal, {
    added = function()
        ledger().born += 1
    end,
    removed = function()
        ledger().died += 1
    end,
    changed = function(animal)
        ledger().changes += 1
        if animal.food == 0 then
            animal.gameObject:destroy()
        end
    end,
})

function Keeper:Awake()
    for number = 1, 1100 do
        local stone = GameObject.spawn("stone", Stone(number)):get(Stone)
        stone.faces[20] = number
    end
end

function Keeper:OnPlayerJoined()
    ledger().joined += 1
end

function Keeper:meddle(animal, other)
    local object, choice = animal.gameObject, math.random(5)
    if choice == 1 and animal ~= other then
        object:add(Follows(other.gameObject, Time.tick))
    elseif choice == 2 then
        object:setActive(math.random(3) > 1)
    elseif choice == 3 then
        Feed:send(object, { amount = 4 })
    elseif choice == 4 then
        animal.mood, animal.rival, animal.home = "angry", other, self.barn
        animal.coat = ColorSequence.new({ 1, 0, 0 }, { 0, math.random(4) / 4, 0 })
    else
        animal.bag.friend = other.gameObject
        ledger().diary[`day {Time.tick % 7}`] = { who = other, curve = NumberSequence.new(Time.tick % 3) }
    end
end

function Keeper:FixedUpdate()
    ledger().bells += if Input.pressed("bell") then 1 else 0
    self.barn = GameObject.find("barn") or self.barn
    if math.random(3) == 1 then
        Prefab.spawn("hen", Transform(vector.create(math.random(9), 0, 0)))
    end
    local animal = anyAnimal()
    if animal then
        self:meddle(animal, anyAnimal())
    end
end

-- These requests are still waiting when the frame ends.
function Keeper:LateUpdate()
    if Time.tick % 40 == 20 then
        Scene.load("barn")
    elseif Time.tick % 40 == 0 then
        Scene.unload("barn")
    end
end

function Clumsy:Start()
    self:every(0.2, "Step")
end

function Clumsy:Step()
    self.steps += 1
    assert(self.steps < 2, "tripped")
end

System.define({
    name = "farm.sweep",
    run = function()
        ledger().sweeps += 1
        assert(Time.tick ~= 30, "the broom broke")
    end,
})

System.define({
    name = "farm.report",
    phase = "LateUpdate",
    run = function()
        if Time.tick % 50 ~= 0 then
            return
        end
        local stones, hens, edges, seeds = 0, 0, 0, 0
        for _, stone in World.query(Stone) do
            stones += stone.number + stone.faces[20]
        end
        for object, animal in World.query(Animal, World.includeInactive) do
            hens += if Prefab.nameOf(object) == "hen" then 1 else 0
            edges += #object:incoming(Follows)
            seeds += animal.bag.seeds
        end
        local book = ledger()
        print(
            `tick {Time.tick}: {table.concat(Scene.list(), "+")}, stones {stones}, hens {hens},`
                .. ` edges {edges}, seeds {seeds}, born {book.born}, died {book.died}, fed {book.fed},`
                .. ` changes {book.changes}, met {book.met}, bells {book.bells}, joined {book.joined},`
                .. ` sweeps {book.sweeps}`
        )
    end,
})

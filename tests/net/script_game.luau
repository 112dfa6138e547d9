-- One game for the server, its clients, and an engine with no network.

local Chat = Event.define("chat", { text = Field.string("") }, { to = "server" })
local Echo = Event.define("echo", { text = Field.string("") }, { to = "clients" })

local Bullet = Component.define("bullet", {}, { requires = { Transform } })

function Bullet:Awake()
    self:after(4, "burnOut")
end

function Bullet:burnOut()
    self.gameObject:destroy()
end

function Bullet:FixedUpdate()
    self.gameObject:get(Transform).position += vector.create(0, 1, 0)
end

local Ship = Component.define("ship", {
    speed = Field.f64(6, { replicated = true }),
    heat = Field.f64(0, { replicated = true, precision = 0.5 }),
    isLoaded = Field.bool(true, { ownerOnly = true }),
    shots = Field.table({}, { replicated = true }),
    frames = 0,
}, { requires = { Transform, Networked } })

function Ship:FixedUpdate(dt)
    local player = Net.owner(self.gameObject)
    local transform = self.gameObject:get(Transform)
    transform.position += vector.create(Input.axis("thrust", player) * self.speed * dt, 0, 0)
    self.heat *= 0.99
    if self.isLoaded and Input.held("fire", player) then
        self.isLoaded = false
        self.heat += 1
        self:after(0.25, "load")
        table.insert(self.shots, Time.tick)
        GameObject.spawn("bullet", Transform(transform.position), Bullet)
    end
end

function Ship:load()
    self.isLoaded = true
end

function Ship:Update()
    self.frames += 1
end

local Lobby = Component.define("lobby", { heard = Field.string("") }, { requires = { Networked } })

function Lobby:OnPlayerJoined(event)
    GameObject.spawn(`ship {event.player}`, Networked(event.player), Ship)
end

function Lobby:OnPlayerLeft(event)
    GameObject.find(`ship {event.player}`):destroy()
end

function Lobby:OnChat(chat)
    Echo:sendTo(Net.sender, { text = `{Net.sender} of {#Net.players()}: {chat.text}` })
end

function Lobby:OnEcho(echo)
    self.heard = echo.text
end

-- The Update that Instar and Lua 5.4 both run: 7 reads and 2 writes.
return function(self, dt)
    if self.enabled then
        self.x = self.x + self.vx * self.speed * dt
        self.y = self.y + self.vy * self.speed * dt
    end
end

"""A mode of a game's own: a rope that is aimed by the view, reeled in by a trigger, and tied to a moving solid."""

from dataclasses import dataclass

from controller import Box, Character, Context, Group, Intent, Mode, MovementMode, Pose, World, setting, vec


@dataclass(frozen=True)
class RopeSettings(Group):
    reach: float = setting(15.0, "The longest throw.", "m", 1, 100)
    reel_speed: float = setting(4.0, "How fast a full pull of the trigger shortens the rope.", "m/s", 0, 50)


@dataclass
class RopeMemory:
    solid: int = 0  # Its id, since a memory holds only plain data.
    knot: vec.Vec = vec.ZERO  # In that solid's own coordinates.
    length: float = 0.0


class Rope(MovementMode):
    name = "rope"
    allows = frozenset({"dash", "swim", "refill"})

    def __init__(self, settings: RopeSettings) -> None:
        self.settings, self.memory = settings, RopeMemory()

    def act(self, context: Context) -> None:  # This is called in every mode.
        motor = context.motor
        if context.pressed("rope") and context.mode == Mode.AIR:
            hands = vec.along(motor.position, vec.Z, context.settings.body.height)
            if hit := motor.ray(hands, vec.scale(context.aim, self.settings.reach)):
                share, contact = hit
                knot = contact.solid.pose_at(context.time).unapply(motor.frame.rotate(contact.point))
                self.memory = RopeMemory(contact.solid.id, knot, share * self.settings.reach)
                context.events.append("rope")
                context.change_mode(self.name)

    def next_mode(self, context: Context) -> str | None:
        if context.motor.grounded:
            return Mode.GROUND
        return None if context.intent.holds("rope") and self.memory.solid in context.world.solids else Mode.AIR

    def step(self, context: Context) -> None:
        motor, memory, dt = context.motor, self.memory, context.dt
        memory.length = max(1.0, memory.length - self.settings.reel_speed * context.intent.amount("reel") * dt)
        knot = motor.frame.unrotate(context.world.solids[memory.solid].pose_at(context.time).apply(memory.knot))
        from_knot = vec.sub(vec.along(motor.position, vec.Z, context.settings.body.height), knot)
        falling = vec.along(motor.velocity, vec.Z, -context.flight.fall_gravity * dt)
        move = vec.sub(vec.capped(vec.along(from_knot, falling, dt), memory.length), from_knot)
        motor.velocity = vec.scale(move, 1 / dt)
        motor.move_through_air(move)  # This also lands, bounces and adds the wind.


def main() -> None:
    world = World()
    for y in -5, 20:  # Two cliffs, 13 m apart,
        world.add(Box((8, 12, 20)), Pose.at((0, y, -10)))
    world.add(Box((8, 4, 1)), lambda time: Pose.at((0, 8 + 0.5 * time, 9)))  # and an airship between them.
    hero = Character(world, (0, -2, 0))
    hero.add(Rope(RopeSettings()))
    for tick in range(180):
        world.step(1 / 60)
        buttons = ("rope",) if 45 < tick < 125 else ()
        events = hero.step(Intent((0, 1), jump=25 < tick < 45, pitch=45, buttons=buttons, analog=(("reel", 0.3),)))
        if events:
            print(f"{hero.mode:6} y = {hero.position[1]:4.1f}, z = {hero.position[2]:4.1f}:", *events)


if __name__ == "__main__":
    main()

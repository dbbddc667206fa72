"""A mode of a game's own: swimming, with its own button, settings, events and saved memory."""

from dataclasses import dataclass

from controller import Box, Character, Context, Group, Intent, Mode, MovementMode, Pose, World, setting, vec


@dataclass(frozen=True)
class SwimSettings(Group):
    speed: float = setting(3.0, "In any direction.", "m/s", 0.1, 20)
    acceleration: float = setting(25.0, "Low: a fall carries on deep into the water.", "m/s²", 0.1, 1000)
    depth: float = setting(1.2, "Of the feet under the surface, when floating.", "m", 0, 8)


@dataclass
class SwimMemory:
    seconds_under: float = 0.0


class Swim(MovementMode):
    name = "swim"

    def __init__(self, surface: float, settings: SwimSettings) -> None:
        self.settings, self.floating, self.memory = settings, surface - settings.depth, SwimMemory()

    def act(self, context: Context) -> None:  # This is called in every mode.
        if context.motor.position[2] < self.floating - 0.1:
            context.change_mode(self.name)

    def enter(self, context: Context) -> None:
        context.events.append("splash")

    def step(self, context: Context) -> None:
        motor, settings, diving = context.motor, self.settings, context.intent.holds("dive")
        depth = self.floating - motor.position[2]
        self.memory.seconds_under = self.memory.seconds_under + context.dt if depth > 0.5 else 0.0
        if context.pressed("jump") and depth < 0.1:
            motor.jump(1.2 * context.flight.take_off_speed)
            context.change_mode(Mode.AIR)
            return
        wanted = vec.capped(vec.along(context.wish, vec.Z, -1.0 if diving else depth), 1.0)
        motor.velocity = vec.toward(
            motor.velocity, vec.scale(wanted, settings.speed), settings.acceleration * context.dt
        )
        motor.move_and_slide(vec.scale(motor.velocity, context.dt))
        if depth < -0.1:  # A sloping shore has lifted the body out.
            context.change_mode(Mode.AIR)


def main() -> None:
    world = World()
    world.add(Box((8, 4, 8)), Pose.at((0, 0, -3.8)))  # A quay,
    world.add(Box((8, 60, 1)), Pose.at((0, 20, -4.5)))  # the bed of the sea,
    world.add(Box((8, 30, 1)), Pose.at((0, 22, -1), (0, 15, 0)))  # and a beach.
    hero = Character(world, (0, 0, 0.2))
    hero.add(swim := Swim(0.0, SwimSettings()))
    for tick in range(540):
        world.step(1 / 60)
        events = hero.step(Intent(move=(0, 1), buttons=("dive",) if 90 < tick < 180 else ()))
        if events or tick % 180 == 179:
            print(f"{hero.mode:6} z = {hero.position[2]:4.1f}, {swim.memory.seconds_under:.1f} s under", *events)


if __name__ == "__main__":
    main()

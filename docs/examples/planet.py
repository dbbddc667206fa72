"""Walking and jumping right round a small planet, by setting `up` before each tick."""

from controller import Character, Intent, Sphere, World, vec

RADIUS = 8.0


def main() -> None:
    world = World()
    world.add(Sphere(RADIUS))
    hero = Character(world, (0, 0, RADIUS))
    for tick in range(480):
        hero.up = hero.position  # Away from the planet's centre. Heading 0 is carried along, so it stays "onward".
        world.step(1 / 60)
        hero.step(Intent(move=(0, 1), jump=250 < tick < 280))
        if tick % 120 == 119:
            x, y, z = hero.position
            print(f"{hero.mode} at ({x:.0f}, {y:.0f}, {z:.0f}), {vec.length(hero.position) - RADIUS:.2f} m up")


if __name__ == "__main__":
    main()

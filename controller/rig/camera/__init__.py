"""A first- and third-person camera for a `Character`. It needs no window.

`FollowCamera` does this for a Panda3D camera. To draw in another way, do it yourself once in each frame:

    steering.update(aim, body, camera_settings, dt)
    camera.update(aim, body, sensor, camera_settings, character_settings, dt)
    # Draw from camera.pose, with camera.field_of_view and a near plane that fits within camera.clearance.

The `Aim` belongs to the player, and movement is relative to it. The camera adds its own help on top of the aim, and
never writes to it. Only `Steering` turns the aim, and it keeps the player's path straight while it does so.
"""

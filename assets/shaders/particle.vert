// A card for each particle. Its whole flight follows from its birth, so nothing is updated afterwards.
uniform mat4 p3d_ViewMatrix;
uniform mat4 p3d_ViewProjectionMatrix;
uniform float clock;
uniform vec3 aim;  // the way that the eye looks, in first person only

in vec4 p3d_Vertex;  // where it was born
in vec4 launch;      // its velocity, and when it was born
in vec4 paint;       // its colour and size
in vec4 kind;        // its shape, its life, gravity, and the seconds over which the air stops it
in vec2 corner;

flat out vec4 v_color;
flat out int v_shape;
out vec2 v_at;

void main() {
    float seconds = clamp(clock - launch.w, 0.0, kind.y), age = seconds / kind.y, left = 1.0 - age;
    vec3 centre = p3d_Vertex.xyz + launch.xyz * kind.w * (1.0 - exp(-seconds / kind.w));
    centre.z -= 0.5 * kind.z * seconds * seconds;
    v_shape = int(kind.x);
    v_at = 2.0 * corner - 1.0;
    v_color = vec4(paint.rgb * mix(sun_color, vec3(1.0), 0.6), 1.0);
    float size = paint.a * min(1.0, seconds * 15.0) * (v_shape == PUFF ? left * left : min(1.0, 3.0 * left));
    mat3 axes = transpose(mat3(p3d_ViewMatrix));
    vec3 across = axes[0], up = axes[1];
    if (v_shape == RIPPLE) {
        across = vec3(1.0, 0.0, 0.0);
        up = vec3(0.0, 1.0, 0.0);
        size = paint.a * (1.0 - 0.75 * left * left) * float(age > 0.0 && age < 1.0);
        v_color.a = 0.8 * left;
    } else {
        if (v_shape == STREAK) up = vec3(0.0, 0.0, 70.0);
        // It shrinks away near the eye, and where it would cover the player's aim.
        float away = distance(centre, eye);
        float off_aim = dot(aim, aim) > 0.0 ? length(cross(centre - eye, aim)) - 0.16 * away : size;
        size = clamp(off_aim, 0.0, size) * clamp(away - 0.6, 0.0, 1.0);
    }
    gl_Position = p3d_ViewProjectionMatrix * vec4(centre + (across * v_at.x + up * v_at.y) * size, 1.0);
}

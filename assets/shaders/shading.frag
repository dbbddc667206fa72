uniform float seen_within;

in vec3 v_outside;
in vec3 v_outside_too;
in vec4 v_curved;
in vec3 v_from_eye;
flat in vec3 v_change;

out vec4 o_color;

void main() {
    vec3 a = max(v_outside, 0.0), b = max(v_outside_too, 0.0);
    float gap = max(sqrt(dot(a, a) + dot(b, b)), length(v_curved.xyz) - v_curved.w);
    float closeness = max(1.0 - gap, 0.0), away = length(v_from_eye);
    float seen = clamp(2.5 - 2.5 * away / seen_within, 0.0, 1.0) * (1.0 - fog_share(away, eye.z + v_from_eye.z));
    vec3 factor = 1.0 + v_change * (closeness * closeness * seen);
    o_color = vec4(0.5 * factor, 1.0);  // The blend doubles it, so that it can brighten too.
}

uniform sampler2D waves;
uniform sampler2D shore;
uniform float level_time;
uniform vec4 diver;  // the goat's middle, seen from the eye, and how far under it is, from 0 to 1

in vec3 v_from_eye;
in vec4 v_uv;
flat in vec3 v_normal;
flat in vec3 v_color;
flat in vec4 v_shares;

out vec4 o_color;

void main() {
    float away = length(v_from_eye), facing = dot(v_from_eye, v_normal) / away;
    float wave = 6.0 * dot(texture(waves, v_uv.xy) - 0.5, v_shares);  // about -2 to 2
    float offshore = textureLod(shore, v_uv.zw, 0.0).r;
    float glancing = 1.0 - abs(facing), soft = 0.04 + 0.012 * away;
    glancing *= glancing;

    vec3 color = mix(mix(v_color, vec3(0.45, 1.0, 0.92), 0.5), v_color, offshore) * (0.96 + 0.04 * clamp(wave, -1.0, 1.0));
    color = mix(color, horizon_color, 0.3 * glancing * glancing);
    float opacity = 0.42 + 0.26 * offshore + 0.3 * glancing;
    vec3 aside = cross(v_from_eye, diver.xyz) / away;  // The water clears over a diver, so that it isn't lost from view.
    opacity *= 1.0 - 0.6 * diver.w * clamp(1.2 - 0.3 * dot(aside, aside), 0.0, 1.0);
    // Foam lies along the shore, and a line of it washes in. Further out, a net of light lies between the waves.
    float edge = offshore + 0.016 * wave, wash = fract(0.22 * level_time);
    float foam = clamp((0.12 - edge) * 10.0 / soft, 0.0, 1.0);
    foam = max(foam, wash * clamp((0.014 - abs(edge - 0.38 + 0.3 * wash)) * 12.0 / soft, 0.0, 1.0));
    foam = max(foam, max(0.3 * clamp((0.12 - abs(wave - 0.25)) / soft, 0.0, 1.0), 0.8 * clamp((wave - 2.65) / soft, 0.0, 1.0)));
    if (facing > 0.0) {
        // From inside it is a mirror, but for a window overhead.
        color = mix(sky_color, horizon_color, glancing) * (1.06 + 0.04 * wave);
        opacity = 0.4 + 0.55 * smoothstep(0.05, 0.3, glancing + 0.03 * wave);
    }
    color = mix(color, vec3(0.98), foam) * mix(sun_color, vec3(1.0), facing > 0.0 ? 0.8 : 0.65 - 0.4 * night);
    float hidden = fog_share(away, eye.z + v_from_eye.z);
    color = mix(color, sky_toward(v_from_eye.z / away), hidden);
    opacity = mix(opacity, 1.0, max(0.85 * foam, hidden));
    o_color = vec4(color, opacity);
}

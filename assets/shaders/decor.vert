// Dressing. With LIGHT it is unlit and see-through, and the normal is the corner's offset across the screen.
uniform mat4 p3d_ModelMatrix;
uniform mat4 p3d_ViewMatrix;
uniform mat4 p3d_ViewProjectionMatrix;
uniform float level_time;
uniform float seen_within;  // It has shrunk to nothing at this distance.
uniform float shadow_texel;
uniform vec4 blob;          // the player's feet, seen from the eye

in vec4 p3d_Vertex;
in vec3 p3d_Normal;
in vec4 p3d_Color;  // and the glow, or with LIGHT the opacity
in vec4 swing;      // how far it moves with the sine of its phase, and the phase's rate. A negative rate makes a puff.
in vec4 swing_too;  // how far it moves with the cosine, and the phase at the start
in vec4 root;       // the point that it shrinks to, and how far it leans away from the player's feet

out vec4 v_color;
#if defined(SHADOWS) && !defined(LIGHT)
out vec3 v_shaded;
out vec3 v_in_shadow_map;
#endif

const float TAU = 6.2831853;
const float PARTED_WITHIN = 0.9;

void main() {
    float phase = abs(swing.w) * level_time + swing_too.w;
    vec3 place = p3d_Vertex.xyz + swing.xyz * sin(phase) + swing_too.xyz * (cos(phase) - 1.0);
#ifndef LIGHT
    if (swing.w < 0.0) {
        float age = fract(phase / TAU);
        place = mix(root.xyz, p3d_Vertex.xyz, 2.6 * sqrt(age) * (1.0 - age)) + swing.xyz * age;
    }
    vec3 root_from_eye = root.xyz + COPY - eye, from_feet = root_from_eye - blob.xyz;
    place += root.w * clamp(2.0 - 2.0 * length(from_feet) / PARTED_WITHIN, 0.0, 1.0)
        * vec3(normalize(from_feet.xy + 1e-4) * 0.8, -0.6);
    place = mix(place, root.xyz, clamp(4.0 * length(root_from_eye) / seen_within - 3.0, 0.0, 1.0));
#endif
    vec3 home = (p3d_ModelMatrix * vec4(place, 1.0)).xyz;
    vec3 from_eye = home + COPY - eye;
    float away = length(from_eye);
#ifdef LIGHT
    // A halo comes forward a little, so that the wall that its lamp is on doesn't cut it.
    from_eye += p3d_Normal * mat3(p3d_ViewMatrix) - from_eye / away * min(0.5, 0.5 * away);
    float seen = clamp(5.0 - 5.0 * away * fog.x, 0.0, 1.0) * clamp(0.4 * away - 0.4, 0.0, 1.0);
    v_color = vec4(p3d_Color.rgb, p3d_Color.a * seen * mix(0.45, 1.0, night));
#else
    vec3 normal = normalize(p3d_Normal), haze = sky_toward(from_eye.z / away);
    float hidden = fog_share(away, eye.z + from_eye.z);
    v_color = vec4(mix(p3d_Color.rgb * mix(sunlit(normal), vec3(1.0), p3d_Color.a), haze, hidden), 1.0);
#ifdef SHADOWS
    v_shaded = mix(p3d_Color.rgb * mix(shaded(normal), vec3(1.0), p3d_Color.a), haze, hidden);
    vec3 lifted = home + (2.0 * normal + to_sun) * shadow_texel + 0.15 * to_sun;  // Its shadow doesn't sway with it.
    v_in_shadow_map = (p3d_LightSource[0].shadowViewMatrix * (p3d_ViewMatrix * vec4(lifted, 1.0))).xyz;
#endif
#endif
    gl_Position = p3d_ViewProjectionMatrix * vec4(eye + from_eye, 1.0);
}

// The dome and the far scenery on it. They keep their distance however the eye moves.
uniform mat4 p3d_ViewProjectionMatrix;
uniform float dusk;

in vec4 p3d_Vertex;
in vec4 p3d_Color;  // and how much of it shows through the haze
in vec4 pattern;    // Its first number is 1 for a star.

out vec3 v_color;

void main() {
    v_color = mix(sky_toward(normalize(p3d_Vertex.xyz).z), p3d_Color.rgb, p3d_Color.a * mix(1.0 - 0.85 * dusk, night, pattern.x));
    gl_Position = (p3d_ViewProjectionMatrix * vec4(p3d_Vertex.xyz, 0.0)).xyww;
    gl_Position.z *= 0.999999;
    if (pattern.x > 0.5 && night == 0.0) gl_Position = vec4(0.0, 0.0, 2.0, 1.0);
}

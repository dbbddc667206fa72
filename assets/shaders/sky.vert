// The dome and the far scenery on it. They keep their distance however the eye moves.
uniform mat4 p3d_ViewProjectionMatrix;

in vec4 p3d_Vertex;
in vec4 p3d_Color;  // and how much of it shows through the haze

out vec3 v_color;

void main() {
    v_color = mix(sky_toward(normalize(p3d_Vertex.xyz).z), p3d_Color.rgb, p3d_Color.a);
    gl_Position = (p3d_ViewProjectionMatrix * vec4(p3d_Vertex.xyz, 0.0)).xyww;
    gl_Position.z *= 0.999999;
}

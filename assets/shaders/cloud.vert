// The clouds under a level. They cover much of the screen and need no detail, so all is worked out at their corners.
uniform mat4 p3d_ViewProjectionMatrix;
uniform float dusk;

in vec4 p3d_Vertex;
in vec3 p3d_Normal;
in vec4 p3d_Color;  // and glow

out vec3 v_color;

void main() {
    vec3 from_eye = p3d_Vertex.xyz - eye;
    float away = length(from_eye);
    vec3 lit = p3d_Color.rgb * mix(sunlit(p3d_Normal), vec3(1.0), p3d_Color.a * (1.0 - dusk));
    v_color = mix(lit, sky_toward(from_eye.z / away), fog_share(away, p3d_Vertex.z));
    gl_Position = p3d_ViewProjectionMatrix * p3d_Vertex;
}

// One instance for each particle. Its whole flight follows from its birth, so nothing is updated afterwards.
uniform mat4 p3d_ViewProjectionMatrix;
uniform vec4 births[PARTICLES];     // place and time
uniform vec4 launches[PARTICLES];   // velocity and size
uniform vec4 colors[PARTICLES];     // and how far it is drawn out along Z
uniform float clock;

in vec4 p3d_Vertex;
in vec3 p3d_Normal;

out vec3 v_color;

void main() {
    vec4 birth = births[gl_InstanceID], launch = launches[gl_InstanceID], color = colors[gl_InstanceID];
    float age = clamp((clock - birth.w) / 0.6, 0.0, 1.0), left = 1.0 - age;
    vec3 centre = birth.xyz + launch.xyz * 0.2 * (1.0 - left * left * left);
    float size = launch.w * min(1.0, age * 9.0) * left * left * clamp(distance(centre, eye) - 0.6, 0.0, 1.0);
    v_color = color.rgb * mix(sunlit(p3d_Normal), vec3(1.0), 0.75);
    gl_Position = p3d_ViewProjectionMatrix * vec4(centre + p3d_Vertex.xyz * vec3(1.0, 1.0, color.a) * size, 1.0);
}

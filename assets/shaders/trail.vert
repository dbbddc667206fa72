// A line or a dot whose width on screen is the same at any distance. Each is a quad round one segment.
uniform mat4 p3d_ModelViewMatrix;
uniform mat4 p3d_ProjectionMatrix;
uniform vec4 p3d_ColorScale;

in vec4 p3d_Vertex;
in vec3 heading;  // along the segment; zero for a dot
in vec3 corner;   // along it and across it, each from -1 to 1, and the radius as a share of the picture's height

out vec2 v_corner;
out vec4 v_color;

const float PULL = 0.3;  // Metres toward the eye, so that the floor that it lies on doesn't cut into it.

void main() {
    vec3 at = (p3d_ModelViewMatrix * p3d_Vertex).xyz;
    vec3 way = mat3(p3d_ModelViewMatrix) * heading;
    vec2 seen = way.xy * -at.z + at.xy * way.z;
    seen = length(seen) > 1e-9 ? normalize(seen) : vec2(1.0, 0.0);
    at.xy += (seen * corner.x + vec2(-seen.y, seen.x) * corner.y) * corner.z * 2.0 * abs(at.z) / p3d_ProjectionMatrix[1][1];
    at *= max(0.5, 1.0 - PULL / length(at));
    v_corner = corner.xy;
    v_color = p3d_ColorScale;
    gl_Position = p3d_ProjectionMatrix * vec4(at, 1.0);
}

// A decal that darkens a face near another solid, or brightens it near a lamp.
uniform mat4 p3d_ModelMatrix;
uniform mat4 p3d_ViewProjectionMatrix;

// The distances are those of a point over the face, and are in lengths of the decal's reach.
in vec4 p3d_Vertex;
in vec4 p3d_Color;    // With an alpha of 0 it is taken off, with 0.5 it is added at night, and with 1 always.
in vec3 outside;      // the distances from three of the solid's planes
in vec3 outside_too;  // and from the others
in vec4 curved;       // the offset from a round solid's centre or axis, and its radius

out vec3 v_outside;
out vec3 v_outside_too;
out vec4 v_curved;
out vec3 v_from_eye;
flat out vec3 v_change;

const float PULL = 0.9994;  // It moves the decal toward the eye and off its face, but not across the screen.

void main() {
    v_outside = outside;
    v_outside_too = outside_too;
    v_curved = curved;
    v_from_eye = (p3d_ModelMatrix * p3d_Vertex).xyz + COPY - eye;
    // At night a lamp also takes off the colours that it lacks, or on snow its light would only be white.
    vec3 lamp = mix(0.12 * p3d_Color.rgb, p3d_Color.rgb - 0.48, night);
    v_change = p3d_Color.a < 0.25 ? -p3d_Color.rgb : p3d_Color.a < 0.75 ? lamp : p3d_Color.rgb;
    gl_Position = p3d_ViewProjectionMatrix * vec4(eye + PULL * v_from_eye, 1.0);
}

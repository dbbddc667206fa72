uniform vec4 p3d_ColorScale;
uniform vec4 wash;  // a colour, and how much of the model's own it replaces

flat in vec4 v_paint;
in vec3 v_normal;
in vec3 v_from_eye;
in float v_sun;

out vec4 o_color;

const vec3 INK = vec3(0.2, 0.14, 0.22);

#ifdef AIM_CLEAR
uniform vec3 aim;  // the way that the eye looks
#endif

#ifdef FACE
// The goat's face is painted on its head, as seen from the front. Lengths are in metres. goat/face.py explains these.
uniform vec4 expression[2];  // eyes, joy, wince, brows; smile, mouth, and the gaze across and up

in vec3 v_on_head;

float pixel = 1.0;  // its size on the head

// How much of a pixel is inside a shape, from the signed distance to its edge.
float inside(float edge) {
    return clamp(0.5 - edge / pixel, 0.0, 1.0);
}

float oval(vec2 at, vec2 radii) {
    return (length(at / radii) - 1.0) * min(radii.x, radii.y);
}

// A line through the origin, which reaches so far each way. It is a parabola with this slope and bend.
float stroke(vec2 at, float reach, float slope, float bend) {
    float x = clamp(at.x, -reach, reach), rise = slope + 2.0 * bend * x;
    return length(vec2(at.x - x, (at.y - x * (slope + bend * x)) * inversesqrt(1.0 + rise * rise)));
}

vec3 with_eyes(vec3 color, vec2 at) {
    float open = expression[0].x, joy = expression[0].y, wince = expression[0].z, brows = expression[0].w;
    float side = sign(at.x);
    vec2 gaze = expression[1].zw * vec2(0.022 * side, 0.016);
    vec2 e = vec2(abs(at.x) - 0.13, at.y - 0.272) - gaze;
    float brow = stroke(e - vec2(0.0, 0.068 + 0.022 * open + 0.012 * brows), 0.03, -0.5 * brows, -5.0);
    color = mix(color, vec3(0.62, 0.42, 0.3), inside(brow - 0.008));
    if (open < 0.25) {
        float lid = stroke(e - vec2(0.0, 0.026 * joy - 0.014), 0.04, 0.0, 10.0 - 29.0 * joy);
        float shut = stroke(vec2(e.x, abs(e.y) - 0.016), 0.032, 0.5, 0.0);
        return mix(color, INK, inside((wince > 0.5 ? shut : lid) - 0.0105));
    }
    float wide = max(open - 1.0, 0.0), ball = oval(e, vec2(0.047, 0.063) * (1.0 + 0.5 * wide));
    float lid = e.y - (0.13 * open - 0.06) + 0.45 * min(brows, 0.0) * e.x;
    vec3 iris = mix(INK, vec3(0.55, 0.3, 0.2), inside(oval(e + vec2(0.0, 0.04), vec2(0.027, 0.015))));
    iris = mix(iris, vec3(1.0), inside(oval(e - vec2(0.013 * side, 0.02), vec2(0.015, 0.018))));
    // A startled eye shows its white.
    if (wide > 0.15) iris = mix(INK, vec3(1.0), inside(max(ball + 0.008, 0.022 - length(e))));
    return mix(color, iris, inside(max(ball, lid)));
}

vec3 with_mouth(vec3 color, vec2 at) {
    float smile = expression[1].x, open = expression[1].y, reach = 0.052 + 0.03 * max(smile, 0.0);
    vec2 m = vec2(abs(at.x), at.y - 0.118);
    float bend = 5.2 * smile, lip = m.y - bend * m.x * m.x;
    float gape = max(oval(m, vec2(reach * (0.55 + 0.4 * sqrt(open)), 0.001 + 0.07 * sqrt(open))), lip);
    vec3 throat = mix(vec3(0.42, 0.14, 0.2), vec3(0.98, 0.5, 0.52), inside(length(m + vec2(0.0, 0.05 + 0.035 * open)) - 0.042));
    color = mix(color, throat, inside(gape) * step(0.05, open));
    float line = min(stroke(m, reach, 0.0, bend), stroke(m.yx - vec2(0.025, 0.0), 0.025, 0.0, 0.0));
    color = mix(color, INK, inside(line - 0.006));
    return mix(color, vec3(0.6, 0.3, 0.33), inside(oval(vec2(m.x, m.y - 0.056 - 0.3 * m.x), vec2(0.04, 0.02))));
}

vec3 with_face(vec3 color) {
    vec3 p = v_on_head;
    pixel = length(fwidth(p)) * 0.6 + 1e-5;
    // A cap of darker fur, which ends in locks at the nape, tells the back of the head from the face at any distance.
    float locks = abs(fract(1.5 * atan(p.x, 0.01 - p.y) + 0.5) - 0.5);
    float hem = 0.045 + 0.15 * locks + 0.34 * smoothstep(-0.1, 0.2, p.y) - p.z;
    color = mix(color, mix(vec3(0.8, 0.52, 0.3), vec3(0.89, 0.64, 0.39), inside(hem + 0.06)), inside(max(hem, p.y - 0.15)));
    if (p.y < 0.05) return color;
    float cheek = oval(vec2(abs(p.x) - 0.2, p.z - 0.185), vec2(0.046, 0.03));
    color = mix(color, vec3(1.0, 0.62, 0.6), (0.55 + 0.4 * expression[0].y) * inside(cheek));
    return with_mouth(with_eyes(color, p.xz), p.xz);
}
#endif

void main() {
    vec3 color = v_paint.rgb, normal = normalize(v_normal);
#ifdef FACE
    color = with_face(color);
#endif
    float away = length(v_from_eye);
    vec3 seen = v_from_eye / away;
    // Two tones, and a warm shade that is lighter than the level's, so that white fur never turns grey.
    float sun = smoothstep(0.0, 0.22, dot(normal, to_sun)) * v_sun;
    vec3 shade = mix(shade_color, sun_color * vec3(1.0, 0.96, 0.97), 0.62) * (0.96 + 0.05 * normal.z - 0.12 * dot(normal, seen));
    color *= mix(shade, mix(sun_color, vec3(1.0), 0.3), sun);
    color = mix(color, mix(INK, v_paint.rgb * v_paint.rgb, 0.16), v_paint.a);
    color = mix(mix(color, sky_toward(seen.z), fog_share(away, eye.z + v_from_eye.z)), wash.rgb, wash.a);
    float opacity = p3d_ColorScale.a;
#ifdef AIM_CLEAR
    // Nothing is drawn within 9 degrees of the aim, nor right at the eye.
    opacity *= (1.0 - smoothstep(0.975, 0.9877, dot(seen, aim))) * smoothstep(0.16, 0.24, away);
    if (opacity < 0.02) discard;
#endif
    o_color = vec4(color, opacity);
}

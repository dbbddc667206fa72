// Shapes are signed distances, in the badge's radii. switches/emblems.py lists the symbols and the rims.
uniform vec4 state;

in vec2 v_at;
flat in vec4 v_color;
flat in ivec2 v_emblem;
flat in float v_age;

out vec4 o_color;

const vec3 INK = vec3(0.17, 0.15, 0.26);
const float TAU = 6.2832;
const int DASHED = 1, SPLIT = 2, WATCH = 3, PADLOCK = 4;
const int SEGMENTS[10] = int[](119, 36, 93, 109, 46, 107, 123, 37, 127, 111);  // a bit for each bar of a digit

float box(vec2 at, vec2 reach) {
    vec2 past = abs(at) - reach;
    return length(max(past, 0.0)) + min(max(past.x, past.y), 0.0);
}

float symbol(vec2 at) {
    vec2 folded = abs(at);
    switch (v_emblem.x) {
        case 0: return length(at) - 0.42;
        case 1: return max(0.866 * folded.x + 0.5 * at.y, -at.y) - 0.28;
        case 2: return box(at, vec2(0.33)) - 0.04;
        case 3: return min(box(at, vec2(0.46, 0.13)), box(at, vec2(0.13, 0.46))) - 0.02;
        case 4: return max(length(at) - 0.48, 0.38 - length(at - vec2(0.26, 0.1)));
        default: return 0.8 * folded.x + 0.6 * folded.y - 0.33;
    }
}

// The bars go from the top down, and left before right.
float digit(vec2 at, int value) {
    float edge = value == 1 ? box(at, vec2(0.0, 0.34)) : 9.0;
    for (int bar = 0; bar < 7; bar++) {
        bool level = bar % 3 == 0;
        vec2 middle = level ? vec2(0.0, 0.34 - 0.34 * float(bar / 3)) : vec2(bar % 3 == 1 ? -0.15 : 0.15, bar < 3 ? 0.17 : -0.17);
        if (value != 1 && (SEGMENTS[value] >> bar & 1) == 1) edge = min(edge, box(at - middle, level ? vec2(0.15, 0.0) : vec2(0.0, 0.17)));
    }
    return edge - 0.075;
}

void main() {
    float pixel = length(fwidth(v_at)) * 0.7 + 1e-5, radius = length(v_at);
    float turn = fract(atan(v_at.x, v_at.y) / TAU);  // clockwise from the top
    bool on = state.x > 0.5, counting = state.y > 0.0;
    int rim = v_emblem.y, seconds = int(ceil(state.z));

    float outline = radius - 1.0, ring = abs(radius - 0.82) - 0.09, mark = symbol(v_at);
    if (rim == DASHED) ring = max(ring, 0.6 * (abs(fract(8.0 * turn) - 0.5) - 0.3));
    if (rim == SPLIT) ring = max(ring, 0.16 - abs(v_at.x));
    if (counting) ring = max(abs(radius - 0.8) - 0.12, 5.0 * (1.0 - state.y - turn));
    float extra = 9.0;
    if (rim == WATCH) extra = min(box(v_at - vec2(0.0, 1.2), vec2(0.2, 0.03)), box(v_at - vec2(0.0, 1.05), vec2(0.03, 0.1))) - 0.05;
    if (rim == PADLOCK) {  // Its shackle swings open.
        vec2 at = v_at - (on ? vec2(0.62, 1.02) : vec2(0.0, 0.95));
        extra = max(abs(length(vec2(at.x, max(at.y, 0.0))) - 0.38) - 0.08, max(0.96 - radius, -0.25 * float(at.x < 0.0 || !on) - at.y));
    }
    if (counting && seconds < 100) {
        mark = seconds < 10 ? digit(v_at / 1.15, seconds)
            : min(digit(v_at + vec2(0.26, 0.0), seconds / 10), digit(v_at - vec2(0.26, 0.0), seconds % 10));
    }

    // Off, it is dark with a coloured symbol. On, it is lit up with a dark one. Its last seconds blink.
    vec3 own = v_color.rgb, bright = mix(own, vec3(1.0), 0.6);
    bool lit = on && !(counting && state.z < 3.0 && fract(state.z) < 0.5);
    vec3 color = lit ? mix(INK, own, clamp(0.5 - (radius - 0.66) / pixel, 0.0, 1.0)) : INK;
    color = mix(color, on ? bright : 0.8 * own, clamp(0.5 - min(ring, extra) / pixel, 0.0, 1.0));
    color = mix(color, lit ? INK : own, clamp(0.5 - mark / pixel, 0.0, 1.0));
    float cover = clamp(0.5 - min(outline, extra - 0.07) / pixel, 0.0, 1.0);
    // A ring of light spreads from it as it goes on.
    float flash = clamp(0.5 - (abs(radius - 1.0 - 1.3 * v_age) - 0.06) / pixel, 0.0, 1.0) * clamp(1.0 - 2.5 * v_age, 0.0, 1.0);
    o_color = vec4(0.95 * mix(bright, color, cover), max(cover, flash) * v_color.a);
}

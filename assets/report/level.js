// One level's data, unpacked. game/playtest/report/page.py writes it.

const INK = {
  run: "#ffe14d", route: "#58b7ff", easiest: "#ffb8e0", jump: "#ffa040", finding: "#ff5a72", chosen: "#ffffff", plain: "#ffffff",
  muted: "#a3abcb", unsure: "#ffc65c", wall: "#b9c0de", inside: "#343a55", steep: "#4a4a5c", climb: "#7df5ee", moving: "#c9a2ff", deadly: "#8f2f17",
  water: "#2f8cff", wire: "#ffd9a0", teleporter: "#e58cff", lost: "#ff7b1c", gained: "#3de8ff", visit: "#ff5ad9",
};
// The first six are in the order of the floor map's reasons.
const FLOORS = [
  { name: "predicted", color: [70, 166, 118], text: "Reached by a walk that was predicted, and not played" },
  { name: "played", color: [92, 186, 122], text: "Reached in play" },
  { name: "roof", color: [128, 112, 104], text: "Not reached: roofs" },
  { name: "sealed", color: [104, 92, 150], text: "Not reached: sealed off" },
  { name: "out of range", color: [104, 117, 145], text: "Not reached: out of range" },
  { name: "no way found", color: [176, 150, 84], text: "Not reached: no way was found, though there may be one" },
  { name: "trapped", color: [235, 72, 96], text: "Reached, with no way on: a trap", striped: true },
  { name: "out of bounds", color: [190, 110, 240], text: "Reached, but out of bounds", striped: true },
];
const [PREDICTED, PLAYED, ROOF, , , NO_WAY_FOUND, TRAPPED, OUT_OF_BOUNDS] = FLOORS.keys();
const [PLAIN, DEADLY, WATER, MOVING, CLIMBABLE] = [0, 1, 2, 3, 4]; // What a face belongs to.

const POSE_WIDTH = 14, POSE_SLACK = 0.01; // numbers in a row, and the seconds by which its time was rounded
const [LONGEST_POSE, FURTHEST_POSE] = [0.5, 8]; // Seconds and metres between two poses, past which a solid isn't slid from one to the other.

async function unpack(text, Type) {
  if (!text) return new Type();
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Type(await new Response(stream).arrayBuffer());
}

const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
const between = (a, b, share) => a.map((value, k) => value + share * (b[k] - value));
const cross = (u, v) => [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]];
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

function boxRound(points) {
  const [low, high] = [Array(3).fill(Infinity), Array(3).fill(-Infinity)];
  for (const point of points) for (let k = 0; k < 3; k++) [low[k], high[k]] = [Math.min(low[k], point[k]), Math.max(high[k], point[k])];
  return [low, high];
}

// A run's path. Each row is a time, a position, and whether the body got there by a wrap, a respawn or a teleporter.
class Run {
  constructor({ time, waited }, rows, poses) {
    this.steps = Array.from({ length: rows.length / 5 }, (_, i) => ({ t: rows[5 * i], at: [...rows.subarray(5 * i + 1, 5 * i + 4)], leapt: rows[5 * i + 4] }));
    Object.assign(this, { time, waited, end: this.steps.at(-1).t, poses: new Map() });
    for (let i = 0; i < poses.length; i += POSE_WIDTH) {
      const t = poses[i] - waited;
      this.poses.set(t, (this.poses.get(t) ?? new Map()).set(poses[i + 1], [...poses.subarray(i + 2, i + POSE_WIDTH)]));
    }
  }

  // A run's own time starts with its first move, which may be after the start of its recording.
  timeAt(recorded) {
    return clamp(recorded - this.waited, 0, this.end);
  }

  at(t) {
    const next = this.steps.findIndex((step) => step.t > t), [a, b] = [this.steps.at(next < 0 ? -1 : Math.max(0, next - 1)), this.steps.at(next)];
    return b.leapt || a === b ? a.at : between(a.at, b.at, (t - a.t) / (b.t - a.t));
  }

  // The pose of each moving solid that is near the body: how far it has moved, and its X and Y axes.
  posesAt(t) {
    const times = [...this.poses.keys()], [from, to] = [times.findLast((time) => time <= t + POSE_SLACK), times.find((time) => time > t)];
    const [before, after] = [this.poses.get(from) ?? [], this.poses.get(to)];
    return [...before].map(([mover, pose]) => {
      const next = to > from && after.get(mover), leapt = next && (to - from > LONGEST_POSE || distance(pose, next) > FURTHEST_POSE);
      return [mover, next && !leapt ? between(pose, next, (t - from) / (to - from)) : pose];
    });
  }

  // The time, within a span, at which the body is nearest to a place.
  timeNearest(place, [from, to]) {
    const within = this.steps.filter(({ t }) => t >= from && t <= to);
    return within.reduce((best, step) => (distance(step.at, place) < distance(best.at, place) ? step : best), { t: from, at: this.at(from) }).t;
  }

  // The unbroken lines between two times.
  lines(from = 0, to = this.end) {
    const lines = [[this.at(from)]];
    for (const step of this.steps.filter(({ t }) => t > from && t <= to)) step.leapt ? lines.push([step.at]) : lines.at(-1).push(step.at);
    lines.at(-1).push(this.at(to));
    return lines;
  }
}

async function loadFloor(patches) {
  const types = { position: Float32Array, rim: Int8Array, size: Float32Array, area: Float32Array, state: Uint8Array, wall: Uint8Array, roof: Uint8Array, reason: Uint8Array };
  const floor = { count: patches.count, point: (i) => floor.position.subarray(3 * i, 3 * i + 3), areas: FLOORS.map(() => 0) };
  for (const [name, Type] of Object.entries(types)) floor[name] = await unpack(patches[name], Type);
  floor.kind = floor.state.map((state, i) => [floor.reason[i], floor.reason[i], TRAPPED, OUT_OF_BOUNDS][state]);
  floor.kind.forEach((kind, i) => (floor.areas[kind] += floor.area[i]));
  return floor;
}

async function loadFaces({ corners, kinds, parts }) {
  [corners, kinds, parts] = [await unpack(corners, Float32Array), await unpack(kinds, Uint8Array), await unpack(parts, Uint32Array)];
  return Array.from(kinds, (kind, i) => {
    const points = [0, 3, 6].map((k) => corners.subarray(9 * i + k, 9 * i + k + 3));
    const [u, v] = [1, 2].map((n) => [0, 1, 2].map((k) => points[n][k] - points[0][k]));
    const normal = cross(u, v), size = Math.hypot(...normal) || 1;
    return { kind, points, part: parts[i], normal: normal.map((value) => value / size), box: boxRound(points) };
  });
}

// Each part's triangles, by its number. Its faces learn how high it reaches, and whether it is a box.
function solidsOf(faces) {
  const solids = Map.groupBy(faces, (face) => face.part);
  for (const [part, own] of solids) {
    const top = own.reduce((z, face) => Math.max(z, face.box[1][2]), -Infinity);
    for (const face of part === undefined ? [] : own) Object.assign(face, { top, boxed: own.length === 12 });
    solids.set(part, own.map((face) => face.points));
  }
  return solids;
}

// The heights to step through: just under head height over each level that has much floor.
function storeysOf(floor, body) {
  const areas = new Map();
  for (let i = 0; i < floor.count; i++) {
    const z = Math.round(2 * floor.position[3 * i + 2]) / 2;
    areas.set(z, (areas.get(z) || 0) + floor.area[i] * (floor.state[i] ? 1 : 0.2));
  }
  const heights = [...areas.keys()], span = Math.max(...heights) - Math.min(...heights), found = [];
  for (const [z] of [...areas].sort((a, b) => b[1] - a[1])) {
    if (found.every((other) => Math.abs(other - z) >= Math.max(1.2 * body, span / 30))) found.push(z);
  }
  return found.sort((a, b) => a - b).map((z) => z + 0.8 * body);
}

// What Fit shows. A plain that goes on for kilometres has larger patches, and is left out.
function extentOf(data, floor, runs) {
  const finest = floor.size.reduce((a, b) => Math.min(a, b), Infinity);
  const fine = [...floor.size.keys()].filter((i) => floor.size[i] === finest).map(floor.point);
  const away = (point) => distance(point, data.spawn);
  const limit = fine.length < floor.count ? 3 * Float32Array.from(fine, away).sort()[fine.length >> 2] : Infinity;
  const marked = [data.spawn, data.goal, ...[...data.findings, ...data.markers].map((item) => item.position)].filter(Boolean);
  return boxRound([...fine.filter((point) => away(point) <= limit), ...marked, ...(runs.get(data.run)?.lines().flat() ?? [])]);
}

async function loadLevel(data) {
  const [floor, faces, runs] = [await loadFloor(data.patches), await loadFaces(data.faces), new Map()];
  for (const [name, run] of Object.entries(data.runs)) runs.set(name, new Run(run, await unpack(run.path, Float32Array), await unpack(run.frames, Float32Array)));
  const highestRun = boxRound([data.spawn, ...(runs.get(data.run)?.lines().flat() ?? [])])[1][2];
  const highestReached = floor.state.reduce((z, state, i) => (state ? Math.max(z, floor.position[3 * i + 2]) : z), floor.count ? data.spawn[2] : highestRun);
  const absent = { accepted: [], unchecked: [], stretches: [], movers: [], commands: {} }, solids = solidsOf(faces);
  return { ...absent, ...data, floor, faces, solids, runs, highestReached, box: extentOf(data, floor, runs), storeys: storeysOf(floor, data.body) };
}

// Painting the level itself on the map's canvas: its faces, its floor, and the cells of a comparison or a heat map.

const SHADES = 24; // from the highest floor to the lowest
const RIM_CORNERS = 8;
const RIM_UNITS = 100; // in the width of a patch
const UPRIGHT = 0.2; // A face whose normal has less Z than this is a wall.
const EDGE_ON = 0.05; // The same, for a wall from the side. With more, a round tower is a thicket of lines.
const LIGHT = [-0.55, 0.55, 0.63];

function stripes(pen, paint) {
  const tile = new OffscreenCanvas(8, 8), own = tile.getContext("2d");
  own.fillStyle = paint;
  own.fillRect(0, 0, 8, 8);
  own.strokeStyle = "#0008";
  own.stroke(new Path2D("M-1 9L9-1M-1 1L1-1M7 9L9 7"));
  return pen.createPattern(tile, "repeat");
}

class Painter {
  // `picked` is the kind of floor that stands out, if any.
  constructor(pen, level, camera, hideRoofs, picked) {
    Object.assign(this, { pen, level, camera, picked, view: camera.view, hideRoofs: hideRoofs && camera.view.above && picked === undefined });
    this.brightest = Math.min(this.view.above ? camera.cut : Infinity, level.highestReached);
    this.span = Math.max(3 * level.body, this.brightest - level.box[0][2]);
    this.paints = FLOORS.map(({ color, striped }, kind) => Array.from({ length: SHADES + 1 }, (_, shade) => {
      const light = picked === undefined ? 1.05 - 0.5 * shade / SHADES : kind === picked ? 1.25 : 0.3;
      const paint = `rgb(${color.map((value) => Math.min(255, value * light) | 0)})`;
      return striped ? stripes(pen, paint) : paint;
    }));
  }

  paint() {
    const { level, pen } = this;
    pen.lineJoin = pen.lineCap = "round";
    for (const item of this.order()) typeof item === "number" ? this.patch(item) : item.surface ? this.water(item.surface) : this.face(item);
    if (!this.view.above) {
      this.water(level.faces.filter(({ kind }) => kind === WATER));
      this.boxEdges();
    }
    for (const key of ["lost", "gained"]) this.cells(level[key], INK[key], (size) => [size, 0.85]);
    this.cells(level.visits, INK.visit, (seconds) => [1, Math.min(0.95, 0.45 + 0.2 * Math.log2(1 + 4 * seconds))]);
  }

  isEdgeOn(face) {
    return Math.abs(face.normal[this.view.toward]) < (this.view.above ? UPRIGHT : EDGE_ON);
  }

  isUnderside(face) {
    return face.normal[2] <= -UPRIGHT && face.kind !== DEADLY;
  }

  // From the furthest to the nearest, so that each storey hides the one below it. From the side, one sees through
  // solids: the faces come first, and then the floor and the walls that are edge on.
  order() {
    const { level, view } = this, { floor } = level;
    const depth = (item) => {
      if (typeof item === "number") return view.depth(floor.point(item));
      const [far, near] = view.depths(item.box);
      if (view.above && this.isUnderside(item)) return Math.min(item.top ?? near, near + level.body / 2) - 0.01;
      return !this.isEdgeOn(item) ? (far + near) / 2 - (view.above ? 0 : 1e9) : view.above ? Math.min(near + 0.1, far + level.body / 2) : near;
    };
    level.orders ??= new Map();
    if (!level.orders.has(view)) {
      const tops = level.faces.filter(({ kind, normal }) => kind === WATER && view.above && normal[2] > UPRIGHT);
      const surfaces = [...Map.groupBy(tops, ({ box }) => box[1][2]).values()].map((surface) => ({ ...surface[0], surface }));
      const items = [...Array(floor.count).keys(), ...level.faces.filter(({ kind }) => kind !== WATER), ...surfaces];
      level.orders.set(view, items.map((item) => [depth(item), item]).sort((a, b) => a[0] - b[0]).map(([, item]) => item));
    }
    return level.orders.get(view);
  }

  trace(path, points) {
    points.forEach((point, n) => path[n ? "lineTo" : "moveTo"](...this.camera.onScreen(point)));
    path.closePath();
  }

  face(face) {
    const { pen, camera, view, level } = this, [far, near] = view.depths(face.box), edgeOn = this.isEdgeOn(face);
    const roofLine = this.hideRoofs ? level.highestReached + level.body : Infinity;
    const isWall = Math.abs(face.normal[2]) < UPRIGHT;
    if (far > Math.min(camera.cut, roofLine) || !camera.sees(face.box)) return;
    if (view.above && this.isUnderside(face)) return face.top > Math.min(camera.cut, roofLine) && this.inside(face);
    if (view.above && !isWall && face.kind !== DEADLY && face.normal[2] >= level.footing && level.floor.count) return; // The patches are drawn instead.
    if (view.above && isWall && near - far <= level.step) return;
    const own = [null, INK.deadly, null, INK.moving, INK.climb][face.kind];
    pen.beginPath();
    this.trace(pen, face.points);
    if (edgeOn && isWall) {
      pen.strokeStyle = own ?? (near > camera.cut ? "#f0f2ff" : view.above ? INK.wall : "#7d85a8");
      pen.lineWidth = clamp(camera.zoom / (view.above ? 8 : 14), 0.5, 2.5);
    } else {
      const facing = Math.sign(face.normal[view.toward]) * view.sign || 1;
      const light = 46 + 24 * facing * face.normal.reduce((sum, value, k) => sum + value * LIGHT[k], 0) + (view.above ? 0 : 12);
      const tint = [[1, 1, 1.22], [2.5, 0.85, 0.45], null, [1.3, 1, 1.75], [0.75, 1.4, 1.45]][face.kind];
      pen.strokeStyle = pen.fillStyle = `rgb(${tint.map((share) => (share * light) | 0)})`;
      pen.lineWidth = 1;
      pen.fill();
    }
    pen.stroke();
  }

  // A solid whose top is cut off or hidden is filled, as on a floor plan, so that a wall doesn't look like a corridor.
  inside(face) {
    const { pen } = this;
    pen.beginPath();
    this.trace(pen, face.points);
    [pen.fillStyle, pen.strokeStyle, pen.lineWidth] = [INK.inside, INK.inside, 1];
    pen.fill();
    pen.stroke();
  }

  patch(i) {
    const { pen, camera, view } = this, { floor } = this.level, point = floor.point(i);
    const [x, y] = camera.onScreen(point), size = floor.size[i] * camera.zoom;
    if (view.depth(point) > camera.cut || (this.hideRoofs && floor.roof[i])) return;
    if (x < -size || y < -size || x > camera.width + size || y > camera.height + size) return;
    const below = view.above ? clamp((this.brightest - point[2]) / this.span, 0, 1) : 0;
    pen.fillStyle = pen.strokeStyle = this.paints[floor.kind[i]][Math.round(SHADES * below)];
    if (floor.wall[i]) {
      if (floor.state[i] === 1) pen.fillStyle = INK.climb;
      const dot = Math.min(4, size / 3 + 0.5);
      pen.fillRect(x - dot / 2, y - dot / 2, dot, dot);
    } else if (view.above && size < 3) {
      pen.fillRect(x - size / 2 - 0.3, y - size / 2 - 0.3, size + 0.6, size + 0.6);
    } else {
      const rim = floor.rim.subarray(2 * RIM_CORNERS * i, 2 * RIM_CORNERS * (i + 1)), scale = size / RIM_UNITS;
      const [right, up] = [(k) => x + rim[k + view.right] * scale, (k) => (view.above ? y - rim[k + 1] * scale : y + 1)];
      pen.beginPath();
      for (let k = 0; k < rim.length; k += 2) pen.lineTo(right(k), up(k));
      pen.closePath();
      pen.lineWidth = view.above ? 1 + scale : clamp(camera.zoom / 6, 1.5, 4);
      pen.fill();
      pen.stroke();
    }
  }

  // From the side, every box shows its edges, however it is turned and whatever is in front. A face's longest side is a diagonal.
  boxEdges() {
    const { pen, camera, view } = this, path = new Path2D();
    for (const { points, box, boxed, kind } of this.level.faces) {
      if (!boxed || kind === WATER || view.depths(box)[0] > camera.cut || !camera.sees(box)) continue;
      const sides = points.map((point, n) => [point, points[(n + 1) % 3]]).sort((a, b) => distance(...a) - distance(...b));
      for (const side of sides.slice(0, 2)) this.trace(path, side);
    }
    [pen.strokeStyle, pen.lineWidth, pen.globalAlpha] = [INK.wall, 1, 0.3];
    pen.stroke(path);
    pen.globalAlpha = 1;
  }

  // Faces that are painted together don't darken each other. From above, each surface comes in its turn, under any bridge.
  water(faces) {
    const { pen, view, camera } = this, path = new Path2D();
    for (const { points, normal, box } of faces) {
      if (view.depths(box)[0] <= camera.cut) this.trace(path, normal[view.toward] > 0 ? points : points.toReversed());
    }
    [pen.fillStyle, pen.globalAlpha] = [INK.water, 0.42];
    pen.fill(path);
    pen.globalAlpha = 1;
  }

  // Each cell is a position and a value, from which `look` gives its size in metres and its opacity.
  cells(cells, ink, look) {
    const { pen, camera } = this;
    pen.fillStyle = ink;
    for (const cell of (cells ?? []).filter((point) => this.view.depth(point) <= camera.cut)) {
      const [x, y] = camera.onScreen(cell), [metres, alpha] = look(cell[3]), size = Math.max(2, metres * camera.zoom);
      pen.globalAlpha = alpha;
      pen.fillRect(x - size / 2, y - size / 2, size, size);
    }
    pen.globalAlpha = 1;
  }
}

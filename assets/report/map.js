// The map: a camera, the painted level, lines over that, and pins over those. Text from files goes in only as text nodes.

const $ = (id) => document.getElementById(id);
const MARGIN = 45; // pixels round what is framed
const [NEAR_ENOUGH, CLOSEST_FRAMING] = [16, 32]; // Pixels in a metre at which a gap can be read, and at which it still has surroundings.
const CLOSEST_FIT = 90; // The same, for the whole of a tiny level.
const PIN_ROOM = 17; // A pin that is within this many pixels of a more important one is drawn small.
const REPAINT_AFTER = 90; // Milliseconds. A large level takes a moment to paint, so during a drag its picture is only moved.

function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

function signOf({ sign, ink, disc }) {
  return element("span", { className: disc ? "sign disc" : "sign", style: `--ink: ${ink}` }, sign);
}

// A view has the axes that go right, up and toward the viewer. Depth grows toward the viewer.
const VIEWS = [[0, 1, 2, 1], [0, 2, 1, -1], [1, 2, 0, 1]].map(([right, up, toward, sign]) => ({
  right, up, toward, sign, above: toward === 2,
  depth: (point) => sign * point[toward],
  depths: ([low, high]) => (sign > 0 ? [low[toward], high[toward]] : [-high[toward], -low[toward]]),
}));

// A line of an entry, as SVG in the level's coordinates. A shape's outline is what shows of its strokes under its fill.
function drawn({ kind, points, triangles, centre, radius }, aside) {
  const { right, up } = camera.view, { ink, width, dashes = "none" } = LINES[kind];
  const shape = (tag) => document.createElementNS($("lines").namespaceURI, tag), group = shape("g");
  const stroke = (line) => `M${line.map((point) => `${point[right].toFixed(2)} ${point[up].toFixed(2)}`).join("L")}`;
  const turnsLeft = ([a, b, c]) => (b[right] - a[right]) * (c[up] - a[up]) > (b[up] - a[up]) * (c[right] - a[right]);
  const d = points?.map(stroke).join("") ?? triangles?.map((corners) => `${stroke(turnsLeft(corners) ? corners : corners.toReversed())}Z`).join("")
    ?? `M${centre[right] - radius} ${centre[up]}${[2, -2].map((way) => `a${radius} ${radius} 0 0 0 ${way * radius} 0`).join("")}`;
  group.setAttribute("class", [kind, !points && "shape", aside && "aside"].filter(Boolean).join(" "));
  group.style = `--ink: ${ink}; --width: ${width}px; --dashes: ${dashes}`;
  for (const name of points ? ["casing", "line"] : ["line", "fill"]) {
    const path = group.appendChild(shape("path"));
    path.setAttribute("class", name);
    path.setAttribute("d", d);
  }
  return group;
}

// A label lies beside the middle of a line, on its lower side, with its nearest corner or edge toward it.
function labelOf({ beside: [from, to], text }) {
  const [right, up] = [camera.view.right, camera.view.up].map((k) => to[k] - from[k]), size = (Math.sign(right) || 1) * (Math.hypot(right, up) || 1);
  const shift = (way) => `calc(${50 * (clamp(4 * way, -1, 1) - 1)}% + ${8 * way}px)`, style = `transform: translate(${shift(up / size)}, ${shift(right / size)})`;
  return { position: between(from, to, 0.5), node: element("span", { className: "pin label", style }, text) };
}

// `x` and `y` are the middle of the map, `zoom` is its pixels in a metre, and what is nearer than `cut` is left out.
const camera = {
  view: VIEWS[0], x: 0, y: 0, zoom: 1, cut: Infinity, width: 1, height: 1,
  onScreen(point) {
    return [this.width / 2 + (point[this.view.right] - this.x) * this.zoom, this.height / 2 - (point[this.view.up] - this.y) * this.zoom];
  },
  inLevel(x, y) {
    return [this.x + (x - this.width / 2) / this.zoom, this.y - (y - this.height / 2) / this.zoom];
  },
  sees([low, high]) {
    const [[left, bottom], [right, top]] = [this.onScreen(low), this.onScreen(high)];
    return right >= 0 && left <= this.width && bottom >= 0 && top <= this.height;
  },
  framing(points, closest = CLOSEST_FRAMING) {
    const [low, high] = boxRound(points), { right, up } = this.view;
    const zoom = (k, room) => Math.max(room / 2, room - 2 * MARGIN) / (high[k] - low[k]);
    return { x: (low[right] + high[right]) / 2, y: (low[up] + high[up]) / 2, zoom: Math.min(closest, zoom(right, this.width), zoom(up, this.height)) };
  },
};

const map = {
  level: null, entries: [], chosen: null, pins: [], runner: null, poses: [], paintedAt: camera, timer: 0,

  show(level, entries, choose) {
    Object.assign(this, { level, entries, chosen: null, runner: null, poses: [] });
    const rank = ({ kind, ink }) => (ink === INK.finding ? 0 : kind === "spawn" || kind === "goal" ? 1 : 2);
    this.pins = entries.filter((entry) => entry.position).sort((a, b) => rank(a) - rank(b)).map((entry) => {
      const node = element("button", { className: "pin", title: entry.text, tabIndex: -1, onclick: () => choose(entry) }, signOf(entry));
      return { node, entry, position: entry.position };
    });
  },

  // The lines and the pins, after a change of view or of what is chosen.
  mark(chosen) {
    const always = [{ kind: "track", points: this.level.tracks }, ...this.entries.filter((entry) => entry !== chosen).flatMap((entry) => entry.lines ?? [])];
    const rank = ({ kind }) => ["goal", "track", "teleport", "route", "run", "easiest", "jump"].indexOf(kind), own = linesOf(chosen);
    $("lines").replaceChildren(...always.sort((a, b) => rank(a) - rank(b)).map((line) => drawn(line, own.length)), ...own.map((line) => drawn(line)));
    const labels = (chosen?.labels ?? []).map(labelOf);
    this.pins = [...this.pins.filter((pin) => pin.entry), ...labels];
    for (const { node, entry } of this.pins) node.ariaCurrent = entry === chosen;
    $("pins").replaceChildren(...this.pins.map((pin) => pin.node).reverse());
    this.chosen = chosen;
    this.markMovers();
  },

  // The canvas has each moving solid where the level file puts it. These show where they are at the run's moment.
  markMovers() {
    $("movers").replaceChildren(...this.poses.map(([mover, pose]) => {
      const triangles = outlineOf(this.level, this.level.movers[mover]), middle = between(...boxRound(triangles.flat()), 0.5);
      const axes = [3, 6, 9].map((n) => pose.slice(n, n + 3));
      const moved = (point) => middle.map((value, k) => axes.reduce((sum, axis, n) => sum + axis[k] * (point[n] - middle[n]), value + pose[k]));
      return drawn({ kind: "mover", triangles: triangles.map((corners) => corners.map(moved)) });
    }));
  },

  paint() {
    clearTimeout(this.timer);
    const ratio = window.devicePixelRatio, pen = Object.assign($("ground"), { width: camera.width * ratio, height: camera.height * ratio }).getContext("2d");
    pen.scale(ratio, ratio);
    new Painter(pen, this.level, camera, $("roofs").checked, this.chosen?.floor).paint();
    this.paintedAt = { ...camera };
    const taken = [];
    for (const { node, position } of this.pins.filter((pin) => pin.entry)) {
      const [x, y] = camera.onScreen(position), crowded = taken.some(([a, b]) => Math.hypot(a - x, b - y) < PIN_ROOM);
      if (!node.classList.toggle("small", crowded)) taken.push([x, y]);
    }
    this.place();
  },

  // Put everything where the camera has it.
  place() {
    const { x, y, zoom, width, height, view } = camera, then = this.paintedAt;
    $("ground").style.transform = `translate(${(then.x - x) * zoom}px, ${(y - then.y) * zoom}px) scale(${zoom / then.zoom})`;
    $("sheet").setAttribute("transform", `translate(${width / 2} ${height / 2}) scale(${zoom} ${-zoom}) translate(${-x} ${-y})`);
    for (const { node, position } of [...this.pins, { node: $("runner"), position: this.runner ?? [0, 0, 0] }]) {
      node.style.translate = camera.onScreen(position).map((value) => `${value}px`).join(" ");
      node.classList.toggle("cut-off", view.depth(position) > camera.cut + this.level.body && !node.matches(".label"));
    }
    $("runner").hidden = !this.runner;
    const most = 140 / zoom, power = 10 ** Math.floor(Math.log10(most)), metres = [5, 2, 1].map((step) => step * power).find((length) => length <= most);
    Object.assign($("ruler"), { textContent: `${Number(metres.toPrecision(1))} m`, style: `width: ${metres * zoom}px` });
  },

  move(changes) {
    Object.assign(camera, changes);
    this.place();
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.paint(), REPAINT_AFTER);
  },

  zoomBy(factor, [x, y] = [camera.x, camera.y]) {
    const zoom = clamp(camera.zoom * factor, 0.005, 300), kept = camera.zoom / zoom;
    this.move({ x: x + (camera.x - x) * kept, y: y + (camera.y - y) * kept, zoom });
  },

  cutAt(depth) {
    const { view } = camera, [far, near] = view.depths(this.level.box);
    const slider = Object.assign($("cut"), { min: Math.floor(far), max: Math.ceil(near + 2 * this.level.body) });
    slider.value = Math.min(depth, slider.max);
    camera.cut = slider.valueAsNumber > slider.max - 0.05 ? Infinity : slider.valueAsNumber;
    const limit = `${"xyz"[view.toward]} ${view.sign > 0 ? "≤" : "≥"} ${(view.sign * camera.cut).toFixed(1)}`;
    slider.ariaValueText = $("cut-text").textContent = camera.cut === Infinity ? "none" : limit;
    $("lower").disabled = $("higher").disabled = $("roofs").disabled = !view.above;
    this.paint();
  },

  stepStorey(way) {
    const { storeys } = this.level, now = Math.min(camera.cut, storeys.at(-1) ?? 0);
    if (camera.view.above) this.cutAt((way > 0 ? storeys.slice(0, -1).find((z) => z > now + 0.2) : storeys.findLast((z) => z < now - 0.2) ?? camera.cut) ?? Infinity);
  },

  fit() {
    Object.assign(camera, camera.framing(this.level.box, CLOSEST_FIT));
    this.cutAt(Infinity);
  },

  // All of an entry's lines are framed if its place can then still be read, and else its place is.
  goTo(entry) {
    const { floor } = this.level, spot = entry.position ? [entry.position, ...(entry.shows ?? [])] : [];
    const patches = entry.floor === undefined ? [] : [...floor.kind.keys()].filter((i) => floor.kind[i] === entry.floor).map(floor.point);
    const points = [...spot, ...patches, ...linesOf(entry).flatMap((line) => line.points?.flat() ?? [])];
    if (!points.length) return this.paint();
    const whole = camera.framing(points), close = spot.length && camera.framing(spot);
    Object.assign(camera, close && whole.zoom < NEAR_ENOUGH ? { ...close, zoom: Math.min(close.zoom, NEAR_ENOUGH) } : whole);
    this.cutAt(camera.view.above ? this.cutToShow(spot) : Infinity);
  },

  // A place is cut open only if floor is drawn over it. Lines are never cut.
  cutToShow(points) {
    const { floor, body } = this.level, top = boxRound(points)[1][2] + 1.3 * body, hidden = $("roofs").checked;
    const covers = ([x, y, z], size) => z > top && points.some((point) => Math.hypot(x - point[0], y - point[1]) < size + 1);
    return floor.size.some((size, i) => !floor.wall[i] && !(hidden && floor.roof[i]) && covers(floor.point(i), size)) ? top : Infinity;
  },

  // The camera catches up with the runner when that nears the edge.
  showRunner(point, poses) {
    Object.assign(this, { runner: point, poses });
    this.markMovers();
    showPointer();
    const [x, y] = point ? camera.onScreen(point) : [MARGIN, MARGIN], edge = MARGIN / 2;
    if (Math.min(x, y, camera.width - x, camera.height - y) < edge) this.move({ x: point[camera.view.right], y: point[camera.view.up] });
    else this.place();
  },
};

const linesOf = (entry) => [...(entry?.lines ?? []), ...(entry?.extras ?? [])];

function showPointer(at) {
  const [right, up] = [camera.view.right, camera.view.up].map((axis) => "xyz"[axis]);
  const runner = map.runner?.map((value, k) => `${"xyz"[k]} ${value.toFixed(1)}`).join(", ");
  $("pointer").textContent = at ? `${right} ${at[0].toFixed(1)}, ${up} ${at[1].toFixed(1)}` : runner ?? `${right} →, ${up} ↑`;
}

function listenToTheMap() {
  const frame = $("map");
  const under = (event) => camera.inLevel(event.clientX - frame.getBoundingClientRect().x, event.clientY - frame.getBoundingClientRect().y);
  let held = null; // The place in the level that is being dragged.
  frame.onpointerdown = (event) => {
    if (event.button || event.target.closest("button")) return;
    frame.setPointerCapture(event.pointerId);
    held = under(event);
  };
  frame.onlostpointercapture = () => (held = null);
  frame.onpointermove = (event) => {
    const at = under(event);
    held ? map.move({ x: camera.x + held[0] - at[0], y: camera.y + held[1] - at[1] }) : showPointer(at);
  };
  frame.onpointerleave = () => showPointer();
  frame.ondblclick = (event) => void (event.target.closest("button") || map.zoomBy(2, under(event)));
  frame.addEventListener("wheel", (event) => {
    event.preventDefault();
    map.zoomBy(Math.exp(-clamp(event.deltaY * (event.deltaMode ? 30 : 1), -200, 200) / 400), under(event));
  }, { passive: false });
  frame.onkeydown = (event) => {
    const way = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[event.key], step = 60 / camera.zoom;
    if (!way || event.altKey) return;
    event.preventDefault();
    map.move({ x: camera.x + way[0] * step, y: camera.y + way[1] * step });
  };
  $("zoom-in").onclick = () => map.zoomBy(1.6);
  $("zoom-out").onclick = () => map.zoomBy(1 / 1.6);
  $("fit").onclick = () => map.fit();
  $("roofs").onchange = () => map.paint();
  $("cut").oninput = () => map.cutAt($("cut").valueAsNumber);
  $("lower").onclick = () => map.stepStorey(-1);
  $("higher").onclick = () => map.stepStorey(1);
  $("view").onchange = () => {
    camera.view = VIEWS[$("view").value];
    showPointer();
    map.mark(map.chosen);
    map.fit();
    if (map.chosen) map.goTo(map.chosen);
  };
  new ResizeObserver(() => {
    measureTheMap();
    if (map.level) map.paint();
  }).observe(frame);
  showPointer();
}

function measureTheMap() {
  Object.assign(camera, { width: $("map").clientWidth, height: $("map").clientHeight });
}

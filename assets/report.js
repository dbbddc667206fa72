// Draws the playtest's page from the data that is embedded in it. Text from files goes in only as text nodes.
"use strict";

const report = JSON.parse(document.getElementById("data").textContent);
const $ = (id) => document.getElementById(id);
const canvas = $("map");
const backdrop = document.createElement("canvas");

const FLOORS = [["not reached", [109, 117, 145]], ["reached", [70, 181, 122]], ["trapped", [235, 72, 96]], ["out of bounds", [178, 110, 240]]];
const INK = {
  run: "#ffe14d", route: "#58b7ff", finding: "#ff4560", jump: "#ffa040", wall: "#e6eaff", climb: "#39e0d8", track: "#c9a2ff",
  deadly: "#7d2a17", lost: "#ff7b1c", gained: "#3de8ff", visit: "#ff5ad9", good: "#ffffff", shortcut: "#ffe14d",
};
const SIGNS = { collectible: "◆", checkpoint: "⚑", gate: "∩", fell: "▼", died: "✖", respawned: "↺", "gave up": "■" };
const AXES = [[0, 1, 2], [0, 2, 1], [1, 2, 0]]; // For each view, the axes that go right, up, and toward the viewer.
const SHADES = 24;
const RIM_CORNERS = 8;
const RIM_UNITS = 100;
const JUMPS_ON_THE_MAP = 5;

let level, chosen = null, timer = 0;
let camera = { x: 0, y: 0, zoom: 1 }; // The middle of the map, and its pixels in a metre.
let drawnAt = camera;

function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter((child) => child !== null && child !== undefined && child !== false));
  return node;
}

async function unpack(text, Type) {
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Type(await new Response(stream).arrayBuffer());
}

async function load(data) {
  const types = { position: Float32Array, rim: Int8Array, size: Float32Array, area: Float32Array, state: Uint8Array, wall: Uint8Array, roof: Uint8Array };
  const floor = { count: data.patches.count };
  for (const [name, Type] of Object.entries(types)) floor[name] = await unpack(data.patches[name], Type);
  const [low, high] = [[...data.spawn], [...data.spawn]];
  const include = (point) => [0, 1, 2].forEach((k) => { low[k] = Math.min(low[k], point[k]); high[k] = Math.max(high[k], point[k]); });
  // A plain that goes on for kilometres has larger cells, and is left out of the first view.
  const finest = floor.size.reduce((a, b) => Math.min(a, b), Infinity);
  const fine = [...floor.size.keys()].filter((i) => floor.size[i] === finest).map((i) => floor.position.subarray(3 * i, 3 * i + 3));
  const away = (point) => Math.hypot(point[0] - data.spawn[0], point[1] - data.spawn[1]);
  const limit = fine.length < floor.count ? 3 * Float32Array.from(fine, away).sort()[fine.length >> 2] : Infinity;
  fine.filter((point) => away(point) <= limit).forEach(include);
  [data.goal, ...data.findings.map((finding) => finding.position)].filter(Boolean).forEach(include);
  const [walls, slopes] = await Promise.all([data.walls, data.slopes].map((text) => unpack(text, Float32Array)));
  const highestReached = floor.state.reduce((z, state, i) => (state ? Math.max(z, floor.position[3 * i + 2]) : z), data.spawn[2]);
  return { ...data, floor, walls, slopes, low, high, highestReached, orders: [], storeys: storeysOf(floor, data.body) };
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

// The panel of facts

const rounded = (position) => `(${position.map(Math.round).join(", ")})`;
const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1) + (/[.!?]$/.test(text) ? "" : ".");
const amount = (value) => Math.round(value).toLocaleString("en");

function badge(data) {
  const count = data.findings.length;
  const [text, look] = data.verdict === "undecided" ? ["undecided", "unsure"] : data.verdict === "blocked" ? ["blocked", "bad"]
    : count ? [`${count} found`, "bad"] : data.complete ? ["clean", "good"] : ["partly undecided", "unsure"];
  return element("span", { className: `badge ${look}` }, text);
}

function item(sign, color, text, position, recording) {
  const body = element("span", {}, text, recording && " ", recording && element("a", { href: encodeURIComponent(recording) }, "replay"),
    recording && element("code", {}, `python main.py "${level.level}" --input "${report.folder}/${recording}"`));
  const row = element("div", { className: "item" }, element("b", {}, sign), body);
  row.firstChild.style.color = color;
  if (position || recording) row.tabIndex = 0;
  if (position) row.onfocus = () => goTo(position);
  return row;
}

function showFacts() {
  const facts = $("facts"), share = level.floor_area ? level.reached_area / level.floor_area : 0;
  const section = (title, rows) => rows.length && facts.append(element("h3", {}, title), ...rows);
  const meter = element("div", { className: "meter" }, element("div"));
  meter.firstChild.style.width = `${100 * share}%`;
  facts.replaceChildren(element("h2", {}, level.title, " ", badge(level)), element("p", {}, sentence(level.summary)), meter,
    element("p", {}, `Reached ${amount(level.reached_area)} of ${amount(level.floor_area)} m² of floor (${Math.round(100 * share)}%).`));
  section("Findings", level.findings.map((f, i) => item(`${i + 1}`, INK.finding, sentence(f.text), f.position, f.recording)));
  if (level.changes) {
    const signs = { lost: "−", gained: "+" };
    const rows = level.changes.map((c) => item(signs[c.kind] || "•", INK[c.kind] || INK.good, sentence(c.text), c.position));
    section("Changes", rows.length ? rows : [element("p", {}, "Nothing has changed.")]);
  }
  section("Runs", [
    level.run && item("━", INK.run, `The quickest found: ${level.seconds.toFixed(1)} s.`, null, level.run),
    level.shortcut && item("!", INK.shortcut, sentence(level.shortcut.text), level.shortcut.position),
    level.route && item("┅", INK.route, `The route: ${level.route_seconds.toFixed(1)} s.`, null, level.route),
    level.easiest && item("•", INK.jump, `The easiest way, with ${level.jumps.length} jump${level.jumps.length === 1 ? "" : "s"}.`, null, level.easiest),
  ].filter(Boolean));
  section("Hardest jumps", level.jumps.slice(0, 2 * JUMPS_ON_THE_MAP).map((jump, i) => item(String.fromCharCode(65 + i), INK.jump,
    `${jump.spare.toFixed(2)} m to spare and ${jump.window.toFixed(2)} s to press, from ${rounded(jump.from)}.`, jump.from)));
  if (level.plays) {
    const { attempts, recordings, finishes, places, skipped } = level.plays;
    section("People", [element("p", {}, `${finishes.length} of ${attempts} attempts finished, in ${recordings} recordings.`),
      ...places.slice(0, 20).map((p) => item(SIGNS[p.kind], INK.visit, sentence(`${p.kind} at ${rounded(p.position)}: ${p.count}×`), p.position)),
      ...skipped.map((text) => item("•", INK.good, `Left out: ${text}`))]);
  }
  section("Notes", level.notes.map((note) => item("•", INK.good, sentence(note))));
  section("Markers", [...level.markers].sort((a, b) => a.reached - b.reached).map((m) => item(SIGNS[m.kind], m.reached ? INK.good : INK.finding,
    sentence(`${m.kind} ${m.number} at ${rounded(m.position)}: ${m.reached ? "reached" : "not reached"}`), m.position, m.recording)));
}

function showLegend() {
  const { floor } = level, has = (kind) => level.markers.some((marker) => marker.kind === kind);
  const entries = [
    ...FLOORS.map(([name, color], state) => (state < 3 || floor.state.includes(state)) && ["■", `rgb(${color})`, name]),
    level.slopes.length && ["■", "#3b3a48", "too steep"], level.slopes.some((v, i) => i % 8 === 7 && v < 0) && ["■", INK.deadly, "deadly"],
    floor.wall.includes(1) && ["●", INK.climb, "climbed"], level.tracks.length && ["┈", INK.track, "moving"],
    level.run && ["━", INK.run, "quickest run"], level.routePath.length && ["┅", INK.route, "route"], level.jumps.length && ["━", INK.jump, "hard jump"],
    ["●", INK.good, "spawn"], level.goal && ["★", INK.run, "goal"], level.pads.length && ["▲", INK.good, "pad"],
    ...["checkpoint", "collectible", "gate"].map((kind) => has(kind) && [SIGNS[kind], INK.good, kind]), level.findings.length && ["●", INK.finding, "finding"],
    level.lost && ["■", INK.lost, "lost"], level.gained && ["■", INK.gained, "gained"], level.visits && ["■", INK.visit, "where people went"],
  ];
  $("legend").replaceChildren(...entries.filter(Boolean).map(([sign, color, name]) => {
    const mark = element("i", {}, sign);
    mark.style.color = color;
    return element("span", {}, mark, name);
  }));
}

// The map

const axes = () => AXES[$("view").value];
const fromAbove = () => $("view").value === "0";
const cut = () => ($("height").valueAsNumber >= Number($("height").max) - 0.05 ? Infinity : $("height").valueAsNumber);
const screenX = (x) => canvas.clientWidth / 2 + (x - camera.x) * camera.zoom;
const screenY = (y) => canvas.clientHeight / 2 - (y - camera.y) * camera.zoom;
const onScreen = (point) => [screenX(point[axes()[0]]), screenY(point[axes()[1]])];

function penOf(target) {
  const pen = target.getContext("2d"), ratio = window.devicePixelRatio || 1;
  [target.width, target.height] = [canvas.clientWidth * ratio, canvas.clientHeight * ratio];
  pen.scale(ratio, ratio);
  pen.lineJoin = pen.lineCap = "round";
  return pen;
}

// A large level takes a moment to draw, so while the map is dragged the last picture of it is only moved.
function drawLevel() {
  const pen = penOf(backdrop);
  if (fromAbove()) drawSlopes(pen);
  drawFloor(pen);
  for (const key of ["lost", "gained"]) drawCells(pen, level[key], INK[key], (cell) => [cell[3], 0.85]);
  drawCells(pen, level.visits, INK.visit, (cell) => [1, Math.min(0.95, 0.45 + 0.2 * Math.log2(1 + 4 * cell[3]))]);
  drawnAt = { ...camera };
  draw();
}

function drawSlopes(pen) {
  const { slopes } = level, top = cut();
  for (let i = 0; i < slopes.length; i += 8) {
    if (slopes[i + 6] > top) continue;
    const light = 22 + 52 * slopes[i + 7];
    pen.fillStyle = pen.strokeStyle = slopes[i + 7] < 0 ? INK.deadly : `rgb(${light | 0},${light | 0},${(light + 12) | 0})`;
    pen.beginPath();
    for (let k = 0; k < 6; k += 2) pen.lineTo(screenX(slopes[i + k]), screenY(slopes[i + k + 1]));
    pen.fill();
    pen.stroke();
  }
}

// Patches and walls are painted from the furthest to the nearest, so that each storey hides the one below it.
function drawFloor(pen) {
  const { floor, walls } = level, [right, up, toward] = axes(), view = $("view").value, above = fromAbove();
  const depth = (i) => (i < 0 ? walls[6 * ~i + 4] + level.body / 2 : floor.position[3 * i + toward] * (view === "1" ? -1 : 1));
  level.orders[view] ??= Int32Array.from({ length: floor.count + (above ? walls.length / 6 : 0) }, (_, i) => (i < floor.count ? i : ~(i - floor.count)))
    .sort((a, b) => depth(a) - depth(b));
  const top = cut(), hideRoofs = $("roofs").checked && above, [width, height] = [canvas.clientWidth, canvas.clientHeight];
  const brightest = Math.min(top, level.highestReached), span = Math.max(3 * level.body, brightest - level.low[2]);
  const paints = FLOORS.map(([, color]) => Array.from({ length: SHADES + 1 }, (_, s) => `rgb(${color.map((c) => Math.min(255, c * (1.1 - 0.58 * s / SHADES)) | 0)})`));
  for (const i of level.orders[view]) {
    if (i < 0) {
      const k = 6 * ~i;
      if (walls[k + 4] > Math.min(top, hideRoofs ? level.highestReached + level.body : top)) continue;
      const [x0, y0, x1, y1] = [screenX(walls[k]), screenY(walls[k + 1]), screenX(walls[k + 2]), screenY(walls[k + 3])];
      if (Math.max(x0, x1) < 0 || Math.min(x0, x1) > width || Math.max(y0, y1) < 0 || Math.min(y0, y1) > height) continue;
      pen.strokeStyle = walls[k + 5] > top ? INK.wall : "#aab2d4";
      pen.lineWidth = Math.min(2.5, Math.max(0.5, camera.zoom / 7));
      pen.beginPath();
      pen.moveTo(x0, y0);
      pen.lineTo(x1, y1);
      pen.stroke();
      continue;
    }
    const z = floor.position[3 * i + 2], size = floor.size[i] * camera.zoom;
    const x = screenX(floor.position[3 * i + right]), y = screenY(floor.position[3 * i + up]);
    if (z > top || (hideRoofs && floor.roof[i]) || x < -size || y < -size || x > width + size || y > height + size) continue;
    const below = Math.max(0, Math.min(1, (brightest - z) / span));
    pen.fillStyle = pen.strokeStyle = paints[floor.state[i]][Math.round(SHADES * below * (above ? 1 : 0.5))];
    if (floor.wall[i]) {
      if (floor.state[i] === 1) pen.fillStyle = INK.climb;
      pen.fillRect(x - size / 5 - 0.5, y - size / 5 - 0.5, size / 2.5 + 1, size / 2.5 + 1);
    } else if (!above) {
      pen.fillRect(x - size / 2 - 0.3, y, size + 0.6, Math.max(1.5, 0.3 * camera.zoom));
    } else if (size < 3) {
      pen.fillRect(x - size / 2 - 0.3, y - size / 2 - 0.3, size + 0.6, size + 0.6);
    } else {
      pen.beginPath();
      for (let k = 2 * RIM_CORNERS * i; k < 2 * RIM_CORNERS * (i + 1); k += 2) pen.lineTo(x + floor.rim[k] * size / RIM_UNITS, y - floor.rim[k + 1] * size / RIM_UNITS);
      pen.closePath();
      pen.lineWidth = 1 + size / RIM_UNITS;
      pen.fill();
      pen.stroke();
    }
  }
}

function drawCells(pen, cells, color, look) {
  pen.fillStyle = color;
  for (const cell of cells || []) {
    if (cell[2] > cut()) continue;
    const [x, y] = onScreen(cell), [metres, alpha] = look(cell), size = Math.max(2, metres * camera.zoom);
    pen.globalAlpha = alpha;
    pen.fillRect(x - size / 2, y - size / 2, size, size);
  }
  pen.globalAlpha = 1;
}

function drawPath(pen, points, color, width, dashes = []) {
  // A step of more than this is a wrap or a respawn.
  const longest = Math.min(30, ...level.wrap.filter(Boolean).map((size) => size / 2)), top = cut() + level.body;
  pen.beginPath();
  points.forEach((point, i) => {
    const joined = i && point[2] <= top && points[i - 1][2] <= top && Math.hypot(...point.map((v, k) => v - points[i - 1][k])) < longest;
    pen[joined ? "lineTo" : "moveTo"](...onScreen(point));
  });
  pen.setLineDash(dashes);
  for ([pen.strokeStyle, pen.lineWidth] of [["#000a", width + 2], [color, width]]) pen.stroke();
  pen.setLineDash([]);
}

function drawSign(pen, point, sign, color, size, disc) {
  const [x, y] = onScreen(point);
  pen.globalAlpha = point[2] > cut() + level.body ? 0.25 : 1;
  pen.font = `bold ${size}px system-ui, sans-serif`;
  [pen.textAlign, pen.textBaseline, pen.strokeStyle, pen.lineWidth] = ["center", "middle", "#000", 3];
  if (disc) {
    pen.beginPath();
    pen.arc(x, y, 0.8 * size, 0, 2 * Math.PI);
    pen.fillStyle = disc;
    pen.stroke();
    pen.fill();
  } else {
    pen.strokeText(sign, x, y + 1);
  }
  pen.fillStyle = color;
  pen.fillText(sign, x, y + 1);
  pen.globalAlpha = 1;
}

function drawScale(pen, pointer) {
  const most = 140 / camera.zoom, power = 10 ** Math.floor(Math.log10(most));
  const metres = [5, 2, 1].map((step) => step * power).find((length) => length <= most), y = canvas.clientHeight - 16;
  pen.fillStyle = "#0a0c15cc";
  pen.fillRect(6, y - 26, 300, 36);
  pen.beginPath();
  [[16, y - 6], [16, y], [16 + metres * camera.zoom, y], [16 + metres * camera.zoom, y - 6]].forEach((corner) => pen.lineTo(...corner));
  [pen.strokeStyle, pen.fillStyle, pen.lineWidth, pen.textAlign, pen.font] = ["#fff", "#fff", 2, "left", "13px system-ui, sans-serif"];
  pen.stroke();
  pen.fillText(`${Number(metres.toPrecision(1))} m`, 22, y - 12);
  const [right, up] = axes().map((axis) => "xyz"[axis]);
  pen.fillText(pointer ? `${right} ${pointer[0].toFixed(1)}  ${up} ${pointer[1].toFixed(1)}` : `${right} →   ${up} ↑`, 175, y - 7);
}

function draw(pointer) {
  const pen = penOf(canvas), ratio = camera.zoom / drawnAt.zoom, [width, height] = [canvas.clientWidth * ratio, canvas.clientHeight * ratio];
  if (backdrop.width && backdrop.height) pen.drawImage(backdrop, screenX(drawnAt.x) - width / 2, screenY(drawnAt.y) - height / 2, width, height);
  level.tracks.forEach((track) => drawPath(pen, track, INK.track, 1, [2, 4]));
  drawPath(pen, level.routePath, INK.route, 1.5, [5, 5]);
  drawPath(pen, level.runPath, INK.run, 2);
  level.jumps.slice(0, JUMPS_ON_THE_MAP).forEach((jump, i) => {
    drawPath(pen, [jump.from, jump.to], INK.jump, 3.5);
    drawSign(pen, jump.from, String.fromCharCode(65 + i), "#10131f", 10, INK.jump);
  });
  level.pads.forEach((pad) => drawSign(pen, pad, "▲", INK.good, 11));
  level.markers.forEach((marker) => drawSign(pen, marker.position, SIGNS[marker.kind], marker.reached ? INK.good : INK.finding, 15));
  level.plays?.places.forEach((place) => drawSign(pen, place.position, SIGNS[place.kind], "#fff", 10 + 2 * Math.log2(place.count), "#a3128a"));
  drawSign(pen, level.spawn, "S", "#10131f", 11, INK.good);
  if (level.goal) drawSign(pen, level.goal, "★", INK.run, 24);
  if (level.shortcut) drawSign(pen, level.shortcut.position, "!", "#10131f", 11, INK.shortcut);
  level.findings.forEach((finding, i) => drawSign(pen, finding.position, `${i + 1}`, "#fff", 13, INK.finding));
  if (chosen) {
    pen.beginPath();
    pen.arc(...onScreen(chosen), 22, 0, 2 * Math.PI);
    [pen.strokeStyle, pen.lineWidth] = ["#fff", 2];
    pen.stroke();
  }
  drawScale(pen, pointer);
}

// Moving about

function redrawSoon() {
  draw();
  clearTimeout(timer);
  timer = setTimeout(drawLevel, 90);
}

function setHeight(height) {
  $("height").value = Math.min(height, Number($("height").max));
  $("height-text").textContent = cut() === Infinity ? "the top" : `z = ${cut().toFixed(1)}`;
  drawLevel();
}

function stepStorey(way) {
  const now = Math.min(cut(), level.storeys.at(-1) ?? 0);
  setHeight(way > 0 ? level.storeys.slice(0, -1).find((z) => z > now + 0.2) ?? Infinity : level.storeys.findLast((z) => z < now - 0.2) ?? now);
}

function fit() {
  const [right, up] = axes(), side = (k) => level.high[k] - level.low[k] + 6, middle = (k) => (level.high[k] + level.low[k]) / 2;
  camera = { x: middle(right), y: middle(up), zoom: 0.95 * Math.min(canvas.clientWidth / side(right), canvas.clientHeight / side(up)) };
  drawLevel();
}

function goTo(position) {
  chosen = position;
  camera = { x: position[axes()[0]], y: position[axes()[1]], zoom: Math.max(camera.zoom, 14) };
  setHeight(fromAbove() ? position[2] + 1.3 * level.body : Infinity);
}

function pointerAt(event) {
  return [camera.x + (event.offsetX - canvas.clientWidth / 2) / camera.zoom, camera.y - (event.offsetY - canvas.clientHeight / 2) / camera.zoom];
}

function zoomBy(factor, [x, y] = [camera.x, camera.y]) {
  const zoom = Math.max(0.005, Math.min(300, camera.zoom * factor)), kept = camera.zoom / zoom;
  camera = { x: x + (camera.x - x) * kept, y: y + (camera.y - y) * kept, zoom };
  redrawSoon();
}

async function show(number) {
  level = await load(report.levels[number]);
  chosen = null;
  document.querySelectorAll("header button").forEach((button, i) => button.setAttribute("aria-current", i === number));
  Object.assign($("height"), { min: Math.floor(level.low[2]), max: Math.ceil(level.high[2] + 2 * level.body) });
  showFacts();
  showLegend();
  $("height").value = $("height").max;
  $("height-text").textContent = "the top";
  fit();
}

report.levels.forEach((data, number) => {
  document.querySelector("header").append(element("button", { onclick: () => show(number) }, data.title, " ", badge(data)));
});
canvas.addEventListener("wheel", (event) => {
  event.preventDefault();
  zoomBy(Math.exp(-Math.max(-200, Math.min(200, event.deltaY * (event.deltaMode ? 30 : 1))) / 400), pointerAt(event));
}, { passive: false });
canvas.onpointerdown = (event) => canvas.setPointerCapture(event.pointerId);
canvas.onpointermove = (event) => {
  if (!event.buttons) return draw(pointerAt(event));
  camera = { ...camera, x: camera.x - event.movementX / camera.zoom, y: camera.y + event.movementY / camera.zoom };
  redrawSoon();
};
canvas.ondblclick = (event) => zoomBy(2, pointerAt(event));
$("zoom-in").onclick = () => zoomBy(1.6);
$("zoom-out").onclick = () => zoomBy(1 / 1.6);
$("fit").onclick = $("view").onchange = fit;
$("roofs").onchange = drawLevel;
$("height").oninput = () => setHeight($("height").valueAsNumber);
$("lower").onclick = () => stepStorey(-1);
$("higher").onclick = () => stepStorey(1);
document.onkeydown = (event) => {
  const way = { PageUp: 1, PageDown: -1 }[event.key];
  if (!way) return;
  event.preventDefault();
  stepStorey(way);
};
window.onresize = () => level && drawLevel();
show(0);

// What there is to say of a level, as sections of entries. The list and the map are both made from them.
//
// An entry has a `sign`, an `ink` and a `text`, and may have:
//   disc       whether its sign is on a disc         detail     a second line
//   position   its place, which gets a pin           recording  the file name of its run
//   name       what its run is called                span       the two times of its part of that run
//   lines      the lines that are always drawn       extras     those that are drawn while it is chosen
//   shows      more places to keep in sight            kind       its name in the legend
//   floor      the kind of floor that it picks out   labels     the words on the map while it is chosen
// A line has a `kind`, and either `points` (a list of strokes), `triangles` to outline, or a ball's `centre` and `radius`.

const SIGNS = {
  collectible: "◆", checkpoint: "⚑", gate: "∩", key: "⚷", switch: "◉", teleporter: "◎", pad: "▲",
  fell: "▼", died: "✖", respawned: "↺", "gave up": "■",
};
const LINES = {
  run: { ink: INK.run, width: 2, name: "quickest run" },
  easiest: { ink: INK.easiest, width: 2, dashes: "1 5", name: "easiest way" },
  route: { ink: INK.route, width: 1.5, dashes: "6 5", name: "route" },
  jump: { ink: INK.jump, width: 3.5, name: "jump" },
  track: { ink: INK.moving, width: 1, dashes: "2 4", name: "track of a moving solid" },
  teleport: { ink: INK.teleporter, width: 1.2, dashes: "8 4 1 4", name: "teleport" },
  way: { ink: INK.chosen, width: 3, name: "way from the spawn" },
  try: { ink: INK.finding, width: 3.5, name: "best try" },
  fall: { ink: INK.finding, width: 1.5, dashes: "2 5" },
  gap: { ink: INK.unsure, width: 2, dashes: "3 5", name: "gap" },
  end: { ink: INK.unsure, width: 9 },
  solid: { ink: INK.finding, width: 4, name: "solid involved" },
  mover: { ink: INK.moving, width: 4 },
  goal: { ink: INK.run, width: 2.5 },
  stretch: { ink: INK.gained, width: 4, name: "timed stretch" },
  wire: { ink: INK.wire, width: 1.5, dashes: "3 4", name: "leads to" },
};
const RUN_UP = 1; // The seconds of a run that are played before a jump.
const MOST_OUTLINED = 1500; // triangles. A box stands in for a solid that has more.
const MOST_PLACES = 20; // of people's falls and deaths

// Halves go to the even number, as they do in the terminal.
const whole = (value, useGrouping) => value.toLocaleString("en", { maximumFractionDigits: 0, roundingMode: "halfEven", signDisplay: "negative", useGrouping });
const place = (position) => `(${position.map((value) => whole(value, false)).join(", ")})`;
const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const sentence = (text) => capital(text) + (/[.!?]$/.test(text) ? "" : ".");
const amount = (value) => whole(value, true);
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const letters = (n) => (n >= 26 ? letters(Math.floor(n / 26) - 1) : "") + String.fromCharCode(65 + (n % 26));
const note = (text, sign = "•", ink = INK.muted) => ({ sign, ink, text: sentence(text) });

// The triangles of some of the level's parts, or of the box round them.
function outlineOf(level, parts, box) {
  const triangles = parts.flatMap((part) => level.solids.get(part) ?? []);
  if (triangles.length && triangles.length <= MOST_OUTLINED) return triangles;
  const [low, high] = box ?? boxRound(triangles.flat()), corner = (bits) => [0, 1, 2].map((k) => (bits >> k & 1 ? high : low)[k]);
  return box || triangles.length ? [[0, 1, 3], [0, 3, 2], [0, 1, 5], [0, 5, 4], [0, 2, 6], [0, 6, 4]].map((face) => face.map(corner)) : [];
}

// When a try has peaked and dropped too far to get onto the far side. From above, the fall that follows would look like a success.
function timeOfFailure(level, run, from, far) {
  const steps = run.steps.filter(({ t }) => t >= from), peak = steps.reduce((a, b) => (b.at[2] > a.at[2] ? b : a), steps[0]);
  const low = Math.min(far[2], run.at(from)[2]) - level.step;
  return steps.find(({ t, at }) => t > peak.t && at[2] < low)?.t ?? run.end;
}

function findingEntry(level, finding, sign, name) {
  const { position, recording, gap, reason, solids = [] } = finding, run = level.runs.get(recording);
  const entry = { sign, name, position, recording, disc: true, ink: reason ? INK.muted : INK.finding, text: sentence(finding.text), labels: [] };
  entry.detail = reason && `Accepted: ${sentence(reason)}`;
  entry.extras = solids.map(({ box, part = -1 }) => ({ kind: "solid", triangles: outlineOf(level, [part], box) }));
  if (run) {
    const tried = finding.try_from == null ? run.end : run.timeAt(finding.try_from);
    entry.extras.push({ kind: "way", points: run.lines(0, tried) });
    const failed = gap && tried < run.end ? timeOfFailure(level, run, tried, gap[1]) : run.end;
    if (tried < failed) entry.extras.push({ kind: "try", points: run.lines(tried, failed) });
    if (failed < run.end) entry.extras.push({ kind: "fall", points: run.lines(failed) });
  }
  if (gap) {
    const [across, rise] = [Math.hypot(gap[1][0] - gap[0][0], gap[1][1] - gap[0][1]), gap[1][2] - gap[0][2]];
    const height = Math.abs(rise) < 0.05 ? "" : `, ${Math.abs(rise).toFixed(1)} m ${rise > 0 ? "up" : "down"}`;
    entry.extras.splice(solids.length, 0, { kind: "gap", points: [gap] }, { kind: "end", points: gap.map((end) => [end, end]) });
    entry.labels.push({ beside: gap, text: `${across.toFixed(1)} m across${height}` });
    entry.shows = gap;
  }
  return entry;
}

// A recording that is both the quickest and the easiest is one entry, with one time.
function runEntries(level) {
  const roles = [["run", "quickest run", "━"], ["easiest", "easiest way", "┈"], ["route", "route", "╍"]].filter(([role]) => level[role]);
  const entries = roles.filter(([role], i) => roles.findIndex(([other]) => level[other] === level[role]) === i).map(([role, , sign]) => {
    const recording = level[role], run = level.runs.get(recording), points = run?.lines() ?? [];
    const name = `The ${roles.filter(([other]) => level[other] === recording).map(([, words]) => words).join(", also the ")}`;
    const jumps = recording === level.easiest && level.jumps.length ? `, with the ${level.jumps.length > 1 ? `${level.jumps.length} jumps` : "jump"} below` : "";
    return { sign, name, recording, ink: LINES[role].ink, text: `${name}${run ? `: ${run.time} s` : ""}${jumps}.`, lines: [{ kind: role, points }] };
  });
  return [...entries, ...(level.shortcut ? [{ ...note(level.shortcut.text, "!", INK.run), disc: true, position: level.shortcut.position }] : [])];
}

// An entry for a part of a run, from one place to another.
function partOfRun(level, recording, kind, { from, to, during }) {
  const run = level.runs.get(recording), move = run && during?.map((time) => run.timeAt(time));
  const span = move && kind === "jump" ? [from, to].map((end) => run.timeNearest(end, move)) : move; // without its run-up
  const known = span && span[1] > span[0];
  const line = { kind, points: known ? run.lines(...span) : [[from, to]] };
  return { disc: true, ink: LINES[kind].ink, position: from, shows: [from, to], recording, span: known ? [Math.max(0, span[0] - RUN_UP), span[1]] : null, line };
}

function jumpEntry(level, jump, i) {
  const { line, ...entry } = partOfRun(level, level.easiest, "jump", jump);
  const timing = jump.timing == null ? "" : `, and ${jump.timing.toFixed(2)} s to set off in`;
  const text = `${jump.spare.toFixed(2)} m to spare, ${jump.window.toFixed(2)} s to press in${timing}.`;
  const detail = `${capital(jump.technique || "jump")} from ${place(jump.from)} to ${place(jump.to)}`;
  return { ...entry, sign: letters(i), text, detail, lines: [line], extras: [{ kind: "end", points: [[jump.to, jump.to]] }] };
}

function stretchEntry(level, stretch, i) {
  const { line, ...entry } = partOfRun(level, level.run, "stretch", stretch);
  return { ...entry, sign: `T${i + 1}`, text: `${stretch.spare.toFixed(1)} s to spare.`, detail: capital(stretch.text), extras: [line] };
}

function markerEntry(level, { kind, number, position, reached, recording }) {
  const name = `${capital(kind)} ${number}`, run = level.runs.get(recording);
  const text = `${name} at ${place(position)}: ${reached ? `reached${run ? ` in ${run.time} s` : ""}` : "not reached"}.`;
  return { sign: SIGNS[kind] ?? "●", kind, ink: reached ? INK.plain : INK.finding, name, text, position, recording, extras: run && [{ kind: "way", points: run.lines() }] };
}

function partEntry({ kind, text, position, to }) {
  const links = to.length ? [{ kind: kind === "teleporter" ? "teleport" : "wire", points: to.map((end) => [position, end]) }] : [];
  const ends = { kind: "end", points: to.map((end) => [end, end]) }, always = kind === "teleporter";
  const ink = { teleporter: INK.teleporter, switch: INK.wire, key: INK.unsure }[kind] ?? INK.plain;
  return { sign: SIGNS[kind], kind, ink, text: sentence(text), position, shows: [position, ...to], lines: always ? links : [], extras: always ? [ends] : [...links, ends] };
}

function floorEntries({ floor }) {
  const order = [PLAYED, PREDICTED, TRAPPED, OUT_OF_BOUNDS, NO_WAY_FOUND, ...FLOORS.keys()];
  return [...new Set(order)].filter((kind) => floor.areas[kind] >= 0.5).map((kind) => (
    { sign: FLOORS[kind].striped ? "▨" : "■", ink: `rgb(${FLOORS[kind].color})`, text: `${FLOORS[kind].text}: ${amount(floor.areas[kind])} m².`, floor: kind }
  ));
}

function changeEntries({ changes }) {
  if (changes?.length === 0) return [note("nothing has changed")];
  return (changes ?? []).map(({ kind, text, position }) => ({ ...note(text, { lost: "−", gained: "+" }[kind] ?? "Δ", INK[kind] ?? INK.plain), disc: true, position }));
}

function peopleEntries({ plays }) {
  if (!plays) return [];
  return [
    note(`${plays.finishes.length} of ${counted(plays.attempts, "attempt")} finished, in ${counted(plays.recordings, "recording")}`),
    ...plays.places.slice(0, MOST_PLACES).map(({ kind, position, count }) => ({ ...note(`${kind} at ${place(position)}: ${count}×`, SIGNS[kind], INK.visit), disc: true, position })),
    ...(plays.notes ?? []).map((text) => note(text)),
    ...plays.skipped.map((text) => note(`left out: ${text}`)),
  ];
}

function sectionsOf(level) {
  const spawn = { ...note(`spawn at ${place(level.spawn)}`, "S", INK.plain), kind: "spawn", disc: true, position: level.spawn };
  const goal = level.goal && { ...note(`goal at ${place(level.goal)}`, "★", INK.run), kind: "goal", position: level.goal, recording: level.run };
  if (level.goal_region) goal.lines = [{ kind: "goal", ...level.goal_region }];
  const markers = level.markers.toSorted((a, b) => a.reached - b.reached).map((marker) => markerEntry(level, marker));
  return Object.entries({
    Findings: level.findings.map((finding, i) => findingEntry(level, finding, `${i + 1}`, `Finding ${i + 1}`)),
    "Not checked": level.unchecked.map((text) => note(text, "?", INK.unsure)),
    Changes: changeEntries(level),
    Runs: runEntries(level),
    "Timed stretches": level.stretches.map((stretch, i) => stretchEntry(level, stretch, i)),
    "Jumps, hardest first": level.jumps.map((jump, i) => jumpEntry(level, jump, i)),
    People: peopleEntries(level),
    "Accepted findings": level.accepted.map((finding, i) => findingEntry(level, finding, "✓", `Accepted finding ${i + 1}`)),
    Notes: level.notes.map((text) => note(text)),
    Floor: floorEntries(level),
    Markers: [spawn, goal, ...markers].filter(Boolean),
    Parts: level.parts.map(partEntry),
  }).filter(([, entries]) => entries.length);
}

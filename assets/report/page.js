// The page: the levels' tabs, the list of entries, the legend, the replay's command, and the keys.

const report = JSON.parse($("data").textContent);
const MOST_OPEN = 30; // A section of markers or parts that has more entries starts closed.

let opening = -1; // The level that was last asked for.

// A level's address is its name, since the levels change places when one is tested again.
function addressOf({ name, level }) {
  const shared = report.levels.filter((other) => other.name === name).length > 1;
  return `#${encodeURIComponent((shared ? level : name).toWellFormed())}`;
}

function badge({ verdict, findings, complete, only }) {
  const [text, look] = verdict === "blocked" ? [verdict, "bad"] : verdict === "undecided" ? [verdict, "unsure"]
    : findings.length ? [counted(findings.length, "finding"), "bad"] : complete ? [only ? verdict : "clean", "good"] : ["incomplete", "unsure"];
  return element("span", { className: `badge ${look}` }, text);
}

// Choosing an entry again goes back to it.
function choose(entry, stay = false) {
  for (const other of map.entries) other.button?.setAttribute("aria-current", other === entry);
  map.mark(entry);
  if (map.level.runs.has(entry?.recording)) player.load(entry.recording, entry.span);
  else player.load($("run").value);
  if (entry?.option) entry.option.selected = true; // Several entries may share a recording.
  entry && !stay ? map.goTo(entry) : map.paint();
}

function chooseAndShowInList(entry) {
  choose(entry);
  entry.button.closest("details").open = true;
  entry.button.scrollIntoView({ block: "nearest" });
}

function showCommand({ recording, text }) {
  $("replay-what").textContent = text;
  $("command").value = map.level.commands[recording];
  $("recording").href = `./${encodeURIComponent(recording)}`;
  $("copied").textContent = "";
  $("replay").showModal();
}

async function copyCommand() {
  try {
    await navigator.clipboard.writeText($("command").value);
    $("copied").textContent = "Copied.";
  } catch {
    $("command").select();
    $("copied").textContent = "The browser doesn't allow that. The command is selected, to copy with the keyboard.";
  }
}

// A place, or a figure and its unit, stays on one line.
const unbroken = (text) => text.split(/(\(-?\d+, -?\d+, -?\d+\)|\b\d[\d.,]* [ms]\b|\bline \d+)/).map((words, i) => (i % 2 ? element("span", { className: "figure" }, words) : words));

function rowOf(level, entry) {
  const words = [signOf(entry), element("span", {}, ...unbroken(entry.text), entry.detail && element("small", {}, ...unbroken(entry.detail)))];
  if (entry.position || entry.recording || entry.floor !== undefined) entry.button = element("button", { className: "entry", onclick: () => choose(entry) }, ...words);
  const replay = entry.name && level.commands[entry.recording]
    && element("button", { className: "replay", ariaLabel: `Replay: ${entry.name}`, onclick: () => showCommand(entry) }, "Replay");
  return element("div", { className: "row" }, entry.button ?? element("div", { className: "entry" }, ...words), replay);
}

function showFacts(level, sections) {
  const share = level.floor_area ? Math.round(100 * level.reached_area / level.floor_area) : 0;
  const bars = floorEntries(level).map(({ floor, ink, text }) => element("div", { title: text, style: `flex: ${level.floor.areas[floor]}; background: ${ink}` }));
  $("facts").replaceChildren(
    element("h2", {}, level.title, " ", badge(level)),
    element("p", {}, level.summary !== level.verdict && `${sentence(level.summary)} `, level.only && "Only the goal was asked about."),
    element("div", { className: "meter", hidden: !level.floor_area }, ...bars),
    element("p", { className: "muted", hidden: !level.floor_area }, `Reached ${amount(level.reached_area)} of ${amount(level.floor_area)} m² of floor (${share}%)${level.only || !level.complete ? " before the search stopped" : ""}.`),
    ...sections.map(([title, entries]) => element(
      "details", { open: entries.length <= MOST_OPEN || !["Markers", "Parts"].includes(title) },
      element("summary", {}, title), ...entries.map((entry) => rowOf(level, entry)),
    )),
  );
  $("facts").scrollTop = 0;
}

// It has all that the level's map can show, whatever is chosen, so that choosing doesn't resize the map.
function showLegend(level, entries) {
  const faces = new Set(level.faces.map((face) => face.kind)), lines = new Set(entries.flatMap(linesOf).map((line) => line.kind));
  if (level.tracks.length) lines.add("track");
  const items = [
    ...floorEntries(level).map((entry) => [FLOORS[entry.floor].name, entry]),
    ["wall", { sign: "│", ink: INK.wall }], ["no footing", { sign: "■", ink: INK.steep }],
    ...[[CLIMBABLE, "climbable", "│", INK.climb], [MOVING, "moving", "│", INK.moving], [DEADLY, "deadly", "■", INK.deadly], [WATER, "water", "■", INK.water]]
      .filter(([kind]) => faces.has(kind)).map(([, name, sign, ink]) => [name, { sign, ink }]),
    ...Object.entries(LINES).filter(([kind, { name }]) => name && lines.has(kind)).map(([kind, { name, ink, dashes }]) => [name, { sign: kind === "solid" ? "▣" : dashes ? "┅" : "━", ink }]),
    ...entries.filter((entry) => entry.kind).map((entry) => [entry.kind, entry]),
    ...[["lost", "lost", INK.lost], ["gained", "gained", INK.gained], ["visits", "where people went", INK.visit]]
      .filter(([key]) => level[key]?.length).map(([, name, ink]) => [name, { sign: "■", ink }]),
  ];
  $("legend").replaceChildren(...[...new Map(items)].map(([name, look]) => element("span", {}, signOf(look), " ", name)));
}

async function openLevel(number) {
  opening = number;
  document.body.ariaBusy = true;
  const level = await loadLevel(report.levels[number]);
  if (opening !== number) return;
  const sections = sectionsOf(level), entries = sections.flatMap(([, own]) => own);
  const runs = entries.filter((entry) => entry.name && level.runs.has(entry.recording));
  [...$("levels").children].forEach((tab, i) => (tab.ariaCurrent = i === number));
  $("levels").children[number].scrollIntoView({ block: "nearest", inline: "nearest" });
  $("run").replaceChildren(...runs.map((entry) => (entry.option = new Option(entry.name, entry.recording))));
  $("run").onchange = () => chooseAndShowInList(runs[$("run").selectedIndex]);
  showFacts(level, sections);
  showLegend(level, entries);
  measureTheMap();
  map.show(level, entries, chooseAndShowInList);
  map.mark(null);
  player.load(level.runs.has(level.run) ? level.run : runs[0]?.recording);
  map.fit();
  if (level.findings.length) choose(entries[0], true);
  document.body.ariaBusy = false;
}

const entryButtons = () => [...$("facts").querySelectorAll("summary, [open] button.entry")];
const KEYS = {
  "+": () => $("zoom-in").click(), "=": () => $("zoom-in").click(), "-": () => $("zoom-out").click(),
  f: () => map.fit(), p: () => $("play").click(), m: () => $("map").focus(), l: () => (map.chosen?.button ?? entryButtons()[0]).focus(),
  escape: () => choose(null), pageup: () => map.stepStorey(1), pagedown: () => map.stepStorey(-1),
};

document.onkeydown = (event) => {
  const action = KEYS[event.key.toLowerCase()], taken = event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey;
  if (!action || taken || $("replay").open || !map.level) return;
  event.preventDefault();
  action();
};
$("facts").onkeydown = (event) => {
  const way = { ArrowDown: 1, ArrowUp: -1 }[event.key], buttons = entryButtons();
  if (!way) return;
  event.preventDefault();
  buttons[buttons.indexOf(event.target.closest(".row")?.firstChild ?? event.target) + way]?.focus();
};
$("copy").onclick = copyCommand;
$("key").open = innerWidth > 900 && innerHeight > 650;
$("levels").append(...report.levels.map((data) => element("button", { onclick: () => (location.hash = addressOf(data)) }, data.title, " ", badge(data))));
listenToTheMap();
listenToThePlayer();
// The address keeps the level, for reloading after another playtest. It opens at the first that needs attention.
window.onhashchange = () => {
  const asked = report.levels.findIndex((data) => addressOf(data) === location.hash);
  const troubled = report.levels.findIndex((data) => data.findings.length || !data.complete);
  openLevel(asked < 0 ? Math.max(0, troubled) : asked);
};
window.onhashchange();

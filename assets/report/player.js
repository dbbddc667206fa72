// Playing and scrubbing a run on the map.

const SCRUB_STEPS = { ArrowLeft: -0.1, ArrowDown: -0.1, ArrowRight: 0.1, ArrowUp: 0.1, PageDown: -2, PageUp: 2 }; // seconds

const player = {
  run: null, span: [0, 0], t: 0, frame: 0,

  // A span is the part of the run that Play goes through.
  load(recording, span) {
    this.run = map.level.runs.get(recording);
    this.span = span ?? [0, this.run?.end ?? 0];
    $("run").value = recording;
    $("time").max = this.run?.end ?? 0;
    $("play").disabled = $("time").disabled = $("run").disabled = $("speed").disabled = !this.run;
    this.pause();
    this.seek(this.span[0], false);
  },

  seek(t, shown = true) {
    const { run } = this;
    $("time").value = this.t = clamp(t, 0, run?.end ?? 0);
    const now = this.t < run?.end ? Math.min(this.t, run.time).toFixed(1) : run?.time;
    $("time").ariaValueText = $("time-text").textContent = run ? `${now} of ${run.time} s` : "No run";
    map.showRunner(shown ? run.at(this.t) : null, shown ? run.posesAt(this.t) : []);
  },

  play() {
    if (this.t >= this.run.end || this.t === this.span[1]) this.seek(this.span[0]);
    const end = this.t < this.span[1] ? this.span[1] : this.run.end;
    let last;
    const advance = (now) => {
      this.seek(Math.min(end, this.t + (now - (last ?? now)) / 1000 * $("speed").value));
      last = now;
      if (this.t < end) this.frame = requestAnimationFrame(advance);
      else this.pause();
    };
    this.frame = requestAnimationFrame(advance);
    $("play").textContent = "Pause";
  },

  pause() {
    cancelAnimationFrame(this.frame);
    this.frame = 0;
    $("play").textContent = "Play";
  },
};

function listenToThePlayer() {
  const scrub = (t) => {
    player.pause();
    player.seek(t);
  };
  $("play").onclick = () => (player.frame ? player.pause() : player.play());
  // The slider rounds its value, so that its end may fall short of the run's.
  $("time").oninput = ({ target }) => scrub(target.valueAsNumber > target.max - 1e-6 ? Infinity : target.valueAsNumber);
  $("time").onkeydown = (event) => {
    if (!(event.key in SCRUB_STEPS)) return;
    event.preventDefault();
    scrub(player.t + SCRUB_STEPS[event.key]);
  };
}

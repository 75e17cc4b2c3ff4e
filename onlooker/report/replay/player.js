// Plays and scrubs one recording, and keeps the model's output and the events in step with it.

const byId = (id) => document.getElementById(id);
const inSeconds = (ms) => `${(ms / 1000).toFixed(2)} s`;
/** So that a fault of 20 ms is seen, playing rests on it for this long. */
const REST_ON_A_FAULT_MS = 900;
/** Versions that came in a burst are played one by one: each shows for this long, or they share the second time. */
const [REST_ON_A_VERSION_MS, REST_ON_ALL_VERSIONS_MS] = [350, 6000];
/** Playing skips the middle of a longer wait in which nothing changes. */
const LONGEST_WAIT_MS = 2000;
const SNAP_PIXELS = 8;
const MOST_EVENTS = 300;
const MARKS_ACROSS = 1000;

class Player {
  recording = null;
  #stage = new Stage(byId("stage"));
  #frame = null;
  #ms = 0;
  #moment;
  #calls;
  #events;
  #failure;

  constructor() {
    byId("play").onclick = () => this.toggle();
    byId("back").onclick = () => this.step(-1);
    byId("forward").onclick = () => this.step(1);
    byId("next-broken").onclick = () => this.nextBroken();
    const scrubber = byId("scrubber");
    scrubber.onpointerdown = (event) => {
      scrubber.setPointerCapture(event.pointerId);
      this.#scrub(event);
    };
    scrubber.onpointermove = (event) => scrubber.hasPointerCapture(event.pointerId) && this.#scrub(event);
  }

  /** `failure` is the failed step's reason, for the moment that it points at. It is empty after a pass. */
  load(stored, style, failure) {
    this.pause();
    const recording = (this.recording = new Recording(stored));
    this.#failure = failure;
    this.#stage.load(recording, style);
    byId("note").textContent = stored.note;
    byId("next-broken").hidden = !recording.broken.length;
    byId("scrubber").ariaValueMax = recording.ms;
    this.#drawMarks();
    this.#listCalls();
    this.#listEvents();
    if (recording.broken.length) this.goTo(recording.broken[0]);
    else this.seek(recording.ms);
  }

  unload() {
    this.pause();
    this.recording = null;
  }

  goTo(moment) {
    this.pause();
    this.#show(moment.ms, moment);
  }

  seek(ms) {
    this.pause();
    this.#show(ms, this.recording.momentAt(ms));
  }

  step(by) {
    const { stops } = this.recording;
    const at = this.recording.stopAt(this.#moment);
    if (at + by >= stops.length) this.seek(this.recording.ms);
    else this.goTo(stops[Math.max(0, at + by)].shows);
  }

  nextBroken() {
    const { broken } = this.recording;
    if (broken.length) this.goTo(broken.find((moment) => moment.index > this.#moment.index) ?? broken[0]);
  }

  toggle() {
    if (this.#frame !== null) return this.pause();
    const { recording } = this;
    if (this.#moment === recording.moments.at(-1)) this.#show(0, recording.moments[0]);
    byId("play").ariaLabel = "Pause";
    let before = performance.now();
    const tick = (now) => {
      if (now > before) before = now + this.#advance((now - before) * byId("speed").value);
      if (this.#ms >= recording.ms && this.#moment === recording.moments.at(-1)) this.pause();
      else this.#frame = requestAnimationFrame(tick);
    };
    this.#frame = requestAnimationFrame(tick);
  }

  pause() {
    cancelAnimationFrame(this.#frame);
    this.#frame = null;
    byId("play").ariaLabel = "Play";
  }

  /** Plays on by some time, but only as far as the next stop that needs a rest. Returns for how long to rest. */
  #advance(by) {
    const { recording } = this;
    const [from, now] = [this.#ms, this.#moment];
    const changes = [now.ms, recording.moments[now.index + 1]?.ms ?? recording.ms];
    for (const { progress } of recording.model) {
      const at = lastWhere(progress, ([ms]) => ms <= from);
      changes[0] = Math.max(changes[0], progress[at]?.[0] ?? 0);
      changes[1] = Math.min(changes[1], progress[at + 1]?.[0] ?? Infinity);
    }
    const idle = from - changes[0] > LONGEST_WAIT_MS / 2;
    const to = Math.min(recording.ms, Math.max(from + by, idle ? changes[1] - LONGEST_WAIT_MS / 2 : 0));
    const wasSound = !recording.brokenAt(now).length;
    const fault = wasSound && recording.broken.find((moment) => moment.index > now.index && moment.ms <= to);
    const at = recording.stopAt(now);
    const [next, afterNext] = [recording.stops[at + 1]?.shows, recording.stops[at + 2]?.shows];
    const rest = Math.min(REST_ON_A_VERSION_MS, REST_ON_ALL_VERSIONS_MS / recording.stops.length);
    if (next?.ms <= to && next !== fault && rest > 1) {
      this.#show(next.ms, next);
      return Math.max(0, rest - ((afterNext?.ms ?? recording.ms) - next.ms)) / byId("speed").value;
    }
    this.#show(fault ? fault.ms : to, fault || recording.momentAt(to));
    return fault ? REST_ON_A_FAULT_MS : 0;
  }

  #scrub({ clientX }) {
    const { recording } = this;
    const { left, width } = byId("scrubber").getBoundingClientRect();
    const ms = Math.min(1, Math.max(0, (clientX - left) / width)) * recording.ms;
    const distance = (moment) => (Math.abs(moment.ms - ms) / recording.ms) * width;
    // A fault may be narrower than a pixel.
    const near = recording.broken.filter((moment) => distance(moment) < SNAP_PIXELS);
    if (!near.length || recording.brokenAt(recording.momentAt(ms)).length) this.seek(ms);
    else this.goTo(near.reduce((best, moment) => (distance(moment) < distance(best) ? moment : best)));
  }

  #show(ms, moment) {
    const { recording } = this;
    [this.#ms, this.#moment] = [ms, moment];
    const broken = recording.brokenAt(moment);
    const label = recording.stops[recording.stopAt(moment)]?.moment.label ?? "";
    this.#showFaults(broken, recording.moments.find((each) => each.kind === "gap" && each.ms <= ms && ms < each.until));
    this.#stage.show(moment, broken);
    this.#showCalls(ms);
    for (const [event, row] of this.#events) row.classList.toggle("later", event.index > moment.index);
    const latest = this.#events.findLast(([event]) => event.index <= moment.index)?.[1];
    if (latest) byId("events").scrollTop = latest.offsetTop - byId("events").clientHeight / 3;
    byId("time").textContent = inSeconds(ms);
    byId("label").textContent = label;
    const scrubber = byId("scrubber");
    scrubber.style.setProperty("--at", this.#percent(ms));
    scrubber.ariaValueNow = Math.round(ms);
    scrubber.ariaValueText = `${inSeconds(ms)}, ${label}${broken.length ? ", broken" : ""}`;
  }

  #faultsOf(moment) {
    return moment.faults ?? [this.#failure];
  }

  #showFaults(broken, gap) {
    const lines = [...new Set(broken.flatMap((moment) => this.#faultsOf(moment)))];
    if (lines.length && !this.#failure) lines.push("No step of this scenario failed on that.");
    const unseen = gap ? `${gap.label}: the user may have seen versions that are missing here.` : "";
    const text = lines.join("\n") || unseen;
    if (byId("faults").textContent !== text) byId("faults").textContent = text;
    byId("player").classList.toggle("is-broken", lines.length > 0);
  }

  #percent(ms) {
    return `${(100 * Math.min(ms, this.recording.ms)) / this.recording.ms}%`;
  }

  #drawMarks() {
    const { recording } = this;
    const marks = new Map();
    for (const { moment } of recording.stops) {
      const kind = isBroken(moment) ? "broken" : moment.kind;
      const [start, end] = [moment.ms, recording.endOf(moment)];
      const place = [kind, ...[start, end].map((ms) => Math.round((MARKS_ACROSS * ms) / recording.ms))].join();
      if (marks.has(place)) continue;
      const mark = element("i", kind);
      Object.assign(mark.style, { left: this.#percent(start), width: this.#percent(Math.min(end, recording.ms) - start) });
      marks.set(place, mark);
    }
    byId("marks").replaceChildren(...marks.values());
  }

  #listCalls() {
    const { model } = this.recording;
    this.#calls = model.map((call, index) => ({
      ...call,
      title: model.length > 1 ? `Call ${index + 1}: ` : "",
      letters: [...call.text],
      heading: element("h3"),
      output: element("pre"),
    }));
    byId("player").classList.toggle("without-model", !model.length);
    const none = model.length ? "Not asked yet." : "The scripted model was not asked for this reply.";
    byId("model").replaceChildren(element("p", "", none), ...this.#calls.flatMap((call) => [call.heading, call.output]));
  }

  #showCalls(ms) {
    const panel = byId("model");
    panel.firstChild.hidden = this.#calls.some((call) => call.ms <= ms);
    for (const call of this.#calls) {
      const at = lastWhere(call.progress, ([sent]) => sent <= ms);
      const [before, length] = [call.progress[at - 1]?.[1] ?? 0, call.progress[at]?.[1] ?? 0];
      const over = ms >= (call.until ?? this.recording.ms);
      const state = over ? call.outcome : length ? "writing" : "no words yet";
      const heading = `${call.title}${length.toLocaleString("en")} characters, ${state}`;
      call.heading.hidden = call.output.hidden = call.ms > ms;
      if (call.heading.textContent === heading) continue;
      call.heading.textContent = heading;
      const split = over ? length : before;
      const [older, newest] = [call.letters.slice(0, split), call.letters.slice(split, length)];
      call.output.replaceChildren(older.join(""), element("mark", "", newest.join("")));
      panel.scrollTop = panel.scrollHeight;
    }
  }

  #listEvents() {
    // Of broken versions in a row that have the same faults, the first stands for all.
    let last;
    const events = this.recording.stops.map((stop) => stop.moment).filter((moment) => {
      if (moment.kind !== "version") return true;
      const [before, faults] = [last, isBroken(moment) && this.#faultsOf(moment).join()];
      last = faults;
      return faults && faults !== before;
    });
    const listed = events.filter((moment, index) => index < MOST_EVENTS || moment.blamed);
    this.#events = listed.map((moment) => {
      const details = [...(isBroken(moment) ? this.#faultsOf(moment) : []), moment.detail ?? ""].join("\n").trim();
      const text = element("span", "", element("b", "", moment.label), element("span", "", details));
      const row = element("button", isBroken(moment) ? "broken" : moment.kind, element("time", "", inSeconds(moment.ms)), text);
      row.onclick = () => this.goTo(this.recording.stops[this.recording.stopAt(moment)].shows);
      return [moment, row];
    });
    const more = events.length - listed.length;
    const rest = more ? [element("p", "", `${more.toLocaleString("en")} more are marked on the scrubber.`)] : [];
    byId("events").replaceChildren(...this.#events.map(([, row]) => row), ...rest);
  }
}

// One stored replay (see replay_file.py), and what showed at any moment of it.

const VERSIONS_BETWEEN_COPIES = 50;

async function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

/** The index of the last item that passes a test which, once failed, no later item passes. -1 if none does. */
function lastWhere(items, test) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(items[middle])) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

const isBroken = (moment) => Boolean(moment.faults || moment.blamed);

/** One part of the view, such as a message. It keeps a whole copy now and then, so that going back is quick. */
class Part {
  versions = [];
  #copies = [];
  #last = { index: -1, html: "" };

  versionAt(moment) {
    return lastWhere(this.versions, (version) => version.moment.index <= moment.index);
  }

  html(wanted) {
    const copy = this.#copies[Math.min(Math.floor(wanted / VERSIONS_BETWEEN_COPIES), this.#copies.length - 1)];
    const starts = [{ index: -1, html: "" }, copy, this.#last].filter((start) => start?.index <= wanted);
    let { index, html } = starts.reduce((best, start) => (start.index > best.index ? start : best));
    while (index < wanted) {
      const before = html;
      html = this.versions[++index].edit.map((piece) => (Array.isArray(piece) ? before.slice(...piece) : piece)).join("");
      if (index % VERSIONS_BETWEEN_COPIES === 0) this.#copies[index / VERSIONS_BETWEEN_COPIES] = { index, html };
    }
    this.#last = { index, html };
    return html;
  }
}

class Recording {
  parts = [];

  constructor(stored) {
    this.moments = stored.moments;
    this.model = stored.model;
    // The wait for further versions is mostly left out: it may be far longer than the reply.
    const last = Math.max(this.moments.at(-1).ms, ...this.model.map((call) => call.until ?? stored.ms));
    const showedAny = this.moments.some((moment) => moment.kind === "version" && moment.label);
    this.ms = Math.max(1, last, showedAny ? Math.min(stored.ms, Math.ceil(last * 1.1)) : stored.ms);
    this.moments.forEach((moment, index) => {
      moment.index = index;
      for (const [number, edit] of moment.edits ?? []) {
        const { versions } = (this.parts[number] ??= new Part());
        if (versions.length) versions.at(-1).moment.replaced ??= moment;
        versions.push({ moment, edit });
      }
    });
    // A stop is a moment with a label. It takes in the unlabelled ones that follow at once, such as the question.
    this.stops = [];
    for (const moment of this.moments) {
      const last = this.stops.at(-1);
      if (moment.label) this.stops.push({ moment, shows: moment });
      else if (last && moment.ms - last.moment.ms < 20 && !isBroken(last.moment)) last.shows = moment;
    }
    this.broken = this.moments.filter(isBroken);
  }

  momentAt(ms) {
    return this.moments[Math.max(0, lastWhere(this.moments, (moment) => moment.ms <= ms))];
  }

  /** The index of the last stop at or before a moment. */
  stopAt(moment) {
    return lastWhere(this.stops, (stop) => stop.moment.index <= moment.index);
  }

  /** The broken moments that hold at this one: itself, and those whose version still shows. */
  brokenAt(now) {
    const holds = (moment) => moment.edits && moment.index < now.index && !(moment.replaced?.index <= now.index);
    return this.broken.filter((moment) => moment === now || holds(moment));
  }

  /** For how long a moment is marked on the scrubber. */
  endOf(moment) {
    return moment.until ?? (isBroken(moment) && moment.edits ? (moment.replaced?.ms ?? this.ms) : moment.ms);
  }
}

// Draws every figure.picture. Times in its data are beats.
const Picture = (() => {
  const WIDEST = 1080, NARROW = 640, LEFT = 24, TOP = 16, CHORD_LINE = 16, LEAD_IN_BEATS = 4;
  const ruler = Object.assign(document.createElement("canvas").getContext("2d"), { font: "600 13px system-ui, sans-serif" });
  const NAMES = ["C", "D♭", "D", "E♭", "E", "F", "F♯", "G", "A♭", "A", "B♭", "B"];
  const nameOf = (pitch) => NAMES[pitch % 12] + (Math.floor(pitch / 12) - 1);

  function add(parent, tag, attributes, text) {
    const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    if (text !== undefined) element.textContent = text;
    return parent.appendChild(element);
  }

  function clock(tempos) {
    const marks = [];
    for (const [beat, bpm] of tempos) {
      const last = marks.at(-1);
      marks.push({ beat, bpm, seconds: last ? last.seconds + ((beat - last.beat) * 60) / last.bpm : 0 });
    }
    const markAt = (key, value) => marks.findLast((mark) => mark[key] <= value) ?? marks[0];
    return {
      seconds: (beat, mark = markAt("beat", beat)) => mark.seconds + ((beat - mark.beat) * 60) / mark.bpm,
      beat: (seconds, mark = markAt("seconds", seconds)) => mark.beat + ((seconds - mark.seconds) * mark.bpm) / 60,
    };
  }

  const spans = (data) => data.chords.map((chord, i) => [...chord, data.chords[i + 1]?.[0] ?? data.barlines.at(-1)]);

  // A take with no band gets roots, held chords and a hi-hat, so that the lines are heard against the changes.
  function backing(data) {
    const parts = { bass: [], comping: [], drums: [] };
    for (const [start, , bass, core, , end] of spans(data)) {
      if (bass === null) continue;
      for (let beat = start; beat < end; beat += 2) parts.bass.push([beat, Math.min(1.8, end - beat), 36 + bass, 85]);
      for (const tone of core.slice(1)) parts.comping.push([start, end - start - 0.1, 52 + ((tone + 8) % 12), 85]);
    }
    data.barlines.slice(1).forEach((end, bar) => {
      for (let beat = 0; data.barlines[bar] + beat < end; beat++)
        parts.drums.push([data.barlines[bar] + beat, 0.1, 42, beat % 2 ? 95 : 55]);
    });
    return parts;
  }

  function score(data) {
    const time = clock(data.tempos);
    const banded = ["bass", "comping", "drums"].some((part) => data.notes[part]?.length);
    return Object.entries({ ...data.notes, ...(banded ? {} : backing(data)) })
      .flatMap(([voice, notes]) =>
        notes.map(([onset, length, pitch, velocity]) => {
          const start = time.seconds(onset);
          return [start, time.seconds(onset + length) - start, pitch, velocity, voice];
        }))
      .sort((a, b) => a[0] - b[0]);
  }

  // Rows hold whole bars, and end with a turn where they can: a call and its answer stand side by side.
  // The first also holds the beats of any pickup.
  function rowsOf(data, barCount) {
    const turnEnds = new Set(data.turns.map((turn) => turn.end));
    const rows = [];
    for (let start = 0; start < data.barlines.at(-1); start = rows.at(-1).end) {
      const later = data.barlines.filter((beat) => beat > start);
      const fitting = later.filter((beat, i) => i === 0 || (i < barCount && beat - start <= barCount * 5));
      rows.push({ start, end: fitting.findLast((beat) => turnEnds.has(beat)) ?? fitting.at(-1) });
    }
    const pickups = [...data.notes.player, ...data.notes.miles].filter(([onset, length]) => onset + length > -LEAD_IN_BEATS);
    rows[0].start = Math.max(Math.floor(pickups.reduce((first, note) => Math.min(first, note[0]), 0)), -LEAD_IN_BEATS);
    return rows;
  }

  // A name that would run into the one before goes on a lower line. Returns the number of lines.
  function drawChords(svg, chords, width, top) {
    const ends = [];
    for (const [start, symbol] of chords.filter(([, symbol], i) => symbol !== chords[i - 1]?.[1])) {
      const length = ruler.measureText(symbol).width, left = Math.max(Math.min(start + 2, width - length), 0);
      const line = [...ends, -1].findIndex((end) => end < left);
      ends[line] = left + length + 5;
      add(svg, "text", { class: "chord", x: left, y: top + (line + 1) * CHORD_LINE }, symbol);
    }
    return ends.length;
  }

  // The bass drum is lowest, then the toms and the snare, and the cymbals are on top.
  const drumHeight = (pitch) => (pitch <= 36 ? 0.1 : [41, 43, 45].includes(pitch) ? 0.3 : pitch <= 40 ? 0.5 : [47, 48, 50].includes(pitch) ? 0.7 : 0.9);

  function drawRow(roll, data, row, { width, beats, lowest, highest }) {
    const step = Math.min(5, 170 / (highest - lowest + 1));
    const bottom = TOP + (highest - lowest + 1) * step;
    const svg = add(roll, "svg", { role: "img", "aria-label": "Piano roll" });
    const x = (beat) => LEFT + ((Math.min(Math.max(beat, row.start), row.end) - row.start) * (width - LEFT - 1)) / beats;
    const y = (pitch) => TOP + (highest - pitch) * step;
    const shows = (start, end) => start < row.end && end > row.start;
    for (const { side, start, end, label, device } of data.turns.filter((turn) => shows(turn.start, turn.end))) {
      add(svg, "rect", { class: `turn ${side}`, x: x(start), y: TOP, width: x(end) - x(start), height: bottom - TOP });
      add(svg, "text", { class: `small ${side}`, x: x(start) + 22, y: TOP - 4 }, device && width >= NARROW ? `${label}: ${device}` : label);
    }
    const chords = spans(data).filter((span) => shows(span[0], span[5]));
    const lines = drawChords(svg, chords.map(([start, symbol]) => [x(start), symbol]), width, bottom);
    svg.setAttribute("viewBox", `0 0 ${width} ${bottom + lines * CHORD_LINE + 5}`);
    let tones = "";
    for (const [start, , , , classes, end] of chords) {
      for (let pitch = lowest; pitch <= highest; pitch++)
        if (classes.includes(pitch % 12)) tones += `M${x(start)} ${y(pitch)}H${x(end)}v${step}H${x(start)}z`;
    }
    add(svg, "path", { class: "tones", d: tones });
    data.barlines.forEach((beat, bar) => {
      if (beat < row.start || beat > row.end) return;
      add(svg, "path", { class: "barline", d: `M${x(beat)} ${TOP}V${bottom}` });
      if (beat === Math.max(row.start, 0) || (beat < row.end && data.turns.some((turn) => turn.start === beat)))
        add(svg, "text", { class: "small", x: x(beat), y: TOP - 4 }, data.bars[bar]);
    });
    for (const [beat, words] of data.marks.filter(([beat]) => beat >= row.start && beat < row.end))
      add(svg, "text", { class: "small mark", x: x(beat) + 3, y: TOP + 11 }, words);
    for (let pitch = Math.ceil(lowest / 12) * 12; pitch <= highest; pitch += 12)
      add(svg, "text", { class: "small", x: 0, y: y(pitch) + step }, nameOf(pitch));
    for (const side of ["player", "miles"]) {
      const motif = new Set(data.turns.flatMap((turn) => turn.motifs?.[side] ?? []).map((note) => `${note[0]} ${note[2]}`));
      for (const [onset, length, pitch, velocity] of data.notes[side].filter((n) => shows(n[0], n[0] + n[1]))) {
        const note = add(svg, "rect", {
          class: `key ${side}${motif.has(`${onset} ${pitch}`) ? " motif" : ""}`,
          x: x(onset), y: y(pitch), width: Math.max(x(onset + length) - x(onset) - 0.5, 2), height: step, rx: 1.5,
          "fill-opacity": Math.min(0.4 + velocity / 170, 1),
        });
        add(note, "title", {}, `${nameOf(pitch)}, velocity ${velocity}`);
      }
    }
    for (const [onset, , pitch] of data.notes.drumSolo.filter(([onset]) => onset >= row.start && onset < row.end))
      add(svg, "rect", { class: "hit miles", x: x(onset), y: bottom - drumHeight(pitch) * (bottom - TOP) - 4, width: 2.5, height: 8 });
    const cursor = add(svg, "path", { class: "cursor" });
    return {
      ...row,
      svg,
      beatAt: (share) => row.start + Math.max((share * width - LEFT) / (width - LEFT), 0) * beats,
      show: (beat) => cursor.setAttribute("d", beat >= row.start && beat < row.end ? `M${x(beat)} ${TOP}V${bottom}` : ""),
    };
  }

  function setUp(figure) {
    if (figure.dataset.ready) return;
    figure.dataset.ready = "yes";
    const data = JSON.parse(figure.querySelector("script").textContent);
    const roll = figure.querySelector(".roll"), width = Math.min(roll.clientWidth || WIDEST, WIDEST);
    const pitches = [...data.notes.player, ...data.notes.miles].map((note) => note[2]);
    const lowest = Math.max(pitches.reduce((a, b) => Math.min(a, b), 61) - 1, 0);
    const highest = pitches.reduce((a, b) => Math.max(a, b), 76) + 1;
    const rows = rowsOf(data, width < NARROW ? 4 : 8), beats = rows.reduce((most, row) => Math.max(most, row.end - row.start), 0);
    const drawn = rows.map((row) => drawRow(roll, data, row, { width, beats, lowest, highest }));
    Transport.setUp(figure, { rows: drawn, barlines: data.barlines, time: clock(data.tempos), score: () => score(data) });
  }

  // A picture inside a closed <details> waits until that opens, so a report on many takes loads at once.
  const setUpOpen = () => document.querySelectorAll("figure.picture").forEach((figure) => {
    if (!figure.closest("details:not([open])")) setUp(figure);
  });
  document.addEventListener("toggle", setUpOpen, true);
  setUpOpen();
  return { score };
})();

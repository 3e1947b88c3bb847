// Plays, pauses, seeks and loops one picture. Its position is in seconds.
const Transport = (() => {
  const RING_S = 1;
  const minutes = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

  function inSight(element) {
    const box = element.getBoundingClientRect();
    return box.bottom > 0 && box.top < innerHeight;
  }

  function setUp(figure, { rows, barlines, time, score }) {
    const button = figure.querySelector(".play"), slider = figure.querySelector(".seek");
    const loopButtons = [...(figure.closest(".playable")?.querySelectorAll("[data-from]") ?? [])];
    const start = time.seconds(rows[0].start), end = time.seconds(barlines.at(-1));
    let position = start, playing = false, loop = null, row = null, gains = {};
    slider.max = Math.ceil(end);

    // The page follows from row to row, unless the reader has scrolled away from the playhead.
    function moveTo(seconds, reveal) {
      position = seconds;
      const beat = time.beat(seconds), next = rows.find((one) => beat < one.end) ?? rows.at(-1);
      if (reveal || (playing && next !== row && inSight(row.svg))) next.svg.scrollIntoView({ block: "nearest" });
      row?.show(-Infinity);
      row = next;
      if (playing || seconds > start) row.show(beat);
      slider.value = seconds;
      figure.querySelector(".time").textContent = `${minutes(Math.min(Math.max(seconds, 0), end))} / ${minutes(end)}`;
    }

    function showState() {
      button.setAttribute("aria-pressed", playing);
      button.textContent = playing ? "Pause" : "Play";
      for (const one of loopButtons) one.setAttribute("aria-pressed", playing && one === loop);
    }

    function mix() {
      for (const box of figure.querySelectorAll("[data-part]"))
        if (box.dataset.part in gains) gains[box.dataset.part].gain.value = Number(box.checked);
    }

    function onStop() {
      playing = false;
      if (position >= end) moveTo(start);
      showState();
    }

    // `looped` is the button whose bars are to repeat, if any.
    function play(seconds, looped = null) {
      Sound.stop();
      loop = looped;
      const [from, until] = loop ? [loop.dataset.from, loop.dataset.to].map((beat) => time.seconds(Number(beat))) : [seconds, end + RING_S];
      playing = true;
      moveTo(from, true);
      gains = Sound.play(score(), from, until, { onTime: moveTo, onStop, loop: Boolean(loop) });
      mix();
      showState();
    }

    const pause = () => playing && Sound.stop();
    figure.addEventListener("change", mix);
    button.addEventListener("click", () => (playing ? pause() : play(position, loop)));
    slider.addEventListener("input", () => {
      const seconds = Number(slider.value) || start;
      loop = null;
      if (playing) play(seconds);
      else moveTo(seconds, true);
    });
    for (const one of loopButtons) one.addEventListener("click", () => (playing && loop === one ? pause() : play(0, one)));
    for (const { svg, beatAt } of rows)
      svg.addEventListener("click", (event) => {
        const box = svg.getBoundingClientRect(), beat = beatAt((event.clientX - box.left) / box.width);
        const barline = barlines.slice(0, -1).findLast((one) => one <= beat);
        play(barline ? time.seconds(barline) : start);
      });
    figure.closest("details")?.addEventListener("toggle", ({ target }) => target.open || pause());
    moveTo(start);
  }

  return { setUp };
})();

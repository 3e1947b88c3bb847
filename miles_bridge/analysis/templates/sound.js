"use strict";
// A small WebAudio synth. A note is [seconds, length in seconds, pitch, velocity, voice].
const Sound = (() => {
  const VOICES = {
    player: { partials: [1, 0.45, 0.2, 0.12, 0.05, 0.03], level: 0.3, fade: 0.7, pan: -0.3 },
    miles: { partials: [1, 0.08, 0.35, 0.3, 0.03, 0.1], level: 0.3, fade: 1.1, pan: 0.3 },
    bass: { partials: [1, 0.6, 0.25, 0.1], level: 0.26, fade: 0.5, pan: 0 },
    comping: { partials: [1, 0.15], level: 0.06, fade: 1.2, pan: 0 },
  };
  const AHEAD_S = 1.5;
  let context = null;
  let playing = null;

  function envelope(audio, to, start, end, level, fade) {
    const gain = audio.createGain();
    gain.gain.setValueAtTime(0, start);
    gain.gain.linearRampToValueAtTime(level, start + 0.004);
    gain.gain.setTargetAtTime(level * 0.1, start + 0.004, fade);
    gain.gain.setTargetAtTime(0, Math.max(end, start + 0.03), 0.025);
    gain.connect(to);
    return gain;
  }

  // Wires the voices to `output`, and returns the function that sounds one note at a time of the context's clock.
  function synth(audio, output, gains) {
    const buses = {}, waves = {};
    for (const voice of [...Object.keys(VOICES), "drums", "drumSolo"]) {
      const bus = (buses[voice] = new StereoPannerNode(audio, { pan: VOICES[voice]?.pan ?? 0 }));
      bus.connect(gains?.[voice === "drumSolo" ? "miles" : voice] ?? gains?.band ?? output);
      if (voice in VOICES) waves[voice] = new PeriodicWave(audio, { imag: [0, ...VOICES[voice].partials] });
    }
    const noise = audio.createBuffer(1, audio.sampleRate, audio.sampleRate);
    noise.getChannelData(0).forEach((_, i, samples) => (samples[i] = Math.random() * 2 - 1));
    return (start, [, length, pitch, velocity, voice]) => {
      const loudness = (velocity / 100) ** 1.6;
      let source;
      if (!(voice in VOICES)) {
        const kick = pitch <= 36;
        length = pitch >= 49 ? 0.35 : 0.06;
        source = new AudioBufferSourceNode(audio, { buffer: noise });
        const frequency = kick ? 140 : pitch < 42 ? 1500 : 7000;
        const filter = new BiquadFilterNode(audio, { type: kick ? "lowpass" : "highpass", frequency });
        const level = (kick ? 1 : voice === "drumSolo" ? 0.25 : 0.08) * loudness;
        source.connect(filter).connect(envelope(audio, buses[voice], start, start + length, level, length / 4));
      } else {
        const { level, fade } = VOICES[voice];
        source = new OscillatorNode(audio, { periodicWave: waves[voice], frequency: 440 * 2 ** ((pitch - 69) / 12) });
        source.connect(envelope(audio, buses[voice], start, start + length, level * loudness, fade));
      }
      source.start(start);
      source.stop(start + length + 0.25);
    };
  }

  function stop() {
    if (!playing) return;
    const { output, timer, onStop } = playing;
    playing = null;
    clearInterval(timer);
    output.gain.setTargetAtTime(0, context.currentTime, 0.01);
    setTimeout(() => output.disconnect(), 200);
    onStop();
  }

  // Plays sorted notes from `from` to `until` seconds, once or in a loop, and stops whatever else is playing.
  function play(notes, from, until, { onTime, onStop, loop }) {
    stop();
    context ??= new AudioContext();
    context.resume();
    const output = context.createGain();
    output.connect(context.createDynamicsCompressor()).connect(context.destination);
    const gains = Object.fromEntries(["player", "miles", "band"].map((part) => [part, context.createGain()]));
    Object.values(gains).forEach((gain) => gain.connect(output));
    const sound = synth(context, output, gains);
    const origin = context.currentTime + 0.12 - from;
    const coming = notes.filter((note) => note[0] >= from - 0.05 && note[0] < until - 0.05);
    const noteAt = (count) => {
      const note = coming[loop ? count % coming.length : count];
      return note && [note[0] + Math.floor(count / coming.length) * (until - from), ...note.slice(1)];
    };
    let next = 0;
    const tick = () => {
      const now = context.currentTime - origin, heard = Math.max(now - (context.outputLatency || 0), from);
      for (let note; (note = noteAt(next)) && note[0] < now + AHEAD_S; next++) sound(origin + note[0], note);
      if (loop) onTime(from + ((heard - from) % (until - from)));
      else if (now < until) onTime(heard);
      else stop();
    };
    playing = { output, onStop, timer: setInterval(tick, 25) };
    tick();
    return gains;
  }

  return { play, stop, synth };
})();

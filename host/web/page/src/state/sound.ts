// Plays the machine's notes with Web Audio, a little behind the picture.
import { signal } from "@preact/signals";
import type { Note, Stretch } from "../protocol";

const PEAK = 0.22; // of one voice, so that four never clip
const FADE = 0.0007; // a time constant: a change of volume is all but done in 2 ms
const NOISE = { levels: 65536, levelsAPeriod: 8, samplesALevel: 8 };
/** Seconds from when a stretch comes until it ends. The room between them absorbs late replies. */
const LEAD = { least: 0.025, usual: 0.045, most: 0.065 };

/** One wave of one voice. It never stops, so a change of pitch makes no click. */
interface Channel {
  gain: AudioParam;
  pitch: AudioParam;
  pitchOfOneHertz: number;
}

export const isMuted = signal(false);

const channels = new Map<string, Channel>();
let audio: AudioContext | undefined;
let noise: AudioBuffer | undefined;
/** When the last stretch ends, by the clock of `audio`. */
let horizon = -1;

/** Browsers allow this only in answer to a click or a key. */
export function wakeSound(): void {
  if (isMuted.value) return;
  try {
    audio ??= new AudioContext();
    audio.resume().catch(() => {});
  } catch {
    // This browser has no sound.
  }
}

export function toggleMute(): void {
  isMuted.value = !isMuted.value;
  if (isMuted.value) hush();
  else wakeSound();
}

export function hush(): void {
  horizon = -1;
  if (audio) silenceFrom(audio.currentTime);
}

document.addEventListener("visibilitychange", () => document.hidden && hush());

/** A stretch is squeezed or drawn out if it must be, so the sound never falls behind. */
export function play({ follows, seconds, notes, held }: Stretch): void {
  if (!follows) hush();
  if (!audio || isMuted.peek() || document.hidden) return;
  if (!follows && !notes.length && !held.length) return;
  const now = audio.currentTime;
  const length = seconds ?? LEAD.usual;
  const start = horizon >= now ? horizon : now + Math.max(LEAD.usual - length, 0);
  const lead = seconds === null ? LEAD.usual : start + seconds - now;
  horizon = Math.max(start, now + Math.min(Math.max(lead, LEAD.least), LEAD.most));
  silenceFrom(start);
  for (const note of notes) schedule(audio, note, start, horizon);
  for (const note of held) schedule(audio, note, horizon, horizon + 1);
}

function silenceFrom(time: number): void {
  for (const { gain, pitch } of channels.values()) {
    pitch.cancelScheduledValues(time);
    gain.cancelScheduledValues(time).setTargetAtTime(0, time, FADE);
  }
}

/** The note's own times 0 and 1 become `zero` and `one`. */
function schedule(context: AudioContext, note: Note, zero: number, one: number): void {
  const name = `${note.voice} ${note.wave}`;
  const channel = channels.get(name) ?? makeChannel(context, note.wave);
  channels.set(name, channel);
  const at = (time: number) => zero * (1 - time) + one * time;
  channel.pitch.setValueAtTime(note.hertz * channel.pitchOfOneHertz, at(note.start));
  channel.gain.setTargetAtTime(PEAK * note.volume, at(note.start), FADE);
  channel.gain.setTargetAtTime(0, at(note.end), FADE);
}

function makeChannel(context: AudioContext, wave: Note["wave"]): Channel {
  const volume = new GainNode(context, { gain: 0 });
  const source =
    wave === "noise"
      ? new AudioBufferSourceNode(context, { buffer: noiseFor(context), loop: true })
      : new OscillatorNode(context, { type: wave === "saw" ? "sawtooth" : wave });
  source.connect(volume).connect(context.destination);
  source.start();
  if ("frequency" in source)
    return { gain: volume.gain, pitch: source.frequency, pitchOfOneHertz: 1 };
  const pitchOfOneHertz = (NOISE.levelsAPeriod * NOISE.samplesALevel) / context.sampleRate;
  return { gain: volume.gain, pitch: source.playbackRate, pitchOfOneHertz };
}

/** Levels from -1 to 1 that seem random, and are the same each time. */
function noiseFor(context: AudioContext): AudioBuffer {
  if (noise) return noise;
  noise = context.createBuffer(1, NOISE.levels * NOISE.samplesALevel, context.sampleRate);
  const samples = noise.getChannelData(0);
  for (let at = 0, random = 1; at < samples.length; at += NOISE.samplesALevel) {
    random = (Math.imul(random, 1664525) + 1013904223) | 0;
    samples.fill(random / 2 ** 31, at, at + NOISE.samplesALevel);
  }
  return noise;
}

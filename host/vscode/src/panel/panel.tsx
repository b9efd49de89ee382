// Inside the panel: the page's display and sound, and a line that says where keys go.
import { batch, signal } from "@preact/signals";
import { render } from "preact";
import { useEffect } from "preact/hooks";
import { Display } from "../../../web/page/src/parts/Display";
import { focusKeyboard, makeKeyboard } from "../../../web/page/src/parts/keys";
import type { Picture } from "../../../web/page/src/protocol";
import { hush, isMuted, play, toggleMute, wakeSound } from "../../../web/page/src/state/sound";
import { Icon } from "../../../web/page/src/widgets/Icon";
import type { FromPanel, ToPanel } from "../messages";

declare function acquireVsCodeApi(): { postMessage(message: FromPanel): void };

const extension = acquireVsCodeApi();
const keyboard = makeKeyboard((key) => extension.postMessage({ key }));
const palette = signal<string[] | undefined>(undefined);
const picture = signal<Picture | undefined>(undefined);
const status = signal<ToPanel["status"]>(undefined);
const hasFocus = signal(false);
/** For the rest of the session, or a program that clears its text would shake the panel. */
const keepsText = signal(false);

function hear(news: ToPanel): void {
  if (news.palette) palette.value = news.palette;
  if (news.status && status.value === "ended") keepsText.value = false;
  if (news.status) status.value = news.status;
  if (news.status === "ended") hush();
  if (news.picture !== undefined) {
    picture.value = news.picture ?? undefined;
    const bitmap = picture.value?.bitmap;
    keepsText.value = Boolean(bitmap && (keepsText.value || !bitmap.isAlone));
  }
  if (news.isMuted !== undefined) {
    isMuted.value = news.isMuted;
    wakeSound();
  }
  if (news.sound) play(news.sound);
  extension.postMessage("heard");
}

function hint(): string {
  if (!status.value) return "";
  if (status.value === "ended") return "The program has ended.";
  if (status.value.state !== "running" || !status.value.takesKeys) return status.value.words;
  return hasFocus.value ? "Keys go to the program" : "Click the screen to give it keys";
}

function onMute(): void {
  toggleMute();
  extension.postMessage({ isMuted: isMuted.value });
  focusKeyboard(); // or Space would press the button again
}

function Panel() {
  const colours = palette.value;
  useEffect(() => {
    if (colours && document.hasFocus()) focusKeyboard();
  }, [colours]);
  const sound = `Turn the sound ${isMuted.value ? "on" : "off"}`;
  return (
    <main class={hasFocus.value && status.value !== "ended" ? "has-keys" : ""}>
      <header>
        <span class="hint" role="status">
          {hint().replaceAll("`", "")}
        </span>
        <button type="button" aria-label={sound} title={sound} onClick={onMute}>
          <Icon name={isMuted.value ? "muted" : "sound"} />
        </button>
      </header>
      {colours && (
        <Display
          {...{ picture, keyboard, hasFocus }}
          palette={colours}
          showsText={keepsText.value}
        />
      )}
    </main>
  );
}

addEventListener("message", ({ data }) => batch(() => hear(data)));
addEventListener("focus", focusKeyboard);
addEventListener("click", focusKeyboard);
for (const gesture of ["click", "keydown"]) addEventListener(gesture, wakeSound);
render(<Panel />, document.body);
extension.postMessage("loaded");

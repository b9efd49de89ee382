// Arrow buttons, and a way to the keyboard of a touch screen.
import { Icon } from "../widgets/Icon";

type Stroke = (key: string) => void;

export function TouchKeys({ down, up = () => {} }: { down: Stroke; up?: Stroke }) {
  const button = (key: "left" | "up" | "down" | "right" | "space") => (
    <button
      key={key}
      type="button"
      aria-label={key.charAt(0).toUpperCase() + key.slice(1)}
      onPointerDown={() => down(key)}
      onPointerUp={() => up(key)}
      onPointerLeave={() => up(key)}
      onClick={({ detail }) => detail === 0 && [down(key), up(key)]} // by keyboard
    >
      {key === "space" ? "Space" : <Icon name={key} />}
    </button>
  );
  // A touch screen shows its keyboard only for a text field.
  const onInput = ({ target }: Event) => {
    const field = target as HTMLInputElement;
    for (const key of field.value.match(/[ -~]/g) ?? []) down(key);
    field.value = "";
  };
  const onKeyDown = ({ key }: KeyboardEvent) => /^(Enter|Backspace)$/.test(key) && down(key);
  return (
    <div class="touch-keys">
      {(["left", "up", "down", "right", "space"] as const).map(button)}
      <input
        aria-label="Other keys"
        placeholder="abc"
        autocapitalize="off"
        {...{ onInput, onKeyDown }}
      />
    </div>
  );
}

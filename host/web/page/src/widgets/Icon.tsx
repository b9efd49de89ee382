// Line drawings on a grid of 16 by 16.
const PATHS = {
  run: "M4.5 2.5v11l9-5.5z",
  pause: "M5 3v10M11 3v10",
  step: "M2.5 8h8M7.5 4.5 11 8l-3.5 3.5M14 3.5v9",
  over: "M2 10a6 6 0 0 1 11.5-1.5M14 4.5v4h-4M8 12v.5",
  out: "M8 10.5v-8M4.5 6 8 2.5 11.5 6M8 13.5v.5",
  back: "M13.5 8h-8M8.5 4.5 5 8l3.5 3.5M2 3.5v9",
  runBack: "M8 3.5 3 8l5 4.5M13.5 3.5 8.5 8l5 4.5",
  interrupt: "M9.5 1.5 3.5 9H8l-1.5 5.5 6-7.5H8z",
  reset: "M3 6a5.5 5.5 0 1 1 0 4.5M2.5 2v4h4",
  sound: "M2 6h2.5L8 3v10l-3.5-3H2zM10.5 6a3 3 0 0 1 0 4M12.5 4a6 6 0 0 1 0 8",
  muted: "M2 6h2.5L8 3v10l-3.5-3H2zM10.5 6l4 4M14.5 6l-4 4",
  fold: "m4.5 6.5 3.5 3.5 3.5-3.5",
  close: "m4 4 8 8M12 4l-8 8",
  plus: "M8 3v10M3 8h10",
  minus: "M3 8h10",
  bug: "M5 6h6v4a3 3 0 0 1-6 0zM6 6a2 2 0 0 1 4 0M2 9h3M11 9h3M3 4.5 5 6M13 4.5 11 6M3 13.5l2.2-2M13 13.5l-2.2-2",
  share: "M8 10V2M5 5l3-3 3 3M3 9v4.5h10V9",
  settings: "M2 4.5h12M2 11.5h12M5.5 2.5v4M10.5 9.5v4",
  large: "M9.5 2.5h4v4M6.5 13.5h-4v-4M13.5 2.5 9.5 6.5M2.5 13.5l4-4",
  left: "m10 3-5 5 5 5",
  right: "m6 3 5 5-5 5",
  up: "m3 10 5-5 5 5",
  down: "m3 6 5 5 5-5",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

export function IconButton(props: { name: IconName; label: string; onClick: () => void }) {
  const { name, label, onClick } = props;
  return (
    <button type="button" class="quiet" aria-label={label} title={label} onClick={onClick}>
      <Icon name={name} />
    </button>
  );
}

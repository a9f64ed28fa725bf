// Numbers, dates and the server's sentences, as people read them.

const WHOLE = new Intl.NumberFormat("en");
const SHORT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const DOLLARS = new Intl.NumberFormat("en", { style: "currency", currency: "USD" });
const RELATIVE = new Intl.RelativeTimeFormat("en", { numeric: "auto" });
const SECONDS: [Intl.RelativeTimeFormatUnit, number][] = [
  ["year", 31_536_000],
  ["month", 2_592_000],
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
];

export const whole = (value: number): string => WHOLE.format(Math.round(value));
export const short = (value: number): string => SHORT.format(value);
export const dollars = (value: number): string => DOLLARS.format(value);
export const percent = (share: number, digits = 0): string => `${(share * 100).toFixed(digits)}%`;

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${whole(count)} ${count === 1 ? noun : plural}`;
}

export function someOf(names: string[], most: number): string {
  const rest = names.length - most;
  return names.slice(0, most).join(", ") + (rest > 0 ? ` and ${whole(rest)} more` : "");
}

export function duration(milliseconds: number): string {
  return milliseconds < 1000 ? `${whole(milliseconds)} ms` : `${(milliseconds / 1000).toFixed(1)} s`;
}

export function ago(time: string): string {
  const seconds = (Date.now() - Date.parse(time)) / 1000;
  const unit = SECONDS.find(([, length]) => seconds >= length);
  return unit ? RELATIVE.format(-Math.floor(seconds / unit[1]), unit[0]) : "just now";
}

/** Text whose `quoted` parts are code. Nothing else in it is markup. */
export function Prose({ children }: { children: string }) {
  const parts = children.split(/`([^`\n]+)`/);
  return <>{parts.map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}</>;
}

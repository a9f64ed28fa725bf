import { effect, signal } from "@preact/signals";
import { remember, remembered } from "./storage";

const system = matchMedia("(prefers-color-scheme: dark)");
const ofSystem = () => (system.matches ? "dark" : "light");

export const theme = signal(remembered("theme") || ofSystem());

/** A choice that equals the system's is no choice, so the page follows the system again. */
export function switchTheme(): void {
  theme.value = theme.value === "dark" ? "light" : "dark";
  remember("theme", theme.value === ofSystem() ? "" : theme.value);
}

system.addEventListener("change", () => {
  theme.value = remembered("theme") || ofSystem();
});

effect(() => {
  document.documentElement.dataset.theme = theme.value;
});

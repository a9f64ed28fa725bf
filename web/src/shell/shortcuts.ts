import { signal } from "@preact/signals";
import { moveAmongEntries } from "../components/entries";
import { go, hrefOf } from "./router";
import { SCREENS } from "./screens";
import { switchTheme } from "./theme";

export const openDialog = signal<"jump" | "keys" | null>(null);

interface Shortcut {
  key: string;
  meaning: string;
  run: () => void;
}

export const SHORTCUTS: Shortcut[] = [
  {
    key: "/",
    meaning: "Jump to a symbol, file or screen (also Ctrl-K)",
    run: () => (openDialog.value = "jump"),
  },
  { key: "j", meaning: "Next entry", run: () => moveAmongEntries(1) },
  { key: "k", meaning: "Previous entry", run: () => moveAmongEntries(-1) },
  { key: "t", meaning: "Light or dark", run: switchTheme },
  { key: "?", meaning: "These keys", run: () => (openDialog.value = "keys") },
];

const TAKES_LETTERS = "input:not([type=checkbox], [type=range]), textarea, select, dialog";

let lastKey = "";

export function onKey(event: KeyboardEvent): void {
  if (event.key === "k" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    openDialog.value = "jump";
    return;
  }
  const isTyping = event.target instanceof Element && event.target.closest(TAKES_LETTERS);
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
  const screen = lastKey === "g" ? SCREENS.find((one) => one.key === event.key) : undefined;
  const run = screen ? () => go(hrefOf(screen.path)) : SHORTCUTS.find((one) => one.key === event.key)?.run;
  lastKey = screen ? "" : event.key;
  if (!run) return;
  event.preventDefault();
  run();
}

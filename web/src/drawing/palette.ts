// A canvas cannot read CSS, so the theme's colours are looked up for it. They are defined in drawing.css.

const NAMES = [
  ...["ink", "muted", "paper", "edge", "box", "box-line", "focus"],
  ...["plain", "folder", "group", "seed", "cycle", "added", "removed", "edited"].flatMap((look) => [
    look,
    `${look}-line`,
  ]),
];

export type Palette = (name: string) => string;

export function paletteAt(element: HTMLElement): Palette {
  const probe = element.appendChild(document.createElement("span"));
  const pixel = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
  const colours = new Map<string, string>();
  for (const name of NAMES) {
    probe.style.color = `var(--drawing-${name})`;
    if (!pixel) break;
    // Cytoscape knows only the older ways to write a colour, and a painted pixel gives one.
    pixel.fillStyle = getComputedStyle(probe).color;
    pixel.fillRect(0, 0, 1, 1);
    colours.set(name, `rgb(${pixel.getImageData(0, 0, 1, 1).data.slice(0, 3).join(",")})`);
  }
  probe.remove();
  return (name) => colours.get(name) ?? "gray";
}

/** Returns the function that stops it. */
export function onThemeChange(listener: () => void): () => void {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const chosen = new MutationObserver(listener);
  system.addEventListener("change", listener);
  chosen.observe(document.documentElement, { attributeFilter: ["data-theme"] });
  return () => {
    system.removeEventListener("change", listener);
    chosen.disconnect();
  };
}

import type { EdgeSingular, StylesheetJson } from "cytoscape";
import { FONT, NAME_SIZE, REMARK_HEIGHT, REMARK_SIZE } from "./elements";
import type { Palette } from "./palette";

type Rules = Record<string, Record<string, unknown>>;

function nodeRules(colour: Palette): Rules {
  const looks = ["plain", "folder", "group", "cycle", "seed", "added", "removed", "edited"];
  const painted = (look: string) => ({
    "background-color": colour(look),
    "border-color": colour(`${look}-line`),
  });
  return {
    node: { label: "data(label)", "font-family": FONT, "text-valign": "center", "overlay-opacity": 0 },
    "node.named": {
      shape: "round-rectangle",
      width: "data(width)",
      height: "data(height)",
      "text-margin-y": "data(lift)",
      "font-size": NAME_SIZE,
      "font-weight": 600,
      color: colour("ink"),
      "border-width": 1.2,
    },
    ...Object.fromEntries(looks.map((look) => [`node.${look}`, painted(look)])),
    "node.seed, node.cycle": { "border-width": 2 },
    "node.group, node.removed": { "border-style": "dashed" },
    "node.open": {
      ...painted("box"),
      padding: 14,
      color: colour("muted"),
      "text-valign": "top",
      "text-margin-y": 7,
      "text-background-color": colour("box"),
      "text-background-opacity": 1,
      "text-background-padding": 3,
      "text-background-shape": "round-rectangle",
    },
    "node.remark": {
      events: "no",
      width: 1,
      height: 1,
      "background-opacity": 0,
      "font-size": REMARK_SIZE,
      "line-height": REMARK_HEIGHT / REMARK_SIZE,
      "text-wrap": "wrap",
      color: colour("muted"),
      "z-compound-depth": "top",
    },
    "node.chosen": { "outline-width": 3, "outline-offset": 2, "outline-color": colour("focus") },
  };
}

function edgeRules(colour: Palette): Rules {
  const painted = (name: string) => ({ "line-color": colour(name), "target-arrow-color": colour(name) });
  return {
    edge: {
      ...painted("edge"),
      events: "no",
      width: "data(width)",
      "curve-style": "unbundled-bezier",
      "edge-distances": "node-position",
      "control-point-weights": "data(shares)",
      "control-point-distances": "data(distances)",
      "source-endpoint": "data(start)",
      "target-endpoint": "data(end)",
      "target-arrow-shape": "triangle",
      "arrow-scale": 0.95,
    },
    "edge.inherits, edge.overrides": { "target-arrow-fill": "hollow", "arrow-scale": 1.4 },
    "edge.weak, edge.removed": { "line-style": "dashed" },
    "edge.near": {
      ...painted("focus"),
      label: "data(label)",
      "font-family": FONT,
      "font-size": REMARK_SIZE,
      color: colour("ink"),
      "text-background-color": colour("paper"),
      "text-background-opacity": 1,
      "text-background-padding": 2,
    },
    "edge.cycle": painted("cycle-line"),
    "edge.added": painted("added-line"),
    "edge.removed": painted("removed-line"),
    "edge.cycle, edge.added, edge.removed": {
      width: (edge: EdgeSingular) => Math.max(edge.data("width"), 2.2),
    },
  };
}

export function stylesheet(colour: Palette): StylesheetJson {
  const faint = { "node.far": { opacity: 0.35 }, "edge.far": { opacity: 0.15 } };
  const rules = { ...nodeRules(colour), ...edgeRules(colour), ...faint };
  return Object.entries(rules).map(([selector, style]) => ({ selector, style })) as StylesheetJson;
}

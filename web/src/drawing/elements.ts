// A diagram as Cytoscape's elements. A node has one style of text, so its remarks are a second, bare node.

import type { ElementDefinition, Position } from "cytoscape";
import { type Edge, lookOf, type Node, remarksOn } from "./diagram";
import type { Route } from "./layout";

export const FONT = "Inter, system-ui, Segoe UI, Helvetica, Arial, sans-serif";
export const NAME_SIZE = 14;
export const REMARK_SIZE = 11;
export const REMARK_HEIGHT = 14;
const LONGEST_TEXT = 38;
const ruler = document.createElement("canvas").getContext("2d");

function widthOf(text: string, font: string): number {
  if (!ruler) return text.length * 8;
  ruler.font = `${font} ${FONT}`;
  return ruler.measureText(text).width;
}

/** The end of a name says most. The list beside the drawing has all of it. */
function shortened(text: string): string {
  const letters = [...text.replace(/\s/g, " ")];
  if (letters.length <= LONGEST_TEXT) return letters.join("");
  return `${letters.slice(0, 12).join("")}…${letters.slice(13 - LONGEST_TEXT).join("")}`;
}

function remarkLines(node: Node): string[] {
  return node.is_open ? [] : [remarksOn(node), ...node.members].filter(Boolean).map(shortened);
}

function nameOf(node: Node): string {
  return shortened(node.label) + (node.can_expand ? " +" : "");
}

export function sizeOf(node: Node): { width: number; height: number } {
  const remarks = remarkLines(node).map((line) => widthOf(line, `${REMARK_SIZE}px`));
  const width = Math.max(widthOf(nameOf(node), `600 ${NAME_SIZE}px`), ...remarks) + 20;
  return { width, height: 30 + remarks.length * REMARK_HEIGHT };
}

export function nodeElements(node: Node, at: Position): ElementDefinition[] {
  const remarks = remarkLines(node);
  const lift = (-remarks.length * REMARK_HEIGHT) / 2;
  const named: ElementDefinition = {
    group: "nodes",
    classes: ["named", node.is_open ? "open" : lookOf(node)],
    data: { id: node.id, parent: node.parent ?? undefined, label: nameOf(node), lift, ...sizeOf(node) },
    position: node.is_open ? undefined : { ...at },
  };
  if (!remarks.length) return [named];
  const data = { label: remarks.join("\n"), of: node.id };
  return [named, { group: "nodes", classes: "remark", data, position: { x: at.x, y: at.y + 9 } }];
}

/** Cytoscape wants each bend as a share of the line between the nodes, and a distance from it. */
function curveOf({ from, to, start, end, bends }: Route) {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const length = Math.hypot(dx, dy);
  return {
    start: `${start.x - from.x}px ${start.y - from.y}px`,
    end: `${end.x - to.x}px ${end.y - to.y}px`,
    shares: bends.map(({ x, y }) => ((x - from.x) * dx + (y - from.y) * dy) / length ** 2),
    distances: bends.map(({ x, y }) => ((y - from.y) * dx - (x - from.x) * dy) / length),
  };
}

export function edgeElement(edge: Edge, route: Route, tellsKind: boolean): ElementDefinition {
  const classes = [edge.kind, edge.is_weak && "weak", edge.change ?? (edge.in_cycle && "cycle")];
  return {
    group: "edges",
    classes: [...classes, edge.is_folded && "folded"].filter((name) => typeof name === "string"),
    data: {
      source: edge.source,
      target: edge.target,
      width: 1.2 + Math.min(Math.log10(edge.count) * 1.2, 3),
      label: [tellsKind && edge.kind, edge.count > 1 && edge.count].filter(Boolean).join(" "),
      ...curveOf(route),
    },
  };
}

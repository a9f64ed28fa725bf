// The data of `ken graph --format json`, and the words that every drawing of it uses.

import type { Result } from "../api/types";

export type Diagram = Pick<Result<"graph">, "title" | "nodes" | "edges" | "left_out" | "notes">;
export type Node = Diagram["nodes"][number];
export type Edge = Diagram["edges"][number];

/** What is said under a node's name. Colour never carries a meaning alone. */
export function remarksOn(node: Node): string {
  const hub = node.hub_of ? `used by ${node.hub_of}` : "";
  return [node.change, node.detail, hub, node.in_cycle && "cycle"].filter(Boolean).join(" · ");
}

export function lookOf(node: Node): string {
  if (node.change) return node.change;
  if (node.is_seed) return "seed";
  if (node.in_cycle && !node.is_open) return "cycle";
  return node.kind === "folder" || node.kind === "group" ? node.kind : "plain";
}

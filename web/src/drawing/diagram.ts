// The data of `ken graph --format json`, and the words that every drawing of it uses.

export type Change = "added" | "removed" | "edited";

export interface Node {
  id: string;
  label: string;
  kind: string;
  ref: string;
  path: string;
  line: number;
  detail: string;
  members: string[];
  parent: string | null;
  size: number;
  is_seed: boolean;
  is_open: boolean;
  can_expand: boolean;
  in_cycle: boolean;
  hub_of: number;
  change: Change | null;
  url: string | null;
}

export interface Edge {
  source: string;
  target: string;
  kind: string;
  count: number;
  is_weak: boolean;
  in_cycle: boolean;
  is_folded: boolean;
  change: Change | null;
}

export interface Diagram {
  title: string;
  nodes: Node[];
  edges: Edge[];
  left_out: number;
  notes: string[];
}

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

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

// Where nodes go, by dagre, and the way of each edge between their columns.
// All is worked out for a drawing that runs to the right. One that runs down is its mirror image.

import { graphlib, layout } from "@dagrejs/dagre";
import type { Position } from "cytoscape";
import type { Edge, Node } from "./diagram";

export interface Route {
  /** The centres of its nodes. */
  from: Position;
  to: Position;
  start: Position;
  end: Position;
  bends: Position[];
}

interface Size {
  width: number;
  height: number;
}

type Box = Position & Size;

// Past so many edges, the best ranking takes too long.
const FEW_EDGES = 150;
const MOST_BOXES = 12;
const MOST_BOXED_NODES = 80;
// An edge that runs backwards keeps this far from the middle of a node's side, where the others are.
const BACK_LANE = 9;
const LOOP = 36;
// A bend this far inside a column holds the curve level there.
const LEVEL = 12;

/** In a crowd, boxes take long to lay out and spread it thin, so each node names its folder instead. */
export function boxedOrBare(nodes: Node[]): Node[] {
  const closed = nodes.filter((node) => !node.is_open);
  if (nodes.length <= MOST_BOXED_NODES && nodes.length - closed.length <= MOST_BOXES) return nodes;
  return closed.map((node) => ({ ...node, parent: null, detail: node.parent ?? node.detail }));
}

export class Layout {
  private readonly boxes = new Map<string, Box>();
  private readonly lanes = new Map<Edge, Position[]>();
  /** Half the width of each column, by its centre, from left to right. */
  private readonly columns = new Map<number, number>();

  constructor(
    nodes: Node[],
    edges: Edge[],
    sizeOf: (node: Node) => Size,
    private readonly downwards: boolean,
  ) {
    // Names are kept out of dagre, where one such as "constructor" would mean something.
    const keys = new Map(nodes.map((node, place) => [node.id, `n${place}`]));
    const key = (id: string) => keys.get(id) ?? "";
    const graph = new graphlib.Graph({ compound: true, multigraph: true }).setGraph({
      rankdir: "LR",
      nodesep: 12,
      edgesep: 10,
      ranksep: 64,
      acyclicer: "greedy",
      ranker: edges.length > FEW_EDGES ? "tight-tree" : "network-simplex",
    });
    for (const node of nodes) {
      const { width, height } = sizeOf(node);
      graph.setNode(key(node.id), downwards ? { width: height, height: width } : { width, height });
      if (node.parent !== null) graph.setParent(key(node.id), key(node.parent));
    }
    // Dagre puts a later edge above an earlier one, and the first matter most.
    for (const [place, edge] of [...edges.entries()].reverse()) {
      graph.setEdge(key(edge.source), key(edge.target), {}, `e${place}`);
    }
    if (nodes.length) layout(graph);

    for (const node of nodes.filter((one) => !one.is_open)) this.boxes.set(node.id, graph.node(key(node.id)));
    for (const [place, edge] of edges.entries()) {
      this.lanes.set(edge, graph.edge(key(edge.source), key(edge.target), `e${place}`).points);
    }
    for (const { x, width } of [...this.boxes.values()].sort((a, b) => a.x - b.x)) {
      this.columns.set(x, Math.max(this.columns.get(x) ?? 0, width / 2));
    }
  }

  centreOf(id: string): Position {
    return this.turned(this.boxOf(id));
  }

  routeOf(edge: Edge): Route {
    const [from, to] = [this.boxOf(edge.source), this.boxOf(edge.target)];
    const way = Math.sign(to.x - from.x);
    const aside = way > 0 ? 0 : BACK_LANE;
    const start = { x: from.x + ((way || 1) * from.width) / 2, y: from.y + aside };
    const end = { x: to.x - ((way || -1) * to.width) / 2, y: to.y + aside };
    const beside = from.x + (this.columns.get(from.x) ?? 0) + LOOP;
    const loop = [start, end].map(({ y }) => ({ x: beside, y }));
    const bends = way ? this.bendsBetween({ ...start, x: from.x }, { ...end, x: to.x }, edge) : loop;
    return {
      from: this.turned(from),
      to: this.turned(to),
      start: this.turned(start),
      end: this.turned(end),
      bends: bends.map((bend) => this.turned(bend)),
    };
  }

  /** Level within each column, in the lane that dagre kept free, and curved only between columns. */
  private bendsBetween(first: Position, last: Position, edge: Edge): Position[] {
    const way = Math.sign(last.x - first.x);
    const lane = this.lanes.get(edge) ?? [];
    const crossed = [...this.columns.keys()].filter((x) => (x - first.x) * (x - last.x) < 0);
    const stops = lane.filter(({ x }) => crossed.some((column) => Math.abs(column - x) < 1));
    const bends: Position[] = [];
    let before = first;
    for (const stop of [...stops, last]) {
      const leaves = before.x + way * this.halfWidthAt(before.x);
      const gap = stop.x - way * this.halfWidthAt(stop.x) - leaves;
      if (before !== first) bends.push({ x: leaves - way * LEVEL, y: before.y });
      bends.push({ x: leaves + gap * 0.35, y: before.y }, { x: leaves + gap * 0.65, y: stop.y });
      if (stop !== last) bends.push({ x: leaves + gap + way * LEVEL, y: stop.y });
      before = stop;
    }
    return bends;
  }

  private halfWidthAt(x: number): number {
    return [...this.columns].find(([centre]) => Math.abs(centre - x) < 1)?.[1] ?? 0;
  }

  private boxOf(id: string): Box {
    return this.boxes.get(id) ?? { x: 0, y: 0, width: 0, height: 0 };
  }

  private turned({ x, y }: Position): Position {
    return this.downwards ? { x: y, y: x } : { x, y };
  }
}

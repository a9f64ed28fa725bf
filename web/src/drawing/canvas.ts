// The drawing itself: its viewport and highlighting, on Cytoscape.

import cytoscape, { type Collection, type NodeSingular } from "cytoscape";
import type { Diagram, Edge } from "./diagram";
import { edgeElement, nodeElements, sizeOf } from "./elements";
import { boxedOrBare, Layout } from "./layout";
import { onThemeChange, paletteAt } from "./palette";
import { stylesheet } from "./stylesheet";

const MARGIN = 16;
// A drawing opens between these two, so that its names can be read.
const LEGIBLE_ZOOM = 0.55;
const NATURAL_ZOOM = 1.1;
// One that nearly fits is better seen whole.
const NEARLY = 0.8;

export interface Listeners {
  choose(id: string | null): void;
  activate(id: string): void;
}

export class Canvas {
  private readonly cy: cytoscape.Core;
  private readonly stopWatching: () => void;
  private drawn: { diagram: Diagram; layout: Layout; tellsKinds: boolean } | null = null;

  constructor(container: HTMLElement, listeners: Listeners) {
    const style = () => stylesheet(paletteAt(container));
    this.cy = cytoscape({
      container,
      style: style(),
      minZoom: 0.05,
      maxZoom: 3,
      autoungrabify: true,
      autounselectify: true,
      boxSelectionEnabled: false,
    });
    this.stopWatching = onThemeChange(() => this.cy.style(style()));
    this.cy.on("tap", ({ target }) => listeners.choose(target === this.cy ? null : target.id()));
    this.cy.on("dbltap", "node", ({ target }) => listeners.activate(target.id()));
    this.cy.on("mouseover mouseout", "node.named", ({ type, target }) => {
      container.style.cursor = type === "mouseover" && !target.isParent() ? "pointer" : "";
    });
  }

  destroy(): void {
    this.stopWatching();
    this.cy.destroy();
  }

  /** Draws a new subject, and shows as much of it as can be read. */
  open(diagram: Diagram, downwards: boolean): void {
    this.draw(diagram, downwards);
    this.fit();
    if (this.cy.zoom() >= LEGIBLE_ZOOM * NEARLY) return;
    const striking = [".seed", ".added, .removed, .edited", ".named"].map((look) => this.cy.nodes(look));
    this.cy.zoom(LEGIBLE_ZOOM);
    this.cy.center(striking.find((nodes) => nodes.nonempty()));
    this.keepInFrame();
  }

  /** Draws the same subject again. The zoom stays, and so does the place of the node nearest the middle. */
  update(diagram: Diagram, downwards: boolean): void {
    const kept = new Set(diagram.nodes.map((node) => node.id));
    const middle = { x: this.cy.width() / 2, y: this.cy.height() / 2 };
    const before = this.cy.nodes(".named").map((node) => ({ id: node.id(), ...node.renderedPosition() }));
    const offCentre = (at: { x: number; y: number }) => Math.hypot(at.x - middle.x, at.y - middle.y);
    const [anchor] = before.filter(({ id }) => kept.has(id)).sort((a, b) => offCentre(a) - offCentre(b));
    if (!anchor) {
      this.open(diagram, downwards);
      return;
    }
    this.draw(diagram, downwards);
    const moved = this.node(anchor.id).renderedPosition();
    this.cy.panBy({ x: anchor.x - moved.x, y: anchor.y - moved.y });
  }

  private draw(diagram: Diagram, downwards: boolean): void {
    const { cy } = this;
    const edges = diagram.edges.filter((edge) => !edge.is_folded);
    const nodes = boxedOrBare(diagram.nodes);
    const layout = new Layout(nodes, edges, sizeOf, downwards);
    this.drawn = { diagram, layout, tellsKinds: new Set(diagram.edges.map((edge) => edge.kind)).size > 1 };
    cy.batch(() => {
      cy.elements().remove();
      cy.add(nodes.flatMap((node) => nodeElements(node, layout.centreOf(node.id))));
      this.addEdges(edges);
    });
  }

  private addEdges(edges: Edge[]): void {
    const { drawn } = this;
    if (drawn)
      this.cy.add(edges.map((edge) => edgeElement(edge, drawn.layout.routeOf(edge), drawn.tellsKinds)));
  }

  /** Shows all of one node's edges, the folded ones too, and dims what they do not touch. */
  highlight(id: string | null): void {
    const { cy } = this;
    cy.batch(() => {
      cy.edges(".folded").remove();
      cy.elements().removeClass("chosen near far");
      const chosen = this.node(id ?? "").addClass("chosen");
      if (chosen.empty() || chosen.isParent()) return;
      const edges = this.drawn?.diagram.edges ?? [];
      this.addEdges(edges.filter((edge) => edge.is_folded && (edge.source === id || edge.target === id)));
      const near = chosen.closedNeighborhood();
      const ids = new Set(near.map((element) => element.id()));
      near.edges().addClass("near");
      cy.elements()
        .not(".open")
        .filter((element) => !ids.has(element.data("of") ?? element.id()))
        .addClass("far");
    });
  }

  /** Brings nodes into sight, and zooms out for them as far as they stay legible. */
  reveal(ids: string[]): void {
    const { cy } = this;
    const nodes: Collection = cy.nodes().filter((node) => ids.includes(node.id()));
    const box = nodes.renderedBoundingBox();
    if (nodes.empty() || (box.x1 >= 0 && box.y1 >= 0 && box.x2 <= cy.width() && box.y2 <= cy.height()))
      return;
    const room = Math.min((cy.width() - 2 * MARGIN) / box.w, (cy.height() - 2 * MARGIN) / box.h);
    if (room < 1) cy.zoom(Math.max(cy.zoom() * room, Math.min(cy.zoom(), LEGIBLE_ZOOM)));
    cy.center(nodes);
    this.keepInFrame();
  }

  fit(): void {
    this.cy.resize();
    this.cy.fit(undefined, MARGIN);
    this.cy.zoom(Math.min(this.cy.zoom(), NATURAL_ZOOM));
    this.cy.center();
  }

  zoomBy(factor: number): void {
    const { cy } = this;
    cy.zoom({ level: cy.zoom() * factor, renderedPosition: { x: cy.width() / 2, y: cy.height() / 2 } });
  }

  panBy(x: number, y: number): void {
    this.cy.panBy({ x, y });
  }

  /** Leaves no empty band on one side while a part is cut off on the other. */
  private keepInFrame(): void {
    const box = this.cy.elements().renderedBoundingBox();
    const shift = (start: number, end: number, size: number) => {
      if (end - start <= size - 2 * MARGIN) return (size - start - end) / 2;
      return start > MARGIN ? MARGIN - start : Math.max(0, size - MARGIN - end);
    };
    this.panBy(shift(box.x1, box.x2, this.cy.width()), shift(box.y1, box.y2, this.cy.height()));
  }

  private node(id: string): NodeSingular {
    return this.cy.getElementById(id);
  }
}

import { type Diagram, lookOf } from "./diagram";

const NODE_LOOKS = { cycle: "import cycle", added: "added", edited: "edited", removed: "removed" };
const WEAK_EDGES: Record<string, string> = { imports: "lazy import", mentions: "mentions" };

/** It explains only what the diagram has. */
export function Legend({ diagram }: { diagram: Diagram }) {
  const edges = diagram.edges.filter((edge) => !edge.is_folded);
  const looks = new Set([...diagram.nodes.map(lookOf), ...edges.map((edge) => edge.change)]);
  const isHollow = (kind: string) => kind === "inherits" || kind === "overrides";
  const kinds = (wanted: (kind: string) => boolean) =>
    [...new Set(edges.filter((edge) => !edge.is_weak).map((edge) => edge.kind))].filter(wanted).join(", ");
  const weak = new Set(
    edges.filter((edge) => edge.is_weak).map((edge) => WEAK_EDGES[edge.kind] ?? edge.kind),
  );
  const arrows = {
    solid: kinds((kind) => !isHollow(kind)),
    hollow: kinds(isHollow),
    dashed: [...weak].join(", "),
  };
  return (
    <ul class="drawing-legend" aria-label="Legend">
      {Object.entries(arrows).map(
        ([look, words]) =>
          words && (
            <li key={look}>
              <svg class={`is-${look}`} viewBox="0 0 28 10" aria-hidden="true">
                <path d="M0 5h19" />
                <polygon points="19,1 27,5 19,9" />
              </svg>
              {words}
            </li>
          ),
      )}
      {Object.entries(NODE_LOOKS).map(
        ([look, words]) =>
          looks.has(look) && (
            <li key={look}>
              <i class={`drawing-swatch is-${look}`} />
              {words}
            </li>
          ),
      )}
    </ul>
  );
}

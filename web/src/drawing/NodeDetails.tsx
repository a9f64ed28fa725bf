import type { ComponentChildren } from "preact";
import type { Diagram, Edge, Node } from "./diagram";

interface Props {
  diagram: Diagram;
  node: Node;
  actions: ComponentChildren;
  onChoose: (id: string) => void;
}

function described(edge: Edge): string {
  const words = [edge.change, edge.kind, edge.count > 1 && `×${edge.count}`, edge.in_cycle && "cycle"];
  return words.filter(Boolean).join(" ");
}

export function NodeDetails({ diagram, node, actions, onChoose }: Props) {
  const nodes = new Map(diagram.nodes.map((one) => [one.id, one]));

  function side(heading: string, near: "source" | "target", far: "source" | "target") {
    const edges = diagram.edges.filter((edge) => edge[near] === node.id).sort((a, b) => b.count - a.count);
    if (!edges.length) return null;
    return (
      <>
        <h3>{heading}</h3>
        <ul aria-label={heading}>
          {edges.map((edge) => (
            <li key={`${edge[far]} ${edge.kind}`}>
              <button type="button" title={nodes.get(edge[far])?.ref} onClick={() => onChoose(edge[far])}>
                <span>{nodes.get(edge[far])?.label}</span> <small>{described(edge)}</small>
              </button>
            </li>
          ))}
        </ul>
      </>
    );
  }

  return (
    <section class="drawing-details" aria-label="Chosen node">
      <h2>{node.label}</h2>
      <p>{[node.kind, node.line ? `${node.path}:${node.line}` : node.path || node.detail].join(" ")}</p>
      <div class="drawing-actions">{actions}</div>
      {side("Uses", "source", "target")}
      {side("Used by", "target", "source")}
    </section>
  );
}

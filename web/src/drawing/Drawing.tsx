// A diagram on a canvas, with its controls and the list that stands for it on a keyboard or a screen reader.

import type { ComponentChildren } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { counted } from "../components/words";
import { Canvas } from "./canvas";
import type { Diagram, Node } from "./diagram";
import { Legend } from "./Legend";
import { NodeDetails } from "./NodeDetails";
import { NodeList } from "./NodeList";
import "./drawing.css";

interface Props {
  diagram: Diagram;
  /** While it stays the same, a new diagram keeps the viewport. */
  subject: string;
  /** The id of the node whose edges are shown, and what sets it. Without this, the drawing keeps it. */
  choice?: [string | null, (id: string | null) => void];
  /** For a double click, which opens or closes a group or goes to a node. */
  onActivate?: (node: Node) => void;
  actions?: (node: Node) => ComponentChildren;
  /** What is offered where the limit left nodes out. */
  showMore?: ComponentChildren;
}

const STEP = 80;
const KEYS: Record<string, (canvas: Canvas) => void> = {
  ArrowLeft: (canvas) => canvas.panBy(STEP, 0),
  ArrowRight: (canvas) => canvas.panBy(-STEP, 0),
  ArrowUp: (canvas) => canvas.panBy(0, STEP),
  ArrowDown: (canvas) => canvas.panBy(0, -STEP),
  "+": (canvas) => canvas.zoomBy(1.25),
  "=": (canvas) => canvas.zoomBy(1.25),
  "-": (canvas) => canvas.zoomBy(0.8),
  "0": (canvas) => canvas.fit(),
};

/** Where a group was opened or closed, what took its place. */
function toggled(before: Diagram, after: Diagram): string[] {
  const old = new Map(before.nodes.map((node) => [node.id, node]));
  const folders = after.nodes.filter(
    (node) => old.has(node.id) && old.get(node.id)?.is_open !== node.is_open,
  );
  if (folders.length) return folders.map((node) => node.id);
  const kept = new Set(after.nodes.map((node) => node.id));
  const wasOpened = before.nodes.some((node) => node.kind === "group" && !kept.has(node.id));
  return wasOpened ? [...kept].filter((id) => !old.has(id)) : [];
}

export function Drawing({ diagram, subject, choice, onActivate, actions, showMore }: Props) {
  const ownChoice = useState<string | null>(null);
  const [chosenId, choose] = choice ?? ownChoice;
  const container = useRef<HTMLDivElement>(null);
  const canvas = useRef<Canvas | null>(null);
  const drawn = useRef<{ subject: string; downwards: boolean; diagram: Diagram } | null>(null);
  const [downwards, setDownwards] = useState(false);
  const chosen = diagram.nodes.find((node) => node.id === chosenId);
  // Most edits leave the diagram as it was.
  const content = useMemo(() => JSON.stringify(diagram), [diagram]);

  // The canvas outlives the props that it was made with.
  const latest = useRef({ diagram, choose, onActivate });
  latest.current = { diagram, choose, onActivate };

  useEffect(() => {
    if (!container.current) return;
    const made = new Canvas(container.current, {
      choose: (id) => latest.current.choose(id),
      activate: (id) => {
        const node = latest.current.diagram.nodes.find((one) => one.id === id);
        if (node) latest.current.onActivate?.(node);
      },
    });
    canvas.current = made;
    return () => made.destroy();
  }, []);

  useEffect(() => {
    const before = drawn.current;
    drawn.current = { subject, downwards, diagram };
    if (before?.subject === subject && before.downwards === downwards) {
      canvas.current?.update(diagram, downwards);
      canvas.current?.reveal(toggled(before.diagram, diagram));
    } else {
      canvas.current?.open(diagram, downwards);
      if (chosenId) canvas.current?.reveal([chosenId]);
    }
  }, [content, subject, downwards]);

  useEffect(() => canvas.current?.highlight(chosenId), [chosenId, content, subject, downwards]);

  function goTo(id: string) {
    choose(id);
    canvas.current?.reveal([id]);
  }

  function onKeyDown(event: KeyboardEvent) {
    const action = KEYS[event.key];
    if (event.key === "Escape") choose(null);
    if (!action || !canvas.current || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action(canvas.current);
  }

  const control = (label: string, text: string, action: () => void) => (
    <button type="button" title={label} aria-label={label} onClick={action}>
      {text}
    </button>
  );

  return (
    <div class="drawing">
      <div class="drawing-stage">
        <div class="drawing-controls">
          <h2 title={diagram.title}>{diagram.title}</h2>
          {control("Zoom in", "+", () => canvas.current?.zoomBy(1.25))}
          {control("Zoom out", "−", () => canvas.current?.zoomBy(0.8))}
          {control("Fit the drawing", "Fit", () => canvas.current?.fit())}
          {control("Turn the drawing", "Turn", () => setDownwards(!downwards))}
        </div>
        <div
          ref={container}
          class="drawing-canvas"
          role="application"
          aria-label={`${diagram.title}. Arrows move it, plus and minus zoom, and 0 fits it. A list of its nodes follows.`}
          tabIndex={0}
          onKeyDown={onKeyDown}
        />
        <div class="drawing-foot">
          <Legend diagram={diagram} />
          <p role="status">
            {[diagram.left_out > 0 && `${counted(diagram.left_out, "more node")} left out`, ...diagram.notes]
              .filter(Boolean)
              .join("; ")}{" "}
            {diagram.left_out > 0 && showMore}
          </p>
        </div>
      </div>
      <div class="drawing-side">
        <NodeList diagram={diagram} chosen={chosenId} onChoose={goTo} />
        {chosen && (
          <NodeDetails diagram={diagram} node={chosen} onChoose={goTo} actions={actions?.(chosen)} />
        )}
      </div>
    </div>
  );
}

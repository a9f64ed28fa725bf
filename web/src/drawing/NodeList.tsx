import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { counted } from "../components/words";
import { type Diagram, lookOf, remarksOn } from "./diagram";

interface Props {
  diagram: Diagram;
  chosen: string | null;
  onChoose: (id: string) => void;
}

const MOVES: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

/** The list is one stop for the tab key, and the arrows move within it. */
function moveFocus(event: KeyboardEvent) {
  const move = MOVES[event.key];
  if (!move) return;
  const buttons = [...(event.currentTarget as HTMLElement).querySelectorAll<HTMLElement>("li button")];
  event.preventDefault();
  const next = buttons[buttons.indexOf(event.target as HTMLElement) + move];
  next?.focus();
  next?.click();
}

/** Only the list scrolls. `scrollIntoView` would move the page too. */
function keepChosenInSight(list: HTMLElement) {
  const row = list.querySelector("[aria-current=true]")?.getBoundingClientRect();
  const frame = list.getBoundingClientRect();
  if (row) list.scrollBy(0, Math.min(row.top - frame.top, 0) + Math.max(row.bottom - frame.bottom, 0));
}

export function NodeList({ diagram, chosen, onChoose }: Props) {
  const [filter, setFilter] = useState("");
  const depths = useMemo(() => {
    const found = new Map<string | null, number>([[null, -1]]);
    for (const node of diagram.nodes) found.set(node.id, (found.get(node.parent) ?? -1) + 1);
    return found;
  }, [diagram]);
  const list = useRef<HTMLUListElement>(null);
  useEffect(() => {
    if (list.current) keepChosenInSight(list.current);
  }, [chosen]);
  const wanted = filter.trim().toLowerCase();
  const nodes = diagram.nodes.filter((node) => `${node.label} ${node.path}`.toLowerCase().includes(wanted));
  const stop = nodes.find((node) => node.id === chosen) ?? nodes[0];
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only passes the arrows on to its buttons.
    <div class="drawing-list" onKeyDown={moveFocus}>
      <input
        type="search"
        aria-label="Filter the nodes"
        placeholder={`Filter ${counted(diagram.nodes.length, "node")}`}
        value={filter}
        onInput={(event) => setFilter(event.currentTarget.value)}
      />
      <ul ref={list} aria-label="Nodes">
        {nodes.map((node) => (
          <li key={node.id}>
            <button
              type="button"
              title={node.ref || undefined}
              tabIndex={node === stop ? 0 : -1}
              aria-current={node.id === chosen}
              style={{ paddingLeft: `${10 + 14 * (depths.get(node.id) ?? 0)}px` }}
              onClick={() => onChoose(node.id)}
            >
              <i class={`drawing-swatch is-${lookOf(node)}`} />
              <span>{node.label}</span> <small>{remarksOn(node)}</small>
            </button>
          </li>
        ))}
      </ul>
      {!nodes.length && <p>No node matches.</p>}
    </div>
  );
}

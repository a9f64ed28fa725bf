import { useEffect, useMemo, useRef } from "preact/hooks";
import type { Result, SymbolData } from "../api/types";
import { hrefOfSymbol } from "../components/links";
import { amend } from "../shell/router";
import { colouredLines, linked, type Piece } from "./pieces";
import "./source.css";

// The browser lays out only the blocks that are in view.
const LINES_IN_A_BLOCK = 100;

type Annotated = Pick<Result<"xref">, "source" | "language" | "first_line"> &
  Partial<Pick<Result<"xref">, "links" | "targets">>;

export function Source({ code, marked }: { code: Annotated; marked?: number }) {
  const view = useRef<HTMLDivElement>(null);
  const blocks = useMemo(() => blocksOf(code), [code]);

  useEffect(() => {
    const line = view.current?.querySelector(`[data-line="${marked}"]`);
    line?.classList.add("is-marked");
    return () => line?.classList.remove("is-marked");
  }, [marked, blocks]);

  useEffect(() => {
    const line = view.current?.querySelector(`[data-line="${marked}"]`);
    if (view.current && line) bringIntoView(line, view.current);
  }, [marked]);

  return (
    <div class="source is-whole scrolls" tabIndex={0} ref={view} onClickCapture={markClickedLine}>
      {blocks}
    </div>
  );
}

/** Only the view moves, so the title and the panels beside it stay. */
function bringIntoView(line: Element, view: Element): void {
  const top = line.getBoundingClientRect().top - view.getBoundingClientRect().top;
  if (top < 0 || top > view.clientHeight - line.clientHeight) view.scrollBy(0, top - view.clientHeight / 3);
}

function markClickedLine({ target }: Event): void {
  if (target instanceof HTMLElement && target.dataset.line) amend({ line: target.dataset.line });
}

function blocksOf({ source, language, first_line, links = [], targets = [] }: Annotated) {
  const linksByLine = Map.groupBy(links, (link) => link.line);
  const symbols = new Map(targets.map((symbol) => [symbol.handle, symbol]));
  const lines = colouredLines(source, language).map((pieces, index) => {
    const number = first_line + index;
    const own = linksByLine.get(number);
    return (
      <div key={number} class="line">
        <span data-line={number} />
        <span>{(own ? linked(pieces, own) : pieces).map((piece) => drawn(piece, symbols))}</span>
      </div>
    );
  });
  const blocks = Map.groupBy(lines, (_, index) => Math.floor(index / LINES_IN_A_BLOCK));
  return [...blocks].map(([key, block]) => (
    <div key={key} class="block" style={{ "--lines": block.length }}>
      {block}
    </div>
  ));
}

function drawn({ text, look, target }: Piece, symbols: Map<string, SymbolData>) {
  const symbol = target && symbols.get(target);
  if (!symbol) return look && text ? <span class={look}>{text}</span> : text;
  return (
    <a class={look} href={hrefOfSymbol(symbol)} title={`${symbol.signature}\n${symbol.path}:${symbol.line}`}>
      {text}
    </a>
  );
}

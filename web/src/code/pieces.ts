// Source text as lines of coloured pieces, some of which are links.

import type { RootContent } from "hast";
import { highlighter } from "./grammars";

// Past this, colouring would hold the page up for more than a moment.
const MOST_CHARACTERS_COLOURED = 300_000;
const NAME = /([\p{L}\p{N}_$]+)/u;

export interface Piece {
  text: string;
  /** The highlighter's classes. */
  look: string;
  /** The handle of the symbol that it names. */
  target?: string;
}

export interface Link {
  name: string;
  target: string;
}

function* piecesOf(nodes: RootContent[], look: string): Generator<Piece> {
  for (const node of nodes) {
    if (node.type === "text") yield { text: node.value, look };
    if (node.type === "element") yield* piecesOf(node.children, [node.properties.className].flat().join(" "));
  }
}

export function colouredLines(source: string, language: string): Piece[][] {
  const text = source.replace(/\r?\n$/, "").replaceAll("\r\n", "\n");
  const isColoured = highlighter.registered(language) && text.length <= MOST_CHARACTERS_COLOURED;
  const pieces = isColoured
    ? piecesOf(highlighter.highlight(language, text).children, "")
    : [{ text, look: "" }];
  const lines: Piece[][] = [[]];
  for (const piece of pieces) {
    for (const [index, part] of piece.text.split("\n").entries()) {
      if (index) lines.push([]);
      if (part) lines.at(-1)?.push({ text: part, look: piece.look });
    }
  }
  return lines;
}

/** Where a line has one name for several symbols, they are taken in order. */
export function linked(line: Piece[], links: Link[]): Piece[] {
  const waiting = Map.groupBy(links, (link) => link.name.match(/[\p{L}\p{N}_$]+(?=[?!]?$)/u)?.[0]);
  return line.flatMap((piece) => {
    if (/comment|string/.test(piece.look)) return [piece];
    return piece.text.split(NAME).map((text) => {
      const same = waiting.get(text) ?? [];
      const link = same.length > 1 ? same.shift() : same[0];
      return { text, look: piece.look, target: link?.target };
    });
  });
}

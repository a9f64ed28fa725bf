import type { ComponentChildren } from "preact";
import type { SymbolData } from "../api/types";
import { hrefOf } from "../shell/router";

type Named = Pick<SymbolData, "handle" | "kind" | "path">;

export function refOf(symbol: Named): string {
  return symbol.kind === "file" ? symbol.path : symbol.handle;
}

export function hrefOfSymbol(symbol: Named, line?: number): string {
  return hrefOf("/symbol", { ref: refOf(symbol), line });
}

export function hrefOfPlace(path: string, line?: number, repository?: string): string {
  return hrefOf("/symbol", { ref: path, line, in: repository });
}

export function SymbolLink({ symbol, line }: { symbol: SymbolData; line?: number }) {
  return (
    <a class="name" href={hrefOfSymbol(symbol, line)} title={symbol.signature}>
      {symbol.name}
    </a>
  );
}

interface PlaceProps {
  path: string;
  line?: number;
  repository?: string;
  /** It stands beside a name, which is what the eye should find. */
  isQuiet?: boolean;
}

export function PlaceLink({ path, line, repository, isQuiet }: PlaceProps) {
  return (
    <a class={isQuiet ? "place" : "name"} href={hrefOfPlace(path, line || undefined, repository)}>
      <bdi title={path}>{line ? `${path}:${line}` : path}</bdi>
    </a>
  );
}

/** Such an address comes from a server's data, so only a web address becomes a link. */
export function OutsideLink({ href, children }: { href: string; children: ComponentChildren }) {
  if (!/^https?:\/\//.test(href)) return <span>{children}</span>;
  return (
    <a href={href} target="_blank" rel="noreferrer">
      {children}
    </a>
  );
}

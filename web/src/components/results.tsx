// Results that several screens list.

import type { Schemas } from "../api/types";
import { Badge, Kind } from "./badges";
import { PlaceLink } from "./links";
import { Rows, SymbolRow } from "./lists";
import { Prose } from "./words";

export function Findings({ findings, empty }: { findings: Schemas["Finding"][]; empty: string }) {
  return (
    <Rows items={findings} empty={empty} first={8}>
      {({ severity, path, line, rule, message }) => (
        <>
          <Badge>{severity}</Badge>
          <PlaceLink path={path} line={line} />
          <span class="detail">
            <Prose>{message}</Prose> ({rule})
          </span>
        </>
      )}
    </Rows>
  );
}

export function TestFiles({ tests, total }: { tests: { path: string; reason: string }[]; total?: number }) {
  return (
    <Rows items={tests} total={total} empty="No test reaches it." first={5}>
      {({ path, reason }) => (
        <>
          <PlaceLink path={path} />
          <span class="detail">
            <Prose>{reason}</Prose>
          </span>
        </>
      )}
    </Rows>
  );
}

export function ChangedSymbol({ symbol }: { symbol: Schemas["SymbolData"] & { change: string | null } }) {
  const badge = symbol.change && <Badge>{symbol.change}</Badge>;
  if (symbol.change !== "removed") return <SymbolRow symbol={symbol} badge={badge} />;
  return (
    <>
      <Kind kind={symbol.kind} />
      <del class="name">{symbol.name}</del>
      {badge}
      <span class="place">{symbol.path}</span>
    </>
  );
}

/** What uses a changed symbol, and how. */
export function ReachedSymbol({ symbol }: { symbol: Schemas["Caller"] }) {
  return (
    <SymbolRow symbol={symbol} line={symbol.site}>
      {symbol.relation} <code>{symbol.target}</code>
    </SymbolRow>
  );
}

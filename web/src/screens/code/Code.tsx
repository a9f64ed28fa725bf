// A symbol, a file or a folder: whatever `ref` names.

import type { Failure } from "../../api/client";
import { useQuery } from "../../api/queries";
import type { Result } from "../../api/types";
import { Kind } from "../../components/badges";
import { Page, Panel } from "../../components/layout";
import { refOf } from "../../components/links";
import { Rows, SymbolRow } from "../../components/lists";
import { Printed } from "../../components/Printed";
import { Answer } from "../../components/states";
import { hrefOf, param } from "../../shell/router";
import { Crumbs } from "./Crumbs";
import { draftOf } from "./drafts";
import { Folder } from "./Folder";
import { Levels } from "./Levels";
import { Notes } from "./Notes";
import { Documents, Partners, PullRequests, Tests } from "./surroundings";
import { Bases, Callees, Callers, Imports, Uses } from "./ties";

const CALLABLE = ["function", "method", "constructor", "test", "macro"];
// Under this much source, there is room for its callers and callees.
const FEW_LINES = 20;

export default function Code() {
  const ref = param("ref") || ".";
  const isFolder = ref === "." || ref.endsWith("/");
  const code = useQuery("xref", isFolder ? null : { ref });
  const folder = useQuery("outline", isFolder || code.failure ? { path: ref } : null);
  if (folder.data && !folder.data.symbols.length && folder.data.path.endsWith("/")) {
    return <Folder outline={folder.data} />;
  }
  if (code.data) return <Definition key={code.data.symbol.handle} code={code.data} />;
  if (code.failure?.isNegative && !folder.isLoading) return <Unknown name={ref} failure={code.failure} />;
  return (
    <Page title={ref}>
      <Answer<unknown> query={isFolder || folder.isLoading ? folder : code}>{() => null}</Answer>
    </Page>
  );
}

function Unknown({ name, failure: { reason, alternatives } }: { name: string; failure: Failure }) {
  const unsaved = draftOf().text;
  return (
    <Page
      title={name}
      summary={alternatives.length > 0 && reason}
      controls={<a href={hrefOf("/search", { q: name })}>Search for it</a>}
    >
      <Panel title={alternatives.length ? "Which do you mean?" : "It is not here"}>
        <Rows items={alternatives} empty={reason}>
          {(symbol) => <SymbolRow symbol={symbol}>{symbol.signature}</SymbolRow>}
        </Rows>
      </Panel>
      {unsaved && (
        <Panel title="Your unsaved note">
          <Printed>{unsaved}</Printed>
        </Panel>
      )}
    </Page>
  );
}

function Definition({ code }: { code: Result<"xref"> }) {
  const { symbol, owners } = code;
  const ref = refOf(symbol);
  const isFile = symbol.kind === "file";
  const isCallable = CALLABLE.includes(symbol.kind);
  const title = isFile ? symbol.path.replace(/.*\//, "") : symbol.name;
  const heading = (
    <>
      {title} <Kind kind={symbol.kind} />
    </>
  );
  const controls = (
    <>
      <a href={hrefOf("/graph", { ref })}>Graph</a>
      <a href={hrefOf("/history", { path: symbol.path })}>History</a>
    </>
  );
  const isShort = symbol.end_line - symbol.line < FEW_LINES;
  const ties = (
    <>
      {" "}
      {isFile && <Imports of={ref} reverse />}
      {isFile && <Imports of={ref} />}
      {!isFile && (isCallable ? <Callers of={ref} /> : <Uses of={ref} />)}
      {isCallable && <Callees of={ref} />}
      {!isFile && <Bases of={ref} />}
    </>
  );
  return (
    <Page
      title={title}
      heading={heading}
      summary={<Crumbs path={symbol.path} owners={owners} />}
      controls={controls}
    >
      <div class="columns with-side">
        {isShort ? (
          <div class="stack">
            <Levels code={code} />
            {ties}
          </div>
        ) : (
          <Levels code={code} />
        )}
        <div class="stack">
          <Notes of={ref} />
          {!isShort && ties}
          <Tests of={ref} />
          <Documents of={ref} />
          <Partners of={ref} />
          <PullRequests path={symbol.path} />
        </div>
      </div>
    </Page>
  );
}

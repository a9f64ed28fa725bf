import { useQuery, useText } from "../api/queries";
import type { Schemas } from "../api/types";
import { Kind } from "../components/badges";
import { Picker, QuestionBox, useSettled } from "../components/fields";
import { Page, Panel } from "../components/layout";
import { PlaceLink } from "../components/links";
import { Rows, SymbolRow } from "../components/lists";
import { Printed } from "../components/Printed";
import { Answer, Empty } from "../components/states";
import { Prose } from "../components/words";
import { hrefOf, param } from "../shell/router";

const KINDS = ["class", "function", "method", "field", "constant", "file"];
const QUESTIONS = ["what are the entry points", "which files changed most this year", "is there dead code"];
const SHORTEST_TEXT = 3;

export default function Search() {
  const query = useSettled(param("q").trim());
  const question = param("ask");
  return (
    <Page title="Search">
      <div class="columns">
        <QuestionBox
          name="q"
          label="Search"
          placeholder="A name, or words"
          clears={{ ask: "" }}
          hasFocus={!question}
        />
        <QuestionBox
          name="ask"
          label="Question"
          placeholder="Or a question: who calls save?"
          action="Ask"
          clears={{ q: "" }}
        />
      </div>
      {question ? <Reply question={question} /> : query ? <Matches query={query} /> : <Examples />}
    </Page>
  );
}

function Examples() {
  return (
    <Panel title="Results come as you type. Or try a question">
      <div class="chips">
        {QUESTIONS.map((ask) => (
          <a key={ask} href={hrefOf("/search", { ask })}>
            {ask}?
          </a>
        ))}
      </div>
    </Panel>
  );
}

function Matches({ query }: { query: string }) {
  const found = useQuery("find", { query, kind: param("kind") || undefined, limit: 40 }, { keepsLast: true });
  const isLongEnough = query.length >= SHORTEST_TEXT;
  const asked = isLongEnough ? { pattern: query, ignore_case: true, limit: 40 } : null;
  const hits = useQuery("grep", asked, { keepsLast: true });
  const kinds: [string, string][] = [["", "any"], ...KINDS.map((kind): [string, string] => [kind, kind])];
  return (
    <div class="columns">
      <Panel title="Symbols and files" aside={<Picker name="kind" label="Kind" choices={kinds} />}>
        <Answer query={found}>
          {({ symbols, more }) => (
            <Rows items={symbols} total={symbols.length + more} empty="No name matches.">
              {(symbol) => <SymbolRow symbol={symbol}>{symbol.summary || symbol.signature}</SymbolRow>}
            </Rows>
          )}
        </Answer>
      </Panel>
      <Panel title="In the text" count={hits.data?.total}>
        {!isLongEnough && <Empty>Type three letters to search the text too.</Empty>}
        <Answer query={hits}>
          {(data) => (
            <Rows items={data.hits} total={data.total} empty="No file holds that text.">
              {({ path, line, text, symbol }) => (
                <>
                  <PlaceLink path={path} line={line} />
                  {symbol.kind !== "file" && <span class="place">{symbol.name}</span>}
                  <code class="detail">{text}</code>
                </>
              )}
            </Rows>
          )}
        </Answer>
      </Panel>
    </div>
  );
}

function Reply({ question }: { question: string }) {
  const reply = useQuery("ask", { question });
  return (
    <Answer query={reply}>
      {(answer) => "parts" in answer && <Parts question={question} parts={answer.parts} />}
    </Answer>
  );
}

function Parts({ question, parts }: { question: string; parts: Schemas["Part"][] }) {
  const last = parts.at(-1);
  const isPrinted = parts.some(({ form }) => form === "results");
  const printed = useText("ask", isPrinted ? { question, budget: 6000 } : null);
  const things = last?.things ?? [];
  return (
    <div class="columns with-side">
      <Panel title={(!isPrinted && last?.summary) || "Answer"}>
        {isPrinted ? (
          <Answer query={printed}>{(text) => <Printed>{text}</Printed>}</Answer>
        ) : (
          <Things things={things} />
        )}
      </Panel>
      <div class="stack">
        {isPrinted && things.length > 0 && (
          <Panel title="Named in it" count={things.length}>
            <Things things={things.map((thing) => ({ ...thing, text: "" }))} />
          </Panel>
        )}
        <Panel title="What ran">
          <Rows items={parts.flatMap(({ runs }) => runs)} first={8} empty="Nothing had to run.">
            {({ command, error }) => (
              <>
                <code class="name">{command}</code>
                {error && <span class="detail">{error}</span>}
              </>
            )}
          </Rows>
          {parts
            .flatMap(({ notes }) => notes)
            .map((note) => (
              <p key={note} class="more">
                <Prose>{note}</Prose>
              </p>
            ))}
        </Panel>
      </div>
    </div>
  );
}

function Things({ things }: { things: Schemas["Thing"][] }) {
  return (
    <Rows items={things} first={40} empty="There are none.">
      {({ address, handle, kind, text }) => {
        const ref = handle || (kind === "file" || kind === "folder" ? address : "");
        const detail = text.startsWith(address) ? text.slice(address.length) : text;
        return (
          <>
            <Kind kind={kind} />
            {ref ? (
              <a class="name" href={hrefOf("/symbol", { ref })}>
                {address}
              </a>
            ) : (
              <span class="name">{address}</span>
            )}
            {detail && (
              <span class="detail">
                <Prose>{detail}</Prose>
              </span>
            )}
          </>
        );
      }}
    </Rows>
  );
}

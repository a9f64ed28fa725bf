import { useQuery } from "../api/queries";
import type { Result } from "../api/types";
import { Badge } from "../components/badges";
import { QuestionBox } from "../components/fields";
import { Page, Panel } from "../components/layout";
import { Rows, SymbolRow } from "../components/lists";
import { Answer, Empty } from "../components/states";
import { Prose } from "../components/words";
import { hrefOf, param } from "../shell/router";

const ORIGINS: Record<string, string> = {
  role: "Common to most code",
  flavor: "From its frameworks",
  folder: "From its folders",
  package: "From the packages that it uses",
};

type Concept = Result<"concepts">["concepts"][number];

export default function Concepts() {
  const vocabulary = useQuery("concepts", {});
  const question = param("where");
  return (
    <Page title="Concepts" summary="Find code by what it does, whatever it is called.">
      <QuestionBox
        name="where"
        label="What the code does"
        placeholder="Where is… rate limiting"
        action="Find"
      />
      <div class="columns">
        {question && <Where question={question} />}
        {!question && (
          <Empty title="Pick a concept">Or say above what the code does, in your own words.</Empty>
        )}
        <div class="stack">
          <Answer query={vocabulary}>{({ concepts }) => <Vocabulary concepts={concepts} />}</Answer>
        </div>
      </div>
    </Page>
  );
}

function Vocabulary({ concepts }: { concepts: Concept[] }) {
  const groups = Map.groupBy(concepts, ({ origin }) => origin);
  return (
    <>
      {Object.entries(ORIGINS).map(
        ([origin, title]) =>
          groups.has(origin) && (
            <Panel key={origin} title={title} count={groups.get(origin)?.length}>
              <Chips concepts={groups.get(origin) ?? []} />
            </Panel>
          ),
      )}
    </>
  );
}

function Chips({ concepts }: { concepts: { name: string; summary: string }[] }) {
  return (
    <div class="chips">
      {concepts.map(({ name, summary }) => (
        <a
          key={name}
          href={hrefOf("/concepts", { where: name })}
          title={summary}
          aria-current={name === param("where") ? "true" : undefined}
          onClick={() => scrollTo(0, 0)}
        >
          {name.replace(/^\w+:/, "")}
        </a>
      ))}
    </div>
  );
}

function Where({ question }: { question: string }) {
  const found = useQuery("where", { question, limit: 30 });
  return (
    <Panel title="Best first">
      <Answer query={found}>
        {({ concepts, symbols, more, notes }) => (
          <>
            {concepts.map(({ name, summary }) => (
              <p key={name} class="padded faint">
                <strong>{name}</strong>: {summary}
              </p>
            ))}
            <Rows items={symbols} total={symbols.length + more} empty="No code fits those words.">
              {(symbol) => (
                <SymbolRow symbol={symbol} badge={symbol.is_weak && <Badge>weak</Badge>}>
                  <Prose>{symbol.why}</Prose>
                </SymbolRow>
              )}
            </Rows>
            {notes.map((note) => (
              <p key={note} class="more">
                <Prose>{note}</Prose>
              </p>
            ))}
          </>
        )}
      </Answer>
    </Panel>
  );
}

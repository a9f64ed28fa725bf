import { server } from "../api/live";
import { useQuery } from "../api/queries";
import type { Result } from "../api/types";
import { Bar, Kind } from "../components/badges";
import { Page, Panel } from "../components/layout";
import { hrefOfPlace, PlaceLink } from "../components/links";
import { Rows, Table } from "../components/lists";
import { Answer, Empty, Problem } from "../components/states";
import { whole } from "../components/words";
import { Drawing } from "../drawing/Drawing";
import type { Edge, Node } from "../drawing/diagram";
import { go, hrefOf, hrefWith, param } from "../shell/router";

const PLAIN_NODE: Omit<Node, "id" | "label" | "kind"> = {
  ...{
    ref: "",
    path: "",
    line: 0,
    detail: "",
    members: [],
    parent: null,
    size: 1,
    hub_of: 0,
    change: null,
    url: null,
  },
  ...{ is_seed: false, is_open: false, can_expand: false, in_cycle: false },
};
const PLAIN_EDGE: Omit<Edge, "source" | "target" | "kind" | "count"> = {
  is_weak: false,
  in_cycle: false,
  is_folded: false,
  change: null,
};

type Link = Result<"links">["links"][number] & { repo: string };

/** In an answer about several repositories, each entry names its own, and those that failed are listed. */
interface WideAnswer {
  links: Link[];
  unavailable: { repo: string; error: string }[];
}

interface Pair {
  from: string;
  to: string;
  links: Link[];
}

export default function Workspace() {
  const isWide = server.value?.repositories.some(({ name }) => name);
  const found = useQuery("links", isWide ? { all: true, sites: true } : null);
  if (!isWide) {
    return (
      <Page title="Workspace">
        <Empty title="This server shows one repository">
          To see several, and the calls between them, start `ken ui` in a folder of checkouts, or as `ken ui
          --all` after `ken repo add`.
        </Empty>
      </Page>
    );
  }
  const answer = found.data as WideAnswer | undefined;
  const pairs = pairsOf(answer?.links ?? []);
  const chosen = pairs.find(({ from, to }) => from === param("from") && to === param("to")) ?? pairs[0];
  return (
    <Page title="Workspace" summary="The repositories that are served, and what each uses of the others.">
      {answer?.unavailable.map(({ repo, error }) => (
        <Problem key={repo} message={`${repo} is left out: ${error}`} />
      ))}
      {pairs.length > 0 && <Picture pairs={pairs} />}
      <div class="columns">
        <div class="stack">
          <Repositories />
          <Panel title="Links" count={pairs.length}>
            <Answer query={found}>{() => <Pairs pairs={pairs} chosen={chosen} />}</Answer>
          </Panel>
        </div>
        {chosen && <Sites key={`${chosen.from} ${chosen.to}`} pair={chosen} />}
      </div>
    </Page>
  );
}

function pairsOf(links: Link[]): Pair[] {
  const pairs = new Map<string, Pair>();
  for (const link of links) {
    const key = JSON.stringify([link.repo, link.target_repo]);
    const pair = pairs.get(key) ?? { from: link.repo, to: link.target_repo, links: [] };
    pair.links.push(link);
    pairs.set(key, pair);
  }
  return [...pairs.values()].sort((one, other) => other.links.length - one.links.length);
}

/** Those that have no link are in the table alone. */
function Picture({ pairs }: { pairs: Pair[] }) {
  const names = new Set(pairs.flatMap(({ from, to }) => [from, to]));
  const nodes = [...names].map((name) => ({ ...PLAIN_NODE, id: name, label: name, kind: "folder" }));
  const edges = pairs.map(({ from, to, links }) => ({
    ...PLAIN_EDGE,
    source: from,
    target: to,
    kind: "uses",
    count: links.length,
  }));
  const diagram = { title: "Links between repositories", nodes, edges, left_out: 0, notes: [] };
  return (
    <div class="inset-drawing">
      <Drawing diagram={diagram} subject="workspace" onActivate={({ id }) => go(hrefOf("/", { in: id }))} />
    </div>
  );
}

function Repositories() {
  const repositories = server.value?.repositories ?? [];
  return (
    <Panel title="Repositories" count={repositories.length}>
      <Table
        label="Repositories"
        items={repositories}
        first={15}
        empty=""
        columns={[
          { title: "Name", cell: ({ name }) => <a href={hrefOf("/", { in: name })}>{name}</a> },
          { title: "Commit", cell: ({ head }) => <code>{head?.slice(0, 8)}</code> },
          {
            title: "Files",
            isNumber: true,
            cell: ({ epoch, files }) => (epoch ? whole(files) : "not read yet"),
          },
          { title: "Epoch", isNumber: true, cell: ({ epoch }) => whole(epoch) },
        ]}
      />
    </Panel>
  );
}

function Pairs({ pairs, chosen }: { pairs: Pair[]; chosen?: Pair }) {
  const most = pairs[0]?.links.length ?? 1;
  const title = (pair: Pair) => (
    <a href={hrefWith({ from: pair.from, to: pair.to })} aria-current={pair === chosen ? "true" : undefined}>
      {pair.from} → {pair.to}
    </a>
  );
  return (
    <Table
      label="Links"
      items={pairs}
      empty="None calls, imports or sends requests to another."
      columns={[
        { title: "From and to", cell: title },
        {
          title: "Files",
          isNumber: true,
          cell: ({ links }) => whole(new Set(links.map(({ path }) => path)).size),
        },
        {
          title: "Uses",
          isNumber: true,
          cell: ({ links }) => [whole(links.length), <Bar key={0} share={links.length / most} />],
        },
      ]}
    />
  );
}

function Sites({ pair: { from, to, links } }: { pair: Pair }) {
  return (
    <Panel title={`What ${from} uses of ${to}`} count={links.length}>
      <Rows items={links} first={20} empty="">
        {(link) => (
          <>
            <Kind kind={link.kind} />
            <a class="name" href={hrefOfPlace(link.target_path, link.target_line, to)}>
              {link.target}
            </a>
            <PlaceLink path={link.path} line={link.line} repository={from} isQuiet />
          </>
        )}
      </Rows>
    </Panel>
  );
}

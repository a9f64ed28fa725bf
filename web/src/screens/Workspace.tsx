import { server } from "../api/live";
import { useQuery } from "../api/queries";
import type { Result } from "../api/types";
import { Bar, Kind } from "../components/badges";
import { Page, Panel } from "../components/layout";
import { hrefOfPlace, PlaceLink } from "../components/links";
import { Rows, Table } from "../components/lists";
import { Answer, Empty } from "../components/states";
import { whole } from "../components/words";
import { hrefOf, hrefWith, param } from "../shell/router";

/** In an answer about several repositories, each entry names its own. */
type Link = Result<"links">["links"][number] & { repo: string };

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
  const pairs = pairsOf((found.data?.links ?? []) as Link[]);
  const chosen = pairs.find(({ from, to }) => from === param("from") && to === param("to")) ?? pairs[0];
  return (
    <Page title="Workspace" summary="The repositories that are served, and what each uses of the others.">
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

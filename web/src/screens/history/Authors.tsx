import { useQuery } from "../../api/queries";
import { Bar, LineCounts } from "../../components/badges";
import { Panel } from "../../components/layout";
import { Table } from "../../components/lists";
import { Answer } from "../../components/states";
import { whole } from "../../components/words";
import { hrefWith, param } from "../../shell/router";

export function Authors({ path }: { path?: string }) {
  const query = useQuery("git_authors", { path, limit: 200 });
  return (
    <Panel title="Authors" count={query.data?.total}>
      <Answer query={query}>
        {({ authors, total }) => (
          <Table
            label="Authors"
            items={authors}
            total={total}
            first={10}
            empty="Nobody has made a commit here."
            columns={[
              {
                title: "Name",
                cell: ({ name }) => (
                  <a
                    href={hrefWith({ author: name })}
                    aria-current={name === param("author") ? "true" : undefined}
                    title="List their commits"
                    onClick={() => scrollTo(0, 0)}
                  >
                    {name}
                  </a>
                ),
              },
              {
                title: "Commits",
                isNumber: true,
                cell: ({ commits }) => [
                  whole(commits),
                  <Bar key={0} share={commits / (authors[0]?.commits ?? 1)} />,
                ],
              },
              { title: "Lines", isNumber: true, cell: (author) => <LineCounts {...author} /> },
              { title: "Last", isNumber: true, cell: ({ last }) => last.slice(0, 10) },
            ]}
          />
        )}
      </Answer>
    </Panel>
  );
}

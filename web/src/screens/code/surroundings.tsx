// What belongs with some code without being called by it.

import { useQuery } from "../../api/queries";
import { Badge } from "../../components/badges";
import { Panel } from "../../components/layout";
import { PlaceLink } from "../../components/links";
import { Rows } from "../../components/lists";
import { TestFiles } from "../../components/results";
import { Answer, Empty } from "../../components/states";
import { hrefOf } from "../../shell/router";

export function Tests({ of }: { of: string }) {
  const tests = useQuery("tests", { ref: of, explain: true, limit: 50 });
  return (
    <Panel title="Tests" count={tests.data?.total}>
      <Answer query={tests}>{(data) => <TestFiles {...data} />}</Answer>
    </Panel>
  );
}

export function Documents({ of }: { of: string }) {
  const docs = useQuery("docs", { ref: of });
  return (
    <Panel title="Documents" count={docs.data?.documents.length}>
      <Answer query={docs}>
        {({ documents }) => (
          <Rows items={documents} first={4} empty="No document governs it.">
            {({ path, title, description, retired }) => (
              <>
                <PlaceLink path={path} />
                {retired && <Badge>retired</Badge>}
                <span class="detail">{[title, description].filter(Boolean).join(": ")}</span>
              </>
            )}
          </Rows>
        )}
      </Answer>
    </Panel>
  );
}

export function Partners({ of }: { of: string }) {
  const impact = useQuery("impact", { ref: of, depth: 1, limit: 10 });
  return (
    <Panel title="Usually changes with">
      <Answer query={impact}>
        {({ cochange }) => (
          <Rows items={cochange} first={5} empty="No file usually changes with it.">
            {({ path, together, commits }) => (
              <>
                <PlaceLink path={path} />
                <span class="place">
                  {together} of {commits} commits
                </span>
              </>
            )}
          </Rows>
        )}
      </Answer>
    </Panel>
  );
}

/** From the cache alone: reading code sends nothing to GitHub. */
export function PullRequests({ path }: { path: string }) {
  const found = useQuery("github_prs", { path, refresh: false });
  return (
    <Panel title="Open pull requests" count={found.data?.total}>
      {found.failure ? (
        <Empty>None is known. The GitHub screen fetches them.</Empty>
      ) : (
        <Answer query={found}>
          {({ pull_requests, total }) => (
            <Rows items={pull_requests} total={total} first={4} empty="None touches this file.">
              {({ number, title, author }) => (
                <>
                  <a href={hrefOf("/github", { pr: number })}>
                    #{number} {title}
                  </a>
                  <span class="place">{author}</span>
                </>
              )}
            </Rows>
          )}
        </Answer>
      )}
    </Panel>
  );
}

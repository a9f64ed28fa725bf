import { useQuery } from "../../api/queries";
import { Badge, LineCounts } from "../../components/badges";
import { Picker } from "../../components/fields";
import { Page, Panel, Tabs } from "../../components/layout";
import { OutsideLink } from "../../components/links";
import { Rows } from "../../components/lists";
import { Answer, Empty } from "../../components/states";
import { ago, counted } from "../../components/words";
import { choiceParam, hrefWith, numberParam } from "../../shell/router";
import { PullRequest } from "./PullRequest";
import { Freshness, Labels, POLL_SECONDS, StateOf } from "./parts";

const STATES = ["open", "closed", "all"] as const;

export default function GitHub() {
  const number = numberParam("pr", 0);
  return number ? <PullRequest number={number} /> : <Lists />;
}

function Lists() {
  const view = choiceParam("view", ["prs", "issues"]);
  const views: [typeof view, string][] = [
    ["prs", "Pull requests"],
    ["issues", "Issues"],
  ];
  const overview = useQuery("github_repo", {});
  const about = overview.data?.repository;
  const controls = (
    <>
      <Picker name="state" label="State" choices={STATES.map((state) => [state, state])} />
      <Tabs label="View" name="view" chosen={view} choices={views} />
    </>
  );
  const summary = about && <OutsideLink href={about.url}>{about.name}</OutsideLink>;
  return (
    <Page title="GitHub" summary={summary} controls={about && controls}>
      {overview.failure?.status ? (
        <Empty title="GitHub is not connected">{overview.failure.message}</Empty>
      ) : (
        <Answer query={overview}>{() => (view === "prs" ? <PullRequests /> : <Issues />)}</Answer>
      )}
    </Page>
  );
}

function PullRequests() {
  const found = useQuery(
    "github_prs",
    { state: choiceParam("state", STATES), limit: 100 },
    { everySeconds: POLL_SECONDS },
  );
  return (
    <Panel
      title="Pull requests"
      count={found.data?.total}
      aside={found.data && <Freshness {...found.data.cache} />}
    >
      <Answer query={found}>
        {({ pull_requests, total }) => (
          <Rows items={pull_requests} total={total} empty="There are none.">
            {(one) => (
              <>
                <a href={hrefWith({ pr: one.number })}>
                  #{one.number} {one.title}
                </a>
                <StateOf pull={one} />
                <span class="place">
                  {counted(one.changed_files, "file")}{" "}
                  <LineCounts added={one.additions} deleted={one.deletions} />
                </span>
                <span class="detail">
                  {one.author}, updated {ago(one.updated_at)} <Labels labels={one.labels} />
                </span>
              </>
            )}
          </Rows>
        )}
      </Answer>
    </Panel>
  );
}

function Issues() {
  const asked = { state: choiceParam("state", STATES), limit: 100 };
  const found = useQuery("github_issues", asked, { everySeconds: POLL_SECONDS });
  return (
    <Panel title="Issues" count={found.data?.total} aside={found.data && <Freshness {...found.data.cache} />}>
      <Answer query={found}>
        {({ issues, total }) => (
          <Rows items={issues} total={total} empty="There are none.">
            {(issue) => (
              <>
                <OutsideLink href={issue.url}>
                  #{issue.number} {issue.title}
                </OutsideLink>
                <Badge>{issue.state}</Badge>
                <span class="place">{counted(issue.comments, "comment")}</span>
                <span class="detail">
                  {issue.author}, updated {ago(issue.updated_at)}
                  {issue.assignees.length > 0 && `, for ${issue.assignees.join(", ")}`}{" "}
                  <Labels labels={issue.labels} />
                </span>
              </>
            )}
          </Rows>
        )}
      </Answer>
    </Panel>
  );
}

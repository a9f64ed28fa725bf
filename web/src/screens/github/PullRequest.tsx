import { useQuery } from "../../api/queries";
import type { Result } from "../../api/types";
import { Badge, LineCounts } from "../../components/badges";
import { Page, Panel } from "../../components/layout";
import { OutsideLink, PlaceLink } from "../../components/links";
import { Rows } from "../../components/lists";
import { ChangedSymbol, Findings, ReachedSymbol, TestFiles } from "../../components/results";
import { Answer } from "../../components/states";
import { counted } from "../../components/words";
import { hrefWith } from "../../shell/router";
import { Freshness, Labels, POLL_SECONDS, StateOf } from "./parts";

type Review = Result<"github_review">;

export function PullRequest({ number }: { number: number }) {
  const review = useQuery("github_review", { number, limit: 100 }, { everySeconds: POLL_SECONDS });
  const pull = review.data?.pull_request;
  const summary = pull && (
    <>
      <StateOf pull={pull} /> {pull.author} wants <code>{pull.head}</code> in <code>{pull.base}</code>{" "}
      <Labels labels={pull.labels} />
    </>
  );
  const controls = (
    <>
      {review.data && <Freshness {...review.data.cache} />}
      {pull && <OutsideLink href={pull.url}>Open on GitHub</OutsideLink>}
      <a href={hrefWith({ pr: "" })}>All pull requests</a>
    </>
  );
  return (
    <Page title={`#${number} ${pull?.title ?? ""}`} summary={summary} controls={controls}>
      <Answer query={review}>
        {(data) => (
          <div class="columns with-side">
            <Reach review={data} />
            <People review={data} />
          </div>
        )}
      </Answer>
    </Page>
  );
}

function Reach({ review }: { review: Review }) {
  const unchecked = `Its commits are not here, so only its files are known. \`${review.fetch_command}\` brings them.`;
  return (
    <div class="stack">
      <Panel title="Findings" count={review.findings.length}>
        <Findings findings={review.findings} empty={review.is_checked ? "It breaks nothing." : unchecked} />
      </Panel>
      <Panel title="Changed symbols" count={review.changed.length}>
        <Rows items={review.changed} first={10} empty="None is known.">
          {(symbol) => <ChangedSymbol symbol={symbol} />}
        </Rows>
      </Panel>
      <Panel title="What it reaches" count={review.callers.length}>
        <Rows items={review.callers} first={10} empty="Nothing else uses the changed code.">
          {(symbol) => <ReachedSymbol symbol={symbol} />}
        </Rows>
      </Panel>
      <Panel title="Files" count={review.files.length}>
        <Rows items={review.files} first={10} empty="It changes no file.">
          {({ path, change, additions, deletions }) => (
            <>
              <PlaceLink path={path} />
              <Badge>{change}</Badge>
              <span class="place">
                <LineCounts added={additions} deleted={deletions} />
              </span>
            </>
          )}
        </Rows>
      </Panel>
    </div>
  );
}

function People({ review }: { review: Review }) {
  const reviews = [
    ...review.reviews,
    ...review.requested_reviewers.map((author) => ({ author, state: "pending" })),
  ];
  return (
    <div class="stack">
      <Panel title="Who should review">
        <Rows items={review.reviewers} empty="Nobody else has worked on these files.">
          {({ name, files, commits, is_asked }) => (
            <>
              {name}
              {is_asked && <Badge>asked</Badge>}
              <span class="place">
                {commits ? counted(commits, "commit") : `owns ${counted(files ?? 0, "file")}`}
              </span>
            </>
          )}
        </Rows>
      </Panel>
      <Panel title="Reviews" count={reviews.length}>
        <Rows items={reviews} empty="There is none yet.">
          {({ author, state }) => [author, <Badge key={0}>{state}</Badge>]}
        </Rows>
      </Panel>
      <Panel title="Status checks" count={review.checks.length}>
        <Rows items={review.checks} first={8} empty="It has none.">
          {({ name, outcome, url }) => (
            <>
              <Badge>{outcome}</Badge>
              <OutsideLink href={url}>{name}</OutsideLink>
            </>
          )}
        </Rows>
      </Panel>
      <Panel title="Tests to run" count={review.tests.length}>
        <TestFiles tests={review.tests} />
      </Panel>
    </div>
  );
}

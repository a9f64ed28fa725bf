import { useQuery } from "../../api/queries";
import { Panel } from "../../components/layout";
import { Rows } from "../../components/lists";
import { Answer } from "../../components/states";
import { hrefWith, param } from "../../shell/router";

const MOST_COMMITS = 200;

export function Commits({ path }: { path?: string }) {
  const [author, until] = [param("author") || undefined, param("until") || undefined];
  // The timeline's days are those of UTC.
  const question = { path, author, until: until && `${until}T00:00Z`, limit: MOST_COMMITS };
  const query = useQuery("git_log", question, { keepsLast: true });
  const isAt = (name: string, id: string) => param(name) !== "" && id.startsWith(param(name));
  const aside = (author || until) && <a href={hrefWith({ author: "", until: "" })}>Show all</a>;
  return (
    <Panel title="Commits" count={query.data?.total} aside={aside}>
      <Answer query={query}>
        {({ commits, total }) => (
          <div key={until} class="scrolls commits" tabIndex={0}>
            <Rows items={commits} total={total} first={40} empty="No commit matches.">
              {({ id, subject, author, date }) => (
                <>
                  <a
                    class="subject"
                    href={hrefWith({ commit: id })}
                    aria-current={isAt("commit", id) ? "true" : undefined}
                  >
                    {subject || "(no subject)"}
                  </a>
                  <span class="detail">
                    {date.slice(0, 10)} · {author}
                  </span>
                  {isAt("base", id) ? (
                    <a class="badge violet" href={hrefWith({ base: "" })} title="Stop comparing">
                      base ×
                    </a>
                  ) : (
                    <a class="badge" href={hrefWith({ base: id })} title="Compare with this commit">
                      compare
                    </a>
                  )}
                </>
              )}
            </Rows>
          </div>
        )}
      </Answer>
    </Panel>
  );
}

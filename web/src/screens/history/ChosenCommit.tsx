import { useQuery } from "../../api/queries";
import type { Result } from "../../api/types";
import { Badge, LineCounts } from "../../components/badges";
import { Panel } from "../../components/layout";
import { Rows } from "../../components/lists";
import { Answer } from "../../components/states";
import { hrefWith, param } from "../../shell/router";
import { FRESH } from "../graphs/opened";
import { shortened } from "./Revisions";

const SYMBOLS_NAMED = 6;

type ChangedFile = Result<"git_show">["files"][number];

export function ChosenCommit() {
  const query = useQuery("git_show", { revision: param("commit") || "HEAD" });
  const [commit, parent] = [query.data?.id, query.data?.parents[0]];
  const aside = parent && (
    <a href={hrefWith({ commit, base: parent })} onClick={() => scrollTo(0, 0)}>
      Compare with its parent
    </a>
  );
  return (
    <Panel title={param("commit") ? "This commit" : "The last commit"} aside={aside}>
      <Answer query={query}>
        {({ id, subject, body, author, date, files }) => (
          <>
            <div class="padded commit-message">
              <h3>{subject}</h3>
              <p class="faint">
                <code>{shortened(id)}</code> · {date.slice(0, 10)} · {author}
              </p>
              {body && <p>{body}</p>}
            </div>
            <Rows items={files} first={10} empty="It changed no file.">
              {(file) => <FileRow file={file} />}
            </Rows>
          </>
        )}
      </Answer>
    </Panel>
  );
}

function FileRow({ file }: { file: ChangedFile }) {
  const named = file.symbols.slice(0, SYMBOLS_NAMED).map(({ name, change }) => `${name} (${change})`);
  const others = file.symbols.length - named.length;
  return (
    <>
      <a class="name fills" href={hrefWith({ ...FRESH, path: file.path })} title="Its history">
        {file.path}
      </a>
      <Badge>{file.change}</Badge>
      <LineCounts {...file} />
      {named.length > 0 && (
        <span class="detail">{named.join(", ") + (others ? `, and ${others} more` : "")}</span>
      )}
    </>
  );
}

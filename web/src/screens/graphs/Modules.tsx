import { useQuery } from "../../api/queries";
import { Panel } from "../../components/layout";
import { PlaceLink } from "../../components/links";
import { Rows } from "../../components/lists";
import { Answer } from "../../components/states";
import { counted } from "../../components/words";
import type { Node } from "../../drawing/diagram";
import { hrefOf, hrefWith, param } from "../../shell/router";
import { LiveDrawing } from "./LiveDrawing";
import { asList, FRESH } from "./opened";
import { asked } from "./question";

function focus({ kind, ref }: Node) {
  if (kind === "folder") return { href: hrefWith({ ...FRESH, ref }), title: "Only this folder" };
  return ref ? { href: hrefOf("/graph", { ref }), title: "Its neighbours" } : undefined;
}

export function Modules() {
  return (
    <>
      <div class="graph-room leaves-a-glimpse">
        <LiveDrawing
          question={{ kind: "overview", ...asked() }}
          focus={focus}
          empty="There is no source file here yet."
        />
      </div>
      <Cycles />
    </>
  );
}

function Cycles() {
  const query = useQuery("cycles", { path: param("ref") || undefined, limit: 100 });
  return (
    <Panel title="Import cycles" count={query.data?.total}>
      <Answer query={query}>
        {({ cycles, total }) => (
          <Rows items={cycles} total={total} first={10} empty="No files import each other.">
            {({ files, shortest }) => {
              const loop = shortest.map((step) => step.path);
              return (
                <>
                  <a
                    href={hrefWith({ ...FRESH, expand: asList(loop), node: loop[0] })}
                    onClick={() => scrollTo(0, 0)}
                  >
                    Show {counted(files.length, "file")}
                  </a>
                  <span class="fills cycle-steps">
                    {shortest.map(({ path, line }) => (
                      <span key={path}>
                        <PlaceLink path={path} line={line} />
                      </span>
                    ))}
                  </span>
                </>
              );
            }}
          </Rows>
        )}
      </Answer>
    </Panel>
  );
}

// A diagram of `ken graph`, kept current. What is open and what is chosen are in the address.

import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import type { Failure } from "../../api/client";
import { useQuery } from "../../api/queries";
import type { Arguments } from "../../api/types";
import { hrefOfPlace } from "../../components/links";
import { Answer, Empty } from "../../components/states";
import { Drawing } from "../../drawing/Drawing";
import type { Node } from "../../drawing/diagram";
import { amend, go, hrefOf, hrefWith, numberParam, param } from "../../shell/router";
import { collapsing, expanding, opened } from "./opened";
import "./graphs.css";

// The layout runs on the page's own thread, so these bound how long it can hold that up.
const FIRST_NODES = 100;
const MOST_NODES = 300;

interface Props {
  question: Arguments<"graph">;
  /** The link that makes a node the subject, if it can be one. */
  focus: (node: Node) => { href: string; title: string } | undefined;
  empty: string;
  /** Offered below a failure, as where the question names nothing, or several things. */
  otherwise?: (failure: Failure) => ComponentChildren;
}

function hrefOfToggle(node: Node): string | undefined {
  if (node.is_open) return hrefWith(collapsing(node.id));
  return node.can_expand ? hrefWith(expanding(node.id)) : undefined;
}

/** A route's code is the place that declares it. */
function hrefOfCode(node: Node): string | undefined {
  if (!node.path || node.kind === "folder" || node.change === "removed") return undefined;
  return node.kind === "route" || !node.line
    ? hrefOfPlace(node.path, node.line || undefined)
    : hrefOf("/symbol", { ref: node.id });
}

export function LiveDrawing({ question, focus, empty, otherwise }: Props) {
  const limit = Math.min(numberParam("limit", FIRST_NODES), MOST_NODES);
  const query = useQuery("graph", { ...question, ...opened(), limit, format: "json" }, { keepsLast: true });
  // The last answer stays up while the next is awaited, and so does its subject.
  const subject = useRef("");
  if (!query.isLoading) subject.current = JSON.stringify(question);

  function actions(node: Node) {
    const [toggle, next, code] = [hrefOfToggle(node), focus(node), hrefOfCode(node)];
    return (
      <>
        {toggle && <a href={toggle}>{node.is_open ? "Collapse" : "Expand"}</a>}
        {next && <a href={next.href}>{next.title}</a>}
        {code && <a href={code}>Open the code</a>}
      </>
    );
  }

  function onActivate(node: Node) {
    const href = hrefOfToggle(node) ?? focus(node)?.href ?? hrefOfCode(node);
    if (href) go(href);
  }

  if (otherwise && query.failure?.alternatives.length) {
    return (
      <>
        <Empty>{query.failure.reason}</Empty>
        {otherwise(query.failure)}
      </>
    );
  }
  const showMore = limit < MOST_NODES && <a href={hrefWith({ limit: limit + FIRST_NODES })}>Show more</a>;
  return (
    <>
      <Answer query={query}>
        {(diagram) =>
          diagram.nodes.length ? (
            <Drawing
              diagram={diagram}
              subject={subject.current}
              choice={[param("node") || null, (node) => amend({ node })]}
              actions={actions}
              onActivate={onActivate}
              showMore={showMore}
            />
          ) : (
            <Empty title="Nothing to draw">{empty}</Empty>
          )
        }
      </Answer>
      {query.failure && otherwise?.(query.failure)}
    </>
  );
}

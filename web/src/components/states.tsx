// What stands in the place of an answer: a wait, a "none", or a fault.

import type { ComponentChildren } from "preact";
import { askAgain } from "../api/live";
import type { Query } from "../api/queries";
import { Prose } from "./words";

export function Loading() {
  return (
    <div class="loading" role="status" aria-busy="true" aria-label="Loading">
      <span />
      <span />
      <span />
    </div>
  );
}

export function Empty({ title, children }: { title?: string; children: string }) {
  return (
    <div class={title ? "empty is-large" : "empty"}>
      {title && <h2>{title}</h2>}
      <p>
        <Prose>{children}</Prose>
      </p>
    </div>
  );
}

export function Problem({ message, onRetry = askAgain }: { message: string; onRetry?: () => void }) {
  return (
    <div class="problem" role="alert">
      <p>
        <Prose>{message}</Prose>
      </p>
      <button type="button" onClick={onRetry}>
        Try again
      </button>
    </div>
  );
}

interface AnswerProps<Data> {
  query: Query<Data>;
  children: (data: Data) => ComponentChildren;
}

export function Answer<Data>({ query: { data, failure, isLoading }, children }: AnswerProps<Data>) {
  if (failure)
    return failure.isNegative ? <Empty>{failure.message}</Empty> : <Problem message={failure.message} />;
  if (data === undefined) return isLoading ? <Loading /> : null;
  return (
    <div class="answer" aria-busy={isLoading}>
      {children(data)}
    </div>
  );
}

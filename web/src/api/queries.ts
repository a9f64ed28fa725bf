// Hooks that keep an operation's answer current.

import { useEffect, useState } from "preact/hooks";
import { param } from "../shell/router";
import { call, callForText, type Failure, failureOf } from "./client";
import { revision } from "./live";
import type { Arguments, Operation, Result } from "./types";

export interface Query<Data> {
  data?: Data;
  failure?: Failure;
  /** No answer to the present arguments has come yet. */
  isLoading: boolean;
}

interface Options {
  /** Until new arguments are answered, the last answer stays. */
  keepsLast?: boolean;
  /** For what changes without an epoch. */
  everySeconds?: number;
}

/** With null for arguments, nothing is asked. */
export function useQuery<Name extends Operation>(
  name: Name,
  given: Arguments<Name> | null,
  options: Options = {},
): Query<Result<Name>> {
  return useAnswer(name, given, (asked, signal) => call(name, asked, signal), options);
}

export function useText<Name extends Operation>(name: Name, given: Arguments<Name> | null): Query<string> {
  return useAnswer(name, given, (asked, signal) => callForText(name, asked, signal), {});
}

function useAnswer<Given, Data>(
  name: string,
  given: Given | null,
  ask: (given: Given, signal: AbortSignal) => Promise<Data>,
  { keepsLast, everySeconds }: Options,
): Query<Data> {
  const key = JSON.stringify([name, given, param("in")]);
  const [answer, setAnswer] = useState<{ key: string; data?: Data; failure?: Failure }>();

  useEffect(() => {
    if (given === null) return;
    const { signal, abort } = abortable();
    const run = oneAtATime(async () => {
      try {
        const data = await ask(given, signal);
        if (!signal.aborted) setAnswer({ key, data });
      } catch (error) {
        const failure = failureOf(error);
        // While the server is away, what it last said stays up, under the banner that says so.
        const isKept = (last?: { key: string }) => failure.status === 0 && last?.key === key;
        if (!signal.aborted) setAnswer((last) => (isKept(last) ? last : { key, failure }));
      }
    });
    const unsubscribe = revision.subscribe(run);
    const timer = everySeconds ? setInterval(() => document.hidden || run(), everySeconds * 1000) : undefined;
    return () => {
      abort();
      unsubscribe();
      clearInterval(timer);
    };
  }, [key, everySeconds]);

  if (given === null) return { isLoading: false };
  if (answer?.key === key) return { data: answer.data, failure: answer.failure, isLoading: false };
  return { data: keepsLast ? answer?.data : undefined, isLoading: true };
}

function abortable(): { signal: AbortSignal; abort: () => void } {
  const controller = new AbortController();
  return { signal: controller.signal, abort: () => controller.abort() };
}

/** Calls that come while the work runs make it run once more, so a burst of edits starves no answer. */
function oneAtATime(work: () => Promise<void>): () => Promise<void> {
  let isRunning = false;
  let isWanted = false;
  return async () => {
    isWanted = true;
    if (isRunning) return;
    isRunning = true;
    while (isWanted) {
      isWanted = false;
      await work();
    }
    isRunning = false;
  };
}

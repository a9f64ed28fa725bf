import { token } from "./token";
import type { Arguments, Operation, Result, SymbolData } from "./types";

const NOT_FOUND = 404;

export class Failure extends Error {
  constructor(
    message: string,
    /** 0 where the server did not answer. */
    readonly status: number,
    /** What an unknown or ambiguous ref may have meant. */
    readonly alternatives: SymbolData[] = [],
  ) {
    super(message);
  }

  /** The message without its alternatives, for where those are listed as links. */
  get reason(): string {
    return this.alternatives.length ? (this.message.split("; ")[0] ?? "") : this.message;
  }

  /** The answer is "none", which is no fault. */
  get isNegative(): boolean {
    return this.status === NOT_FOUND;
  }
}

export function failureOf(error: unknown): Failure {
  return error instanceof Failure ? error : new Failure("the server does not answer", 0);
}

export async function request(path: string, options: RequestInit = {}): Promise<Response> {
  // With Ken-Status, a negative answer comes as a 200, which the browser does not log as an error.
  const headers = { Authorization: `Bearer ${token}`, "Ken-Status": "1", ...options.headers };
  const response = await fetch(`/api/${path}`, { ...options, headers });
  const status = Number(response.headers.get("Ken-Status") ?? response.status);
  if (status < 400) return response;
  const { error, suggestions, candidates } = await response.json();
  throw new Failure(error, status, candidates ?? suggestions);
}

function post(name: string, given: object, accept: string, signal?: AbortSignal): Promise<Response> {
  const isWide = "all" in given || "repo" in given;
  const repository = isWide ? null : new URLSearchParams(location.search).get("in");
  const body = JSON.stringify({ in: repository, ...given });
  return request(name, { method: "POST", body, signal, headers: { Accept: accept } });
}

export async function call<Name extends Operation>(
  name: Name,
  given: Arguments<Name>,
  signal?: AbortSignal,
): Promise<Result<Name>> {
  return (await post(name, given as object, "application/json", signal)).json();
}

/** What the command prints. */
export async function callForText<Name extends Operation>(
  name: Name,
  given: Arguments<Name>,
  signal?: AbortSignal,
): Promise<string> {
  return (await post(name, given as object, "text/plain", signal)).text();
}

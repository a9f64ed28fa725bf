import { numberParam, param } from "../../shell/router";

/** What the address asks of `ken graph`. */
export function asked() {
  return {
    ref: param("ref") || undefined,
    depth: numberParam("depth", 0) || undefined,
    kinds: param("kinds") || undefined,
    tests: Boolean(param("tests")),
  };
}

// The server's own description of its operations gives these. `make web` writes it.

import type { components, paths } from "../../.generated/api";

export type Schemas = components["schemas"];
export type SymbolData = Schemas["SymbolData"];

type Posted<Path> = Path extends keyof paths ? paths[Path]["post"] : never;
type Json<Message> =
  NonNullable<Message> extends { content: { "application/json": infer Body } } ? Body : never;
type NameOf<Path> = Path extends `/api/${infer Name}` ? (Posted<Path> extends object ? Name : never) : never;

export type Operation = NameOf<keyof paths>;

export type Arguments<Name extends Operation> =
  Posted<`/api/${Name}`> extends { requestBody?: infer Body } ? Json<Body> : never;

export type Result<Name extends Operation> =
  Posted<`/api/${Name}`> extends { responses: { 200: infer Reply } } ? Json<Reply> : never;

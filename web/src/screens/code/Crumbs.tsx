import { repository } from "../../api/live";
import type { SymbolData } from "../../api/types";
import { hrefOfPlace, hrefOfSymbol } from "../../components/links";

/** The folders above a path, and then the symbols that hold one. */
export function Crumbs({ path, owners = [] }: { path: string; owners?: SymbolData[] }) {
  const folders = path.replace(/\/$/, "").split("/").slice(0, -1);
  return (
    <nav class="crumbs" aria-label="Within">
      <a href={hrefOfPlace(".")}>{repository.value?.folder}</a>
      {folders.map((name, index) => (
        <a key={index} href={hrefOfPlace(`${folders.slice(0, index + 1).join("/")}/`)}>
          {name}
        </a>
      ))}
      {owners.map((owner) => (
        <a key={owner.handle} href={hrefOfSymbol(owner)}>
          {owner.name.replace(owner.kind === "file" ? /.*\// : /.*\./, "")}
        </a>
      ))}
    </nav>
  );
}

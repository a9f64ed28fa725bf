/** An entry is the first link of a row of a list or a table. */
export function moveAmongEntries(step: number): void {
  const rows = [...document.querySelectorAll("main .rows > li, main tbody tr")];
  const links = rows.map((row) => row.querySelector("a")).filter((link) => link?.checkVisibility());
  const present = links.findIndex((link) => link?.closest("li, tr")?.contains(document.activeElement));
  links[Math.max(0, Math.min(links.length - 1, present + step))]?.focus();
}

// Back and a reload return to the place that was being read. The browser cannot: the answers come too late.

const SOURCE_VIEW = "main .source.is-whole";
// An answer can lead to further questions, so the screen must be at rest for this long.
const REST_MILLISECONDS = 300;

interface Position {
  page: number;
  source: number;
}

let returning: number | undefined;

/** In the present entry of the browser's history. */
export function keepPosition(): void {
  if (returning !== undefined) return;
  const position: Position = { page: scrollY, source: document.querySelector(SOURCE_VIEW)?.scrollTop ?? 0 };
  history.replaceState(position, "");
}

export function stopReturning(): void {
  if (returning !== undefined) cancelAnimationFrame(returning);
  returning = undefined;
}

function returnToPosition(): void {
  stopReturning();
  const position: Position | null = history.state;
  if (!position) return;
  let lastBusy = performance.now();
  const hold = () => {
    scrollTo(0, position.page);
    document.querySelector(SOURCE_VIEW)?.scrollTo({ top: position.source });
    if (document.querySelector("[aria-busy=true]")) lastBusy = performance.now();
    returning = performance.now() - lastBusy < REST_MILLISECONDS ? requestAnimationFrame(hold) : undefined;
  };
  returning = requestAnimationFrame(hold);
}

export function followScrolling(): void {
  history.scrollRestoration = "manual";
  addEventListener("popstate", returnToPosition);
  addEventListener("scrollend", keepPosition, { capture: true });
  for (const input of ["wheel", "pointerdown", "keydown"]) {
    addEventListener(input, stopReturning, { capture: true, passive: true });
  }
  returnToPosition();
}

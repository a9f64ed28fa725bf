// A browser may forbid storage. Then nothing outlives the page.

export function remembered(key: string): string | null {
  try {
    return localStorage.getItem(`ken.${key}`);
  } catch {
    return null;
  }
}

export function remember(key: string, value: string): void {
  try {
    localStorage.setItem(`ken.${key}`, value);
  } catch {
    // See above.
  }
}

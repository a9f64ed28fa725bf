/** Text as a command prints it. */
export function Printed({ children }: { children: string }) {
  return (
    <pre class="printed scrolls" tabIndex={0}>
      {children}
    </pre>
  );
}

import { useQuery } from "../../api/queries";
import { Picker } from "../../components/fields";
import type { Node } from "../../drawing/diagram";
import { hrefWith } from "../../shell/router";
import { Candidates, SeedBox } from "./controls";
import { LiveDrawing } from "./LiveDrawing";
import { FRESH } from "./opened";
import { asked } from "./question";

function focus({ ref }: Node) {
  return ref ? { href: hrefWith({ ...FRESH, ref }), title: "Start here" } : undefined;
}

export function Flow() {
  const { ref, depth } = asked();
  return (
    <div class="graph-room">
      <SeedBox label="Start" placeholder="A function, or a route such as GET /users/7" />
      <LiveDrawing
        question={{ kind: "flow", ref, depth }}
        focus={focus}
        empty="No entry point or route was found. Name a function above."
        otherwise={({ alternatives }) => <Candidates known={alternatives} />}
      />
    </div>
  );
}

export function RoutePicker() {
  const routes = useQuery("routes", { limit: 500 }).data?.routes ?? [];
  const names = new Set(routes.map(({ method, route }) => `${method} ${route}`));
  if (!names.size) return null;
  const choices = [...names].map((name): [string, string] => [name, name]);
  return <Picker name="ref" label="From" choices={[["", "the entry points"], ...choices]} />;
}

"""The symbols of typical TypeScript and JavaScript files, and which of them a call belongs to."""

import textwrap

from codeken.languages import registry
from codeken.languages.language import ParseLimits


def facts_of(path, text):
    language = registry.load(registry.language_name(path, {}))
    return language.extract(path, textwrap.dedent(text).lstrip("\n"), ParseLimits())


def outline(path, text):
    """One row for each symbol; `+` marks an exported one."""
    return [
        f"{symbol.line} {'+' * symbol.exported}{symbol.kind} {symbol.name} | {symbol.signature}"
        + (f" | {symbol.doc}" if symbol.doc else "")
        for symbol in facts_of(path, text).symbols[1:]
    ]


def test_a_typescript_module():
    text = """
        import { Base } from "./base";

        /** The most that a cart holds. */
        export const LIMIT = 20;
        let count = 0;
        export type Id = string | number;
        export enum Size { Small = 1, Large }
        export interface Priced<T> extends Base {
          /** In cents. */
          price: number;
          discount?(rate: T): void;
        }
        /**
         * What a customer picked.
         * @since 2
         */
        @Injectable()
        export class Cart extends Base {
          private items: Id[] = [];
          constructor(readonly owner: string) {}
          get size(): number { return 1; }
          @Log()
          static async load(
            id: Id,
          ): Promise<Cart> {}
          clear = () => {};
        }
        export function find(id: string): Cart;
        export function find(id: Id) {
          const local = 1;
          const matches = (other: Id) => other === id;
        }
        export namespace Tax { export const rate = () => 1; }
        function later() {}
        export { later };
        """
    assert outline("cart.ts", text) == [
        "4 +constant LIMIT | const LIMIT = 20 | The most that a cart holds.",
        "5 variable count | let count = 0",
        "6 +type Id | type Id = string | number",
        "7 +enum Size | enum Size",
        "7 +constant Size.Small | Small = 1",
        "7 +constant Size.Large | Large",
        "8 +interface Priced | interface Priced<T> extends Base",
        "10 +field Priced.price | price: number | In cents.",
        "11 +method Priced.discount | discount?(rate: T): void",
        "18 +class Cart | class Cart extends Base | What a customer picked.",
        "19 field Cart.items | private items: Id[] = []",
        "20 +method Cart.constructor | constructor(readonly owner: string)",
        "20 +field Cart.owner | readonly owner: string",
        "21 +property Cart.size | get size(): number",
        "23 +method Cart.load | static async load(id: Id): Promise<Cart>",
        "26 +method Cart.clear | clear = () =>",
        "28 +function find | function find(id: string): Cart",
        "29 +function find | function find(id: Id)",
        "31 function find.matches | const matches = (other: Id) =>",
        "33 +namespace Tax | namespace Tax",
        "33 +function Tax.rate | const rate = () =>",
        "34 +function later | function later()",
    ]


def test_a_commonjs_module():
    text = """
        const path = require("path");
        const { join } = require("path");

        /**
         * Holds routes.
         * @param {string} prefix
         */
        function Router(prefix) {
          this.routes = [];
        }
        /** Adds one. */
        Router.prototype.add = function add(route) {};
        Router.create = () => new Router();
        function internal() {}
        /** @typedef {{ path: string }} Route */
        exports.parse = async function (text) {};
        exports.Router = Router;
        var app = (exports.app = {});
        app.listen = function listen(port) {};
        """
    assert outline("router.js", text) == [
        "8 +function Router | function Router(prefix) | Holds routes.",
        "9 +field Router.routes | this.routes = []",
        "12 +method Router.add | Router.prototype.add = function add(route) | Adds one.",
        "13 +method Router.create | Router.create = () =>",
        "14 function internal | function internal()",
        "15 +type Route | @typedef {{ path: string }} Route",
        "16 +function parse | exports.parse = async function (text)",
        "18 +variable app | var app = (exports.app = {})",
        "19 +method app.listen | app.listen = function listen(port)",
    ]


def test_a_react_component():
    text = """
        type Props = { title: string; onClose(): void };
        export const Dialog = ({ title }: Props) => {
          const [open, setOpen] = useState(false);
          const toggle = () => setOpen(!open);
          const close = useCallback(() => setOpen(false), []);
          return <Frame onClick={() => toggle()} style={{ top: 0 }} />;
        };
        export default function () {}
        """
    assert outline("dialog/index.tsx", text) == [
        "1 type Props | type Props = { title: string; onClose(): void }",
        "1 field Props.title | title: string",
        "1 method Props.onClose | onClose(): void",
        "2 +function Dialog | const Dialog = ({ title }: Props) =>",
        "4 function Dialog.toggle | const toggle = () =>",
        "8 +function dialog | function ()",
    ]


def test_a_call_in_an_unnamed_callback_belongs_to_the_nearest_named_function_or_the_file():
    text = """
        it("works", () => inTest());
        function outer() {
          [1].forEach(function () { inCallback(); });
          const inner = () => [1].map(() => inInner());
        }
        class Job { run() { setTimeout(() => inMethod()); } }
        """
    facts = facts_of("a.js", text)
    names = {symbol.id: symbol.name for symbol in facts.symbols}
    owners = {use.name: names[use.source] for use in facts.references if use.name.startswith("in")}
    assert owners == {
        "inTest": "a.js",
        "inCallback": "outer",
        "inInner": "outer.inner",
        "inMethod": "Job.run",
    }

"""What differs in TypeScript and JavaScript."""


def test_a_call_in_a_callback_belongs_to_the_file_and_other_languages_are_no_possible_callers(repo):
    repo.write(
        {
            "a.ts": "export class Job {\n  run() {}\n}\n",
            "a.test.js": 'import { Job } from "./a";\nit("x", (j) => {\nnew Job().run();\nj.run();\n});\n',
            "b.py": "def f(job):\n    job.run()\n",
        }
    )
    result = repo.json("callers", "Job.run")
    assert [(call["caller"]["name"], call["line"]) for call in result["calls"]] == [("a.test.js", 3)]
    assert [(call["path"], call["line"]) for call in result["possible"]] == [("a.test.js", 4)]


def test_overloads_accessors_and_private_names_resolve(repo):
    repo.write(
        "a.ts",
        """
        export function pick(a: string): string;
        export function pick(a: any) { return a; }
        class Box {
          set size(n: number) {}
          get size() { return this.#measure(); }
          #measure() { return 1; }
        }
        """,
    )
    lines = [repo.json("callers", ref)["symbol"]["line"] for ref in ("pick", "size", "a.ts#Box.#measure")]
    assert lines == [2, 5, 6]


def test_a_type_and_a_value_of_one_name_are_shown_together(repo):
    repo.write("a.ts", "export interface Schema { a: 1 }\nexport const Schema = 1;\n")
    assert [symbol["line"] for symbol in repo.json("show", "Schema")["symbols"]] == [1, 2]
    assert len(repo.json("refs", "Schema")["candidates"]) == 2


def test_show_keeps_the_comment_that_holds_the_types(repo):
    source = "/**\n * @param {number} n\n */\nfunction twice(n) {}"
    assert (
        repo.write("a.js", f"/* Licence */\n{source}\n").json("show", "twice")["symbols"][0]["source"]
        == source
    )


def test_many_fields_share_a_line_in_an_outline(repo):
    repo.write("a.ts", "interface Row {\n" + "".join(f"  f{n}: string;\n" for n in range(30)) + "}\n")
    assert repo.ken("outline", "a.ts").out.splitlines()[2].startswith("  fields: f0, f1,")
    assert "f29: string" in repo.ken("show", "Row", "--level", 2).out


def test_an_inner_function_is_a_step_only_where_it_is_called(repo):
    repo.write(
        "a.js",
        """
        function first() {}
        function second() {}
        function outer(queue) {
          const called = () => first();
          const passed = () => second();
          called();
          queue.push(passed);
        }
        """,
    )
    tree = [(step["depth"], step["symbol"]["name"]) for step in repo.json("flow", "outer")["tree"]]
    assert tree == [(0, "outer"), (1, "second"), (1, "outer.called"), (2, "first")]

# Written by `make docs` from the table of operations. Edit the operation, not this file.
from collections.abc import Generator, Sequence
from os import PathLike
from typing import Any, Literal

class Methods:
    def ask(
        self,
        question: str,
        *,
        budget: int | None = None,
        link: bool = False,
        repo: str | Sequence[str] | None = None,
        project: str | None = None,
        workspace: str | None = None,
        all: bool = False,
    ) -> dict[str, Any]:
        """Answer a question in plain English with the other commands, and show which ones ran."""

    def bases(
        self,
        ref: str | PathLike[str],
        *,
        repo: str | Sequence[str] | None = None,
        project: str | None = None,
        workspace: str | None = None,
        all: bool = False,
    ) -> dict[str, Any]:
        """List what a class inherits from, or what a member overrides, nearest first."""

    def callees(
        self,
        ref: str | PathLike[str],
        *,
        path: str | PathLike[str] | None = None,
        limit: int | None = None,
        repo: str | Sequence[str] | None = None,
        project: str | None = None,
        workspace: str | None = None,
        all: bool = False,
    ) -> dict[str, Any]:
        """List what a symbol calls, in the order of its text."""

    def callers(
        self,
        ref: str | PathLike[str],
        *,
        path: str | PathLike[str] | None = None,
        limit: int | None = None,
        repo: str | Sequence[str] | None = None,
        project: str | None = None,
        workspace: str | None = None,
        all: bool = False,
    ) -> dict[str, Any]:
        """List the calls to a symbol, and apart from them the possible ones."""

    def deps(
        self,
        ref: str | PathLike[str],
        *,
        reverse: bool = False,
        depth: int = 1,
        path: str | PathLike[str] | None = None,
        limit: int | None = None,
        repo: str | Sequence[str] | None = None,
        project: str | None = None,
        workspace: str | None = None,
        all: bool = False,
    ) -> dict[str, Any]:
        """List the files that a file or folder imports, or that import it."""

    def find(
        self,
        query: str,
        *,
        kind: str | None = None,
        concept: str | None = None,
        path: str | PathLike[str] | None = None,
        limit: int = 15,
        sources: bool = False,
        repo: str | Sequence[str] | None = None,
        project: str | None = None,
        workspace: str | None = None,
        all: bool = False,
    ) -> dict[str, Any]:
        """Find symbols and files, best first."""

    def flavors(
        self,
        *,
        evidence: bool = False,
        repo: str | Sequence[str] | None = None,
        project: str | None = None,
        workspace: str | None = None,
        all: bool = False,
    ) -> dict[str, Any]:
        """List the frameworks of each package, with their versions and a confidence."""

    def flow(
        self,
        ref: str | PathLike[str],
        to: str | PathLike[str] | None = None,
        *,
        depth: int | None = None,
        path: str | PathLike[str] | None = None,
        limit: int | None = None,
        repo: str | Sequence[str] | None = None,
        project: str | None = None,
        workspace: str | None = None,
        all: bool = False,
    ) -> dict[str, Any]:
        """Show the call tree from a symbol, or the call paths between two."""

    def grep(
        self,
        pattern: str,
        *,
        regex: bool = False,
        ignore_case: bool = False,
        path: str | PathLike[str] | None = None,
        limit: int = 50,
        sources: bool = False,
        repo: str | Sequence[str] | None = None,
        project: str | None = None,
        workspace: str | None = None,
        all: bool = False,
    ) -> dict[str, Any]:
        """Search the text of all files, with each hit under its symbol."""

    def map(
        self,
        *,
        path: str | PathLike[str] | None = None,
        budget: int = 1500,
        repo: str | Sequence[str] | None = None,
        project: str | None = None,
        workspace: str | None = None,
        all: bool = False,
    ) -> dict[str, Any]:
        """Get your bearings: folders, entry points, and the symbols that most code leans on."""

    def modules(
        self,
        name: str | PathLike[str] | None = None,
        *,
        path: str | PathLike[str] | None = None,
        repo: str | Sequence[str] | None = None,
        project: str | None = None,
        workspace: str | None = None,
        all: bool = False,
    ) -> dict[str, Any]:
        """Find the groups of files that work together, whatever their folders."""

    def outline(
        self,
        path: str | PathLike[str] = ".",
        *,
        repo: str | Sequence[str] | None = None,
        project: str | None = None,
        workspace: str | None = None,
        all: bool = False,
    ) -> dict[str, Any]:
        """List the symbols of a file, or the files of a folder, without bodies."""

    def overview(
        self,
        keyword: str | None = None,
        *,
        path: str | PathLike[str] | None = None,
        budget: int = 2500,
        repo: str | Sequence[str] | None = None,
        project: str | None = None,
        workspace: str | None = None,
        all: bool = False,
    ) -> dict[str, Any]:
        """List the source files by layer and role, with the hubs and bottlenecks."""

    def read(
        self,
        path: str | PathLike[str],
        *,
        lines: str | None = None,
        diff: bool = False,
        base: str | None = None,
        line_numbers: bool = False,
        budget: int | None = None,
        repo: str | Sequence[str] | None = None,
        project: str | None = None,
        workspace: str | None = None,
        all: bool = False,
    ) -> dict[str, Any]:
        """Print a small file whole, and a large one as an outline."""

    def refs(
        self,
        ref: str | PathLike[str],
        *,
        role: Literal["inherit", "override", "write", "call", "request", "construct", "read", "type", "fixture", "import"] | None = None,
        path: str | PathLike[str] | None = None,
        limit: int | None = None,
        repo: str | Sequence[str] | None = None,
        project: str | None = None,
        workspace: str | None = None,
        all: bool = False,
    ) -> dict[str, Any]:
        """List every use of a type, constant, field or function, each with its role."""

    def routes(
        self,
        pattern: str | None = None,
        *,
        method: str | None = None,
        path: str | PathLike[str] | None = None,
        limit: int | None = None,
        repo: str | Sequence[str] | None = None,
        project: str | None = None,
        workspace: str | None = None,
        all: bool = False,
    ) -> dict[str, Any]:
        """List the HTTP endpoints, each with its full path and its handler."""

    def show(
        self,
        refs: str | PathLike[str] | Sequence[str | PathLike[str]],
        *,
        level: int = 3,
        line_numbers: bool = False,
        repo: str | Sequence[str] | None = None,
        project: str | None = None,
        workspace: str | None = None,
        all: bool = False,
    ) -> dict[str, Any]:
        """Print the source of symbols."""

    def tokenmap(
        self,
        *,
        path: str | PathLike[str] | None = None,
        depth: int | None = None,
        budget: int = 600,
        repo: str | Sequence[str] | None = None,
        project: str | None = None,
        workspace: str | None = None,
        all: bool = False,
    ) -> dict[str, Any]:
        """Show the tree of folders by the tokens that it would take to read them."""

    def xref(
        self,
        ref: str | PathLike[str],
        *,
        repo: str | Sequence[str] | None = None,
        project: str | None = None,
        workspace: str | None = None,
        all: bool = False,
    ) -> dict[str, Any]:
        """Say where each name in a symbol or a file is defined."""

    def artifacts_list(
        self,
        *,
        repo: str | Sequence[str] | None = None,
        project: str | None = None,
        workspace: str | None = None,
        all: bool = False,
    ) -> dict[str, Any]:
        """List the key files that ken.toml names, such as schemas and API specs."""

    def artifacts_show(
        self,
        name: str,
        *,
        repo: str | Sequence[str] | None = None,
        project: str | None = None,
        workspace: str | None = None,
        all: bool = False,
    ) -> dict[str, Any]:
        """Print the files of one artifact."""

    def concepts(
        self,
        *,
        origin: Literal["role", "flavor", "folder", "package"] | None = None,
        repo: str | Sequence[str] | None = None,
        project: str | None = None,
        workspace: str | None = None,
        all: bool = False,
    ) -> dict[str, Any]:
        """List the concepts that `where` and `find --concept` know."""

    def context(
        self,
        text: str = "",
        *,
        path: str | PathLike[str] | None = None,
        budget: int = 4000,
        mode: Literal["edit", "plan", "debug", "review", "audit", "security"] = "edit",
        working_set: bool = False,
        base: str | None = None,
        explain: bool = False,
        sources: bool = False,
        repo: str | Sequence[str] | None = None,
        project: str | None = None,
        workspace: str | None = None,
        all: bool = False,
    ) -> dict[str, Any]:
        """Get the code for a task: source of the best matches, signatures of their neighbours."""

    def digest(
        self,
        text: str = "",
        *,
        files: str | PathLike[str] | Sequence[str | PathLike[str]] | None = None,
        path: str | PathLike[str] | None = None,
        limit: int | None = None,
        full: bool = False,
        budget: int | None = None,
        repo: str | Sequence[str] | None = None,
        project: str | None = None,
        workspace: str | None = None,
        all: bool = False,
    ) -> dict[str, Any]:
        """Get a page to paste at the start of a conversation: the files for a task, and what is around them."""

    def enrich(
        self,
        *,
        edges: bool = False,
        limit: int | None = None,
        path: str | PathLike[str] | None = None,
        via: str | None = None,
        redo: bool = False,
        estimate: bool = False,
        status: bool = False,
        concepts: bool = False,
        clear: bool = False,
    ) -> dict[str, Any]:
        """Have a language model judge each symbol's concept, publicity and risk."""

    def locate(
        self,
        text: str,
        *,
        path: str | PathLike[str] | None = None,
        limit: int = 10,
        explain: bool = False,
        repo: str | Sequence[str] | None = None,
        project: str | None = None,
        workspace: str | None = None,
        all: bool = False,
    ) -> dict[str, Any]:
        """Rank the files and symbols that a task, a bug report or a traceback needs edited."""

    def lookup_candidates(
        self,
        query: str,
        *,
        of: Literal["symbols", "concepts"] = "symbols",
        path: str | PathLike[str] | None = None,
        limit: int = 10,
        repo: str | Sequence[str] | None = None,
        project: str | None = None,
        workspace: str | None = None,
        all: bool = False,
    ) -> dict[str, Any]:
        """Rank symbols or concepts as versioned JSON, for a program to choose from."""

    def lookup_materialize(
        self,
        id: str,
        *,
        budget: int | None = None,
        repo: str | Sequence[str] | None = None,
        project: str | None = None,
        workspace: str | None = None,
        all: bool = False,
    ) -> dict[str, Any]:
        """Get a candidate's source as it was when it was ranked, or `stale` if its file has changed."""

    def pack(
        self,
        *,
        path: str | PathLike[str] | None = None,
        base: str | None = None,
        mode: Literal["edit", "plan", "debug", "review", "audit", "security"] = "edit",
        format: Literal["markdown", "xml", "json"] = "markdown",
        budget: int = 32000,
    ) -> dict[str, Any]:
        """Bundle the repository, or its changes against --base, as one document within a budget."""

    def where(
        self,
        question: str = "",
        *,
        path: str | PathLike[str] | None = None,
        limit: int = 10,
        embed: bool = True,
        route: bool = False,
        via: str | None = None,
        shared: bool = False,
        repo: str | Sequence[str] | None = None,
        project: str | None = None,
        workspace: str | None = None,
        all: bool = False,
    ) -> dict[str, Any]:
        """Find code by what it does, whatever it is called."""

    def check(
        self,
        paths: str | PathLike[str] | Sequence[str | PathLike[str]] | None = None,
        *,
        staged: bool = False,
        base: str | None = None,
        sweep: bool = False,
        downstream: bool = False,
        format: Literal["text", "json", "sarif", "github"] = "text",
        repo: str | Sequence[str] | None = None,
        project: str | None = None,
        workspace: str | None = None,
        all: bool = False,
    ) -> dict[str, Any]:
        """Name the calls and imports that uncommitted edits broke."""

    def cycles(
        self,
        *,
        lazy: bool = False,
        path: str | PathLike[str] | None = None,
        limit: int = 20,
        repo: str | Sequence[str] | None = None,
        project: str | None = None,
        workspace: str | None = None,
        all: bool = False,
    ) -> dict[str, Any]:
        """List the groups of files that import each other, the largest first."""

    def dead(
        self,
        *,
        public: bool = False,
        path: str | PathLike[str] | None = None,
        limit: int | None = None,
        repo: str | Sequence[str] | None = None,
        project: str | None = None,
        workspace: str | None = None,
        all: bool = False,
    ) -> dict[str, Any]:
        """List the definitions that nothing uses, or that only tests use."""

    def diff(
        self,
        *,
        base: str | None = None,
        staged: bool = False,
        patch: bool = False,
        path: str | PathLike[str] | None = None,
        limit: int | None = None,
        repo: str | Sequence[str] | None = None,
        project: str | None = None,
        workspace: str | None = None,
        all: bool = False,
    ) -> dict[str, Any]:
        """List the changed files, each with its changed symbols."""

    def impact(
        self,
        ref: str | PathLike[str] | None = None,
        *,
        diff: bool = False,
        base: str | None = None,
        depth: int = 2,
        limit: int | None = None,
        repo: str | Sequence[str] | None = None,
        project: str | None = None,
        workspace: str | None = None,
        all: bool = False,
    ) -> dict[str, Any]:
        """List what depends on a symbol or on the uncommitted changes, and the tests that reach it."""

    def tests(
        self,
        ref: str | PathLike[str] | None = None,
        *,
        diff: bool = False,
        base: str | None = None,
        path: str | PathLike[str] | None = None,
        explain: bool = False,
        limit: int | None = None,
        repo: str | Sequence[str] | None = None,
        project: str | None = None,
        workspace: str | None = None,
        all: bool = False,
    ) -> dict[str, Any]:
        """Rank the test files to run for a symbol or for the uncommitted changes."""

    def graph(
        self,
        kind: Literal["overview", "imports", "calls", "classes", "docs", "impact", "flow", "around"] = "overview",
        ref: str | PathLike[str] | None = None,
        *,
        format: Literal["mermaid", "dot", "json", "html"] | None = None,
        depth: int | None = None,
        limit: int = 60,
        kinds: str | None = None,
        expand: str | Sequence[str] | None = None,
        collapse: str | Sequence[str] | None = None,
        tests: bool = False,
        at: str | None = None,
        base: str | None = None,
        links: bool = False,
        source_url: str | None = None,
        history: bool = False,
        output: str | None = None,
        open: bool = False,
        budget: int | None = None,
    ) -> dict[str, Any]:
        """Draw folders, imports, calls, classes, documents, an impact or a flow, as Mermaid, DOT, JSON or HTML."""

    def graph_edges(
        self,
        source: str | PathLike[str],
        target: str | PathLike[str],
        *,
        kinds: str | None = None,
        tests: bool = False,
        limit: int = 100,
    ) -> dict[str, Any]:
        """List the places at which one folder or file uses another: a cell of `graph matrix`."""

    def graph_matrix(
        self,
        folder: str | PathLike[str] | None = None,
        *,
        depth: int | None = None,
        limit: int = 40,
        kinds: str | None = None,
        expand: str | Sequence[str] | None = None,
        collapse: str | Sequence[str] | None = None,
        tests: bool = False,
    ) -> dict[str, Any]:
        """Count how much each folder or file uses each other one, with users above what they use."""

    def graph_timeline(
        self,
        *,
        path: str | PathLike[str] | None = None,
    ) -> dict[str, Any]:
        """Count commits, authors and lines by day, week, month or year, as suits the age of the history."""

    def git_authors(
        self,
        *,
        path: str | PathLike[str] | None = None,
        since: str | None = None,
        limit: int = 20,
        repo: str | Sequence[str] | None = None,
        project: str | None = None,
        workspace: str | None = None,
        all: bool = False,
    ) -> dict[str, Any]:
        """List who made commits, the most active first."""

    def git_branches(
        self,
        *,
        limit: int = 50,
        repo: str | Sequence[str] | None = None,
        project: str | None = None,
        workspace: str | None = None,
        all: bool = False,
    ) -> dict[str, Any]:
        """List the local branches and then the remote ones, the most recent first."""

    def git_log(
        self,
        file: str | PathLike[str] | None = None,
        *,
        path: str | PathLike[str] | None = None,
        author: str | None = None,
        symbol: str | PathLike[str] | None = None,
        since: str | None = None,
        until: str | None = None,
        limit: int = 20,
        repo: str | Sequence[str] | None = None,
        project: str | None = None,
        workspace: str | None = None,
        all: bool = False,
    ) -> dict[str, Any]:
        """List commits, newest first, following renames."""

    def git_owners(
        self,
        ref: str | PathLike[str] = ".",
        *,
        since: str | None = None,
        limit: int = 10,
        repo: str | Sequence[str] | None = None,
        project: str | None = None,
        workspace: str | None = None,
        all: bool = False,
    ) -> dict[str, Any]:
        """List who knows some code best."""

    def git_remotes(
        self,
        *,
        repo: str | Sequence[str] | None = None,
        project: str | None = None,
        workspace: str | None = None,
        all: bool = False,
    ) -> dict[str, Any]:
        """List the remotes, without any login that their addresses hold."""

    def git_show(
        self,
        revision: str = "HEAD",
        *,
        limit: int | None = None,
        repo: str | Sequence[str] | None = None,
        project: str | None = None,
        workspace: str | None = None,
        all: bool = False,
    ) -> dict[str, Any]:
        """Show a commit's message, its files and the symbols that it changed."""

    def git_status(
        self,
        *,
        repo: str | Sequence[str] | None = None,
        project: str | None = None,
        workspace: str | None = None,
        all: bool = False,
    ) -> dict[str, Any]:
        """Show the branch, and the files that are not committed."""

    def hotspots(
        self,
        *,
        path: str | PathLike[str] | None = None,
        since: str | None = None,
        tests: bool = False,
        limit: int = 20,
        repo: str | Sequence[str] | None = None,
        project: str | None = None,
        workspace: str | None = None,
        all: bool = False,
    ) -> dict[str, Any]:
        """Rank files by recent churn, complexity and how many others use them."""

    def docs(
        self,
        ref: str | PathLike[str] | None = None,
        *,
        stale: bool = False,
        repo: str | Sequence[str] | None = None,
        project: str | None = None,
        workspace: str | None = None,
        all: bool = False,
    ) -> dict[str, Any]:
        """List the documents that govern some code, or the code that a document governs."""

    def memory_add(
        self,
        text: str,
        *,
        kind: Literal["preference", "decision", "plan"] = "decision",
        scope: Literal["project", "user"] = "project",
    ) -> dict[str, Any]:
        """Keep a preference, decision or plan. `context` includes those that fit a task."""

    def memory_edit(
        self,
        id: str,
        text: str | None = None,
        *,
        kind: Literal["preference", "decision", "plan"] | None = None,
    ) -> dict[str, Any]:
        """Replace a memory's text, or its kind."""

    def memory_list(
        self,
        *,
        kind: Literal["preference", "decision", "plan"] | None = None,
        scope: Literal["project", "user"] | None = None,
        repo: str | Sequence[str] | None = None,
        project: str | None = None,
        workspace: str | None = None,
        all: bool = False,
    ) -> dict[str, Any]:
        """List the project's memory and the user's, newest first."""

    def memory_rm(
        self,
        ids: str | Sequence[str],
    ) -> dict[str, Any]:
        """Remove memories."""

    def memory_search(
        self,
        query: str,
        *,
        kind: Literal["preference", "decision", "plan"] | None = None,
        scope: Literal["project", "user"] | None = None,
        limit: int = 20,
        repo: str | Sequence[str] | None = None,
        project: str | None = None,
        workspace: str | None = None,
        all: bool = False,
    ) -> dict[str, Any]:
        """Search the memory by words, best first."""

    def note_add(
        self,
        ref: str | PathLike[str],
        text: str,
        *,
        author: str | None = None,
    ) -> dict[str, Any]:
        """Keep a note on a symbol or a file. `outline`, `show` and `context` print it."""

    def note_edit(
        self,
        id: int,
        text: str,
    ) -> dict[str, Any]:
        """Replace a note's text. It is then about the code as it is now, so it is not stale."""

    def note_list(
        self,
        ref: str | PathLike[str] | None = None,
        *,
        stale: bool = False,
        repo: str | Sequence[str] | None = None,
        project: str | None = None,
        workspace: str | None = None,
        all: bool = False,
    ) -> dict[str, Any]:
        """List the notes, or those within a symbol, file or folder."""

    def note_rm(
        self,
        ids: int | Sequence[int],
    ) -> dict[str, Any]:
        """Remove notes."""

    def source_add(
        self,
        uri: str,
        *,
        as_: str | None = None,
        covers: str | Sequence[str] | None = None,
        ttl: str = "7d",
    ) -> dict[str, Any]:
        """Mirror outside text, such as a spec or another project's docs, and list it in ken.toml."""

    def source_list(
        self,
        *,
        repo: str | Sequence[str] | None = None,
        project: str | None = None,
        workspace: str | None = None,
        all: bool = False,
    ) -> dict[str, Any]:
        """List the mirrored third-party sources."""

    def source_remove(
        self,
        name: str,
    ) -> dict[str, Any]:
        """Take a source out of ken.toml, and delete its copy."""

    def source_show(
        self,
        name: str,
        file: str | None = None,
        *,
        repo: str | Sequence[str] | None = None,
        project: str | None = None,
        workspace: str | None = None,
        all: bool = False,
    ) -> dict[str, Any]:
        """Print a source's copy, or list its files. The text is third-party data."""

    def source_sync(
        self,
        names: str | Sequence[str] | None = None,
        *,
        stale: bool = False,
        deadline: str | None = None,
    ) -> dict[str, Any]:
        """Fetch the sources again."""

    def filter_active(
        self,
        command: str | Sequence[str] | None = None,
    ) -> dict[str, Any]:
        """Say which filter a command gets, or else list those in effect for the programs that are installed."""

    def filter_apply(
        self,
        command: str | Sequence[str] | None = None,
        *,
        filter: str | None = None,
        exit_code: int | None = None,
        text: str | None = None,
        raw: bool = False,
    ) -> dict[str, Any]:
        """Filter the text on standard input, as `ken run` would."""

    def filter_list(
        self,
    ) -> dict[str, Any]:
        """List every filter, in the order in which they count."""

    def filter_show(
        self,
        name: str,
    ) -> dict[str, Any]:
        """Print each of a filter's cases: the raw output, and what its rules now show."""

    def filter_verify(
        self,
        names: str | Sequence[str] | None = None,
        *,
        update: bool = False,
    ) -> dict[str, Any]:
        """Check filters against their own cases."""

    def retrieve(
        self,
        key: str,
        *,
        lines: str | None = None,
    ) -> dict[str, Any]:
        """Print the exact original of output that was cut."""

    def quiz_answer(
        self,
        answer: str,
        *,
        question: str | None = None,
    ) -> dict[str, Any]:
        """Answer an open question. It is for the person who answers for the code, and never for their agent."""

    def quiz_dispute(
        self,
        reason: str,
        *,
        question: str | None = None,
    ) -> dict[str, Any]:
        """Challenge an open question. An unsound one is replaced, and counts as neither right nor wrong."""

    def quiz_evaluate(
        self,
        *,
        live: bool = False,
        via: str | None = None,
        max_calls: int = 100,
        max_cost: float = 1.0,
        report: str = "quiz-report.json",
    ) -> dict[str, Any]:
        """Run the checkpoint on five small repositories whose right and wrong answers are known."""

    def quiz_explain(
        self,
        *,
        question: str | None = None,
    ) -> dict[str, Any]:
        """Learn what an open question is about. It stays open."""

    def quiz_init(
        self,
    ) -> dict[str, Any]:
        """Add the default policy to ken.toml, to edit and commit. The checkpoint also works without one."""

    def quiz_install(
        self,
        *,
        user: bool = False,
    ) -> dict[str, Any]:
        """Install the git hooks that make a push wait for its check. A hook that is there still runs, first."""

    def quiz_pending(
        self,
    ) -> dict[str, Any]:
        """List the open questions, and the address of the page while a hook serves one."""

    def quiz_prepare(
        self,
        *,
        retry: bool = False,
        wait: bool = False,
    ) -> dict[str, Any]:
        """Have the model's questions ready before your next push. It fetches nothing, and passes nothing."""

    def quiz_progress(
        self,
    ) -> dict[str, Any]:
        """Show whether a push is waiting for the user's check."""

    def quiz_setup(
        self,
        route: str | None = None,
        *,
        tier: Literal["small", "medium", "large"] | None = None,
        model: str | None = None,
        allow_paid: bool = False,
    ) -> dict[str, Any]:
        """Choose who writes the questions: the graph, or a model. Without a route, list the choices."""

    def quiz_skip(
        self,
        *,
        reason: str = "",
        staged: bool = False,
        remote: str | None = None,
        branch: str | None = None,
    ) -> dict[str, Any]:
        """Let the pending checks through unanswered, or else that of your next push. It is logged."""

    def quiz_snooze(
        self,
        duration: str = "1h",
        *,
        reason: str = "",
    ) -> dict[str, Any]:
        """Ask nothing in this repository for a while. It is logged."""

    def quiz_status(
        self,
    ) -> dict[str, Any]:
        """Show the policy, the latest check for each branch, and the log of passes, skips and snoozes."""

    def quiz_uninstall(
        self,
        *,
        user: bool = False,
    ) -> dict[str, Any]:
        """Remove those hooks, and put back what was there."""

    def github_issues(
        self,
        *,
        state: Literal["open", "closed", "all"] = "open",
        author: str | None = None,
        label: str | None = None,
        assignee: str | None = None,
        limit: int = 30,
        repo: str | Sequence[str] | None = None,
        project: str | None = None,
        workspace: str | None = None,
        all: bool = False,
    ) -> dict[str, Any]:
        """List issues, the last updated first."""

    def github_pr(
        self,
        number: int,
        *,
        limit: int | None = None,
        repo: str | Sequence[str] | None = None,
        project: str | None = None,
        workspace: str | None = None,
        all: bool = False,
    ) -> dict[str, Any]:
        """Show a pull request's status checks, changed symbols, callers, tests and likely reviewers."""

    def github_prs(
        self,
        *,
        state: Literal["open", "merged", "closed", "all"] = "open",
        author: str | None = None,
        label: str | None = None,
        path: str | PathLike[str] | None = None,
        limit: int = 30,
        repo: str | Sequence[str] | None = None,
        project: str | None = None,
        workspace: str | None = None,
        all: bool = False,
    ) -> dict[str, Any]:
        """List pull requests, the last updated first."""

    def github_repo(
        self,
        *,
        repo: str | Sequence[str] | None = None,
        project: str | None = None,
        workspace: str | None = None,
        all: bool = False,
    ) -> dict[str, Any]:
        """Describe the repository on GitHub."""

    def github_review(
        self,
        number: int,
        *,
        limit: int | None = None,
        repo: str | Sequence[str] | None = None,
        project: str | None = None,
        workspace: str | None = None,
        all: bool = False,
    ) -> dict[str, Any]:
        """Show a pull request with what `check` finds in it."""

    def github_sync(
        self,
        *,
        repo: str | Sequence[str] | None = None,
        project: str | None = None,
        workspace: str | None = None,
        all: bool = False,
    ) -> dict[str, Any]:
        """Fetch the open pull requests and issues, and those closed lately."""

    def audit_egress(
        self,
        *,
        since: str | None = None,
        all_projects: bool = False,
        this_project: bool = False,
        limit: int = 100,
    ) -> dict[str, Any]:
        """List the hosts and addresses that agents' calls named. It contacts none of them."""

    def audit_prompt(
        self,
        *,
        agent: str | Sequence[str] | None = None,
        start: bool = True,
        since: str = "30d",
    ) -> dict[str, Any]:
        """Weigh the instruction files, skills and MCP tools that each agent loads, with advice."""

    def audit_secrets(
        self,
        *,
        since: str | None = None,
        all_projects: bool = False,
        this_project: bool = False,
        reveal: bool = False,
        limit: int = 100,
    ) -> dict[str, Any]:
        """Find credentials in every agent's transcripts. It exits with 1 if there is one."""

    def audit_session(
        self,
        *,
        since: str = "7d",
        all_projects: bool = False,
        this_project: bool = False,
        limit: int = 10,
    ) -> dict[str, Any]:
        """Review recent conversations: how agents are wired, their use of the cache, and the largest wastes."""

    def benchmark(
        self,
        *,
        cases: str | None = None,
        since: str | None = None,
        limit: int = 10,
        context_budget: int = 4000,
    ) -> dict[str, Any]:
        """Compare tokens with and without ken on this repository, and whether the needed code was still there."""

    def cost(
        self,
        *,
        by: Literal["day", "week", "month", "session", "model", "project", "agent", "block"] = "day",
        since: str | None = None,
        agent: Literal["claude", "codex", "gemini", "opencode"] | None = None,
        all_projects: bool = False,
        this_project: bool = False,
        statusline: bool = False,
        limit: int = 100,
    ) -> dict[str, Any]:
        """Add up the tokens that agents were billed for, and estimate their price."""

    def discover(
        self,
        *,
        since: str = "30d",
        all_projects: bool = False,
        this_project: bool = False,
        limit: int = 15,
    ) -> dict[str, Any]:
        """Try today's filters on the output of agents' past commands, and list the costliest that have none."""

    def gain(
        self,
        *,
        since: str = "30d",
        all_projects: bool = False,
        this_project: bool = False,
        limit: int = 20,
    ) -> dict[str, Any]:
        """Report the tokens that outlines, the ledger and filters removed, less what was fetched again."""

    def improve(
        self,
        *,
        since: str = "30d",
        apply: bool = False,
        forget: bool = False,
        limit: int = 10,
    ) -> dict[str, Any]:
        """List agents' reads and searches that ken could have answered, and calls that keep failing."""

    def usage(
        self,
        *,
        since: str | None = None,
        tool: str | None = None,
        conversation: str | None = None,
        surface: Literal["cli", "resident", "mcp", "python", "hook"] | None = None,
        errors: bool = False,
        trace: bool = False,
        by: Literal["tool", "session", "day"] = "tool",
        sessions: bool = False,
        daily: bool = False,
        all_projects: bool = False,
        this_project: bool = False,
        clear: bool = False,
        limit: int = 50,
    ) -> dict[str, Any]:
        """Report ken's own calls: counts, latency, tokens, errors, what follows what, and repeats."""

    def links(
        self,
        *,
        sites: bool = False,
        repo: str | Sequence[str] | None = None,
        project: str | None = None,
        workspace: str | None = None,
        all: bool = False,
    ) -> dict[str, Any]:
        """Say which other repositories of the workspace each one calls, imports or sends requests to."""

    def project_add(
        self,
        name: str,
        *,
        workspace: str | None = None,
    ) -> dict[str, Any]:
        """Make a project: a group of repositories within a workspace."""

    def project_list(
        self,
        *,
        workspace: str | None = None,
    ) -> dict[str, Any]:
        """List a workspace's projects."""

    def project_remove(
        self,
        name: str,
        *,
        workspace: str | None = None,
    ) -> dict[str, Any]:
        """Take a project and its repositories out of a workspace. No file of theirs is touched."""

    def repo_add(
        self,
        paths: str | Sequence[str] | None = None,
        *,
        name: str | None = None,
        project: str | None = None,
        workspace: str | None = None,
    ) -> dict[str, Any]:
        """Add repositories to a workspace, or rename one, or move one to another project."""

    def repo_list(
        self,
        *,
        project: str | None = None,
        workspace: str | None = None,
    ) -> dict[str, Any]:
        """List a workspace's repositories."""

    def repo_remove(
        self,
        names: str | Sequence[str],
        *,
        workspace: str | None = None,
    ) -> dict[str, Any]:
        """Take repositories out of a workspace, and list those that are left. No file of theirs is touched."""

    def repo_scan(
        self,
        folder: str = ".",
        *,
        depth: int = 3,
        project: str | None = None,
        workspace: str | None = None,
    ) -> dict[str, Any]:
        """Add every checkout below a folder."""

    def repo_verify(
        self,
        *,
        project: str | None = None,
        workspace: str | None = None,
    ) -> dict[str, Any]:
        """Open and refresh each repository, and say what is wrong with any that cannot be asked."""

    def workspace_add(
        self,
        name: str,
    ) -> dict[str, Any]:
        """Make a workspace, which becomes the active one."""

    def workspace_list(
        self,
    ) -> dict[str, Any]:
        """List the workspaces."""

    def workspace_remove(
        self,
        name: str,
    ) -> dict[str, Any]:
        """Forget a workspace. Its repositories, their graphs and their notes stay as they are."""

    def workspace_show(
        self,
        name: str | None = None,
    ) -> dict[str, Any]:
        """List the repositories of a workspace, or of the active one, by project."""

    def workspace_use(
        self,
        name: str,
    ) -> dict[str, Any]:
        """Make a workspace the one that --all means."""

    def changes(
        self,
        *,
        epoch: int | None = None,
        limit: int | None = None,
        repo: str | Sequence[str] | None = None,
        project: str | None = None,
        workspace: str | None = None,
        all: bool = False,
    ) -> dict[str, Any]:
        """List the symbols that were added, removed, re-signed or edited."""

    def compact(
        self,
        *,
        repo: str | Sequence[str] | None = None,
        project: str | None = None,
        workspace: str | None = None,
        all: bool = False,
    ) -> dict[str, Any]:
        """Reclaim disk space."""

    def embed(
        self,
        *,
        limit: int | None = None,
        status: bool = False,
    ) -> dict[str, Any]:
        """Embed the source with a local model, so that `where` also searches by meaning."""

    def export(
        self,
        *,
        calls: bool = False,
    ) -> list[dict[str, Any]]:
        """Print the whole graph as JSON Lines."""

    def index(
        self,
        *,
        force: bool = False,
        jobs: int | None = None,
        cluster: str | None = None,
        repo: str | Sequence[str] | None = None,
        project: str | None = None,
        workspace: str | None = None,
        all: bool = False,
    ) -> dict[str, Any]:
        """Bring the graph up to date now."""

    def languages(
        self,
        *,
        repo: str | Sequence[str] | None = None,
        project: str | None = None,
        workspace: str | None = None,
        all: bool = False,
    ) -> dict[str, Any]:
        """List the languages, each with its depth and its extensions."""

    def snapshot_load(
        self,
        file: str,
    ) -> dict[str, Any]:
        """Start from a saved graph, and index only what differs from it."""

    def snapshot_save(
        self,
        file: str,
    ) -> dict[str, Any]:
        """Save the graph to a compressed file, for another checkout to start from."""

    def status(
        self,
        *,
        skipped: bool = False,
        repo: str | Sequence[str] | None = None,
        project: str | None = None,
        workspace: str | None = None,
        all: bool = False,
    ) -> dict[str, Any]:
        """Show what the graph holds, how sure it is, and whether it is fresh."""

    def watch(
        self,
        *,
        poll: bool = False,
        jobs: int | None = None,
        sync_sources: bool = False,
        repo: str | Sequence[str] | None = None,
        project: str | None = None,
        workspace: str | None = None,
        all: bool = False,
    ) -> Generator[dict[str, Any], None, None]:
        """Refresh the graph as files change, until stopped."""

    def auth_list(
        self,
    ) -> dict[str, Any]:
        """List the URLs that have a key. No command prints a key."""

    def auth_rm(
        self,
        target: str,
    ) -> dict[str, Any]:
        """Remove a stored key."""

    def config(
        self,
        *,
        template: bool = False,
    ) -> dict[str, Any]:
        """Show each setting's value, and where it comes from."""

    def config_set(
        self,
        key: str,
        value: str,
    ) -> dict[str, Any]:
        """Store a setting in your own config, for every repository."""

    def doctor(
        self,
    ) -> dict[str, Any]:
        """Check the installation and each agent's wiring, and give a remedy for each fault."""

    def init(
        self,
        *,
        agent: str | Sequence[str] | None = None,
        yes: bool = False,
        dry_run: bool = False,
        user: bool = False,
        sync_sources: bool = False,
    ) -> dict[str, Any]:
        """Wire ken into your coding agents, and index the repository."""

    def models(
        self,
    ) -> dict[str, Any]:
        """List your routes to language models. ken works without one."""

    def models_add(
        self,
        name: str,
        *,
        preset: str | None = None,
        url: str | None = None,
        model: str | None = None,
        billing: Literal["free", "api", "subscription"] | None = None,
        allow_paid: bool = False,
        context_tokens: int | None = None,
        input_price: float | None = None,
        output_price: float | None = None,
    ) -> dict[str, Any]:
        """Add a route to a language model, or replace one."""

    def models_allow(
        self,
        name: str,
    ) -> dict[str, Any]:
        """Agree that a paid route may be sent code, and charge for it."""

    def models_rm(
        self,
        name: str,
    ) -> dict[str, Any]:
        """Remove a route."""

    def models_try(
        self,
        name: str | None = None,
    ) -> dict[str, Any]:
        """Test a route's structured output and tool calls."""

    def models_use(
        self,
        name: str,
    ) -> dict[str, Any]:
        """Make a route the default. `--via` picks another for one command."""

    def trust(
        self,
        *,
        status: bool = False,
    ) -> dict[str, Any]:
        """Let this repository's ken.toml and filters steer what agents are shown."""

    def uninstall(
        self,
        *,
        agent: str | Sequence[str] | None = None,
        yes: bool = False,
        dry_run: bool = False,
        user: bool = False,
    ) -> dict[str, Any]:
        """Take out what `ken init` added, for every agent or for those named."""

    def untrust(
        self,
    ) -> dict[str, Any]:
        """Take back `ken trust`."""

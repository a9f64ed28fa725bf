"""Every setting, as one annotated field. Files, the environment and `ken config` all follow from it."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import Annotated, Any, TypeVar, get_origin

import msgspec

from codeken.core import hook_defaults
from codeken.core.config import accounts, checks, model_routes, remote_sources, values
from codeken.core.config.quiz import Quiz
from codeken.core.config.rule import Rule

_Section = TypeVar("_Section", bound=msgspec.Struct)


class GitHub(msgspec.Struct, frozen=True, kw_only=True):
    remote: Annotated[
        str, Rule("The git remote that has the pull requests, if not the usual one", values.one_word)
    ] = ""
    recent_days: Annotated[
        int, Rule("How many days of closed pull requests and issues are kept", values.whole_number(0, 15_000))
    ] = 30
    timeout_seconds: Annotated[float, Rule("The longest wait for one answer", values.seconds)] = 15.0
    hosts: Annotated[
        tuple[str, ...],
        Rule("Your GitHub Enterprise hosts, which may get your token", values.host_names, is_personal=True),
    ] = ()
    api_url: Annotated[
        str, Rule("The GraphQL endpoint to ask, whatever the remote", values.one_word, is_personal=True)
    ] = ""


class Embed(msgspec.Struct, frozen=True, kw_only=True):
    model: Annotated[
        str,
        Rule(
            "The embedding model: a name on the Hugging Face hub, or a folder", values.text, is_personal=True
        ),
    ] = ""


class Models(msgspec.Struct, frozen=True, kw_only=True):
    routes: Annotated[
        Mapping[str, Mapping[str, Any]],
        Rule(
            "Your ways to a language model, by name", model_routes.routes, accumulates=True, is_personal=True
        ),
    ] = {}
    default: Annotated[
        str, Rule("The route to use, if there are several", values.one_word, is_personal=True)
    ] = ""
    timeout_seconds: Annotated[
        float, Rule("The longest wait for one reply of a model", values.seconds, is_personal=True)
    ] = 300.0


class Check(msgspec.Struct, frozen=True, kw_only=True):
    severity: Annotated[
        Mapping[str, str],
        Rule(
            "A rule's severity: error, warning, info or off",
            checks.severities,
            accumulates=True,
            trust="in hooks",
        ),
    ] = {}
    layers: Annotated[
        Mapping[str, checks.Order],
        Rule("Layers from the top down; imports may only go down", checks.layer_orders, trust="in hooks"),
    ] = {}
    forbid: Annotated[
        tuple[Mapping[str, Any], ...],
        Rule("Forbidden imports, each with from, and to or packages", checks.bans, trust="in hooks"),
    ] = ()
    entry_points: Annotated[
        tuple[str, ...],
        Rule("Files whose public names are used from outside, so are never dead", values.path_patterns),
    ] = ()


def _of_hooks(meaning: str, check: Callable[[Any], Any]) -> Rule:
    return Rule(meaning, check, trust="always")


class Hooks(msgspec.Struct, frozen=True, kw_only=True):
    start: Annotated[bool, _of_hooks("Give an agent its bearings at the start", values.switch)] = True
    map_tokens: Annotated[
        int, _of_hooks("The size of the map there; 0 for none", values.whole_number(0, 1500))
    ] = 800
    prompt: Annotated[bool, _of_hooks("Add the digest for a prompt", values.switch)] = hook_defaults.PROMPT
    prompt_tokens: Annotated[int, _of_hooks("The size of that digest", values.whole_number(100, 2200))] = 1500
    prompt_confidence: Annotated[
        float, _of_hooks("The least chance that its files are right", values.share)
    ] = 0.6
    edit: Annotated[bool, _of_hooks("Report the new findings after an edit", values.switch)] = True
    edit_severity: Annotated[
        str, _of_hooks("The least severity that is reported: error, warning or info", checks.severity)
    ] = "warning"
    edit_findings: Annotated[int, _of_hooks("The most findings at a time", values.whole_number(1, 100))] = 20
    outline: Annotated[
        bool, _of_hooks("Answer a whole read of a long file with its outline", values.switch)
    ] = True
    outline_lines: Annotated[int, _of_hooks("The fewest lines of such a file", values.whole_number(1))] = (
        hook_defaults.OUTLINE_LINES
    )
    outline_saving: Annotated[float, _of_hooks("The least share that the outline saves", values.share)] = 0.3
    repeat: Annotated[
        bool, _of_hooks("Answer a second read of an unchanged file in one line", values.switch)
    ] = True
    repeat_lines: Annotated[int, _of_hooks("The fewest lines of such a file", values.whole_number(1))] = (
        hook_defaults.REPEAT_LINES
    )
    repeat_minutes: Annotated[
        int, _of_hooks("How recent the first read must be", values.whole_number(1, 1440))
    ] = 10
    search: Annotated[bool, _of_hooks("Add the definition and callers to a search", values.switch)] = True
    search_callers: Annotated[
        int, _of_hooks("The most callers of one definition", values.whole_number(0, 50))
    ] = 6
    search_lines: Annotated[
        int, _of_hooks("The most lines of a search without a limit; 0 for no cap", values.whole_number(0))
    ] = 200
    filter: Annotated[bool, _of_hooks("Remove the noise from a command's output", values.switch)] = True
    mask: Annotated[
        bool, Rule("Mask credentials in the output of commands and searches", values.switch, is_personal=True)
    ] = True
    rewrite: Annotated[
        bool, Rule("Put `ken run` before commands that have a filter", values.switch, is_personal=True)
    ] = False
    ledger_minutes: Annotated[
        int,
        _of_hooks(
            "How long a body that was sent is not sent again; 0 always sends", values.whole_number(0, 1440)
        ),
    ] = 60


class Filters(msgspec.Struct, frozen=True, kw_only=True):
    exclude_commands: Annotated[
        tuple[str, ...],
        Rule("Commands whose output is never filtered", values.commands, accumulates=True, trust="always"),
    ] = ()
    only_commands: Annotated[
        tuple[str, ...], Rule("If any, the only commands that are filtered", values.commands, trust="always")
    ] = ()
    head_lines: Annotated[
        int, Rule("The first lines of long output that are shown", values.whole_number(0), trust="always")
    ] = 200
    tail_lines: Annotated[
        int, Rule("The last lines that are shown", values.whole_number(1, 100_000), trust="always")
    ] = 200
    repeat_minutes: Annotated[
        int,
        Rule(
            "How long a command's same output becomes one line; 0 for never",
            values.whole_number(0, 1440),
            trust="always",
        ),
    ] = 10
    keep_hours: Annotated[
        int, Rule("How long `ken retrieve` has an output", values.whole_number(1, 8760), is_personal=True)
    ] = 24
    keep_megabytes: Annotated[
        int,
        Rule(
            "The most that is kept of one output, and of all others", values.whole_number(1), is_personal=True
        ),
    ] = 256


class Audit(msgspec.Struct, frozen=True, kw_only=True):
    rules: Annotated[
        tuple[Mapping[str, str], ...],
        Rule("More kinds of credential, each an id and a pattern", accounts.secret_rules, accumulates=True),
    ] = ()
    ignored_secrets: Annotated[
        tuple[str, ...],
        Rule("Fingerprints of finds that are harmless or revoked", accounts.fingerprints, is_personal=True),
    ] = ()
    safe_hosts: Annotated[
        tuple[str, ...], Rule("Hosts and networks that agents may reach", accounts.hosts, is_personal=True)
    ] = ()
    dangerous_hosts: Annotated[
        tuple[str, ...],
        Rule("Hosts and networks that agents must not reach", accounts.hosts, accumulates=True),
    ] = ()


class Estate(msgspec.Struct, frozen=True, kw_only=True):
    repositories: Annotated[
        tuple[str, ...],
        Rule("The folders, or globs, of the repositories that belong with this one", values.folders),
    ] = ()
    exclude: Annotated[tuple[str, ...], Rule("Paths to leave out of each of them", values.path_patterns)] = ()


class Limits(msgspec.Struct, frozen=True, kw_only=True):
    file_bytes: Annotated[int, Rule("The largest file that is parsed, in bytes", values.whole_number(1))] = (
        2 * 1024 * 1024
    )
    parse_seconds: Annotated[float, Rule("The most processor time for parsing one file", values.seconds)] = (
        5.0
    )
    nesting: Annotated[int, Rule("The deepest level of syntax that is read", values.whole_number(1))] = 2_000
    files: Annotated[int, Rule("The most files in one repository", values.whole_number(1))] = 500_000
    snapshot_bytes: Annotated[
        int, Rule("The most that a snapshot may unpack to, in bytes", values.whole_number(1))
    ] = 2 * 1024**3
    task_bytes: Annotated[int, Rule("The longest task text, in bytes", values.whole_number(1))] = 1024 * 1024
    answer_tokens: Annotated[int, Rule("The default budget of a text answer", values.whole_number(50))] = (
        8_000
    )


class Config(msgspec.Struct, frozen=True, kw_only=True):
    include: Annotated[tuple[str, ...], Rule("Ignored paths to index anyway", values.path_patterns)] = ()
    exclude: Annotated[tuple[str, ...], Rule("Paths to leave out", values.path_patterns)] = ()
    tests: Annotated[
        tuple[str, ...],
        Rule("Test files beyond the usual names; `!` marks one that is not", values.path_patterns),
    ] = ()
    secrets: Annotated[
        tuple[str, ...],
        Rule("More credential files, never to be read", values.patterns_without_exceptions, accumulates=True),
    ] = ()
    extensions: Annotated[
        Mapping[str, str], Rule("The language of a file extension", values.extensions, accumulates=True)
    ] = {}
    disabled_languages: Annotated[
        tuple[str, ...], Rule("Languages whose files are indexed as plain text", values.languages)
    ] = ()
    base_paths: Annotated[
        tuple[str, ...],
        Rule("Paths that a proxy or client adds to URLs, and your own origins", values.base_paths),
    ] = ()
    history_depth: Annotated[
        int,
        Rule(
            "How many of the newest commits are read; 0 turns history off", values.whole_number(0, 2**31 - 1)
        ),
    ] = 2_000
    jobs: Annotated[
        int, Rule("Worker processes for indexing; 0 is one per core", values.whole_number(0, 256))
    ] = 0
    artifacts: Annotated[
        Mapping[str, Mapping[str, Any]],
        Rule("Key files by name, such as schemas and API specs", values.key_files),
    ] = {}
    source: Annotated[
        Mapping[str, Mapping[str, Any]],
        # Each entry is judged where it is used, since one that the user added needs no trust.
        Rule(
            "Remote sources by name, each with uri, covers and ttl", remote_sources.entries, trust="in hooks"
        ),
    ] = {}
    prices: Annotated[
        Mapping[str, list[dict[str, Any]]],
        Rule("Dollars per million tokens, by model", accounts.prices, accumulates=True, is_personal=True),
    ] = {}
    check: Check = Check()
    audit: Audit = Audit()
    limits: Limits = Limits()
    github: GitHub = GitHub()
    embed: Embed = Embed()
    models: Models = Models()
    hooks: Hooks = Hooks()
    filters: Filters = Filters()
    quiz: Quiz = Quiz()
    estate: Estate = Estate()

    sources: Mapping[str, str] = {}
    """Where each value that is not a default came from, by dotted key."""
    warnings: tuple[str, ...] = ()
    """Sentences about unknown keys, for the surface to show."""
    untrusted: tuple[str, ...] = ()
    """The keys of ken.toml that wait for `ken trust`."""

    def value(self, key: str) -> Any:
        """The value of a dotted key, such as `limits.files`."""
        value: Any = self
        for name in key.split("."):
            value = getattr(value, name)
        return value


@cache
def rules() -> dict[str, Rule]:
    """Each setting's rule by dotted key, in the order of declaration."""
    return dict(_rules_of(Config, ""))


def _rules_of(section: type, prefix: str) -> Iterator[tuple[str, Rule]]:
    for name, annotation in section.__annotations__.items():
        if hasattr(annotation, "__metadata__"):
            yield prefix + name, annotation.__metadata__[0]
        elif get_origin(annotation) is None and issubclass(annotation, msgspec.Struct):
            yield from _rules_of(annotation, f"{prefix}{name}.")


def replaced(section: _Section, key: str, value: object) -> _Section:
    """A copy of a config, or of one of its sections, with a dotted key set."""
    name, _, rest = key.partition(".")
    if rest:
        value = replaced(getattr(section, name), rest, value)
    return msgspec.structs.replace(section, **{name: value})

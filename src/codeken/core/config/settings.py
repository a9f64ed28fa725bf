"""Every setting, as one annotated field. Files, the environment and `ken config` all follow from it."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import Annotated, Any, NamedTuple, TypeVar, get_origin

import msgspec

from codeken.core.config import checks, model_routes
from codeken.core.installed import language_plugins
from codeken.core.patterns import tidy
from codeken.core.suggest import did_you_mean

LANGUAGES = (
    *("python", "typescript", "tsx", "javascript", "vue", "svelte", "go", "gomod", "rust", "java", "csharp"),
    *("cpp", "c", "php", "ruby", "kotlin", "swift", "lua", "racket", "vb", "shell", "html", "css", "json"),
    *("yaml", "toml", "sql", "terraform", "graphql", "markdown", "mdx"),
)
"""The built-in languages, as `languages/registry.py` names them."""

_Section = TypeVar("_Section", bound=msgspec.Struct)


class Rule(NamedTuple):
    """What a setting means and which values it takes."""

    help: str
    check: Callable[[Any], Any]
    """Returns the value as `Config` holds it, or raises a ValueError that completes "NAME must ..."."""
    accumulates: bool = False
    """Whether a later source adds to the earlier ones, instead of replacing them."""
    is_personal: bool = False
    """Whether ken.toml is barred from setting it, since it says where a credential or the code goes."""


def _whole_number(low: int, high: int = 2**62) -> Callable[[object], int]:
    def check(value: object) -> int:
        if isinstance(value, float) and value.is_integer():
            value = int(value)
        if type(value) is not int or not low <= value <= high:
            span = f"of at least {low}" if high == 2**62 else f"from {low} to {high}"
            raise ValueError(f"be a whole number {span}")
        return value

    return check


def _seconds(value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 < value <= 86_400:
        raise ValueError("be a number of seconds above 0, up to 86400")
    return float(value)


def _patterns(value: object) -> tuple[str, ...]:
    lines = [value] if isinstance(value, str) else value
    if not isinstance(lines, list | tuple) or not all(isinstance(line, str) for line in lines):
        raise ValueError('be a list of patterns such as ["vendor/", "*.gen.ts"]')
    patterns = tuple(tidy(line) for line in lines if line.strip())
    for pattern in patterns:
        if ".." in pattern.lstrip("!").split("/") or re.match(r"!?(?:~/|[A-Za-z]:/)", pattern):
            raise ValueError("name only paths inside the repository, relative to its root")
    return patterns


def _patterns_without_exceptions(value: object) -> tuple[str, ...]:
    patterns = _patterns(value)
    if any(pattern.startswith("!") for pattern in patterns):
        raise ValueError("only add files, so no pattern may start with `!`")
    return patterns


def _extensions(value: object) -> dict[str, str]:
    if not isinstance(value, Mapping) or not all(isinstance(name, str) for name in value.values()):
        raise ValueError('be a table such as { ".pyw" = "python" }')
    return {"." + ending.lstrip("*.").lower(): _language(name, "text") for ending, name in value.items()}


def _artifacts(value: object) -> dict[str, dict[str, Any]]:
    expected = (
        'be a table such as { schema = "db/schema.sql", api = { paths = ["api/*.yaml"], about = "..." } }'
    )
    if not isinstance(value, Mapping):
        raise ValueError(expected)
    artifacts = {}
    for name, entry in value.items():
        given = entry if isinstance(entry, Mapping) else {"paths": entry}
        fields = {key.lower(): item for key, item in given.items()}
        paths = fields.pop("paths", None) or fields.pop("path", None)
        about = fields.pop("about", None) or fields.pop("description", "")
        if not paths or not isinstance(about, str) or any(fields.values()):
            raise ValueError(f'{expected}, but "{name:.40}" is not so')
        artifacts[name.strip()] = {"paths": _patterns(paths), "about": about.strip()}
    return artifacts


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise ValueError("be text")
    return value.strip()


def _base_paths(value: object) -> tuple[str, ...]:
    bases = [value] if isinstance(value, str) else value
    starts = ("/", "http://", "https://")
    if not isinstance(bases, list | tuple) or not all(str(base).startswith(starts) for base in bases):
        raise ValueError('be a list of paths or URLs such as ["/api", "https://shop.example"]')
    return tuple(bases)


def _languages(value: object) -> tuple[str, ...]:
    names = [value] if isinstance(value, str) else value
    if not isinstance(names, list | tuple) or not all(isinstance(name, str) for name in names):
        raise ValueError('be a list of languages such as ["json", "css"]')
    return tuple(map(_language, names))


def _language(name: str, *others: str) -> str:
    known = (*LANGUAGES, *language_plugins(), *others)
    if name.lower() not in known:
        hint = did_you_mean(name, known, "is its plug-in installed?")
        raise ValueError(f'name languages that `ken languages` lists, and "{name}" is none ({hint})')
    return name.lower()


def _word(value: object) -> str:
    if not isinstance(value, str) or re.search(r"\s", value.strip()):
        raise ValueError("be text without spaces")
    return value.strip()


def _hosts(value: object) -> tuple[str, ...]:
    names = [value] if isinstance(value, str) else value
    if isinstance(names, list | tuple):
        hosts = [
            re.fullmatch(r"(?:https://)?([\w.-]+(?::\d+)?)/?", str(name or "").strip()) for name in names
        ]
        if all(hosts):
            return tuple(host[1].lower() for host in hosts if host)
    raise ValueError('be a list of host names such as ["github.example.com"]')


class GitHub(msgspec.Struct, frozen=True, kw_only=True):
    remote: Annotated[str, Rule("The git remote that has the pull requests, if not the usual one", _word)] = (
        ""
    )
    recent_days: Annotated[
        int, Rule("How many days of closed pull requests and issues are kept", _whole_number(0, 15_000))
    ] = 30
    timeout_seconds: Annotated[float, Rule("The longest wait for one answer", _seconds)] = 15.0
    hosts: Annotated[
        tuple[str, ...],
        Rule("Your GitHub Enterprise hosts, which may get your token", _hosts, is_personal=True),
    ] = ()
    api_url: Annotated[
        str, Rule("The GraphQL endpoint to ask, whatever the remote", _word, is_personal=True)
    ] = ""


class Embed(msgspec.Struct, frozen=True, kw_only=True):
    model: Annotated[
        str, Rule("The embedding model: a name on the Hugging Face hub, or a folder", _text, is_personal=True)
    ] = ""


class Models(msgspec.Struct, frozen=True, kw_only=True):
    routes: Annotated[
        Mapping[str, Mapping[str, Any]],
        Rule(
            "Your ways to a language model, by name", model_routes.routes, accumulates=True, is_personal=True
        ),
    ] = {}
    default: Annotated[str, Rule("The route to use, if there are several", _word, is_personal=True)] = ""
    timeout_seconds: Annotated[
        float, Rule("The longest wait for one reply of a model", _seconds, is_personal=True)
    ] = 300.0


class Check(msgspec.Struct, frozen=True, kw_only=True):
    severity: Annotated[
        Mapping[str, str],
        Rule("A rule's severity: error, warning, info or off", checks.severities, accumulates=True),
    ] = {}
    layers: Annotated[
        Mapping[str, checks.Order],
        Rule("Layers from the top down; imports may only go down", checks.layer_orders),
    ] = {}
    forbid: Annotated[
        tuple[Mapping[str, Any], ...],
        Rule("Forbidden imports, each with from, and to or packages", checks.bans),
    ] = ()
    entry_points: Annotated[
        tuple[str, ...], Rule("Files whose public names are used from outside, so are never dead", _patterns)
    ] = ()


class Limits(msgspec.Struct, frozen=True, kw_only=True):
    file_bytes: Annotated[int, Rule("The largest file that is parsed, in bytes", _whole_number(1))] = (
        2 * 1024 * 1024
    )
    parse_seconds: Annotated[float, Rule("The longest that one file may take to parse", _seconds)] = 5.0
    nesting: Annotated[int, Rule("The deepest level of syntax that is read", _whole_number(1))] = 2_000
    files: Annotated[int, Rule("The most files in one repository", _whole_number(1))] = 500_000
    task_bytes: Annotated[int, Rule("The longest task text, in bytes", _whole_number(1))] = 1024 * 1024
    answer_tokens: Annotated[int, Rule("The default budget of a text answer", _whole_number(50))] = 8_000


class Config(msgspec.Struct, frozen=True, kw_only=True):
    include: Annotated[tuple[str, ...], Rule("Ignored paths to index anyway", _patterns)] = ()
    exclude: Annotated[tuple[str, ...], Rule("Paths to leave out", _patterns)] = ()
    tests: Annotated[
        tuple[str, ...], Rule("Test files beyond the usual names; `!` marks one that is not", _patterns)
    ] = ()
    secrets: Annotated[
        tuple[str, ...],
        Rule("More credential files, never to be read", _patterns_without_exceptions, accumulates=True),
    ] = ()
    extensions: Annotated[
        Mapping[str, str], Rule("The language of a file extension", _extensions, accumulates=True)
    ] = {}
    disabled_languages: Annotated[
        tuple[str, ...], Rule("Languages whose files are indexed as plain text", _languages)
    ] = ()
    base_paths: Annotated[
        tuple[str, ...], Rule("Paths that a proxy or client adds to URLs, and your own origins", _base_paths)
    ] = ()
    history_depth: Annotated[
        int, Rule("How many of the newest commits are read; 0 turns history off", _whole_number(0, 2**31 - 1))
    ] = 2_000
    jobs: Annotated[int, Rule("Worker processes for indexing; 0 is one per core", _whole_number(0, 256))] = 0
    artifacts: Annotated[
        Mapping[str, Mapping[str, Any]], Rule("Key files by name, such as schemas and API specs", _artifacts)
    ] = {}
    check: Check = Check()
    limits: Limits = Limits()
    github: GitHub = GitHub()
    embed: Embed = Embed()
    models: Models = Models()

    sources: Mapping[str, str] = {}
    """Where each value that is not a default came from, by dotted key."""
    warnings: tuple[str, ...] = ()
    """Sentences about unknown keys, for the surface to show."""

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

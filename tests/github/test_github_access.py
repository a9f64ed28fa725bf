"""Which repository is meant, where it is asked for, and who gets the token. Only loopback is ever asked."""

import ipaddress
import os
import ssl
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from github_server import TOKEN, GitHub, validated

from codeken.core.config import load_config
from codeken.core.git import Git
from codeken.github.access import endpoint_for, token_for
from codeken.github.errors import GitHubError
from codeken.github.queries import every_query
from codeken.github.remotes import find_remote, parse_url


def endpoint_of(repo, url="https://github.com/acme/shop"):
    return endpoint_for(parse_url(url), load_config(repo.root))


def test_every_query_fits_the_published_schema():
    assert [error for query in every_query() for error in validated(query)[1]] == []
    assert validated(
        '{ repository(owner: "a", name: "b") { pullRequests(since: "2020") { nodes { url } } } }'
    )[1]


@pytest.mark.parametrize(
    ("url", "address"),
    [
        ("https://github.com/acme/shop", "github.com/acme/shop"),
        ("HTTPS://me:secret@GitHub.com:443/acme/shop.js.git/", "github.com/acme/shop.js"),
        ("http://www.github.com/acme/.github", "github.com/acme/.github"),
        ("git://github.com/acme/shop.git", "github.com/acme/shop"),
        ("git@github.com:acme/shop.git", "github.com/acme/shop"),
        ("org-12@github.com:/acme/shop", "github.com/acme/shop"),
        ("git@github.com-work:acme/shop.git", "github.com/acme/shop"),
        ("github_work:acme/shop", "github.com/acme/shop"),
        ("ssh://git@ssh.github.com:443/acme/shop.git", "github.com/acme/shop"),
        ("ssh://git@code.example:2222/acme/shop.git", "code.example/acme/shop"),
        ("https://code.example:8443/acme/shop.git", "code.example:8443/acme/shop"),
        ("https://github/acme/shop.git", "github/acme/shop"),
        ("acme@acme.ghe.com:acme/shop.git", "acme.ghe.com/acme/shop"),
        ("https://github.com@evil.example/acme/shop", "evil.example/acme/shop"),
        ("https://github.com.evil.example/acme/shop", "github.com.evil.example/acme/shop"),
        ("https://evil.example#@github.com/acme/shop", None),
        ("https://evil.example\\@github.com/acme/shop", None),
        ("https://github.com/acme/..", None),
        ("https://gitlab.example/group/sub/shop", None),
        ("-oProxyCommand=x:acme/shop", None),
        ("/srv/git/shop.git", None),
        ("C:/git/shop", None),
        ("file:///acme/shop", None),
    ],
)
def test_remote_urls(url, address):
    remote = parse_url(url)
    assert (remote and remote.address) == address


def test_the_choice_among_remotes(repo):
    def chosen():
        return find_remote(Git(repo.root), load_config(repo.root)).slug

    repo.git("remote", "add", "origin", "https://mirror.example/copy/shop")
    repo.git("remote", "add", "mine", "hub:me/shop")
    repo.git("config", "url.https://github.com/.insteadOf", "hub:")
    assert chosen() == "me/shop"
    repo.git("remote", "add", "upstream", "https://github.com/acme/shop")
    assert chosen() == "acme/shop"
    repo.git("config", "remote.mine.gh-resolved", "base")
    assert chosen() == "me/shop"
    repo.write("ken.toml", "[github]\nremote = 'origin'\n")
    assert chosen() == "copy/shop"
    assert (
        '"orign", which is no remote'
        in repo.write("ken.toml", "github.remote = 'orign'").ken("github", "prs").err
    )


@pytest.mark.parametrize(
    ("remote", "url"),
    [
        ("git@github.com:acme/shop", "https://api.github.com/graphql"),
        ("git@acme.ghe.com:acme/shop", "https://api.acme.ghe.com/graphql"),
        ("http://code.example:8080/acme/shop", "https://code.example/api/graphql"),
        ("https://code.example:8443/acme/shop", "https://code.example:8443/api/graphql"),
    ],
)
def test_the_endpoint_follows_from_the_remote(repo, remote, url):
    assert endpoint_of(repo, remote).url == url


@pytest.mark.parametrize(
    ("variable", "value", "url", "host"),
    [
        ("KEN_GITHUB_API_URL", "https://code.example/", "https://code.example/api/graphql", "code.example"),
        ("GITHUB_API_URL", "https://code.example/api/v3", "https://code.example/api/graphql", "code.example"),
        ("GITHUB_API_URL", "https://api.github.com", "https://api.github.com/graphql", "github.com"),
        ("GITHUB_GRAPHQL_URL", "https://api.a.ghe.com/graphql", "https://api.a.ghe.com/graphql", "a.ghe.com"),
    ],
)
def test_the_user_can_name_the_endpoint(repo, monkeypatch, variable, value, url, host):
    monkeypatch.setenv(variable, value)
    assert endpoint_of(repo, "git@other.example:acme/shop") == (url, host, True)


@pytest.mark.parametrize(
    "url",
    [
        "http://code.example/graphql",
        "http://127.0.0.1.evil.example/",
        "https://me:pw@code.example",
        "code.example",
    ],
)
def test_an_endpoint_must_be_https_unless_it_is_this_machine(repo, monkeypatch, url):
    monkeypatch.setenv("KEN_GITHUB_API_URL", url)
    with pytest.raises(GitHubError, match="must be an https URL"):
        endpoint_of(repo)


def test_the_order_of_tokens(repo, gh_logins, monkeypatch):
    with pytest.raises(GitHubError, match=r"no token for github\.com"):
        token_for(endpoint_of(repo), repo.root)
    (gh_logins / "github.com").write_text("stored\n")
    monkeypatch.setenv("GH_ENTERPRISE_TOKEN", "enterprise")
    assert token_for(endpoint_of(repo), repo.root).secret == "stored"
    for variable in ("GH_TOKEN", "GITHUB_TOKEN", "KEN_GITHUB_TOKEN"):
        monkeypatch.setenv(variable, f"of-{variable}\r\n")
        token = token_for(endpoint_of(repo), repo.root)
        assert (token.secret, repr(token)) == (f"of-{variable}", f"the token from ${variable}")


@pytest.mark.parametrize("host", ["evil.example", "evil.ghe.com", "github.com:8443", "code.example:8443"])
def test_a_remote_cannot_draw_the_token_to_its_host(repo, gh_logins, monkeypatch, host):
    for variable in ("KEN_GITHUB_TOKEN", "GITHUB_TOKEN", "GH_TOKEN", "GH_ENTERPRISE_TOKEN"):
        monkeypatch.setenv(variable, "precious")
    monkeypatch.setenv("GH_HOST", "code.example")
    (gh_logins / "github.com").write_text("precious")
    repo.write("ken.toml", f"[github]\nhosts = ['{host}']\napi_url = 'https://{host}/graphql'\n")
    with pytest.raises(GitHubError, match="gets no token until you name it"):
        token_for(endpoint_of(repo, f"https://{host}/acme/shop"), repo.root)


def test_an_enterprise_host_gets_a_token_once_the_user_names_it(repo, gh_logins, monkeypatch):
    def secret():
        return token_for(endpoint_of(repo, "git@code.example:acme/shop"), repo.root).secret

    monkeypatch.setenv("GITHUB_TOKEN", "common")
    (gh_logins / "code.example").write_text("stored")
    assert secret() == "stored"
    assert repo.ken("config", "set", "github.hosts", "https://Code.example/").code == 0
    assert secret() == "common"
    monkeypatch.setenv("GH_ENTERPRISE_TOKEN", "enterprise")
    assert secret() == "enterprise"


def self_signed(file):
    """A server's TLS context for loopback. The file gets its certificate and key."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=loopback")
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
    address = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    certificate = builder.add_extension(address, critical=False).sign(key, hashes.SHA256())
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    file.write_bytes(certificate.public_bytes(pem) + private)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(file)
    return context


def test_an_enterprise_server_is_found_from_the_remote_and_must_prove_itself(shop, home, monkeypatch):
    monkeypatch.delenv("KEN_OFFLINE")
    monkeypatch.setenv("GITHUB_TOKEN", TOKEN)
    with closing(GitHub(tls=self_signed(home / "server.pem"))) as server:
        shop.git("remote", "add", "origin", f"https://{server.host}/acme/shop.git")
        assert "gets no token until you name it" in shop.ken("github", "sync").err
        shop.ken("config", "set", "github.hosts", server.host)
        assert "certificate" in shop.ken("github", "sync").err
        assert server.requests == []
        monkeypatch.setenv("SSL_CERT_FILE", str(home / "server.pem"))
        assert shop.ken("github", "sync").out.startswith(f"synced {server.host}/acme/shop")
        assert server.invalid == []


def test_the_checkouts_config_cannot_name_the_endpoint(clone, github, monkeypatch):
    monkeypatch.delenv("KEN_GITHUB_API_URL")
    clone.ken("config", "set", "github.api_url", github.url)
    elsewhere = GitHub()
    try:
        run = clone.write("ken.toml", f"[github]\napi_url = '{elsewhere.url}'\n").ken("github", "sync")
    finally:
        elsewhere.close()
    assert (run.code, elsewhere.requests) == (0, [])
    assert "github.api_url in ken.toml is ignored" in run.err
    assert "api_url" not in clone.ken("config", "--template").out


def test_the_token_of_gh_is_used_but_not_a_gh_of_the_checkout(clone, github, gh_logins, monkeypatch):
    monkeypatch.delenv("KEN_GITHUB_TOKEN")
    (gh_logins / github.host).write_text(TOKEN)
    clone.write("bin/gh", "#!/bin/sh\necho planted\n")
    (clone.root / "bin/gh").chmod(0o755)
    monkeypatch.setenv("PATH", os.pathsep.join(["bin", str(clone.root / "bin"), os.environ["PATH"]]))
    assert clone.ken("github", "sync").code == 0


def test_a_token_cannot_add_a_header(clone, github, monkeypatch):
    monkeypatch.setenv("KEN_GITHUB_TOKEN", "precious\r\nX-Other: 1")
    run = clone.ken("github", "sync")
    assert (run.code, "precious" in run.err, github.requests) == (2, False, [])

import datetime
import ipaddress
import os
import random
import shutil
import ssl
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from codeken.core.tokens import estimate
from codeken.knowledge.mirrors import clones, pages
from codeken.surfaces.mcp.tools import offered, tool_list

PAGE = b"""<html><head><title>T</title><script>track()</script></head><body><nav>Menu</nav>
<h1>Tax rules</h1><p>The cart total rounds to a <b>farthing</b>.\x1b[2J</p></body></html>"""
HTML = {"Content-Type": "text/html", "ETag": '"one"', "Last-Modified": "Wed, 01 Jan 2020 00:00:00 GMT"}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(dict(self.headers))
        status, headers, body = self.server.pages.get(self.path) or self.ask_git()
        if self.path == "/slow":
            self.server.released.wait(10)
            return
        if "ETag" in headers and self.headers["If-None-Match"] == headers["ETag"]:
            status, body = 304, b""
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def do_POST(self):
        self.do_GET()

    def ask_git(self):
        path, _, query = self.path.partition("?")
        if ".git/" not in path:
            return 404, {}, b""
        environment = {
            "PATH": os.environ["PATH"],
            "GIT_PROJECT_ROOT": str(self.server.folder),
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
            "REQUEST_METHOD": self.command,
            "PATH_INFO": path,
            "QUERY_STRING": query,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
        }
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.fetches += b"command=fetch" in sent
        reply = subprocess.run(["git", "http-backend"], input=sent, env=environment, capture_output=True)
        head, _, body = reply.stdout.partition(b"\r\n\r\n")
        headers = dict(line.split(": ", 1) for line in head.decode().splitlines())
        return int(headers.pop("Status", "200")[:3]), headers | {"Content-Length": str(len(body))}, body

    def log_message(self, *arguments):
        pass


def write_certificate(file):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(datetime.UTC)
    name, day = x509.Name.from_rfc4514_string("CN=test"), datetime.timedelta(days=1)
    address = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    certificate = builder.add_extension(address, critical=False).sign(key, hashes.SHA256())
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    file.write_bytes(certificate.public_bytes(pem) + private)


@pytest.fixture
def site(tmp_path, monkeypatch, loopback_only):
    write_certificate(tmp_path / "site.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "site.pem"))
    monkeypatch.delenv("KEN_OFFLINE")
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "site.pem")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        server.url = f"https://127.0.0.1:{server.server_port}"
        server.pages, server.requests = {"/tax.html": (200, HTML, PAGE)}, []
        server.folder, server.fetches = tmp_path, 0
        server.released = threading.Event()
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.released.set()
        server.shutdown()


@pytest.fixture
def specs(folder):
    return folder.write({"tax.md": "# Tax\nThe cart total rounds to a farthing.\n", "sub/b.txt": "Other\n"})


@pytest.fixture
def served(specs, site, tmp_path, monkeypatch):
    """The URL of `specs` as a git repository."""
    monkeypatch.setenv("GIT_SSL_CAINFO", str(tmp_path / "site.pem"))
    specs.git("init", "--quiet", "--initial-branch", "main")
    specs.commit()
    return f"{site.url}/{specs.root.name}/.git"


def states(repo, *command):
    return {one["name"]: one["state"] for one in repo.json("source", *command)["sources"]}


def test_a_page_becomes_marked_markdown_and_is_asked_for_conditionally(repo, site, home):
    (home / ".netrc").write_text("default login me password hunter2\n")
    site.pages["/old"] = (301, {"Location": "/tax.html", "Set-Cookie": "id=1"}, b"")
    assert repo.ken("source", "add", f"{site.url}/old", "--as", "tax").code == 0
    assert repo.json("source", "show", "tax")["text"] == (
        "# Tax rules\n\nThe cart total rounds to a **farthing**."
    )
    heading, _, *lines = repo.ken("source", "show", "tax").out.splitlines()
    assert "third-party data" in heading and all(line.startswith(">") for line in lines)
    assert states(repo, "sync", "--stale") == {} and len(site.requests) == 2
    assert states(repo, "sync") == {"tax": "unchanged"}
    assert site.requests[-1]["If-None-Match"] == '"one"'
    assert not {"Cookie", "Authorization"} & {name for request in site.requests for name in request}


def test_a_failed_sync_keeps_the_last_copy(repo, site, monkeypatch):
    repo.ken("source", "add", f"{site.url}/tax.html")
    failures = {
        "HTTP 500": (500, {}, b"oops"),
        "over 2 MB": (200, {}, b"a " * (1024 * 1024 + 1)),
        "no text": (200, {}, b""),
        "cannot reach": (200, {"Content-Length": "99"}, b"cut"),
        "more than 3 times": (302, {"Location": "/tax.html"}, b""),
        "another host": (302, {"Location": site.url.replace("127.0.0.1", "localhost")}, b""),
        "ran out": (302, {"Location": "/slow"}, b""),
    }
    for reason, site.pages["/tax.html"] in failures.items():
        run = repo.ken("source", "sync", "--deadline", "0.3" if reason == "ran out" else "1min")
        assert run.code == 1 and reason in run.out and "last copy is kept" in run.out
        assert "farthing" in repo.ken("source", "show", "tax").out
    monkeypatch.setenv("KEN_OFFLINE", "1")
    site.requests.clear()
    assert "KEN_OFFLINE" in repo.ken("source", "sync").out and not site.requests


def test_a_source_that_cannot_be_had_is_not_added(repo, specs):
    specs.write({".env": "A=1\n", **{f"many/{number}.md": "x" for number in range(501)}})
    refusals = {
        "http://example.invalid/a": "must be https",
        "https://me:pw@example.invalid/a": "must be https",
        "git@example.invalid:a/b.git": "must be https",
        "git+ext::true": "must be https",
        "missing.md": "no file or folder",
        specs.root / ".env": "credential file",
        specs.root / "many": "over 500 files",
    }
    for uri, reason in refusals.items():
        run = repo.ken("source", "add", uri)
        assert run.code == 2 and reason in run.err
    assert "ttl such as" in repo.ken("source", "add", specs.root / "tax.md", "--ttl", "soon").err
    assert not (repo.root / "ken.toml").exists()


def test_a_git_source_follows_its_ref_and_runs_no_hook(repo, specs, tmp_path, home):
    specs.git("init", "--quiet", "--initial-branch", "main")
    specs.commit()
    bare = tmp_path / "specs.git"
    specs.git("clone", "--quiet", "--bare", ".", bare)
    specs.write("hooks/reference-transaction", f"#!/bin/sh\ntouch {tmp_path}/ran\n")
    (specs.root / "hooks/reference-transaction").chmod(0o755)
    shutil.move(specs.root / "hooks", home)
    (home / ".gitconfig").write_text(f"[core]\nhooksPath = {home}/hooks\n")
    repo.ken("source", "add", bare)
    repo.ken("source", "add", f"file://{bare}#main:sub", "--as", "part")
    assert not (tmp_path / "ran").exists()
    assert repo.json("source", "show", "specs")["files"] == ["sub/b.txt", "tax.md"]
    assert repo.json("source", "show", "part")["files"] == ["b.txt"]
    specs.write("tax.md", "Now a groat.\n").commit()
    specs.git("push", "--quiet", bare, "main")
    assert states(repo, "sync") == {"specs": "updated", "part": "unchanged"}
    shutil.rmtree(bare)
    assert states(repo, "sync", "specs") == {"specs": "failed"}
    assert repo.json("source", "show", "specs", "tax.md")["text"] == "Now a groat."


def test_git_over_https_is_anonymous_and_fetches_only_a_moved_ref(repo, specs, site, served, home):
    (home / ".netrc").write_text("default login me password hunter2\n")
    (home / ".gitconfig").write_text("[http]\nextraHeader = Cookie: id=1\n")
    assert repo.ken("source", "add", served, "--as", "specs").code == 0
    assert repo.json("source", "show", "specs")["files"] == ["sub/b.txt", "tax.md"]
    assert states(repo, "sync") == {"specs": "unchanged"} and site.fetches == 1
    specs.write("tax.md", "Now a groat.\n").commit()
    assert states(repo, "sync") == {"specs": "updated"} and site.fetches == 2
    assert repo.json("source", "show", "specs", "tax.md")["text"] == "Now a groat."
    assert not {"Cookie", "Authorization"} & {name for request in site.requests for name in request}
    assert {request["User-Agent"] for request in site.requests} == {"git/codeken"}


def test_git_refuses_a_redirect_a_login_and_an_unknown_certificate(repo, site, served, monkeypatch):
    start = "/info/refs?service=git-upload-pack"
    site.pages[f"/moved.git{start}"] = (302, {"Location": served + start, "Content-Length": "0"}, b"")
    site.pages[f"/private.git{start}"] = (401, {"WWW-Authenticate": "Basic", "Content-Length": "0"}, b"")
    assert "302" in repo.ken("source", "add", f"{site.url}/moved.git").err
    assert "could not read Username" in repo.ken("source", "add", f"{site.url}/private.git").err
    monkeypatch.delenv("GIT_SSL_CAINFO")
    assert "certificate" in repo.ken("source", "add", served).err
    assert len(site.requests) == 2 and not (repo.root / "ken.toml").exists()


def test_a_source_that_outgrows_a_limit_keeps_its_last_copy(repo, specs, served, monkeypatch):
    repo.ken("source", "add", served, "--as", "cloned")
    repo.ken("source", "add", specs.root, "--as", "local")
    noise = random.Random(1).randbytes(4000).hex()
    specs.write({"a.md": noise[:4000], "b.md": noise[4000:]}).commit()
    with monkeypatch.context() as lowered:
        lowered.setattr(pages, "MAX_TOTAL_BYTES", 6000)
        run = repo.ken("source", "sync")
        assert run.code == 1 and run.out.count("(the last copy is kept): its files hold over 32 MB") == 2
    with monkeypatch.context() as lowered:
        lowered.setattr(clones, "_MAX_DOWNLOAD_BYTES", 3000)
        assert "over 256 MB" in repo.ken("source", "sync", "cloned").out
    for name in ("cloned", "local"):
        assert repo.json("source", "show", name)["files"] == ["sub/b.txt", "tax.md"]
    assert states(repo, "sync") == {"cloned": "updated", "local": "updated"}


def test_a_folder_is_mirrored_without_credentials_or_links(repo, specs, tmp_path):
    (tmp_path / "private.md").write_text("private")
    (specs.root / "link.md").symlink_to(tmp_path / "private.md")
    specs.write({"id_rsa": "key", "secrets.yaml": "a: b", "blob.bin": bytes(range(256))})
    repo.write("deep/a.py")
    repo.ken("source", "add", "../../folder", cwd="deep")
    repo.write("ken.toml", repo.read("ken.toml") + "# Edited\n")
    assert repo.json("trust", "--status")["keys"] == []
    assert 'uri = "../folder"' in repo.read("ken.toml")
    assert repo.json("source", "show", "folder")["files"] == ["sub/b.txt", "tax.md"]


def test_a_file_reads_the_same_however_it_was_saved(repo, specs):
    specs.write("TAX.HTML", "<h1>Café</h1>\r\n<p>Total</p>".encode("utf-16"))
    repo.ken("source", "add", specs.root / "TAX.HTML")
    assert repo.json("source", "show", "tax")["text"] == "# Café\n\nTotal"


def test_only_the_users_own_entries_work_without_trust(repo, specs):
    before = b'# Ours\r\n[source.theirs]\r\nuri = "../folder/sub"\r\n\r\n[hooks]\r\nedit = false\r\n'
    repo.write("ken.toml", before)
    repo.ken("source", "add", "../folder/tax.md")
    assert states(repo, "sync") == {"tax": "unchanged", "theirs": "untrusted"}
    assert repo.ken("source", "show", "theirs").code == 2
    assert repo.json("trust", "--status")["state"] == "untrusted"
    listed = (repo.root / "ken.toml").read_bytes()
    repo.write("ken.toml", listed.replace(b"tax.md", b"sub/b.txt"))
    assert states(repo, "sync")["tax"] == "untrusted"
    repo.write("ken.toml", listed).ken("trust")
    assert states(repo, "sync")["theirs"] == "updated"
    repo.ken("source", "remove", "tax")
    assert (repo.root / "ken.toml").read_bytes() == before
    assert repo.json("trust", "--status")["state"] == "trusted"
    repo.ken("untrust")
    assert "ken trust" in repo.ken("find", "other", "--sources").err


def test_mirrored_text_comes_only_when_asked_for_and_within_its_share(shop, specs):
    specs.write("long.md", "## Cart total\nThe tax is a farthing of the cart total.\n\n" * 200)
    shop.ken("source", "add", specs.root, "--covers", "shop")
    for command in ("context", "locate", "digest", "find"):
        assert "farthing" not in shop.ken(command, "cart total tax").out
    for budget in (150, 400, 2000):
        packed = shop.json("context", "cart total tax", "--sources", "--budget", budget)
        assert 0 < packed["spent"]["sources"] <= budget / 4 and estimate(packed["text"]) <= budget
        assert packed["symbols"] and packed["sources"][0]["third_party"]
        assert all(line.startswith(">") for line in packed["text"].splitlines() if "farthing" in line)
    assert "third-party data" in shop.ken("find", "farthing", "--sources").out


def test_covers_makes_a_document_dated_by_its_last_change(shop, specs):
    file = specs.root / "tax.md"
    os.utime(file, (1_600_000_000, 1_600_000_000))
    shop.ken("source", "add", file, "--covers", "shop", "--covers", "!shop/orders.py")
    assert "covers shop/cart.py  (third-party; changed 2020-09-13)" in shop.ken("docs", "Cart.total").out
    assert shop.json("docs", "checkout")["documents"] == []
    file.touch()
    shop.ken("source", "sync")
    assert "@source:tax  1 commit since 2020-09-13" in shop.ken("docs", "--stale").out
    file.write_text("New rules\n")
    shop.ken("source", "sync")
    assert shop.ken("docs", "--stale").code == 0


def test_init_and_watch_sync_only_when_told_to(repo, specs):
    repo.ken("source", "add", specs.root / "tax.md", "--ttl", "0min")
    specs.write("tax.md", "second")
    repo.ken("init", "--agent", "claude", "--yes")
    assert "farthing" in repo.json("source", "show", "tax")["text"]
    repo.ken("init", "--agent", "claude", "--yes", "--sync-sources")
    assert repo.json("source", "show", "tax")["text"] == "second"
    specs.write("tax.md", "third")
    with repo.spawn("watch", "--sync-sources") as watcher:
        patience = time.monotonic() + 30
        while repo.json("source", "show", "tax")["text"] != "third" and time.monotonic() < patience:
            time.sleep(0.1)
        watcher.terminate()
    assert repo.json("source", "show", "tax")["text"] == "third"


def test_an_agent_can_only_read_sources():
    assert {name for name in offered() if name.startswith("source")} == {"source_list", "source_show"}
    for has_sources in (False, True):
        context = tool_list("default", has_sources=has_sources)[0]
        assert ("sources" in context["inputSchema"]["properties"]) == has_sources

import pytest

APP = {
    "app/ui/page.py": "from app.shop import cart\n",
    "app/shop/cart.py": "from app.core import money\n",
    "app/core/money.py": "x = 1\n",
}
ORDER = '[check]\nlayers = ["app/ui", "app/shop", "app/core"]\n'
UPWARD = "app/core/money.py:2 imports app/ui/page.py, but the layer app/ui lies above app/core"


def test_an_upward_import_is_an_error_once(repo, found):
    repo.write(APP | {"ken.toml": ORDER}).commit()
    repo.write("app/core/money.py", "def f():\n    import app.ui.page\n")
    assert found(repo, "layer") == [UPWARD]
    assert repo.ken("check").code == 1
    repo.commit()
    repo.write("app/core/money.py", "\ndef f():\n    import app.ui.page\n")
    assert found(repo, "layer") == []
    assert len(found(repo, "layer", "--sweep")) == 1


@pytest.mark.parametrize(
    "saved",
    [
        ORDER.encode("utf-8-sig"),
        ORDER.replace("\n", "\r\n").encode("utf-16"),
        b"[check]\nlayers = ['app\\ui', 'app\\shop', 'app\\core']",
        b'check.layers = [" app/ui", ["app/shop"], "app/core ",]  # caf\xe9\r',
        b'[check.layers]\nserver = ["app/ui", "app/core"]',
    ],
)
def test_layers_are_read_however_they_were_saved(folder, found, saved):
    folder.write(APP | {"ken.toml": saved, "app/core/money.py": "x = 1\nimport app.ui.page\n"})
    assert found(folder, "layer", "--sweep") == [UPWARD]


def test_a_file_that_moves_down_is_judged_where_it_lands(repo, found):
    repo.write(APP | {"ken.toml": ORDER}).commit()
    repo.git("mv", "app/ui/page.py", "app/core/page.py")
    assert [finding.split()[0] for finding in found(repo, "layer")] == ["app/core/page.py:1"]


def test_a_ban_names_files_or_packages_and_a_facade_is_a_way_in(folder, found):
    folder.write(
        {
            "ken.toml": """
                [[check.forbid]]
                from = "ui/"
                to = ["db/", "!db/index.ts"]
                packages = "pg"
                why = "go through db/index.ts"
                """,
            "db/index.ts": "export { query } from './pool'\n",
            "db/pool.ts": "import 'pg'\nexport function query() {}\n",
            "ui/good.ts": "import { query } from '../db'\nimport 'pg-format'\n",
            "ui/bad.ts": "import { query } from '../db/pool'\nimport { Pool } from 'pg/lib'\n",
        }
    )
    assert found(folder, "layer", "--sweep") == [
        "ui/bad.ts:1 imports db/pool.ts, but ui/ may not import db/ (go through db/index.ts)",
        "ui/bad.ts:2 imports pg, but ui/ may not import it (go through db/index.ts)",
    ]
    assert 'check.forbid = [{from = ["ui/"]' in folder.ken("config").out


@pytest.mark.parametrize(
    "files",
    [
        {
            "go.mod": "module shop\n",
            "ui/page.go": "package ui\nfunc Draw() {}\n",
            "core/money.go": 'package core\nimport "shop/ui"\nfunc F() { ui.Draw() }\n',
        },
        {
            "ui/Page.java": "package ui;\npublic class Page {}\n",
            "core/Money.java": "package core;\nimport ui.Page;\nclass Money { Page page; }\n",
        },
    ],
)
def test_layers_hold_where_packages_are_imported(folder, found, files):
    folder.write(files | {"ken.toml": 'check.layers = ["ui", "core"]\n'})
    [finding] = found(folder, "layer", "--sweep")
    assert finding.startswith("core/") and "imports ui/" in finding


def test_a_pattern_that_matches_nothing_is_a_finding_at_its_line(repo, found):
    repo.write(APP).commit()
    repo.write("ken.toml", '[check]\nlayers = [\n  "app/ui",\n  "app/shpo",\n]\n')
    assert found(repo, "layer") == ["ken.toml:4 `app/shpo` matches no file, so it guards nothing"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('layers = "app/ui"', "from the top down"),
        ('forbid = [{ form = "a", to = "b" }]', "did you mean from"),
        ('forbid = [{ from = "a" }]', "`to` or `packages`"),
        ('severity.cycle = "loud"', 'cycle is "loud"'),
    ],
)
def test_a_wrong_setting_is_refused(shop, text, words):
    run = shop.write("ken.toml", f"[check]\n{text}\n").ken("check")
    assert run.code == 2 and words in run.err

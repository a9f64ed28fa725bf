import re

from codeken.context.concepts.vocabulary import roles
from codeken.core.terms import terms


def test_the_vocabulary_holds_the_repositorys_folders_packages_and_flavors(repo):
    repo.write(
        {
            "src/billing/charge.py": "import stripe\n",
            "src/billing/refund.py": "import stripe\nimport flask\n",
            "src/lone/only.py": "",
            "tests/test_a.py": "import pytest\n",
            "tests/test_b.py": "",
        }
    )
    own = [concept["name"] for concept in repo.json("concepts")["concepts"] if concept["origin"] != "role"]
    assert own == ["flavor:flask", "folder:billing", "package:stripe", "package:flask"]
    assert "caching" in repo.ken("concepts").out
    assert repo.ken("concepts", "--origin", "folder").out == "folder:billing  The 2 files in src/billing/\n"


def test_every_word_of_a_role_can_be_found_in_the_index():
    assert len(roles()) > 80
    for role in roles():
        assert [word for word in (*role.signs, *role.hints) if not terms(word)] == [], role.name
        assert [use for use in role.uses if not re.fullmatch(r"[a-z0-9_.-]+", use)] == [], role.name

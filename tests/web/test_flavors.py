import pytest


def flavors(folder):
    return {
        package["path"]: [(one["name"], one["version"], one["confidence"]) for one in package["flavors"]]
        for package in folder.json("flavors")["packages"]
    }


def test_each_package_of_a_monorepo_has_its_own(folder):
    folder.write(
        {
            "web/package.json": '{"dependencies": {"react": "^19.0.0", "graphql": "16"}}',
            "web/src/app.jsx": 'import React from "react";\n',
            "api/requirements/base.txt": "Django[argon2]==5.2  # pinned\nflask-cors\n",
            "api/shop/views.py": "from django.http import HttpResponse\n",
            "api/shop/page.html": '<a hx-get="/more">\n',
            "notes/schema.graphql": "type A { id: ID }\n",
        }
    )
    assert flavors(folder) == {
        ".": [("graphql", None, "low")],
        "api": [("django", "5.2", "high"), ("htmx", None, "medium")],
        "web": [("react", "^19.0.0", "high"), ("graphql", "16", "medium")],
    }
    assert "import `react` in web/src/app.jsx" in folder.ken("flavors", "--evidence").out
    assert "import" not in folder.ken("flavors").out


@pytest.mark.parametrize(
    ("path", "text", "name", "version"),
    [
        ("pyproject.toml", '[project]\ndependencies = ["FastAPI>=0.110,<1"]', "fastapi", ">=0.110,<1"),
        ("pyproject.toml", '[tool.poetry.dependencies]\nflask = {version = "^3.0"}', "flask", "^3.0"),
        ("Pipfile", '[packages]\ndjango = "*"', "django", None),
        ("setup.py", 'setup(install_requires=["a[b]", "flask>=2"], name="django")', "flask", ">=2"),
        ("setup.cfg", "[options]\ninstall_requires =\n    flask>=2\n[other]\ndjango = 1\n", "flask", ">=2"),
        ("setup.cfg", "[options]\nInstall_Requires: flask>=2\n", "flask", ">=2"),
        ("build.gradle", "plugins { id 'org.springframework.boot' version '3.3.0' }", "spring", "3.3.0"),
        (
            "pom.xml",
            "<artifactId>spring-boot-starter-parent</artifactId> <version>3.1</version>",
            "spring",
            "3.1",
        ),
        ("A.csproj", '<Project Sdk="Microsoft.NET.Sdk.Web"><TargetFramework>net8.0</', "aspnet", "8.0"),
    ],
)
def test_manifests(folder, path, text, name, version):
    assert flavors(folder.write(path, text)) == {".": [(name, version, "medium")]}


def test_a_broken_manifest_declares_nothing(folder):
    folder.write(
        {"package.json": '{"dependencies": ["react"', "pyproject.toml": "[[", "a/package.json": "[]"}
    )
    assert folder.ken("flavors") == (0, "no known framework\n", "")

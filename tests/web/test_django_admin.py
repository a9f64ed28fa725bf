"""The routes that Django's admin makes for a site and for its models."""

import pytest

MODEL_PATHS = {"", "add/", "<path:object_id>/"} | {
    f"<path:object_id>/{action}/" for action in ("history", "delete", "change")
}
IMPORTS = "from django.contrib import admin\nfrom django.urls import path\nfrom shop.models import *\n"
URLS = 'def home(request): ...\nurlpatterns = [path("", home), path("staff/", admin.site.urls)]'


def settings(*apps, more=""):
    return f'ROOT_URLCONF = "urls"\nINSTALLED_APPS = {["django.contrib.admin", *apps]}\n{more}'


@pytest.fixture
def project(folder):
    def routes(admin="", **files):
        written = {
            "settings": settings("shop"),
            "urls": IMPORTS + URLS,
            "shop/__init__": "",
            "shop/models": "class Order: ...\nclass LineItem: ...\n",
            "shop/admin": IMPORTS + admin,
        }
        for stem, text in (written | files).items():
            folder.write(f"{stem}.py", f"{text}\n".encode())
        return folder.json("routes")

    return routes


def models(found):
    return {one["route"].removesuffix("add/") for one in found["routes"] if one["route"].endswith("/add/")}


def by_route(found):
    return {one["route"]: one for one in found["routes"]}


def test_a_site_and_a_model_have_their_stock_routes(project):
    found = project("admin.site.register(Order)")
    site = {"", "login/", "logout/", "password_change/", "password_change/done/", "autocomplete/", "jsi18n/"}
    site |= {"r/<path:content_type_id>/<path:object_id>/", "(?P<app_label>shop)/", "(?P<url>.*)"}
    expected = {f"/staff/{path}" for path in site} | {f"/staff/shop/order/{path}" for path in MODEL_PATHS}
    assert {one["route"] for one in found["routes"] if one["generated"]} == expected
    assert by_route(found)["/staff/shop/order/add/"]["name"] == "admin:shop_order_add"
    assert found["unread"] == []


@pytest.mark.parametrize(
    ("admin", "expected"),
    [
        ("admin.site.register([Order, LineItem])", {"order", "lineitem"}),
        ("for model in (Order, LineItem): admin.site.register(model)", {"order", "lineitem"}),
        ("@admin.register(Order, LineItem)\nclass A(admin.ModelAdmin): ...", {"order", "lineitem"}),
        ("admin.site.register([Order, LineItem])\nadmin.site.unregister(Order)", {"lineitem"}),
        (
            "other = admin.AdminSite()\n@admin.register(Order, site=other)\nclass A(admin.ModelAdmin): ...",
            set(),
        ),
    ],
)
def test_ways_to_register(project, admin, expected):
    found = project(admin)
    assert models(found) == {f"/staff/shop/{name}/" for name in expected}
    assert all(one["name"].startswith("admin:") for one in found["routes"] if one["name"])


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (
            {"shop/apps": "from django.apps import AppConfig\nclass C(AppConfig):\n name='shop'\n label='s'"},
            {"/staff/s/order/"},
        ),
        ({"shop/models": "class Order:\n class Meta:\n  app_label = 'sales'"}, {"/staff/sales/order/"}),
        ({"settings": "ROOT_URLCONF = 'urls'"}, {"/staff/shop/order/"}),
        ({"settings": settings()}, set()),
    ],
)
def test_the_label_of_a_model(project, files, expected):
    assert models(project("admin.site.register(Order)", **files)) == expected


def test_auth_registers_its_models_unless_they_are_taken_back_or_swapped(project):
    installed = settings("shop", "django.contrib.auth")
    found = project(settings=installed)
    assert models(found) == {"/staff/auth/user/", "/staff/auth/group/"}
    assert "/staff/auth/user/<id>/password/" in by_route(found)

    taken_back = "from django.contrib.auth.models import Group\nadmin.site.unregister(Group)"
    assert models(project(taken_back, settings=installed)) == {"/staff/auth/user/"}

    own = "from django.contrib.auth import get_user_model\nadmin.site.register(get_user_model())"
    found = project(own, settings=installed + "AUTH_USER_MODEL = 'shop.Order'")
    assert models(found) == {"/staff/shop/order/", "/staff/auth/group/"}
    assert "/staff/(?P<app_label>shop|auth)/" in by_route(found)


def test_a_model_admin_adds_routes_and_overrides_views(project):
    found = by_route(
        project("""
class Exports:
    def get_urls(self):
        name = "%s_%s_export" % (self.opts.app_label, self.model._meta.model_name)
        return [path("export/", self.admin_site.admin_view(self.export), name=name)] + super().get_urls()
    def export(self, request): ...
class Prints:
    def get_urls(self):
        return [*super().get_urls(), path("print/", self.export)]
@admin.register(Order)
class OrderAdmin(Exports, Prints, admin.ModelAdmin):
    def add_view(self, request): ...
""")
    )
    export = found["/staff/shop/order/export/"]
    assert (export["name"], export["generated"]) == ("admin:shop_order_export", False)
    handlers = [found[f"/staff/shop/order/{path}"]["handler"]["name"] for path in ("print/", "add/", "")]
    assert handlers == ["Exports.export", "OrderAdmin.add_view", "OrderAdmin"]


def test_a_site_of_ones_own_has_only_its_own_models(project):
    admin = """
class Office(admin.AdminSite):
    final_catch_all_view = False
    def get_urls(self):
        return [path("stats/", self.admin_view(self.stats), name="stats")] + super().get_urls()
    def stats(self, request): ...
office = Office(name="office")
office.register(Order)
admin.site.register(LineItem)
"""
    urls = f'{IMPORTS}from shop.admin import office\nurlpatterns = [path("o/", office.urls)]'
    found = project(admin, urls=urls, settings=settings("shop", "django.contrib.auth", "taggit"))
    assert models(found) == {"/o/shop/order/"}
    assert by_route(found)["/o/stats/"]["name"] == "office:stats"
    assert "/o/(?P<url>.*)" not in by_route(found)
    assert found["unread"] == []


@pytest.mark.parametrize(
    "change",
    [
        {"settings": settings("shop", "taggit")},
        {"admin": "from django.apps import apps\nfor model in apps.get_models(): admin.site.register(model)"},
    ],
)
def test_what_others_may_register_is_noted_as_not_read(project, change):
    assert [one["route"] for one in project(**change)["unread"]] == ["/staff/"]


def test_the_text_folds_stock_routes_until_they_are_asked_for(project, folder):
    project("admin.site.register(Order)")
    text = folder.ken("routes").out
    assert "16 routes that Django's admin generates\n`ken routes /staff/` lists them" in text
    assert "home" in text
    assert "add/" not in text
    assert "/staff/shop/order/add/" in folder.ken("routes", "/staff/").out

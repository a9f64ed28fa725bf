"""Answers whose order, or whose entries, an operation's own list would get wrong."""


def names(repo, question):
    things = repo.json("ask", question)["parts"][-1]["things"]
    return [thing["address"].rpartition("#")[2] for thing in things]


def test_files_that_change_most_are_ranked_by_their_commits_alone(store):
    for count in range(3):
        store.write("shop/version.py", f"VERSION = {count}\n")
        store.commit("Release")
    assert names(store, "top 2 most frequently changed files") == ["shop/version.py", "shop/cart.py"]


def test_the_largest_come_first(store_without_git):
    store_without_git.write("notes.md", "A long note.\n" * 200)
    assert names(store_without_git, "the 2 biggest files") == ["notes.md", "shop/cart.py"]
    assert names(store_without_git, "the 1 biggest source file") == ["shop/cart.py"]
    assert names(store_without_git, "the longest functions in orders.py") == ["checkout", "run"]


def test_a_route_is_listed_only_if_its_own_handler_leads_to_the_code(folder):
    folder.write(
        "app.js",
        """
        const express = require('express');
        const app = express();
        function mail() {}
        function greet() { mail(); }
        function register() { greet(); }
        function health() {}
        app.post('/register', register);
        app.get('/health', health);
        """,
    )
    assert names(folder, "which routes end up calling mail") == ["register"]
    assert names(folder, "which routes call health") == ["health"]
    assert folder.ken("ask", "how many routes are there").out.count("2 routes") == 1


def test_a_string_or_a_comment_raises_nothing(store_without_git):
    store_without_git.write(
        "shop/refunds.py",
        """
        def explain():
            print("this may raise PaymentError")  # or raise PaymentError later


        def refund(mark):
            if mark == "#": raise PaymentError("no")
        """,
    )
    assert names(store_without_git, "where is PaymentError raised") == ["checkout", "refund"]


def test_what_common_js_requires_and_reads(folder):
    folder.write(
        {
            "errors.js": "class ApiError extends Error {}\nmodule.exports = ApiError;\n",
            "app.js": "const ApiError = require('./errors');\nthrow new ApiError();\n",
            "port.js": "const port = process.env.PORT;\n",
        }
    )
    assert names(folder, "which files require ApiError") == ["app.js"]
    assert names(folder, "where do we read process.env") == ["port"]


def test_visibility_and_deprecation_are_those_of_the_member_itself(folder):
    folder.write(
        {
            "Till.java": """
                public class Till {
                    private void lock() {}
                    void count() {}
                    protected void ring() {}
                    /** @deprecated use ring */
                    public void beep() {}
                    @Deprecated
                    public void buzz() {}
                }
                """,
            "old.py": """
                import warnings


                def pay():
                    warnings.warn("use charge", DeprecationWarning)


                def charge():
                    warnings.simplefilter("ignore", DeprecationWarning)
                """,
        }
    )
    assert names(folder, "private methods of Till") == ["Till.lock"]
    assert names(folder, "protected methods of Till") == ["Till.ring"]
    assert names(folder, "what is deprecated") == ["Till.beep", "Till.buzz", "pay"]

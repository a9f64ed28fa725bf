import re
from pathlib import Path

from codeken.ask import notation

TEXT = "\n".join(file.read_text() for file in Path(notation.__file__).with_name("grammar").glob("*.txt"))


def test_each_rule_is_defined_once_and_used():
    defined = re.findall(r"(?m)^([a-z-]+):", TEXT)
    assert len(defined) == len(set(defined))
    used = set(re.findall(r"<(?:[a-z-]+:)?([a-z-]+)>", TEXT))
    word_lists = {name for name in defined if name.startswith("never-")} | {"small-word"}
    assert set(defined) - used - word_lists == {"utterance"}


def test_no_stray_bar_or_bracket_lets_a_rule_match_nothing():
    assert [name for name, rule in notation.rules().items() if [] in rule.alternatives] == []
    lines = [line for line in TEXT.splitlines() if not line.startswith("#")]
    assert [
        one for one in lines if any(one.count(a) != one.count(b) for a, b in ("()", "[]", "{}", "<>"))
    ] == []

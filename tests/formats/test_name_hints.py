import pytest

from intentionality.errors import InputError
from intentionality.formats.name_hints import name_hint, read_word_list


@pytest.mark.parametrize(
    ("name", "label"),
    [
        ("Walking Hit Reaction (1)", "non_intentional"),
        ("standing_death_left_01", "non_intentional"),
        ("RunningJump2", "intentional"),
        ("BASEBALL HIT", "intentional"),
        ("Falling To Roll", "intentional"),
        ("Falling Idle", "unknown"),
        ("White Diesel", "unknown"),
        ("", "unknown"),
    ],
)
def test_whole_words_count_and_a_phrase_beats_its_words(name, label):
    assert name_hint(name) == label


def test_a_users_list_replaces_ours(tmp_path):
    path = tmp_path / "words.toml"
    path.write_text('Non_Intentional = ["Stürz*"]\r\n', "utf-8-sig")
    assert [name_hint(name, read_word_list(path)) for name in ("STÜRZEN", "Dying")] == [
        "non_intentional",
        "unknown",
    ]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "no words"),
        ("intentional = [", "Cannot read"),
        ('falls = ["fall"]', "'falls' is none of"),
        ('intentional = "walk"', "list of words"),
        ("format = 2", "newer version"),
    ],
)
def test_a_bad_list_is_refused_with_the_cause(tmp_path, text, complaint):
    (tmp_path / "words.toml").write_text(text)
    with pytest.raises(InputError, match=complaint):
        read_word_list(tmp_path / "words.toml")

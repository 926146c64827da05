"""What is known about the verbs as words."""

# Both take part alike, so it does not matter which is called the agent.
MUTUAL = frozenset({"accompany", "argue with", "fight", "huddle with", "hug", "play with", "talk to"})
# What the target is doing meanwhile.
CONVERSES = {**{verb: verb for verb in MUTUAL}, "lead": "follow", "follow": "lead", "chase": "escape"}


def third_person(verb: str) -> str:
    """For example "creeps up on"."""
    word, space, rest = verb.partition(" ")
    if word.endswith("y") and word[-2:-1] not in "aeiou":
        word = word[:-1] + "ie"
    elif word.endswith(("s", "sh", "ch", "x", "z", "o")):
        word += "e"
    return f"{word}s{space}{rest}"

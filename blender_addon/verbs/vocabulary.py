"""What is known about the verbs as words."""

# Both take part alike, so it does not matter which is called the agent.
MUTUAL = frozenset({"accompany", "argue with", "fight", "huddle with", "hug", "play with", "talk to"})
# These cannot be done to one who keeps still.
BOTH_MOVE = frozenset(
    {"accompany", "argue with", "chase", "fight", "follow", "herd", "lead", "mimic", "pull", "push", "throw"}
)
# A triangle mimes these with its whole body. In a character on its feet, the same path means something else.
MIMED = frozenset({"bow", "drift", "flinch", "fly", "glide", "nod", "roll", "shake", "swim", "wave"})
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

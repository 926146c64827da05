"""From motion to action verbs: who does what to whom, and when. `naming.name_actions` is the way in."""

"""Put one skeleton's motion on another rig: `solve.retarget`, on arrays alone."""

"""Read the rig that receives clips, and write its actions."""

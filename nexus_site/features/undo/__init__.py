"""Takes back the actor's own action."""

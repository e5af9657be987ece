"""Links between items of any kind. See docs/links.md.

An entity holds its own links (`core.linkable`), which every save brings up to date (`saving`).
LINK items (`index`) only lead from a target back to its sources.
"""

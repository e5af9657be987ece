"""TickTick's backup, which is one CSV of all its lists."""

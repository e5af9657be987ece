"""The process that acts on timers: it fires what falls due and runs jobs."""

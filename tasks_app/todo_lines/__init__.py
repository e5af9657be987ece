"""The kept lines of a VTODO that follow its task when that moves or repeats."""

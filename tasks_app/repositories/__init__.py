"""Where each of the models is stored, and the lists that it is read in."""

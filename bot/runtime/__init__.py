"""The loops that receive updates, process them and meet deadlines."""

"""Faults by the thousand: the production steps on a virtual clock, with every choice drawn from one seed."""

"""Janken Phases: phase rummy, with the three hands as suits."""

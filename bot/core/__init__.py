"""The core: one function for each thing a player does.

Each takes an open transaction, checks rights, calls the rules and returns plain values. ``Core.write``
and ``Core.read`` run one; steps that several of them share take the same transaction, and so make one action.
"""

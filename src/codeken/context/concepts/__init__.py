"""Concepts: what code is for, whatever it is called.

`vocabulary` lists them, `questions` says which of them a text asks for, and `ranking` finds their code.
"""

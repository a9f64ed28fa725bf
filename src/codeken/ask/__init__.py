"""Plain-English questions, turned into a plan of operations with no model.

words -> parsing (by `grammar/`) -> meanings -> planning -> a plan -> running -> parts of an answer
"""
